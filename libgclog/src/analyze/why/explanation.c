/*
 * Why one stop was longer than usual. The machine is charged first, and only with what the CPU
 * times prove. The rest goes to the phases that grew, in proportion.
 */
#include "analyze/why/stop.h"

/* Stops of a healthy run vary this much, and nobody notices less than the second. */
#define NOTABLE_FACTOR 2.0
#define NOTABLE_NS 1e6
/* User and sys time are each printed in steps of 10 ms. */
#define CPU_ROUNDING_NS 20e6
/* A pause with at least this share of the usual CPU time has done the usual work. */
#define USUAL_WORK 0.75
/* A full collection is blamed on the machine only where that made it several times as long. */
#define FULL_CPU_FACTOR 3.0
/* One thread copies even the smallest objects faster than this. */
#define SLOWEST_COPY_NS_PER_BYTE (10e6 / MIB)
#define MORE_SURVIVORS 1.5

struct stop_and_usual {
    const double *now;
    const double *usual;
    double rounding_ns;
};

static double growth_of(struct stop_and_usual stop, size_t figure)
{
    return fmax(stop.now[figure] - stop.usual[figure], 0);
}

static double cpu_of(const double *figures)
{
    return figures[FIGURE_USER] + figures[FIGURE_SYS];
}

/* The time that the workers spent in their phases without a CPU. */
static double idle_in_phases(const double *figures)
{
    return fmax(figures[FIGURE_SHARED] - cpu_of(figures) / figures[FIGURE_WORKERS], 0);
}

/* The most that any of three lower bounds gives. fmax() passes over one that is unknown. */
static double starved_time(struct stop_and_usual stop)
{
    double cpu = cpu_of(stop.now), usual_cpu = cpu_of(stop.usual);
    double excess = growth_of(stop, FIGURE_DURATION);
    /* Not even one thread ran all the time. */
    double without_thread =
        stop.now[FIGURE_DURATION] - cpu - fmax(stop.usual[FIGURE_DURATION] - usual_cpu, 0);
    /* More work can lengthen a pause by its CPU time at most, even if one thread does it all. */
    double unshared = growth_of(stop, WORK_REFERENCES) + growth_of(stop, WORK_CLASSES);
    double without_work =
        cpu >= USUAL_WORK * usual_cpu ? excess - fmax(cpu - USUAL_WORK * usual_cpu, unshared) : NAN;
    double in_phases = idle_in_phases(stop.now) - idle_in_phases(stop.usual);
    double starved = fmax(fmax(without_thread, without_work), in_phases);
    /* Rounding errs either way: it decides whether there was a wait, not how long that was. */
    return starved > stop.rounding_ns ? starved : 0;
}

static double kernel_share(struct stop_and_usual stop)
{
    double sys = growth_of(stop, FIGURE_SYS), user = growth_of(stop, FIGURE_USER);
    return sys > stop.rounding_ns / 2 && sys >= user / 2 ? sys / (sys + user) : 0;
}

/* Where the log has no phases, more survivors are the evidence that copying took the time. */
static double inferred_copying(struct stop_and_usual stop)
{
    double factor =
        stop.now[FIGURE_COPIED_BYTES] / (MORE_SURVIVORS * stop.usual[FIGURE_COPIED_BYTES]);
    if (!(factor >= 1))
        return 0;
    /* Workers share a moderate rise. A very large one may be a list, which only one can follow. */
    double threads = fmax(cpu_of(stop.now) / stop.now[FIGURE_DURATION] / factor, 1);
    return fmin(growth_of(stop, WORK_EVACUATION),
                growth_of(stop, FIGURE_COPIED_BYTES) * SLOWEST_COPY_NS_PER_BYTE / threads);
}

