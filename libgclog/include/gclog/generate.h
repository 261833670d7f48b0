/* Runs a described workload on a collector, and writes the log that the JVM would write. */
#ifndef GCLOG_GENERATE_H
#define GCLOG_GENERATE_H

#include <gclog/collector.h>

#include <stdio.h>

#define GCLOG_FOREVER INT64_MAX

enum {
    GCLOG_TYPE_NAME_SIZE = 128
};

/* Objects of one type and lifetime, allocated at a pace that follows the load. Times are uptimes.
 */
typedef struct {
    double bytes_per_s; /* Either this, */
    int64_t every_ns;   /* or one object in each such period. */
    int64_t min_size;   /* With the header. Sizes are spread evenly. */
    int64_t max_size;
    int64_t life_ns; /* 0 dies at once. May be GCLOG_FOREVER. */
    int64_t from_ns;
    int64_t until_ns;  /* 0 for no end. */
    int64_t period_ns; /* If not 0, the pace follows a wave that starts at its lowest, */
    double swing;      /* this share (0 to 1) below the mean. */
    char type[GCLOG_TYPE_NAME_SIZE]; /* As a class histogram names it. Empty for "[B". */
    int64_t lasting_ns; /* With a period and no swing: it runs only for so long in each. */
    bool ignores_load;  /* A timer drives it, and not the workload's loads. */

    /* Any of these makes it a cache, whose objects stay until `life_ns` is over at the latest. */
    int64_t cache_bytes;    /* Beyond so much, the oldest are evicted. */
    int64_t keyspace_bytes; /* All that it could hold. Only a miss allocates, so it levels off. */
    bool soft;              /* They are held by soft references, and never used again. */
} gclog_stream;

/* Reads `rate=10m,size=16..4096,life=60s`. GCLOG_EARGUMENT names the key that is wrong. */
GCLOG_API gclog_status gclog_stream_parse(gclog_stream *stream, const char *text,
                                          gclog_error *error);

typedef enum {
    GCLOG_LOAD_STEP,  /* `level` from `from_ns` on; with `every_ns`, for `lasting_ns` each time. */
    GCLOG_LOAD_RAMP,  /* Moves evenly to `level` between `from_ns` and `until_ns`, and stays. */
    GCLOG_LOAD_WAVE,  /* Swings about 1 once in `every_ns`, and starts at its lowest. */
    GCLOG_LOAD_BURST, /* `level` at a random time in each `every_ns`, for about `lasting_ns`. */
    GCLOG_LOAD_NOISE  /* Drifts to a new random level within `swing` of 1 in each `every_ns`. */
} gclog_load_shape;

/* A factor on the pace of the streams, which changes with the uptime. It is 1 before it begins. */
typedef struct {
    gclog_load_shape shape;
    int64_t from_ns;
    int64_t until_ns; /* 0 for no end. */
    int64_t every_ns;
    int64_t lasting_ns;
    double level; /* 1 is the usual pace. A burst below that is a lull. */
    double swing; /* 0 to 1. */
} gclog_load;

/* Reads `burst,every=10m,for=30s,level=500%`. GCLOG_EARGUMENT names what is wrong. */
GCLOG_API gclog_status gclog_load_parse(gclog_load *load, const char *text, gclog_error *error);

/* Zero selects the default, or turns the behaviour off. */
typedef struct {
    int64_t duration_ns;
    int64_t live_bytes;        /* Built at the start and kept. */
    int64_t live_object_bytes; /* Default: 128. */
    const gclog_stream *streams;
    size_t stream_count;
    int64_t threads;         /* That take turns to allocate. Default: 1. */
    int64_t metaspace_bytes; /* Committed for classes loaded at the start. */
    double metaspace_bytes_per_s;
    int64_t system_gc_every_ns;
    bool coarse; /* Objects live and die in larger batches, which makes a long run faster. */
    const gclog_load *loads; /* They multiply. The heap's seed decides the random ones. */
    size_t load_count;
} gclog_workload;

