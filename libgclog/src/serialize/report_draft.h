/* Gathers the objects of runs into a report's document, and ranks them. */
#ifndef SERIALIZE_REPORT_DRAFT_H
#define SERIALIZE_REPORT_DRAFT_H

#include "analyze/urgency.h"
#include "base/json_values.h"

struct report_draft {
    json_t *runs;
    json_t *saved_histograms; /* The caller may set it, and the draft then owns it. */
    struct ranked_run *ranking;
    size_t ranking_capacity;
    size_t health_counts[HEALTH_COUNT];
    struct health health; /* Of all the runs so far. */
};

/* `headline` stands if no run is added. The caller frees the draft. */
struct report_draft draft_start(const char *headline);
void draft_free(struct report_draft *draft);

/* Takes over `run`, which may be NULL. False without memory. */
bool draft_add_run(struct report_draft *draft, json_t *run, struct urgency urgency,
                   const struct health *health);
/* NULL without memory. */
json_t *draft_document(struct report_draft *draft, const gclog_input_totals *totals);

#endif
