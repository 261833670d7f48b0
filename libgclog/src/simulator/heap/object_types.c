/* Classes and arrays, laid out as the JVM lays them out. */
#include "simulator/heap/heap.h"

#include <stdlib.h>
#include <string.h>

enum {
    MARK_WORD_BYTES = 8,
    CLASS_WORD_BYTES = 4,
    LENGTH_BYTES = 4
};

int64_t field_bytes(const gclog_heap *heap, gclog_field_kind kind)
{
    static const int64_t primitive_bytes[] = {1, 2, 4, 8};
    if (kind == GCLOG_FIELD_REFERENCE)
        return heap->config.compressed_references ? 4 : 8;
    return primitive_bytes[kind];
}

bool type_is_primitive_array(const struct object_type *type)
{
    return type->array && type->fields[0].kind != GCLOG_FIELD_REFERENCE;
}

static int64_t header_bytes(const gclog_heap *heap)
{
    return MARK_WORD_BYTES + (heap->config.compact_headers ? 0 : CLASS_WORD_BYTES);
}

static struct object_type *add_type(gclog_heap *heap, const char *name, size_t field_count)
{
    size_t count = heap->type_count + 1;
    struct object_type type = {.name = strdup(name),
                               .fields = calloc(field_count + 1, sizeof *type.fields)};
    if (!type.name || !type.fields || !RESERVE(heap->types, heap->type_capacity, count) ||
        !RESERVE(heap->census, heap->census_capacity, 2 * count)) {
        free(type.name);
        free(type.fields);
        heap->status = GCLOG_ENOMEM;
        return NULL;
    }
    heap->types[heap->type_count] = type;
    return &heap->types[heap->type_count++];
}

/* Alignment leaves at most one gap of note: between the header and the first long. */
struct field_layout {
    int64_t end;
    int64_t gap;
    int64_t gap_end;
};

static int64_t place_field(struct field_layout *layout, int64_t bytes)
{
    int64_t offset = round_up(layout->gap, bytes);
    if (offset + bytes <= layout->gap_end) {
        layout->gap = offset + bytes;
        return offset;
    }
    offset = round_up(layout->end, bytes);
    if (offset > layout->end) {
        layout->gap = layout->end;
        layout->gap_end = offset;
    }
    layout->end = offset + bytes;
    return offset;
}

int gclog_heap_define_class(gclog_heap *heap, const char *name, const gclog_field_kind *fields,
                            size_t field_count)
{
    static const gclog_field_kind order[] = {GCLOG_FIELD_LONG, GCLOG_FIELD_INT, GCLOG_FIELD_SHORT,
                                             GCLOG_FIELD_BYTE, GCLOG_FIELD_REFERENCE};
    struct object_type *type = add_type(heap, name, field_count);
    if (!type)
        return -1;
    struct field_layout layout = {.end = header_bytes(heap)};
    for (size_t turn = 0; turn < COUNT_OF(order); turn++) {
        for (size_t i = 0; i < field_count; i++) {
            if (fields[i] != order[turn])
                continue;
            int64_t offset = place_field(&layout, field_bytes(heap, fields[i]));
            type->fields[i] = (struct object_field){fields[i], offset, type->reference_count};
            type->reference_count += fields[i] == GCLOG_FIELD_REFERENCE;
        }
    }
    type->size = round_up(layout.end, OBJECT_ALIGNMENT);
    return (int)(type - heap->types);
}

int gclog_heap_define_array(gclog_heap *heap, const char *name, gclog_field_kind element)
{
    struct object_type *type = add_type(heap, name, 1);
    if (!type)
        return -1;
    type->array = true;
    type->size = round_up(header_bytes(heap) + LENGTH_BYTES, field_bytes(heap, element));
    type->fields[0] = (struct object_field){element, type->size, 0};
    return (int)(type - heap->types);
}

int64_t gclog_heap_field_offset(const gclog_heap *heap, int type, size_t field)
{
    const struct object_type *known = &heap->types[type];
    if (known->array)
        return known->size + (int64_t)field * field_bytes(heap, known->fields[0].kind);
    return known->fields[field].offset;
}