/* GCLOG_EARGUMENT or GCLOG_ELIMIT for a workload that gclog_workload_run() would refuse. */
GCLOG_API gclog_status gclog_workload_check(const gclog_workload *workload, gclog_error *error);
/*
 * Runs the workload on a new heap until its duration is over or memory runs out, which is no
 * failure: gclog_heap_running_totals() tells. Ends with gclog_heap_exit().
 */
GCLOG_API gclog_status gclog_workload_run(const gclog_workload *workload, gclog_heap *heap,
                                          gclog_error *error);

/* The same on a heap of its own, for a caller that wants only the totals and perhaps events. */
GCLOG_API gclog_status gclog_simulate(gclog_heap_totals *totals, const gclog_heap_config *config,
                                      const gclog_workload *workload, gclog_heap_listener listener,
                                      void *context, gclog_error *error);

/* A ready-made scenario. */
typedef struct {
    const char *name;
    const char *summary;
    const char *const *flags;   /* JVM flags, and then NULL. */
    const char *const *streams; /* For gclog_stream_parse(), and then NULL. */
    gclog_workload workload;    /* The rest of it. */
} gclog_preset;

GCLOG_API const gclog_preset *gclog_presets(size_t *count);

/* Turns a heap's events into the text of its JDK, or the chunk collector's -gc_info blocks. */
typedef struct gclog_writer gclog_writer;

typedef struct {
    FILE *out; /* What -Xlog calls stdout and stderr. */
    FILE *err;
    int64_t start_epoch_ms; /* When the JVM was launched. */
    int64_t utc_offset_s;
    uint64_t seed;    /* For the process id and such. */
    bool reuse_files; /* Rotate or truncate files that exist, as the JVM would; else refuse. */
    bool realtime;    /* Hold each line back until its time has come, and flush it. */
    FILE *heap_map;   /* If not NULL, the heap is drawn there after each collection. */
    bool freed;       /* A -gc_info block also tells what the last collection freed. */
} gclog_writer_options;

/* The caller frees *out, which is NULL on failure. */
GCLOG_API gclog_status gclog_writer_new(gclog_writer **out, const gclog_writer_options *options,
                                        gclog_error *error);
GCLOG_API void gclog_writer_free(gclog_writer *writer); /* Accepts NULL. */

/* Whether this is -Xlog, or one of the logging flags of JDK 8 that are modelled. */
GCLOG_API bool gclog_is_log_flag(const char *flag);
/*
 * Applies such a flag; files are opened when the heap starts. GCLOG_EARGUMENT if every JDK would
 * refuse it. One that only the heap's JDK lacks stops the heap as it starts, and
 * gclog_heap_config_apply() tells so beforehand. *modelled is false if it asks for lines that are
 * not written here. A writer that was given no flag behaves as under -Xlog:gc*, or on JDK 8 as
 * under -Xloggc:/dev/stdout -XX:+PrintGCDetails -XX:+PrintGCDateStamps.
 */
GCLOG_API gclog_status gclog_writer_apply(gclog_writer *writer, const char *flag, bool *modelled,
                                          gclog_error *error);
/* Tells of any other flag of the JVM, for the line "CommandLine flags" in the log of JDK 8. */
GCLOG_API gclog_status gclog_writer_show_flag(gclog_writer *writer, const char *flag,
                                              gclog_error *error);
/* What to set `class_histograms` to in the heap's configuration. */
GCLOG_API bool gclog_writer_wants_histograms(const gclog_writer *writer);
/* A gclog_heap_listener whose context is the writer. It stops the heap if a write fails. */
GCLOG_API bool gclog_writer_listen(void *writer, gclog_heap *heap, const gclog_heap_event *event);
/* Closes the files. GCLOG_EIO if a write has failed, GCLOG_EARGUMENT if a file was in the way or
 * the JDK lacks a logging flag. */
GCLOG_API gclog_status gclog_writer_finish(gclog_writer *writer, gclog_error *error);

#endif
