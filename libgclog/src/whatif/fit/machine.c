#include "whatif/fit/machine.h"

#include <inttypes.h>

/* A log rounds CPU times to 10 ms, so it takes this much time in pauses to tell their ratio. */
#define LEAST_REAL_S 0.2
/* With fewer threads busy than this, it may be one worker and the compilers. */
#define SURELY_PARALLEL 1.4
/* Pauses in which not even one thread ran for this share of the time waited for a CPU. */
#define STARVED_SHARE 0.6

enum {
    MOST_CPUS = 4096
};

/* Workers wait for each other, so only the busiest pauses show them all. 0 if there may be one. */
static int64_t workers_by_cpu_time(const struct worker_survey *workers)
{
    double mean = workers->cpu_s / workers->real_s;
    if (workers->real_s < LEAST_REAL_S || mean < SURELY_PARALLEL)
        return 0;
    return llround(fmin(fmax(ceil(mean), workers->busy.largest[1]), MOST_CPUS));
}

static int64_t default_workers(int64_t cpus)
{
    gclog_heap_config config;
    gclog_heap_config_init(&config, LAST_TABLED_JDK);
    config.cpus = cpus;
    gclog_heap_config_resolve(&config, NULL);
    return config.parallel_workers;
}

static int64_t cpus_for(int64_t workers)
{
    int64_t cpus = workers;
    while (cpus < MOST_CPUS && default_workers(cpus) < workers)
        cpus++;
    return cpus;
}

enum machine_source infer_machine(struct flag_list *flags, const struct survey *survey)
{
    const struct worker_survey *seen = &survey->workers;
    int64_t stated =
        command_line_number(command_line_of(survey->command_line), "ParallelGCThreads");
    stated = min_i64(known_or(stated, seen->stated), MOST_CPUS);
    int64_t cpus = min_i64(survey->run->jvm.cpus, MOST_CPUS);
    enum machine_source source = MACHINE_FROM_HEADER;
    if (cpus <= 0) {
        int64_t workers = stated > 0 ? stated : min_i64(seen->most, MOST_CPUS);
        source = workers > 0 ? MACHINE_FROM_WORKERS : MACHINE_FROM_CPU_TIME;
        cpus = cpus_for(workers > 0 ? workers : workers_by_cpu_time(seen));
    }
    if (cpus <= 0)
        return MACHINE_ASSUMED;
    flags_set(flags, "-XX:ActiveProcessorCount=%" PRId64, cpus);
    if (stated > 0 && stated != default_workers(cpus))
        flags_set(flags, "-XX:ParallelGCThreads=%" PRId64, stated);
    return source;
}

bool was_short_of_cpu(const struct survey *survey)
{
    const struct worker_survey *workers = &survey->workers;
    return workers->real_s >= LEAST_REAL_S && workers->cpu_s < STARVED_SHARE * workers->real_s;
}

const char *machine_source_name(enum machine_source source)
{
    static const char *const names[] = {
        [MACHINE_ASSUMED] = "assumed",      [MACHINE_FROM_CPU_TIME] = "cpu-time",
        [MACHINE_FROM_WORKERS] = "workers", [MACHINE_FROM_HEADER] = "header",
        [MACHINE_GIVEN] = "given",
    };
    return names[source];
}
