/* Reads collections in the order of the log, and finds how far two logs agree in them. */
#ifndef STORE_RUNS_ALIGNMENT_H
#define STORE_RUNS_ALIGNMENT_H

#include "store/runs/catalog.h"

/* A pause's stamp depends on whether its first line was seen, so stamps only narrow a search. */
#define STAMP_SLACK_NS (2 * NS_PER_S)

/* Logs are compared by their pauses, or by their cycles if one shows no pauses, as ZGC's may. */
enum aligned_by {
    BY_PAUSES,
    BY_CYCLES,
    ALIGNMENTS
};

/* A pause or a cycle. */
struct collection_row {
    int64_t id; /* 0 for none. */
    int64_t gc_id;
    int64_t figure; /* What every log gives of it: a pause's length, the heap after a cycle. */
    int64_t start_ns;
    int64_t end_ns;
    int64_t heap_before;
    int64_t heap_after;
    int64_t name_hash; /* Of a pause without sizes. */
    int64_t detail;    /* How many optional figures it has. */
};

struct collection_cursor {
    sqlite3_stmt *statement;
    const struct catalog *catalog;
    const struct part *part;
    struct collection_row row;
    int failure; /* SQLite's code. */
};

/* The caller closes the cursor, also after a failure. Closing reports any failure to read. */
gclog_status cursor_open(struct collection_cursor *cursor, gclog_db *db,
                         const struct catalog *catalog, enum aligned_by by, gclog_error *error);
gclog_status cursor_close(struct collection_cursor *cursor, gclog_db *db, gclog_status status,
                          gclog_error *error);

/* These go on into the parts that follow without a gap, and are false at the end of those. */
bool cursor_seek(struct collection_cursor *cursor, const struct part *part, int64_t line);
bool cursor_advance(struct collection_cursor *cursor);
/* Skips ahead in the cursor's part, to the first collection that ends at that time or later. */
bool cursor_skip_to(struct collection_cursor *cursor, int64_t end_ns);

/* Where the shared collections lie in one of the two logs. */
struct shared_range {
    struct collection_row first;
    struct collection_row last;
    struct collection_row next;
    int64_t detail;
    int64_t end_part_id; /* If there is no `next`, the part with which this log ends. */
};

struct alignment {
    int64_t count;   /* 0 if the two are not one JVM's. */
    bool same_lines; /* The collections are as many lines apart in both: one text, twice. */
    struct shared_range of[2];
};

/* How likely it is beforehand that two logs are one JVM's, and so how much they must share. */
enum likelihood {
    AMONG_LOOKALIKES, /* Many logs start at that GC id, so some pauses will be alike by chance. */
    UNRELATED,
    ONE_PROCESS
};

/* From where the cursors stand, the two must agree until one of them ends. */
struct alignment align_collections(struct collection_cursor cursors[2], enum likelihood likelihood);

#endif
