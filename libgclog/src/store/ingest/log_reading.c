#include "store/ingest/log_reading.h"

#include "base/hash.h"
#include "store/ingest/family.h"

#include <stdlib.h>
#include <string.h>

/* The part that is being read is the one after the last that counts. */
static struct read_part *open_part(const struct log_reading *reading)
{
    return &reading->parts[reading->part_count];
}

static bool lack_memory(struct log_reading *reading)
{
    reading->status = FAIL_NO_MEMORY(&reading->error);
    return false;
}

static bool start_part(struct log_reading *reading)
{
    if (!RESERVE(reading->parts, reading->part_capacity, reading->part_count + 1))
        return lack_memory(reading);
    *open_part(reading) = (struct read_part){
        .first_collection_hash = GCLOG_UNKNOWN,
        .opening_hash = EMPTY_HASH,
        .follows_cut = reading->part_count > reading->stream_start,
        .head.lost = true,
        .tail.lost = true,
    };
    reading->collections_hashed = 0;
    return true;
}

/* Only those of the head are hashed, so that a file can grow without changing the hash. */
static void hash_collection(struct log_reading *reading, const gclog_event *event)
{
    bool is_pause = event->type == GCLOG_EVENT_PAUSE;
    gclog_pool heap = is_pause ? event->pause.heap : event->cycle.heap;
    int64_t figures[] = {event->gc_id, heap.before, heap.after,
                         is_pause ? event->pause.duration_ns : event->cycle.duration_ns};
    struct read_part *part = open_part(reading);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        part->opening_hash = hash_integer(part->opening_hash, figures[i]);
    if (reading->collections_hashed++ == 0)
        part->first_collection_hash = part->opening_hash;
}

static bool take_event(void *context, const gclog_event *event)
{
    struct log_reading *reading = context;
    if (reading->collections_hashed < HEAD_COLLECTIONS &&
        (event->type == GCLOG_EVENT_PAUSE || event->type == GCLOG_EVENT_CYCLE))
        hash_collection(reading, event);
    /* A file that starts as a stored one does may be all of it again, and then needs no rows. */
    if (reading->take_early && reading->fingerprint.prefix_count == 0)
        reading->status = reading->take_early(reading->early_context, reading->part_count, event,
                                              &reading->error);
    else
        reading->status =
            event_spool_add(&reading->events, reading->part_count, event, &reading->error);
    return reading->status == GCLOG_OK;
}

static bool start_stream(void *context, const struct stretch *earlier)
{
    struct log_reading *reading = context;
    reading->stream_start = reading->part_count;
    reading->takes_head = true;
    if (!start_part(reading))
        return false;
    if (!earlier)
        return true;
    const struct part *stored =
        catalog_part(reading->catalog, reading->open_ids[earlier - reading->open_stretches]);
    struct read_part *part = open_part(reading);
    part->earlier_id = stored->id;
    reading->takes_head = stored->has_head || earlier->first_line == 1;
    if (stretch_is_settled(earlier)) {
        part->first_collection_hash = stored->first_collection_hash;
        part->opening_hash = stored->opening_hash;
        reading->collections_hashed = HEAD_COLLECTIONS;
    }
    return true;
}

static bool end_stretch(void *context, const struct stretch *stretch)
{
    struct log_reading *reading = context;
    reading->parts[reading->part_count++].stretch = *stretch;
    return start_part(reading);
}

static bool copy_edge(struct edge *copy, const struct edge *edge)
{
    if (edge->lost)
        return true;
    *copy = (struct edge){malloc(edge->length + 1), edge->length};
    if (copy->bytes && edge->length > 0)
        memcpy(copy->bytes, edge->bytes, edge->length);
    return copy->bytes;
}

static bool end_stream(void *context, const struct edges *edges, bool resumable)
{
    struct log_reading *reading = context;
    if (reading->part_count == reading->stream_start)
        return true;
    struct read_part *first = &reading->parts[reading->stream_start];
    struct read_part *last = &reading->parts[reading->part_count - 1];
    last->resumable = resumable;
    bool needs_head = reading->takes_head && !first->stretch.jvm.starts_at_launch;
    return ((!needs_head || copy_edge(&first->head, &edges->head)) &&
            copy_edge(&last->tail, &edges->tail)) ||
           lack_memory(reading);
}

gclog_status log_reading_new(struct log_reading **out, gclog_error *error)
{
    struct log_reading *reading = *out = calloc(1, sizeof *reading);
    if (!reading)
        return FAIL_NO_MEMORY(error);
    reading->events.store = &reading->store;
    reading->workers = 1;
    TRY(gclog_parser_new(&reading->parser, "", &(gclog_sink){reading, take_event}, error));
    parser_listen(reading->parser,
                  &(struct stream_listener){start_stream, end_stretch, end_stream});
    return GCLOG_OK;
}

static void clear_result(struct log_reading *reading)
{
    for (size_t i = 0; i < reading->part_count; i++) {
        free(reading->parts[i].head.bytes);
        free(reading->parts[i].tail.bytes);
    }
    reading->part_count = 0;
    reading->bookmark = (struct bookmark){0};
    reading->status = GCLOG_OK;
    spool_clear(&reading->events);
    spool_store_close(&reading->store);
}

void log_reading_free(struct log_reading *reading)
{
    if (!reading)
        return;
    clear_result(reading);
    gclog_parser_free(reading->parser);
    free(reading->parts);
    free(reading->open_ids);
    free(reading->open_stretches);
    free(reading->name);
    free(reading);
}

