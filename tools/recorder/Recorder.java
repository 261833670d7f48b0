import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Records one run in the current folder, as gc.log, and prints its row of labels. A run that did
 * not end as its story says gets no row.
 */
final class Recorder {
    /** How long a JVM that survives its first error is recorded after it. */
    private static final int AFTERMATH_SECONDS = 8;

    private final Plan plan;
    private final Jvm jvm;
    private volatile String error;
    private volatile double errorAt;

    private Recorder(Plan plan, String jdks) {
        this.plan = plan;
        jvm = new Jvm(plan, jdks);
    }

    private void watchConsole(Process server, long start) {
        try (BufferedReader lines = Jvm.output(server)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (error == null && line.contains("OutOfMemoryError")) {
                    errorAt = (System.nanoTime() - start) / 1e9;
                    error = line;
                } else if (error == null && !line.matches("#?|.* warning: .*")) {
                    System.err.println(plan.name() + ": " + line);
                }
            }
        } catch (IOException closed) {
            // Ending the server closes its console.
        }
    }

    /** Returns whether the run ended as planned. */
    private boolean record() throws IOException, InterruptedException {
        ProcessBuilder command = jvm.server(plan.flags(), jvm.weighRequest());
        long start = System.nanoTime();
        Process server = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        Thread console = new Thread(() -> watchConsole(server, start));
        console.start();
        while (!server.waitFor(1, TimeUnit.SECONDS)) {
            double deadline = error == null ? 1.5 * plan.longestSeconds()
                    : errorAt + AFTERMATH_SECONDS;
            if ((System.nanoTime() - start) / 1e9 > deadline) {
                server.destroyForcibly();
            }
        }
        console.join();
        return plan.story.death == null ? error == null && server.exitValue() == 0 : error != null;
    }

    private String row() {
        String sizes = plan.name() + "\t" + plan.heapMib + "\t" + plan.metaspaceMib;
        if (error == null) {
            return sizes + "\thealthy\t-\t0\t0";
        }
        return String.format(Locale.ROOT, "%s\t%s\t%s\t%d\t%.1f", sizes, plan.story.death,
                error.matches(".*(Metaspace|class space).*") ? "metaspace" : "heap",
                plan.troubleAt, errorAt);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Recorder recorder = new Recorder(Plan.parse(arguments[1]), arguments[0]);
        if (recorder.record() && Files.exists(Paths.get("gc.log"))) {
            System.out.println(recorder.row());
        } else {
            System.err.println(recorder.plan.name() + " did not end as planned, and is dropped.");
        }
    }
}
