/* Pauses: how many and how long, by kind and cause, the worst of them, and throughput. */
#include "analyze/pauses/durations.h"
#include "analyze/pauses/windows.h"
#include "analyze/stats/step_series.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>
#include <string.h>

enum {
    KIND_COUNT = GCLOG_PAUSE_OTHER + 1,
    MAX_CAUSES = 48, /* For each kind. HotSpot has about 35 in all. */
    WORST_IN_DEPTH = 10
};

struct cause_group {
    gclog_pause_kind kind;
    const char *cause;
    struct distribution durations;
};

struct kind_group {
    struct cause_group causes[MAX_CAUSES];
    size_t cause_count;
    struct distribution durations; /* Of all its causes, once the replay is over. */
};

struct pauses {
    const struct scope *scope;
    struct kind_group kinds[KIND_COUNT];
    struct distribution durations;
    gclog_event worst[WORST_IN_DEPTH]; /* The longest first. */
    size_t worst_count;
    size_t worst_wanted;
    struct windows windows;
    struct step_series longest;
};

static void destroy(void *state)
{
    struct pauses *pauses = state;
    for (struct kind_group *kind = pauses->kinds; kind < pauses->kinds + KIND_COUNT; kind++) {
        for (size_t i = 0; i < kind->cause_count; i++)
            distribution_free(&kind->causes[i].durations);
        distribution_free(&kind->durations);
    }
    distribution_free(&pauses->durations);
    windows_free(&pauses->windows);
    step_series_free(&pauses->longest);
    free(pauses);
}

static void *create(const struct scope *scope)
{
    struct pauses *pauses = calloc(1, sizeof *pauses);
    if (!pauses)
        return NULL;
    pauses->scope = scope;
    pauses->worst_wanted = scope->in_depth ? WORST_IN_DEPTH : 1;
    windows_init(&pauses->windows, scope);
    if (step_series_init(&pauses->longest, scope))
        return pauses;
    destroy(pauses);
    return NULL;
}

static struct cause_group *group_of(struct pauses *pauses, const gclog_pause *pause)
{
    struct kind_group *kind = &pauses->kinds[pause->kind];
    for (size_t i = 0; i < kind->cause_count; i++)
        if (kind->causes[i].cause == pause->cause)
            return &kind->causes[i];
    if (kind->cause_count == MAX_CAUSES) {
        kind->causes[MAX_CAUSES - 1].cause = "(other causes)";
        return &kind->causes[MAX_CAUSES - 1];
    }
    struct cause_group *group = &kind->causes[kind->cause_count++];
    group->kind = pause->kind;
    group->cause = pause->cause;
    return group;
}

static void keep_if_worst(struct pauses *pauses, const gclog_event *event)
{
    size_t place = pauses->worst_count;
    while (place > 0 && pauses->worst[place - 1].pause.duration_ns < event->pause.duration_ns)
        place--;
    if (place == pauses->worst_wanted)
        return;
    pauses->worst_count += pauses->worst_count < pauses->worst_wanted;
    memmove(&pauses->worst[place + 1], &pauses->worst[place],
            (pauses->worst_count - place - 1) * sizeof *event);
    pauses->worst[place] = *event;
}

static void observe(void *state, const gclog_event *event)
{
    struct pauses *pauses = state;
    if (event->type != GCLOG_EVENT_PAUSE || event->pause.duration_ns < 0)
        return;
    distribution_add(&group_of(pauses, &event->pause)->durations, event->pause.duration_ns);
    keep_if_worst(pauses, event);
    windows_add(&pauses->windows, event);
    step_series_keep_most(&pauses->longest, event->clock_ns, event->pause.duration_ns);
}

static bool add_up(struct pauses *pauses)
{
    for (struct kind_group *kind = pauses->kinds; kind < pauses->kinds + KIND_COUNT; kind++) {
        for (size_t i = 0; i < kind->cause_count; i++)
            if (!distribution_settle(&kind->causes[i].durations) ||
                !distribution_include(&kind->durations, &kind->causes[i].durations))
                return false;
        if (!distribution_include(&pauses->durations, &kind->durations))
            return false;
    }
    return true;
}

static int most_time_first(const void *left, const void *right)
{
    const struct cause_group *a = left, *b = right;
    return (a->durations.sum < b->durations.sum) - (a->durations.sum > b->durations.sum);
}

