/* The stretch of a given length in which the application was paused the most. */
#ifndef ANALYZE_PAUSES_WORST_WINDOWS_H
#define ANALYZE_PAUSES_WORST_WINDOWS_H

#include "analyze/moment.h"

#define MINUTE_NS (60 * NS_PER_S)

enum {
    MAX_WINDOWS = 4
};

struct paused_span {
    int64_t start_ns;
    int64_t end_ns;
    int64_t earlier_ns; /* All the pause time before it. */
    struct moment pause;
};

struct worst_window {
    int64_t length_ns;
    int64_t paused_ns;
    struct moment start;
};

struct sliding_window {
    struct worst_window worst;
    size_t oldest; /* The first span that reaches into it. */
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

/* Of one minute, and in depth of other lengths too. */
void windows_init(struct windows *windows, bool in_depth);
void windows_free(struct windows *windows);
void windows_add(struct windows *windows, const gclog_event *pause);
/* Copies those that had a pause and fit into `span_ns` to `worst`, and returns how many. */
size_t worst_windows(struct worst_window *worst, const struct windows *windows, int64_t span_ns);

static inline double throughput_percent_in(const struct worst_window *window)
{
    return 100 * (1 - (double)window->paused_ns / (double)window->length_ns);
}

#endif
