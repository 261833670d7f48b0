/* The stretch of a given length in which the application was paused the most. */
#ifndef ANALYZE_PAUSES_WINDOWS_H
#define ANALYZE_PAUSES_WINDOWS_H

#include "analyze/json.h"

enum {
    MAX_WINDOWS = 4
};

struct paused_span {
    int64_t start_ns;
    int64_t end_ns;
    int64_t earlier_ns; /* All the pause time before it. */
    const char *file;
    int64_t line;
};

struct sliding_window {
    int64_t length_ns;
    size_t oldest; /* The first span that reaches into it. */
    int64_t most_paused_ns;
    struct moment worst;
};

/* Keeps only the pauses of the longest window. */
struct windows {
    struct sliding_window sliding[MAX_WINDOWS]; /* The longest is the last. */
    size_t count;
    struct paused_span *spans;
    size_t span_count;
    size_t span_capacity;
    int64_t paused_ns;
    bool failed;
};

void windows_init(struct windows *windows, const struct scope *scope);
void windows_free(struct windows *windows);
void windows_add(struct windows *windows, const gclog_event *pause);
json_t *json_windows(const struct windows *windows, const gclog_run *run);

#endif
