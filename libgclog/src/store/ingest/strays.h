/*
 * What a follower remembers of the files that have added nothing: those that are no GC log so far,
 * and those that could not be read, such as an archive that is still being written.
 */
#ifndef STORE_INGEST_STRAYS_H
#define STORE_INGEST_STRAYS_H

#include <gclog/store.h>

enum {
    ROUND_MS = 250 /* Between two of a follower's walks. */
};

struct strays;

struct strays *strays_new(void); /* NULL without memory. */
void strays_free(struct strays *strays);

/* The walk has come to a file that the database lacks as it is now. True if it need not be read. */
bool strays_pass_over(struct strays *strays, const char *path, int64_t bytes, int64_t modified_ns);
/* That file, or a member of it, has been read to its end. */
void strays_note_source(struct strays *strays, bool is_log);
/* The walk has left that file. One that it has not finished will be read again. */
void strays_leave_file(struct strays *strays, bool finished);
/* True the first time that it is asked for a name. */
bool strays_is_news(struct strays *strays, const char *name);

/* The file in which the walk has failed, or NULL. */
const char *strays_failed_path(const struct strays *strays);
/* Passes over that file until it changes. `cost_ms` is what the failure has wasted. */
void strays_set_aside(struct strays *strays, const gclog_error *why, int64_t cost_ms);
/* Has the next walk try all that have changed since they were set aside. */
void strays_hurry(struct strays *strays);
/* Tells, once each, of the files that have been set aside for at least that long. */
void strays_tell_failures(struct strays *strays, const gclog_ingest_options *options,
                          int64_t least_ms);

#endif
