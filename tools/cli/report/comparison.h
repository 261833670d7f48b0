/* What changed from one run to another, and whether for the better. */
#ifndef CLI_REPORT_COMPARISON_H
#define CLI_REPORT_COMPARISON_H

#include <jansson.h>

/* {"health", "changes", "new_findings", "gone_findings", "runs"}, or NULL without memory. */
json_t *compare_runs(json_t *a, json_t *b);

/* How much worse a change is, as a factor: over 1 if worse, under 1 if better, and else 1. */
double regression_of(json_t *change);

#endif
