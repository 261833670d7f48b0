/* Adds up what collections allocated and promoted, and how full they left the survivor space. */
#include "analyze/analyzer.h"
#include "analyze/heap/promotion_interval.h"
#include "analyze/summary.h"
#include "jvm/interpreter.h"

/* Copying leaves a little unused at the end of a space that has overflowed. */
#define FULL_SURVIVOR_PERCENT 97

struct rate {
    int64_t count;
    double bytes;
    double timed_bytes; /* Of the intervals whose length is known. */
    double timed_ns;
    bool estimated;
    struct time_series series;
};

struct rates {
    struct rate allocation;
    struct rate promotion;
    struct promotion_summary counts; /* The figures that need no working out. */
    struct timed_bytes pending;      /* Allocated since the last collection that could promote. */
    /* Of the collections whose promotion and allocation are both known. */
    double compared_promoted;
    double compared_allocated;
    double unmeasured_allocated; /* Before collections whose promotion the log does not show. */
    int64_t first_old_bytes;
    int64_t last_old_bytes;
    int64_t survivor_count; /* Collections that show how full the survivor space is. */
    int64_t overflow_count;
};

static bool start(void *state, const struct analysis_setup *setup)
{
    struct rates *rates = state;
    rates->pending = NOTHING_ALLOCATED;
    rates->first_old_bytes = rates->last_old_bytes = GCLOG_UNKNOWN;
    rates->counts.max_tenuring_threshold = GCLOG_UNKNOWN;
    return time_series_init(&rates->allocation.series, SERIES_OF_RATES, setup->from_ns,
                            setup->series_points) &&
           time_series_init(&rates->promotion.series, SERIES_OF_RATES, setup->from_ns,
                            setup->series_points);
}

static void rate_add(struct rate *rate, struct timed_bytes interval, bool estimated)
{
    rate->count++;
    rate->bytes += (double)interval.bytes;
    rate->estimated |= estimated;
    if (!gclog_known(interval.from_ns) || !gclog_known(interval.to_ns))
        return;
    rate->timed_bytes += (double)interval.bytes;
    rate->timed_ns += (double)interval_ns(interval);
    time_series_spread(&rate->series, interval.from_ns, interval.to_ns, interval.bytes);
}

static void note_promotion(struct rates *rates, const gclog_event *event,
                           const struct collection *collection, struct timed_bytes pending)
{
    int64_t bytes = collection->promoted_bytes;
    if (!gclog_known(bytes)) {
        rates->counts.unmeasured_count++;
        rates->unmeasured_allocated += (double)known_or(pending.bytes, 0);
        rates->promotion.timed_ns += (double)interval_ns(pending);
        return;
    }
    rate_add(&rates->promotion, (struct timed_bytes){pending.from_ns, pending.to_ns, bytes},
             collection->promotion_estimated);
    if (gclog_known(pending.bytes) && !(collection->failures & FAILED_EVACUATION)) {
        rates->compared_promoted += (double)bytes;
        rates->compared_allocated += (double)pending.bytes;
    }
    if (bytes > rates->counts.largest_bytes) {
        rates->counts.largest_bytes = bytes;
        rates->counts.largest = moment_of(event);
    }
}

static void note_generations(struct rates *rates, const gclog_event *event,
                             const struct collection *collection)
{
    struct promotion_summary *counts = &rates->counts;
    rates->first_old_bytes = known_or(rates->first_old_bytes, collection->before.old);
    rates->last_old_bytes = known_or(collection->after.old, rates->last_old_bytes);
    if (collection->tenuring_threshold >= 0 && collection->tenuring_threshold <= GCLOG_MAX_AGE)
        counts->threshold_counts[collection->tenuring_threshold]++;
    if (event->type == GCLOG_EVENT_PAUSE && collection->scope != SCOPE_FULL)
        counts->max_tenuring_threshold =
            known_or(event->pause.max_tenuring_threshold, counts->max_tenuring_threshold);
    int64_t capacity = collection->survivor_capacity_bytes, used = collection->survivor_bytes;
    if (capacity <= 0 || !gclog_known(used))
        return;
    rates->survivor_count++;
    rates->overflow_count += used >= capacity / 100 * FULL_SURVIVOR_PERCENT;
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct rates *rates = state;
    if (event->type == GCLOG_EVENT_GAP)
        rates->pending = NOTHING_ALLOCATED;
    if (!collection)
        return;
    if (gclog_known(collection->allocated.bytes))
        rate_add(&rates->allocation, collection->allocated, collection->allocation_estimated);
    struct timed_bytes interval = promotion_interval(&rates->pending, collection);
    if (collection->promotes) {
        note_generations(rates, event, collection);
        note_promotion(rates, event, collection, interval);
    }
}

static struct rate_summary summarize_rate(struct rate *rate, int64_t to_ns)
{
    return (struct rate_summary){
        .count = rate->count,
        .bytes = rate->count ? rate->bytes : NAN,
        .bytes_per_s = rate->count ? ratio(rate->timed_bytes, rate->timed_ns / NS_PER_S) : NAN,
        .estimated = rate->estimated,
        .series = time_series_steps(&rate->series, to_ns),
    };
}

static bool summarize(void *state, struct summary *summary)
{
    struct rates *rates = state;
    struct promotion_summary *promotion = &summary->promotion;
    double share =
        ratio(rates->compared_promoted, fmax(rates->compared_allocated, rates->compared_promoted));
    summary->allocation = summarize_rate(&rates->allocation, summary->to_ns);
    *promotion = rates->counts;
    promotion->rate = summarize_rate(&rates->promotion, summary->to_ns);
    promotion->percent_of_allocation = 100 * share;
    promotion->unmeasured_bytes_estimate = share * rates->unmeasured_allocated;
    /* Or the rate would fall with each collection that hides what it promotes. */
    if (promotion->unmeasured_bytes_estimate > 0)
        promotion->rate.bytes_per_s +=
            ratio(promotion->unmeasured_bytes_estimate, rates->promotion.timed_ns / NS_PER_S);
    promotion->old_growth_bytes = known_difference(rates->last_old_bytes, rates->first_old_bytes);
    promotion->survivor_overflow_percent =
        100 * ratio((double)rates->overflow_count, (double)rates->survivor_count);
    return true;
}

static void release(void *state)
{
    struct rates *rates = state;
    time_series_free(&rates->allocation.series);
    time_series_free(&rates->promotion.series);
}

const struct analyzer rate_analyzer = {
    .wanted = INTERPRETED_EVENTS,
    .state_size = sizeof(struct rates),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
