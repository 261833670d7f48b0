#include "store/runs/trimming.h"

#include "store/runs/same_process.h"

/* The fates of single lines are not stored, so a stretch that is cut keeps their shares. */
static void keep_lines(struct stretch *stretch, int64_t first_line, int64_t last_line)
{
    double share = (double)(last_line - first_line + 1) /
                   (double)max_i64(stretch->last_line - stretch->first_line + 1, 1);
    stretch->ignored_lines = (int64_t)(share * (double)stretch->ignored_lines);
    stretch->collector_lines = max_i64((int64_t)(share * (double)stretch->collector_lines), 1);
    stretch->first_line = first_line;
    stretch->last_line = last_line;
}

/* These two change what a part says of itself. Its rows are the caller's to deal with. */
static void end_at(struct part *part, struct cut_point cut)
{
    keep_lines(&part->stretch, part->stretch.first_line, cut.line - 1);
    part->stretch.last_ns = max_i64(cut.clock_ns, part->stretch.first_ns);
    part->stretch.highest_gc_id = cut.gc_id;
    part->stretch.jvm.exited = part->has_tail = part->resumable = false;
    part->trimmed = part->changed = true;
}

static void start_at(struct part *part, struct cut_point cut)
{
    keep_lines(&part->stretch, cut.line, part->stretch.last_line);
    part->stretch.first_ns = min_i64(cut.clock_ns, part->stretch.last_ns);
    part->stretch.first_gc_id = cut.gc_id;
    part->stretch.jvm.starts_at_launch = part->has_head = false;
    part->resumable &= stretch_is_settled(&part->stretch);
    part->trimmed = part->changed = true;
}

/* Makes a part of its own of the lines before the cut. The catalog has room for it. */
static gclog_status split_off_front(struct ingest *ingest, struct part *part, struct cut_point cut,
                                    gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    struct part *previous = catalog_part(catalog, part->previous_id);
    struct part front = *part;
    front.id = catalog_next_part_id(catalog);
    front.next_id = 0;
    front.same_process_as = part->id;
    end_at(&front, cut);
    TRY(catalog_put_part(catalog, &front, error));
    if (previous)
        previous->next_id = front.id;
    part->previous_id = GCLOG_UNKNOWN;
    part->after_gap = false;
    return move_rows(ingest->db, part->id, front.id, front.stretch.last_line, error);
}

static gclog_status drop_whole(struct ingest *ingest, struct part *part, gclog_error *error)
{
    cut_link(&ingest->catalog, part);
    cut_link(&ingest->catalog, catalog_part(&ingest->catalog, part->next_id));
    return drop_part(&ingest->catalog, ingest->db, part, error);
}

/* Moves a table's rows between two cuts to another part. Adds how many to *count. */
static gclog_status rescue_rows(int64_t *count, gclog_db *db, gclog_event_type type,
                                struct line_range lines, int64_t new_part_id, gclog_error *error)
{
    /* That lines are missing from this log says nothing of the other. */
    TRY(db_exec(db, error,
                "UPDATE %s SET id = id + %lld WHERE id >= %lld AND id < %lld"
                " AND +title NOT IN (SELECT id FROM titles WHERE kind IN (%Q, %Q))",
                row_tables[type].name,
                row_id(new_part_id, HEAD_LINE) - row_id(lines.part_id, HEAD_LINE),
                row_id(lines.part_id, lines.first), row_id(lines.part_id, lines.end),
                gclog_notice_kind_name(GCLOG_NOTICE_LINES_MISSING),
                gclog_notice_kind_name(GCLOG_NOTICE_MESSAGES_DROPPED)));
    *count += sqlite3_changes(db->sqlite);
    return GCLOG_OK;
}

/*
 * A console has the application's errors even where its GC lines are a copy of the file's. Another
 * output may also have other tags. The catalog has room for the new part.
 */
static gclog_status rescue_events(struct ingest *ingest, enum overlap_kind kind,
                                  const struct part *part, struct cut_point from,
                                  struct cut_point to, gclog_error *error)
{
    static const gclog_event_type types[] = {GCLOG_EVENT_NOTICE, GCLOG_EVENT_SAFEPOINT,
                                             GCLOG_EVENT_STALL, GCLOG_EVENT_CLASS_COUNT};
    struct part rest = part_new(catalog_next_part_id(&ingest->catalog), part->file_id);
    int64_t count = 0;
    for (size_t i = 0; i < (kind == OF_OUTPUTS ? COUNT_OF(types) : 1); i++)
        TRY(rescue_rows(&count, ingest->db, types[i],
                        (struct line_range){part->id, from.line, to.line}, rest.id, error));
    if (count == 0)
        return GCLOG_OK;
    rest.stretch = part->stretch;
    rest.same_process_as = part->id;
    rest.trimmed = rest.beside = true;
    rest.stretch.jvm.starts_at_launch = rest.stretch.jvm.exited = false;
    if (from.line > part->stretch.first_line)
        start_at(&rest, from);
    if (to.line <= part->stretch.last_line)
        end_at(&rest, to);
    return catalog_put_part(&ingest->catalog, &rest, error);
}

static gclog_status remove_from_part(struct ingest *ingest, enum overlap_kind kind,
                                     struct cut_point from, struct cut_point to, gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    if (!RESERVE(catalog->parts, catalog->part_capacity, catalog->part_count + 2))
        return FAIL_NO_MEMORY(error);
    struct part *part = catalog_part(catalog, from.part_id);
    TRY(rescue_events(ingest, kind, part, from, to, error));
    /* A log that may grow keeps the lines of its last record, so that it need not be read again. */
    struct cut_point start = to;
    if (kind == OF_OUTPUTS && part->resumable && part->stretch.resume_line > from.line &&
        stretch_is_settled(&part->stretch) && to.line != TAIL_LINE)
        start.line = min_i64(to.line, part->stretch.resume_line - 1);
    bool keeps_front = from.line > part->stretch.first_line;
    bool keeps_back = start.line <= part->stretch.last_line;
    if (!keeps_front && !keeps_back)
        return drop_whole(ingest, part, error);
    if (!keeps_back) {
        cut_link(catalog, catalog_part(catalog, part->next_id));
        end_at(part, from);
        return delete_rows(ingest->db, part->id, from.line, TAIL_LINE, error);
    }
    if (keeps_front)
        TRY(split_off_front(ingest, part, from, error));
    cut_link(catalog, part);
    start_at(part, start);
    return delete_rows(ingest->db, part->id, HEAD_LINE, to.line - 1, error);
}

gclog_status remove_lines(struct ingest *ingest, enum overlap_kind kind, struct cut_point from,
                          struct cut_point to, gclog_error *error)
{
    while (from.part_id != to.part_id) {
        int64_t next_id = catalog_part(&ingest->catalog, from.part_id)->next_id;
        TRY(remove_from_part(ingest, kind, from, (struct cut_point){from.part_id, TAIL_LINE},
                             error));
        from = (struct cut_point){next_id, HEAD_LINE};
    }
    return remove_from_part(ingest, kind, from, to, error);
}
