#include "analyze/summary_queue.h"

static void summarize_slot(void *context, size_t slot, size_t worker)
{
    (void)worker;
    struct summary_queue *queue = context;
    queue->summaries[slot] = analysis_summary(queue->analyses[slot]);
}

bool summary_queue_open(struct summary_queue *queue, summary_fn take, void *context)
{
    *queue =
        (struct summary_queue){job_ring_new(usable_cores(), summarize_slot, queue), take, context};
    return queue->ring;
}

static bool pass_on_oldest(struct summary_queue *queue)
{
    size_t slot = job_ring_await(queue->ring);
    bool is_taken = queue->summaries[slot] && queue->take(queue->context, queue->summaries[slot]);
    job_ring_retire(queue->ring);
    analysis_free(queue->analyses[slot]);
    queue->analyses[slot] = NULL;
    return is_taken;
}

bool summary_queue_add(struct summary_queue *queue, struct analysis *analysis)
{
    queue->analyses[job_ring_next_slot(queue->ring)] = analysis;
    job_ring_submit(queue->ring);
    return !job_ring_is_full(queue->ring) || pass_on_oldest(queue);
}

bool summary_queue_finish(struct summary_queue *queue)
{
    while (!job_ring_is_empty(queue->ring))
        if (!pass_on_oldest(queue))
            return false;
    return true;
}

void summary_queue_close(struct summary_queue *queue)
{
    job_ring_free(queue->ring);
    for (size_t i = 0; i < COUNT_OF(queue->analyses); i++)
        analysis_free(queue->analyses[i]);
}
