/*
 * Keeps each collection once where two logs hold it. A log here is a chain of parts without a gap,
 * so a link that was made once is never cut but to put the same events in its place.
 */
#include "store/runs/overlap_search.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"
#include "store/runs/trimming.h"

#include <stdlib.h>

/* What a log can have before the shared collections that counts for more than any lines. */
static const int64_t EARLIER_COLLECTIONS = INT64_MAX;
static const int64_t THE_LAUNCH = INT64_MAX - 1;

/* One of the two logs. */
struct overlapping_log {
    struct shared_range shared;
    int64_t first_part_id;
    int64_t lead; /* What it has before the shared collections: lines, or one of the above. */
    double collector_lines; /* About how many lie among them. */
};

static struct cut_point before_row(const struct collection_row *row)
{
    return (struct cut_point){part_of_row(row->id), line_of_row(row->id), row->start_ns,
                              row->gc_id};
}

static struct cut_point start_of(const struct overlapping_log *log)
{
    return (struct cut_point){log->first_part_id, HEAD_LINE};
}

static struct cut_point end_of(const struct overlapping_log *log)
{
    return (struct cut_point){log->shared.end_part_id, TAIL_LINE};
}

static struct overlapping_log describe_log(struct collection_cursor *cursor,
                                           const struct part *part,
                                           const struct shared_range *shared)
{
    struct overlapping_log log = {*shared, part->id, EARLIER_COLLECTIONS};
    const struct stretch *stretch = &part->stretch;
    log.collector_lines =
        (double)lines_between(cursor->catalog, shared->first.id, shared->last.id) *
        (double)stretch->collector_lines / (double)(stretch->last_line - stretch->first_line + 1);
    cursor_seek(cursor, part, HEAD_LINE);
    if (cursor->row.id == shared->first.id &&
        (!gclog_known(part->previous_id) || part->after_gap || part->has_head))
        log.lead =
            part->stretch.jvm.starts_at_launch
                ? THE_LAUNCH
                : lines_between(cursor->catalog, row_id(part->id, HEAD_LINE), shared->first.id);
    return log;
}

static bool goes_further(const struct catalog *catalog, const struct overlapping_log *a,
                         const struct overlapping_log *b)
{
    if (a->shared.next.id || b->shared.next.id)
        return a->shared.next.id;
    return lines_between(catalog, a->shared.last.id, row_id(a->shared.end_part_id, TAIL_LINE)) >
           lines_between(catalog, b->shared.last.id, row_id(b->shared.end_part_id, TAIL_LINE));
}

/*
 * How far past the last shared collection to cut. A record in the later copy's head may have begun
 * before it, so that goes as far as the earlier copy has whole records.
 */
static int64_t lines_to_whole_records(const struct catalog *catalog,
                                      const struct overlapping_log *earlier,
                                      const struct overlapping_log *later)
{
    struct cut_point end = before_row(&earlier->shared.last),
                     start = before_row(&later->shared.last);
    const struct part *ending = catalog_part(catalog, end.part_id);
    const struct stretch *starting = &catalog_part(catalog, start.part_id)->stretch;
    int64_t whole_until =
        ending->has_tail ? ending->stretch.resume_line : ending->stretch.last_line + 1;
    int64_t lines = min_i64(whole_until - end.line,
                            known_or(starting->head_end_line, starting->last_line) - start.line);
    bool skips_next = part_of_row(later->shared.next.id) == start.part_id &&
                      start.line + lines > line_of_row(later->shared.next.id);
    return lines > 0 && !skips_next ? lines : 0;
}

/* The earlier copy now ends, and the later one starts, where both have whole records. */
static gclog_status splice(struct ingest *ingest, const struct overlapping_log *earlier,
                           const struct overlapping_log *later, gclog_error *error)
{
    const struct catalog *catalog = &ingest->catalog;
    struct cut_point end = before_row(&earlier->shared.last),
                     start = before_row(&later->shared.last);
    const struct part *ending = catalog_part(catalog, end.part_id);
    int64_t further = lines_to_whole_records(catalog, earlier, later);
    end.line += further;
    start.line += further;
    int64_t before_id = end.line > ending->stretch.first_line ? ending->id : ending->previous_id;
    end.clock_ns = start.clock_ns;
    TRY(remove_lines(ingest, OF_COPIES, end, end_of(earlier), error));
    TRY(remove_lines(ingest, OF_COPIES, start_of(later), start, error));
    struct part *before = catalog_part(catalog, before_id),
                *after = catalog_part(catalog, start.part_id);
    if (before && !before->dropped && !before->next_id && !after->dropped)
        link_parts(before, after, false);
    return GCLOG_OK;
}

static gclog_status merge_copies(struct ingest *ingest, const struct overlapping_log *earlier,
                                 const struct overlapping_log *later, gclog_error *error)
{
    if (!goes_further(&ingest->catalog, later, earlier))
        return remove_lines(ingest, OF_COPIES, start_of(later), end_of(later), error);
    if (earlier->lead == later->lead && earlier->lead != EARLIER_COLLECTIONS)
        return remove_lines(ingest, OF_COPIES, start_of(earlier), end_of(earlier), error);
    return splice(ingest, earlier, later, error);
}

