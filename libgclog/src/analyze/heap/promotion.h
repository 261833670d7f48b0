/* Promotion: what young collections move to the old generation, and how full survivors get. */
#ifndef ANALYZE_HEAP_PROMOTION_H
#define ANALYZE_HEAP_PROMOTION_H

#include "analyze/heap/change.h"
#include "analyze/heap/rate.h"

struct promotion {
    const struct scope *scope;
    struct rate rate;
    bool estimated;
    /* Since the last collection that could promote. */
    struct interval pending;
    /* Of the collections whose promotion and allocation are both known. */
    double compared_promoted;
    double compared_allocated;
    double unmeasured_allocated; /* Before collections whose promotion the log does not show. */
    int64_t unmeasured_count;
    int64_t largest_bytes;
    struct moment largest;
    int64_t first_old_bytes;
    int64_t last_old_bytes;
    int64_t sampled_old_bytes;
    int64_t owed_bytes;
    int64_t survivor_count; /* Collections that show how full the survivor space is. */
    int64_t overflow_count;
    int64_t threshold_counts[GCLOG_MAX_AGE + 1];
    int64_t max_threshold;
};

bool promotion_init(struct promotion *promotion, const struct scope *scope);
void promotion_free(struct promotion *promotion);
void promotion_break(struct promotion *promotion);
/* `allocated` is the interval that the change ends. */
void promotion_add(struct promotion *promotion, const gclog_event *event,
                   const struct heap_change *change, struct interval allocated);
/* Generational Shenandoah shows only the size of the old generation after each cycle. */
void promotion_add_old_sample(struct promotion *promotion, const gclog_event *event);
json_t *json_promotion(const struct promotion *promotion, bool allocation_known);

#endif
