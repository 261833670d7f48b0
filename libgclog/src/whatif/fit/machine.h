/* The machine that a JVM ran on, as far as its log shows it. */
#ifndef WHATIF_FIT_MACHINE_H
#define WHATIF_FIT_MACHINE_H

#include "whatif/fit/flag_list.h"
#include "whatif/fit/survey.h"

/* From the weakest evidence to the strongest. */
enum machine_source {
    MACHINE_ASSUMED,
    MACHINE_FROM_CPU_TIME,
    MACHINE_FROM_WORKERS,
    MACHINE_FROM_HEADER,
    MACHINE_GIVEN
};

/* Sets the flags for its CPUs and its GC threads, unless the log shows nothing of them. */
enum machine_source infer_machine(struct flag_list *flags, const struct survey *survey);
/* Its pauses took far longer than the CPU time in them, so they say little of its collector. */
bool was_short_of_cpu(const struct survey *survey);
const char *machine_source_name(enum machine_source source);

#endif