static void weigh_phases(double *weights, struct stop_and_usual stop)
{
    double copying = inferred_copying(stop);
    weights[STOP_OBJECT_COPY] = growth_of(stop, WORK_COPYING);
    weights[STOP_ROOT_SCANNING] = growth_of(stop, WORK_ROOTS);
    weights[STOP_REMEMBERED_SETS] = growth_of(stop, WORK_REMEMBERED_SETS);
    /* The others wait while one worker has a long job, of which the mean shows only a part. */
    double shared =
        weights[STOP_OBJECT_COPY] + weights[STOP_ROOT_SCANNING] + weights[STOP_REMEMBERED_SETS];
    double waiting = growth_of(stop, WORK_WAITING);
    double awaited = fmin(waiting, shared * fmax(stop.now[FIGURE_WORKERS] - 1, 1));
    for (size_t cause = 0; shared > 0 && cause < STOP_CAUSE_COUNT; cause++)
        weights[cause] *= 1 + awaited / shared;
    weights[STOP_OBJECT_COPY] += copying;
    weights[STOP_REFERENCE_PROCESSING] = growth_of(stop, WORK_REFERENCES);
    weights[STOP_CLASS_UNLOADING] = growth_of(stop, WORK_CLASSES);
    weights[STOP_EVACUATION_FAILURE] = growth_of(stop, WORK_FAILED_EVACUATION);
    weights[STOP_UNEXPLAINED] = growth_of(stop, WORK_UNKNOWN) + waiting - awaited +
                                growth_of(stop, WORK_EVACUATION) - copying;
}

static void weigh_occasion(double *weights, struct stop_and_usual stop, enum stop_cause occasion)
{
    weights[occasion] = stop.now[FIGURE_DURATION];
    if (occasion != STOP_FULL_COLLECTION)
        return;
    /* These two are no matter of how large the live set is. */
    weights[STOP_REFERENCE_PROCESSING] = stop.now[WORK_REFERENCES];
    weights[STOP_CLASS_UNLOADING] = stop.now[WORK_CLASSES];
    weights[occasion] =
        fmax(weights[occasion] - stop.now[WORK_REFERENCES] - stop.now[WORK_CLASSES], 0);
}

static void share_out(struct explanation *explanation, struct stop_and_usual stop,
                      enum stop_cause occasion)
{
    double *lost = explanation->by_cause_ns, weights[STOP_CAUSE_COUNT] = {0}, all = 0, starved,
           kernel;
    if (occasion == STOP_UNEXPLAINED) {
        starved = starved_time(stop);
        kernel = kernel_share(stop);
        weigh_phases(weights, stop);
        /* Workers spin while they wait for one that is in the kernel. */
        if (kernel > 0) {
            weights[STOP_KERNEL_TIME] = weights[STOP_UNEXPLAINED];
            weights[STOP_UNEXPLAINED] = 0;
        }
    } else {
        double cpu = cpu_of(stop.now), beyond_user = stop.now[FIGURE_SYS] - stop.now[FIGURE_USER];
        starved = fmax(stop.now[FIGURE_DURATION] - FULL_CPU_FACTOR * (cpu + stop.rounding_ns), 0);
        kernel = beyond_user > stop.rounding_ns ? beyond_user / cpu : 0;
        weigh_occasion(weights, stop, occasion);
    }
    lost[STOP_CPU_STARVED] = fmin(starved, explanation->lost_ns);
    double rest = explanation->lost_ns - lost[STOP_CPU_STARVED];
    lost[STOP_KERNEL_TIME] = kernel * rest;
    for (size_t cause = 0; cause < STOP_CAUSE_COUNT; cause++)
        all += weights[cause];
    if (all == 0)
        all = weights[occasion] = 1;
    for (size_t cause = 0; cause < STOP_CAUSE_COUNT; cause++)
        lost[cause] += (1 - kernel) * rest * weights[cause] / all;
}

struct explanation explain_stop(const struct stop *usual, const struct stop *stop, double count)
{
    static const struct stop nothing;
    struct stop_and_usual comparison = {stop->figures,
                                        usual ? usual[stop->kind].figures : nothing.figures,
                                        CPU_ROUNDING_NS / sqrt(fmax(count, 1))};
    struct explanation explanation = {.usual_ns = comparison.usual[FIGURE_DURATION]};
    double lost_ns = growth_of(comparison, FIGURE_DURATION);
    if (stop->figures[FIGURE_DURATION] < NOTABLE_FACTOR * explanation.usual_ns ||
        lost_ns < NOTABLE_NS)
        return explanation;
    explanation.lost_ns = lost_ns;
    share_out(&explanation, comparison, stop->occasion);
    for (int cause = 0; cause < STOP_CAUSE_COUNT; cause++)
        if (explanation.by_cause_ns[cause] > explanation.by_cause_ns[explanation.main_cause])
            explanation.main_cause = (enum stop_cause)cause;
    return explanation;
}
