/* A simulated heap that a test fills by hand, with a record of its pauses. */
#ifndef TESTS_SIMULATED_JVM_H
#define TESTS_SIMULATED_JVM_H

#include "support/support.h"

#include <gclog/collector.h>

enum {
    MAX_PAUSES = 64
};

struct jvm {
    gclog_heap *heap;
    int bytes;                           /* The type of byte[]. */
    gclog_collection pauses[MAX_PAUSES]; /* The latest, in a ring. */
    size_t pause_count;
};

/* `flags` are separated by spaces. */
gclog_status configure(gclog_heap_config *config, int64_t jdk, const char *flags,
                       gclog_error *error);
/* The heap starts out empty, without archived objects. */
void launch(struct jvm *jvm, int64_t jdk, const char *flags);
void launch_with(struct jvm *jvm, gclog_heap_config config);
/* Verifies the heap, and frees it. */
void quit(struct jvm *jvm);

/* Allocates one object and returns its handle, or -1 for an OutOfMemoryError. */
int keep(struct jvm *jvm, int64_t size);
const gclog_collection *from_last(const struct jvm *jvm, size_t back);
const gclog_collection *churn_until_pause(struct jvm *jvm);

#endif
