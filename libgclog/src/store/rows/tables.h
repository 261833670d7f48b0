/* Which field of an event goes in which column. Writing and replaying share these tables. */
#ifndef STORE_ROWS_TABLES_H
#define STORE_ROWS_TABLES_H

#include "store/db.h"

/* Event types number their own tables. */
enum {
    EVENT_TABLES = GCLOG_EVENT_UNRECOGNIZED + 1,
    EDGE_TABLE = EVENT_TABLES,
    COLLECTION_TABLE,
    CHECKPOINT_TABLE,
    ROW_TABLES
};

enum {
    ID_COLUMN,
    TITLE_COLUMN,
    FIRST_FIELD_COLUMN,
    MAX_COLUMNS = 40,
    MAX_TEXT_COLUMNS = 2
};

struct row_column {
    const char *name;
    size_t offset; /* In gclog_event. 0 for a column that is not simply one of its fields. */
    bool tells_occupancy;
};

/* A row has integers and then texts. Those of an event start with an id and a title. */
struct row_table {
    const char *name;
    const struct row_column *columns;
    size_t width;
    size_t text_count;
};

extern const struct row_table row_tables[ROW_TABLES];

enum {
    PHASES_TEXT,
    AGES_TEXT
};

static inline size_t integer_columns(const struct row_table *table)
{
    return table->width - table->text_count;
}

/* Of the one text that is a string in gclog_event; else 0. */
static inline size_t text_offset(const struct row_table *table)
{
    return table->text_count == 1 ? table->columns[table->width - 1].offset : 0;
}

/* That text, or NULL. */
static inline const char *free_text_of(const gclog_event *event)
{
    size_t offset = text_offset(&row_tables[event->type]);
    return offset ? *(const char *const *)((const char *)event + offset) : NULL;
}

/* Of a pause, forgets what the columns that tell occupancy do not have. */
void keep_only_occupancy(gclog_event *event);

static inline int64_t stored_phase_us(int64_t duration_ns)
{
    return (duration_ns + NS_PER_US / 2) / NS_PER_US;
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

/* Of a table's next row, which is on that line. *latest is that of the one before, and is set. */
static inline int64_t next_row_id(int64_t *latest, int64_t part_id, int64_t line)
{
    int64_t id = row_id(part_id, line);
    return *latest = *latest >> LINE_SHIFT == id >> LINE_SHIFT ? *latest + 1 : id;
}

static inline int64_t line_of_row(int64_t id)
{
    return (id >> LINE_SHIFT) & TAIL_LINE;
}

/* The lines of a part from `first` up to, but not including, `end`. */
struct line_range {
    int64_t part_id;
    int64_t first;
    int64_t end;
};

/*
 * Deletes a part's rows from one line up to and including another. It must come before any row is
 * added to a part that is stored, since it also notes that those lines need interpreting again.
 */
gclog_status delete_rows(gclog_db *db, int64_t part_id, int64_t first_line, int64_t last_line,
                         gclog_error *error);
/* For one who has changed rows in another way: those lines need interpreting again. */
gclog_status note_change(gclog_db *db, long long part_id, long long first_line, long long last_line,
                         gclog_error *error);
/* Gives a part's rows, from its head up to and including a line, to another part. */
gclog_status move_rows(gclog_db *db, int64_t part_id, int64_t new_part_id, int64_t last_line,
                       gclog_error *error);

#endif