/* The detailed log stays whole, so that it can grow, and takes the place of the brief one. */
static gclog_status give_way(struct ingest *ingest, const struct overlapping_log *brief,
                             const struct overlapping_log *detailed, gclog_error *error)
{
    const struct shared_range *shared = &brief->shared;
    bool starts_sooner = brief->lead == EARLIER_COLLECTIONS ||
                         (brief->lead == THE_LAUNCH && detailed->lead < THE_LAUNCH);
    struct cut_point from = before_row(&shared->first), to = before_row(&shared->last);
    from.clock_ns = shared->first.end_ns;
    to.clock_ns = shared->last.end_ns;
    to.gc_id = shared->next.id ? shared->next.gc_id : to.gc_id;
    to.line++;
    return remove_lines(ingest, OF_OUTPUTS, starts_sooner ? from : start_of(brief), to, error);
}

/* By the figures of the shared collections, or else by the collector's lines among them. */
static bool is_more_detailed(const struct overlapping_log *a, const struct overlapping_log *b)
{
    if (a->shared.detail != b->shared.detail)
        return a->shared.detail > b->shared.detail;
    return a->collector_lines > b->collector_lines * 1.5;
}

struct overlap_pass {
    struct ingest *ingest;
    enum overlap_kind kind;
    unsigned found;
    struct collection_cursor cursors[ALIGNMENTS][2];
};

static gclog_status resolve(struct overlap_pass *pass, enum aligned_by by,
                            const struct index_entry *match, gclog_error *error)
{
    const struct catalog *catalog = &pass->ingest->catalog;
    struct collection_cursor *cursors = pass->cursors[by];
    int64_t row = match->keys[MATCH_ROW];
    struct part *parts[] = {catalog_part(catalog, part_of_row(row)),
                            catalog_part(catalog, match->part_id)};
    if (parts[0]->dropped || parts[1]->dropped)
        return GCLOG_OK;
    bool has_pauses[2] = {false, false};
    for (size_t i = 0; by == BY_CYCLES && i < 2; i++)
        has_pauses[i] = cursor_seek(pass->cursors[BY_PAUSES], parts[i], HEAD_LINE);
    if (has_pauses[0] && has_pauses[1])
        return GCLOG_OK;
    cursor_seek(&cursors[0], parts[0], line_of_row(row));
    while (cursors[0].row.id && cursors[0].row.id < row)
        cursor_advance(&cursors[0]);
    if (cursors[0].row.id != row || !cursor_seek(&cursors[1], parts[1], HEAD_LINE))
        return GCLOG_OK;
    bool one_process = process_of(catalog, parts[0]) == process_of(catalog, parts[1]);
    struct alignment alignment = align_collections(
        cursors, one_process ? ONE_PROCESS : (enum likelihood)match->keys[MATCH_LIKELIHOOD]);
    if (alignment.count == 0 || leads_to(catalog, parts[0], parts[1]) ||
        leads_to(catalog, parts[1], parts[0]))
        return GCLOG_OK;
    /* A JVM that gives its collections no ids writes only one log. */
    bool copies = alignment.same_lines || !gclog_known(alignment.of[0].first.gc_id);
    enum overlap_kind kind = copies ? OF_COPIES : OF_OUTPUTS;
    pass->found |= kind;
    if (kind > pass->kind)
        return GCLOG_OK;
    pass->found |= pass->kind;

    struct overlapping_log logs[2];
    for (size_t i = 0; i < 2; i++) {
        logs[i] = describe_log(cursors, parts[i], &alignment.of[i]);
        logs[i].shared.detail += has_pauses[i];
    }
    join_processes(catalog, parts[0], parts[1]);
    parts[0]->changed = parts[1]->changed = true;
    size_t first = logs[1].lead > logs[0].lead;
    const struct overlapping_log *earlier = &logs[first], *later = &logs[!first];
    if (kind == OF_COPIES)
        return merge_copies(pass->ingest, earlier, later, error);
    return is_more_detailed(later, earlier) ? give_way(pass->ingest, earlier, later, error)
                                            : give_way(pass->ingest, later, earlier, error);
}

static gclog_status resolve_all(struct overlap_pass *pass, enum aligned_by by, gclog_error *error)
{
    struct ingest *ingest = pass->ingest;
    for (size_t i = 0; i < 2; i++)
        TRY(cursor_open(&pass->cursors[by][i], ingest->db, &ingest->catalog, by, error));
    struct part_index matches = {0};
    gclog_status status = find_matches(&matches, pass->cursors[by], error);
    for (size_t i = 0; status == GCLOG_OK && i < matches.count; i++)
        status = resolve(pass, by, &matches.entries[i], error);
    free(matches.entries);
    return status;
}

gclog_status remove_overlaps(unsigned *found, struct ingest *ingest, enum overlap_kind kind,
                             gclog_error *error)
{
    struct overlap_pass pass = {ingest, kind};
    gclog_status status = GCLOG_OK;
    for (enum aligned_by by = 0; status == GCLOG_OK && by < ALIGNMENTS; by++)
        status = resolve_all(&pass, by, error);
    for (size_t i = 0; i < 2 * (size_t)ALIGNMENTS; i++)
        status = cursor_close(&pass.cursors[i / 2][i % 2], ingest->db, status, error);
    *found = pass.found;
    return status;
}
