/*
 * The parts of a report's JSON, which docs/report.schema.json describes. Each function returns a
 * new value, or NULL without memory.
 */
#ifndef SERIALIZE_PARTS_H
#define SERIALIZE_PARTS_H

#include "analyze/classes/saved_histograms.h"
#include "analyze/summary.h"
#include "base/json_values.h"

json_t *json_run(const struct summary *summary);
/* Its first keys: which JVM it is, and which part of its run. */
json_t *json_run_identity(const struct summary *summary);
json_t *json_saved_histograms(const struct saved_histograms *saved, bool in_depth);

json_t *json_health(const struct health *health);
json_t *json_why(const struct summary *summary);
json_t *json_memory(const struct summary *summary);
json_t *json_classes(const gclog_run *run, const struct class_summary *classes, bool in_depth);
json_t *json_timeline(const struct summary *summary);
/* These give several keys of a run. */
json_t *json_pause_keys(const struct summary *summary);
json_t *json_heap_keys(const struct summary *summary);

json_t *json_date(const gclog_run *run, struct moment moment);
/* {"time_s", "date", "file", "line"} */
json_t *json_moment(const gclog_run *run, struct moment moment);
/* {"count", "total_ms", "max_ms", "first", "worst"}, or null if it never happened. */
json_t *json_tally(const gclog_run *run, const struct tally *tally);
/* The values over `divisor`, whole if that is 1, with null for an empty step. */
json_t *json_steps(struct series_steps series, int64_t divisor);

/* An array with a value for each of `count` items. `context` is passed on. */
typedef json_t *(*item_serializer)(const void *context, const void *item);
json_t *json_items(const void *items, size_t count, size_t size, item_serializer serialize,
                   const void *context);
#define JSON_ITEMS(items, count, serialize, context)                                               \
    json_items(items, count, sizeof *(items), serialize, context)

#endif
