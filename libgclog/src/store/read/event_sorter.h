/*
 * Turns the parser's events into those of a replay without making rows of them: in the order of
 * their lines, with names that last, and placed in their run.
 */
#ifndef STORE_READ_EVENT_SORTER_H
#define STORE_READ_EVENT_SORTER_H

#include "store/rows/titles.h"

/* Whom events go to, and in what form. */
struct event_outlet {
    const gclog_jvm *jvm;
    int64_t zero_ns;
    const char *file; /* It takes the place of the events' own. */
    unsigned wanted;
    gclog_event_fn receive;
    void *context;
};

/* Starts zeroed, but for `titles`, which keep the names and may be shared. */
struct event_sorter {
    struct titles *titles;
    struct sorted_place *places; /* Of the waiting events, in order. */
    size_t count, capacity;
    char *bytes;
    size_t length, byte_capacity;
};

gclog_status event_sorter_add(struct event_sorter *sorter, const gclog_event *event,
                              gclog_error *error);
/* The lines of the first and last waiting event, of which there must be some. */
struct line_range event_sorter_lines(const struct event_sorter *sorter);
/* Passes on the events before that line, and drops the others. False if the outlet stopped it. */
bool event_sorter_flush(struct event_sorter *sorter, int64_t end_line,
                        const struct event_outlet *outlet);
void event_sorter_release(struct event_sorter *sorter);

#endif
