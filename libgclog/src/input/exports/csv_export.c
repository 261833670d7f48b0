#include "input/exports/csv_export.h"

#include "base/common.h"
#include "input/labels/prefix_label.h"
#include "input/labels/record_fields.h"
#include "input/wrapping/anchor.h"
#include "input/wrapping/token.h"

#include <csv.h>
#include <stdlib.h>

enum {
    MAX_TITLE_LINES = 16, /* Above the headings. */
    LONGEST_HEADING = 128,
    BUFFER_STEP_BYTES = 65536,
    NO_DELIMITER = '\0' /* Of a table with one column. No line holds it. */
};

static const char delimiters[] = ",;\t";

struct csv_export {
    struct line_stage *stage;
    line_fn take;
    void *context;
    struct csv_parser parser;

    /* The row so far: its cells, each followed by the delimiter. */
    char *cells;
    size_t cells_length, cells_capacity;
    size_t *cell_ends;
    size_t cell_count, cell_capacity;
    bool row_has_ended;
    size_t row_bytes, row_lines; /* Of its raw form. */

    /* The table. */
    size_t lines_seen;
    char delimiter;
    size_t column_count; /* 0 until there are headings or a first row. */
    bool has_headings, follows_headings;
    bool is_prose; /* They have a blank after a comma, as "Attaching to db, app" has. */
    int64_t headings_line;
    struct field_meaning *meanings;
    size_t meaning_capacity;
    size_t text_column; /* Past the last, if no heading tells. */
    bool text_is_certain;
    struct naming_fields naming;
};

struct cell {
    char *text;
    size_t length;
};

static struct cell cells_from(const struct csv_export *export, size_t first, size_t last)
{
    size_t start = first > 0 ? export->cell_ends[first - 1] + 1 : 0;
    return (struct cell){export->cells + start, export->cell_ends[last] - start};
}

static struct cell cell_at(const struct csv_export *export, size_t index)
{
    return cells_from(export, index, index);
}

static void take_cell(void *text, size_t length, void *context)
{
    struct csv_export *export = context;
    if (!RESERVE(export->cells, export->cells_capacity, export->cells_length + length + 1) ||
        !RESERVE(export->cell_ends, export->cell_capacity, export->cell_count + 1)) {
        stage_fail(export->stage, GCLOG_ENOMEM, "out of memory");
        return;
    }
    if (length > 0)
        memcpy(export->cells + export->cells_length, text, length);
    export->cell_ends[export->cell_count++] = export->cells_length += length;
    export->cells[export->cells_length++] = (char)csv_get_delim(&export->parser);
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((struct csv_export *)context)->row_has_ended = true;
}

/* The JVM's indentation counts, unless the headings show that blanks follow the commas. */
static int is_never_space(unsigned char c)
{
    (void)c;
    return false;
}

static int is_line_feed(unsigned char c)
{
    return c == '\n';
}

struct csv_export *csv_export_new(struct line_stage *stage, line_fn take, void *context)
{
    struct csv_export *export = calloc(1, sizeof *export);
    if (!export)
        return NULL;
    export->stage = stage;
    export->take = take;
    export->context = context;
    csv_init(&export->parser, 0);
    csv_set_term_func(&export->parser, is_line_feed);
    csv_set_blk_size(&export->parser, BUFFER_STEP_BYTES);
    return export;
}

void csv_export_free(struct csv_export *export)
{
    if (!export)
        return;
    csv_free(&export->parser);
    free(export->cells);
    free(export->cell_ends);
    free(export->meanings);
    free(export);
}

static void start_row(struct csv_export *export)
{
    export->cells_length = export->cell_count = export->row_bytes = export->row_lines = 0;
    export->row_has_ended = false;
}

static void start_table(struct csv_export *export, char delimiter)
{
    csv_fini(&export->parser, NULL, NULL, NULL);
    csv_set_delim(&export->parser, (unsigned char)delimiter);
    csv_set_space_func(&export->parser,
                       export->has_headings && export->is_prose ? NULL : is_never_space);
    start_row(export);
}

void csv_export_start(struct csv_export *export)
{
    export->lines_seen = export->column_count = 0;
    export->has_headings = export->follows_headings = export->text_is_certain = false;
}

static void parse(struct csv_export *export, const char *text, size_t length)
{
    if (csv_parse(&export->parser, text, length, take_cell, end_row, export) != length)
        stage_fail(export->stage, GCLOG_ENOMEM, "out of memory");
}

/* Reads a line as a row of its own. */
static void try_row(struct csv_export *export, const struct line *raw, char delimiter)
{
    start_table(export, delimiter);
    parse(export, raw->text, raw->length);
    parse(export, "\n", 1);
}

static bool is_heading(struct cell cell)
{
    return cell.length <= LONGEST_HEADING && (cell.length == 0 || !is_digit(*cell.text)) &&
           !memchr(cell.text, '[', cell.length);
}

