/*
 * Rotation cuts between lines, not between records. Where one part follows another, the tail of the
 * first and the head of the second are parsed again as one text, and replace the rows made of them.
 */
#include "store/runs/sorting.h"

#include "base/ascii.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_REPEAT = 12 /* Fewer bytes than this are alike by chance. */
};

/* The lines of the joined text that are one part's. */
struct seam_piece {
    const struct part *part;
    int64_t shift;     /* Its own line numbers are that much lower. */
    int64_t last_line; /* In the joined text. */
};

struct seam {
    struct ingest *ingest;
    gclog_parser *parser;
    struct edge text;
    struct seam_piece *pieces;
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
    const struct seam_piece *piece = seam->pieces;
    while (event->line > piece->last_line && piece + 1 < seam->pieces + seam->piece_count)
        piece++;
    /* An edge outlasts the lines that were cut from its part. */
    int64_t line = event->line - piece->shift;
    return line < piece->part->stretch.first_line || line > piece->part->stretch.last_line ||
           ingest_record(seam->ingest, piece->part->id, line, event);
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

static int64_t count_lines(const char *bytes, size_t length)
{
    int64_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += bytes[i] == '\n';
    return count;
}

/* Without a number outside its decorators, a line may simply have been printed again. */
static bool has_figure(const char *bytes, size_t length)
{
    bool in_brackets = false;
    for (size_t i = 0; i + 1 < length; i++) {
        in_brackets = bytes[i] == '[' || (in_brackets && bytes[i] != ']');
        if (!in_brackets && (bytes[i] == '(' || bytes[i] == ' ') && is_digit(bytes[i + 1]))
            return true;
    }
    return false;
}

/* How many bytes at the start of `head` lead up to the end of `tail`, which they may hold whole. */
static size_t length_up_to_end(const char *tail, size_t tail_length, const char *head,
                               size_t head_length, bool may_hold_whole)
{
    size_t longest = may_hold_whole || head_length < tail_length ? head_length : tail_length;
    for (size_t length = longest; tail_length >= SHORTEST_REPEAT && length >= SHORTEST_REPEAT;
         length--) {
        size_t compared = length < tail_length ? length : tail_length;
        if (head[length - 1] == tail[tail_length - 1] &&
            memcmp(head + length - compared, tail + tail_length - compared, compared) == 0)
            return length;
    }
    return 0;
}

struct text_overlap overlap_of_edges(const struct edge *text, size_t head_start,
                                     const struct part *earlier, const struct part *later)
{
    const char *head = text->bytes + head_start;
    size_t head_length = text->length - head_start, nuls = 0;
    /* After copytruncate, JDK 8 writes on at its old offset: the NULs stand for the file before. */
    while (nuls < head_length && head[nuls] == '\0')
        nuls++;
    bool may_hold_whole =
        later->stretch.first_ns < earlier->stretch.last_ns || has_figure(text->bytes, head_start);
    const char *newline = memrchr(text->bytes, '\n', head_start);
    /* The tail's last line may be cut short, and the head may end before it. */
    const size_t ends[] = {head_start, newline ? (size_t)(newline + 1 - text->bytes) : 0};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        size_t length =
            length_up_to_end(text->bytes, ends[i], head + nuls, head_length - nuls, may_hold_whole);
        if (length > 0)
            return (struct text_overlap){ends[i], nuls + length, length};
    }
    return (struct text_overlap){head_start, nuls, 0};
}

/* Takes out of the head at the end of the text what came before it. Returns how many lines. */
static int64_t drop_repeated_text(struct seam *seam, size_t *head_start, const struct part *part)
{
    struct edge *text = &seam->text;
    if (text->length == *head_start)
        return 0;
    struct text_overlap overlap =
        overlap_of_edges(text, *head_start, seam->pieces[seam->piece_count - 1].part, part);
    int64_t lines = count_lines(text->bytes + *head_start, overlap.head_skipped);
    size_t rest = *head_start + overlap.head_skipped;
    memmove(text->bytes + overlap.tail_kept, text->bytes + rest, text->length - rest);
    text->length -= rest - overlap.tail_kept;
    *head_start = overlap.tail_kept;
    return lines;
}

/* A stream may start anywhere in its file. The head is at the end of the text. */
static int64_t lines_before_head(const struct stretch *stretch, const struct edge *text,
                                 size_t head_start)
{
    if (stretch->first_line == 1 || text->length == head_start)
        return 0;
    int64_t lines = count_lines(text->bytes + head_start, text->length - head_start);
    return known_or(known_difference(stretch->head_end_line, lines), stretch->resume_line) - 1;
}

/* Adds an edge to the text, and deletes the rows that were made of it. */
static gclog_status add_piece(struct seam *seam, struct part *part, gclog_error *error)
{
    gclog_db *db = seam->ingest->db;
    const struct stretch *stretch = &part->stretch;
    if (!RESERVE(seam->pieces, seam->piece_capacity, seam->piece_count + 1))
        return FAIL_NO_MEMORY(error);
    bool is_tail = seam->piece_count == 0;
    int64_t first_line = is_tail ? stretch->resume_line : 1;
    struct seam_piece piece = {part, .last_line = first_line - 1};
    size_t start = seam->text.length;
    TRY(load_edge(&seam->text, db, part->id, is_tail ? TAIL_LINE : HEAD_LINE, error));
    if (!is_tail) {
        piece.last_line = seam->pieces[seam->piece_count - 1].last_line;
        piece.shift = piece.last_line - lines_before_head(stretch, &seam->text, start);
        piece.shift -= drop_repeated_text(seam, &start, part);
        part->mended = true;
    }
    if (seam->text.length > start)
        piece.last_line += count_lines(seam->text.bytes + start, seam->text.length - start);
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
    /* Its tail may start before the line at which the part has been cut. */
    struct stretch stretch = first->stretch;
    stretch.first_line = min_i64(
        stretch.first_line,
        stretch.resume_line - (stretch.resume_line >= known_or(stretch.head_end_line, INT64_MAX)));
    parser_resume(seam->parser, name, &stretch);
    gclog_status status =
        gclog_parser_feed(seam->parser, seam->text.bytes, seam->text.length, error);
    if (status == GCLOG_OK)
        status = gclog_parser_finish(seam->parser, error);
    TRY(ingest_outcome(ingest, status, error));
    TRY(recorder_drain(&ingest->recorder, error));
    return titles_save(ingest->recorder.titles, ingest->db, error);
}

/* The part after `part` in a seam that has come as far as it, or NULL. */
static struct part *next_in_seam(const struct catalog *catalog, const struct part *first,
                                 const struct part *part)
{
    struct part *next = catalog_part(catalog, part->next_id);
    return (part == first || is_all_edge(part)) && meets(part, next) ? next : NULL;
}

static gclog_status mend_from(struct seam *seam, struct part *first, gclog_error *error)
{
    const struct catalog *catalog = &seam->ingest->catalog;
    bool changed = false;
    for (const struct part *part = next_in_seam(catalog, first, first); part;
         part = next_in_seam(catalog, first, part))
        changed |= part->changed && !part->mended;
    if (!changed)
        return GCLOG_OK;
    seam->text.length = seam->piece_count = 0;
    for (struct part *part = first; part; part = next_in_seam(catalog, first, part))
        TRY(add_piece(seam, part, error));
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
