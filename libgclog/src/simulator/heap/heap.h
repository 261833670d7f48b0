/*
 * What the collectors share.
 *
 * Addresses and sizes are those of the simulated JVM. The contents of an object are kept in a
 * cell of this process's memory, so the heap costs what its objects number, not what they weigh.
 * Moving an object makes a new cell and leaves a forwarding pointer in the old one; freeing it
 * frees the cell, so a sanitizer sees any reference that a collector forgot.
 */
#ifndef SIMULATOR_HEAP_HEAP_H
#define SIMULATOR_HEAP_HEAP_H

#include "base/common.h"
#include "simulator/heap/random.h"

#include <gclog/collector.h>

enum {
    OBJECT_ALIGNMENT = 8,
    GENERATION_ALIGNMENT = 64 * 1024
};

static inline int64_t round_down(int64_t value, int64_t unit)
{
    return value - value % unit;
}

static inline int64_t divide_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit;
}

static inline int64_t round_up(int64_t value, int64_t unit)
{
    return divide_up(value, unit) * unit;
}

static inline int64_t clamp_i64(int64_t value, int64_t low, int64_t high)
{
    return max_i64(low, min_i64(value, high));
}

static inline int64_t percent_of(int64_t value, int64_t percent)
{
    return value * percent / 100;
}

/* The capacity of which that much is used when `free_percent` is free. */
static inline int64_t heap_capacity_for(int64_t used, int64_t free_percent)
{
    return used * 100 / max_i64(100 - free_percent, 1);
}

/* The mark word, as HotSpot lays it out. A forwarded object has its copy's address in it. */
enum {
    MARK_LOCK_MASK = 3,
    MARK_LOCKED = 0,
    MARK_UNLOCKED = 1,
    MARK_FORWARDED = 3,
    MARK_SELF_FORWARDED = 4,
    MARK_AGE_SHIFT = 3,
    MARK_AGE_MASK = 15,
    MARK_HASH_SHIFT = 8,
    MARK_HASH_MASK = 0x7fffffff
};

/* A crowd that was divided reaches its other part through a second, hidden reference. */
enum {
    CROWD_REST = 1,
    CROWD_REFERENCES = 2
};

struct gclog_object {
    uintptr_t mark;
    int type; /* The class word. */
    uint32_t length;
    int64_t address;
    int64_t size;
    int64_t count; /* 1 unless it is a crowd. */
    struct space *space;
    gclog_object *next; /* In its space. */
    gclog_object *next_gray;
    gclog_object *next_remembered;
    size_t cell_bytes;
    uint32_t traced; /* The heap's `trace` when it was last reached. */
    uint32_t reference_count;
    bool crowd;
    bool remembered;
    gclog_object *references[]; /* Primitive data follows them. */
};

enum role {
    ROLE_UNCOMMITTED,
    ROLE_FREE,
    ROLE_EDEN,
    ROLE_SURVIVOR,
    ROLE_OLD,
    ROLE_HUMONGOUS,
    ROLE_HUMONGOUS_TAIL,
    ROLE_ARCHIVE,
    ROLE_COUNT
};

/* One of Serial's spaces, or a G1 region. What no object covers below `used` is filler. */
struct space {
    int64_t address;
    int64_t used;
    int64_t capacity;
    int64_t live; /* As the last trace found it. */
    gclog_object *first;
    gclog_object *last;
    enum role role;
    bool tracked;    /* Old objects that refer into it are remembered. */
    bool collecting; /* Being evacuated. */
    bool reached;    /* The current evacuation met a reference into it. */
    bool failed;     /* The current evacuation left objects in it. */
};

struct field {
    gclog_field_kind kind;
    int64_t offset;
    size_t reference; /* Its place in `references`. */
};

struct type {
    char *name;
    bool array;
    struct field *fields; /* For an array, its first element. */
    uint32_t reference_count;
    int64_t size; /* Of an instance, or of an array's header. */
    gclog_tally created;
    gclog_tally young_garbage; /* Allocated without a cell, and not collected yet. */
};

/* Asks for objects of `size` bytes: at least one, and `wanted` bytes of them at most. */
struct request {
    int type;
    int64_t size;
    int64_t wanted;
    int64_t buffer_bytes; /* If not 0, eden gives up to so much instead, for a TLAB. */
};

struct grant {
    struct space *space;
    int64_t address;
    int64_t bytes;
};

