/* A space and its list of objects. */
#ifndef SIMULATOR_HEAP_SPACE_H
#define SIMULATOR_HEAP_SPACE_H

#include "simulator/heap/object.h"

enum space_role {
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
    enum space_role role;
    bool tracked;    /* Old objects that refer into it are remembered. */
    bool collecting; /* Being evacuated. */
    bool reached;    /* The current evacuation met a reference into it. */
    bool failed;     /* The current evacuation left objects in it. */
};

/* Asks for objects of `size` bytes: at least one, and `wanted` bytes of them at most. */
struct allocation_request {
    int type;
    int64_t size;
    int64_t wanted;
    int64_t buffer_bytes; /* If not 0, eden gives up to so much instead, for a TLAB. */
};

struct allocation_grant {
    struct space *space;
    int64_t address;
    int64_t bytes;
};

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

bool heap_create_spaces(gclog_heap *heap, size_t count);
bool space_grant(gclog_heap *heap, struct space *space, const struct allocation_request *request,
                 struct allocation_grant *grant);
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

#endif