static char commonest_delimiter(struct csv_export *export, const struct line *raw)
{
    char best = NO_DELIMITER;
    size_t most = 1;
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        if (!memchr(raw->text, *delimiter, raw->length))
            continue;
        try_row(export, raw, *delimiter);
        if (export->cell_count > most) {
            best = *delimiter;
            most = export->cell_count;
        }
    }
    return best;
}

static struct field_meaning meaning_of_cell(const struct csv_export *export, size_t index)
{
    struct cell cell = cell_at(export, index);
    return field_meaning_of(cell.text, cell.length);
}

/* Past the last cell if there is none. */
static size_t column_named_message(const struct csv_export *export)
{
    size_t best = export->cell_count;
    for (size_t i = 0; i < export->cell_count; i++) {
        struct field_meaning meaning = meaning_of_cell(export, i);
        if (meaning.role == FIELD_MESSAGE &&
            (best == export->cell_count || meaning.rank < meaning_of_cell(export, best).rank))
            best = i;
    }
    return best;
}

/* Takes the line for the headings, if it could be. The rows will show whether it is. */
static void try_headings(struct csv_export *export, const struct line *raw)
{
    if (is_digit(*raw->text) || *raw->text == '[' || *raw->text == '{')
        return;
    char delimiter = commonest_delimiter(export, raw);
    try_row(export, raw, delimiter);
    size_t count = export->cell_count;
    for (size_t i = 0; i < count; i++)
        if (!is_heading(cell_at(export, i)))
            return;
    if (!export->row_has_ended || (count == 1 && memchr(raw->text, ' ', raw->length)))
        return;
    size_t text_column = column_named_message(export);
    /* Under headings, this is a row. Under headings of groups, it names the text. */
    if (export->has_headings && count == export->column_count && text_column == count)
        return;
    if (!RESERVE(export->meanings, export->meaning_capacity, count)) {
        stage_fail(export->stage, GCLOG_ENOMEM, "out of memory");
        return;
    }
    for (size_t i = 0; i < count; i++)
        export->meanings[i] = meaning_of_cell(export, i);
    export->has_headings = export->follows_headings = true;
    export->headings_line = raw->number;
    export->is_prose = memmem(raw->text, raw->length, ", ", strlen(", "));
    export->delimiter = delimiter;
    export->column_count = count;
    export->text_column = text_column;
}

static bool is_jvm_cell(const struct csv_export *export, struct cell cell)
{
    const char *end = cell.text + cell.length;
    return export->stage->is_jvm_text(after_padding(cell.text, end), end);
}

static size_t column_of_jvm_text(const struct csv_export *export)
{
    size_t i = 0;
    for (; i < export->cell_count; i++) {
        struct cell rest = cells_from(export, i, export->cell_count - 1);
        if (is_jvm_cell(export, rest))
            break;
    }
    return i;
}

/* The same, but the text may have a prefix. */
static size_t column_with_jvm_text(const struct csv_export *export)
{
    size_t i = 0;
    for (size_t start; i < export->cell_count; i++) {
        struct cell cell = cell_at(export, i);
        if (find_jvm_text(export->stage->is_jvm_text, cell.text, cell.length, &start))
            break;
    }
    return i;
}

static bool fits_headings(struct csv_export *export, const struct line *raw, bool follows)
{
    if (!export->has_headings)
        return false;
    bool named = export->text_column < export->column_count;
    /* A bare log under a title has commas too. */
    if (line_passes(export->stage->is_jvm_text, raw) && !(named && export->text_column == 0))
        return false;
    try_row(export, raw, export->delimiter);
    size_t column = column_with_jvm_text(export);
    bool has_text = column < export->cell_count;
    if (named && follows && !export->is_prose && (!has_text || column >= export->text_column) &&
        (!export->row_has_ended || export->cell_count >= export->column_count))
        return true;
    if (!has_text || export->column_count == 1 || export->cell_count != export->column_count ||
        !(is_jvm_cell(export, cell_at(export, column)) || (column > 0 && !export->is_prose)))
        return false;
    export->text_column = column;
    return true;
}

/* Without headings, a table shows by the delimiter or quotation mark before the JVM's text. */
static bool is_bare_row(struct csv_export *export, const struct line *raw, size_t start)
{
    bool quoted = raw->text[start - 1] == '"';
    char delimiter = (char)(start > quoted ? raw->text[start - 1 - quoted] : '"');
    if (memchr(raw->text, '{', start) || (!quoted && raw->text[start] == ' '))
        return false;
    if (start == quoted)
        delimiter = commonest_delimiter(export, raw);
    else if (!strchr(delimiters, delimiter))
        return false;
    try_row(export, raw, delimiter);
    size_t column = column_of_jvm_text(export);
    if (column == export->cell_count && export->row_has_ended)
        return false;
    /* A line that was not quoted may have been cut at its own commas, as in "[gc,init]". */
    bool is_last = !export->row_has_ended;
    if (!quoted && !is_last) {
        struct cell cell = cell_at(export, column);
        is_last = !is_jvm_cell(export, cell);
    }
    export->has_headings = false;
    export->delimiter = delimiter;
    export->text_column = column;
    export->column_count = is_last ? column + 1 : export->cell_count;
    return true;
}

