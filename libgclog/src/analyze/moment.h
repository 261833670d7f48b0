/* Where and when something happened. */
#ifndef ANALYZE_MOMENT_H
#define ANALYZE_MOMENT_H

#include "base/common.h"

#include <gclog/store.h>

struct moment {
    int64_t clock_ns;
    const char *file;
    int64_t line;
    /* By that line, as a clock can be set and a zone can change while a JVM runs. */
    int64_t origin_epoch_ms; /* The date at which the run's clock read zero. */
    int64_t utc_offset_s;
};

#define NO_MOMENT                                                                                  \
    ((struct moment){GCLOG_UNKNOWN, NULL, GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN})

static inline struct moment moment_of(const gclog_event *event)
{
    bool dated = gclog_known(event->epoch_ms) && gclog_known(event->clock_ns);
    return (struct moment){event->clock_ns, event->file, event->line,
                           dated ? event->epoch_ms - event->clock_ns / NS_PER_MS : GCLOG_UNKNOWN,
                           event->utc_offset_s};
}

/* Another time, which takes its date from that of `near`. */
static inline struct moment moment_at(struct moment near, int64_t clock_ns)
{
    near.clock_ns = clock_ns;
    return near;
}

static inline double seconds_of(int64_t ns)
{
    return known_or_nan(ns) / NS_PER_S;
}

/* As its line prints it. The run must have dates, and the moment a time. */
static inline gclog_figure date_at(const gclog_run *run, struct moment moment)
{
    return gclog_format_date(known_or(moment.origin_epoch_ms, run->origin_epoch_ms) +
                                 moment.clock_ns / NS_PER_MS,
                             known_or(moment.utc_offset_s, run->jvm.utc_offset_s));
}

#endif
