/*
 * Rotation cuts between lines, not between records. Where one part follows another, the tail of the
 * first and the head of the second are parsed again as one text, and replace the rows made of them.
 */
#include "store/ingest/ingest.h"

#include <stdlib.h>
#include <string.h>

/* The lines of the joined text that are one part's. */
struct piece {
    int64_t part_id;
    int64_t shift;     /* Its own line numbers are that much lower. */
    int64_t last_line; /* In the joined text. */
};

struct seam {
    struct ingest *ingest;
    gclog_parser *parser;
    struct edge text;
    struct piece *pieces;
    size_t piece_count;
    size_t piece_capacity;
};

gclog_status load_edge(struct edge *edge, gclog_db *db, int64_t part_id, int64_t line,
                       gclog_error *error)
{
    sqlite3_stmt *row;
    TRY(db_prepare(&row, db, error, "SELECT bytes FROM edge_rows WHERE id = %lld",
                   row_id(part_id, line)));
    if (sqlite3_step(row) == SQLITE_ROW && sqlite3_column_bytes(row, 0) > 0) {
        size_t length = (size_t)sqlite3_column_bytes(row, 0);
        if (!RESERVE(edge->bytes, edge->capacity, edge->length + length))
            return db_finish(db, row, FAIL_NO_MEMORY(error), error);
        memcpy(edge->bytes + edge->length, sqlite3_column_blob(row, 0), length);
        edge->length += length;
    }
    return db_finish(db, row, GCLOG_OK, error);
}

static bool take_event(void *context, const gclog_event *event)
{
    struct seam *seam = context;
    const struct piece *piece = seam->pieces;
    while (event->line > piece->last_line && piece + 1 < seam->pieces + seam->piece_count)
        piece++;
    return ingest_record(seam->ingest, piece->part_id, event->line - piece->shift, event);
}

/* So short that its head is its tail. */
static bool is_all_edge(const struct part *part)
{
    return part->has_head && part->has_tail && !stretch_is_settled(&part->stretch);
}

static bool meets(const struct part *earlier, const struct part *later)
{
    return earlier && later && earlier->has_tail && later->has_head && !later->after_gap;
}

/* After copytruncate, JDK 8 writes on at its old offset: the NULs stand for the file before. */
static void drop_nuls_at(struct edge *text, size_t start)
{
    size_t end = start;
    while (end < text->length && text->bytes[end] == '\0')
        end++;
    if (end > start)
        memmove(text->bytes + start, text->bytes + end, text->length - end);
    text->length -= end - start;
}

/* Adds an edge to the text, and deletes the rows that were made of it. */
static gclog_status add_piece(struct seam *seam, const struct part *part, int64_t edge_line,
                              gclog_error *error)
{
    gclog_db *db = seam->ingest->db;
    const struct stretch *stretch = &part->stretch;
    if (!RESERVE(seam->pieces, seam->piece_capacity, seam->piece_count + 1))
        return FAIL_NO_MEMORY(error);
    bool is_tail = edge_line == TAIL_LINE;
    int64_t first_line = is_tail ? stretch->resume_line : 1;
    struct piece piece = {part->id, .last_line = first_line - 1};
    if (seam->piece_count > 0)
        piece.shift = piece.last_line = seam->pieces[seam->piece_count - 1].last_line;
    size_t start = seam->text.length;
    TRY(load_edge(&seam->text, db, part->id, edge_line, error));
    if (!is_tail)
        drop_nuls_at(&seam->text, start);
    for (size_t i = start; i < seam->text.length; i++)
        piece.last_line += seam->text.bytes[i] == '\n';
    seam->pieces[seam->piece_count++] = piece;
    int64_t end_line = is_tail ? TAIL_LINE : known_or(stretch->head_end_line, TAIL_LINE);
    return delete_rows(db, part->id, first_line, end_line - 1, error);
}

static gclog_status parse_text(struct seam *seam, const struct part *first, gclog_error *error)
{
    struct ingest *ingest = seam->ingest;
    const char *name = catalog_file(&ingest->catalog, first->file_id)->name;
    if (!seam->parser)
        TRY(gclog_parser_new(&seam->parser, name, &(gclog_sink){seam, take_event}, error));
    parser_resume(seam->parser, name, &first->stretch);
    gclog_status status =
        gclog_parser_feed(seam->parser, seam->text.bytes, seam->text.length, error);
    if (status == GCLOG_OK)
        status = gclog_parser_finish(seam->parser, error);
    TRY(ingest_outcome(ingest, status, error));
    return recorder_drain(&ingest->recorder, error);
}

/* The part after `part` in a seam that has come as far as it, or NULL. */
static const struct part *next_in_seam(const struct catalog *catalog, const struct part *first,
                                       const struct part *part)
{
    const struct part *next = catalog_part(catalog, part->next_id);
    return (part == first || is_all_edge(part)) && meets(part, next) ? next : NULL;
}

static gclog_status mend_from(struct seam *seam, const struct part *first, gclog_error *error)
{
    const struct catalog *catalog = &seam->ingest->catalog;
    bool changed = false;
    for (const struct part *part = next_in_seam(catalog, first, first); part;
         part = next_in_seam(catalog, first, part))
        changed |= part->changed;
    if (!changed)
        return GCLOG_OK;
    seam->text.length = seam->piece_count = 0;
    for (const struct part *part = first; part; part = next_in_seam(catalog, first, part))
        TRY(add_piece(seam, part, part == first ? TAIL_LINE : HEAD_LINE, error));
    return parse_text(seam, first, error);
}

gclog_status mend_seams(struct ingest *ingest, gclog_error *error)
{
    struct seam seam = {ingest};
    gclog_status status = GCLOG_OK;
    EACH_PART (part, &ingest->catalog) {
        bool within_seam =
            is_all_edge(part) && meets(catalog_part(&ingest->catalog, part->previous_id), part);
        if (status == GCLOG_OK && !within_seam)
            status = mend_from(&seam, part, error);
    }
    gclog_parser_free(seam.parser);
    free(seam.text.bytes);
    free(seam.pieces);
    return status;
}
