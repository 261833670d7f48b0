/*
 * A non-moving mark-sweep collector after SmartEiffel's. Memory comes in chunks that each hold one
 * type: small ones for objects of a fixed size, larger ones for arrays. It collects when it would
 * need more chunks of a kind than that kind's ceiling allows.
 */
#include "simulator/heap/ergonomics.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/heap_pauses.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/heap/trace.h"

#include <stdlib.h>

enum {
    FIXED,
    ARRAYS,
    KIND_COUNT,
    NO_TYPE = -1,
    CHUNK_HEADER_BYTES = 32,
    FIRST_TABLE_CAPACITY = 2048,
    LEAST_CEILING_BYTES = 256 * 1024,
    DOUBLING_BYTES = 10 * 1024 * 1024
};

static const struct {
    int64_t chunk_bytes;
    int64_t ceiling_per_type;
} kinds[KIND_COUNT] = {{8 * KIB, 4}, {32 * KIB, 3}};

struct chunk_extent {
    int64_t address;
    int64_t bytes;
};

struct chunk_extents {
    struct chunk_extent *items;
    size_t count, capacity;
};

struct chunk {
    struct chunk_extent room; /* Without its header. */
    int kind;
    int type;
};

struct type_stock {
    struct chunk_extent store; /* The untouched end of the type's newest chunk. */
    struct chunk_extents free;
    int64_t slot_bytes;
    gclog_tally freed;
};

struct chunk_pool {
    int64_t count;
    int64_t ceiling;
    size_t *free; /* Places in the main table. */
    size_t free_count, free_capacity;
};

struct chunk_heap {
    struct chunk *table; /* In the order of their addresses. */
    size_t count, capacity;
    struct chunk_pool pools[KIND_COUNT];
    struct type_stock *stocks; /* One a type. */
    size_t stock_count, stock_capacity;
    int64_t used_bytes;
};

static bool out_of_memory(gclog_heap *heap)
{
    heap->status = GCLOG_ENOMEM;
    return false;
}

static int kind_of(const gclog_heap *heap, size_t type)
{
    return heap->types[type].array ? ARRAYS : FIXED;
}

static bool stock_new_types(gclog_heap *heap)
{
    struct chunk_heap *chunks = heap->policy;
    if (chunks->stock_count == heap->type_count)
        return true;
    if (!RESERVE(chunks->stocks, chunks->stock_capacity, heap->type_count))
        return out_of_memory(heap);
    while (chunks->stock_count < heap->type_count)
        chunks->stocks[chunks->stock_count++] = (struct type_stock){.slot_bytes = 1};
    int64_t ceilings[KIND_COUNT] = {0};
    for (size_t type = 0; type < heap->type_count; type++)
        ceilings[kind_of(heap, type)] += kinds[kind_of(heap, type)].ceiling_per_type;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        chunks->pools[kind].ceiling = max_i64(chunks->pools[kind].ceiling, ceilings[kind]);
    return true;
}

