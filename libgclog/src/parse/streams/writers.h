/*
 * Tells the processes that share one source apart by their decorators. Of two ids, the first is the
 * pid. A lone id may be a pid or a thread's, and starts another stream only on evidence.
 */
#ifndef PARSE_STREAMS_WRITERS_H
#define PARSE_STREAMS_WRITERS_H

#include "parse/glance.h"

/* Of one stream. Starts zeroed. */
struct writers {
    bool has_id;
    int64_t id;        /* The first. */
    int64_t origin_ms; /* The date at which its clock read zero. */
    bool launched;     /* That id printed the JVM's first line. */
    bool has_paused;   /* It has printed a line that a second thread would not print too. */
    bool has_threads;  /* Other ids have been taken for its threads. */

    /* The decorator of the last id, so that most lines need no glance. */
    size_t start, length;
    char text[24];
};

/* Whether the line has the id of the last, and so is this stream's. */
bool writers_know(const struct writers *writers, const struct line *line);
/* Whether a line with an id that no stream has is another process's than this stream's. */
bool is_other_process(const struct writers *writers, const struct glance *glance);
/* Whether the two would sort any line alike. */
bool same_writers(const struct writers *a, const struct writers *b);
void writers_note(struct writers *writers, const struct line *line, const struct glance *glance);

#endif
