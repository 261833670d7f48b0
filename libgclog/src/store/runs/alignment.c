#include "store/runs/alignment.h"

#include "base/hash.h"
#include "store/rows/titles.h"

#include <stdlib.h>
#include <string.h>

/* How far apart two logs of one JVM may put the end of a collection. */
static const int64_t ROUNDING_NS = 2 * NS_PER_MS;
static const int64_t UNSEEN_START_NS = 50 * NS_PER_MS; /* If one lacks its first line. */

gclog_status cursor_open(struct collection_cursor *cursor, gclog_db *db,
                         const struct catalog *catalog, enum aligned_by by, gclog_error *error)
{
    *cursor = (struct collection_cursor){.catalog = catalog};
    if (by == BY_PAUSES)
        return db_prepare(
            &cursor->statement, db, error,
            "SELECT id, gc_id, duration_ns, clock_ns, duration_ns, heap_before,"
            " heap_after, iif(heap_after ISNULL, (SELECT name FROM titles WHERE id = title), NULL),"
            " (young_after NOTNULL) + (real_ns NOTNULL)"
            " + (phase_us NOTNULL) + (age_bytes NOTNULL) + (epoch_ms NOTNULL)"
            " FROM pause_rows WHERE id BETWEEN ? AND ?");
    /* Only the detailed log of generational ZGC tells of the generations within a collection. */
    return db_prepare(&cursor->statement, db, error,
                      "SELECT id, gc_id, heap_after, clock_ns, duration_ns, heap_before, NULL,"
                      " NULL, 0 FROM cycle_rows WHERE id BETWEEN ? AND ?"
                      " AND NOT (SELECT flags & %d FROM titles WHERE id = title)",
                      WITHIN_COLLECTION);
}

gclog_status cursor_close(struct collection_cursor *cursor, gclog_db *db, gclog_status status,
                          gclog_error *error)
{
    status = db_finish(db, cursor->statement, status, error);
    if (status == GCLOG_OK && cursor->failure != SQLITE_OK)
        return FAIL(error, cursor->failure == SQLITE_NOMEM ? GCLOG_ENOMEM : GCLOG_EIO, "%s: %s",
                    db->name, sqlite3_errstr(cursor->failure));
    return status;
}

static void start_in(struct collection_cursor *cursor, const struct part *part, int64_t line)
{
    cursor->part = part;
    sqlite3_reset(cursor->statement);
    sqlite3_bind_int64(cursor->statement, 1, row_id(part->id, line));
    sqlite3_bind_int64(cursor->statement, 2, row_id(part->id, TAIL_LINE));
}

static bool step(struct collection_cursor *cursor)
{
    sqlite3_stmt *row = cursor->statement;
    int result = sqlite3_step(row);
    cursor->row = (struct collection_row){0};
    if (result != SQLITE_ROW) {
        cursor->failure = result == SQLITE_DONE ? cursor->failure : result;
        return false;
    }
    const char *name = column_text(row, 7);
    int64_t start_ns = column_integer(row, 3);
    cursor->row = (struct collection_row){
        .id = column_integer(row, 0),
        .gc_id = column_integer(row, 1),
        .figure = column_integer(row, 2),
        .start_ns = start_ns,
        .end_ns = known_sum(start_ns, known_or(column_integer(row, 4), 0)),
        .heap_before = column_integer(row, 5),
        .heap_after = column_integer(row, 6),
        .name_hash = name ? hash_bytes(EMPTY_HASH, name, strlen(name)) : GCLOG_UNKNOWN,
        .detail = column_integer(row, 8),
    };
    return true;
}

bool cursor_advance(struct collection_cursor *cursor)
{
    while (!step(cursor)) {
        const struct part *next = sequel_of(cursor->catalog, cursor->part);
        if (!next)
            return false;
        start_in(cursor, next, HEAD_LINE);
    }
    return true;
}

bool cursor_seek(struct collection_cursor *cursor, const struct part *part, int64_t line)
{
    start_in(cursor, part, line);
    return cursor_advance(cursor);
}

