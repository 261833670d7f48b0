/* A rule reads what the other subjects wrote about a run, and may make one finding of it. */
#ifndef ANALYZE_FINDINGS_RULE_H
#define ANALYZE_FINDINGS_RULE_H

#include "analyze/json.h"
#include "base/jvm.h"

#define LONG_PAUSE_MS 1000
#define FOLLOWS_FROM_THE_HEAP "This follows from the full heap: mend that first."

/* The parts of a run's object. One that is absent or null reads as unknown throughout. */
struct facts {
    const gclog_jvm *jvm;
    const json_t *run;
    const json_t *pauses;
    const json_t *heap;
    const json_t *promotion;
    const json_t *humongous;
    const json_t *symptoms;
    const json_t *heap_verdict;
    const json_t *metaspace_verdict;
};

enum severity {
    NO_FINDING,
    INFO,
    WARNING,
    CRITICAL
};

struct prose {
    char text[640];
};

struct finding {
    struct prose title; /* A line, with no full stop. The other two are sentences. */
    struct prose evidence;
    struct prose advice;
    const json_t *where; /* An object with the keys of a moment, or NULL. */
};

struct finding_rule {
    const char *id;
    enum severity (*judge)(struct finding *finding, const struct facts *facts);
};

/* Each table ends with a rule without an id. Among equally severe findings, the earlier leads. */
extern const struct finding_rule memory_findings[];
extern const struct finding_rule allocation_findings[];
extern const struct finding_rule collector_findings[];
extern const struct finding_rule latency_findings[];
extern const struct finding_rule logging_findings[];

/* Adds to the end, after a space if there is text before it. */
void tell(struct prose *prose, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For tell(): "1 full collection", "12 full collections". */
struct counted {
    char text[80];
};
struct counted counted(double count, const char *noun);
gclog_figure size_in(const json_t *object, const char *key);
gclog_figure ms_in(const json_t *object, const char *key);

/* The tally of a symptom, or NULL if it never occurred. */
const json_t *symptom(const struct facts *facts, const char *key);
/* Gives a tally as the evidence, such as "3 stalls took 2 s", and points to its worst case. */
void cite(struct finding *finding, const json_t *tally, const char *noun);
/* The part of the run's time that a tally takes up, from 0 to 1; NAN without a clock. */
double time_share(const struct facts *facts, const json_t *tally);
/* Whether an area leaks, or did until it ran out. */
bool leaks(const json_t *area);
/* Whether the heap ran out or a leak has nearly filled it, in which case tuning the collector would
 * be no help. */
bool heap_is_the_cause(const struct facts *facts);
/* Whether a full collection means that its concurrent work came too late. */
bool avoids_full_collections(const gclog_jvm *jvm);
/* One of two ways to ask for the same logging. */
const char *log_flag(const struct facts *facts, const char *unified, const char *legacy);

#endif
