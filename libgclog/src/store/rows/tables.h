/* Which field of an event goes in which column. Writing and replaying share these tables. */
#ifndef STORE_ROWS_TABLES_H
#define STORE_ROWS_TABLES_H

#include "store/db.h"

/* Event types number their own tables. */
enum {
    EVENT_TABLES = GCLOG_EVENT_UNRECOGNIZED + 1,
    EDGE_TABLE = EVENT_TABLES,
    ROW_TABLES
};

enum {
    ID_COLUMN,
    TITLE_COLUMN,
    FIRST_FIELD_COLUMN,
    MAX_COLUMNS = 32,
    MAX_TEXT_COLUMNS = 2
};

/* An event table has an id, a title, integer fields and then texts; the edges have an id and a
 * blob. */
struct row_table {
    const char *name;
    const unsigned short *field_offsets; /* In gclog_event. */
    size_t field_count;
    size_t text_count;
    size_t text_offset; /* Of the one text that is a string in gclog_event; else 0. */
};

extern const struct row_table row_tables[ROW_TABLES];

enum {
    PHASES_TEXT,
    AGES_TEXT
};

static inline size_t integer_columns(const struct row_table *table)
{
    return table->field_offsets ? FIRST_FIELD_COLUMN + table->field_count : 1;
}

static inline size_t row_width(const struct row_table *table)
{
    return integer_columns(table) + table->text_count;
}

enum {
    PART_SHIFT = 40,
    LINE_SHIFT = 4,
    EVENTS_PER_LINE = 1 << LINE_SHIFT,
    MAX_PART_ID = (1 << (63 - PART_SHIFT)) - 2
};
/* The edges of a part stand on two lines that no log has. */
#define HEAD_LINE INT64_C(0)
#define TAIL_LINE ((INT64_C(1) << (PART_SHIFT - LINE_SHIFT)) - 1)

/* A long long, as SQLite's "%lld" wants. */
static inline long long row_id(int64_t part_id, int64_t line)
{
    return (part_id << PART_SHIFT) + (line << LINE_SHIFT);
}

static inline int64_t line_of_row(int64_t id)
{
    return (id >> LINE_SHIFT) & TAIL_LINE;
}

/* Deletes a part's rows from one line up to and including another. */
gclog_status delete_rows(gclog_db *db, int64_t part_id, int64_t first_line, int64_t last_line,
                         gclog_error *error);
/* Gives a part's rows, from its head up to and including a line, to another part. */
gclog_status move_rows(gclog_db *db, int64_t part_id, int64_t new_part_id, int64_t last_line,
                       gclog_error *error);

#endif
