import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;

/**
 * Runs calmly, provokes a few long stops in one way, and runs calmly again. It prints the uptimes
 * between which it provoked them. The seed decides the sizes.
 */
public final class Provoker {
    private static final int MIB = 1 << 20;
    private static final int CALM_COLLECTIONS = 25;
    private static final int STOPS = 3;

    private static Object garbage;
    private static Object kept;
    private static volatile long result;
    private static double scale;

    private Provoker() {}

    /** Provokes one stop. */
    private interface Provocation {
        void provoke() throws Exception;
    }

    public static final class Node {
        private final Object next;

        Node(Object next) {
            this.next = next;
        }
    }

    private static final class Finalized {
        private final Object payload = chain(40);

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            garbage = payload;
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    private static int scaled(int count) {
        return (int) (count * scale);
    }

    private static Object chain(int length) {
        Object head = null;
        for (int i = 0; i < length; i++) head = new Node(head);
        return head;
    }

    private static Object[] arrays(int count, int bytes) {
        Object[] arrays = new Object[count];
        for (int i = 0; i < count; i++) arrays[i] = new byte[bytes];
        return arrays;
    }

    private static Object[] chains(int count, int length) {
        Object[] chains = new Object[count];
        for (int i = 0; i < count; i++) chains[i] = chain(length);
        return chains;
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(bean -> bean.getCollectionCount())
                .sum();
    }

    /** Allocating as fast as it can would stall a collector that works beside the program. */
    private static void allocateUntilCollected() {
        if (ManagementFactory.getGarbageCollectorMXBeans().get(0).getName().startsWith("ZGC")) {
            System.gc();
            return;
        }
        for (long before = collections(); collections() == before; ) {
            for (int i = 0; i < 64; i++) garbage = new byte[16384];
        }
    }

    private static void keepThroughCollection(Object live) {
        kept = live;
        allocateUntilCollected();
        kept = null;
    }

    private static void recurse(int depth, CountDownLatch deep, CountDownLatch end) {
        if (depth > 0) {
            recurse(depth - 1, deep, end);
            return;
        }
        deep.countDown();
        try {
            end.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Counting the latch down ends the threads. */
    private static CountDownLatch deepThreads(int count, int depth) throws InterruptedException {
        CountDownLatch deep = new CountDownLatch(count);
        CountDownLatch end = new CountDownLatch(1);
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(null, () -> recurse(depth, deep, end), "deep", 16 * MIB);
            thread.setDaemon(true);
            thread.start();
        }
        deep.await();
        return end;
    }

    private static long countedLoop(int rounds) {
        long sum = 1;
        for (int i = 0; i < rounds; i++) sum = sum * 31 + (sum >>> 7) + i;
        return sum;
    }

    private static byte[] codeOfNode() throws IOException {
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        try (InputStream in = Provoker.class.getResourceAsStream("Provoker$Node.class")) {
            for (int next = in.read(); next >= 0; next = in.read()) code.write(next);
        }
        return code.toByteArray();
    }

    private static void amongBusyProcesses() throws IOException, InterruptedException {
        List<Process> busy = new ArrayList<>();
        try {
            for (int i = 0; i < scaled(12); i++) {
                busy.add(new ProcessBuilder("timeout", "10", "sha1sum", "/dev/zero").start());
            }
            keepThroughCollection(chains(2000, 100));
        } finally {
            for (Process process : busy) process.destroy();
            for (Process process : busy) process.waitFor();
        }
    }

    private static Provocation prepare(String way) throws Exception {
        switch (way) {
            case "nothing":
                return Provoker::allocateUntilCollected;
            case "survivors":
                return () -> keepThroughCollection(chains(scaled(20000), 60));
            case "list":
                return () -> keepThroughCollection(chain(scaled(1200000)));
            case "fresh-pages":
                return () -> keepThroughCollection(arrays(scaled(280), 128 * 1024));
            case "finalizers":
                return () -> {
                    for (int i = 0; i < scaled(30000); i++) garbage = new Finalized();
                    allocateUntilCollected();
                    Thread.sleep(50);
                };
            case "stacks":
                return () -> {
                    CountDownLatch end = deepThreads(scaled(100), 5000);
                    allocateUntilCollected();
                    end.countDown();
                };
            case "dirty-cards":
                Object[] old = new Object[scaled(16 * MIB)];
                return () -> {
                    Object young = new Object();
                    for (int i = 0; i < old.length; i += 16) old[i] = young;
                    allocateUntilCollected();
                };
            case "loaders":
                byte[] code = codeOfNode();
                return () -> {
                    for (int i = 0; i < scaled(6000); i++) garbage = new Loader().define(code);
                    allocateUntilCollected();
                    System.gc();
                };
            case "no-room":
                Object[] filling = arrays(6400, 64 * 1024);
                return () -> {
                    keepThroughCollection(chains(scaled(20000), 60));
                    garbage = filling;
                };
            case "huge-request":
            case "system-gc":
                Object[] live = chains(scaled(20000), 100);
                return () -> {
                    try {
                        if (way.equals("system-gc")) System.gc();
                        else garbage = new byte[1000 * MIB];
                    } catch (OutOfMemoryError expected) {
                        garbage = live;
                    }
                };
            case "neighbours":
                return Provoker::amongBusyProcesses;
            case "counted-loop":
                for (int i = 0; i < 20000; i++) result = countedLoop(1000);
                return () -> {
                    Thread looping = new Thread(() -> result = countedLoop(scaled(200000000)));
                    looping.start();
                    while (looping.isAlive()) allocateUntilCollected();
                };
            case "thread-dump":
                deepThreads(scaled(100), 800);
                return () -> garbage = Thread.getAllStackTraces();
            case "burst":
                return () -> {
                    kept = chains(scaled(30000), 100);
                    for (int i = 0; i < 16000; i++) garbage = new byte[16384];
                    kept = null;
                };
            default:
                throw new IllegalArgumentException(way);
        }
    }

    private static void runCalmly(String way) throws InterruptedException {
        for (int i = 0; i < CALM_COLLECTIONS; i++) {
            if (way.equals("neighbours")) keepThroughCollection(chains(2000, 100));
            else if (way.equals("burst")) Thread.sleep(20);
            else allocateUntilCollected();
        }
    }

    public static void main(String[] arguments) throws Exception {
        scale = 0.8 + 0.5 * new Random(Long.parseLong(arguments[1]) * 1000003).nextDouble();
        Provocation provocation = prepare(arguments[0]);
        runCalmly(arguments[0]);
        long fromMs = ManagementFactory.getRuntimeMXBean().getUptime();
        for (int i = 0; i < STOPS; i++) provocation.provoke();
        long toMs = ManagementFactory.getRuntimeMXBean().getUptime();
        runCalmly(arguments[0]);
        System.out.println(fromMs + "ms " + (toMs + 1) + "ms");
    }
}
