/* Which finding a pause belongs to, so that no pause is reported under several. */
#ifndef ANALYZE_FINDINGS_SYMPTOMS_H
#define ANALYZE_FINDINGS_SYMPTOMS_H

#include "analyze/findings/findings.h"
#include "jvm/traits.h"

#define LONG_PAUSE_MS 1000
#define LONG_FOR_LOW_LATENCY_MS 100

/* The symptom that says the most about it, or SYMPTOM_COUNT for an ordinary pause. */
enum symptom owner_of_pause(const struct collector_traits *traits, const gclog_pause *pause,
                            const struct collection *collection);

#endif
