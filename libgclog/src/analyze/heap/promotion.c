#include "analyze/heap/promotion.h"

#include "base/common.h"

/* Copying leaves a little unused at the end of a space that has overflowed. */
#define FULL_SURVIVOR_PERCENT 97

static const struct interval nothing_yet = {GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};

bool promotion_init(struct promotion *promotion, const struct scope *scope)
{
    *promotion = (struct promotion){
        .scope = scope,
        .pending = nothing_yet,
        .first_old_bytes = GCLOG_UNKNOWN,
        .last_old_bytes = GCLOG_UNKNOWN,
        .sampled_old_bytes = GCLOG_UNKNOWN,
        .max_threshold = GCLOG_UNKNOWN,
    };
    return step_series_init(&promotion->rate.series, scope);
}

void promotion_free(struct promotion *promotion)
{
    step_series_free(&promotion->rate.series);
}

void promotion_break(struct promotion *promotion)
{
    promotion->pending = nothing_yet;
    promotion->sampled_old_bytes = GCLOG_UNKNOWN;
}

static void extend_pending(struct promotion *promotion, struct interval allocated)
{
    struct interval *pending = &promotion->pending;
    if (!gclog_known(allocated.bytes))
        return;
    if (gclog_known(pending->bytes))
        *pending =
            (struct interval){pending->from_ns, allocated.to_ns, pending->bytes + allocated.bytes};
    else
        *pending = allocated;
}

/* A collection of the young generation has ended, having promoted `bytes`, if that is known. */
static void close_pending(struct promotion *promotion, const gclog_event *event, int64_t bytes)
{
    struct interval pending = promotion->pending;
    promotion->pending = nothing_yet;
    if (!gclog_known(bytes)) {
        promotion->unmeasured_count++;
        promotion->unmeasured_allocated += (double)known_or(pending.bytes, 0);
        promotion->rate.timed_ns += (double)length_of(pending);
        return;
    }
    rate_add(&promotion->rate, (struct interval){pending.from_ns, pending.to_ns, bytes});
    bool inflated =
        event->type == GCLOG_EVENT_PAUSE && event->pause.flags & GCLOG_EVACUATION_FAILED;
    /* A region that G1 fails to evacuate becomes old, garbage and all. */
    promotion->estimated |= inflated;
    if (gclog_known(pending.bytes) && !inflated) {
        promotion->compared_promoted += (double)bytes;
        promotion->compared_allocated += (double)pending.bytes;
    }
    if (bytes > promotion->largest_bytes) {
        promotion->largest_bytes = bytes;
        promotion->largest = moment_of(event);
    }
}

/*
 * Before unified logging, G1's old pool is the heap less young: it holds the humongous objects,
 * and the rounding of survivors to regions and of figures such as "12.3G". A fall within that
 * rounding is owed by the next rise; a larger one is eager reclaim.
 */
static int64_t promoted_by_legacy_g1(struct promotion *promotion, const struct heap_change *change,
                                     int64_t growth)
{
    int64_t rounding = change->before.total >= 10 * GIB ? GIB / 10 : 0;
    int64_t region = known_or(promotion->scope->run->jvm.region_bytes, MIB);
    promotion->estimated = true;
    if (growth < -(rounding + region))
        return GCLOG_UNKNOWN;
    growth -= promotion->owed_bytes;
    promotion->owed_bytes = min_i64(max_i64(-growth, 0), rounding + region);
    return max_i64(growth, 0);
}

static int64_t promoted_by(struct promotion *promotion, const gclog_pause *pause,
                           const struct heap_change *change)
{
    const gclog_jvm *jvm = &promotion->scope->run->jvm;
    int64_t growth = known_difference(change->after.old, change->before.old);
    if (pause->kind != GCLOG_PAUSE_YOUNG || !gclog_known(growth) ||
        pause->flags & GCLOG_PROMOTION_FAILED)
        return GCLOG_UNKNOWN;

    if (jvm->collector == GCLOG_G1 && jvm->format != GCLOG_FORMAT_UNIFIED)
        return promoted_by_legacy_g1(promotion, change, growth);
    /* From JDK 25, a young pause of G1 may also collect regions that failed to evacuate. */
    return growth < -2 * KIB ? GCLOG_UNKNOWN : max_i64(growth, 0);
}

static void note_threshold(struct promotion *promotion, int64_t threshold)
{
    if (threshold >= 0 && threshold <= GCLOG_MAX_AGE)
        promotion->threshold_counts[threshold]++;
}

