/* Tells of files that are no logs: the first few for each reason by name, and the rest in sum. */
#ifndef STORE_INGEST_SKIP_NOTES_H
#define STORE_INGEST_SKIP_NOTES_H

#include "store/ingest/ingest.h"

enum {
    MOST_SKIP_REASONS = 16
};

/* Starts zeroed. */
struct skip_notes {
    struct skip_reason {
        gclog_error words;
        size_t files;
    } reasons[MOST_SKIP_REASONS];
    size_t reason_count;
};

/* `why` is "NAME: REASON". */
void skip_notes_add(struct skip_notes *notes, struct ingest *ingest, const char *why);
void skip_notes_finish(const struct skip_notes *notes, struct ingest *ingest);

#endif
