#include "store/runs/align.h"

#include <stdlib.h>

/* A pause's stamp depends on whether its first line was seen, so stamps only narrow the search. */
static const int64_t STAMP_SLACK_NS = 2 * NS_PER_S;
static const int64_t START_SLACK_NS = 50 * NS_PER_MS; /* What that difference mostly is within. */

/* Goes through the collections of one part. */
struct reader {
    sqlite3_stmt *statement;
    const struct part *part;
    struct collection current;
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

/* Both readers stand on the same collection. They must agree until one of them ends. */
static struct overlap walk_together(struct reader *earlier, struct reader *later)
{
    struct overlap overlap = {0};
    bool earlier_goes_on;
    do {
        overlap.count++;
        overlap.of_earlier.last = earlier->current;
        overlap.of_later.last = later->current;
        earlier_goes_on = advance(earlier);
        overlap.later_goes_on = advance(later);
        overlap.of_earlier.next = earlier_goes_on ? earlier->current : (struct collection){0};
        overlap.of_later.next = overlap.later_goes_on ? later->current : (struct collection){0};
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
            later->part->stretch.last_line - line_of_row(overlap.of_later.last.id) >
            earlier->part->stretch.last_line - line_of_row(overlap.of_earlier.last.id);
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
    const struct collection *a = &overlap->of_earlier.last, *b = &overlap->of_later.last;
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
        struct collection matched = earlier->current;
        struct overlap overlap = walk_together(earlier, later);
        overlap.of_earlier.first = matched;
        overlap.of_later.first = wanted;
        overlap.from_first = matched.id == first_id;
        if (is_convincing(&overlap))
            return overlap;
        line = line_of_row(matched.id) + 1;
        seek(later, 1);
    }
    return (struct overlap){0};
}

gclog_status aligner_open(struct aligner *aligner, gclog_db *db, gclog_error *error)
{
    static const gclog_event_type tables[COLLECTION_TABLES] = {GCLOG_EVENT_PAUSE,
                                                               GCLOG_EVENT_CYCLE};
    *aligner = (struct aligner){db};
    for (size_t i = 0; i < COUNT_OF(aligner->statements); i++)
        TRY(db_prepare(&aligner->statements[i], db, error,
                       "SELECT id, clock_ns, gc_id, duration_ns, heap_before, heap_after, epoch_ms,"
                       " title FROM %s WHERE id BETWEEN ? AND ?",
                       row_tables[tables[i / 2]].name));
    return GCLOG_OK;
}

void aligner_close(struct aligner *aligner)
{
    for (size_t i = 0; i < COUNT_OF(aligner->statements); i++)
        sqlite3_finalize(aligner->statements[i]);
}

gclog_status find_overlap(struct overlap *overlap, struct aligner *aligner,
                          const struct part *earlier_part, const struct part *later_part,
                          gclog_error *error)
{
    *overlap = (struct overlap){0};
    for (size_t table = 0; table < COLLECTION_TABLES; table++) {
        struct reader earlier = {aligner->statements[2 * table], earlier_part};
        struct reader later = {aligner->statements[2 * table + 1], later_part};
        if (seek(&later, 1) && seek(&earlier, 1)) {
            *overlap = align(&earlier, &later);
            break;
        }
    }
    for (size_t i = 0; i < COUNT_OF(aligner->statements); i++)
        if (sqlite3_reset(aligner->statements[i]) != SQLITE_OK)
            return db_failure(aligner->db, error);
    return GCLOG_OK;
}