static void add_free(gclog_heap *heap, struct type_stock *stock, int64_t address, int64_t end)
{
    struct chunk_extents *list = &stock->free;
    if (end <= address)
        return;
    if (RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = (struct chunk_extent){address, end - address};
    else
        out_of_memory(heap);
}

/* Frees the gaps between the chunk's objects, or all of it. Returns the next chunk's first. */
static const gclog_object *sweep_chunk(gclog_heap *heap, struct chunk *chunk,
                                       const gclog_object *object)
{
    struct chunk_heap *chunks = heap->policy;
    struct type_stock *stock = &chunks->stocks[chunk->type];
    int64_t at = chunk->room.address, end = at + chunk->room.bytes;
    bool has_store = stock->store.bytes > 0 && stock->store.address + stock->store.bytes == end;
    if (!has_store && (!object || object->address >= end)) {
        struct chunk_pool *pool = &chunks->pools[chunk->kind];
        chunk->type = NO_TYPE;
        pool->free[pool->free_count++] = (size_t)(chunk - chunks->table);
        return object;
    }
    for (; object && object->address < end; object = object->next) {
        add_free(heap, stock, at, object->address);
        at = object->address + object_bytes(object);
    }
    add_free(heap, stock, at, has_store ? stock->store.address : end);
    return object;
}

static void sweep(gclog_heap *heap)
{
    struct chunk_heap *chunks = heap->policy;
    space_sweep(heap, heap->spaces);
    space_sort(heap->spaces);
    for (size_t type = 0; type < chunks->stock_count; type++)
        chunks->stocks[type].free.count = 0;
    const gclog_object *object = heap->spaces->first;
    for (size_t i = 0; i < chunks->count; i++)
        if (chunks->table[i].type != NO_TYPE)
            object = sweep_chunk(heap, &chunks->table[i], object);
}

static void do_the_books(gclog_heap *heap, gclog_collection *pause)
{
    struct chunk_heap *chunks = heap->policy;
    heap_take_census(heap, heap->census);
    for (size_t type = 0; type < chunks->stock_count; type++) {
        gclog_type_census *row = &heap->census[type];
        struct type_stock *stock = &chunks->stocks[type];
        row->store_left = stock->store.bytes / stock->slot_bytes;
        row->last_freed = (gclog_tally){row->freed.objects - stock->freed.objects,
                                        row->freed.bytes - stock->freed.bytes};
        stock->freed = row->freed;
    }
    pause->census_before = NULL;
    pause->census_after = heap->census;
    pause->type_count = chunks->stock_count;
    pause->chunks = (gclog_chunk_counts){
        .roots = (int64_t)(heap->root_count - heap->free_handle_count),
        .table_capacity = FIRST_TABLE_CAPACITY,
        .fixed_chunks = chunks->pools[FIXED].count,
        .free_fixed_chunks = (int64_t)chunks->pools[FIXED].free_count,
        .fixed_ceiling = chunks->pools[FIXED].ceiling,
        .array_chunks = chunks->pools[ARRAYS].count,
        .array_ceiling = chunks->pools[ARRAYS].ceiling,
    };
    while (pause->chunks.table_capacity < (int64_t)chunks->count)
        pause->chunks.table_capacity *= 2;
}

static void chunk_collect(gclog_heap *heap, gclog_cause cause)
{
    struct chunk_heap *chunks = heap->policy;
    if (!stock_new_types(heap))
        return;
    gclog_collection pause;
    heap_begin_pause(heap, &pause, GCLOG_PAUSE_FULL, cause);
    gclog_tally live = heap_trace(heap);
    sweep(heap);
    chunks->used_bytes = live.bytes;
    do_the_books(heap, &pause);
    heap_charge_full(heap, &pause, live, 0);
    heap_end_pause(heap, &pause, heap->next_gc_id++);
}

/* Takes objects from the start of an extent, and leaves at least `spare` bytes. */
static bool cut(gclog_heap *heap, struct chunk_extent *extent, int64_t spare,
                const struct allocation_request *request, struct allocation_grant *grant)
{
    int64_t bytes = min_i64(request->wanted, round_down(extent->bytes - spare, request->size));
    if (bytes <= 0)
        return false;
    *grant = (struct allocation_grant){heap->spaces, extent->address, bytes};
    extent->address += bytes;
    extent->bytes -= bytes;
    ((struct chunk_heap *)heap->policy)->used_bytes += bytes;
    return true;
}

static bool cut_from_free_list(gclog_heap *heap, struct chunk_extents *list,
                               const struct allocation_request *request,
                               struct allocation_grant *grant)
{
    /* A block that is too small waits for the next sweep, which may join it to its neighbours. */
    for (; list->count > 0; list->count--)
        if (cut(heap, &list->items[list->count - 1], 0, request, grant))
            return true;
    return false;
}

static struct chunk *take_free_chunk(struct chunk_heap *chunks, struct chunk_pool *pool,
                                     int64_t size)
{
    for (size_t i = pool->free_count; i-- > 0;) {
        struct chunk *chunk = &chunks->table[pool->free[i]];
        if (chunk->room.bytes >= size) {
            pool->free[i] = pool->free[--pool->free_count];
            return chunk;
        }
    }
    return NULL;
}

static struct chunk *create_chunk(gclog_heap *heap, int kind, int64_t size)
{
    struct chunk_heap *chunks = heap->policy;
    struct chunk_pool *pool = &chunks->pools[kind];
    int64_t bytes = round_up(size + CHUNK_HEADER_BYTES, kinds[kind].chunk_bytes);
    if (bytes > space_free(heap->spaces))
        return NULL;
    if (!RESERVE(chunks->table, chunks->capacity, chunks->count + 1) ||
        !RESERVE(pool->free, pool->free_capacity, (size_t)pool->count + 1)) {
        out_of_memory(heap);
        return NULL;
    }
    if (pool->count++ >= pool->ceiling)
        pool->ceiling = pool->ceiling * kinds[kind].chunk_bytes < DOUBLING_BYTES
                            ? 2 * pool->ceiling
                            : pool->count + pool->count / 3;
    int64_t address = space_bump(heap, heap->spaces, bytes) + CHUNK_HEADER_BYTES;
    chunks->table[chunks->count] =
        (struct chunk){{address, bytes - CHUNK_HEADER_BYTES}, kind, NO_TYPE};
    return &chunks->table[chunks->count++];
}

static bool try_claim(gclog_heap *heap, const struct allocation_request *request, bool past_ceiling,
                      struct allocation_grant *grant)
{
    struct chunk_heap *chunks = heap->policy;
    struct type_stock *stock = &chunks->stocks[request->type];
    int kind = kind_of(heap, (size_t)request->type);
    struct chunk_pool *pool = &chunks->pools[kind];
    stock->slot_bytes = request->size;
    /* A store's last slot is given only when the free list is empty. */
    if (cut(heap, &stock->store, kind == FIXED ? request->size : 0, request, grant) ||
        cut_from_free_list(heap, &stock->free, request, grant) ||
        cut(heap, &stock->store, 0, request, grant))
        return true;
    struct chunk *chunk = take_free_chunk(chunks, pool, request->size);
    if (!chunk && (past_ceiling || pool->count < pool->ceiling))
        chunk = create_chunk(heap, kind, request->size);
    if (!chunk)
        return false;
    chunk->type = request->type;
    stock->store = chunk->room;
    return cut(heap, &stock->store, 0, request, grant);
}

static void chunk_collect_some(gclog_heap *heap)
{
    chunk_collect(heap, GCLOG_CAUSE_ALLOCATION_FAILURE);
}

static bool chunk_claim(gclog_heap *heap, const struct allocation_request *request,
                        struct allocation_grant *grant)
{
    if (!stock_new_types(heap))
        return false;
    if (try_claim(heap, request, false, grant))
        return true;
    chunk_collect_some(heap);
    return try_claim(heap, request, true, grant);
}

static bool chunk_open(gclog_heap *heap)
{
    struct chunk_heap *chunks = heap->policy = calloc(1, sizeof *chunks);
    if (!chunks || !heap_create_spaces(heap, 1))
        return false;
    space_set_role(heap, heap->spaces, ROLE_OLD);
    heap->spaces->address = heap->address;
    heap->spaces->capacity = heap->config.heap_max_bytes;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        chunks->pools[kind].ceiling = LEAST_CEILING_BYTES / kinds[kind].chunk_bytes;
    return true;
}

static void chunk_close(gclog_heap *heap)
{
    struct chunk_heap *chunks = heap->policy;
    for (size_t type = 0; type < chunks->stock_count; type++)
        free(chunks->stocks[type].free.items);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        free(chunks->pools[kind].free);
    free(chunks->stocks);
    free(chunks->table);
    free(chunks);
}

static void chunk_measure(const gclog_heap *heap, gclog_heap_state *state)
{
    state->heap.used = ((const struct chunk_heap *)heap->policy)->used_bytes;
    state->heap.capacity = heap->spaces->used;
    state->old = state->heap;
}

/* When the next collection comes depends on the types that are allocated, so look only so far. */
static void chunk_look_ahead(const gclog_heap *heap, gclog_heap_outlook *outlook)
{
    outlook->room_bytes = max_i64(LEAST_CEILING_BYTES / 4, heap->spaces->used / 64);
    outlook->eden_bytes = heap->config.heap_max_bytes;
    outlook->large_bytes = kinds[ARRAYS].chunk_bytes;
}

static gclog_status chunk_resolve(gclog_heap_config *config, gclog_error *error)
{
    if (config->heap_max_bytes > 4 * GIB)
        return FAIL(error, GCLOG_ELIMIT, "the chunk collector's heap is at most 4g");
    align_heap(config, 0);
    return GCLOG_OK;
}

const struct heap_policy chunk_policy = {
    .resolve = chunk_resolve,
    .open = chunk_open,
    .close = chunk_close,
    .claim = chunk_claim,
    .collect_some = chunk_collect_some,
    .collect_fully = chunk_collect,
    .measure = chunk_measure,
    .look_ahead = chunk_look_ahead,
    .collects_at_exit = true,
};
