/* Pauses: how many and how long, by kind and cause, the worst of them, and throughput. */
#include "analyze/analyzer.h"
#include "analyze/summary.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_CAUSES = 48, /* For each kind. HotSpot has about 35 in all. */
    WORST_IN_DEPTH = 10
};

struct cause_group {
    const char *cause;
    struct distribution times;
    double outside_ns; /* Of pauses that lie partly outside the range. */
};

struct kind_group {
    struct cause_group causes[MAX_CAUSES];
    size_t cause_count;
};

struct pause_times {
    const struct analysis_setup *setup;
    struct kind_group kinds[PAUSE_KIND_COUNT];
    struct long_pause worst[WORST_IN_DEPTH]; /* The longest first. */
    size_t worst_count;
    struct windows windows;
    struct time_series longest;
    /* What the summary points to. */
    struct cause_durations by_cause[PAUSE_KIND_COUNT * MAX_CAUSES];
    double *percentiles_ms;
    double outside_ns;
};

static bool start(void *state, const struct analysis_setup *setup)
{
    struct pause_times *pauses = state;
    pauses->setup = setup;
    windows_init(&pauses->windows, setup->in_depth);
    pauses->percentiles_ms = calloc(setup->percentile_count + 1, sizeof(double));
    return pauses->percentiles_ms &&
           time_series_init(&pauses->longest, SERIES_OF_MOST, setup->from_ns, setup->series_points);
}

static void release(void *state)
{
    struct pause_times *pauses = state;
    for (size_t kind = 0; kind < PAUSE_KIND_COUNT; kind++)
        for (size_t i = 0; i < pauses->kinds[kind].cause_count; i++)
            distribution_free(&pauses->kinds[kind].causes[i].times);
    windows_free(&pauses->windows);
    time_series_free(&pauses->longest);
    free(pauses->percentiles_ms);
}

static struct cause_group *group_of(struct kind_group *kind, const char *cause)
{
    for (size_t i = 0; i < kind->cause_count; i++)
        if (kind->causes[i].cause == cause)
            return &kind->causes[i];
    if (kind->cause_count == MAX_CAUSES)
        cause = "(other causes)";
    else
        kind->cause_count++;
    kind->causes[kind->cause_count - 1].cause = cause;
    return &kind->causes[kind->cause_count - 1];
}

static void keep_if_worst(struct pause_times *pauses, const gclog_event *event, enum cause cause)
{
    size_t place = pauses->worst_count, wanted = pauses->setup->in_depth ? WORST_IN_DEPTH : 1;
    while (place > 0 && pauses->worst[place - 1].pause.duration_ns < event->pause.duration_ns)
        place--;
    if (place == wanted)
        return;
    pauses->worst_count += pauses->worst_count < wanted;
    struct long_pause *kept = &pauses->worst[place];
    memmove(kept + 1, kept, (pauses->worst_count - place - 1) * sizeof *kept);
    *kept = (struct long_pause){moment_of(event), event->pause, cause};
    kept->pause.phase_count = kept->pause.age_count = 0;
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct pause_times *pauses = state;
    const gclog_pause *pause = &event->pause;
    if (pause->duration_ns < 0)
        return;
    struct cause_group *group = group_of(&pauses->kinds[pause->kind], pause->cause);
    distribution_add(&group->times, pause->duration_ns);
    group->outside_ns +=
        (double)(pause->duration_ns -
                 time_inside(pauses->setup->range, event->clock_ns, pause->duration_ns));
    keep_if_worst(pauses, event, collection->cause);
    windows_add(&pauses->windows, event);
    time_series_offer(&pauses->longest, event->clock_ns, pause->duration_ns);
}

/* Adds a row to those of its kind, which begin at `first`, and keeps the most time first. */
static void insert_cause(struct cause_durations *rows, size_t first, size_t *count,
                         struct cause_durations row)
{
    size_t place = (*count)++;
    for (; place > first && rows[place - 1].durations.total_ms < row.durations.total_ms; place--)
        rows[place] = rows[place - 1];
    rows[place] = row;
}

