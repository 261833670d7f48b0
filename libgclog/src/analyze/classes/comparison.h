/* The JSON and the sentences that say what a census shows. */
#ifndef ANALYZE_CLASSES_COMPARISON_H
#define ANALYZE_CLASSES_COMPARISON_H

#include "analyze/classes/census.h"

struct comparison {
    const struct scope *scope;
    const struct census *census; /* It may be empty. */
    gclog_histogram_kind kind;
    bool exhausted; /* The heap ran out, so the histograms after the fullest show the unwinding. */
};

json_t *describe_comparison(const struct comparison *comparison);

#endif
