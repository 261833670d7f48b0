#include "analyze/analysis.h"

#include "analyze/analyzer.h"
#include "analyze/bound.h"
#include "jvm/interpreter.h"

#include <stdlib.h>

/* An analyzer may read what those above it have summarized. */
static const struct {
    const struct analyzer *analyzer;
    unsigned topics;    /* Those that put it in depth. */
    bool only_in_depth; /* A brief report does without it. */
} analyzers[] = {
    {&memory_analyzer, GCLOG_TOPIC_OOM, false},
    {&classes_analyzer, GCLOG_TOPIC_CLASSES, false},
    {&pause_analyzer, GCLOG_TOPIC_PAUSES, false},
    {&phase_analyzer, GCLOG_TOPIC_PAUSES, true},
    {&occupancy_analyzer, 0, false},
    {&wait_analyzer, GCLOG_TOPIC_PAUSES, false},
    {&rate_analyzer, GCLOG_TOPIC_PROMOTION, false},
    {&age_analyzer, GCLOG_TOPIC_PROMOTION, true},
    {&humongous_analyzer, GCLOG_TOPIC_HUMONGOUS, false},
    {&symptom_analyzer, 0, false},
    {&why_analyzer, GCLOG_TOPIC_WHY, false},
    {&timeline_analyzer, GCLOG_TOPIC_TIMELINE, true},
    {&findings_analyzer, 0, false},
    {&health_analyzer, 0, false},
};

struct observer {
    const struct analyzer *analyzer;
    unsigned wanted;
    void *state;
    struct analysis_setup setup;
};

struct analysis {
    struct analysis_setup setup;
    struct service_history history;
    unsigned in_depth;
    struct interpreter interpreter;
    struct observer observers[COUNT_OF(analyzers)];
    size_t observer_count;
    unsigned wanted;
    struct time_range range; /* In which an event must start. */
    int64_t to_ns;           /* As it was asked for. */
    int64_t reached_ns;      /* The end of the latest event, in the range or not. */
    int64_t end_ns;          /* The same, of those in the range. */
    int64_t missing_ns;
    int64_t gap_count;
    struct moment first_step; /* Of the collections in the range. */
    struct moment last_step;
    struct summary summary;
};

int64_t start_of_run(const gclog_run *run)
{
    bool from_launch = run->jvm.starts_at_launch && run->jvm.clock == GCLOG_CLOCK_UPTIME;
    return from_launch && gclog_known(run->first_ns) ? 0 : run->first_ns;
}

static bool add_observers(struct analysis *analysis)
{
    for (size_t i = 0; i < COUNT_OF(analyzers); i++) {
        const struct analyzer *analyzer = analyzers[i].analyzer;
        bool deep = analysis->in_depth & analyzers[i].topics;
        if (analyzers[i].only_in_depth && !deep)
            continue;
        struct observer *observer = &analysis->observers[analysis->observer_count];
        *observer = (struct observer){
            .analyzer = analyzer,
            .wanted = analyzer->wanted | (deep ? analyzer->wanted_in_depth : 0),
            .state = calloc(1, analyzer->state_size),
            .setup = analysis->setup,
        };
        if (!observer->state)
            return false;
        observer->setup.in_depth = deep;
        analysis->wanted |= observer->wanted;
        analysis->observer_count++;
        if (analyzer->start && !analyzer->start(observer->state, &observer->setup))
            return false;
    }
    return true;
}

struct analysis *analysis_new(const gclog_run *run, struct time_range range,
                              const gclog_analysis_options *options)
{
    struct analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis)
        return NULL;
    struct bound from;
    bool skips_start =
        bound_parse(&from, options->from, NULL) == GCLOG_OK && from.kind == BOUND_UPTIME;
    interpreter_init(&analysis->interpreter, &run->jvm, start_of_run(run));
    analysis->setup = (struct analysis_setup){
        .run = run,
        .traits = analysis->interpreter.traits,
        .from_ns = max_i64(range.from_ns, start_of_run(run)),
        .skips_start = skips_start,
        .max_heap_bytes = options->max_heap_bytes ? options->max_heap_bytes : GCLOG_UNKNOWN,
        .max_metaspace_bytes =
            options->max_metaspace_bytes ? options->max_metaspace_bytes : GCLOG_UNKNOWN,
        .series_points = options->series_points ? options->series_points : DEFAULT_SERIES_POINTS,
        .percentiles = options->percentiles,
        .percentile_count = options->percentile_count,
    };
    analysis->in_depth = options->in_depth;
    analysis->wanted = INTERPRETED_EVENTS;
    analysis->range = range;
    analysis->to_ns = range.to_ns;
    /* An event's start is worked out from its end, and so can lie before the log's first stamp. */
    if (range.from_ns <= run->first_ns)
        analysis->range.from_ns = INT64_MIN;
    if (range.to_ns <= run->first_ns)
        analysis->range.to_ns = INT64_MIN;
    analysis->setup.range = analysis->range;
    analysis->reached_ns = known_or(run->first_ns, 0);
    analysis->end_ns = GCLOG_UNKNOWN;
    analysis->first_step = analysis->last_step = NO_MOMENT;
    if (add_observers(analysis))
        return analysis;
    analysis_free(analysis);
    return NULL;
}

