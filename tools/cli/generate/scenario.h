/* What the command line asks to simulate: the JVM's flags and a workload. */
#ifndef CLI_GENERATE_SCENARIO_H
#define CLI_GENERATE_SCENARIO_H

#include "command.h"

#include <gclog/generate.h>

struct scenario {
    gclog_heap_config config;
    gclog_workload workload;
    gclog_stream *streams; /* Those of the workload. */
};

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
