/* A run's "classes", and the document's "saved_histograms", which has the same shape. */
#include "serialize/parts.h"

enum {
    MAX_TYPES_WITH_SERIES = 20
};

static json_t *json_type_growth(const struct growth *type)
{
    const struct json_member members[] = {
        {"name", json_text(readable_name(type->name).text)},
        {"growing", json_boolean(type->growing)},
        {"growth_bytes", json_whole(type->bytes)},
        {"growth_bytes_per_s", json_figure(type->bytes_per_s)},
        {"growth_percent", json_figure(type->percent_of_growth)},
        {"first_bytes", json_known(type->first.bytes)},
        {"last_bytes", json_known(type->last.bytes)},
        {"first_instances", json_known(type->first.instances)},
        {"last_instances", json_known(type->last.instances)},
        {"heap_percent", json_figure(type->percent_of_heap)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_suspects(const struct class_summary *classes)
{
    json_t *suspects = json_array();
    bool complete = suspects;
    for (size_t i = 0; complete && i < classes->suspect_count; i++)
        complete = append(suspects, json_type_growth(classes->suspects[i]));
    return json_if(complete, suspects);
}

static json_t *json_type_series(const struct class_summary *classes, const struct growth *type)
{
    json_t *series = json_array();
    bool complete = series;
    for (size_t i = 0; complete && i < classes->compared; i++)
        complete = append(series, json_known(census_count(classes->census, i, type->type).bytes));
    return json_if(complete, series);
}

static json_t *json_ranked_type(const void *context, const void *item)
{
    const struct class_summary *classes = context;
    const struct growth *type = item;
    json_t *object = json_type_growth(type);
    return json_if(type - classes->types >= MAX_TYPES_WITH_SERIES ||
                       put(object, "series_bytes", json_type_series(classes, type)),
                   object);
}

static json_t *json_histogram(const void *run, const void *item)
{
    const struct histogram *histogram = item;
    return json_merged(json_moment(run, histogram->moment),
                       json_pack("{so}", "bytes", json_whole(histogram->total_bytes)));
}

json_t *json_classes(const gclog_run *run, const struct class_summary *classes, bool in_depth)
{
    const struct histogram *first = classes->census->histograms;
    const struct histogram *last = classes->compared ? &first[classes->compared - 1] : NULL;
    size_t type_count = classes->census->type_count;
    const struct json_member members[] = {
        {"basis", json_text(last ? gclog_histogram_kind_name(classes->basis) : NULL)},
        {"histogram_count", json_integer(last ? last->number + 1 : 0)},
        {"summary", json_text(classes->summary)},
        {"advice", json_text(classes->advice.text)},
        {"first", last ? json_histogram(run, first) : json_null()},
        {"last", last ? json_histogram(run, last) : json_null()},
        {"type_count", last ? json_integer((json_int_t)type_count) : json_null()},
        {"suspects", json_suspects(classes)},
    };
    json_t *object = JSON_OBJECT_OF(members);
    if (!in_depth)
        return object;
    size_t listed = type_count < GCLOG_MOST_TYPES ? type_count : GCLOG_MOST_TYPES;
    const struct json_member more[] = {
        {"histograms", JSON_ITEMS(first, classes->compared, json_histogram, run)},
        {"types", JSON_ITEMS(classes->types, listed, json_ranked_type, classes)},
    };
    return json_merged(object, JSON_OBJECT_OF(more));
}

static json_t *json_cautions(const struct saved_histograms *saved)
{
    json_t *cautions = json_array();
    bool complete = cautions;
    if (saved->several_processes)
        complete &= append(cautions, json_string("These files come from more than one process."));
    if (saved->order.against_times)
        complete &=
            append(cautions, json_string("The times of these files suggest another order."));
    return json_if(complete, cautions);
}

json_t *json_saved_histograms(const struct saved_histograms *saved, bool in_depth)
{
    static const struct {
        const char *name;
        const char *text;
    } orders[] = {
        [ORDER_BY_NUMBERS] = {"numbers", "ordered by the numbers in the names"},
        [ORDER_BY_TIMES] = {"times", "ordered by the times of the files"},
        [ORDER_AS_GIVEN] = {"given", "in the order given"},
        [ORDER_UNKNOWN] = {"unknown", "in the order given, which may be wrong"},
    };
    const struct json_member members[] = {
        {"file_count", json_integer((json_int_t)saved->file_count)},
        {"order", json_string(orders[saved->order.basis].name)},
        {"order_text", json_string(orders[saved->order.basis].text)},
        {"cautions", json_cautions(saved)},
        {"several_processes", json_boolean(saved->several_processes)},
    };
    return json_merged(json_classes(saved->files, &saved->classes, in_depth),
                       JSON_OBJECT_OF(members));
}
