/* Which parts one JVM process wrote: what rules that out, and what has been shown so far. */
#ifndef STORE_RUNS_SAME_PROCESS_H
#define STORE_RUNS_SAME_PROCESS_H

#include "store/runs/catalog.h"

/* Starts from what earlier ingests have shown. The other functions need this first. */
gclog_status recall_processes(struct catalog *catalog, gclog_error *error);

/* The part that stands for all those of this part's process. It may be a dropped one. */
struct part *process_of(const struct catalog *catalog, const struct part *part);
void join_processes(const struct catalog *catalog, const struct part *a, const struct part *b);
/* Cuts the link before a part, which may be NULL, and keeps the two in one process. */
void cut_link(const struct catalog *catalog, struct part *part);
/* Joins each part with the one that it follows, once the links are no longer in doubt. */
void join_chains(const struct catalog *catalog);

/* Whether nothing that the two parts say rules out that one JVM wrote both. */
bool may_be_one_jvm(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later);

#endif
