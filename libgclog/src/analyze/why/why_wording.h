/* The causes of stops in plain sentences. */
#ifndef ANALYZE_WHY_WHY_WORDING_H
#define ANALYZE_WHY_WHY_WORDING_H

#include "analyze/summary.h"

/* Fills in the evidence and the advice. `usual` may be NULL, as for explain_stop(). */
void word_loss(struct loss *loss, const struct summary *run, const struct stop *usual);
/* Fills in the summary and the caveat, from the rest. */
void word_why(struct summary *run);

#endif
