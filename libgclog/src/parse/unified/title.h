/* What the words after "Pause" mean, such as "Young (Mixed) (G1 Evacuation Pause)". */
#ifndef UNIFIED_TITLE_H
#define UNIFIED_TITLE_H

#include "parse/unified/decorators.h"

enum {
    MAX_NAME = 96,
    CACHED_TITLES = 16
};

struct pause_title {
    gclog_pause_kind kind;
    unsigned flags;
    gclog_collector collector; /* If only one collector has such pauses. */
    char name[MAX_NAME];
    char cause[MAX_NAME]; /* Empty if there is none. */
};

/* A log has a handful of titles, each of them many times. Starts zeroed. */
struct title_cache {
    size_t next;
    struct cached_title {
        size_t length;
        char text[2 * MAX_NAME];
        struct pause_title title;
    } entries[CACHED_TITLES];
};

/* The result lasts until the next call. Words that are new to us stay in the name. */
const struct pause_title *title_read(struct title_cache *cache, struct decorator_span text);

#endif
