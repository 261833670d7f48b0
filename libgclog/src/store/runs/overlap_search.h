/* Finds where the first collection of one part may stand in another. */
#ifndef STORE_RUNS_OVERLAP_SEARCH_H
#define STORE_RUNS_OVERLAP_SEARCH_H

#include "store/runs/alignment.h"
#include "store/runs/part_index.h"

/* The keys of a match. Its `part_id` is the part that starts there. */
enum {
    MATCH_END_NS,
    MATCH_START_NS, /* Of that part. */
    MATCH_ROW,      /* In the other. */
    MATCH_LIKELIHOOD
};

/* Fills `matches`, the earliest first. Each collection is read at most once. */
gclog_status find_matches(struct part_index *matches, struct collection_cursor *cursor,
                          gclog_error *error);

#endif