/* Where a JVM's text starts after a delimiter or quotation mark, but for its indentation; or 0. */
static size_t start_of_jvm_cell(const struct csv_export *export, const struct line *raw)
{
    const char *end = raw->text + raw->length;
    const char *limit = raw->length < MAX_PREFIX_BYTES ? end : raw->text + MAX_PREFIX_BYTES;
    for (const char *at = raw->text; at < limit; at++)
        if ((*at == ',' || *at == ';' || *at == '"') &&
            export->stage->is_jvm_text(after_padding(at + 1, end), end))
            return (size_t)(at + 1 - raw->text);
    return 0;
}

bool csv_export_opens(struct csv_export *export, const struct line *raw)
{
    if (raw->length == 0 || raw->too_long)
        return false;
    bool follows = export->follows_headings, is_early = export->lines_seen++ <= MAX_TITLE_LINES;
    export->follows_headings = false;
    size_t start = start_of_jvm_cell(export, raw), first = 0;
    /* The comma may be the JVM's own, as in "0,114: [GC". */
    bool starts_cell = start > 0 &&
                       find_jvm_text(export->stage->is_jvm_text, raw->text, raw->length, &first) &&
                       first >= start;
    if (((is_early || start > 0) && fits_headings(export, raw, follows)) ||
        (starts_cell && is_bare_row(export, raw, start))) {
        start_table(export, export->delimiter);
        return true;
    }
    if (is_early && !line_passes(export->stage->is_jvm_text, raw))
        try_headings(export, raw);
    return false;
}

/* Cells past the table's width are pieces of a text that was not quoted. */
static uint32_t label_of_row(struct csv_export *export, size_t surplus)
{
    struct label label;
    label.length = 0;
    label.text[0] = '\0';
    export->naming.roles = 0;
    for (size_t column = 0; column < export->column_count; column++) {
        size_t index = column > export->text_column ? column + surplus : column;
        if (column == export->text_column || index >= export->cell_count)
            continue;
        struct cell cell = cell_at(export, index);
        if (export->has_headings)
            naming_fields_take(&export->naming, export->meanings[column], cell.text, cell.length);
        else
            label_add_prefix(&label, cell.text, cell.length, NULL);
    }
    label_add_fields(&label, &export->naming, 1);
    return stage_label_number(export->stage, label.text);
}

/* A heading only suggests the column. The first row with a JVM's text settles it. */
static void settle_text_column(struct csv_export *export)
{
    size_t column = column_of_jvm_text(export);
    if (column >= export->cell_count || column >= export->column_count)
        return;
    export->text_is_certain = true;
    if (export->text_column < export->cell_count && export->text_column < export->column_count) {
        struct cell named = cells_from(export, export->text_column, export->cell_count - 1);
        if (is_jvm_cell(export, named))
            return;
    }
    export->text_column = column;
}

static void give_row(struct csv_export *export, const struct line *raw)
{
    if (!export->text_is_certain)
        settle_text_column(export);
    bool is_short = export->cell_count < export->column_count;
    if (export->text_column >= export->cell_count || (is_short && !line_is_whole(raw)))
        return;
    size_t surplus = is_short ? 0 : export->cell_count - export->column_count;
    uint32_t source = label_of_row(export, surplus);
    struct cell text = cells_from(export, export->text_column, export->text_column + surplus);
    text.text[text.length] = line_is_whole(raw) ? '\n' : '\0';
    export->take(export->context,
                 &(struct line){text.text, text.length, raw->offset, raw->number, source});
}

bool csv_export_feed(struct csv_export *export, const struct line *raw)
{
    if (export->has_headings && raw->number <= export->headings_line)
        return false;
    if (export->row_lines == 0 && export->text_column > 0 &&
        line_passes(export->stage->is_jvm_text, raw))
        return false;
    export->row_lines++;
    if ((export->row_bytes += raw->length + 1) > MAX_LINE_BYTES) {
        stage_fail(export->stage, GCLOG_ELIMIT,
                   "a row of the table is longer than 1 MiB; does a quotation mark not close?");
        return true;
    }
    parse(export, raw->text, raw->length);
    parse(export, "\n", 1);
    if (export->row_has_ended && export->stage->status == GCLOG_OK)
        give_row(export, raw);
    if (export->row_has_ended || (export->row_lines == 1 && raw->length == 0))
        start_row(export);
    return true;
}

void csv_export_finish(struct csv_export *export)
{
    if (export->row_lines > 1)
        stage_fail(export->stage, GCLOG_EFORMAT,
                   "the table is cut short, or a quotation mark in it does not close");
}