struct collector {
    bool (*open)(gclog_heap *heap);
    void (*close)(gclog_heap *heap);
    /* Collects if it must. False when the last resort has failed. */
    bool (*claim)(gclog_heap *heap, const struct request *request, struct grant *grant);
    /* What `stress` does before each allocation. */
    void (*collect_some)(gclog_heap *heap);
    void (*collect_fully)(gclog_heap *heap, gclog_cause cause);
    void (*measure)(const gclog_heap *heap, gclog_heap_state *state);
    void (*look_ahead)(const gclog_heap *heap, gclog_heap_outlook *outlook);
    /* The rest may be NULL. */
    bool (*claim_old)(gclog_heap *heap, const struct request *request, struct grant *grant);
    void (*start_marking)(gclog_heap *heap, gclog_cause cause);
    void (*run)(gclog_heap *heap, int64_t ns);
    void (*leave_safepoint)(gclog_heap *heap);
    bool has_buffers;
    bool collects_at_exit;
};

extern const struct collector serial_collector, g1_collector, chunk_collector;

struct tlab {
    struct grant left;
    int64_t waste_limit;
};

struct metaspace {
    int64_t loaded; /* Committed beyond what the JVM itself needs. */
    int64_t threshold;
};

struct gclog_heap {
    gclog_heap_config config;
    const struct collector *collector;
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
    struct metaspace metaspace;

    struct type *types;
    size_t type_count, type_capacity;
    gclog_type_census *census; /* Room for two: before and after a collection. */
    size_t census_capacity;
    gclog_object **roots;
    size_t root_count, root_capacity;
    int *free_handles;
    size_t free_handle_count, free_handle_capacity;

    struct tlab tlabs[GCLOG_MAX_THREADS];
    size_t thread, thread_count;
    int64_t tlab_bytes;

    int64_t now_ns;
    int64_t next_gc_id;
    gclog_heap_event safepoint;
    int64_t last_safepoint_ns;
    gclog_heap_totals totals;
};

static inline int64_t object_bytes(const gclog_object *object)
{
    return object->size * object->count;
}

static inline int object_age(const gclog_object *object)
{
    return (int)(object->mark >> MARK_AGE_SHIFT & MARK_AGE_MASK);
}

static inline bool object_is_forwarded(const gclog_object *object)
{
    return (object->mark & MARK_LOCK_MASK) == MARK_FORWARDED;
}

static inline void object_forward(gclog_object *object, const gclog_object *copy)
{
    object->mark = (uintptr_t)copy | MARK_FORWARDED;
}

static inline gclog_object *object_forwardee(const gclog_object *object)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the mark word holds a tagged pointer. */
    return (gclog_object *)(object->mark & ~(uintptr_t)MARK_LOCK_MASK);
}

static inline bool space_is_young(const struct space *space)
{
    return space->role == ROLE_EDEN || space->role == ROLE_SURVIVOR;
}

/* The write barrier's test. Young objects are all scanned anyway. */
static inline bool needs_remembering(const gclog_object *object, const gclog_object *target)
{
    return target->space->tracked && target->space != object->space &&
           !space_is_young(object->space);
}

static inline int64_t space_free(const struct space *space)
{
    return space->capacity - space->used;
}

/* Returns the address of the bytes taken. */
static inline int64_t space_bump(gclog_heap *heap, struct space *space, int64_t bytes)
{
    heap->used[space->role] += bytes;
    space->used += bytes;
    return space->address + space->used - bytes;
}

static inline void space_set_role(gclog_heap *heap, struct space *space, enum role role)
{
    heap->used[space->role] -= space->used;
    heap->spaces_in[space->role]--;
    space->role = role;
    heap->used[role] += space->used;
    heap->spaces_in[role]++;
    space->tracked = space_is_young(space) || role == ROLE_HUMONGOUS;
}

static inline void tally_add(gclog_tally *tally, int64_t count, int64_t size)
{
    tally->objects += count;
    tally->bytes += count * size;
}

/* space.c */
bool heap_create_spaces(gclog_heap *heap, size_t count);
bool space_grant(gclog_heap *heap, struct space *space, const struct request *request,
                 struct grant *grant);
void space_append(struct space *space, gclog_object *object);
/* Takes its objects out, as a list, and leaves `used` alone. */
gclog_object *space_detach(struct space *space);
void space_empty(gclog_heap *heap, struct space *space);
/* Frees the objects that the last trace did not reach; they become filler. */
void space_sweep(const gclog_heap *heap, struct space *space);
/* Puts its objects in the order of their addresses. */
void space_sort(struct space *space);
/* Joins the parts of a crowd that have come to lie side by side. */
void space_join_crowds(struct space *space);
void free_objects(gclog_object *list);
/*
 * A copy of the next `count` members of `object`, in no space yet. `previous` is the part copied
 * before it, if any. NULL, and the heap has failed, if this process has no memory.
 */
