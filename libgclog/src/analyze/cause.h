/* What the printed cause of a collection says about the state of the heap. */
#ifndef ANALYZE_CAUSE_H
#define ANALYZE_CAUSE_H

#include <stddef.h>

enum cause_class {
    CAUSE_ORDINARY,   /* The collector's own decision, or no cause was printed. */
    CAUSE_EXPLICIT,   /* System.gc() */
    CAUSE_DIAGNOSTIC, /* A heap dump, a class histogram, jcmd or an agent. */
    CAUSE_METADATA,
    CAUSE_HUMONGOUS
};

enum {
    CACHED_CAUSES = 16
};

/* Starts zeroed. Replayed causes are interned, so a pointer identifies one. */
struct cause_cache {
    const char *causes[CACHED_CAUSES];
    enum cause_class classes[CACHED_CAUSES];
    size_t count;
};

enum cause_class cause_class_of(struct cause_cache *cache, const char *cause);

#endif
