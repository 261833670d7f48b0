/* A judgement in plain sentences. None holds text from the log. */
#ifndef ANALYZE_MEMORY_WORDING_H
#define ANALYZE_MEMORY_WORDING_H

#include "analyze/memory/verdict.h"

/* Everything that is told about one area. */
struct account {
    const gclog_run *run;
    const struct meter *meter;
    const struct distress *distress;
    const struct judgement *judgement;
    double end_s;         /* The log's last timestamp. */
    struct estimate left; /* Seconds from then until the area is full. */
    double old_left_s;
};

struct prose summary_of(const struct account *account);
struct prose advice_on(const struct account *account);
/* What a stage, or the failure, showed. */
struct prose sign_text(const struct account *account, const struct mark *mark);
/* What the floor read at `reading`, after an opening such as "The climb begins". */
struct prose reading_text(const char *opening, const struct reading *reading);

#endif
