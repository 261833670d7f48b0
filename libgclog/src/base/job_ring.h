/*
 * Jobs that are done side by side, and whose results are taken in the order of their submission.
 * The caller keeps each job in a slot of its own, and does jobs too while it waits for one.
 */
#ifndef BASE_JOB_RING_H
#define BASE_JOB_RING_H

#include <gclog/base.h>

enum {
    /* Past this many, the thread that takes the results cannot keep up, and memory only grows. */
    MAX_WORKERS = 8,
    SLOTS_PER_WORKER = 2,
    MAX_JOB_SLOTS = SLOTS_PER_WORKER * MAX_WORKERS
};

/* How many threads can run at once: from 1 to MAX_WORKERS. */
size_t usable_cores(void);

/* `worker` numbers the thread that does the job. The caller's own is 0. */
typedef void (*job_fn)(void *context, size_t slot, size_t worker);

struct job_ring;

/* `workers` includes the caller. Threads start as they are needed. NULL without memory. */
struct job_ring *job_ring_new(size_t workers, job_fn work, void *context);
/* Waits for the jobs that have begun, and drops the others. Accepts NULL. */
void job_ring_free(struct job_ring *ring);

bool job_ring_is_empty(const struct job_ring *ring);
bool job_ring_is_full(const struct job_ring *ring);
/* The slot to fill before the next submission, in a ring that is not full. */
size_t job_ring_next_slot(const struct job_ring *ring);
void job_ring_submit(struct job_ring *ring);

size_t job_ring_oldest_slot(const struct job_ring *ring);
/* The slot of the oldest job, once that is done. */
size_t job_ring_await(struct job_ring *ring);
/* Frees the oldest job's slot. If the job has not begun, it never will. */
void job_ring_retire(struct job_ring *ring);

#endif
