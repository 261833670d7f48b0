/*
 * Turns the events of one run into collections. The live set, allocation and promotion are
 * computed here and nowhere else, so that SQL and every report agree.
 */
#ifndef JVM_INTERPRETER_H
#define JVM_INTERPRETER_H

#include "jvm/collection.h"
#include "jvm/traits.h"

/* The types of event that it reads, as bits. */
#define INTERPRETED_EVENTS                                                                         \
    (1u << GCLOG_EVENT_PAUSE | 1u << GCLOG_EVENT_CYCLE | 1u << GCLOG_EVENT_CONCURRENT_PHASE |      \
     1u << GCLOG_EVENT_SAMPLE | 1u << GCLOG_EVENT_NOTICE | 1u << GCLOG_EVENT_GAP)

enum {
    COLLECTOR_MEMO_WORDS = 10
};

/* All that it remembers from one event to the next. It holds no pointer, and so can be saved. */
struct interpreter_memory {
    struct occupancy last; /* Unknown where log is missing. */
    int64_t last_ns;
    int64_t memo[COLLECTOR_MEMO_WORDS]; /* The collector's own. It starts as zeros. */
};

struct interpreter {
    const gclog_jvm *jvm;
    struct collector_traits traits;
    size_t cause_hint;
    struct interpreter_memory memory;
};

/* `jvm` must outlive it. `start_ns` is when the log begins, which may be unknown. */
void interpreter_init(struct interpreter *interpreter, const gclog_jvm *jvm, int64_t start_ns);

/*
 * Takes each event of the run in the order of a replay, gaps too, with region counts converted to
 * bytes. False if the event is no step of a collection; every pause is one.
 */
bool interpret(struct interpreter *interpreter, const gclog_event *event,
               struct collection *collection);

#endif
