import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.mina.core.service.IoHandlerAdapter;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.filter.codec.ProtocolCodecFilter;
import org.apache.mina.filter.codec.textline.TextLineCodecFactory;
import org.apache.mina.transport.socket.nio.NioSocketAcceptor;

/** A message store on Apache MINA, which a client in the same JVM writes to over the loopback. */
final class MinaServer implements Application {
    private final Map<String, String[]> messages = new ConcurrentHashMap<>();
    private final Socket client;
    private final BufferedReader replies;

    MinaServer() throws IOException {
        TextLineCodecFactory lines = new TextLineCodecFactory(StandardCharsets.UTF_8);
        lines.setDecoderMaxLineLength(1 << 16);
        NioSocketAcceptor acceptor = new NioSocketAcceptor(1);
        acceptor.getFilterChain().addLast("lines", new ProtocolCodecFilter(lines));
        acceptor.setHandler(new IoHandlerAdapter() {
            @Override
            public void messageReceived(IoSession session, Object line) {
                String[] fields = line.toString().split(" ");
                messages.put(fields[0], fields);
                session.write("stored");
            }
        });
        acceptor.bind(new InetSocketAddress("127.0.0.1", 0));
        client = new Socket("127.0.0.1", acceptor.getLocalAddress().getPort());
        client.setTcpNoDelay(true);
        client.setSoTimeout(60_000);
        replies = new BufferedReader(
                new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8));
    }

    @Override
    public AutoCloseable serve(long request, Text text) throws IOException {
        String key = Long.toString(request);
        String line = key + " " + text.words(400) + "\n";
        client.getOutputStream().write(line.getBytes(StandardCharsets.UTF_8));
        replies.readLine();
        return () -> messages.remove(key);
    }
}
