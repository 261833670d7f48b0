/* The subjects of a report, and the keys that each adds to a run. */
#ifndef ANALYZE_SUBJECTS_H
#define ANALYZE_SUBJECTS_H

#include "analyze/subject.h"

extern const struct subject run_subject;       /* id, name, collector, jvm, start_s, series... */
extern const struct subject oom_subject;       /* oom */
extern const struct subject classes_subject;   /* classes */
extern const struct subject pauses_subject;    /* pauses */
extern const struct subject phases_subject;    /* pauses.phases, concurrent_phases */
extern const struct subject waits_subject;     /* safepoints, stalls */
extern const struct subject flow_subject;      /* heap, allocation, promotion */
extern const struct subject ages_subject;      /* promotion.ages */
extern const struct subject humongous_subject; /* humongous */
extern const struct subject symptoms_subject;  /* symptoms */
extern const struct subject timeline_subject;  /* timeline */
extern const struct subject findings_subject;  /* findings, severity */

#endif
