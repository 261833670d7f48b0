/*
 * What an event means, in the same terms for every collector. A stop-the-world collection is one
 * of these. A concurrent collection is one for each of its steps, which share a GC id.
 */
#ifndef JVM_COLLECTION_H
#define JVM_COLLECTION_H

#include "jvm/cause.h"

#include <gclog/events.h>

/* The part of the heap that is collected. */
enum collection_scope {
    SCOPE_NONE, /* The collector frees nothing, or the log does not say. */
    SCOPE_YOUNG,
    SCOPE_MIXED, /* The young generation and some of the old. */
    SCOPE_OLD,   /* A step of a concurrent cycle of the old generation. */
    SCOPE_HEAP,  /* The same of the whole heap. */
    SCOPE_FULL   /* The whole heap, with the application stopped. */
};

/* Ways in which a collector falls behind. */
enum {
    FAILED_EVACUATION = 1 << 0,
    FAILED_PROMOTION = 1 << 1,
    FAILED_CONCURRENT_MODE = 1 << 2,
    FAILED_DEGENERATED = 1 << 3 /* A concurrent cycle was finished in a pause. */
};

/* Used bytes. The generations may be unknown. */
struct occupancy {
    int64_t total;
    int64_t young;
    int64_t old;
};

/* Bytes that were measured from one time to another. Any field may be unknown. */
struct timed_bytes {
    int64_t from_ns;
    int64_t to_ns;
    int64_t bytes;
};

/* Every int64_t is GCLOG_UNKNOWN where the log does not tell. */
struct collection {
    enum collection_scope scope;
    enum cause cause;
    unsigned failures;  /* FAILED_ bits. */
    bool names_request; /* These two are as in struct printed_cause. */
    bool last_resort;
    bool fills_permanent_generation; /* That is what was full, whatever the cause says. */
    bool principal;                  /* Of the steps that share a cause, the one to count. */
    bool repeats;                    /* It sums up steps that came before it. */
    int64_t end_ns;

    bool has_sizes; /* Both totals are known. */
    bool collected; /* `after` is what a collection left. */
    struct occupancy before;
    struct occupancy after;
    int64_t capacity_bytes;

    /* The most that can be alive. Unless it examined the old generation, much may be garbage. */
    int64_t live_bytes;
    bool examined_old;
    bool ends_marking; /* The collections that follow free what concurrent marking found dead. */
    int64_t metaspace_bytes;
    int64_t metaspace_committed_bytes;

    struct timed_bytes allocated; /* From the end of the last step that told it, to this one's. */
    bool allocation_estimated;

    bool promotes; /* It emptied the young generation, whether or not the log says how. */
    int64_t promoted_bytes;
    bool promotion_estimated;
    int64_t survivor_bytes; /* What it left in the survivor space. */
    int64_t survivor_capacity_bytes;
    int64_t tenuring_threshold;
};

/* As SQL and JSON give it: "young", "full". NULL for none. */
const char *scope_name(enum collection_scope scope);

/* Whether it adds to what the steps before it told. Sums over these are the run's totals. */
static inline bool has_own_figures(const struct collection *collection)
{
    return (collection->has_sizes && !collection->repeats) || collection->promotes ||
           gclog_known(collection->live_bytes) || gclog_known(collection->allocated.bytes);
}

#endif
