/* Why a collection began, in the same words for every collector. */
#ifndef JVM_CAUSE_H
#define JVM_CAUSE_H

#include <stdbool.h>
#include <stddef.h>

enum cause {
    CAUSE_UNKNOWN,    /* The log prints none. */
    CAUSE_ALLOCATION, /* The program needed room. */
    CAUSE_HUMONGOUS,
    CAUSE_HEURISTIC, /* The collector expected the heap to fill, or went on with a cycle. */
    CAUSE_PERIODIC,  /* The collector's own timer. */
    CAUSE_GC_LOCKER, /* It was put off while native code held an array. */
    CAUSE_METADATA,
    CAUSE_CODE_CACHE,
    CAUSE_EXPLICIT,   /* System.gc() */
    CAUSE_DIAGNOSTIC, /* A heap dump, a class histogram, jcmd or an agent. */
    CAUSE_OTHER       /* One that the table lacks. */
};

/* What a JVM means by the cause that it prints. */
struct printed_cause {
    const char *prefix;
    enum cause cause;
    bool names_request; /* As the cause of a full collection, it says that an allocation failed. */
    bool last_resort;   /* The JVM gives up if this collection makes no room. */
};

/* `text` may be NULL. `*hint` starts as 0, and remembers where the last search ended. */
const struct printed_cause *find_cause(const char *text, size_t *hint);
/* As SQL and JSON give it: "allocation", "explicit". NULL if it is unknown. */
const char *cause_name(enum cause cause);

/* Such a collection says nothing about how full the heap is. */
static inline bool is_requested(enum cause cause)
{
    return cause == CAUSE_EXPLICIT || cause == CAUSE_DIAGNOSTIC;
}

#endif
