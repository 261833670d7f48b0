/* The simulated heap: what every collector works on. */
#ifndef SIMULATOR_HEAP_HEAP_H
#define SIMULATOR_HEAP_HEAP_H

#include "simulator/heap/allocate.h"
#include "simulator/heap/heap_metaspace.h"
#include "simulator/heap/heap_policy.h"
#include "simulator/heap/heap_sizes.h"
#include "simulator/heap/object_types.h"
#include "simulator/heap/soft_references.h"

struct gclog_heap {
    gclog_heap_config config;
    const struct heap_policy *collector;
    void *policy; /* The collector's own state. */
    gclog_heap_listener listener;
    void *context;
    gclog_status status;
    uint64_t random;

    int64_t address;
    struct space *spaces;
    size_t space_count;
    int64_t used[ROLE_COUNT];
    int64_t spaces_in[ROLE_COUNT];
    gclog_object *remembered;
    uint32_t trace;
    struct heap_metaspace metaspace;

    struct object_type *types;
    size_t type_count, type_capacity;
    gclog_type_census *census; /* Room for two: before and after a collection. */
    size_t census_capacity;
    gclog_object **roots;
    size_t root_count, root_capacity;
    int *free_handles;
    size_t free_handle_count, free_handle_capacity;
    struct soft_references soft;

    struct tlab tlabs[GCLOG_MAX_THREADS];
    size_t thread, thread_count;
    int64_t tlab_bytes;

    int64_t now_ns;
    int64_t next_gc_id;
    gclog_heap_event safepoint;
    int64_t last_safepoint_ns;
    int64_t carried_pause_ns; /* Of a young pause that the next one continues. */
    gclog_heap_totals totals;
};

/* Returns the address of the bytes taken. */
static inline int64_t space_bump(gclog_heap *heap, struct space *space, int64_t bytes)
{
    heap->used[space->role] += bytes;
    space->used += bytes;
    return space->address + space->used - bytes;
}

static inline void space_set_role(gclog_heap *heap, struct space *space, enum space_role role)
{
    heap->used[space->role] -= space->used;
    heap->spaces_in[space->role]--;
    space->role = role;
    heap->used[role] += space->used;
    heap->spaces_in[role]++;
    space->tracked = space_is_young(space) || role == ROLE_HUMONGOUS;
}

#endif
