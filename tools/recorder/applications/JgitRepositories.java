import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCache;
import org.eclipse.jgit.internal.storage.dfs.DfsBlockCacheConfig;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;

/** A code review service: each change is compared and stored in a JGit repository in memory. */
final class JgitRepositories implements Application {
    JgitRepositories() {
        // At its default size this cache keeps thousands of closed repositories alive.
        DfsBlockCache.reconfigure(
                new DfsBlockCacheConfig().setBlockSize(4096).setBlockLimit(1 << 16));
    }

    private static byte[] file(Text text) {
        return text.words(600).replace(' ', '\n').getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public AutoCloseable serve(long request, Text text) throws IOException {
        InMemoryRepository repository =
                new InMemoryRepository(new DfsRepositoryDescription("change" + request));
        byte[] after = file(text);
        EditList edits = new HistogramDiff().diff(RawTextComparator.DEFAULT,
                new RawText(file(text)), new RawText(after));
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            inserter.insert(Constants.OBJ_BLOB, after);
            inserter.flush();
        }
        return () -> {
            edits.clear();
            repository.close();
        };
    }
}
