import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Starts the JVMs of one plan: its JDK, with its application's jars. */
final class Jvm {
    private final Plan plan;
    private final String java;

    Jvm(Plan plan, String jdks) {
        this.plan = plan;
        java = Paths.get(jdks, String.valueOf(plan.jdk), "bin", "java").toString();
    }

    ProcessBuilder command(List<String> flags, String... main) {
        StringBuilder path = new StringBuilder(System.getProperty("java.class.path"));
        for (String jar : plan.application.jars.split(" ")) {
            path.append(File.pathSeparator).append("/usr/share/java/").append(jar).append(".jar");
        }
        // Without the optimizing compiler, many runs fit side by side on a small machine.
        List<String> words = new ArrayList<>(Arrays.asList(java, "-XX:TieredStopAtLevel=1",
                "-Djava.awt.headless=true", "-cp", path.toString()));
        words.addAll(flags);
        words.addAll(Arrays.asList(main));
        return new ProcessBuilder(words);
    }

    static BufferedReader output(Process process) {
        return new BufferedReader(
                new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8));
    }

    /** The server, with what a request costs as {@link Scales} found it. */
    ProcessBuilder server(List<String> flags, String costs) {
        return command(flags, "Server", plan.toString(), costs).redirectErrorStream(true);
    }

    String weighRequest() throws IOException {
        Process scales = command(Arrays.asList("-XX:+UseSerialGC"), "Scales", plan.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (BufferedReader lines = output(scales)) {
            return lines.readLine();
        }
    }
}
