/* A run's "heap", "allocation", "promotion" and "humongous". */
#include "serialize/parts.h"

static json_t *json_heap(const struct heap_summary *heap)
{
    const struct json_member members[] = {
        {"max_bytes", json_known(heap->max_bytes)},
        {"committed_bytes", json_known(heap->committed_bytes)},
        {"old_committed_bytes", json_known(heap->old_committed_bytes)},
        {"peak_bytes", json_known(heap->peak_bytes)},
        {"after_bytes", json_known(heap->after_bytes)},
        {"after_bytes_series", json_steps(heap->least_after_bytes, 1)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_rate(const struct rate_summary *rate)
{
    const struct json_member members[] = {
        {"bytes", json_whole(rate->bytes)},
        {"bytes_per_s", json_whole(rate->bytes_per_s)},
        {"estimated", rate->count ? json_boolean(rate->estimated) : json_null()},
        {"bytes_per_s_series", json_steps(rate->series, 1)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_thresholds(const struct promotion_summary *promotion)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (int age = 0; complete && age <= GCLOG_MAX_AGE; age++)
        if (promotion->threshold_counts[age])
            complete = append(rows, json_pack("{si sI}", "threshold", age, "count",
                                              (json_int_t)promotion->threshold_counts[age]));
    return json_if(complete, rows);
}

static json_t *json_age(const void *first, const void *item)
{
    const struct age_summary *age = item;
    const struct json_member members[] = {
        {"age", json_integer(age - (const struct age_summary *)first + 1)},
        {"mean_bytes", json_whole(age->mean_bytes)},
        {"survival_percent", json_figure(age->survival_percent)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_promotion(const struct summary *summary)
{
    const struct promotion_summary *promotion = &summary->promotion;
    json_t *largest = json_null();
    if (promotion->largest_bytes > 0)
        largest = json_merged(json_pack("{sI}", "bytes", (json_int_t)promotion->largest_bytes),
                              json_moment(summary->run, promotion->largest));
    const struct json_member members[] = {
        {"percent_of_allocation", json_figure(promotion->percent_of_allocation)},
        {"measured_count", json_integer(promotion->rate.count)},
        {"unmeasured_count", json_integer(promotion->unmeasured_count)},
        {"unmeasured_bytes_estimate", json_whole(promotion->unmeasured_bytes_estimate)},
        {"old_growth_bytes", json_known(promotion->old_growth_bytes)},
        {"largest", largest},
        {"survivor_overflow_percent", json_figure(promotion->survivor_overflow_percent)},
        {"max_tenuring_threshold", json_known(promotion->max_tenuring_threshold)},
        {"tenuring_thresholds", json_thresholds(promotion)},
    };
    json_t *object = json_merged(json_rate(&promotion->rate), JSON_OBJECT_OF(members));
    return json_if(
        !(summary->in_depth & GCLOG_TOPIC_PROMOTION) ||
            put(object, "ages",
                JSON_ITEMS(promotion->ages, promotion->age_count, json_age, promotion->ages)),
        object);
}

static json_t *json_cure(const void *context, const void *item)
{
    (void)context;
    const struct region_cure *cure = item;
    return json_pack("{sI sf}", "region_bytes", (json_int_t)cure->region_bytes, "ordinary_percent",
                     cure->ordinary_percent);
}

static json_t *json_sizes(const struct humongous_sizes *sizes)
{
    if (sizes->count == 0)
        return json_null();
    const struct json_member members[] = {
        {"source", json_string(sizes->examined ? "objects" : "requests")},
        {"count", json_integer(sizes->count)},
        {"min_bytes", json_whole(sizes->min_bytes)},
        {"median_bytes", json_whole(sizes->median_bytes)},
        {"max_bytes", json_whole(sizes->max_bytes)},
        {"region_sizes", JSON_ITEMS(sizes->cures, sizes->cure_count, json_cure, NULL)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_humongous(const struct summary *summary)
{
    const struct humongous_summary *humongous = &summary->humongous;
    const struct json_member members[] = {
        {"retained_percent_of_heap", json_figure(humongous->retained_percent_of_heap)},
        {"peak_percent_of_heap", json_figure(humongous->peak_percent_of_heap)},
        {"growth_bytes_per_s", json_whole(humongous->growth_bytes_per_s)},
        {"growing",
         isnan(humongous->growth_bytes_per_s) ? json_null() : json_boolean(humongous->growing)},
        {"fills_heap_in_s", json_figure(humongous->fills_heap_in_s)},
        {"retained_bytes", json_known(humongous->retained_bytes)},
        {"peak_bytes", json_known(humongous->peak_bytes)},
        {"peak_retained_bytes", json_known(humongous->peak_retained_bytes)},
        {"peak_retained_at", humongous->peak_retained_bytes > 0
                                 ? json_moment(summary->run, humongous->peak_retained)
                                 : json_null()},
        {"allocated_bytes", json_whole(humongous->allocated_bytes)},
        {"reclaimed_bytes", json_whole(humongous->reclaimed_bytes)},
        {"percent_of_allocation", json_figure(humongous->percent_of_allocation)},
        {"pauses", json_tally(summary->run, &humongous->pauses)},
        {"sizes", json_sizes(&humongous->sizes)},
        {"retained_bytes_series", json_steps(humongous->least_retained_bytes, 1)},
    };
    json_t *object = JSON_OBJECT_OF(members);
    return json_if(!(summary->in_depth & GCLOG_TOPIC_HUMONGOUS) ||
                       put(object, "peak_bytes_series", json_steps(humongous->most_bytes, 1)),
                   object);
}

json_t *json_heap_keys(const struct summary *summary)
{
    const struct json_member members[] = {
        {"heap", json_heap(&summary->heap)},
        {"allocation", json_rate(&summary->allocation)},
        {"promotion", json_promotion(summary)},
        {"humongous", json_humongous(summary)},
    };
    return JSON_OBJECT_OF(members);
}
