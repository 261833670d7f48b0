/* What a census of class histograms shows. */
#ifndef ANALYZE_CLASSES_CLASS_SUMMARY_H
#define ANALYZE_CLASSES_CLASS_SUMMARY_H

#include "analyze/classes/growth.h"
#include "analyze/prose.h"
#include "jvm/type_name.h"

enum {
    MOST_SUSPECTS = 4
};

/* Starts zeroed. */
struct class_summary {
    const struct census *census; /* It may be empty. */
    gclog_histogram_kind basis;
    size_t compared;      /* The first so many of its histograms. */
    struct growth *types; /* All of the census's, as rank_types() orders them. */
    const struct growth *suspects[MOST_SUSPECTS];
    size_t suspect_count;
    char summary[2 * sizeof(struct type_name) + 2 * sizeof(struct prose)];
    struct prose advice;
};

/*
 * If the heap was `exhausted`, the histograms after the fullest show the unwinding, and are left
 * out. It frees what `classes` held. False without memory.
 */
bool summarize_census(struct class_summary *classes, const struct census *census,
                      gclog_histogram_kind basis, const gclog_jvm *jvm, bool exhausted);
void class_summary_free(struct class_summary *classes);

#endif
