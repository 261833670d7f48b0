/* The files under some paths, each once, however many links lead to it. */
#ifndef INPUT_FILES_LISTING_H
#define INPUT_FILES_LISTING_H

#include "input/files/source.h"

#define STANDARD_INPUT_PATH "-"

struct listed_file {
    char *path;
    bool named;
    int64_t bytes; /* GCLOG_UNKNOWN, as is the time, for a pipe or device. */
    int64_t modified_ns;
};

struct listing {
    struct listed_file *files;
    size_t count, capacity;
};

/* Fills a zeroed listing, which the caller frees even after a failure. */
gclog_status listing_make(struct listing *listing, const char *const *paths, size_t count,
                          const struct source_visitor *visitor, gclog_error *error);
void listing_free(struct listing *listing);

/* Tells the visitor, if it cares, of something that is passed over. */
void report_skipped(const struct source_visitor *visitor, const char *name, const char *reason);

#endif
