#include "store/runs/part_index.h"

#include <stdlib.h>

gclog_status index_add(struct part_index *index, struct index_entry entry, gclog_error *error)
{
    if (!RESERVE(index->entries, index->capacity, index->count + 1))
        return FAIL_NO_MEMORY(error);
    index->entries[index->count++] = entry;
    return GCLOG_OK;
}

int compare_keys(const int64_t *a, const int64_t *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_entries(const void *first, const void *second)
{
    const struct index_entry *a = first, *b = second;
    int order = compare_keys(a->keys, b->keys, INDEX_KEYS);
    return order ? order : compare_keys(&a->part_id, &b->part_id, 1);
}

void index_sort(struct part_index *index)
{
    if (index->count > 0)
        qsort(index->entries, index->count, sizeof *index->entries, compare_entries);
}

/* The first entry that compares with the keys as `least` or higher. */
static size_t bound(const struct part_index *index, const int64_t *keys, size_t key_count,
                    int least)
{
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(index->entries[middle].keys, keys, key_count) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct index_range index_find(const struct part_index *index, const int64_t *keys, size_t key_count)
{
    return (struct index_range){bound(index, keys, key_count, 0), bound(index, keys, key_count, 1)};
}
