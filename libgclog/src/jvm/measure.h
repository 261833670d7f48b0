/* The ways of measuring that collectors share. Each fills in a part of a collection. */
#ifndef JVM_MEASURE_H
#define JVM_MEASURE_H

#include "jvm/interpreter.h"

/* Serial and CMS leave one survivor space empty: a thirtieth of the heap, by default. */
#define SHARE_WITHOUT_A_SURVIVOR 0.967

/* All of the below, for a collector that stops the application and logs its generations. */
void measure_pause(struct interpreter *interpreter, const gclog_pause *pause,
                   struct collection *collection);
/* The same for one that has no generations, or whose pauses do not show what they promote. */
void measure_pause_without_promotion(struct interpreter *interpreter, const gclog_pause *pause,
                                     struct collection *collection);
/* After either, for a collector that sweeps the whole heap in the pause that ends its marking. */
void measure_final_sweep(const gclog_pause *pause, struct collection *collection);

/* The sizes of a pause whose generations are logged more finely than their sum. */
void measure_generations(const gclog_pause *pause, struct collection *collection);
/* The sizes of a step that gives the heap as a whole. */
void measure_heap(const gclog_pool *heap, struct collection *collection);
/* The live set by what a pause left, and whether it ends the marking of the old generation. */
void measure_live(const struct interpreter *interpreter, const gclog_pause *pause,
                  struct collection *collection);

/* What the heap grew by since the last step that had sizes, or unknown. */
int64_t heap_growth(const struct interpreter *interpreter, const struct collection *collection);
/* Records what was allocated since that step, and makes this one the last. It must have sizes. */
void measure_allocation(struct interpreter *interpreter, int64_t bytes,
                        struct collection *collection);

/* What a young pause that went well added to the old generation, or unknown. It may be negative. */
int64_t old_growth(const gclog_pause *pause, const struct collection *collection);
/* Promotion as that growth, and the survivor space, if the pause has collected. */
void measure_promotion(const struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection);

/* A collector's own memory, as a struct of int64_t members. */
#define MEMO_OF(interpreter, type) ((type *)(interpreter)->memory.memo)
#define ASSERT_FITS_MEMO(type)                                                                     \
    _Static_assert(sizeof(type) <= COLLECTOR_MEMO_WORDS * sizeof(int64_t), "memo is too small")

#endif
