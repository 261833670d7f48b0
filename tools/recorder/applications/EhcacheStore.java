import java.util.ArrayList;
import java.util.List;
import net.sf.ehcache.Cache;
import net.sf.ehcache.CacheManager;
import net.sf.ehcache.Element;
import net.sf.ehcache.config.CacheConfiguration;
import net.sf.ehcache.config.Configuration;

/** Query results in Ehcache, which copies them by serialization on the way in and out. */
final class EhcacheStore implements Application {
    private final Cache cache =
            new Cache(new CacheConfiguration("results", 0).copyOnWrite(true).copyOnRead(true));

    EhcacheStore() {
        // The update check would call the vendor's server.
        new CacheManager(new Configuration().updateCheck(false)).addCache(cache);
    }

    @Override
    public AutoCloseable serve(long request, Text text) {
        List<String> rows = new ArrayList<>();
        for (int left = text.about(100); left > 0; left--) {
            rows.add(text.words(25));
        }
        cache.put(new Element(request, rows));
        cache.get(request);
        return () -> cache.remove(request);
    }
}
