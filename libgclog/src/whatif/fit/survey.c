/* The pass over a run: what is allocated, and what collections keep of it. */
#include "whatif/fit/survey.h"

#include "base/common.h"
#include "jvm/flags/command_line.h"
#include "jvm/interpreter.h"
#include "whatif/fit/cycle_as_pause.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Slices start short, to show the start-up, and grow with the time to an even length. */
#define SHORTEST_SLICE 1e-6
#define SLICE_GROWTH 0.05
/* Survivors that die free less than this share of eden: a larger fall is the old generation's. */
#define LARGEST_YOUNG_FALL 0.25

/* A full collection that nobody asked for finds the heap at least this full. */
#define LEAST_FULL_SHARE 0.5

struct survey_pass {
    struct survey *survey;
    struct interpreter interpreter;
    struct survey_slice slice;
    double slice_from_s;

    /* Since the last collection. */
    bool chained;
    double collected_s;
    double allocated;
    int64_t humongous_bytes;
    bool survivors_emptied;

    struct cycle_memory cycles;
};

static double seconds_at(const struct survey *survey, int64_t clock_ns)
{
    return (double)(clock_ns - survey->from_ns) / NS_PER_S;
}

static void close_slice(struct survey_pass *pass)
{
    struct survey *survey = pass->survey;
    if (pass->slice.end_s > pass->slice_from_s &&
        survey->slice_count < COUNT_OF(survey->slices) - 1)
        survey->slices[survey->slice_count++] = pass->slice;
    pass->slice_from_s = fmax(pass->slice_from_s, pass->slice.end_s);
    pass->slice = (struct survey_slice){.low.bytes = INFINITY, .humongous_low.bytes = INFINITY};
}

static void keep_lower(struct curve_point *low, double at, double bytes)
{
    if (bytes < low->bytes)
        *low = (struct curve_point){at, bytes};
}

static void extend_slice(struct survey_pass *pass, double now_s, double level)
{
    struct survey_slice *slice = &pass->slice;
    slice->end_s = now_s;
    keep_lower(&slice->low, now_s, level);
    keep_lower(&slice->humongous_low, now_s, (double)pass->humongous_bytes);
    double span_s = survey_span_s(pass->survey);
    double length_s = fmin(fmax(SLICE_GROWTH * pass->slice_from_s, SHORTEST_SLICE * span_s),
                           LONGEST_SLICE * span_s);
    if (now_s - pass->slice_from_s >= length_s)
        close_slice(pass);
}

/* Takes humongous objects out of what was allocated. Returns the bytes of them that this pause
 * freed.
 */
static double set_humongous_aside(struct survey_pass *pass, const gclog_pause *pause)
{
    struct survey *survey = pass->survey;
    const gclog_pool *humongous = &pause->humongous;
    if (!gclog_known(humongous->before) || !gclog_known(humongous->after))
        return 0;
    int64_t growth = humongous->before - pass->humongous_bytes;
    survey->shows_humongous = true;
    if (growth > 0 && pass->chained) {
        pass->slice.humongous_allocated += (double)growth;
        pass->allocated = fmax(pass->allocated - (double)growth, 0);
        if (survey->smallest_humongous_step == 0 || growth < survey->smallest_humongous_step)
            survey->smallest_humongous_step = growth;
    }
    pass->humongous_bytes = humongous->after;
    trimmed_add(&survey->humongous_left, (double)humongous->after);
    return (double)(humongous->before - humongous->after);
}

/* What the collection added to the heap, if that can be measured. */
static void note_kept(struct survey_pass *pass, const struct collection *collection,
                      double humongous_freed)
{
    double freed = (double)(collection->before.total - collection->after.total) - humongous_freed;
    double kept = pass->allocated - freed;
    pass->slice.allocated += pass->allocated;
    if (!is_plain_young(collection) || pass->survivors_emptied ||
        kept < -LARGEST_YOUNG_FALL * freed)
        return;
    pass->slice.measured += pass->allocated;
    pass->slice.kept += kept;
}

static void note_collection(struct survey_pass *pass, const gclog_pause *pause,
                            const struct collection *collection)
{
    struct survey *survey = pass->survey;
    double now_s = fmax(seconds_at(survey, collection->end_ns), pass->collected_s);
    double interval_s = pass->chained ? now_s - pass->collected_s : 0;
    double humongous_freed = set_humongous_aside(pass, pause);
    if (pass->chained)
        note_kept(pass, collection, humongous_freed);
    double level = (double)max_i64(collection->after.total - pass->humongous_bytes, 0);
    pass->slice.covered_s += interval_s;
    survey->collection_count++;
    survey_shape(survey, pause, collection,
                 (struct collection_interval){interval_s, pass->chained ? pass->allocated : 0});

    /* One that failed leaves garbage behind, and says nothing of what is alive. */
    if (collection->scope != SCOPE_YOUNG || is_plain_young(collection))
        extend_slice(pass, now_s, level);
    pass->chained = true;
    pass->collected_s = now_s;

    pass->allocated = 0;
    pass->survivors_emptied = collection->scope == SCOPE_FULL;
}

