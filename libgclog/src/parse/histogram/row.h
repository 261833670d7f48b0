/* The table of a class histogram, which is the same in a log of any JDK and in jcmd's output. */
#ifndef PARSE_HISTOGRAM_ROW_H
#define PARSE_HISTOGRAM_ROW_H

#include "parse/context.h"
#include "parse/line_text.h"

enum {
    CLASS_NAME_SIZE = 1024 /* A longer name is cut. */
};

/* From "Class Histogram (before full gc)" and the like. */
gclog_histogram_kind histogram_kind_in(struct text title);

/* " num     #instances         #bytes  class name" */
bool is_histogram_heading(struct text text);

/*
 * If `text` is a row, "   1:   5133   246384  [B (java.base@17)", completes `event` and raises it.
 * The caller has set its place in time and its kind.
 */
bool histogram_read_row(struct parse_context *context, gclog_event *event, struct text text);

#endif
