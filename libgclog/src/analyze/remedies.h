/* What to try, chosen by what the run shows. Findings and the causes of stops share these. */
#ifndef ANALYZE_REMEDIES_H
#define ANALYZE_REMEDIES_H

#include "analyze/summary.h"
#include "jvm/advice.h"

#define FOLLOWS_FROM_THE_HEAP "This follows from the full heap: mend that first."

/* Adds what this JVM offers, if anything. */
void tell_advice(struct prose *advice, const struct summary *run, enum advice which);
bool has_advice(const struct summary *run, enum advice which);

/* Whether an area leaks, or did until it ran out. */
bool leaks(const struct area_summary *area);
/* Whether the heap ran out or a leak has nearly filled it, so that no tuning would help. */
bool heap_is_the_cause(const struct summary *run);
/* Whether a timer makes most of the calls of System.gc(), or the full collections without a cause.
 */
bool has_timed_requests(const struct summary *run);

/* A larger heap, as far as the machine has room. For a caller who knows that the heap is too small.
 */
void advise_more_heap(struct prose *advice, const struct summary *run);
/* For a collector that falls behind. */
void advise_headroom(struct prose *advice, const struct summary *run);
void advise_on_full_collections(struct prose *advice, const struct summary *run);
void advise_on_requests(struct prose *advice, const struct summary *run);
void advise_on_metadata(struct prose *advice, const struct summary *run);
/* For a safepoint that is not the collector's. `operation` may be NULL. */
void advise_on_operation(struct prose *advice, const struct summary *run, const char *operation);

static inline const struct area_summary *heap_of(const struct summary *run)
{
    return &run->memory.areas[AREA_HEAP];
}

static inline const struct area_summary *metaspace_of(const struct summary *run)
{
    return &run->memory.areas[AREA_METASPACE];
}

#endif
