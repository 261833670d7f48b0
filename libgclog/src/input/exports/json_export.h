/* JSON that is not a record a line: indented, an array, or the whole answer of a log store. */
#ifndef INPUT_EXPORTS_JSON_EXPORT_H
#define INPUT_EXPORTS_JSON_EXPORT_H

#include "input/lines/line_stage.h"

struct json_export;

/* Whether such JSON starts on this line. */
bool opens_json_export(const struct line *raw);

/* `take` gets the text of each record. NULL without memory. */
struct json_export *json_export_new(struct line_stage *stage, line_fn take, void *context);
void json_export_free(struct json_export *export); /* Accepts NULL. */
/* False if the line is no part of the JSON. */
bool json_export_feed(struct json_export *export, const struct line *raw);
/* Whether a record has held a JVM's text. */
bool json_export_has_log(const struct json_export *export);
/* The last record had it, in a wrapping of its own. */
void json_export_trust(struct json_export *export);
/* Whether the log is in JSON that goes on from line to line. */
bool json_export_spans_lines(const struct json_export *export);
/* Fails the stage if a list of records is still open. */
void json_export_finish(struct json_export *export);

#endif
