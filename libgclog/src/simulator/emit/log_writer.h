/* Writing a heap's events as a JDK does. Nothing here is shared with the parser. */
#ifndef SIMULATOR_EMIT_LOG_WRITER_H
#define SIMULATOR_EMIT_LOG_WRITER_H

#include "base/common.h"

#include <gclog/generate.h>

#include <stdarg.h>
#include <time.h>

enum {
    LEGACY_JDK = 8,         /* It has no -Xlog, and flags and records of its own. */
    FIRST_UNIFIED_JDK = 11, /* Of those that are simulated. */
    MAX_FILE_COUNT = 1000,
    LEAST_LEGACY_FILE_BYTES = 8 * 1024
};

enum xlog_level {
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
    TAGS_COOPS,
    TAGS_STRING_TABLE,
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
    TAGS_ALLOC,
    TAGS_LOAD,
    TAGS_MMU,
    TAGS_NMETHOD,
    TAGS_RELOC,
    TAGS_REF,
    TAGS_STATS,
    TAGS_SAFEPOINT,
    TAG_SET_COUNT
};

/* In the order in which they are printed. */
enum xlog_decorator {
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
    enum xlog_level levels[TAG_SET_COUNT];
    bool decorators[DECORATOR_COUNT];
    size_t widths[DECORATOR_COUNT];
    int64_t file_count;
    int64_t file_bytes;
    int64_t written_bytes;
    int64_t next_archive;
};

enum legacy_switch {
    PRINT_GC,
    PRINT_DETAILS,
    PRINT_DATES,
    PRINT_UPTIMES,
    PRINT_IDS,
    PRINT_CAUSES,
    PRINT_AGES,
    PRINT_HEAP,
    PRINT_STOPPED_TIME,
    PRINT_RUNNING_TIME,
    PRINT_HISTOGRAM_BEFORE,
    PRINT_HISTOGRAM_AFTER,
    ROTATE_FILES,
    LEGACY_SWITCH_COUNT
};

/* The logging flags of JDK 8. */
struct legacy_options {
    bool on[LEGACY_SWITCH_COUNT];
    bool given[LEGACY_SWITCH_COUNT];
    bool verbose;
    bool has_header;
    struct log_output output; /* It is named, and a file, under -Xloggc. */
    int64_t file_count;
    int64_t file_bytes;
    int64_t file_number; /* Of the one that is being written. */
    char **shown;        /* The flags of the header, in its order. */
    size_t shown_count, shown_capacity;
};

enum {
    NO_GC_ID = -1
};

struct gclog_writer {
    gclog_writer_options options;
    struct log_output *outputs;
    size_t output_count, output_capacity;
    bool configured; /* Some flag has chosen unified lines. */
    bool has_xlog;
    struct legacy_options legacy;
    enum xlog_level wanted[TAG_SET_COUNT]; /* By any output. */
    gclog_status status;
    gclog_error error;

    const struct collector_log *log;
    const gclog_heap_config *config;
    const gclog_heap_totals *totals;
    int64_t pid;
    int64_t launch_monotonic_ns; /* Of the simulated machine. */
    uint64_t class_base;         /* Where class metadata is mapped. */
    struct timespec launched;    /* On this machine, for real time. */

    /* What the next line is decorated with. */
    int64_t now_ns;
    int64_t gc_id;
    enum jvm_thread thread;

    bool in_safepoint;
    int64_t resumed_ns; /* When the last safepoint ended. */
    void *state;        /* That of `log`. */
};

/* log_flags.c */
const char *legacy_switch_name(enum legacy_switch what);
/* Once the JDK is known: refuses what it lacks, and fills in what follows from the rest. */
gclog_status settle_log_flags(gclog_writer *writer, gclog_error *error);

/* xlog_selection.c */
gclog_status xlog_apply(gclog_writer *writer, const char *flag, bool *modelled, gclog_error *error);
/* Sends these tags to a file, or under NULL to stdout, and leaves its decorators as they are. */
gclog_status xlog_add(gclog_writer *writer, const char *tags, const char *path, gclog_error *error);
const char *tag_set_name(enum tag_set tags);
const char *log_level_name(enum xlog_level level);

/* log_files.c */
void log_open(gclog_writer *writer, struct log_output *output);
/* Fills in %t and %p, the latter after `pid_prefix`. */
void log_expand_name(gclog_writer *writer, struct log_output *output, const char *pid_prefix);
/* Fails if a log is there, unless files may be reused. */
void log_spare(gclog_writer *writer, const char *path);
void log_open_path(gclog_writer *writer, struct log_output *output, const char *path);
void log_write(gclog_writer *writer, struct log_output *output, const char *text, size_t length);
void log_close(gclog_writer *writer, struct log_output *output);
void writer_fail(gclog_writer *writer, const char *name);

/* log_line.c */
/* Time never runs backwards in a log. In real time, this waits. */
void writer_move_to(gclog_writer *writer, int64_t uptime_ns);
void log_at(gclog_writer *writer, enum xlog_level level, enum tag_set tags, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define log_info(writer, ...) log_at(writer, LOG_INFO, __VA_ARGS__)
/* The message begins with `lead`. */
void log_list_at(gclog_writer *writer, enum xlog_level level, enum tag_set tags, const char *lead,
                 const char *format, va_list arguments) __attribute__((format(printf, 5, 0)));
/* Bare text, for the log of JDK 8. */
void log_print(gclog_writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void log_print_list(gclog_writer *writer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void log_print_stamps(gclog_writer *writer);
/* By strftime(), in the simulated machine's zone. */
gclog_figure log_local_time(const gclog_writer *writer, int64_t uptime_ns, const char *format)
    __attribute__((format(strftime, 3, 0)));

/* A number with decimals and a point, whatever the locale of the program we are linked into. */
gclog_figure log_decimal(int64_t value, int64_t unit, int decimals);

static inline gclog_figure log_ms(int64_t ns)
{
    return log_decimal(ns, NS_PER_MS, 3);
}

static inline gclog_figure log_seconds(int64_t ns)
{
    return log_decimal(ns, NS_PER_S, 7);
}

static inline long long in_k(int64_t bytes)
{
    return bytes / KIB;
}

static inline long long in_m(int64_t bytes)
{
    return bytes / MIB;
}

#endif
