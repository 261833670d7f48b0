/* G1's humongous objects: how many come and go, how many stay, and what sizes they have. */
#include "analyze/cause.h"
#include "analyze/heap/lows.h"
#include "analyze/stats/distribution.h"
#include "analyze/stats/step_series.h"
#include "analyze/stats/tally.h"
#include "analyze/subjects.h"
#include "base/common.h"
#include "base/jvm.h"

#include <stdlib.h>

/* A climb is steady if this much more of it goes up than down, and matters from this size on. */
#define STEADY_SHARE 0.6
#define MATERIAL_HEAP_SHARE 0.02
/* Sizes are rounded up to this, so that they take few entries. Half a region is a multiple. */
#define SIZE_GRAIN (4 * KIB)

struct humongous {
    const struct scope *scope;
    struct cause_cache causes;
    struct tally pauses;
    int64_t retained_bytes;
    int64_t previous_bytes; /* The same, but unknown after a gap. */
    int64_t peak_bytes;
    int64_t peak_retained_bytes;
    struct moment peak_retained;
    double allocated_bytes;
    double reclaimed_bytes;
    struct lows lows;
    struct step_series retained;
    struct step_series most; /* In depth only. */
    struct distribution requests;
    struct distribution objects;
};

static void destroy(void *state)
{
    struct humongous *humongous = state;
    step_series_free(&humongous->retained);
    step_series_free(&humongous->most);
    distribution_free(&humongous->requests);
    distribution_free(&humongous->objects);
    free(humongous);
}

static void *create(const struct scope *scope)
{
    struct humongous *humongous = malloc(sizeof *humongous);
    if (!humongous)
        return NULL;
    *humongous = (struct humongous){
        .scope = scope,
        .retained_bytes = GCLOG_UNKNOWN,
        .previous_bytes = begins_at_launch(scope) ? 0 : GCLOG_UNKNOWN,
        .peak_bytes = GCLOG_UNKNOWN,
        .peak_retained_bytes = GCLOG_UNKNOWN,
    };
    lows_init(&humongous->lows, scope);
    if (step_series_init(&humongous->retained, scope) &&
        (!scope->in_depth || step_series_init(&humongous->most, scope)))
        return humongous;
    destroy(humongous);
    return NULL;
}

static void observe_pause(struct humongous *humongous, const gclog_event *event)
{
    const gclog_pause *pause = &event->pause;
    int64_t before = pause->humongous.before, after = pause->humongous.after;
    if (cause_class_of(&humongous->causes, pause->cause) == CAUSE_HUMONGOUS)
        tally_add(&humongous->pauses, event, pause->duration_ns);
    if (!gclog_known(before) || !gclog_known(after))
        return;
    /* Remark frees them too, and prints no region counts. */
    int64_t between = before - known_or(humongous->previous_bytes, before);
    humongous->allocated_bytes += (double)max_i64(between, 0);
    humongous->reclaimed_bytes += (double)(max_i64(-between, 0) + max_i64(before - after, 0));
    humongous->retained_bytes = humongous->previous_bytes = after;
    humongous->peak_bytes = max_i64(humongous->peak_bytes, before);
    if (after > humongous->peak_retained_bytes) {
        humongous->peak_retained_bytes = after;
        humongous->peak_retained = moment_of(event);
    }
    lows_add(&humongous->lows, event->clock_ns, after);
    step_series_keep_least(&humongous->retained, event->clock_ns, after);
    step_series_keep_most(&humongous->most, event->clock_ns, before);
}

static void observe_size(struct humongous *humongous, const gclog_sample *sample)
{
    if (sample->bytes <= 0)
        return;
    int64_t bytes = ((sample->bytes - 1) / SIZE_GRAIN + 1) * SIZE_GRAIN;
    if (sample->measure == GCLOG_HUMONGOUS_REQUEST)
        distribution_add(&humongous->requests, bytes);
    else if (sample->measure == GCLOG_HUMONGOUS_OBJECT)
        distribution_add(&humongous->objects, bytes);
}

static void observe(void *state, const gclog_event *event)
{
    struct humongous *humongous = state;
    if (event->type == GCLOG_EVENT_PAUSE)
        observe_pause(humongous, event);
    else if (event->type == GCLOG_EVENT_SAMPLE)
        observe_size(humongous, &event->sample);
    else if (event->type == GCLOG_EVENT_GAP)
        humongous->previous_bytes = GCLOG_UNKNOWN;
}

