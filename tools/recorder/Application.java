/**
 * A real library at work. Each request makes something that the application holds until it is
 * released: a session, a document, a compiled script. The story decides when that happens.
 */
interface Application {
    /** Serves one request, and returns what releases the memory that it left behind. */
    AutoCloseable serve(long request, Text text) throws Exception;
}
