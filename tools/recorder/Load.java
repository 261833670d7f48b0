import java.util.Random;

/** How busy a server is in each second, as a multiple of its mean load. */
enum Load {
    /** Level, but for the noise that every shape has. */
    LEVEL,
    /** Days and nights. */
    CYCLE,
    /** Office hours: full load for part of each day, and next to none for the rest. */
    OFFICE,
    /** Lulls and rushes of random length. */
    BURSTS,
    /** Traffic that grows to five times what it was. */
    RAMP,
    /** Traffic that doubles once. */
    STEP;

    double[] levels(int seconds, int plannedSeconds, Random random) {
        double day = 70 + 110 * random.nextDouble();
        double phase = random.nextDouble();
        double stepAt = plannedSeconds * (0.3 + 0.4 * random.nextDouble());
        double[] levels = new double[seconds];
        double drift = 0;
        double burst = 1;
        for (int second = 0; second < seconds; second++) {
            drift = 0.93 * drift + 0.08 * random.nextGaussian();
            if (random.nextInt(20) == 0) {
                burst = Math.min(4, -Math.log(1 - random.nextDouble()));
            }
            double hour = (second / day + phase) % 1;
            double shape = 1;
            if (this == CYCLE) {
                shape = 1 + 0.85 * Math.sin(2 * Math.PI * hour);
            } else if (this == OFFICE) {
                shape = hour < 0.55 ? 1.75 : 0.08;
            } else if (this == BURSTS) {
                shape = burst;
            } else if (this == RAMP) {
                shape = (1 + 4 * Math.min(1, (double) second / plannedSeconds)) / 3;
            } else if (this == STEP) {
                shape = second < stepAt ? 0.65 : 1.3;
            }
            levels[second] = shape * Math.exp(drift);
        }
        return levels;
    }
}
