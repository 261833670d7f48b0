/*
 * An object, as the collectors see it.
 *
 * Addresses and sizes are those of the simulated JVM. The contents of an object are kept in a
 * cell of this process's memory, so the heap costs what its objects number, not what they weigh.
 * Moving an object makes a new cell and leaves a forwarding pointer in the old one; freeing it
 * frees the cell, so a sanitizer sees any reference that a collector forgot.
 */
#ifndef SIMULATOR_HEAP_OBJECT_H
#define SIMULATOR_HEAP_OBJECT_H

#include <gclog/collector.h>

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

static inline int64_t object_bytes(const gclog_object *object)
{
    return object->size * object->count;
}

static inline int object_age(const gclog_object *object)
{
    return (int)(object->mark >> MARK_AGE_SHIFT & MARK_AGE_MASK);
}

static inline void object_set_age(gclog_object *object, int age)
{
    object->mark &= ~((uintptr_t)MARK_AGE_MASK << MARK_AGE_SHIFT);
    object->mark |= (uintptr_t)age << MARK_AGE_SHIFT;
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

void free_objects(gclog_object *list);
/*
 * A copy of the next `count` members of `object`, in no space yet. `previous` is the part copied
 * before it, if any. NULL, and the heap has failed, if this process has no memory.
 */
gclog_object *object_copy_part(gclog_heap *heap, const gclog_object *object, gclog_object *previous,
                               int64_t count);

#endif
