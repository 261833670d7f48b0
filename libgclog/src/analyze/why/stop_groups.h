/*
 * Any number of stops in bounded memory: those of like kind, length and make-up share a group. What
 * is usual is known only at the end of a run, and a group is then explained by its mean.
 */
#ifndef ANALYZE_WHY_STOP_GROUPS_H
#define ANALYZE_WHY_STOP_GROUPS_H

#include "analyze/why/stop.h"

/* One stop, and where to find it. */
struct placed_stop {
    struct stop stop;
    struct moment moment;
    const char *name;  /* Of the pause, the operation or the stall. May be NULL, as may the next. */
    const char *cause; /* As printed. */
    enum cause trigger;
};

struct stop_group {
    uint32_t key;
    double count; /* In the whole run. */
    double sums[FIGURE_COUNT];
    /* In the part that is looked at, where a stop counts for the share of it that lies inside. */
    int64_t chosen_count;
    double chosen_weight;
    double chosen_sums[FIGURE_COUNT];
    struct placed_stop longest;
    bool is_long; /* By the standard of the finding on long pauses. */
};

/* Starts zeroed. */
struct stop_groups {
    struct stop_group *groups;
    size_t count;
    size_t capacity;
    uint32_t *slots; /* A hash table of places, counted from 1. */
    size_t slot_count;
    bool failed;
};

/* `share` is how much of the stop lies in the part that is looked at, from 0 to 1. */
void stop_groups_add(struct stop_groups *groups, const struct placed_stop *stop, double share,
                     bool is_long);
void stop_groups_free(struct stop_groups *groups);

/* Fills in the usual stop of each kind, and their counts. Returns the commonest kind of pause. */
enum stop_kind find_usual_stops(struct stop usual[STOP_KIND_COUNT], int64_t counts[STOP_KIND_COUNT],
                                const struct stop_groups *groups);
/* Of its stops in the part that is looked at, of which it must have some. */
struct stop mean_of_chosen(const struct stop_group *group);

#endif
