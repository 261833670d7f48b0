import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Records one load under five sets of flags, one after the other, so that any two logs are a pair
 * for whatif. It leaves NAME.log in the current folder for each, and prints a row for it.
 */
final class GroupRecorder {
    private static final String[] COLLECTORS = {"Serial", "Parallel", "G1", "Z"};

    private final Plan plan;
    private final Jvm jvm;
    private final String costs;

    private GroupRecorder(Plan plan, String jdks) throws IOException {
        this.plan = plan;
        jvm = new Jvm(plan, jdks);
        costs = jvm.weighRequest();
    }

    private void record(String collector, int heapMib) throws IOException, InterruptedException {
        List<String> flags = plan.flags(collector, heapMib);
        flags.removeIf(flag -> flag.contains("OnOutOfMemoryError"));
        String name = plan.name(collector) + "-" + heapMib + "m";
        String shown = String.join(" ", flags).replaceAll(" -Xlog\\S*", "");
        flags.add("-XX:+ExitOnOutOfMemoryError");
        Process server = jvm.server(flags, costs).inheritIO().start();
        if (server.waitFor() != 0) {
            System.err.println(name + " did not end as planned, and is dropped.");
            return;
        }
        Files.move(Paths.get("gc.log"), Paths.get(name + ".log"));
        System.out.println(name + "\t" + plan.number + "\t" + plan.jdk + "\t" + shown);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Plan plan = new Plan(Integer.parseInt(arguments[1]), true);
        GroupRecorder recorder = new GroupRecorder(plan, arguments[0]);
        // ZGC is generational from JDK 21 on. Twice the story's heap leaves it room to work in.
        int collectors = plan.jdk < 21 ? COLLECTORS.length - 1 : COLLECTORS.length;
        for (int i = 0; i < collectors; i++) {
            recorder.record(COLLECTORS[i], 2 * plan.heapMib);
        }
        Random random = new Random(new SplittableRandom(-plan.number).nextLong());
        for (int i = collectors; i <= COLLECTORS.length; i++) {
            recorder.record(COLLECTORS[random.nextInt(collectors)], (i + 1) * plan.heapMib);
        }
    }
}
