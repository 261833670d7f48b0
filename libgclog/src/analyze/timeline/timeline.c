#include "analyze/timeline/timeline.h"

#include "analyze/analyzer.h"
#include "analyze/heap/promotion_interval.h"
#include "analyze/summary.h"
#include "analyze/timeline/track.h"
#include "jvm/interpreter.h"

#include <stdlib.h>
#include <string.h>

/* The room, as multiples of the setup's series_points. */
enum {
    ROOM_FOR_ALL = 16,
    ROOM_PER_TRACK = 2,
    ROOM_FOR_EVEN_TRACK = 8
};

enum {
    MAX_GAPS = 256 /* Later ones are drawn as one. */
};

enum track_id {
    /* The first are the longest pauses of each gclog_pause_kind. */
    TRACK_FAILURES = GCLOG_PAUSE_OTHER + 1,
    TRACK_LONGEST_PAUSES,
    TRACK_CYCLES,
    TRACK_STALLS,
    TRACK_SAFEPOINTS,
    TRACK_MOST_BEFORE,
    TRACK_MOST_AFTER,
    TRACK_LEAST_AFTER,
    TRACK_OLD,
    TRACK_HUMONGOUS,
    TRACK_METASPACE,
    TRACK_EVEN,   /* One of each cell, so that the totals are known near any time. */
    TRACK_ENDING, /* Where a JVM that is in trouble shows it. */
    TRACK_COUNT
};

struct charted {
    bool has_clock;
    struct point *first_points;
    size_t room_for_all;
    int64_t count;
    int64_t reached_ns;
    double totals[TOTAL_COUNT];
    struct timed_bytes unpromoted; /* For promotion_interval(). */
    struct phase_meanings meanings;
    struct track tracks[TRACK_COUNT];
    struct log_gap gaps[MAX_GAPS];
    size_t gap_count;
    struct point *chosen_points; /* From all the tracks, for the summary. */
};

static void release(void *state)
{
    struct charted *charted = state;
    for (size_t i = 0; i < TRACK_COUNT; i++)
        track_free(&charted->tracks[i]);
    free(charted->first_points);
    free(charted->chosen_points);
}

static bool start(void *state, const struct analysis_setup *setup)
{
    struct charted *charted = state;
    charted->has_clock = gclog_known(setup->from_ns);
    charted->reached_ns = setup->from_ns;
    charted->unpromoted = NOTHING_ALLOCATED;
    charted->room_for_all = ROOM_FOR_ALL * setup->series_points;
    charted->first_points = malloc(charted->room_for_all * sizeof *charted->first_points);
    bool complete = charted->first_points;
    for (size_t i = 0; complete && i < TRACK_COUNT; i++) {
        size_t room = i == TRACK_EVEN ? ROOM_FOR_EVEN_TRACK : ROOM_PER_TRACK;
        complete = track_init(&charted->tracks[i], room * setup->series_points);
    }
    return complete;
}

static void offer_duration(struct track *tracks, const gclog_event *event,
                           const struct point *point, int64_t position)
{
    int64_t duration_ns = point->duration_ns;
    if (event->type == GCLOG_EVENT_PAUSE) {
        track_keep_peaks(&tracks[event->pause.kind], point, position, duration_ns);
        track_keep_highest(&tracks[TRACK_LONGEST_PAUSES], point, duration_ns);
        if (point->title.failure)
            track_keep_peaks(&tracks[TRACK_FAILURES], point, position, duration_ns);
    } else if (event->type == GCLOG_EVENT_CYCLE && !event->cycle.within_collection) {
        track_keep_peaks(&tracks[TRACK_CYCLES], point, position, duration_ns);
    } else if (event->type == GCLOG_EVENT_STALL) {
        track_keep_peaks(&tracks[TRACK_STALLS], point, position, duration_ns);
    } else if (event->type == GCLOG_EVENT_SAFEPOINT) {
        track_keep_peaks(&tracks[TRACK_SAFEPOINTS], point, position, duration_ns);
    }
}

static void offer_sizes(struct track *tracks, const struct point *point, int64_t position)
{
    const int64_t *bytes = point->bytes;
    track_keep_peaks(&tracks[TRACK_MOST_BEFORE], point, position, bytes[SIZE_HEAP_BEFORE]);
    if (point->title.collects) {
        track_keep_peaks(&tracks[TRACK_MOST_AFTER], point, position, bytes[SIZE_HEAP_AFTER]);
        track_keep_peaks(&tracks[TRACK_LEAST_AFTER], point, position, -bytes[SIZE_HEAP_AFTER]);
    }
    /* Where a pause gives both, the old generation peaks with the heap. */
    if (!point->title.kind)
        track_keep_peaks(&tracks[TRACK_OLD], point, position, bytes[SIZE_OLD_AFTER]);
    if (bytes[SIZE_HUMONGOUS_BEFORE] > 0)
        track_keep_peaks(&tracks[TRACK_HUMONGOUS], point, position, bytes[SIZE_HUMONGOUS_BEFORE]);
    track_keep_peaks(&tracks[TRACK_METASPACE], point, position, bytes[SIZE_METASPACE]);
}

