/* A concurrent collection of the young generation, told as the pause that would do its work. */
#ifndef WHATIF_FIT_CYCLE_AS_PAUSE_H
#define WHATIF_FIT_CYCLE_AS_PAUSE_H

#include "jvm/collection.h"

/* Starts as all zeros. */
struct cycle_memory {
    int64_t survivors;
};

/*
 * Rewrites `collection` without what was allocated while the cycle ran, and without the garbage
 * that it left in pages. False, and no change, unless the log gives the cycle's figures.
 */
bool cycle_as_pause(gclog_pause *pause, struct collection *collection, struct cycle_memory *memory,
                    const gclog_cycle *cycle);

#endif
