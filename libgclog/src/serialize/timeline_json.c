/* The points of a timeline are columns, which take a quarter of the room that an object for each
 * point would. */
#include "serialize/parts.h"

#include <stdlib.h>

static const char *const size_keys[SIZE_COUNT] = {
    [SIZE_HEAP_BEFORE] = "heap_before_bytes",
    [SIZE_HEAP_AFTER] = "heap_after_bytes",
    [SIZE_HEAP_COMMITTED] = "heap_committed_bytes",
    [SIZE_YOUNG_AFTER] = "young_after_bytes",
    [SIZE_OLD_AFTER] = "old_after_bytes",
    [SIZE_HUMONGOUS_BEFORE] = "humongous_before_bytes",
    [SIZE_HUMONGOUS_AFTER] = "humongous_after_bytes",
    [SIZE_METASPACE] = "metaspace_bytes",
};

/* The date that a line would print at time 0, as if its zone were UTC. */
static int64_t printed_origin_ms(const gclog_run *run, struct moment moment)
{
    return known_sum(known_or(moment.origin_epoch_ms, run->origin_epoch_ms),
                     1000 * known_or(moment.utc_offset_s, known_or(run->jvm.utc_offset_s, 0)));
}

/* A list of what points share, and for each of its entries the first point that had it. */
struct shared_list {
    bool (*same)(const struct point *a, const struct point *b);
    json_t *(*describe)(const struct point *point);
    const struct point **firsts;
    size_t count;
    json_t *entries;
};

static bool same_file(const struct point *a, const struct point *b)
{
    return a->moment.file == b->moment.file;
}

static json_t *describe_file(const struct point *point)
{
    return json_text(point->moment.file);
}

static bool same_title(const struct point *left, const struct point *right)
{
    const struct point_title *a = &left->title, *b = &right->title;
    return a->type == b->type && a->kind == b->kind && a->name == b->name && a->cause == b->cause &&
           a->failure == b->failure && a->collects == b->collects;
}

