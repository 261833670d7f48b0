/*
 * Finds parts that hold the same collections, as an excerpt, a reformatted copy or two snapshots of
 * a container's log do, and keeps each collection once.
 */
#include "store/ingest/ingest.h"

#include <stdlib.h>

/* A pause's stamp depends on whether its first line was seen, so stamps only narrow the search. */
static const int64_t STAMP_SLACK_NS = 2 * NS_PER_S;
static const int64_t START_SLACK_NS = 50 * NS_PER_MS; /* What that difference mostly is within. */

struct collection {
    int64_t id;
    int64_t clock_ns;
    int64_t gc_id;
    int64_t duration_ns;
    int64_t heap_before;
    int64_t heap_after;
    int64_t epoch_ms;
    int64_t title;
};

/* Goes through the collections of one part. */
struct reader {
    sqlite3_stmt *statement;
    const struct part *part;
    struct collection current;
};

struct overlap {
    int64_t count;
    bool from_first; /* It starts with the earlier part's first collection. */
    bool later_goes_on;
    struct collection last_of_earlier;
    struct collection last_of_later;
};

struct comparison {
    struct ingest *ingest;
    /* For each of the two parts: pauses, and cycles for ZGC logs that show no pauses. */
    sqlite3_stmt *statements[2][2];
};

static bool advance(struct reader *reader)
{
    sqlite3_stmt *row = reader->statement;
    if (sqlite3_step(row) != SQLITE_ROW)
        return false;
    reader->current =
        (struct collection){column_integer(row, 0), column_integer(row, 1), column_integer(row, 2),
                            column_integer(row, 3), column_integer(row, 4), column_integer(row, 5),
                            column_integer(row, 6), column_integer(row, 7)};
    return true;
}

static bool seek(struct reader *reader, int64_t line)
{
    sqlite3_reset(reader->statement);
    sqlite3_bind_int64(reader->statement, 1, row_id(reader->part->id, line));
    sqlite3_bind_int64(reader->statement, 2, row_id(reader->part->id, TAIL_LINE));
    return advance(reader);
}

/* The end of a file may have cut a record's sizes off. */
static bool same_collection(const struct collection *a, const struct collection *b)
{
    return a->gc_id == b->gc_id && a->duration_ns == b->duration_ns &&
           !known_to_differ(a->heap_before, b->heap_before) &&
           !known_to_differ(a->heap_after, b->heap_after);
}