static void note_cause(struct survey *survey, const struct collection *collection, bool concurrent)
{
    bool full = collection->scope == SCOPE_FULL;
    bool called = collection->cause == CAUSE_EXPLICIT && (concurrent || full);
    bool unexplained =
        full && collection->cause == CAUSE_UNKNOWN && collection->before.total > 0 &&
        (double)collection->before.total < LEAST_FULL_SHARE * (double)collection->capacity_bytes;
    survey->metadata_count += collection->cause == CAUSE_METADATA;
    survey->explicit_count += called;
    survey->unexplained_count += unexplained;
    if (called || unexplained)
        survey->last_call_s = seconds_at(survey, collection->end_ns);
}

static void note_pause(struct survey_pass *pass, const gclog_pause *pause,
                       const struct collection *collection)
{
    struct survey *survey = pass->survey;
    bool starts_marking = pause->flags & GCLOG_STARTS_MARKING;
    count_pause(&survey->counts, pause->kind, pause->flags, 1);
    pass->slice.paused_s += (double)known_or(pause->duration_ns, 0) / NS_PER_S;
    if (collection->collected)
        note_collection(pass, pause, collection);
    if (collection->principal)
        note_cause(survey, collection, starts_marking);
    survey->explicit_is_concurrent |= starts_marking && collection->cause == CAUSE_EXPLICIT;
}

static void note_cycle(struct survey_pass *pass, const gclog_cycle *cycle,
                       struct collection *collection)
{
    gclog_pause pause;
    if (cycle_as_pause(&pause, collection, &pass->cycles, cycle))
        note_collection(pass, &pause, collection);
    if (collection->principal)
        note_cause(pass->survey, collection, true);
}

void survey_command_line(struct survey *survey, const char *text)
{
    survey->has_command_line =
        snprintf(survey->command_line, COMMAND_LINE_SIZE, "%s", text) < COMMAND_LINE_SIZE;
}

static void note_setting(struct survey *survey, const gclog_setting *setting)
{
    if (strcmp(setting->name, COMMAND_LINE_SETTING) == 0)
        survey_command_line(survey, setting->value);
    else if (strcmp(setting->name, "Parallel Workers") == 0)
        survey->workers.stated = strtoll(setting->value, NULL, 10);
    else if (strcmp(setting->name, "Heap Min Capacity") == 0 ||
             strcmp(setting->name, "Min Capacity") == 0)
        gclog_parse_size(&survey->geometry.min_capacity, setting->value);
}

static bool receive(void *context, const gclog_event *event)
{
    struct survey_pass *pass = context;
    struct survey *survey = pass->survey;
    struct collection collection;
    bool is_step = interpret(&pass->interpreter, event, &collection);
    if (event->type == GCLOG_EVENT_SETTING) {
        note_setting(survey, &event->setting);
    } else if (event->type == GCLOG_EVENT_GAP) {
        pass->chained = false;
    } else if (is_step && event->clock_ns >= survey->from_ns && event->clock_ns <= survey->to_ns) {
        pass->allocated += (double)known_or(collection.allocated.bytes, 0);
        if (event->type == GCLOG_EVENT_PAUSE)
            note_pause(pass, &event->pause, &collection);
        else
            note_cycle(pass, &event->cycle, &collection);
    }
    return true;
}

gclog_status survey_run(struct survey *survey, gclog_db *db, gclog_error *error)
{
    static const unsigned wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
                                   GCLOG_WANT(GCLOG_EVENT_GAP) | GCLOG_WANT(GCLOG_EVENT_SETTING) |
                                   GCLOG_WANT_PAUSE_AGES;
    gclog_jvm jvm = survey->run->jvm;
    jvm.starts_at_launch = survey->from_launch;
    struct survey_pass pass = {.survey = survey, .chained = survey->from_launch};
    interpreter_init(&pass.interpreter, &jvm, survey->from_ns);
    survey->young.threshold = survey->young.max_threshold = GCLOG_UNKNOWN;
    close_slice(&pass);
    gclog_status status = gclog_db_replay(db, survey->run, wanted, receive, &pass, error);
    close_slice(&pass);
    return status;
}
