/* Takes lines out of parts, with their rows, where another part has the same events. */
#ifndef STORE_RUNS_TRIMMING_H
#define STORE_RUNS_TRIMMING_H

#include "store/runs/sorting.h"

/* The place just before a line. HEAD_LINE and TAIL_LINE are the two ends of the part. */
struct cut_point {
    int64_t part_id;
    int64_t line;
    int64_t clock_ns;
    int64_t gc_id;
};

/*
 * Removes what lies between two places in a chain. What is left stays with its process, and so do
 * the events there that the other log may lack, in a part of their own. A part that is cut in two
 * keeps its id for the second half. The parts may move in memory.
 */
gclog_status remove_lines(struct ingest *ingest, enum overlap_kind kind, struct cut_point from,
                          struct cut_point to, gclog_error *error);

#endif
