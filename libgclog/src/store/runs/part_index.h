/* Parts sorted by a few integers, so that no step has to compare every part with every other. */
#ifndef STORE_RUNS_PART_INDEX_H
#define STORE_RUNS_PART_INDEX_H

#include "base/common.h"

enum {
    INDEX_KEYS = 4
};

/* GCLOG_UNKNOWN sorts first. Entries with equal keys are in the order of their ids. */
struct index_entry {
    int64_t keys[INDEX_KEYS];
    int64_t part_id;
};

/* Starts zeroed. The owner frees `entries`. */
struct part_index {
    struct index_entry *entries;
    size_t count;
    size_t capacity;
};

/* The entries from `first` up to `end`. */
struct index_range {
    size_t first;
    size_t end;
};

/* As strcmp() does, key by key. */
int compare_keys(const int64_t *a, const int64_t *b, size_t count);

gclog_status index_add(struct part_index *index, struct index_entry entry, gclog_error *error);
void index_sort(struct part_index *index);

/* The entries whose first `key_count` keys are these. If there are none, where they would be. */
struct index_range index_find(const struct part_index *index, const int64_t *keys,
                              size_t key_count);

#endif
