import java.util.Arrays;
import java.util.concurrent.Callable;

/** The applications, and the jars of Debian's packages that each needs. */
enum Catalog {
    EHCACHE(() -> new EhcacheStore(), false, "ehcache-core slf4j-api slf4j-nop"),
    FREEMARKER(() -> new FreemarkerSite(), false, "freemarker"),
    JGIT(() -> new JgitRepositories(), false, "org.eclipse.jgit javaewah slf4j-api slf4j-nop"),
    JSOUP(() -> new JsoupCrawler(), false, "jsoup"),
    MINA(() -> new MinaServer(), false, "mina2-core slf4j-api slf4j-nop"),
    PDFBOX(() -> new PdfboxInvoices(), false, "pdfbox2 fontbox2 commons-logging"),
    SAXON(() -> new SaxonDocuments(), false, "Saxon-HE"),
    RHINO(() -> new RhinoScripts(), true, "js"),
    XSLTC(() -> new XsltcStylesheets(), true, "");

    final Callable<Application> start;
    /** What it holds is classes, so that it fills metaspace sooner than the heap. */
    final boolean holdsClasses;
    final String jars;

    Catalog(Callable<Application> start, boolean holdsClasses, String jars) {
        this.start = start;
        this.holdsClasses = holdsClasses;
        this.jars = jars;
    }

    /** Takes turns among those that fill the heap. */
    static Catalog holdingHeap(int turn) {
        Catalog[] entries = Arrays.stream(values()).filter(entry -> !entry.holdsClasses)
                .toArray(Catalog[]::new);
        return entries[turn % entries.length];
    }
}
