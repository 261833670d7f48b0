/*
 * A full collection leaves the start of old where it is, garbage and all, if moving it would gain
 * little. Now and then it moves everything, so that this garbage does not stay for ever.
 */
#include "simulator/heap/trace.h"
#include "simulator/parallel/parallel_heap.h"

enum {
    FIRST_THOROUGH_COLLECTION = 3, /* Before the rework. */
    MOST_LAX_IN_A_ROW = 20,
    DEAD_SPACE_PERCENT = 5 /* Since the rework. */
};

static double bell_curve(double density)
{
    static const double middle = 0.5, width = 0.8;
    double distance = (density - middle) / width;
    return exp(-distance * distance / 2) / (width * sqrt(2 * M_PI));
}

/* From 1% of an old generation that is empty or full to 10% of one that is half full. */
static double most_dead_bytes(const struct space *old)
{
    static const double least_share = 0.01;
    double capacity = (double)old->capacity;
    return capacity * (least_share + bell_curve((double)old->live / capacity) - bell_curve(1));
}

/* The garbage before the object from which on compacting frees the most for the work. */
static int64_t dead_before_best_start(const gclog_heap *heap, const struct space *old)
{
    static const double extra_cost_of_moving = 0.25;
    double limit = most_dead_bytes(old), best_yield = 0;
    int64_t best = 0, live_before = 0;
    for (const gclog_object *object = old->first; object; object = object->next) {
        if (object_is_unreached(heap, object))
            continue;
        int64_t dead_before = object->address - old->address - live_before;
        if ((double)dead_before > limit)
            break;
        live_before += object_bytes(object);
        double work = (double)old->live + extra_cost_of_moving * (double)(old->live - live_before);
        double yield = (double)(old->used - old->live - dead_before) / work;
        if (yield > best_yield) {
            best_yield = yield;
            best = dead_before;
        }
    }
    double whole_yield =
        (double)(old->used - old->live) / ((1 + extra_cost_of_moving) * (double)old->live);
    return best_yield > whole_yield ? best : 0;
}

int64_t parallel_dead_allowance(gclog_heap *heap, int64_t live_bytes, bool thorough)
{
    struct parallel_heap *parallel = heap->policy;
    const struct space *old = parallel->spaces.old;
    bool reworked = heap->config.jdk >= REWORKED_JDK;
    int64_t number = ++parallel->full_collections;
    bool due = number - parallel->last_thorough > MOST_LAX_IN_A_ROW ||
               (!reworked && number == FIRST_THOROUGH_COLLECTION);
    if (thorough || due || live_bytes > old->capacity || old->live == old->used) {
        parallel->last_thorough = number;
        return 0;
    }
    return reworked ? percent_of(old->capacity, DEAD_SPACE_PERCENT)
                    : dead_before_best_start(heap, old);
}
