/* What is known of a collector. Each has a file in collectors/, and a row in traits.c. */
#ifndef JVM_TRAITS_H
#define JVM_TRAITS_H

#include "jvm/collection.h"

/* A figure, and the range in which it is likely to lie. */
struct estimate {
    double low;
    double likely;
    double high;
};

struct advice_row;
struct interpreter;

struct collector_traits {
    const char *name; /* As people write it. */

    /* Completes what every collector's pause means. */
    void (*read_pause)(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection);
    /* Optional. Given all other events; true if it made a step of a collection of this one. */
    bool (*read_other)(struct interpreter *interpreter, const gclog_event *event,
                       struct collection *collection);
    /* Optional. Changes the traits that depend on the JDK. */
    void (*adjust)(struct collector_traits *traits, const gclog_jvm *jvm);
    /* Optional. What differs from its JVM's usual advice: see advice.h. */
    const struct advice_row *advice;

    /* How it works. */
    bool frees_nothing;
    bool low_latency;              /* It moves objects while the application runs. */
    bool avoids_full_collections;  /* One means that its concurrent work came too late. */
    bool never_collects_fully;     /* So even its best figure for the live set holds garbage. */
    bool fixed_generations;        /* The old one has a size of its own. */
    bool adaptive_survivors;       /* It sizes them as it goes, and a full collection fills none. */
    bool old_fragments;            /* It frees the old generation without compacting it. */
    bool timer_waits_for_idleness; /* So its periodic collections hold up no work. */
    bool loads_no_classes;         /* So it has no metaspace. */
    int64_t largest_region_bytes;  /* 0 if it has no humongous objects. */

    /*
     * The share of the heap's limit that the live set reads when nothing more fits, after
     * `reserved_bytes`. A share over 1 allows for garbage that is squeezed out before the end.
     */
    struct estimate full_share;
    int64_t reserved_bytes;

    /* How it runs out of memory. */
    bool gives_up_after_one_full; /* And names the request. The others try a second. */
    bool gives_up_when_brimful;
    bool retries_after_young;         /* A young pause may come between the two. */
    bool last_resort_moves_humongous; /* It may make room, though it frees nothing. */

    /* What the briefest form of its log holds. */
    bool always_logs_pauses;
    bool logs_longest_pauses_only; /* Of each second or so, which leaves their total unknown. */
    bool allocation_needs_detail;
    bool logs_humongous; /* In detail. */
};

/* A collector that the log does not name has only what all stop-the-world pauses have in common. */
struct collector_traits traits_of(const gclog_jvm *jvm);

#endif
