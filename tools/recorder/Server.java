import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The JVM that is recorded: it plays one plan's story on its application, second by second. */
final class Server {
    /** One second in this many is an outage of the staircase. */
    private static final int OUTAGE_ONE_IN = 6;
    /** The share of a processor that the requests of a group take under mean load. */
    private static final double GROUP_UTILIZATION = 0.4;

    private final Plan plan;
    private final Application application;
    private final Random random;
    private final Text text;
    /** How many requests' leavings fill the memory, and the mean requests in a second. */
    private final double capacity;
    private final double rate;

    private final List<AutoCloseable> kept = new ArrayList<>();
    private final Map<Integer, AutoCloseable> cache = new HashMap<>();
    /** What is to be released, with a list for each second. */
    private final Deque<List<AutoCloseable>> passing = new ArrayDeque<>();
    private long requests;

    private Server(Plan plan, long bytesEach, long nanosEach) throws Exception {
        this.plan = plan;
        application = plan.application.start.call();
        random = new Random(plan.number);
        text = new Text(plan.number);
        // The JDK and the libraries take some of the memory themselves.
        int freeMib = (plan.application.holdsClasses ? plan.metaspaceMib : plan.heapMib) - 12;
        capacity = (double) freeMib * (1 << 20) / bytesEach;
        rate = plan.isGroup ? GROUP_UTILIZATION * 1e9 / nanosEach / plan.speed()
                : Math.min(capacity / 120, plan.application.holdsClasses ? 12 : 30);
    }

    private AutoCloseable serve() throws Exception {
        return application.serve(requests++, text);
    }

    /** Whether this request is one of those that come to `count` in `seconds` of mean load. */
    private boolean among(double count, double seconds) {
        return random.nextDouble() < count / (rate * seconds);
    }

    private double room() {
        return capacity * (1 - plan.baseShare);
    }

    private boolean leaks(int second) {
        switch (plan.story) {
        case LEAK:
        case LEAK_AND_EXPIRY:
        case LATE_LEAK:
            return second >= plan.troubleAt && among(room(), plan.seconds - plan.troubleAt);
        case STAIRCASE:
            return second % plan.period < plan.period / OUTAGE_ONE_IN
                    && among(room() * OUTAGE_ONE_IN, plan.seconds);
        default:
            return false;
        }
    }

    private boolean lingers() {
        switch (plan.story) {
        case EXPIRY:
        case BATCH:
        case LEAK_AND_EXPIRY:
        case SPIKE:
            return among(capacity * plan.storyShare, plan.period);
        default:
            return false;
        }
    }

    private void request(int second) throws Exception {
        AutoCloseable left = serve();
        if (leaks(second)) {
            kept.add(left);
        } else if (lingers()) {
            passing.getLast().add(left);
        } else {
            if (plan.story == Story.CACHE || plan.story == Story.TOO_SMALL) {
                double size = capacity * (plan.story == Story.CACHE ? plan.storyShare : 1.6);
                left = cache.put(random.nextInt((int) size), left);
            }
            if (left != null) {
                left.close();
            }
        }
    }

    private void beginSecond(int second) throws Exception {
        int secondsKept = plan.story == Story.BATCH && second % plan.period == 0 ? 0 : plan.period;
        while (passing.size() > secondsKept) {
            for (AutoCloseable left : passing.removeFirst()) {
                left.close();
            }
        }
        passing.addLast(new ArrayList<>());

        double due = plan.story == Story.TIMER_LEAK ? room() * second / plan.seconds
                : plan.story == Story.SPIKE && second == plan.troubleAt ? Double.POSITIVE_INFINITY
                : 0;
        while (kept.size() < capacity * plan.baseShare + due) {
            kept.add(serve());
        }
        if (plan.explicitGcPeriod > 0 && (second + 1) % plan.explicitGcPeriod == 0) {
            System.gc();
        }
    }

    private void run() throws Exception {
        double[] levels = plan.load.levels(plan.longestSeconds(), plan.seconds, random);
        long start = System.nanoTime();
        for (int second = 0; second < levels.length; second++) {
            int count = (int) (rate * levels[second] + random.nextDouble());
            try {
                beginSecond(second);
                // A server that falls behind sheds load, so that a run keeps to its length.
                for (int served = 0; served < count && since(start) < second + 2; served++) {
                    sleepUntil(start, second + (double) served / count);
                    request(second);
                }
            } catch (OutOfMemoryError error) {
                // Like a real server, it fails the request and goes on. The JVM has reported it.
            }
            sleepUntil(start, second + 1);
        }
    }

    private double since(long start) {
        return (System.nanoTime() - start) / 1e9 * plan.speed();
    }

    private void sleepUntil(long start, double second) throws InterruptedException {
        Thread.sleep(Math.max(0, (long) ((second - since(start)) * 1e3 / plan.speed())));
    }

    public static void main(String[] arguments) throws Exception {
        String[] costs = arguments[1].split(",");
        new Server(Plan.parse(arguments[0]), Long.parseLong(costs[0]), Long.parseLong(costs[1]))
                .run();
        System.exit(0);
    }
}
