/* Classes and arrays, with the layout that the JVM would give them. */
#ifndef SIMULATOR_HEAP_OBJECT_TYPES_H
#define SIMULATOR_HEAP_OBJECT_TYPES_H

#include <gclog/collector.h>

struct object_field {
    gclog_field_kind kind;
    int64_t offset;
    size_t reference; /* Its place in `references`. */
};

struct object_type {
    char *name;
    bool array;
    struct object_field *fields; /* For an array, its first element. */
    uint32_t reference_count;
    int64_t size; /* Of an instance, or of an array's header. */
    gclog_tally created;
    gclog_tally young_garbage; /* Allocated without a cell, and not collected yet. */
};

static inline void tally_add(gclog_tally *tally, int64_t count, int64_t size)
{
    tally->objects += count;
    tally->bytes += count * size;
}

static inline void tally_merge(gclog_tally *tally, gclog_tally more)
{
    tally->objects += more.objects;
    tally->bytes += more.bytes;
}

int64_t field_bytes(const gclog_heap *heap, gclog_field_kind kind);
bool type_is_primitive_array(const struct object_type *type);

#endif
