#include "simulator/heap/heap.h"
#include "simulator/heap/heap_pauses.h"

#include <stdlib.h>

enum {
    TLABS_PER_EDEN = 50,
    MIN_TLAB_BYTES = 2048,
    TLAB_WASTE_FRACTION = 64,
    TLAB_WASTE_INCREMENT = 32,
    ARCHIVED_OBJECT_BYTES = 48,
    ARCHIVED_OBJECTS = 22900
};

void gclog_heap_switch_thread(gclog_heap *heap, size_t thread)
{
    heap->thread = thread % GCLOG_MAX_THREADS;
    if (heap->thread >= heap->thread_count)
        heap->thread_count = heap->thread + 1;
}

void heap_retire_tlabs(gclog_heap *heap)
{
    for (size_t i = 0; i < heap->thread_count; i++)
        heap->tlabs[i] = (struct tlab){0};
    heap->tlab_bytes = 0;
}

static int64_t tlab_bytes(gclog_heap *heap)
{
    if (heap->tlab_bytes == 0) {
        gclog_heap_outlook outlook = gclog_heap_look_ahead(heap);
        int64_t share = outlook.eden_bytes / (int64_t)heap->thread_count / TLABS_PER_EDEN;
        share = max_i64(MIN_TLAB_BYTES, min_i64(share, outlook.large_bytes));
        heap->tlab_bytes = round_down(share, OBJECT_ALIGNMENT);
    }
    return heap->tlab_bytes;
}

static bool claim(gclog_heap *heap, const struct allocation_request *request,
                  struct allocation_grant *grant)
{
    if (heap->status != GCLOG_OK)
        return false;
    if (!heap->collector->claim(heap, request, grant)) {
        heap_raise_exhausted(heap, GCLOG_MEMORY_HEAP);
        return false;
    }
    heap->totals.consumed_bytes += grant->bytes;
    return true;
}

static bool refill_tlab(gclog_heap *heap, struct tlab *tlab, struct allocation_request request)
{
    request.buffer_bytes = tlab_bytes(heap);
    struct allocation_grant grant;
    if (!claim(heap, &request, &grant))
        return false;
    *tlab = (struct tlab){grant, request.buffer_bytes / TLAB_WASTE_FRACTION};
    return true;
}

/* Room for at least one of `count` objects. */
static bool find_room(gclog_heap *heap, int type, int64_t size, int64_t count,
                      struct allocation_grant *grant)
{
    struct tlab *tlab = &heap->tlabs[heap->thread];
    struct allocation_request request = {type, size, size * count, 0};
    if (tlab->left.bytes < size) {
        if (!heap->collector->is_jvm || request.wanted > tlab_bytes(heap))
            return claim(heap, &request, grant);
        if (tlab->left.bytes > tlab->waste_limit) {
            tlab->waste_limit += TLAB_WASTE_INCREMENT;
            return claim(heap, &request, grant);
        }
        if (!refill_tlab(heap, tlab, request))
            return false;
    }
    *grant = tlab->left;
    grant->bytes = min_i64(request.wanted, round_down(tlab->left.bytes, size));
    tlab->left.address += grant->bytes;
    tlab->left.bytes -= grant->bytes;
    return true;
}

/* Returns how many objects it found room for. */
static int64_t take_room(gclog_heap *heap, int type, int64_t size, int64_t count,
                         struct allocation_grant *grant)
{
    if (heap->config.stress && heap->status == GCLOG_OK)
        heap->collector->collect_some(heap);
    if (heap->status != GCLOG_OK || !find_room(heap, type, size, count, grant))
        return 0;
    heap->totals.allocated_bytes += grant->bytes;
    count = grant->bytes / size;
    tally_add(&heap->types[type].created, count, size);
    return count;
}

static gclog_object *new_cell(gclog_heap *heap, const gclog_object *header,
                              const struct allocation_grant *grant, size_t data_bytes)
{
    size_t bytes = sizeof *header + header->reference_count * sizeof(gclog_object *) + data_bytes;
    gclog_object *object = calloc(1, bytes);
    if (!object) {
        heap->status = GCLOG_ENOMEM;
        return NULL;
    }
    *object = *header;
    object->mark = MARK_UNLOCKED;
    object->address = grant->address;
    object->count = grant->bytes / object->size;
    object->cell_bytes = bytes;
    space_append(grant->space, object);
    return object;
}

static gclog_object *new_crowd(gclog_heap *heap, int type, int64_t size,
                               const struct allocation_grant *grant)
{
    gclog_object header = {
        .type = type, .size = size, .crowd = true, .reference_count = CROWD_REFERENCES};
    return new_cell(heap, &header, grant, sizeof(uint64_t));
}

gclog_object *gclog_heap_allocate(gclog_heap *heap, int type, uint32_t length)
{
    const struct object_type *known = &heap->types[type];
    gclog_object header = {
        .type = type, .size = known->size, .reference_count = known->reference_count};
    if (known->array) {
        header.length = length;
        header.size = round_up(gclog_heap_field_offset(heap, type, length), OBJECT_ALIGNMENT);
        header.reference_count = type_is_primitive_array(known) ? 0 : length;
    }
    size_t data_bytes = known->array && header.reference_count ? 0 : (size_t)header.size;
    struct allocation_grant grant;
    if (!take_room(heap, type, header.size, 1, &grant))
        return NULL;
    return new_cell(heap, &header, &grant, data_bytes);
}

static int64_t aligned_size(int64_t size)
{
    return round_up(max_i64(size, 1), OBJECT_ALIGNMENT);
}

gclog_object *gclog_heap_allocate_crowd(gclog_heap *heap, int type, int64_t size, int64_t *count)
{
    struct allocation_grant grant;
    size = aligned_size(size);
    *count = take_room(heap, type, size, max_i64(*count, 1), &grant);
    return *count ? new_crowd(heap, type, size, &grant) : NULL;
}

int64_t gclog_heap_allocate_garbage(gclog_heap *heap, int type, int64_t size, int64_t count)
{
    struct object_type *known = &heap->types[type];
    size = aligned_size(size);
    int64_t done = 0;
    while (done < count) {
        struct allocation_grant grant;
        int64_t taken = take_room(heap, type, size, count - done, &grant);
        if (taken == 0)
            break;
        done += taken;
        /* A young space is freed as a whole. Elsewhere the collector must be able to find it. */
        if (space_is_young(grant.space))
            tally_add(&known->young_garbage, taken, size);
        else
            new_crowd(heap, type, size, &grant);
    }
    return done;
}

void heap_map_archive(gclog_heap *heap)
{
    int type = gclog_heap_define_array(heap, "[B", GCLOG_FIELD_BYTE);
    int handle = gclog_handle_new(heap);
    struct allocation_request request = {type, ARCHIVED_OBJECT_BYTES,
                                         ARCHIVED_OBJECTS * ARCHIVED_OBJECT_BYTES, 0};
    struct allocation_grant grant;
    while (heap->status == GCLOG_OK && request.wanted > 0 &&
           heap->collector->claim_old(heap, &request, &grant)) {
        gclog_object *crowd = new_crowd(heap, type, request.size, &grant);
        if (!crowd)
            return;
        tally_add(&heap->types[type].created, crowd->count, crowd->size);
        gclog_object_store(heap, crowd, GCLOG_CROWD_LINK, gclog_handle_get(heap, handle));
        gclog_handle_set(heap, handle, crowd);
        request.wanted -= grant.bytes;
    }
}
