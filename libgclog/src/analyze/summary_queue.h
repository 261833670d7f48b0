/* Summarizes analyses side by side, which for short runs is most of the work, and keeps their
 * order. */
#ifndef ANALYZE_SUMMARY_QUEUE_H
#define ANALYZE_SUMMARY_QUEUE_H

#include "analyze/analysis.h"
#include "base/job_ring.h"

/* Called on the caller's thread. False ends the work, as a lack of memory does. */
typedef bool (*summary_fn)(void *context, const struct summary *summary);

struct summary_queue {
    struct job_ring *ring;
    summary_fn take;
    void *context;
    struct analysis *analyses[MAX_JOB_SLOTS];
    const struct summary *summaries[MAX_JOB_SLOTS];
};

/* Each of these is false without memory. The caller closes the queue even then. */
bool summary_queue_open(struct summary_queue *queue, summary_fn take, void *context);
/* The analysis, which has had all its events, is the queue's to free. */
bool summary_queue_add(struct summary_queue *queue, struct analysis *analysis);
/* Passes on the summaries that are still to come. */
bool summary_queue_finish(struct summary_queue *queue);
void summary_queue_close(struct summary_queue *queue);

#endif
