/* A file's bytes to parts and rows, leaving out what the database already has of that file. */
#include "base/hash.h"
#include "store/ingest/ingest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Only those of the head are hashed, so that a file can grow without changing the hash. */
static void hash_collection(struct ingest *ingest, const gclog_event *event)
{
    bool is_pause = event->type == GCLOG_EVENT_PAUSE;
    gclog_pool heap = is_pause ? event->pause.heap : event->cycle.heap;
    int64_t figures[] = {event->gc_id, heap.before, heap.after,
                         is_pause ? event->pause.duration_ns : event->cycle.duration_ns};
    struct part *part = &ingest->part;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        part->opening_hash = hash_integer(part->opening_hash, figures[i]);
    if (ingest->collections_hashed++ == 0)
        part->first_collection_hash = part->opening_hash;
}

static bool take_event(void *context, const gclog_event *event)
{
    struct ingest *ingest = context;
    if (ingest->collections_hashed < HEAD_COLLECTIONS &&
        (event->type == GCLOG_EVENT_PAUSE || event->type == GCLOG_EVENT_CYCLE))
        hash_collection(ingest, event);
    return ingest_record(ingest, ingest->part.id, event->line, event);
}

static void start_part(struct ingest *ingest)
{
    ingest->part = part_new(catalog_next_part_id(&ingest->catalog), ingest->file.id);
    ingest->collections_hashed = 0;
}

static void note_disorder(struct ingest *ingest)
{
    if (ingest->disordered_file_id != ingest->file.id)
        ingest_note(
            ingest,
            "%s:%" PRId64 ": time goes back or the pid changes here, so the lines from here on "
            "were placed by their own stamps. That fails if several JVMs wrote to the file at once",
            ingest->file.name, ingest->part.stretch.first_line);
    ingest->disordered_file_id = ingest->file.id;
}

static bool end_part(void *context, const gclog_jvm *jvm)
{
    struct ingest *ingest = context;
    ingest->part.stretch = ingest->parser->stretch;
    ingest->part.has_tail = ingest->part.resumable = false;
    if (ingest->parser->stretch_count > 1 && !jvm->starts_at_launch &&
        jvm->format == GCLOG_FORMAT_UNIFIED)
        note_disorder(ingest);
    ingest->status = catalog_put_part(&ingest->catalog, &ingest->part, &ingest->error);
    start_part(ingest);
    return ingest->status == GCLOG_OK;
}

gclog_status intake_open(struct ingest *ingest, gclog_error *error)
{
    gclog_sink sink = {.context = ingest, .event = take_event, .run_ended = end_part};
    return gclog_parser_new(&ingest->parser, "", &sink, error);
}

static void observe(void *context, const char *bytes, size_t length)
{
    struct ingest *ingest = context;
    size_t known = (size_t)min_i64(ingest->already_seen, (int64_t)length);
    ingest->already_seen -= (int64_t)known;
    fingerprint_add(&ingest->fingerprint, bytes + known, length - known);
}

static void name_file(struct ingest *ingest, int64_t id, const char *name)
{
    ingest->file = (struct stored_file){
        .id = id, .name = name, .family = family_of(name), .modified_ns = GCLOG_UNKNOWN};
}

static void start_file(struct ingest *ingest, const char *name)
{
    name_file(ingest, catalog_next_file_id(&ingest->catalog), name);
    fingerprint_start(&ingest->fingerprint, &ingest->catalog);
    ingest->already_seen = 0;
    start_part(ingest);
    parser_restart(ingest->parser, name);
}

static struct part *resumable_part(const struct catalog *catalog, int64_t file_id)
{
    EACH_PART (part, catalog) {
        if (part->file_id == file_id && part->resumable)
            return part;
    }
    return NULL;
}

/* Takes back the rows that the end of the file may have cut short, to parse their lines again. */
static gclog_status resume_file(struct ingest *ingest, const char *name, struct part *part,
                                gclog_error *error)
{
    const struct stretch *stretch = &part->stretch;
    bool settled = stretch_is_settled(stretch);
    TRY(recorder_drain(&ingest->recorder, error));
    TRY(delete_rows(ingest->db, part->id, settled ? stretch->resume_line : HEAD_LINE, TAIL_LINE,
                    error));
    unlink_part(&ingest->catalog, catalog_part(&ingest->catalog, part->next_id));
    name_file(ingest, part->file_id, name);
    ingest->already_seen =
        catalog_file(&ingest->catalog, part->file_id)->bytes - stretch->resume_offset;
    ingest->part = *part;
    ingest->collections_hashed = settled ? HEAD_COLLECTIONS : 0;
    if (!settled) {
        ingest->part.has_head = false;
        ingest->part.opening_hash = EMPTY_HASH;
    }
    parser_resume(ingest->parser, name, stretch);
    return GCLOG_OK;
}

static gclog_status keep_edges(struct ingest *ingest, int64_t first_id, gclog_error *error)
{
    const struct edges *edges = &ingest->parser->edges;
    struct catalog *catalog = &ingest->catalog;
    struct part *first = catalog_part(catalog, first_id);
    struct part *last =
        ingest->parser->stretch_count > 1 ? &catalog->parts[catalog->part_count - 1] : first;
    if (!edges->head.lost && !first->stretch.jvm.starts_at_launch &&
        first->stretch.first_line == 1) {
        first->has_head = true;
        TRY(record_edge(&ingest->recorder, first->id, HEAD_LINE, edges->head.bytes,
                        edges->head.length, error));
    }
    last->resumable = true;
    last->has_tail = !edges->tail.lost;
    if (!last->has_tail)
        return GCLOG_OK;
    return record_edge(&ingest->recorder, last->id, TAIL_LINE, edges->tail.bytes,
                       edges->tail.length, error);
}

