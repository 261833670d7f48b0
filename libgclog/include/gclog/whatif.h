/* Fits a workload to a run, and replays it under other flags. docs/whatif.md. */
#ifndef GCLOG_WHATIF_H
#define GCLOG_WHATIF_H

#include <gclog/analyze.h>
#include <gclog/generate.h>

/* What a log tells of a program and its JVM. It keeps nothing of the database or the options. */
typedef struct gclog_fit gclog_fit;

/* Flags of a java command line. Those for logging, and those without effect, are passed over. */
typedef struct {
    const char *const *flags;
    size_t count;
} gclog_flags;

/* Zero selects the default in every field; so does passing NULL options. */
typedef struct {
    /* The run, the part of it and its limits. Of several runs, the default is the most urgent. */
    gclog_analysis_options selection;
    gclog_flags was; /* What the JVM ran with, where the log does not show it. */
    /* All of its flags, with spaces between, as a gclog_process has them. `was` overrides them. */
    const char *command_line;
} gclog_fit_options;

/*
 * The caller frees *out, which is NULL on failure. GCLOG_EFORMAT, with the reason, if the run is
 * not of Serial, Parallel, CMS, G1 or generational ZGC, or its log shows too little.
 */
GCLOG_API gclog_status gclog_fit_new(gclog_fit **out, gclog_db *db,
                                     const gclog_fit_options *options, gclog_error *error);
GCLOG_API void gclog_fit_free(gclog_fit *fit); /* Accepts NULL. */

/* As long as the log, and able to go on for longer. It belongs to `fit`. */
GCLOG_API const gclog_workload *gclog_fit_workload(const gclog_fit *fit);

/* How the JVM differs from that of the log. Zero, or a NULL change, leaves it as it was. */
typedef struct {
    gclog_flags flags;
    int64_t jdk; /* 8, 11, 17, 21 or 25. */
} gclog_change;

/* The changed JVM, with the log's pause costs. GCLOG_EARGUMENT if it would not start. */
GCLOG_API gclog_status gclog_fit_config(gclog_heap_config *config, const gclog_fit *fit,
                                        const gclog_change *change, gclog_error *error);

/*
 * The workload in the changed JVM, whose objects are larger or smaller if its references are. The
 * caller releases *out with free(); it is NULL on failure.
 */
GCLOG_API gclog_status gclog_fit_changed_workload(gclog_workload **out, const gclog_fit *fit,
                                                  const gclog_change *change, gclog_error *error);

/*
 * The changed JVM and `workload` as arguments of `gclog generate`, one a line. The caller releases
 * *text with free(); it is NULL on failure.
 */
GCLOG_API gclog_status gclog_fit_arguments(char **text, const gclog_fit *fit,
                                           const gclog_change *change,
                                           const gclog_workload *workload, gclog_error *error);

/* Zero selects the default in every field; so does passing NULL options. */
typedef struct {
    gclog_change change;
    int64_t duration_ns; /* From where the log starts. Default: as long as the log. */
    /* A flag and its values to try: "-Xmx=1g..8g", or "-XX:MaxGCPauseMillis=20,50,200". */
    const char *sweep;
    double throughput_percent; /* What a sweep's outcome must reach. Default: 95. */
} gclog_whatif_options;

/* Tells what is wrong with the options, as far as that is known before any log has been read. */
GCLOG_API gclog_status gclog_whatif_options_check(const gclog_whatif_options *options,
                                                  gclog_error *error);

/*
 * The log, its replay under the same flags and the prediction, as one JSON text. The caller
 * releases *json with free(); it is NULL on failure.
 */
GCLOG_API gclog_status gclog_whatif(char **json, const gclog_fit *fit,
                                    const gclog_whatif_options *options, gclog_error *error);

#endif