static gclog_status name_file(struct log_reading *reading, const char *name, int64_t modified_ns,
                              gclog_error *error)
{
    free(reading->name);
    if (!(reading->name = strdup(name)))
        return FAIL_NO_MEMORY(error);
    reading->file = (struct stored_file){
        .name = reading->name, .family = family_of(name), .modified_ns = modified_ns};
    return GCLOG_OK;
}

static int compare_resume_lines(const void *first, const void *second, void *catalog)
{
    int64_t a = catalog_part(catalog, *(const int64_t *)first)->stretch.resume_line;
    int64_t b = catalog_part(catalog, *(const int64_t *)second)->stretch.resume_line;
    return (a > b) - (a < b);
}

/* Fills the bookmark from the parts of a stored file. */
static gclog_status find_bookmark(struct log_reading *reading, int64_t file_id, gclog_error *error)
{
    struct catalog catalog = *reading->catalog;
    struct bookmark *bookmark = &reading->bookmark;
    EACH_PART (part, &catalog) {
        if (part->file_id != file_id)
            continue;
        bookmark->last_line = max_i64(bookmark->last_line, part->stretch.last_line);
        if (!RESERVE(reading->open_ids, reading->open_id_capacity, bookmark->count + 1) ||
            !RESERVE(reading->open_stretches, reading->open_stretch_capacity, bookmark->count + 1))
            return FAIL_NO_MEMORY(error);
        if (part->resumable)
            reading->open_ids[bookmark->count++] = part->id;
    }
    if (bookmark->count > 1)
        qsort_r(reading->open_ids, bookmark->count, sizeof *reading->open_ids, compare_resume_lines,
                &catalog);
    for (size_t i = 0; i < bookmark->count; i++)
        reading->open_stretches[i] = catalog_part(&catalog, reading->open_ids[i])->stretch;
    bookmark->stretches = reading->open_stretches;
    return GCLOG_OK;
}

static void observe(void *context, int64_t offset, const char *bytes, size_t length)
{
    struct fingerprint *fingerprint = &((struct log_reading *)context)->fingerprint;
    fingerprint->bytes = max_i64(fingerprint->bytes, offset);
    size_t seen = (size_t)min_i64(fingerprint->bytes - offset, (int64_t)length);
    fingerprint_add(fingerprint, bytes + seen, length - seen);
}

/* `status` is the parser's. */
static gclog_status finish_result(struct log_reading *reading, gclog_status status,
                                  gclog_error *error)
{
    if (reading->status != GCLOG_OK)
        return FAIL(error, reading->status, "%s", reading->error.message);
    fingerprint_finish(&reading->fingerprint, &reading->file);
    reading->outcome = reading->file.id || reading->part_count > 0 ? READ_PARTS : READ_NO_LOG;
    return status;
}

gclog_status read_log(struct log_reading *reading, struct source *source,
                      const struct catalog *catalog, gclog_error *error)
{
    clear_result(reading);
    reading->catalog = catalog;
    TRY(name_file(reading, source->name, source->modified_ns, error));
    fingerprint_start(&reading->fingerprint, catalog);
    const struct stored_file *known =
        source->fd >= 0 ? fingerprint_seek(&reading->fingerprint, source->fd) : NULL;
    if (known && known->bytes == source->disk_bytes) {
        reading->file.id = known->id;
        reading->outcome = READ_NOTHING_NEW;
        return GCLOG_OK;
    }
    if (known)
        TRY(find_bookmark(reading, known->id, error));
    if (known && reading->bookmark.count > 0) {
        int64_t offset = parser_continue(reading->parser, reading->name, &reading->bookmark);
        source_seek(source, offset);
        reading->file.id = known->id;
    } else {
        fingerprint_start(&reading->fingerprint, catalog);
        parser_restart(reading->parser, reading->name);
    }
    /* Whether a file is a stored one again shows only if its bytes go by. */
    parser_share_work(reading->parser, known && !reading->file.id ? 1 : reading->workers, 0);
    gclog_status status = parser_read_source(reading->parser, source, observe, reading, error);
    return finish_result(reading, parser_found_no_log(reading->parser) ? GCLOG_OK : status, error);
}

gclog_status read_pipe_start(struct log_reading *reading, const char *name, gclog_error *error)
{
    TRY(name_file(reading, name, GCLOG_UNKNOWN, error));
    fingerprint_start(&reading->fingerprint, NULL);
    parser_start_rounds(reading->parser, reading->name);
    return GCLOG_OK;
}

gclog_status read_pipe_round(struct log_reading *reading, const char *bytes, size_t length,
                             bool is_last, const struct catalog *catalog, gclog_error *error)
{
    clear_result(reading);
    reading->catalog = reading->fingerprint.catalog = catalog;
    reading->fingerprint.prefix_count = 0;
    /* What the earlier rounds stored may since have been dropped, as a repeat of something else. */
    const struct stored_file *stored = catalog_file(catalog, reading->file.id);
    if (!stored || !same_content(stored, &reading->file))
        reading->file.id = 0;
    TRY(find_bookmark(reading, reading->file.id, error));
    fingerprint_add(&reading->fingerprint, bytes, length);
    gclog_status status = gclog_parser_feed(reading->parser, bytes, length, error);
    if (status == GCLOG_OK)
        status = parser_end_round(reading->parser, &reading->bookmark, is_last, error);
    return finish_result(reading, status, error);
}
