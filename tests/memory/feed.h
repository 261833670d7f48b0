/* Feeds made-up events to an analysis, and reads its verdict on memory. */
#ifndef TESTS_MEMORY_FEED_H
#define TESTS_MEMORY_FEED_H

#include "analyze/analysis.h"
#include "serialize/parts.h"
#include "support/reports.h"

#include <string.h>

struct feed {
    gclog_run run;
    gclog_analysis_options options;
    struct analysis *analysis;
    int64_t line;
    json_t *report;
};

/* A JVM that logs uptime from its launch. Change `run` and `options` before the first event. */
static inline void feed_begin(struct feed *feed, gclog_collector collector, int64_t heap_max_bytes)
{
    *feed = (struct feed){0};
    feed->run.first_ns = feed->run.last_ns = feed->run.origin_epoch_ms = GCLOG_UNKNOWN;
    feed->run.jvm = (gclog_jvm){
        .collector = collector,
        .clock = GCLOG_CLOCK_UPTIME,
        .format = GCLOG_FORMAT_UNIFIED,
        .starts_at_launch = true,
        .jdk = 17,
        .heap_max_bytes = heap_max_bytes,
        .metaspace_max_bytes = GCLOG_UNKNOWN,
    };
    feed->options.in_depth = GCLOG_TOPIC_OOM;
}

static inline struct analysis *analysis_of(struct feed *feed)
{
    if (!feed->analysis)
        feed->analysis = analysis_new(&feed->run, WHOLE_RUN, &feed->options);
    assert_non_null(feed->analysis);
    return feed->analysis;
}

static inline void feed_event(struct feed *feed, double time_s, gclog_event *event)
{
    event->file = "gc.log";
    event->line = ++feed->line;
    if (feed->run.jvm.clock != GCLOG_CLOCK_NONE)
        feed->run.last_ns = event->clock_ns = (int64_t)(time_s * NS_PER_S);
    feed->run.first_ns = known_or(feed->run.first_ns, feed->run.last_ns);
    analysis_feed(analysis_of(feed), event);
}

static inline gclog_event pause_event(gclog_pause_kind kind, const char *cause, gclog_pool heap)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_PAUSE);
    event.pause.kind = kind;
    event.pause.cause = cause;
    event.pause.duration_ns = 10 * NS_PER_MS;
    event.pause.heap = heap;
    return event;
}

static inline void feed_pause(struct feed *feed, double time_s, gclog_pause_kind kind,
                              const char *cause, gclog_pool heap)
{
    gclog_event event = pause_event(kind, cause, heap);
    feed_event(feed, time_s, &event);
}

/* The "oom" object, which lasts until feed_end(). */
static inline json_t *feed_answer(struct feed *feed)
{
    json_decref(feed->report);
    feed->report = json_memory(analysis_summary(analysis_of(feed)));
    assert_non_null(feed->report);
    return feed->report;
}

static inline void feed_end(struct feed *feed)
{
    json_decref(feed->report);
    analysis_free(feed->analysis);
}

/* From 0 up to 1. */
static inline double next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 40) / (1 << 24);
}

#define assert_says(oom, key, expected)                                                            \
    do {                                                                                           \
        if (!text_is(oom, key, expected))                                                          \
            fail_msg("%s is not %s: %s", key, expected, text_in(oom, "summary"));                  \
    } while (0)

#endif
