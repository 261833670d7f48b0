/* Tallies kept apart by an interned name: of phases, or of safepoint operations. */
#ifndef ANALYZE_PAUSES_NAMED_TALLIES_H
#define ANALYZE_PAUSES_NAMED_TALLIES_H

#include "analyze/stats/tally.h"

enum {
    MAX_NAMES = 256 /* Further ones are counted together. */
};

struct named_tally {
    const char *name;
    struct tally tally;
    size_t number; /* Of the names, in the order in which they first came. */
};

/* Starts zeroed. */
struct named_tallies {
    struct named_tally rows[MAX_NAMES];
    size_t count;
    size_t latest;
};

void named_add(struct named_tallies *named, const char *name, const gclog_event *event,
               int64_t duration_ns);

struct named_rows {
    const struct named_tally *rows;
    size_t count;
};

/* The most time first. They last until the next is added. */
struct named_rows named_rows_of(struct named_tallies *named);

#endif