gclog_object *object_copy_part(gclog_heap *heap, const gclog_object *object, gclog_object *previous,
                               int64_t count);

/* types.c */
int64_t field_bytes(const gclog_heap *heap, gclog_field_kind kind);
bool type_is_primitive_array(const struct type *type);

/* allocate.c */
void heap_retire_tlabs(gclog_heap *heap);
void heap_map_archive(gclog_heap *heap);

/* trace.c */
void heap_remember(gclog_heap *heap, gclog_object *object);
void heap_remember_if_needed(gclog_heap *heap, gclog_object *object);
void heap_forget_all(gclog_heap *heap);
/* Builds the remembered set from a walk over the whole heap. */
void heap_remember_anew(gclog_heap *heap);
/* Drops from the remembered set the objects that are about to be freed. */
void heap_forget_if(gclog_heap *heap, bool (*doomed)(const gclog_heap *, const gclog_object *));
bool object_is_unreached(const gclog_heap *heap, const gclog_object *object);
/* Marks what the roots reach, and sets each space's `live`. */
gclog_tally heap_trace(gclog_heap *heap);
/* Objects that were allocated without a cell have been collected. */
void heap_drop_garbage(gclog_heap *heap);
void heap_take_census(gclog_heap *heap, gclog_type_census *rows);

/* evacuate.c */
struct evacuation {
    gclog_heap *heap;
    /* A survivor or old space with room for `size` bytes, and for `wanted` if it can; or NULL. */
    struct space *(*destination)(gclog_heap *heap, enum role role, int64_t size, int64_t wanted);
    gclog_collection *collection; /* Gives the tenuring threshold, and receives the ages. */
    gclog_tally copied;
    int64_t eden_survivor_bytes;
    bool failed;
    gclog_object *gray;
};

/* Copies what is reachable out of the spaces that are `collecting`. */
void heap_evacuate(struct evacuation *evacuation);
/* Frees all but the objects that could not be moved, and returns the bytes of those. */
int64_t space_keep_unmoved(struct space *space);
/* The age at which the survivors, youngest first, exceed the desired size. */
int64_t heap_tenuring_threshold(const gclog_heap *heap, const int64_t *age_bytes, int64_t desired);

/* compact.c */
/*
 * After a trace, slides what is live in these spaces towards the first. Up to `dead_allowance`
 * bytes of garbage stay at the start if that saves moving. Returns the bytes moved.
 */
int64_t heap_compact(gclog_heap *heap, struct space **spaces, size_t count, int64_t dead_allowance);

/* pause.c */
void heap_raise(gclog_heap *heap, const gclog_heap_event *event);
void heap_raise_exhausted(gclog_heap *heap, gclog_memory_area area);
void heap_enter_safepoint(gclog_heap *heap, gclog_safepoint_reason reason);
void heap_leave_safepoint(gclog_heap *heap);
void heap_begin_pause(gclog_heap *heap, gclog_collection *pause, gclog_pause_kind kind,
                      gclog_cause cause);
/* Moves the clock by the pause's phases, counts it and tells the listener. */
void heap_end_pause(gclog_heap *heap, gclog_collection *pause, int64_t gc_id);

/* cost.c */
gclog_costs default_costs(void);
int64_t heap_noisy_ns(gclog_heap *heap, double ns);
/* Without the fixed part. */
double cost_of_work(const gclog_cost *cost, gclog_tally work, int64_t workers);
double speed_of_workers(int64_t workers); /* That of one is 1. */
void heap_charge_young(gclog_heap *heap, gclog_collection *pause, gclog_tally copied,
                       int64_t regions);
void heap_charge_full(gclog_heap *heap, gclog_collection *pause, gclog_tally live,
                      int64_t moved_bytes);
/* A pause without phases, as a share of the fixed cost of a young one. */
void heap_charge_brief(gclog_heap *heap, gclog_collection *pause, double share, int64_t regions);
int64_t pause_duration_ns(const gclog_collection *pause);

/* metaspace.c */
void metaspace_measure(const gclog_heap *heap, gclog_heap_state *state);
int64_t metaspace_room(const gclog_heap *heap);
/* After a collection that could have unloaded classes. */
void metaspace_move_threshold(gclog_heap *heap);

#endif
