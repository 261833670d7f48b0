/* Tells from a stream's first stamps whether its oldest lines come first, or its newest. */
#ifndef PARSE_STREAMS_DIRECTION_H
#define PARSE_STREAMS_DIRECTION_H

#include "parse/glance.h"

enum line_order {
    ORDER_UNKNOWN,
    OLDEST_FIRST,
    NEWEST_FIRST
};

/* Starts zeroed. */
struct direction {
    enum line_order order;
    int ups, downs;
    int lines; /* Of a JVM, that have been looked at. */
    bool has_last;
    bool
        record_counts; /* A line of this record has; the others are in order whatever the file's. */
    struct glance last;
};

/* `glance` is NULL if the line is not a JVM's. */
void direction_note(struct direction *direction, const struct line *line,
                    const struct glance *glance);
/* The likelier order, for when no more lines can be waited for. */
enum line_order direction_guess(const struct direction *direction);

#endif