static json_t *describe_kinds(const struct pauses *pauses)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (int kind = 0; complete && kind < KIND_COUNT; kind++)
        if (pauses->kinds[kind].cause_count > 0)
            complete =
                append(rows, json_merged(json_pack("{ss}", "kind",
                                                   gclog_pause_kind_name((gclog_pause_kind)kind)),
                                         json_durations(&pauses->kinds[kind].durations)));
    return json_if(complete, rows);
}

static json_t *describe_causes(struct pauses *pauses)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (struct kind_group *kind = pauses->kinds; kind < pauses->kinds + KIND_COUNT; kind++) {
        qsort(kind->causes, kind->cause_count, sizeof *kind->causes, most_time_first);
        for (size_t i = 0; complete && i < kind->cause_count; i++) {
            const struct cause_group *group = &kind->causes[i];
            json_t *names = json_pack("{ss so}", "kind", gclog_pause_kind_name(group->kind),
                                      "cause", json_text(group->cause));
            complete = append(rows, json_merged(names, json_durations(&group->durations)));
        }
    }
    return json_if(complete, rows);
}

static json_t *describe_worst(const struct pauses *pauses)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (size_t i = 0; complete && i < pauses->worst_count; i++) {
        const gclog_pause *pause = &pauses->worst[i].pause;
        const struct member members[] = {
            {"duration_ms", json_ms(pause->duration_ns)},
            {"kind", json_string(gclog_pause_kind_name(pause->kind))},
            {"name", json_text(pause->name)},
            {"cause", json_text(pause->cause)},
            {"heap_before_bytes", json_known(pause->heap.before)},
            {"heap_after_bytes", json_known(pause->heap.after)},
            {"user_ms", json_ms(pause->user_ns)},
            {"sys_ms", json_ms(pause->sys_ns)},
        };
        json_t *where = json_moment(pauses->scope->run, moment_of(&pauses->worst[i]));
        complete = append(rows, json_merged(JSON_OBJECT_OF(members), where));
    }
    return json_if(complete, rows);
}

static json_t *describe_percentiles(const struct pauses *pauses)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (size_t i = 0; complete && i < pauses->scope->percentile_count; i++) {
        double percent = pauses->scope->percentiles[i];
        complete = append(rows, json_pack("{sf so}", "percent", percent, "ms",
                                          json_percentile_ms(&pauses->durations, percent)));
    }
    return json_if(complete, rows);
}

/* ZGC prints its pauses only under gc+phases, and a log of other tags has none at all. */
static bool logs_pauses(const gclog_run *run)
{
    gclog_collector collector = run->jvm.collector;
    return run->has_pauses || collector == GCLOG_EPSILON ||
           (run->jvm.starts_at_launch && collector != GCLOG_ZGC &&
            collector != GCLOG_COLLECTOR_UNKNOWN);
}

static json_t *describe_totals(const struct pauses *pauses)
{
    json_t *totals = json_durations(&pauses->durations);
    double paused_share = ratio(pauses->durations.sum, known_or_nan(pauses->scope->covered_ns));
    const struct member members[] = {
        {"full_count", json_integer(pauses->kinds[GCLOG_PAUSE_FULL].durations.count)},
        {"throughput_percent", json_figure(paused_share > 1 ? 0 : 100 * (1 - paused_share))},
    };
    totals = json_merged(totals, JSON_OBJECT_OF(members));
    if (!logs_pauses(pauses->scope->run))
        for (void *at = json_object_iter(totals); at; at = json_object_iter_next(totals, at))
            json_object_iter_set_new(totals, at, json_null());
    return totals;
}

static bool describe(void *state, json_t *run)
{
    struct pauses *pauses = state;
    if (!add_up(pauses))
        return false;
    const struct member members[] = {
        {"by_kind", describe_kinds(pauses)},
        {"by_cause", describe_causes(pauses)},
        {"worst", describe_worst(pauses)},
        {"worst_windows", json_windows(&pauses->windows, pauses->scope->run)},
        {"max_ms_series", json_step_series(&pauses->longest, NS_PER_MS)},
    };
    json_t *object = json_merged(describe_totals(pauses), JSON_OBJECT_OF(members));
    return put(run, "pauses", object) &&
           (!pauses->scope->percentile_count ||
            put(object, "percentiles", describe_percentiles(pauses))) &&
           (!pauses->scope->in_depth ||
            put(object, "histogram", json_histogram(&pauses->durations)));
}

const struct subject pauses_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = destroy,
};
