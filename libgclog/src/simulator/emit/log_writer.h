/* Writing a heap's events as a JDK does. Nothing here is shared with the parser. */
#ifndef SIMULATOR_EMIT_LOG_WRITER_H
#define SIMULATOR_EMIT_LOG_WRITER_H

#include "base/common.h"

#include <gclog/generate.h>

#include <time.h>

enum log_level {
    LOG_OFF,
    LOG_ERROR,
    LOG_WARNING,
    LOG_INFO,
    LOG_DEBUG,
    LOG_TRACE
};

enum tag_set {
    TAGS_GC,
    TAGS_INIT,
    TAGS_START,
    TAGS_TASK,
    TAGS_PHASES,
    TAGS_PHASES_START,
    TAGS_HEAP,
    TAGS_METASPACE,
    TAGS_CPU,
    TAGS_AGE,
    TAGS_ERGO,
    TAGS_MARKING,
    TAGS_PROMOTION,
    TAGS_HUMONGOUS,
    TAGS_HISTOGRAM,
    TAGS_HISTOGRAM_START,
    TAGS_METASPACE_OOM,
    TAGS_HEAP_EXIT,
    TAGS_EXIT,
    TAGS_SAFEPOINT,
    TAG_SET_COUNT
};

/* In the order in which they are printed. */
enum decorator {
    DECORATOR_TIME,
    DECORATOR_UTCTIME,
    DECORATOR_UPTIME,
    DECORATOR_TIMEMILLIS,
    DECORATOR_UPTIMEMILLIS,
    DECORATOR_TIMENANOS,
    DECORATOR_UPTIMENANOS,
    DECORATOR_HOSTNAME,
    DECORATOR_PID,
    DECORATOR_TID,
    DECORATOR_LEVEL,
    DECORATOR_TAGS,
    DECORATOR_COUNT
};

/* Added to the process id, these are the ids of the threads that log. */
enum jvm_thread {
    THREAD_MAIN = 1,
    THREAD_MARKER = 3,
    THREAD_VM = 9
};

struct log_output {
    char *name; /* "stdout", "stderr" or a path. */
    bool is_file;
    FILE *file;
    enum log_level levels[TAG_SET_COUNT];
    bool decorators[DECORATOR_COUNT];
    size_t widths[DECORATOR_COUNT];
    int64_t file_count;
    int64_t file_bytes;
    int64_t written_bytes;
    int64_t next_archive;
};

enum {
    NO_GC_ID = -1
};

struct gclog_writer {
    gclog_writer_options options;
    struct log_output *outputs;
    size_t output_count, output_capacity;
    bool configured;
    enum log_level wanted[TAG_SET_COUNT]; /* By any output. */
    gclog_status status;
    gclog_error error;

    const gclog_heap_config *config;
    int64_t pid;
    int64_t launch_monotonic_ns; /* Of the simulated machine. */
    uint64_t class_base;         /* Where class metadata is mapped. */
    struct timespec launched;    /* On this machine, for real time. */

    /* What the next line is decorated with. */
    int64_t now_ns;
    int64_t gc_id;
    enum jvm_thread thread;

    gclog_heap_state before_escalation; /* Serial: before the young pause that led to a full one. */
    bool escalated;
    gclog_collection last_young; /* G1 repeats its ages in a full collection. */
};

/* selection.c */
const char *tag_set_name(enum tag_set tags);
const char *log_level_name(enum log_level level);

/* files.c */
void log_open(gclog_writer *writer, struct log_output *output);
void log_write(gclog_writer *writer, struct log_output *output, const char *text, size_t length);
void log_close(gclog_writer *writer, struct log_output *output);
void writer_fail(gclog_writer *writer, const char *name);

/* line.c */
/* Time never runs backwards in a log. In real time, this waits. */
void writer_move_to(gclog_writer *writer, int64_t uptime_ns);
void log_at(gclog_writer *writer, enum log_level level, enum tag_set tags, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define log_info(writer, ...) log_at(writer, LOG_INFO, __VA_ARGS__)

/* A number with decimals and a point, whatever the locale of the program we are linked into. */
gclog_figure log_decimal(int64_t value, int64_t unit, int decimals);

static inline gclog_figure log_ms(int64_t ns)
{
    return log_decimal(ns, NS_PER_MS, 3);
}

static inline long long in_k(int64_t bytes)
{
    return bytes / KIB;
}

static inline long long in_m(int64_t bytes)
{
    return bytes / MIB;
}

static inline bool writes_g1(const gclog_writer *writer)
{
    return writer->config->collector == GCLOG_G1;
}

/* summary.c */
const char *jdk_version(const gclog_writer *writer);
void write_start(gclog_writer *writer, const gclog_heap_state *state);
void write_class_encoding(gclog_writer *writer, enum tag_set tags);
void write_heap_summary(gclog_writer *writer, enum log_level level, enum tag_set tags,
                        const gclog_heap_state *state);
int64_t reserved_for_metadata(const gclog_heap_state *state);

/* metaspace_report.c */
void write_metaspace_failure(gclog_writer *writer, const gclog_heap_state *state,
                             gclog_memory_area area);

/* pauses.c */
void write_pause(gclog_writer *writer, const gclog_heap_event *event,
                 const gclog_heap_totals *totals);

/* details.c */
void write_desired_survivor(gclog_writer *writer, const gclog_collection *pause);
void write_ages(gclog_writer *writer, const gclog_collection *pause);
void write_humongous(gclog_writer *writer, const gclog_collection *pause, bool reclaimed);
void write_histogram(gclog_writer *writer, const gclog_type_census *rows, size_t count,
                     const char *when, int64_t duration_ns);

/* gc_info.c */
void write_gc_info(gclog_writer *writer, const gclog_heap_event *event);

/* heap_map.c */
void write_heap_map(gclog_writer *writer, const gclog_heap *heap, const gclog_heap_event *event);

#endif
