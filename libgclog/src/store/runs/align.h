/* Finds the collections that two parts share. */
#ifndef STORE_RUNS_ALIGN_H
#define STORE_RUNS_ALIGN_H

#include "store/runs/catalog.h"

struct collection {
    int64_t id;
    int64_t clock_ns;
    int64_t gc_id;
    int64_t duration_ns;
    int64_t heap_before;
    int64_t heap_after;
    int64_t epoch_ms;
    int64_t title;
};

/* Where an overlap lies in one of the two parts. */
struct shared_range {
    struct collection first;
    struct collection last;
    struct collection next; /* Its id is 0 if the part has no more. */
};

struct overlap {
    int64_t count;   /* 0 if there is none. */
    bool from_first; /* It starts with the earlier part's first collection. */
    bool later_goes_on;
    struct shared_range of_earlier;
    struct shared_range of_later;
};

enum {
    COLLECTION_TABLES = 2 /* Pauses, and cycles for ZGC logs that show no pauses. */
};

struct aligner {
    gclog_db *db;
    sqlite3_stmt *statements[2 * COLLECTION_TABLES];
};

/* The caller closes the aligner, also after a failure. */
gclog_status aligner_open(struct aligner *aligner, gclog_db *db, gclog_error *error);
void aligner_close(struct aligner *aligner);

/* An overlap starts with the first collection of `later`, and lasts until one of the two ends. */
gclog_status find_overlap(struct overlap *overlap, struct aligner *aligner,
                          const struct part *earlier, const struct part *later, gclog_error *error);

#endif
