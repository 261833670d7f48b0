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
    part->changed = true;
}

static void start_at(struct part *part, struct cut_point cut)
{
    keep_lines(&part->stretch, cut.line, part->stretch.last_line);
    part->stretch.first_ns = min_i64(cut.clock_ns, part->stretch.last_ns);
    part->stretch.first_gc_id = cut.gc_id;
    part->stretch.jvm.starts_at_launch = part->has_head = false;
    part->resumable &= stretch_is_settled(&part->stretch);
    part->changed = true;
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

static gclog_status remove_from_part(struct ingest *ingest, struct cut_point from,
                                     struct cut_point to, gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    if (!RESERVE(catalog->parts, catalog->part_capacity, catalog->part_count + 1))
        return FAIL_NO_MEMORY(error);
    struct part *part = catalog_part(catalog, from.part_id);
    bool keeps_front = from.line > part->stretch.first_line;
    bool keeps_back = to.line <= part->stretch.last_line;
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
    start_at(part, to);
    return delete_rows(ingest->db, part->id, HEAD_LINE, to.line - 1, error);
}

gclog_status remove_lines(struct ingest *ingest, struct cut_point from, struct cut_point to,
                          gclog_error *error)
{
    while (from.part_id != to.part_id) {
        int64_t next_id = catalog_part(&ingest->catalog, from.part_id)->next_id;
        TRY(remove_from_part(ingest, from, (struct cut_point){from.part_id, TAIL_LINE}, error));
        from = (struct cut_point){next_id, HEAD_LINE};
    }
    return remove_from_part(ingest, from, to, error);
}
