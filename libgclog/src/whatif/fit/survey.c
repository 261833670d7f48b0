/* The pass over a run: what is allocated, and what collections keep of it. */
#include "whatif/fit/survey.h"

#include "analyze/cause.h"
#include "analyze/heap/allocation.h"
#include "base/common.h"
#include "whatif/fit/floor.h"

#include <stdio.h>
#include <string.h>

/* Slices start short, to show the start-up, and grow with the time to an even length. */
#define SHORTEST_SLICE 1e-6
#define SLICE_GROWTH 0.05
/* Survivors that die free less than this share of eden: a larger fall is the old generation's. */
#define LARGEST_YOUNG_FALL 0.25
/* The weight of a collection's past in the share that is being kept. */
#define SHARE_MEMORY 0.5

/* A full collection that nobody asked for finds the heap at least this full. */
#define LEAST_FULL_SHARE 0.5

struct pass {
    struct survey *survey;
    struct allocation allocation;
    struct cause_cache causes;
    struct slice slice;
    double slice_from_s;

    /* Since the last collection. */
    bool chained;
    double collected_s;
    double allocated;
    int64_t large_bytes;
    bool survivors_emptied;

    double recent_kept, recent_allocated;
    struct floor_finder floor;
};

static double seconds_at(const struct survey *survey, int64_t clock_ns)
{
    return (double)(clock_ns - survey->from_ns) / NS_PER_S;
}

static void close_slice(struct pass *pass)
{
    struct survey *survey = pass->survey;
    if (pass->slice.end_s > pass->slice_from_s &&
        survey->slice_count < COUNT_OF(survey->slices) - 1)
        survey->slices[survey->slice_count++] = pass->slice;
    pass->slice_from_s = fmax(pass->slice_from_s, pass->slice.end_s);
    pass->slice = (struct slice){.low.bytes = INFINITY, .large_low.bytes = INFINITY};
}

static void keep_lower(struct point *low, double at, double bytes)
{
    if (bytes < low->bytes)
        *low = (struct point){at, bytes};
}

static void extend_slice(struct pass *pass, double now_s, double level)
{
    struct slice *slice = &pass->slice;
    slice->end_s = now_s;
    keep_lower(&slice->low, now_s, level);
    keep_lower(&slice->large_low, now_s, (double)pass->large_bytes);
    double span_s = survey_span_s(pass->survey);
    double length_s = fmin(fmax(SLICE_GROWTH * pass->slice_from_s, SHORTEST_SLICE * span_s),
                           LONGEST_SLICE * span_s);
    if (now_s - pass->slice_from_s >= length_s)
        close_slice(pass);
}

/* Takes large objects out of what was allocated. Returns the bytes of them that this pause freed.
 */
static double set_large_aside(struct pass *pass, const gclog_pause *pause)
{
    struct survey *survey = pass->survey;
    const gclog_pool *large = &pause->humongous;
    if (!gclog_known(large->before) || !gclog_known(large->after))
        return 0;
    int64_t growth = large->before - pass->large_bytes;
    survey->shows_large = true;
    if (growth > 0 && pass->chained) {
        pass->slice.large_allocated += (double)growth;
        pass->allocated = fmax(pass->allocated - (double)growth, 0);
        if (survey->smallest_large_step == 0 || growth < survey->smallest_large_step)
            survey->smallest_large_step = growth;
    }
    pass->large_bytes = large->after;
    trimmed_add(&survey->large_left, (double)large->after);
    return (double)(large->before - large->after);
}

/* What the collection added to the heap: measured if it can be, and else as those before it. */
static double note_kept(struct pass *pass, const gclog_pause *pause,
                        const struct heap_change *change, double large_freed)
{
    double freed = (double)(change->before.total - change->after.total) - large_freed;
    double kept = pass->allocated - freed;
    pass->slice.allocated += pass->allocated;
    if (!is_plain_young(pause, change) || pass->survivors_emptied ||
        kept < -LARGEST_YOUNG_FALL * freed)
        return pass->allocated * fmax(ratio(pass->recent_kept, pass->recent_allocated), 0);
    pass->slice.measured += pass->allocated;
    pass->slice.kept += kept;
    pass->recent_kept = SHARE_MEMORY * pass->recent_kept + kept;
    pass->recent_allocated = SHARE_MEMORY * pass->recent_allocated + pass->allocated;
    return kept;
}

