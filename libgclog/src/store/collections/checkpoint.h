/* The interpreter's memory before a line, from which it can go on. */
#ifndef STORE_COLLECTIONS_CHECKPOINT_H
#define STORE_COLLECTIONS_CHECKPOINT_H

#include "jvm/interpreter.h"

enum {
    CHECKPOINT_LINES = 4096
};

/* It is stored as it lies in memory. That of another version, or byte order, has another hash. */
struct checkpoint {
    int64_t jvm_hash;
    struct interpreter_memory memory;
};

/* Of what the meaning of an event can depend on. The rest may change as a log grows. */
int64_t hash_of_jvm(const gclog_jvm *jvm);
/* The GCLOG_WANT bits of the events that stored collections are made of. */
unsigned events_to_interpret(const struct interpreter *interpreter);

static inline int64_t checkpoint_after(int64_t line)
{
    return (line / CHECKPOINT_LINES + 1) * CHECKPOINT_LINES;
}

#endif