void analysis_free(struct analysis *analysis)
{
    for (size_t i = 0; analysis && i < analysis->observer_count; i++) {
        struct observer *observer = &analysis->observers[i];
        if (observer->analyzer->release)
            observer->analyzer->release(observer->state);
        free(observer->state);
    }
    free(analysis);
}

void analysis_set_history(struct analysis *analysis, const struct service_history *history)
{
    analysis->history = *history;
}

unsigned analysis_wants(const struct analysis *analysis)
{
    return analysis->wanted;
}

static void deliver(struct analysis *analysis, const gclog_event *event,
                    const struct collection *collection, enum coverage least)
{
    if (collection && least != WHOLE_LOG && gclog_known(event->epoch_ms)) {
        analysis->last_step = moment_of(event);
        if (!analysis->first_step.file)
            analysis->first_step = analysis->last_step;
    }
    for (size_t i = 0; i < analysis->observer_count; i++) {
        const struct observer *observer = &analysis->observers[i];
        if (observer->wanted & GCLOG_WANT(event->type) && observer->analyzer->coverage >= least)
            observer->analyzer->observe(observer->state, event, collection);
    }
}

static void recall(const struct analysis *analysis, const gclog_event *event,
                   const struct collection *collection)
{
    for (size_t i = 0; i < analysis->observer_count; i++) {
        const struct observer *observer = &analysis->observers[i];
        if (observer->analyzer->recall && observer->wanted & GCLOG_WANT(event->type))
            observer->analyzer->recall(observer->state, event, collection);
    }
}

static void cross_gap(struct analysis *analysis, const gclog_event *gap)
{
    const struct time_range range = analysis->range;
    gclog_event clipped = *gap;
    if (gclog_known(gap->clock_ns)) {
        if (gap->clock_ns <= range.from_ns || analysis->reached_ns >= range.to_ns)
            return;
        clipped.clock_ns = min_i64(gap->clock_ns, range.to_ns);
        analysis->missing_ns +=
            max_i64(clipped.clock_ns - max_i64(analysis->reached_ns, range.from_ns), 0);
        analysis->reached_ns = max_i64(analysis->reached_ns, gap->clock_ns);
    }
    analysis->gap_count++;
    deliver(analysis, &clipped, NULL, STARTING_EVENTS);
}

static int64_t time_held(const gclog_event *event)
{
    if (event->type == GCLOG_EVENT_PAUSE)
        return max_i64(event->pause.duration_ns, 0);
    if (event->type == GCLOG_EVENT_STALL)
        return max_i64(event->stall.duration_ns, 0);
    return event->type == GCLOG_EVENT_SAFEPOINT ? max_i64(event->safepoint.total_ns, 0) : 0;
}

/* Notes how far the log has come, and tells what coverage it takes to observe the event. */
static enum coverage advance(struct analysis *analysis, const gclog_event *event)
{
    if (!gclog_known(event->clock_ns) || event->type == GCLOG_EVENT_SETTING)
        return STARTING_EVENTS;
    int64_t held_ns = time_held(event);
    int64_t end_ns = event->clock_ns + (event->type == GCLOG_EVENT_PAUSE ? held_ns : 0);
    analysis->reached_ns = max_i64(analysis->reached_ns, end_ns);
    if (!touches(analysis->range, event->clock_ns, held_ns))
        return WHOLE_LOG;
    analysis->end_ns = max_i64(analysis->end_ns, min_i64(end_ns, analysis->to_ns));
    return starts_in(analysis->range, event->clock_ns) ? STARTING_EVENTS : TOUCHING_EVENTS;
}

void analysis_feed(struct analysis *analysis, const gclog_event *event)
{
    struct collection collection;
    bool is_step = interpret(&analysis->interpreter, event, &collection);
    if (gclog_known(event->clock_ns) && event->clock_ns < analysis->range.from_ns)
        recall(analysis, event, is_step ? &collection : NULL);
    if (event->type == GCLOG_EVENT_GAP)
        cross_gap(analysis, event);
    else
        deliver(analysis, event, is_step ? &collection : NULL, advance(analysis, event));
}

const struct summary *analysis_summary(struct analysis *analysis)
{
    const struct analysis_setup *setup = &analysis->setup;
    int64_t to_ns = min_i64(analysis->to_ns, setup->run->last_ns);
    double span_ns = known_or_nan(known_difference(to_ns, setup->from_ns));
    int64_t reach_ns = known_difference(max_i64(analysis->end_ns, to_ns), setup->from_ns);
    struct summary *summary = &analysis->summary;
    *summary = (struct summary){
        .run = setup->run,
        .traits = &setup->traits,
        .history = analysis->history,
        .in_depth = analysis->in_depth,
        .from_ns = setup->from_ns,
        .to_ns = to_ns,
        .start = moment_at(analysis->first_step, setup->from_ns),
        .end = moment_at(analysis->last_step, to_ns),
        .covered_ns =
            gclog_known(reach_ns) ? max_i64(reach_ns - analysis->missing_ns, 0) : reach_ns,
        .gap_count = analysis->gap_count,
        .series_step_ns = span_ns > 0 ? span_ns / (double)setup->series_points : NAN,
    };
    for (size_t i = 0; i < analysis->observer_count; i++) {
        const struct observer *observer = &analysis->observers[i];
        if (!observer->analyzer->summarize(observer->state, summary))
            return NULL;
    }
    return summary;
}
