import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** A crawler that parses pages with jsoup, and holds their trees. */
final class JsoupCrawler implements Application {
    @Override
    public AutoCloseable serve(long request, Text text) {
        Document page = Jsoup.parse("<h1>" + request + "</h1>" + text.elements("p", 50, 12));
        page.select("p[id^=a]").addClass("match");
        page.outerHtml();
        return page::empty;
    }
}