/* The first line on which a collection with that stamp can be. */
static int64_t line_for_stamp(struct reader *reader, int64_t clock_ns)
{
    int64_t low = 1, high = reader->part->stretch.last_line;
    while (gclog_known(clock_ns) && low < high) {
        int64_t middle = low + (high - low) / 2;
        if (seek(reader, middle) && reader->current.clock_ns < clock_ns - STAMP_SLACK_NS)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool seek_to_match(struct reader *reader, int64_t line, const struct collection *wanted)
{
    for (bool more = seek(reader, line); more; more = advance(reader)) {
        if (same_collection(&reader->current, wanted))
            return true;
        if (gclog_known(wanted->clock_ns) &&
            reader->current.clock_ns > wanted->clock_ns + STAMP_SLACK_NS)
            break;
    }
    return false;
}

/* As -Xlog:gc* in a file is beside the same JVM's -Xlog:gc on the console. */
static bool is_more_detailed(const struct stretch *a, const struct stretch *b)
{
    int64_t a_ids = known_difference(a->highest_gc_id, a->first_gc_id);
    int64_t b_ids = known_difference(b->highest_gc_id, b->first_gc_id);
    return a_ids >= 0 && b_ids >= 0 &&
           a->collector_lines / (a_ids + 1) > 2 * (b->collector_lines / (b_ids + 1));
}

/* Of two parts that end with the same collection, whether the later is the one to keep. */
static bool ends_better(const struct stretch *earlier, const struct stretch *later,
                        const struct overlap *overlap)
{
    if (is_more_detailed(earlier, later))
        return false;
    return is_more_detailed(later, earlier) ||
           later->last_line - line_of_row(overlap->last_of_later.id) >
               earlier->last_line - line_of_row(overlap->last_of_earlier.id);
}

/* Both readers stand on the same collection. They must agree until one of them ends. */
static struct overlap walk_together(struct reader *earlier, struct reader *later)
{
    struct overlap overlap = {0};
    bool earlier_goes_on;
    do {
        overlap.count++;
        overlap.last_of_earlier = earlier->current;
        overlap.last_of_later = later->current;
        earlier_goes_on = advance(earlier);
        overlap.later_goes_on = advance(later);
    } while (earlier_goes_on && overlap.later_goes_on &&
             same_collection(&earlier->current, &later->current));
    if (earlier_goes_on && overlap.later_goes_on) {
        /* A file's last pause may be cut short: a nested one without the pause around it. */
        bool earlier_ends = !advance(earlier);
        if (overlap.count < 3 || (!earlier_ends && advance(later)))
            overlap.count = 0;
        overlap.later_goes_on = earlier_ends;
    } else if (!earlier_goes_on && !overlap.later_goes_on) {
        overlap.later_goes_on =
            ends_better(&earlier->part->stretch, &later->part->stretch, &overlap);
    }
    return overlap;
}

/*
 * Two JVMs can have one pause alike by chance, but not at the same date, nor with the same id and
 * uptime once they are past the first.
 */
static bool is_convincing(const struct overlap *overlap)
{
    if (overlap->count != 1)
        return overlap->count > 1;
    const struct collection *a = &overlap->last_of_earlier, *b = &overlap->last_of_later;
    /* The pauses of one ZGC cycle have no sizes, and often the same length. */
    if (!gclog_known(a->heap_before) && a->title != b->title)
        return false;
    int64_t apart_ms = known_difference(a->epoch_ms, b->epoch_ms);
    if (gclog_known(apart_ms))
        return llabs(apart_ms) <= 1;
    return a->gc_id != 0 && gclog_known(a->clock_ns) && gclog_known(b->clock_ns) &&
           llabs(a->clock_ns - b->clock_ns) <= START_SLACK_NS;
}

/* Both readers stand on their first collection. A count of 0 is no overlap. */
static struct overlap align(struct reader *earlier, struct reader *later)
{
    struct collection wanted = later->current;
    int64_t first_id = earlier->current.id;
    /* ZGC's pauses of one cycle can look alike, so the first match need not be the right one. */
    for (int64_t line = line_for_stamp(earlier, wanted.clock_ns);
         seek_to_match(earlier, line, &wanted);) {
        int64_t matched_id = earlier->current.id;
        struct overlap overlap = walk_together(earlier, later);
        overlap.from_first = matched_id == first_id;
        if (is_convincing(&overlap))
            return overlap;
        line = line_of_row(matched_id) + 1;
        seek(later, 1);
    }
    return (struct overlap){0};
}

static struct overlap find_overlap(struct comparison *comparison, const struct part *earlier_part,
                                   const struct part *later_part)
{
    for (size_t kind = 0; kind < 2; kind++) {
        struct reader earlier = {comparison->statements[0][kind], earlier_part};
        struct reader later = {comparison->statements[1][kind], later_part};
        if (seek(&later, 1) && seek(&earlier, 1))
            return align(&earlier, &later);
    }
    return (struct overlap){0};
}

/* The earlier part now ends, and the later one starts, at the last collection that they share. */
static gclog_status trim(struct ingest *ingest, struct part *earlier, struct part *later,
                         const struct overlap *overlap, gclog_error *error)
{
    const struct catalog *catalog = &ingest->catalog;
    const struct collection *shared = &overlap->last_of_later;
    struct stretch *before = &earlier->stretch, *after = &later->stretch;
    before->last_line = line_of_row(overlap->last_of_earlier.id) - 1;
    before->last_ns = after->first_ns = shared->clock_ns;
    before->highest_gc_id = after->first_gc_id = shared->gc_id;
    before->ignored_lines =
        min_i64(before->ignored_lines, before->last_line - before->first_line + 1);
    after->first_line = line_of_row(shared->id);
    after->ignored_lines = min_i64(after->ignored_lines, after->last_line - after->first_line + 1);
    before->jvm.exited = after->jvm.starts_at_launch = false;
    earlier->has_tail = earlier->resumable = later->has_head = false;
    if (after->resume_line <= after->first_line)
        later->has_tail = later->resumable = false;
    unlink_part(catalog, catalog_part(catalog, earlier->next_id));
    unlink_part(catalog, later);
    link_parts(earlier, later, false);
    earlier->changed = true;
    TRY(delete_rows(ingest->db, earlier->id, before->last_line + 1, TAIL_LINE, error));
    return delete_rows(ingest->db, later->id, HEAD_LINE, after->first_line - 1, error);
}

static gclog_status keep_one(struct ingest *ingest, struct part *kept, struct part *dropped,
                             gclog_error *error)
{
    if (is_more_detailed(&dropped->stretch, &kept->stretch))
        ingest_note(ingest,
                    "left out %s, since %s has its collections and more, though in less detail; "
                    "give it without that file to see the detail",
                    catalog_file(&ingest->catalog, dropped->file_id)->name,
                    catalog_file(&ingest->catalog, kept->file_id)->name);
    kept->run_id = kept->run_id ? kept->run_id : dropped->run_id;
    kept->changed = true;
    return drop_part(&ingest->catalog, ingest->db, dropped, error);
}

/* `longer` starts with the same collection as `shorter`, and so follows what that followed. */
static gclog_status supersede(struct ingest *ingest, struct part *longer, struct part *shorter,
                              gclog_error *error)
{
    struct part *previous = catalog_part(&ingest->catalog, shorter->previous_id);
    /* A link that trim() made is not found again by names and stamps. */
    bool inherits = previous && previous != longer && !previous->has_tail && !shorter->after_gap &&
                    !gclog_known(longer->previous_id) && !longer->stretch.jvm.starts_at_launch;
    TRY(keep_one(ingest, longer, shorter, error));
    if (inherits)
        link_parts(previous, longer, false);
    return GCLOG_OK;
}

static gclog_status resolve(struct comparison *comparison, struct part *earlier, struct part *later,
                            gclog_error *error)
{
    struct overlap overlap = find_overlap(comparison, earlier, later);
    for (size_t i = 0; i < 4; i++)
        if (sqlite3_reset(comparison->statements[i / 2][i % 2]) != SQLITE_OK)
            return db_failure(comparison->ingest->db, error);
    if (overlap.count == 0)
        return GCLOG_OK;
    if (!overlap.later_goes_on)
        return keep_one(comparison->ingest, earlier, later, error);
    if (overlap.from_first &&
        (later->stretch.jvm.starts_at_launch || !earlier->stretch.jvm.starts_at_launch))
        return supersede(comparison->ingest, later, earlier, error);
    return trim(comparison->ingest, earlier, later, &overlap, error);
}

/* Whether `later` could start within `earlier`, judged without reading a row. */
static bool may_start_within(const struct part *earlier, const struct part *later)
{
    const struct stretch *a = &earlier->stretch, *b = &later->stretch;
    if (b->jvm.starts_at_launch && earlier->first_collection_hash != later->first_collection_hash)
        return false;
    return gclog_known(later->first_collection_hash) &&
           gclog_known(earlier->first_collection_hash) && a->first_ns <= b->first_ns &&
           b->first_ns <= a->last_ns && a->first_gc_id <= b->highest_gc_id &&
           b->first_gc_id <= a->highest_gc_id && may_be_one_jvm(a, b);
}

static gclog_status compare_changed_parts(struct comparison *comparison, gclog_error *error)
{
    struct catalog *catalog = &comparison->ingest->catalog;
    EACH_PART (newer, catalog) {
        for (struct part *older = catalog->parts; older < newer && !newer->dropped; older++) {
            if (older->dropped || !(older->changed || newer->changed))
                continue;
            if (may_start_within(older, newer))
                TRY(resolve(comparison, older, newer, error));
            if (!older->dropped && !newer->dropped && may_start_within(newer, older))
                TRY(resolve(comparison, newer, older, error));
        }
    }
    return GCLOG_OK;
}

gclog_status remove_overlaps(struct ingest *ingest, gclog_error *error)
{
    if (ingest->catalog.part_count < 2)
        return GCLOG_OK;
    struct comparison comparison = {ingest};
    gclog_status status = GCLOG_OK;
    for (size_t i = 0; i < 4 && status == GCLOG_OK; i++)
        status =
            db_prepare(&comparison.statements[i / 2][i % 2], ingest->db, error,
                       "SELECT id, clock_ns, gc_id, duration_ns, heap_before, heap_after, epoch_ms,"
                       " title"
                       " FROM %s WHERE id BETWEEN ? AND ?",
                       row_tables[i % 2 ? GCLOG_EVENT_CYCLE : GCLOG_EVENT_PAUSE].name);
    if (status == GCLOG_OK)
        status = compare_changed_parts(&comparison, error);
    for (size_t i = 0; i < 4; i++)
        sqlite3_finalize(comparison.statements[i / 2][i % 2]);
    return status;
}
