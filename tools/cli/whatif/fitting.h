/* What `whatif` and `generate --like` share: fitting a workload to their inputs. */
#ifndef CLI_WHATIF_FITTING_H
#define CLI_WHATIF_FITTING_H

#include "command.h"

#include <gclog/whatif.h>

extern const struct option_spec was_option[];

/* Fits to the operands. The caller frees *fit. Failures are reported, here and below. */
enum exit_status fit_inputs(gclog_fit **fit, const struct arguments *arguments,
                            const gclog_analysis_options *selection);

/* The JVM flags and --jdk of the command line. */
enum exit_status read_change(gclog_change *change, const struct arguments *arguments);
/* The JVM after that change. Warns of flags without effect; logging flags go to the writer. */
enum exit_status change_jvm(gclog_heap_config *config, gclog_writer *writer, const gclog_fit *fit,
                            const gclog_change *change, const struct arguments *arguments);

#endif
