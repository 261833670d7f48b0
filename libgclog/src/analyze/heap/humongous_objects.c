/* Humongous objects: how many come and go, how many stay, and what sizes they have. */
#include "analyze/analyzer.h"
#include "analyze/heap/lows.h"
#include "analyze/summary.h"
#include "base/jvm.h"

/* A climb is steady if this much more of it goes up than down, and matters from this size on. */
#define STEADY_SHARE 0.6
#define MATERIAL_HEAP_SHARE 0.02
/* Sizes are rounded up to this, so that they take few entries. Half a region is a multiple. */
#define SIZE_GRAIN (4 * KIB)

struct humongous {
    struct humongous_summary counts; /* The figures that need no working out. */
    int64_t previous_bytes;          /* What the last pause left; unknown after a gap. */
    struct time_series lows;
    struct time_series retained;
    struct time_series most; /* In depth only. */
    struct distribution requests;
    struct distribution objects;
};

static void release(void *state)
{
    struct humongous *humongous = state;
    time_series_free(&humongous->lows);
    time_series_free(&humongous->retained);
    time_series_free(&humongous->most);
    distribution_free(&humongous->requests);
    distribution_free(&humongous->objects);
}

static bool start(void *state, const struct analysis_setup *setup)
{
    struct humongous *humongous = state;
    struct humongous_summary *counts = &humongous->counts;
    counts->retained_bytes = counts->peak_bytes = counts->peak_retained_bytes = GCLOG_UNKNOWN;
    humongous->previous_bytes = begins_at_launch(setup) ? 0 : GCLOG_UNKNOWN;
    int64_t from_ns = setup->from_ns;
    size_t points = setup->series_points;
    return time_series_init(&humongous->lows, SERIES_OF_LEAST, from_ns, LOW_COUNT) &&
           time_series_init(&humongous->retained, SERIES_OF_LEAST, from_ns, points) &&
           (!setup->in_depth ||
            time_series_init(&humongous->most, SERIES_OF_MOST, from_ns, points));
}

static void observe_pause(struct humongous *humongous, const gclog_event *event, enum cause cause)
{
    struct humongous_summary *counts = &humongous->counts;
    const gclog_pause *pause = &event->pause;
    int64_t before = pause->humongous.before, after = pause->humongous.after;
    if (cause == CAUSE_HUMONGOUS)
        tally_add(&counts->pauses, event, pause->duration_ns);
    if (!gclog_known(before) || !gclog_known(after))
        return;
    /* Remark frees them too, and prints no region counts. */
    int64_t between = before - known_or(humongous->previous_bytes, before);
    counts->allocated_bytes += (double)max_i64(between, 0);
    counts->reclaimed_bytes += (double)(max_i64(-between, 0) + max_i64(before - after, 0));
    counts->retained_bytes = humongous->previous_bytes = after;
    counts->peak_bytes = max_i64(counts->peak_bytes, before);
    if (after > counts->peak_retained_bytes) {
        counts->peak_retained_bytes = after;
        counts->peak_retained = moment_of(event);
    }
    time_series_offer(&humongous->lows, event->clock_ns, after);
    time_series_offer(&humongous->retained, event->clock_ns, after);
    time_series_offer(&humongous->most, event->clock_ns, before);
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

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct humongous *humongous = state;
    if (event->type == GCLOG_EVENT_PAUSE)
        observe_pause(humongous, event, collection->cause);
    else if (event->type == GCLOG_EVENT_SAMPLE)
        observe_size(humongous, &event->sample);
    else if (event->type == GCLOG_EVENT_GAP)
        humongous->previous_bytes = GCLOG_UNKNOWN;
}

/* For each larger region size that this JVM allows, the share of the objects that it cures. */
static void find_cures(struct humongous_sizes *summarized, const struct distribution *sizes,
                       const struct summary *summary)
{
    int64_t region = max_i64(region_size(&summary->run->jvm), MIB), ordinary = 0;
    while (region <= summary->traits->largest_region_bytes / 2 && ordinary < sizes->count &&
           summarized->cure_count < MOST_REGION_SIZES) {
        region *= 2;
        ordinary = distribution_count_up_to(sizes, region / 2);
        summarized->cures[summarized->cure_count++] =
            (struct region_cure){region, 100 * (double)ordinary / (double)sizes->count};
    }
}

static void summarize_sizes(const struct humongous *humongous, struct summary *summary)
{
    /* Every pause lists the objects that it examines; only some requests are logged. */
    bool examined = humongous->objects.count > 0;
    const struct distribution *sizes = examined ? &humongous->objects : &humongous->requests;
    summary->humongous.sizes = (struct humongous_sizes){
        .count = sizes->count,
        .examined = examined,
        .min_bytes = distribution_percentile(sizes, 0),
        .median_bytes = distribution_percentile(sizes, 50),
        .max_bytes = distribution_percentile(sizes, 100),
    };
    find_cures(&summary->humongous.sizes, sizes, summary);
}

static void summarize_trend(struct humongous *humongous, struct summary *summary)
{
    struct humongous_summary *trend = &summary->humongous;
    const struct heap_summary *heap = &summary->heap;
    struct slope slope = slope_of_lows(time_series_steps(&humongous->lows, summary->to_ns));
    double size = known_or_nan(known_or(heap->max_bytes, heap->committed_bytes));
    trend->retained_percent_of_heap = 100 * ratio(known_or_nan(trend->retained_bytes), size);
    trend->peak_percent_of_heap = 100 * ratio(known_or_nan(trend->peak_bytes), size);
    trend->growth_bytes_per_s = slope.bytes_per_s;
    trend->growing = slope.rising_share >= STEADY_SHARE && slope.still_rising &&
                     slope.bytes_per_s * covered_s(summary) >= MATERIAL_HEAP_SHARE * size;
    trend->fills_heap_in_s =
        trend->growing ? (size - known_or_nan(heap->after_bytes)) / slope.bytes_per_s : NAN;
}

static bool summarize(void *state, struct summary *summary)
{
    struct humongous *humongous = state;
    struct humongous_summary *objects = &summary->humongous;
    if (!distribution_settle(&humongous->requests) || !distribution_settle(&humongous->objects))
        return false;
    *objects = humongous->counts;
    if (gclog_known(objects->retained_bytes))
        objects->least_retained_bytes = time_series_steps(&humongous->retained, summary->to_ns);
    else
        objects->allocated_bytes = objects->reclaimed_bytes = NAN;
    objects->most_bytes = time_series_steps(&humongous->most, summary->to_ns);
    objects->percent_of_allocation =
        100 *
        ratio(objects->allocated_bytes, fmax(summary->allocation.bytes, objects->allocated_bytes));
    summarize_trend(humongous, summary);
    summarize_sizes(humongous, summary);
    return true;
}

const struct analyzer humongous_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_SAMPLE) |
              GCLOG_WANT(GCLOG_EVENT_GAP),
    .state_size = sizeof(struct humongous),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
