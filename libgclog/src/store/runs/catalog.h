/* The files and parts that a database holds, in memory while an ingest changes them. */
#ifndef STORE_RUNS_CATALOG_H
#define STORE_RUNS_CATALOG_H

#include "base/string_set.h"
#include "parse/stretch.h"
#include "store/rows/tables.h"

enum {
    HEAD_WINDOW = 4096 /* The most bytes of a file that its `head_hash` is of. */
};

struct stored_file {
    int64_t id;
    const char *name; /* A catalog owns those of its own entries. */
    int64_t family;
    int64_t modified_ns;
    int64_t bytes;
    int64_t head_hash;
    int64_t tail_hash;
    bool changed;
};

struct process_facts {
    int64_t source_hash; /* Of its label, or 0. */
    bool launched;       /* Some part has the JVM's first lines. */
    bool collects;       /* Some part has pauses or cycles. */
    int64_t first_ns;    /* Of the chains that have. */
    int64_t last_ns;
    int chain_count;
};

/* A stretch in the database, and its place in a run. */
struct part {
    int64_t id;
    int64_t file_id;
    int64_t run_id; /* 0 until it has one. */
    int64_t position;
    int64_t previous_id;
    bool after_gap;
    bool trimmed;  /* Where it lacks an edge, another log goes on in its place. */
    bool beside;   /* It has no collections, and covers the same time as parts that have. */
    bool has_head; /* Its edges are stored. */
    bool has_tail;
    bool resumable;                /* It is the end of its file, and still has all its rows. */
    int64_t first_collection_hash; /* Unknown if it has no pause or cycle. */
    int64_t opening_hash;          /* Of its first few. */
    struct stretch stretch;

    /* Not stored. */
    int64_t next_id;
    bool changed; /* Its rows or links have, so its neighbours must be looked at again. */
    bool moved;   /* Only its place in a run has. */
    bool dropped;
    bool mended; /* The seam before it has been, since it was read or linked. */
    bool gap_was_told;
    bool held_by_link;   /* It was in its run through the link before it, which may be cut. */
    bool chain_collects; /* It has pauses or cycles, or a part that it is linked with has. */
    struct process_facts process; /* Whole only in the part that stands for its process. */
    int64_t same_process_as;      /* See same_process.h. 0 if it stands for its process. */
};

/* Both arrays are in the order of their ids. */
struct catalog {
    struct stored_file *files;
    size_t file_count;
    size_t file_capacity;
    struct part *parts;
    size_t part_count;
    size_t part_capacity;
    /* Of every file that it has had, so that a new file is known for one without a search. */
    bool head_lengths[HEAD_WINDOW + 1];
    struct string_set head_hashes;
};

static inline bool catalog_may_have_head(const struct catalog *catalog, int64_t length,
                                         int64_t hash)
{
    return catalog->head_lengths[length] &&
           string_set_has(&catalog->head_hashes, &hash, sizeof hash);
}

/* The first part from `index` on that has not been dropped, or NULL. */
static inline struct part *live_part_from(const struct catalog *catalog, size_t index)
{
    while (index < catalog->part_count && catalog->parts[index].dropped)
        index++;
    return index < catalog->part_count ? &catalog->parts[index] : NULL;
}

static inline struct part *next_live_part(const struct catalog *catalog, const struct part *part)
{
    return live_part_from(catalog, (size_t)(part - catalog->parts) + 1);
}

#define EACH_PART(each, catalog)                                                                   \
    for (struct part * (each) = live_part_from(catalog, 0); (each);                                \
         (each) = next_live_part(catalog, each))

/* The caller frees the catalog, also after a failure. */
gclog_status catalog_load(struct catalog *catalog, gclog_db *db, gclog_error *error);
gclog_status catalog_save(struct catalog *catalog, gclog_db *db, gclog_error *error);
void catalog_free(struct catalog *catalog);

/* NULL for an unknown id. Adding a file or a part may move the others. */
struct stored_file *catalog_file(const struct catalog *catalog, int64_t id);
struct part *catalog_part(const struct catalog *catalog, int64_t id);

int64_t catalog_next_file_id(const struct catalog *catalog);
int64_t catalog_next_part_id(const struct catalog *catalog);
/* These add a copy, or replace the entry with the same id, and mark it changed. */
gclog_status catalog_put_file(struct catalog *catalog, const struct stored_file *file,
                              gclog_error *error);
gclog_status catalog_put_part(struct catalog *catalog, const struct part *part, gclog_error *error);

/* The part that follows it without a gap, or NULL. */
struct part *sequel_of(const struct catalog *catalog, const struct part *part);
/* Whether the links lead from one part to the other, or they are the same. */
bool leads_to(const struct catalog *catalog, const struct part *from, const struct part *to);

/* From one row of a chain up to a later one. */
int64_t lines_between(const struct catalog *catalog, int64_t from_row, int64_t to_row);

/* Sets two parameters in a row to the ids that all the part's rows lie between. */
static inline void bind_rows_of(sqlite3_stmt *statement, int parameter, const struct part *part)
{
    sqlite3_bind_int64(statement, parameter, row_id(part->id, HEAD_LINE));
    sqlite3_bind_int64(statement, parameter + 1, row_id(part->id, TAIL_LINE));
}

static inline int64_t part_of_row(int64_t row)
{
    return row >> PART_SHIFT;
}

/* A part without rows or links. */
struct part part_new(int64_t id, int64_t file_id);
void link_parts(struct part *earlier, struct part *later, bool gap);
/* Cuts the link to the part before it, if any. `part` may be NULL. */
void unlink_part(const struct catalog *catalog, struct part *part);
/* Cuts its links on both sides. */
void isolate_part(const struct catalog *catalog, struct part *part);
/* Deletes a part and its rows. */
gclog_status drop_part(const struct catalog *catalog, gclog_db *db, struct part *part,
                       gclog_error *error);

#endif
