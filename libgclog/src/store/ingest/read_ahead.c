#include "store/ingest/read_ahead.h"

#include "base/job_ring.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A longer plain file is parsed in pieces, whose events need not wait. */
#define LONGEST_PLAIN_BYTES (4 * MIB)
#define WAITING_EVENT_BYTES (8 * MIB)

struct early_reading {
    struct read_ahead *ahead;
    size_t index; /* In the listing. */
    const char *path;
    struct log_reading *reading;
    bool is_whole;
    gclog_error why;
};

struct read_ahead {
    const struct listing *listing;
    new_file_test is_new;
    void *context;
    struct job_ring *ring;
    size_t slot_count;
    atomic_bool is_closing;
    size_t next_index;
    struct early_reading readings[MAX_JOB_SLOTS];
};

static gclog_status read_early(void *context, struct source *source, gclog_error *error)
{
    struct early_reading *early = context;
    bool is_member = strcmp(source->name, early->path) != 0;
    if (is_member || (source->fd >= 0 && source->disk_bytes > LONGEST_PLAIN_BYTES))
        return FAIL(error, GCLOG_STOPPED, "stopped");
    if (!early->reading)
        TRY(log_reading_new(&early->reading, error));
    early->reading->take_early = NULL;
    early->reading->store.budget_bytes = WAITING_EVENT_BYTES / early->ahead->slot_count;
    TRY(read_log(early->reading, source, NULL, &early->why));
    early->is_whole = true;
    return GCLOG_OK;
}

static bool is_wanted(void *context, int64_t done, int64_t total)
{
    (void)done, (void)total;
    return !((struct early_reading *)context)->ahead->is_closing;
}

/* After a failure the file is read again in its turn, which then tells the user. */
static void read_file_early(void *context, size_t slot, size_t worker)
{
    (void)worker;
    struct early_reading *early = &((struct read_ahead *)context)->readings[slot];
    struct source_visitor visitor = {early, read_early, .progress = is_wanted};
    early->is_whole = false;
    if (source_walk(&early->path, 1, &visitor, NULL) != GCLOG_OK)
        early->is_whole = false;
}

struct read_ahead *read_ahead_new(const struct listing *listing, size_t workers,
                                  new_file_test is_new, void *context)
{
    struct read_ahead *ahead = malloc(sizeof *ahead);
    if (!ahead)
        return NULL;
    *ahead =
        (struct read_ahead){listing, is_new, context, job_ring_new(workers, read_file_early, ahead),
                            SLOTS_PER_WORKER * workers};
    if (ahead->ring)
        return ahead;
    free(ahead);
    return NULL;
}

void read_ahead_free(struct read_ahead *ahead)
{
    if (!ahead)
        return;
    ahead->is_closing = true;
    job_ring_free(ahead->ring);
    for (size_t i = 0; i < ahead->slot_count; i++)
        log_reading_free(ahead->readings[i].reading);
    free(ahead);
}

static void submit_files(struct read_ahead *ahead)
{
    for (; ahead->next_index < ahead->listing->count && !job_ring_is_full(ahead->ring);
         ahead->next_index++) {
        const struct listed_file *file = &ahead->listing->files[ahead->next_index];
        if (!gclog_known(file->bytes) || strcmp(file->path, STANDARD_INPUT_PATH) == 0 ||
            !ahead->is_new(ahead->context, file))
            continue;
        struct early_reading *early = &ahead->readings[job_ring_next_slot(ahead->ring)];
        early->ahead = ahead;
        early->index = ahead->next_index;
        early->path = file->path;
        job_ring_submit(ahead->ring);
    }
}

/* Of the file in the oldest slot, or SIZE_MAX. */
static size_t oldest_index(const struct read_ahead *ahead)
{
    return job_ring_is_empty(ahead->ring)
               ? SIZE_MAX
               : ahead->readings[job_ring_oldest_slot(ahead->ring)].index;
}

struct log_reading *read_ahead_take(struct read_ahead *ahead, size_t index,
                                    const struct catalog *catalog, gclog_error *why)
{
    while (oldest_index(ahead) < index)
        job_ring_retire(ahead->ring);
    if (ahead->next_index < index)
        ahead->next_index = index;
    submit_files(ahead);
    if (oldest_index(ahead) != index)
        return NULL;
    const struct early_reading *early = &ahead->readings[job_ring_await(ahead->ring)];
    if (!early->is_whole || fingerprint_may_repeat(&early->reading->fingerprint, catalog))
        return NULL;
    *why = early->why;
    return early->reading;
}
