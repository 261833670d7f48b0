/* What the command line asks to simulate: the JVM's flags and a workload. */
#ifndef CLI_GENERATE_SCENARIO_H
#define CLI_GENERATE_SCENARIO_H

#include "command.h"

#include <gclog/whatif.h>

struct scenario {
    gclog_heap_config config;
    gclog_workload workload;
    gclog_stream *streams; /* Those of the workload. */
    gclog_load *loads;
    gclog_fit *fit; /* Under --like, with how its JVM is changed. */
    gclog_change change;
    gclog_workload *fitted; /* In that JVM, before the options change it. */
};

/* Reads --jdk as the other option_ functions do theirs. */
bool option_jdk(const struct arguments *arguments, int64_t *jdk);
/* --seed, or its default. */
bool option_seed(const struct arguments *arguments, uint64_t *seed);

/*
 * Applies the flags that were given, and warns of those without effect. Logging flags go to the
 * writer; without one they are passed over. A failure has been reported.
 */
enum exit_status apply_jvm_flags(gclog_heap_config *config, gclog_writer *writer,
                                 const struct arguments *arguments);

/* The caller frees the scenario, also after a failure, which has been reported. */
enum exit_status scenario_read(struct scenario *scenario, gclog_writer *writer,
                               const struct arguments *arguments);
void scenario_free(struct scenario *scenario);

#endif
