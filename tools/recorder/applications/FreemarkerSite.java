import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import freemarker.template.Configuration;
import freemarker.template.Template;
import freemarker.template.TemplateException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A shop on the JDK's HTTP server: each visitor has a basket, which FreeMarker renders. */
final class FreemarkerSite implements Application {
    private final Map<String, List<String>> baskets = new ConcurrentHashMap<>();
    private final Template page = new Template("basket",
            "<ol><#list basket as item><li>${item?cap_first}</#list></ol>",
            new Configuration(Configuration.VERSION_2_3_23));
    private final HttpServer server;

    FreemarkerSite() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", this::render);
        server.start();
    }

    private void render(HttpExchange exchange) throws IOException {
        List<String> basket = baskets.get(exchange.getRequestURI().getPath());
        exchange.sendResponseHeaders(200, 0);
        try (Writer out =
                new OutputStreamWriter(exchange.getResponseBody(), StandardCharsets.UTF_8)) {
            page.process(Collections.singletonMap("basket", basket), out);
        } catch (TemplateException failure) {
            throw new IOException(failure);
        }
    }

    @Override
    public AutoCloseable serve(long request, Text text) throws IOException {
        List<String> basket = new ArrayList<>();
        for (int left = text.about(60); left > 0; left--) {
            basket.add(text.words(40));
        }
        String path = "/" + request;
        baskets.put(path, basket);
        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
        try (InputStream reply = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            byte[] buffer = new byte[8192];
            while (reply.read(buffer) >= 0) {
                // A reply that is read to its end lets the connection be used again.
            }
        }
        return () -> baskets.remove(path);
    }
}
