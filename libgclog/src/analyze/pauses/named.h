/* Tallies kept apart by an interned name: of phases, or of safepoint operations. */
#ifndef ANALYZE_PAUSES_NAMED_H
#define ANALYZE_PAUSES_NAMED_H

#include "analyze/stats/tally.h"

enum {
    MAX_NAMES = 256 /* Further ones are counted together. */
};

struct named_tally {
    const char *name;
    struct tally tally;
};

/* Starts zeroed. */
struct named_tallies {
    struct named_tally rows[MAX_NAMES];
    size_t count;
    size_t latest;
};

void named_add(struct named_tallies *named, const char *name, const gclog_event *event,
               int64_t duration_ns);
/* [{"name", and the keys of a tally}], the most time first. */
json_t *json_named(struct named_tallies *named, const gclog_run *run);

#endif
