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
    bool is_sequel; /* It tells of the time after the area first ran out. */
};

struct prose summary_of(const struct account *account);
struct prose advice_on(const struct account *account);
/* What to add to the verdict on the heap if metaspace cannot be judged. */
struct prose caveat_on_metaspace(const struct account *metaspace);
/* What a stage, or the failure, showed. */
struct prose sign_text(const struct account *account, const struct mark *mark);
/* What the floor read at `reading`, after an opening such as "The climb begins". */
struct prose reading_text(const char *opening, const struct reading *reading);

#endif