static void note_collection(struct pass *pass, const gclog_pause *pause,
                            const struct heap_change *change)
{
    struct survey *survey = pass->survey;
    double now_s = fmax(seconds_at(survey, change->end_ns), pass->collected_s);
    double interval_s = pass->chained ? now_s - pass->collected_s : 0;
    double large_freed = set_large_aside(pass, pause);
    double kept = pass->chained ? note_kept(pass, pause, change, large_freed) : 0;
    double level = (double)max_i64(change->after.total - pass->large_bytes, 0);
    pass->slice.covered_s += interval_s;
    survey->collection_count++;
    survey_shape(survey, pause, change,
                 (struct lapse){interval_s, pass->chained ? pass->allocated : 0});

    /* One that failed leaves garbage behind, and says nothing of what is alive. */
    if (pause->kind != GCLOG_PAUSE_YOUNG || is_plain_young(pause, change)) {
        floor_add_collection(&pass->floor, pause->kind, (struct point){now_s, level}, kept);
        extend_slice(pass, now_s, level);
    }
    pass->chained = true;
    pass->collected_s = now_s;

    pass->allocated = 0;
    pass->survivors_emptied = pause->kind == GCLOG_PAUSE_FULL;
}

static void note_cause(struct pass *pass, const gclog_pause *pause)
{
    struct survey *survey = pass->survey;
    enum cause_class cause = cause_class_of(&pass->causes, pause->cause);
    bool concurrent = pause->flags & GCLOG_STARTS_MARKING;
    survey->metadata_count += cause == CAUSE_METADATA;
    survey->unexplained_count +=
        pause->kind == GCLOG_PAUSE_FULL && !pause->cause && pause->heap.before > 0 &&
        (double)pause->heap.before < LEAST_FULL_SHARE * (double)pause->heap.capacity;
    if (cause == CAUSE_EXPLICIT && (concurrent || pause->kind == GCLOG_PAUSE_FULL)) {
        survey->explicit_count++;
        survey->explicit_is_concurrent = concurrent;
    }
}

static void note_pause(struct pass *pass, const gclog_event *event)
{
    const gclog_pause *pause = &event->pause;
    struct heap_change change;
    pass->slice.paused_s += (double)known_or(pause->duration_ns, 0) / NS_PER_S;
    if (pause->kind > GCLOG_PAUSE_DEGENERATED)
        pass->survey->cycle_pause_ns += (double)known_or(pause->duration_ns, 0);
    if (read_heap(&change, &pass->survey->run->jvm, event)) {
        pass->allocated +=
            (double)known_or(allocation_add(&pass->allocation, event, &change).bytes, 0);
        if (change.collected)
            note_collection(pass, pause, &change);
    }
    floor_add_pause(&pass->floor, pause);
    note_cause(pass, pause);
}

static bool receive(void *context, const gclog_event *event)
{
    struct pass *pass = context;
    struct survey *survey = pass->survey;
    if (event->type == GCLOG_EVENT_SETTING) {
        if (strcmp(event->setting.name, "CommandLine flags") == 0)
            snprintf(survey->command_line, sizeof survey->command_line, "%s", event->setting.value);
    } else if (event->type == GCLOG_EVENT_GAP) {
        allocation_break(&pass->allocation);
        pass->chained = false;
        floor_break(&pass->floor);
    } else if (event->clock_ns >= survey->from_ns && event->clock_ns <= survey->to_ns) {
        note_pause(pass, event);
    }
    return true;
}

gclog_status survey_run(struct survey *survey, gclog_db *db, gclog_error *error)
{
    static const unsigned wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_GAP) |
                                   GCLOG_WANT(GCLOG_EVENT_SETTING) | GCLOG_WANT_PAUSE_AGES;
    gclog_run run = *survey->run;
    run.jvm.starts_at_launch = survey->from_launch;
    struct scope scope = {
        .run = &run, .from_ns = survey->from_ns, .to_ns = survey->to_ns, .series_points = 1};
    struct pass pass = {.survey = survey, .chained = survey->from_launch, .floor.survey = survey};
    survey->young.threshold = survey->young.max_threshold = GCLOG_UNKNOWN;
    close_slice(&pass);
    gclog_status status = allocation_init(&pass.allocation, &scope)
                              ? gclog_db_replay(db, survey->run, wanted, receive, &pass, error)
                              : FAIL_NO_MEMORY(error);
    allocation_free(&pass.allocation);
    floor_finish(&pass.floor);
    close_slice(&pass);
    return status;
}
