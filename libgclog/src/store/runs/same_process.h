/* Which parts one JVM process wrote: what rules that out, and what has been shown so far. */
#ifndef STORE_RUNS_SAME_PROCESS_H
#define STORE_RUNS_SAME_PROCESS_H

#include "store/runs/catalog.h"
#include "store/runs/part_index.h"

/* Starts from what earlier ingests have shown. The other functions need this first. */
gclog_status recall_processes(struct catalog *catalog, gclog_error *error);

/* The part that stands for all those of this part's process. It may be a dropped one. */
struct part *process_of(const struct catalog *catalog, const struct part *part);
void join_processes(const struct catalog *catalog, const struct part *a, const struct part *b);
/* Cuts the link before a part, which may be NULL, and keeps the two in one process. */
void cut_link(const struct catalog *catalog, struct part *part);
/* It has no GC id, so only its stamps say whether it follows another part. */
bool may_be_side_log(const struct part *part);
/* Joins each part with the one that follows it, unless there is a gap or that may be a side log. */
void join_sequels(const struct catalog *catalog);
/*
 * Joins across such a weaker link before a part, after all other evidence. The link is cut instead
 * if the two sides have come to cover the same time without sharing their collections.
 */
void confirm_link(const struct catalog *catalog, struct part *part);

void add_facts(struct process_facts *facts, const struct process_facts *more);

/* Whether nothing that the two parts or their processes say rules out that one JVM wrote both. */
bool may_be_one_jvm(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later);
/* The same by what two stretches say, their labels aside. */
bool stretches_agree(const struct stretch *earlier, const struct stretch *later);

/* Two logs that both go back to a launch are one JVM's only by the collections that they share. */
bool are_two_launches(const struct catalog *catalog, const struct part *a, const struct part *b);

/* Whether so many logs start or end at that GC id, by an index of such ids, that some will be
 * alike. */
bool has_lookalikes(const struct part_index *by_gc_id, int64_t gc_id);

/* What speaks for it. The launch is the date less the uptime. */
#define SAME_LAUNCH_MS INT64_C(20)
bool have_same_launch(const struct stretch *earlier, const struct stretch *later);
bool have_same_pid(const struct stretch *a, const struct stretch *b);
bool are_one_family(const struct catalog *catalog, const struct part *a, const struct part *b);

#endif