static json_t *describe_title(const struct point *point)
{
    const struct point_title *title = &point->title;
    const struct json_member members[] = {
        {"type", json_text(title->type)},       {"kind", json_text(title->kind)},
        {"name", json_text(title->name)},       {"cause", json_text(title->cause)},
        {"failure", json_text(title->failure)}, {"collects", json_boolean(title->collects)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *place_in(struct shared_list *shared, const struct point *point)
{
    size_t place = 0;
    while (place < shared->count && !shared->same(shared->firsts[place], point))
        place++;
    if (place == shared->count) {
        shared->firsts[shared->count++] = point;
        if (!append(shared->entries, shared->describe(point)))
            return NULL;
    }
    return json_integer((json_int_t)place);
}

static bool add_cell(json_t *columns, const char *key, json_t *value)
{
    if (!json_object_get(columns, key))
        put(columns, key, json_array());
    return append(json_object_get(columns, key), value);
}

/* The place of a name, and milliseconds, in turn. `places` has those of the names so far. */
static json_t *json_phases(const struct pause_costs *costs, json_t *names, json_t *places)
{
    json_t *cell = costs->phase_count ? json_array() : json_null();
    bool complete = cell;
    for (size_t i = 0; complete && i < costs->phase_count; i++) {
        const char *name = costs->phases[i].name;
        if (!json_object_get(places, name))
            complete = json_object_set_new_nocheck(
                           places, name, json_integer((json_int_t)json_array_size(names))) == 0 &&
                       append(names, json_text(name));
        complete = complete && append(cell, json_incref(json_object_get(places, name))) &&
                   append(cell, json_ms(costs->phases[i].duration_ns));
    }
    return json_if(complete, cell);
}

static bool add_costs(json_t *columns, const struct pause_costs *costs, json_t *phases)
{
    return add_cell(columns, "phases", phases) &&
           add_cell(columns, "user_ms", json_ms(costs->user_ns)) &&
           add_cell(columns, "sys_ms", json_ms(costs->sys_ns)) &&
           add_cell(columns, "real_ms", json_ms(costs->real_ns)) &&
           add_cell(columns, "workers", json_known(costs->workers));
}

static bool add_explanation(json_t *columns, const struct point *point)
{
    return add_cell(columns, "lost_ms", json_figure(round(point->lost_ns / NS_PER_US) / 1000)) &&
           add_cell(columns, "why",
                    point->lost_ns > 0 ? json_integer(point->main_cause) : json_null());
}

static json_t *json_stop_causes(void)
{
    json_t *causes = json_array();
    bool complete = causes;
    for (enum stop_cause cause = 0; complete && cause < STOP_CAUSE_COUNT; cause++)
        complete = append(causes, json_pack("{ss ss}", "id", stop_cause_id(cause), "title",
                                            stop_cause_title(cause)));
    return json_if(complete, causes);
}

/* What the totals have gained since the row before. Promotion is estimated as its rate is. */
static bool add_gains(json_t *columns, const struct point *point, const struct point *earlier,
                      const struct promotion_summary *promotion)
{
    double gains[TOTAL_COUNT];
    for (size_t i = 0; i < TOTAL_COUNT; i++)
        gains[i] = point->totals[i] - (earlier ? earlier->totals[i] : 0);
    double promoted = promotion->rate.count ? gains[TOTAL_PROMOTED_BYTES] : NAN;
    if (promotion->percent_of_allocation > 0)
        promoted += gains[TOTAL_UNMEASURED_BYTES] * promotion->percent_of_allocation / 100;
    return add_cell(columns, "pause_count", json_whole(gains[TOTAL_PAUSES])) &&
           add_cell(columns, "paused_ms", json_figure(gains[TOTAL_PAUSED_NS] / NS_PER_MS)) &&
           add_cell(columns, "allocated_bytes", json_whole(gains[TOTAL_ALLOCATED_BYTES])) &&
           add_cell(columns, "allocation_s", json_figure(gains[TOTAL_ALLOCATION_NS] / NS_PER_S)) &&
           add_cell(columns, "promoted_bytes", json_whole(promoted)) &&
           add_cell(columns, "promotion_s", json_figure(gains[TOTAL_PROMOTION_NS] / NS_PER_S));
}

/* How far the date on a line is from what the run's start and the time since then make it. */
static int64_t date_shift_ms(const struct summary *summary, struct moment moment)
{
    return known_difference(printed_origin_ms(summary->run, moment),
                            printed_origin_ms(summary->run, summary->start));
}

static bool add_row(json_t *columns, const struct point *point, struct shared_list *files,
                    struct shared_list *titles)
{
    bool complete = add_cell(columns, "number", json_integer(point->number)) &&
                    add_cell(columns, "time_s", json_seconds(point->moment.clock_ns)) &&
                    add_cell(columns, "duration_ms", json_ms(point->duration_ns)) &&
                    add_cell(columns, "title", place_in(titles, point)) &&
                    add_cell(columns, "file", place_in(files, point)) &&
                    add_cell(columns, "line", json_known(point->moment.line)) &&
                    add_cell(columns, "gc_id", json_known(point->gc_id));
    for (size_t i = 0; complete && i < SIZE_COUNT; i++)
        complete = add_cell(columns, size_keys[i], json_known(point->bytes[i]));
    return complete;
}

static void drop_unknown_columns(json_t *columns)
{
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        const json_t *column = json_object_iter_value(at);
        size_t unknown = 0;
        while (json_is_null(json_array_get(column, unknown)))
            unknown++;
        if (unknown == json_array_size(column))
            json_object_iter_set_new(columns, at, json_null());
    }
}

static json_t *json_points(const struct summary *summary)
{
    const struct point *points = summary->timeline.points;
    size_t count = summary->timeline.point_count;
    const size_t most = count + 1;
    struct shared_list files = {same_file, describe_file, calloc(most, sizeof(void *)), 0,
                                json_array()};
    struct shared_list titles = {same_title, describe_title, calloc(most, sizeof(void *)), 0,
                                 json_array()};
    json_t *columns = json_object(), *phase_names = json_array(), *phase_places = json_object();
    bool complete = files.firsts && titles.firsts;
    for (size_t i = 0; complete && i < count; i++)
        complete =
            add_row(columns, &points[i], &files, &titles) &&
            add_cell(columns, "date_shift_ms",
                     json_known(date_shift_ms(summary, points[i].moment))) &&
            add_costs(columns, &points[i].costs,
                      json_phases(&points[i].costs, phase_names, phase_places)) &&
            add_explanation(columns, &points[i]) &&
            add_gains(columns, &points[i], i > 0 ? &points[i - 1] : NULL, &summary->promotion);
    json_decref(phase_places);
    drop_unknown_columns(columns);
    free(files.firsts);
    free(titles.firsts);
    const struct json_member members[] = {
        {"files", files.entries},
        {"titles", titles.entries},
        {"phase_names", phase_names},
        {"events", columns},
    };
    return json_if(complete, JSON_OBJECT_OF(members));
}

json_t *json_timeline(const struct summary *summary)
{
    const struct timeline *timeline = &summary->timeline;
    json_t *gaps = json_array();
    bool complete = gaps;
    for (size_t i = 0; complete && i < timeline->gap_count; i++)
        complete =
            append(gaps, json_pack("{so so}", "from_s", json_seconds(timeline->gaps[i].from_ns),
                                   "to_s", json_seconds(timeline->gaps[i].to_ns)));
    const struct json_member members[] = {
        {"event_count", json_integer(timeline->event_count)},
        {"thinned", json_boolean(timeline->thinned)},
        {"gaps", json_if(complete, gaps)},
        {"causes", json_stop_causes()},
    };
    return json_merged(JSON_OBJECT_OF(members), json_points(summary));
}