static void note_survivors(struct promotion *promotion, const gclog_pause *pause)
{
    note_threshold(promotion, pause->tenuring_threshold);
    promotion->max_threshold = known_or(pause->max_tenuring_threshold, promotion->max_threshold);
    int64_t capacity = pause->survivor.capacity;
    int64_t used = known_or(pause->survivor.after, pause->young.after);
    /* All but Parallel aim at half of a survivor space, and print that as the desired size. */
    if (!gclog_known(capacity) && promotion->scope->run->jvm.collector != GCLOG_PARALLEL)
        capacity = known_sum(pause->desired_survivor_bytes, pause->desired_survivor_bytes);
    if (capacity <= 0 || !gclog_known(used))
        return;
    promotion->survivor_count++;
    promotion->overflow_count += used >= capacity / 100 * FULL_SURVIVOR_PERCENT;
}

static void add_pause(struct promotion *promotion, const gclog_event *event,
                      const struct heap_change *change)
{
    const gclog_pause *pause = &event->pause;
    if (!change->collected || promotion->scope->run->jvm.collector == GCLOG_SHENANDOAH)
        return;
    promotion->first_old_bytes = known_or(promotion->first_old_bytes, change->before.old);
    promotion->last_old_bytes = known_or(change->after.old, promotion->last_old_bytes);
    if (pause->kind != GCLOG_PAUSE_YOUNG)
        promotion->owed_bytes = 0;
    if (pause->kind != GCLOG_PAUSE_FULL)
        note_survivors(promotion, pause);
    close_pending(promotion, event, promoted_by(promotion, pause, change));
}

void promotion_add(struct promotion *promotion, const gclog_event *event,
                   const struct heap_change *change, struct interval allocated)
{
    extend_pending(promotion, allocated);
    if (event->type == GCLOG_EVENT_PAUSE) {
        add_pause(promotion, event, change);
    } else if (event->type == GCLOG_EVENT_CYCLE && gclog_known(event->cycle.promoted_bytes)) {
        note_threshold(promotion, event->cycle.tenuring_threshold);
        close_pending(promotion, event, event->cycle.promoted_bytes);
    }
}

void promotion_add_old_sample(struct promotion *promotion, const gclog_event *event)
{
    int64_t growth = known_difference(event->sample.bytes, promotion->sampled_old_bytes);
    promotion->sampled_old_bytes = event->sample.bytes;
    promotion->estimated = true;
    close_pending(promotion, event, growth >= 0 ? growth : GCLOG_UNKNOWN);
}

static json_t *describe_thresholds(const struct promotion *promotion)
{
    json_t *rows = json_array();
    bool complete = rows;
    for (int age = 0; complete && age <= GCLOG_MAX_AGE; age++)
        if (promotion->threshold_counts[age])
            complete = append(rows, json_pack("{si so}", "threshold", age, "count",
                                              json_integer(promotion->threshold_counts[age])));
    return json_if(complete, rows);
}

json_t *json_promotion(const struct promotion *promotion, bool allocation_known)
{
    const gclog_run *run = promotion->scope->run;
    double share = ratio(promotion->compared_promoted,
                         fmax(promotion->compared_allocated, promotion->compared_promoted));
    if (!allocation_known)
        share = NAN;
    double overflows = ratio((double)promotion->overflow_count, (double)promotion->survivor_count);
    const struct member members[] = {
        {"percent_of_allocation", json_figure(100 * share)},
        {"measured_count", json_integer(promotion->rate.count)},
        {"unmeasured_count", json_integer(promotion->unmeasured_count)},
        {"unmeasured_bytes_estimate", json_whole(share * promotion->unmeasured_allocated)},
        {"old_growth_bytes",
         json_known(known_difference(promotion->last_old_bytes, promotion->first_old_bytes))},
        {"largest",
         promotion->largest_bytes == 0
             ? json_null()
             : json_merged(json_pack("{so}", "bytes", json_integer(promotion->largest_bytes)),
                           json_moment(run, promotion->largest))},
        {"survivor_overflow_percent", json_figure(100 * overflows)},
        {"max_tenuring_threshold", json_known(promotion->max_threshold)},
        {"tenuring_thresholds", describe_thresholds(promotion)},
    };
    return json_merged(json_rate(&promotion->rate, promotion->estimated), JSON_OBJECT_OF(members));
}
