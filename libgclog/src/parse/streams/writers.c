#include "parse/streams/writers.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

enum {
    CLOCK_STEP_MS = 2000 /* What NTP may do to the date. */
};

bool writers_know(const struct writers *writers, const struct line *line)
{
    return writers->length > 0 && line->length >= writers->start + writers->length &&
           memcmp(line->text + writers->start, writers->text, writers->length) == 0;
}

static int64_t origin_of(const struct glance *glance)
{
    return gclog_known(glance->uptime_ns)
               ? known_difference(glance->epoch_ms, glance->uptime_ns / NS_PER_MS)
               : GCLOG_UNKNOWN;
}

bool is_other_process(const struct writers *writers, const struct glance *glance)
{
    if (!writers->has_id || glance->is_process)
        return writers->has_id;
    int64_t apart_ms = known_or(known_difference(origin_of(glance), writers->origin_ms), 0);
    /* The main thread prints a JVM's first line, and never a pause. */
    return !writers->has_threads &&
           (glance->is_launch || llabs(apart_ms) > CLOCK_STEP_MS ||
            (writers->has_paused && (writers->launched || glance->stops_world)));
}

bool same_writers(const struct writers *a, const struct writers *b)
{
    return a->has_id == b->has_id && a->id == b->id && a->launched == b->launched &&
           a->has_paused == b->has_paused && a->has_threads == b->has_threads;
}

void writers_note(struct writers *writers, const struct line *line, const struct glance *glance)
{
    if (!writers->has_id)
        writers->id = glance->writer;
    writers->has_id = true;
    writers->has_threads |= glance->writer != writers->id;
    writers->origin_ms = origin_of(glance);
    writers->launched |= glance->is_launch;
    writers->has_paused |= writers->launched ? glance->is_pause : glance->stops_world;
    bool all_is_known = glance->is_process || writers->has_threads || writers->has_paused;
    writers->start = glance->writer_start;
    writers->length =
        all_is_known && glance->writer_length <= sizeof writers->text ? glance->writer_length : 0;
    memcpy(writers->text, line->text + writers->start, writers->length);
}
