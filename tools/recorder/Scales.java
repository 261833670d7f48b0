import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.List;

/** Prints the bytes that one request holds and the nanoseconds that it takes, to size a story. */
final class Scales {
    private static final int REQUESTS = 200;

    private Scales() {}

    private static long used(Catalog entry) {
        System.gc();
        long bytes = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (entry.holdsClasses && pool.getName().equals("Metaspace")) {
                bytes += pool.getUsage().getCommitted();
            } else if (!entry.holdsClasses && pool.getType() == MemoryType.HEAP) {
                bytes += pool.getCollectionUsage().getUsed();
            }
        }
        return bytes;
    }

    public static void main(String[] arguments) throws Exception {
        Plan plan = Plan.parse(arguments[0]);
        Application application = plan.application.start.call();
        Text text = new Text(plan.number);
        for (int request = 0; request < REQUESTS / 5; request++) {
            application.serve(request, text).close();
        }
        long before = used(plan.application);
        List<AutoCloseable> held = new ArrayList<>();
        long start = System.nanoTime();
        while (held.size() < REQUESTS) {
            held.add(application.serve(held.size(), text));
        }
        long nanosEach = (System.nanoTime() - start) / REQUESTS;
        System.out.println((used(plan.application) - before) / held.size() + "," + nanosEach);
        System.exit(0);
    }
}
