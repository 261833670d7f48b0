/* The events that charts draw: all of a short run, and of a long one those that stand out. */
#include "analyze/subjects.h"
#include "analyze/timeline/track.h"
#include "base/common.h"

#include <stdlib.h>

/* The room, as multiples of the scope's series_points. */
enum {
    ROOM_FOR_ALL = 16,
    ROOM_PER_TRACK = 2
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
    TRACK_ENDING, /* Where a JVM that is in trouble shows it. */
    TRACK_COUNT
};

struct gap {
    int64_t from_ns;
    int64_t to_ns;
};

struct charted {
    const struct scope *scope;
    struct point *first_points;
    size_t room_for_all;
    int64_t count;
    int64_t reached_ns;
    struct track tracks[TRACK_COUNT];
    struct gap gaps[MAX_GAPS];
    size_t gap_count;
};

static void destroy(void *state)
{
    struct charted *charted = state;
    for (size_t i = 0; i < TRACK_COUNT; i++)
        track_free(&charted->tracks[i]);
    free(charted->first_points);
    free(charted);
}

static void *create(const struct scope *scope)
{
    struct charted *charted = calloc(1, sizeof *charted);
    if (!charted)
        return NULL;
    charted->scope = scope;
    charted->reached_ns = scope->from_ns;
    charted->room_for_all = ROOM_FOR_ALL * scope->series_points;
    charted->first_points = malloc(charted->room_for_all * sizeof *charted->first_points);
    bool complete = charted->first_points;
    for (size_t i = 0; complete && i < TRACK_COUNT; i++)
        complete = track_init(&charted->tracks[i], ROOM_PER_TRACK * scope->series_points);
    if (complete)
        return charted;
    destroy(charted);
    return NULL;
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

static void observe(void *state, const gclog_event *event)
{
    struct charted *charted = state;
    if (event->type == GCLOG_EVENT_GAP) {
        note_gap(charted, event->clock_ns);
        return;
    }
    bool has_clock = gclog_known(charted->scope->from_ns);
    struct point point;
    if ((has_clock && !gclog_known(event->clock_ns)) ||
        !point_read(&point, &charted->scope->run->jvm, event))
        return;
    point.number = ++charted->count;
    if ((size_t)point.number <= charted->room_for_all)
        charted->first_points[point.number - 1] = point;
    /* A log is in the order in which events end. */
    int64_t position = point.number;
    if (has_clock) {
        position = max_i64(event->clock_ns + known_or(point.duration_ns, 0), 0);
        charted->reached_ns = max_i64(charted->reached_ns, position);
    }
    offer_duration(charted->tracks, event, &point, position);
    offer_sizes(charted->tracks, &point, position);
    track_keep_latest(&charted->tracks[TRACK_ENDING], &point);
}

static int in_log_order(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static json_t *describe_tracks(const struct track *tracks)
{
    struct point *points = calloc(TRACK_COUNT * tracks->capacity, sizeof *points);
    if (!points)
        return NULL;
    size_t count = 0, distinct = 0;
    for (const struct track *track = tracks; track < tracks + TRACK_COUNT; track++)
        for (size_t i = 0; i < track->count; i++)
            points[count++] = track->entries[i].point;
    qsort(points, count, sizeof *points, in_log_order);
    for (size_t i = 0; i < count; i++)
        if (distinct == 0 || points[i].number != points[distinct - 1].number)
            points[distinct++] = points[i];
    json_t *described = json_points(points, distinct);
    free(points);
    return described;
}

static json_t *describe_gaps(const struct charted *charted)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (size_t i = 0; complete && i < charted->gap_count; i++)
        complete =
            append(rows, json_pack("{so so}", "from_s", json_seconds(charted->gaps[i].from_ns),
                                   "to_s", json_seconds(charted->gaps[i].to_ns)));
    return json_if(complete, rows);
}

static bool describe(void *state, json_t *run)
{
    const struct charted *charted = state;
    bool thinned = (size_t)charted->count > charted->room_for_all;
    const struct member members[] = {
        {"event_count", json_integer(charted->count)},
        {"thinned", json_boolean(thinned)},
        {"gaps", describe_gaps(charted)},
    };
    json_t *points = thinned ? describe_tracks(charted->tracks)
                             : json_points(charted->first_points, (size_t)charted->count);
    return put(run, "timeline", json_merged(JSON_OBJECT_OF(members), points));
}

const struct subject timeline_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
              GCLOG_WANT(GCLOG_EVENT_CONCURRENT_PHASE) | GCLOG_WANT(GCLOG_EVENT_STALL) |
              GCLOG_WANT(GCLOG_EVENT_SAFEPOINT) | GCLOG_WANT(GCLOG_EVENT_SAMPLE) |
              GCLOG_WANT(GCLOG_EVENT_GAP),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = destroy,
};
