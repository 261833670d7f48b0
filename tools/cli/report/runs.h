/* The parts of a text report that several commands print about a run. */
#ifndef CLI_REPORT_RUNS_H
#define CLI_REPORT_RUNS_H

#include "render/screen.h"
#include "render/values.h"

/* A new array of the document's runs, the most urgent first. NULL without memory. */
json_t *runs_by_urgency(json_t *document);

/* Calls `write` for each run, the most urgent first, with a rule between them. */
void write_each_run(const struct screen *screen, json_t *document,
                    void (*write)(const struct screen *screen, json_t *run));
/* Calls it for one of the document's runs, which may be on the shelf. */
void write_one_run(const struct screen *screen, json_t *entry,
                   void (*write)(const struct screen *screen, json_t *run));
void put_rule(const struct screen *screen);

/* Which log, which JVM, and what stretch of time. */
void put_run_line(const struct screen *screen, json_t *run);

/* The word that opens a report, in capitals. Returns its columns. */
size_t put_verdict_word(const struct screen *screen, enum ink ink, const char *verdict);
/* Its status and its headline. Returns the column at which the headline begins. */
size_t put_health(const struct screen *screen, json_t *health);

enum detail {
    TITLE_ONLY,
    WITH_EVIDENCE,
    IN_FULL
};

void put_finding(const struct screen *screen, json_t *finding, enum detail detail);
/* The indented lines under a finding, or under anything that has the same keys. */
void put_evidence_and_advice(const struct screen *screen, json_t *finding, enum detail detail);
/* In full, the run's findings that have one of `ids`, which ends with NULL. */
void put_findings_about(const struct screen *screen, json_t *run, const char *const *ids);

#endif
