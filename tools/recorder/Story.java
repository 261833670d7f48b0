/** What becomes of the things that requests leave behind. */
enum Story {
    /** Each is released at once. */
    STATELESS(null),
    /** Each is released at a fixed age, so that the live set follows the load. */
    EXPIRY(null),
    /** A cache of bounded size fills early in the run, ever more slowly. */
    CACHE(null),
    /** They pile up until a periodic job releases them all. */
    BATCH(null),
    /** A share of the requests is never released. */
    LEAK("leak"),
    /** The same, beside others that expire. */
    LEAK_AND_EXPIRY("leak"),
    /** The same, from some way into the run. */
    LATE_LEAK("leak"),
    /** Requests are kept only during recurring outages. */
    STAIRCASE("leak"),
    /** A timer leaks, whatever the load. */
    TIMER_LEAK("leak"),
    /** After a healthy run, one request takes all the memory there is. */
    SPIKE("spike"),
    /** A bounded cache is larger than the heap. */
    TOO_SMALL("too-small");

    /** How it ends in an OutOfMemoryError, or null if it is healthy. */
    final String death;

    Story(String death) {
        this.death = death;
    }
}
