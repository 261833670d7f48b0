/* Where and when something happened. */
#ifndef ANALYZE_MOMENT_H
#define ANALYZE_MOMENT_H

#include "base/common.h"

#include <gclog/store.h>

struct moment {
    int64_t clock_ns;
    const char *file;
    int64_t line;
};

#define NO_MOMENT ((struct moment){GCLOG_UNKNOWN, NULL, GCLOG_UNKNOWN})

static inline struct moment moment_of(const gclog_event *event)
{
    return (struct moment){event->clock_ns, event->file, event->line};
}

static inline double seconds_of(int64_t ns)
{
    return known_or_nan(ns) / NS_PER_S;
}

/* The date at a time on the run's clock, in the zone of its log. Both must be known. */
static inline gclog_figure date_at(const gclog_run *run, int64_t clock_ns)
{
    return gclog_format_date(run->origin_epoch_ms + clock_ns / NS_PER_MS, run->jvm.utc_offset_s);
}

#endif
