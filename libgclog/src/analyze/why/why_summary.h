/* What stopped the application, and why that took longer than usual. docs/why.md has the method. */
#ifndef ANALYZE_WHY_WHY_SUMMARY_H
#define ANALYZE_WHY_WHY_SUMMARY_H

#include "analyze/prose.h"
#include "analyze/why/stop_groups.h"

/* The time that went to one cause. */
struct loss {
    enum stop_cause cause;
    double lost_ns;
    int64_t count;            /* Of the stops that it took a good part of. */
    struct placed_stop worst; /* The one that lost the most to it. */
    double worst_lost_ns;
    bool typical; /* `worst` is instead one of the many that together lost the most. */
    struct prose evidence;
    struct prose advice;
};

/* What took most of some time, and its share. `loss` is NULL if there is no such time. */
struct main_loss {
    const struct loss *loss;
    double share;
};

struct explained_stop {
    struct placed_stop placed;
    struct explanation explanation;
};

struct why_summary {
    struct prose summary;
    struct prose caveat; /* What the log could not have shown. */
    double stopped_ns;
    double lost_ns;
    const struct loss *losses; /* The largest first. */
    size_t loss_count;
    const struct explained_stop *longest; /* The longest first. */
    size_t longest_count;
    const struct explained_stop *nearby; /* A long stop just outside a window, or NULL. */
    /* For each kind, in the whole run. */
    const struct stop *usual;
    const int64_t *usual_counts;
    enum stop_kind commonest;     /* Of the kinds of pause. */
    struct main_loss long_pauses; /* Of those that no other finding accounts for. */
    struct main_loss slow_pauses; /* Of all the time of the commonest, if it is slow as a rule. */
};

#endif
