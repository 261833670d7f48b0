/* A rule reads what the other analyzers have summarized, and may make one finding of it. */
#ifndef ANALYZE_FINDINGS_FINDING_RULE_H
#define ANALYZE_FINDINGS_FINDING_RULE_H

#include "analyze/findings/symptoms.h"
#include "analyze/remedies.h"

#include <inttypes.h>

#define NOTICEABLE_MS 200
#define COSTLY_TIME_SHARE 0.02
#define CRITICAL_PAUSE_MS 30000
#define CRITICAL_THROUGHPUT_PERCENT 50

struct finding_rule {
    const char *id;
    enum severity (*judge)(struct finding *finding, const struct summary *run);
};

/* Each table ends with a rule without an id. Among equally severe findings, the earlier leads. */
extern const struct finding_rule memory_findings[];
extern const struct finding_rule allocation_findings[];
extern const struct finding_rule collector_findings[];
extern const struct finding_rule trigger_findings[];
extern const struct finding_rule sizing_findings[];
extern const struct finding_rule latency_findings[];
extern const struct finding_rule logging_findings[];

/* Adds what this JVM offers, if anything, to the advice. */
void advise(struct finding *finding, const struct summary *run, enum advice advice);
/* Gives a tally as the evidence, such as "3 stalls took 2 s", and points to its worst case. */
void cite(struct finding *finding, const struct tally *tally, const char *noun);
/* The part of the run's time that a tally takes up, from 0 to 1; NAN without a clock. */
double time_share(const struct summary *run, const struct tally *tally);
/* By what they cost: info if nobody would notice them. */
enum severity severity_of_pauses(const struct summary *run, const struct tally *tally);

#endif
