import java.io.StringReader;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

/** Reports made from stylesheets. The JDK's XSLT compiler turns each stylesheet into a class. */
final class XsltcStylesheets implements Application {
    private final TransformerFactory factory = TransformerFactory.newInstance();
    private final Map<Long, Templates> stylesheets = new HashMap<>();

    @Override
    public AutoCloseable serve(long request, Text text) throws TransformerException {
        String source = "<xsl:stylesheet version='1.0'"
                + " xmlns:xsl='http://www.w3.org/1999/XSL/Transform'><xsl:template match='/'>"
                + text.elements("p", 25, 20) + "</xsl:template></xsl:stylesheet>";
        Templates stylesheet = factory.newTemplates(new StreamSource(new StringReader(source)));
        stylesheet.newTransformer().transform(new StreamSource(new StringReader("<report/>")),
                new StreamResult(new StringWriter()));
        stylesheets.put(request, stylesheet);
        return () -> stylesheets.remove(request);
    }
}