static bool summarize_kind(struct pause_times *pauses, gclog_pause_kind kind,
                           struct pause_summary *summary, struct distribution *all)
{
    struct distribution of_kind = {0};
    size_t first = summary->cause_count;
    double outside_ns = 0;
    bool complete = true;
    for (size_t i = 0; complete && i < pauses->kinds[kind].cause_count; i++) {
        struct cause_group *group = &pauses->kinds[kind].causes[i];
        complete =
            distribution_settle(&group->times) && distribution_include(&of_kind, &group->times);
        struct cause_durations row = {kind, group->cause, durations_of(&group->times)};
        row.durations.total_ms -= group->outside_ns / NS_PER_MS;
        outside_ns += group->outside_ns;
        insert_cause(pauses->by_cause, first, &summary->cause_count, row);
    }
    summary->by_kind[kind] = durations_of(&of_kind);
    summary->by_kind[kind].total_ms -= outside_ns / NS_PER_MS;
    pauses->outside_ns += outside_ns;
    complete = complete && distribution_include(all, &of_kind);
    distribution_free(&of_kind);
    return complete;
}

/* A log of other tags has no pauses, though the JVM made some. */
static bool logs_pauses(const struct summary *summary)
{
    return summary->run->has_pauses || summary->traits->frees_nothing ||
           (summary->run->jvm.starts_at_launch && summary->traits->always_logs_pauses);
}

static void summarize_all(struct pause_times *pauses, const struct distribution *all,
                          struct summary *summary)
{
    const struct analysis_setup *setup = pauses->setup;
    struct pause_summary *times = &summary->pauses;
    double paused_share = ratio(all->sum - pauses->outside_ns, known_or_nan(summary->covered_ns));
    /* A log that is nothing but one pause does not show how often they come. */
    if (all->count == 1 && summary->covered_ns <= (int64_t)all->sum + NS_PER_MS &&
        pauses->outside_ns == 0)
        paused_share = NAN;
    times->logged = logs_pauses(summary);
    times->all = durations_of(all);
    times->all.total_ms -= pauses->outside_ns / NS_PER_MS;
    times->throughput_percent = paused_share > 1 ? 0 : 100 * (1 - paused_share);
    if (summary->traits->logs_longest_pauses_only)
        times->window_count = 0;
    if (!times->logged || summary->traits->logs_longest_pauses_only)
        times->all.total_ms = times->throughput_percent = NAN;
    for (size_t i = 0; i < setup->percentile_count; i++)
        pauses->percentiles_ms[i] = percentile_ms(all, setup->percentiles[i]);
    if (setup->in_depth)
        fill_histogram(&times->histogram, all);
}

static bool summarize(void *state, struct summary *summary)
{
    struct pause_times *pauses = state;
    struct pause_summary *times = &summary->pauses;
    *times = (struct pause_summary){
        .by_cause = pauses->by_cause,
        .worst = pauses->worst,
        .worst_count = pauses->worst_count,
        .longest_ns = time_series_steps(&pauses->longest, summary->to_ns),
        .percents = pauses->setup->percentiles,
        .percentiles_ms = pauses->percentiles_ms,
        .percentile_count = pauses->setup->percentile_count,
    };
    times->window_count = worst_windows(times->windows, &pauses->windows,
                                        known_difference(summary->to_ns, summary->from_ns));
    struct distribution all = {0};
    pauses->outside_ns = 0;
    bool complete = !pauses->windows.failed;
    for (int kind = 0; complete && kind < PAUSE_KIND_COUNT; kind++)
        complete = summarize_kind(pauses, (gclog_pause_kind)kind, times, &all);
    if (complete)
        summarize_all(pauses, &all, summary);
    distribution_free(&all);
    return complete;
}

const struct analyzer pause_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE),
    .coverage = TOUCHING_EVENTS,
    .state_size = sizeof(struct pause_times),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
