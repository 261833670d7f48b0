/* A rule reads what the other analyzers have summarized, and may make one finding of it. */
#ifndef ANALYZE_FINDINGS_FINDING_RULE_H
#define ANALYZE_FINDINGS_FINDING_RULE_H

#include "analyze/summary.h"
#include "jvm/advice.h"

#include <inttypes.h>

#define LONG_PAUSE_MS 1000
#define FOLLOWS_FROM_THE_HEAP "This follows from the full heap: mend that first."

struct finding_rule {
    const char *id;
    enum severity (*judge)(struct finding *finding, const struct summary *run);
};

/* Each table ends with a rule without an id. Among equally severe findings, the earlier leads. */
extern const struct finding_rule memory_findings[];
extern const struct finding_rule allocation_findings[];
extern const struct finding_rule collector_findings[];
extern const struct finding_rule latency_findings[];
extern const struct finding_rule logging_findings[];

/* Adds what this JVM offers, if anything, to the advice. */
void advise(struct finding *finding, const struct summary *run, enum advice advice);
bool has_advice(const struct summary *run, enum advice advice);
/* Gives a tally as the evidence, such as "3 stalls took 2 s", and points to its worst case. */
void cite(struct finding *finding, const struct tally *tally, const char *noun);
/* The part of the run's time that a tally takes up, from 0 to 1; NAN without a clock. */
double time_share(const struct summary *run, const struct tally *tally);
/* Whether an area leaks, or did until it ran out. */
bool leaks(const struct area_summary *area);
/* Whether the heap ran out or a leak has nearly filled it, so that no tuning would help. */
bool heap_is_the_cause(const struct summary *run);

static inline const struct area_summary *heap_of(const struct summary *run)
{
    return &run->memory.areas[AREA_HEAP];
}

static inline const struct area_summary *metaspace_of(const struct summary *run)
{
    return &run->memory.areas[AREA_METASPACE];
}

#endif
