/* The pass over a run: what is allocated, what collections keep, and what proves to be alive. */
#include "workload/fit/survey.h"

#include "analyze/cause.h"
#include "analyze/heap/allocation.h"
#include "base/common.h"

#include <stdio.h>
#include <string.h>

/* Slices start short, to show the start-up, and grow with the time to an even length. */
#define SHORTEST_SLICE 1e-6
#define SLICE_GROWTH 0.05
#define LONGEST_SLICE (1.0 / 512)
/* Survivors that die free less than this share of eden: a larger fall is the old generation's. */
#define LARGEST_YOUNG_FALL 0.25
/* The weight of a collection's past in the share that is being kept. */
#define SHARE_MEMORY 0.5

/* The garbage that G1 leaves as too dear to get is put at the least of these shares. */
#define G1_WASTE_OF_HEAP 0.025
#define G1_WASTE_OF_FREED (1.0 / 3)
#define G1_WASTE_OF_LIVE 0.1
/* A full collection that nobody asked for finds the heap at least this full. */
#define LEAST_FULL_SHARE 0.5

enum {
    /* A concurrent cycle has freed what it will within so many collections of its remark. */
    COLLECTIONS_TO_RECLAIM = 3
};

/* A concurrent cycle frees only what was dead as it began, and does so bit by bit. */
struct marking {
    bool running;
    bool remarked;
    double began_s;
    double began_level;
    double kept;
    int collections_since_remark;
    double lowest;
    double kept_at_lowest;
};

struct pass {
    struct survey *survey;
    struct allocation allocation;
    struct cause_cache causes;
    struct slice slice;
    double slice_from_s;

    /* Since the last collection. */
    bool chained;
    double collected_s;
    double level;
    double allocated;
    int64_t large_bytes;
    bool survivors_emptied;

    double recent_kept, recent_allocated;
    struct marking marking;
};

static double seconds_at(const struct survey *survey, int64_t clock_ns)
{
    return (double)(clock_ns - survey->from_ns) / NS_PER_S;
}

/* Of tests close together, a full collection's peak counts, and a concurrent cycle's low. */
static void add_test(struct survey *survey, struct point test, bool exact)
{
    struct curve *tests = &survey->tests;
    struct point last = curve_last(tests);
    double step_s = LONGEST_SLICE * survey_span_s(survey);
    if (tests->count == 0 || floor(test.at / step_s) > floor(last.at / step_s))
        curve_add(tests, test.at, test.bytes);
    else if (exact == (test.bytes > last.bytes))
        tests->points[tests->count - 1] = (struct point){fmax(test.at, last.at), test.bytes};
    else
        return;
    survey->test_is_exact[tests->count - 1] = exact;
}

/* A cycle that frees less than those around it has missed garbage, not found more alive. */
static void level_tests(struct survey *survey)
{
    struct point *tests = survey->tests.points;
    for (size_t i = 1; i + 1 < survey->tests.count; i++)
        if (!survey->test_is_exact[i])
            tests[i].bytes = fmin(tests[i].bytes, fmax(tests[i - 1].bytes, tests[i + 1].bytes));
}

static double live_at_marking(const struct survey *survey, const struct marking *marking)
{
    double live = marking->lowest - fmax(marking->kept_at_lowest, 0);
    if (survey->run->jvm.collector == GCLOG_G1)
        live -= fmin(fmin(G1_WASTE_OF_HEAP * (double)survey->geometry.largest_capacity,
                          G1_WASTE_OF_LIVE * live),
                     G1_WASTE_OF_FREED * fmax(marking->began_level - live, 0));
    return fmax(live, marking->lowest / 2);
}

static void end_marking(struct pass *pass, int fewest_collections)
{
    struct marking *marking = &pass->marking;
    if (marking->collections_since_remark >= fewest_collections)
        add_test(pass->survey,
                 (struct point){marking->began_s, live_at_marking(pass->survey, marking)}, false);
    *marking = (struct marking){0};
}

static void follow_marking(struct marking *marking, double level, double kept)
{
    marking->kept += kept;
    if (marking->remarked &&
        (marking->collections_since_remark++ == 0 || level < marking->lowest)) {
        marking->lowest = level;
        marking->kept_at_lowest = marking->kept;
    }
}

static void note_marking(struct pass *pass, const gclog_pause *pause)
{
    if (pause->kind == GCLOG_PAUSE_INITIAL_MARK || pause->flags & GCLOG_STARTS_MARKING) {
        end_marking(pass, 1);
        pass->marking = (struct marking){
            .running = true, .began_s = pass->collected_s, .began_level = pass->level};
    } else if (pause->kind == GCLOG_PAUSE_REMARK) {
        pass->marking.remarked = pass->marking.running;
    }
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

    if (pause->kind == GCLOG_PAUSE_FULL) {
        end_marking(pass, COLLECTIONS_TO_RECLAIM);
        add_test(survey, (struct point){now_s, level}, true);
    }
    /* One that failed leaves garbage behind, and says nothing of what is alive. */
    if (pause->kind != GCLOG_PAUSE_YOUNG || is_plain_young(pause, change)) {
        follow_marking(&pass->marking, level, kept);
        extend_slice(pass, now_s, level);
    }
    pass->chained = true;
    pass->collected_s = now_s;
    pass->level = level;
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
    note_marking(pass, pause);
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
        pass->marking = (struct marking){0};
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
    struct pass pass = {.survey = survey, .chained = survey->from_launch};
    survey->young.threshold = survey->young.max_threshold = GCLOG_UNKNOWN;
    close_slice(&pass);
    gclog_status status = allocation_init(&pass.allocation, &scope)
                              ? gclog_db_replay(db, survey->run, wanted, receive, &pass, error)
                              : FAIL_NO_MEMORY(error);
    allocation_free(&pass.allocation);
    end_marking(&pass, COLLECTIONS_TO_RECLAIM);
    close_slice(&pass);
    level_tests(survey);
    return status;
}
