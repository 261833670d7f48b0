import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XdmNode;

/** Orders in XML, which Saxon parses, queries and holds. */
final class SaxonDocuments implements Application {
    private final Processor processor = new Processor(false);
    private final Map<Long, XdmNode> orders = new HashMap<>();

    @Override
    public AutoCloseable serve(long request, Text text) throws SaxonApiException {
        String xml = "<order>" + text.elements("line", 50, 15) + "</order>";
        XdmNode order =
                processor.newDocumentBuilder().build(new StreamSource(new StringReader(xml)));
        processor.newXPathCompiler().evaluate("count(//line[contains(., 'ab')])", order);
        orders.put(request, order);
        return () -> orders.remove(request);
    }
}
