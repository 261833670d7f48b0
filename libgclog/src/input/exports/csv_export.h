/* A table with the log in one column, between commas, semicolons or tabs. libcsv reads it. */
#ifndef INPUT_EXPORTS_CSV_EXPORT_H
#define INPUT_EXPORTS_CSV_EXPORT_H

#include "input/lines/line_stage.h"

struct csv_export;

/* `take` gets the text of each row. NULL without memory. */
struct csv_export *csv_export_new(struct line_stage *stage, line_fn take, void *context);
void csv_export_free(struct csv_export *export); /* Accepts NULL. */
/* Readies it for another file. */
void csv_export_start(struct csv_export *export);

/* Is shown a file's first lines in turn. True if this one is a row: they are then to be fed. */
bool csv_export_opens(struct csv_export *export, const struct line *raw);
/* False if the line is no part of the table. */
bool csv_export_feed(struct csv_export *export, const struct line *raw);
/* Fails the stage if a quotation mark that never closes has swallowed rows. */
void csv_export_finish(struct csv_export *export);

#endif
