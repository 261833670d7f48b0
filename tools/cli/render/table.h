/* An array of JSON objects as a table, for people or as CSV. */
#ifndef CLI_RENDER_TABLE_H
#define CLI_RENDER_TABLE_H

#include "render/screen.h"
#include "render/values.h"

enum {
    MAX_COLUMNS = 16
};

/* A list of columns ends with one without a heading. */
struct column {
    const char *heading;
    const char *path; /* Within a row. */
    enum unit unit;
    int spare; /* Where lines are clipped, those with the highest go until the table fits. */
};

/* Leaves out a column in which nothing is known, and prints nothing for no rows. */
void put_table(const struct screen *screen, json_t *rows, const struct column *columns);
/* The same for items, such as runs on the shelf, of which `row_of` makes a new row each time. */
typedef json_t *(*row_fn)(void *context, json_t *item);
void put_table_of(const struct screen *screen, json_t *items, const struct column *columns,
                  row_fn row_of, void *context);
/* As put_table(), under a heading. */
void put_section(const struct screen *screen, const char *title, json_t *rows,
                 const struct column *columns);

/* Numbers go out as they are in the JSON, and what is unknown as an empty cell. */
void put_csv_value(FILE *out, json_t *value);
/* A header, and the rows at `path` in every run of the document, each led by its run's id. */
void put_csv_of_runs(FILE *out, json_t *document, const char *path, const struct column *columns);
/*
 * The same for series over time, with a row for each step. Each column's path leads from the run
 * to a series.
 */
void put_csv_of_series(FILE *out, json_t *document, const struct column *columns);
/* A header, and the rows. */
void put_csv(FILE *out, json_t *rows, const struct column *columns);

#endif
