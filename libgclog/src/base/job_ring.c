#include "base/job_ring.h"

#include "base/common.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct ring_worker {
    struct job_ring *ring;
    pthread_t thread;
};

/* Jobs are numbered from 0. Only the caller changes `retired` and `submitted`. */
struct job_ring {
    job_fn work;
    void *context;
    size_t slot_count;
    size_t retired, begun, submitted;
    bool done[MAX_JOB_SLOTS];
    bool closing;
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    size_t worker_count, most_workers;
    struct ring_worker workers[MAX_WORKERS];
};

size_t usable_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return (size_t)min_i64(CPU_COUNT(&cores), MAX_WORKERS);
}

/* With the lock held, which it gives up meanwhile. */
static void do_next_job(struct job_ring *ring, size_t worker)
{
    size_t slot = ring->begun++ % ring->slot_count;
    pthread_mutex_unlock(&ring->lock);
    ring->work(ring->context, slot, worker);
    pthread_mutex_lock(&ring->lock);
    ring->done[slot] = true;
    pthread_cond_signal(&ring->has_result);
}

static void *work_until_closed(void *context)
{
    struct ring_worker *worker = context;
    struct job_ring *ring = worker->ring;
    pthread_mutex_lock(&ring->lock);
    while (!ring->closing) {
        if (ring->begun < ring->submitted)
            do_next_job(ring, (size_t)(worker - ring->workers));
        else
            pthread_cond_wait(&ring->has_work, &ring->lock);
    }
    pthread_mutex_unlock(&ring->lock);
    return NULL;
}

struct job_ring *job_ring_new(size_t workers, job_fn work, void *context)
{
    struct job_ring *ring = malloc(sizeof *ring);
    if (!ring)
        return NULL;
    *ring = (struct job_ring){work, context, SLOTS_PER_WORKER * workers, .worker_count = 1,
                              .most_workers = workers};
    pthread_mutex_init(&ring->lock, NULL);
    pthread_cond_init(&ring->has_work, NULL);
    pthread_cond_init(&ring->has_result, NULL);
    return ring;
}

void job_ring_free(struct job_ring *ring)
{
    if (!ring)
        return;
    pthread_mutex_lock(&ring->lock);
    ring->closing = true;
    pthread_cond_broadcast(&ring->has_work);
    pthread_mutex_unlock(&ring->lock);
    for (size_t i = 1; i < ring->worker_count; i++)
        pthread_join(ring->workers[i].thread, NULL);
    pthread_cond_destroy(&ring->has_work);
    pthread_cond_destroy(&ring->has_result);
    pthread_mutex_destroy(&ring->lock);
    free(ring);
}

bool job_ring_is_empty(const struct job_ring *ring)
{
    return ring->submitted == ring->retired;
}

bool job_ring_is_full(const struct job_ring *ring)
{
    return ring->submitted - ring->retired == ring->slot_count;
}

size_t job_ring_next_slot(const struct job_ring *ring)
{
    return ring->submitted % ring->slot_count;
}

/* Where no thread can be had, the caller does the jobs. */
static void add_worker(struct job_ring *ring)
{
    struct ring_worker *worker = &ring->workers[ring->worker_count];
    worker->ring = ring;
    if (pthread_create(&worker->thread, NULL, work_until_closed, worker) == 0)
        ring->worker_count++;
    else
        ring->most_workers = ring->worker_count;
}

void job_ring_submit(struct job_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    ring->done[ring->submitted++ % ring->slot_count] = false;
    pthread_mutex_unlock(&ring->lock);
    pthread_cond_signal(&ring->has_work);
    if (ring->worker_count < ring->most_workers &&
        ring->worker_count < ring->submitted - ring->retired)
        add_worker(ring);
}

size_t job_ring_oldest_slot(const struct job_ring *ring)
{
    return ring->retired % ring->slot_count;
}

size_t job_ring_await(struct job_ring *ring)
{
    size_t slot = job_ring_oldest_slot(ring);
    pthread_mutex_lock(&ring->lock);
    while (!ring->done[slot]) {
        if (ring->begun < ring->submitted)
            do_next_job(ring, 0);
        else
            pthread_cond_wait(&ring->has_result, &ring->lock);
    }
    pthread_mutex_unlock(&ring->lock);
    return slot;
}

void job_ring_retire(struct job_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    if (ring->begun == ring->retired)
        ring->begun++;
    else
        while (!ring->done[job_ring_oldest_slot(ring)])
            pthread_cond_wait(&ring->has_result, &ring->lock);
    ring->retired++;
    pthread_mutex_unlock(&ring->lock);
}
