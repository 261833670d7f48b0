import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;

/** Everything about one run. It follows from the run's number alone. */
final class Plan {
    /** Healthy stories come twice, as a false alarm needs more runs to show than a miss. */
    private static final Story[] STORIES = {
        Story.EXPIRY, Story.LEAK, Story.CACHE, Story.LEAK_AND_EXPIRY, Story.BATCH, Story.LATE_LEAK,
        Story.STATELESS, Story.STAIRCASE, Story.EXPIRY, Story.LEAK, Story.CACHE, Story.SPIKE,
        Story.EXPIRY, Story.TIMER_LEAK, Story.BATCH, Story.TOO_SMALL, Story.LEAK_AND_EXPIRY,
    };

    private static final Story[] GROUP_STORIES = {
        Story.EXPIRY, Story.CACHE, Story.BATCH, Story.EXPIRY, Story.STATELESS,
    };
    private static final String GROUP = "group-";

    final int number;
    /** It is played under several sets of flags, one at a time, and so is healthy and short. */
    final boolean isGroup;
    final Story story;
    final Catalog application;
    final Load load;
    final int jdk;
    final String collector;
    final int heapMib;
    /** MaxMetaspaceSize, or 0 where it is not set. */
    final int metaspaceMib;
    /** How long a healthy run lasts, and about when another dies. */
    final int seconds;
    /** When the leak or the spike begins. */
    final int troubleAt;
    /** The age of expiry, or the time between batches or outages. */
    final int period;
    /** The shares of memory that are held from the start, and that a healthy story adds. */
    final double baseShare;
    final double storyShare;
    /** The time between calls of System.gc(), or 0. */
    final int explicitGcPeriod;
    private final boolean fixedHeap;
    private final boolean detailed;
    final boolean exitsAtError;

    /** Takes what {@link #toString} gives. */
    static Plan parse(String text) {
        return new Plan(Integer.parseInt(text.replace(GROUP, "")), text.startsWith(GROUP));
    }

    Plan(int number, boolean isGroup) {
        // Random gives like first values for like seeds, so the seed is scrambled.
        Random random = new Random(new SplittableRandom(number).nextLong());
        this.number = number;
        this.isGroup = isGroup;
        Story[] stories = isGroup ? GROUP_STORIES : STORIES;
        story = stories[number % stories.length];
        Catalog drawn = isGroup ? Catalog.holdingHeap(number) : pick(random, Catalog.values());
        boolean needsHeap = story == Story.SPIKE || story == Story.TOO_SMALL;
        application = drawn.holdsClasses && needsHeap ? Catalog.JSOUP : drawn;
        load = pick(random, Load.values());
        jdk = pick(random, isGroup ? new Integer[] {17, 21, 21, 25, 25}
                : new Integer[] {8, 11, 17, 17, 21, 21, 25, 25});
        collector = pick(random, jdk <= 11
                ? new String[] {"G1", "G1", "Parallel", "Parallel", "Serial", "ConcMarkSweep"}
                : new String[] {"G1", "G1", "G1", "G1", "Parallel", "Serial", "Z", "Shenandoah"});
        heapMib = pick(random, new Integer[] {80, 112, 144, 176});
        metaspaceMib = application.holdsClasses ? 48 : 0;
        seconds = isGroup ? 120 : 360 + random.nextInt(480);
        troubleAt = story == Story.SPIKE ? seconds
                : story == Story.LATE_LEAK ? (int) (seconds * (0.25 + 0.3 * random.nextDouble()))
                : 0;
        period = isGroup ? 10 + random.nextInt(30) : 30 + random.nextInt(80);
        baseShare = story == Story.TOO_SMALL ? 0 : 0.3 * Math.pow(random.nextDouble(), 2);
        storyShare = story == Story.CACHE ? 0.15 + 0.2 * random.nextDouble()
                : 0.06 + 0.1 * random.nextDouble();
        explicitGcPeriod = random.nextInt(10) == 0 ? 45 + random.nextInt(60) : 0;
        fixedHeap = random.nextInt(3) == 0;
        detailed = isGroup || application.holdsClasses || random.nextInt(6) > 0;
        exitsAtError = random.nextInt(3) > 0;
    }

    private static <T> T pick(Random random, T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public String toString() {
        return (isGroup ? GROUP : "") + number;
    }

    /** How many of the story's seconds pass in a real one. */
    int speed() {
        return isGroup ? 10 : 1;
    }

    /** A run that is to die gets time to do so. */
    int longestSeconds() {
        return story.death == null ? seconds : 2 * seconds;
    }

    String name() {
        return name(collector);
    }

    String name(String collector) {
        String name = String.format("%03d-%s-%s-%s-%s%d", number, application, story, load,
                collector.replace("ConcMarkSweep", "cms").replace("Z", "zgc"), jdk);
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    List<String> flags() {
        return flags(collector, heapMib);
    }

    List<String> flags(String collector, int maxHeapMib) {
        List<String> flags = new ArrayList<>(Arrays.asList("-XX:+Use" + collector + "GC",
                "-Xmx" + maxHeapMib + "m", "-Xms" + (fixedHeap ? maxHeapMib : 24) + "m"));
        if (collector.equals("Z") && jdk == 21) {
            flags.add("-XX:+ZGenerational");
        }
        if (metaspaceMib > 0) {
            flags.add("-XX:MaxMetaspaceSize=" + metaspaceMib + "m");
        }
        if (jdk == 8) {
            flags.addAll(Arrays.asList("-Xloggc:gc.log", "-XX:+PrintGCDetails"));
        } else {
            flags.add("-Xlog:gc" + (detailed ? "*" : "") + ":file=gc.log::filecount=0");
        }
        // Either flag has the JVM print its first error, even one that a library swallows.
        flags.add(exitsAtError ? "-XX:+ExitOnOutOfMemoryError" : "-XX:OnOutOfMemoryError=true");
        return flags;
    }
}