/* For each larger region size that this JDK allows, the share of the objects that it cures. */
static json_t *describe_region_sizes(const struct distribution *sizes, const gclog_jvm *jvm)
{
    int64_t largest = jvm->jdk >= 21 ? 512 * MIB : 32 * MIB, ordinary = 0;
    int64_t region = max_i64(region_size(jvm), MIB);
    json_t *rows = json_array();
    bool complete = rows;
    for (region *= 2; complete && region <= largest && ordinary < sizes->count; region *= 2) {
        ordinary = distribution_count_up_to(sizes, region / 2);
        complete = append(rows, json_pack("{so sf}", "region_bytes", json_integer(region),
                                          "ordinary_percent",
                                          100 * (double)ordinary / (double)sizes->count));
    }
    return json_if(complete, rows);
}

static json_t *describe_sizes(struct humongous *humongous)
{
    if (!distribution_settle(&humongous->requests) || !distribution_settle(&humongous->objects))
        return NULL;
    /* Every pause lists the objects that it examines; only some requests are logged. */
    bool examined = humongous->objects.count > 0;
    const struct distribution *sizes = examined ? &humongous->objects : &humongous->requests;
    if (sizes->count == 0)
        return json_null();
    const struct member members[] = {
        {"source", json_string(examined ? "objects" : "requests")},
        {"count", json_integer(sizes->count)},
        {"min_bytes", json_whole(distribution_percentile(sizes, 0))},
        {"median_bytes", json_whole(distribution_percentile(sizes, 50))},
        {"max_bytes", json_whole(distribution_percentile(sizes, 100))},
        {"region_sizes", describe_region_sizes(sizes, &humongous->scope->run->jvm)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *describe_trend(const struct humongous *humongous, const json_t *heap)
{
    struct slope slope = lows_slope(&humongous->lows);
    double limit = number_in(heap, "max_bytes");
    double size = isnan(limit) ? number_in(heap, "committed_bytes") : limit;
    double growth = slope.bytes_per_s * known_or_nan(humongous->scope->covered_ns) / NS_PER_S;
    bool growing = slope.rising_share >= STEADY_SHARE && slope.still_rising &&
                   growth >= MATERIAL_HEAP_SHARE * size;
    double room = size - number_in(heap, "after_bytes");
    const struct member members[] = {
        {"retained_percent_of_heap",
         json_figure(100 * ratio(known_or_nan(humongous->retained_bytes), size))},
        {"peak_percent_of_heap",
         json_figure(100 * ratio(known_or_nan(humongous->peak_bytes), size))},
        {"growth_bytes_per_s", json_whole(slope.bytes_per_s)},
        {"growing", isnan(slope.bytes_per_s) ? json_null() : json_boolean(growing)},
        {"fills_heap_in_s", json_figure(growing ? room / slope.bytes_per_s : NAN)},
    };
    return JSON_OBJECT_OF(members);
}

static bool describe(void *state, json_t *run)
{
    struct humongous *humongous = state;
    const gclog_run *source = humongous->scope->run;
    bool counted = gclog_known(humongous->retained_bytes);
    double allocated = counted ? humongous->allocated_bytes : NAN;
    double all_allocated = number_in(json_object_get(run, "allocation"), "bytes");
    const struct member members[] = {
        {"retained_bytes", json_known(humongous->retained_bytes)},
        {"peak_bytes", json_known(humongous->peak_bytes)},
        {"peak_retained_bytes", json_known(humongous->peak_retained_bytes)},
        {"peak_retained_at", humongous->peak_retained_bytes > 0
                                 ? json_moment(source, humongous->peak_retained)
                                 : json_null()},
        {"allocated_bytes", json_whole(allocated)},
        {"reclaimed_bytes", json_whole(counted ? humongous->reclaimed_bytes : NAN)},
        {"percent_of_allocation",
         json_figure(100 * ratio(allocated, fmax(all_allocated, allocated)))},
        {"pauses", json_tally(source, &humongous->pauses)},
        {"sizes", describe_sizes(humongous)},
        {"retained_bytes_series",
         counted ? json_step_series(&humongous->retained, 1) : json_array()},
    };
    json_t *object = json_merged(describe_trend(humongous, json_object_get(run, "heap")),
                                 JSON_OBJECT_OF(members));
    return put(run, "humongous", object) &&
           (!humongous->scope->in_depth ||
            put(object, "peak_bytes_series", json_step_series(&humongous->most, 1)));
}

const struct subject humongous_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_SAMPLE) |
              GCLOG_WANT(GCLOG_EVENT_GAP),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = destroy,
};