bool cursor_skip_to(struct collection_cursor *cursor, int64_t end_ns)
{
    const struct part *part = cursor->part;
    int64_t low = line_of_row(cursor->row.id) + 1, high = part->stretch.last_line + 1;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        start_in(cursor, part, middle);
        if (step(cursor) && cursor->row.end_ns < end_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return cursor_seek(cursor, part, low);
}

static bool end_within(const struct collection_row *a, const struct collection_row *b,
                       int64_t slack_ns)
{
    return llabs(known_or(known_difference(a->end_ns, b->end_ns), 0)) <= slack_ns;
}

/* The end of a file may have cut a record's sizes off. */
static bool same_collection(const struct collection_row *a, const struct collection_row *b)
{
    return a->id && b->id && a->id != b->id && a->gc_id == b->gc_id && a->figure == b->figure &&
           (a->name_hash == b->name_hash || gclog_known(a->heap_before) ||
            gclog_known(b->heap_before)) &&
           !known_to_differ(a->heap_before, b->heap_before) &&
           !known_to_differ(a->heap_after, b->heap_after);
}

/*
 * Two JVMs can have one pause alike by chance, and their first pauses come at like uptimes. Cycles
 * and ZGC's pauses have fewer digits to differ in, and so need more.
 */
static bool is_convincing(const struct alignment *alignment, enum likelihood likelihood)
{
    const struct collection_row *a = &alignment->of[0].last, *b = &alignment->of[1].last;
    bool one_may_do = likelihood == ONE_PROCESS || (likelihood == UNRELATED && a->gc_id != 0);
    if (gclog_known(a->heap_after) || gclog_known(b->heap_after))
        return alignment->count >= (likelihood == AMONG_LOOKALIKES ? 3 : 2) ||
               (one_may_do && end_within(a, b, UNSEEN_START_NS));
    bool same_stamp =
        gclog_known(a->end_ns) && gclog_known(b->end_ns) && end_within(a, b, ROUNDING_NS);
    return alignment->count >= (same_stamp && likelihood != AMONG_LOOKALIKES ? 3 : 6) ||
           (one_may_do && same_stamp);
}

static bool crossed_link(const struct shared_range *range)
{
    return part_of_row(range->next.id) != part_of_row(range->last.id);
}

static void end_after_last(struct shared_range *range, int64_t end_part_id)
{
    range->end_part_id = end_part_id;
    range->next = (struct collection_row){0};
}

/* The lines from the last shared collection to the end, if only one more is among them. */
static int64_t lines_left(struct collection_cursor *cursor, const struct shared_range *range)
{
    if (cursor_advance(cursor))
        return INT64_MAX;
    return lines_between(cursor->catalog, range->last.id, row_id(cursor->part->id, TAIL_LINE));
}

/* Where the two disagree, whether one has only come to the end of what it can tell. */
static bool one_ends(struct alignment *alignment, struct collection_cursor cursors[2])
{
    struct shared_range *of = alignment->of;
    /* A file too short to be missed may be missing from the one that jumps ahead. */
    size_t ahead = of[1].next.end_ns > of[0].next.end_ns;
    ahead = crossed_link(&of[ahead]) ? ahead : !ahead;
    if (crossed_link(&of[ahead])) {
        end_after_last(&of[ahead], part_of_row(of[ahead].last.id));
        return true;
    }
    /* A last pause may be cut short: a nested one without the pause around it. */
    int64_t left[] = {lines_left(&cursors[0], &of[0]), lines_left(&cursors[1], &of[1])};
    size_t shorter = left[1] < left[0];
    end_after_last(&of[shorter], cursors[shorter].part->id);
    return alignment->count >= 3 && left[shorter] < INT64_MAX;
}

/* Compares the lines up to the next collection. False if one of two copies turns out to lack some.
 */
static bool compare_lines(struct alignment *alignment, bool *lines_differ,
                          const struct catalog *catalog)
{
    struct shared_range *of = alignment->of;
    int64_t more = lines_between(catalog, of[0].last.id, of[0].next.id) -
                   lines_between(catalog, of[1].last.id, of[1].next.id);
    struct shared_range *shorter = &of[more > 0];
    if (!crossed_link(&of[0]) && !crossed_link(&of[1])) {
        *lines_differ |= more != 0;
        alignment->same_lines = !*lines_differ;
    } else if (more != 0 && alignment->same_lines && crossed_link(shorter) &&
               !crossed_link(&of[more <= 0])) {
        end_after_last(shorter, part_of_row(shorter->last.id));
    }
    return shorter->next.id;
}

struct alignment align_collections(struct collection_cursor cursors[2], enum likelihood likelihood)
{
    struct alignment alignment = {0};
    bool lines_differ = false;
    struct shared_range *of = alignment.of;
    for (size_t i = 0; i < 2; i++)
        of[i].first = of[i].next = cursors[i].row;
    while (same_collection(&of[0].next, &of[1].next) &&
           (alignment.count == 0 || compare_lines(&alignment, &lines_differ, cursors->catalog))) {
        alignment.count++;
        for (size_t i = 0; i < 2; i++) {
            of[i].last = of[i].next;
            of[i].detail += of[i].last.detail;
            cursor_advance(&cursors[i]);
            of[i].next = cursors[i].row;
            of[i].end_part_id = cursors[i].part->id;
        }
    }
    bool agree = alignment.count > 0 && is_convincing(&alignment, likelihood) &&
                 (!of[0].next.id || !of[1].next.id || one_ends(&alignment, cursors));
    return agree ? alignment : (struct alignment){0};
}
