/*
 * The logs that one connection has loaded. They are kept while any cursor is open, so a statement
 * parses a log once however often it names it, and the next statement sees the file as it is then.
 */
#ifndef EXTENSION_SHELF_H
#define EXTENSION_SHELF_H

#include <gclog/store.h>

struct loaded {
    char *input;
    gclog_db *db;
    size_t readers;
    struct loaded *next; /* Loaded earlier. */
};

struct shelf {
    struct loaded *latest;
    size_t open_cursors;
    size_t owners; /* The last one frees it. */
};

/* Adds a reader to the input, which is loaded if need be. */
gclog_status shelf_take(struct loaded **out, struct shelf *shelf, const char *input,
                        gclog_error *error);
/* Unloads the inputs without a reader, except for the `spared` latest of them. */
void shelf_tidy(struct shelf *shelf, size_t spared);

#endif