/* Drops a file's parts. Its runs keep their ids, if `heir_id` is a file that repeats it. */
static gclog_status drop_file(struct ingest *ingest, int64_t file_id, int64_t heir_id,
                              gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    TRY(recorder_drain(&ingest->recorder, error));
    EACH_PART (part, catalog) {
        if (part->file_id != file_id)
            continue;
        EACH_PART (heir, catalog) {
            if (heir->file_id == heir_id && heir->stretch.first_line == part->stretch.first_line)
                heir->run_id = part->run_id;
        }
        TRY(drop_part(catalog, ingest->db, part, error));
    }
    catalog_file(catalog, file_id)->bytes = 0;
    return GCLOG_OK;
}

/* Rotation renames a file; the database follows, so that its lines can still be found. */
static gclog_status follow_rename(struct ingest *ingest, const struct stored_file *file,
                                  const char *name, gclog_error *error)
{
    if (strcmp(file->name, name) == 0 || file->family != family_of(name) || file->changed)
        return GCLOG_OK;
    struct stored_file renamed = *file;
    renamed.name = name;
    EACH_PART (part, &ingest->catalog) {
        part->moved |= part->file_id == file->id;
    }
    return catalog_put_file(&ingest->catalog, &renamed, error);
}

static gclog_status drop_repeated_files(struct ingest *ingest, gclog_error *error)
{
    const struct fingerprint *fingerprint = &ingest->fingerprint;
    for (size_t i = 0; i < fingerprint->prefix_count; i++) {
        const struct stored_file *prefix =
            catalog_file(&ingest->catalog, fingerprint->prefixes[i].file_id);
        if (!fingerprint->prefixes[i].confirmed || prefix->id == ingest->file.id)
            continue;
        if (prefix->bytes == ingest->file.bytes) {
            TRY(follow_rename(ingest, prefix, ingest->file.name, error));
            return drop_file(ingest, ingest->file.id, 0, error);
        }
        TRY(drop_file(ingest, prefix->id, ingest->file.id, error));
    }
    return GCLOG_OK;
}

/* `status` is the parser's. */
static gclog_status finish_file(struct ingest *ingest, int64_t first_part_id, gclog_status status,
                                gclog_error *error)
{
    TRY(ingest_outcome(ingest, status, error));
    fingerprint_finish(&ingest->fingerprint, &ingest->file);
    TRY(catalog_put_file(&ingest->catalog, &ingest->file, error));
    TRY(keep_edges(ingest, first_part_id, error));
    return drop_repeated_files(ingest, error);
}

gclog_status intake_source(bool *is_log, struct ingest *ingest, struct source *source,
                           gclog_error *error)
{
    *is_log = true;
    fingerprint_start(&ingest->fingerprint, &ingest->catalog);
    const struct stored_file *known =
        source->fd >= 0 ? fingerprint_seek(&ingest->fingerprint, source->fd) : NULL;
    if (known && known->bytes == source->disk_bytes)
        return follow_rename(ingest, known, source->name, error);
    struct part *grown = known ? resumable_part(&ingest->catalog, known->id) : NULL;
    if (grown) {
        source_seek(source, grown->stretch.resume_offset);
        TRY(resume_file(ingest, source->name, grown, error));
    } else {
        start_file(ingest, source->name);
    }
    ingest->file.modified_ns = source->modified_ns;
    int64_t first_part_id = ingest->part.id;
    gclog_status status = parser_read_source(ingest->parser, source, observe, ingest, error);
    if (!grown && parser_found_no_log(ingest->parser)) {
        *is_log = false;
        return GCLOG_OK;
    }
    return finish_file(ingest, first_part_id, status, error);
}

static gclog_status parse_bytes(struct ingest *ingest, const char *bytes, size_t length,
                                gclog_error *error)
{
    observe(ingest, bytes, length);
    return gclog_parser_feed(ingest->parser, bytes, length, error);
}

/* A stream cannot be read again, but its stored tail can. */
static gclog_status resume_stream(struct ingest *ingest, const char *name, struct part *part,
                                  gclog_error *error)
{
    struct edge tail = {0};
    const struct stored_file *file = catalog_file(&ingest->catalog, part->file_id);
    fingerprint_start(&ingest->fingerprint, &ingest->catalog);
    gclog_status status = load_edge(&tail, ingest->db, part->id, TAIL_LINE, error);
    if (status == GCLOG_OK)
        status = resume_file(ingest, name, part, error);
    if (status == GCLOG_OK) {
        fingerprint_continue(&ingest->fingerprint, file);
        ingest->fingerprint.bytes = part->stretch.resume_offset;
        ingest->already_seen = 0;
        status = parse_bytes(ingest, tail.bytes ? tail.bytes : "", tail.length, error);
    }
    free(tail.bytes);
    return status;
}

gclog_status intake_more(int64_t *file_id, struct ingest *ingest, const char *name,
                         const char *bytes, size_t length, gclog_error *error)
{
    struct part *open = resumable_part(&ingest->catalog, *file_id);
    if (open && open->has_tail)
        TRY(resume_stream(ingest, name, open, error));
    else
        start_file(ingest, name);
    int64_t first_part_id = ingest->part.id;
    gclog_status status = parse_bytes(ingest, bytes, length, error);
    if (status == GCLOG_OK)
        status = gclog_parser_finish(ingest->parser, error);
    if (parser_found_no_log(ingest->parser))
        return GCLOG_OK;
    *file_id = ingest->file.id;
    return finish_file(ingest, first_part_id, status, error);
}