static void note_gap(struct charted *charted, int64_t to_ns)
{
    if (!gclog_known(charted->reached_ns) || to_ns <= charted->reached_ns)
        return;
    if (charted->gap_count < MAX_GAPS)
        charted->gaps[charted->gap_count++].from_ns = charted->reached_ns;
    charted->gaps[charted->gap_count - 1].to_ns = to_ns;
    charted->reached_ns = to_ns;
}

static void add_to_totals(struct charted *charted, const gclog_event *event,
                          const struct collection *collection)
{
    double *totals = charted->totals;
    if (event->type == GCLOG_EVENT_PAUSE && event->pause.duration_ns >= 0) {
        totals[TOTAL_PAUSES]++;
        totals[TOTAL_PAUSED_NS] += (double)event->pause.duration_ns;
    }
    struct timed_bytes allocated = collection->allocated;
    if (gclog_known(allocated.bytes) &&
        gclog_known(known_difference(allocated.to_ns, allocated.from_ns))) {
        totals[TOTAL_ALLOCATED_BYTES] += (double)allocated.bytes;
        totals[TOTAL_ALLOCATION_NS] += (double)interval_ns(allocated);
    }
    struct timed_bytes before = promotion_interval(&charted->unpromoted, collection);
    if (!collection->promotes || !gclog_known(known_difference(before.to_ns, before.from_ns)))
        return;
    totals[TOTAL_PROMOTION_NS] += (double)interval_ns(before);
    if (gclog_known(collection->promoted_bytes))
        totals[TOTAL_PROMOTED_BYTES] += (double)collection->promoted_bytes;
    else
        totals[TOTAL_UNMEASURED_BYTES] += (double)known_or(before.bytes, 0);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct charted *charted = state;
    if (event->type == GCLOG_EVENT_GAP) {
        note_gap(charted, event->clock_ns);
        charted->unpromoted = NOTHING_ALLOCATED;
        return;
    }
    if (collection)
        add_to_totals(charted, event, collection);
    struct point point;
    if ((charted->has_clock && !gclog_known(event->clock_ns)) ||
        !point_read(&point, event, collection))
        return;
    point.number = ++charted->count;
    point.profiled = event->type == GCLOG_EVENT_PAUSE && point.duration_ns >= 0;
    if (point.profiled)
        profile_pause(&point.profile, &charted->meanings, event, collection);
    memcpy(point.totals, charted->totals, sizeof point.totals);
    if ((size_t)point.number <= charted->room_for_all) {
        charted->first_points[point.number - 1] = point;
    } else if (charted->first_points) {
        free(charted->first_points);
        charted->first_points = NULL;
    }
    /* A log is in the order in which events end. */
    int64_t position = point.number;
    if (charted->has_clock) {
        position = max_i64(event->clock_ns + known_or(point.duration_ns, 0), 0);
        charted->reached_ns = max_i64(charted->reached_ns, position);
    }
    offer_duration(charted->tracks, event, &point, position);
    offer_sizes(charted->tracks, &point, position);
    track_keep_peaks(&charted->tracks[TRACK_EVEN], &point, position, 0);
    track_keep_latest(&charted->tracks[TRACK_ENDING], &point);
}

static int in_log_order(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

/* Returns how many points there are, each once. */
static size_t gather_tracks(struct point *points, const struct track *tracks)
{
    size_t count = 0, distinct = 0;
    for (const struct track *track = tracks; track < tracks + TRACK_COUNT; track++)
        for (size_t i = 0; i < track->count; i++)
            points[count++] = track->entries[i].point;
    qsort(points, count, sizeof *points, in_log_order);
    for (size_t i = 0; i < count; i++)
        if (distinct == 0 || points[i].number != points[distinct - 1].number)
            points[distinct++] = points[i];
    return distinct;
}

static void explain_pauses(struct point *points, size_t count, const struct stop *usual)
{
    for (struct point *point = points; point < points + count; point++) {
        struct explanation explanation = {.lost_ns = NAN};
        if (point->profiled)
            explanation = explain_stop(usual, &point->profile, 1);
        point->lost_ns = explanation.lost_ns;
        point->main_cause = explanation.main_cause;
    }
}

static bool summarize(void *state, struct summary *summary)
{
    struct charted *charted = state;
    struct timeline *timeline = &summary->timeline;
    *timeline = (struct timeline){
        .event_count = charted->count,
        .thinned = (size_t)charted->count > charted->room_for_all,
        .points = charted->first_points,
        .point_count = (size_t)charted->count,
        .gaps = charted->gaps,
        .gap_count = charted->gap_count,
    };
    if (!timeline->thinned) {
        explain_pauses(charted->first_points, timeline->point_count, summary->why.usual);
        return true;
    }
    size_t most = 0;
    for (size_t i = 0; i < TRACK_COUNT; i++)
        most += charted->tracks[i].count;
    free(charted->chosen_points);
    charted->chosen_points = calloc(most, sizeof *charted->chosen_points);
    if (!charted->chosen_points)
        return false;
    timeline->points = charted->chosen_points;
    timeline->point_count = gather_tracks(charted->chosen_points, charted->tracks);
    explain_pauses(charted->chosen_points, timeline->point_count, summary->why.usual);
    return true;
}

const struct analyzer timeline_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_STALL) | GCLOG_WANT(GCLOG_EVENT_SAFEPOINT) |
              INTERPRETED_EVENTS | GCLOG_WANT_PAUSE_PHASES,
    .coverage = TOUCHING_EVENTS,
    .state_size = sizeof(struct charted),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
