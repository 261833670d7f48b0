/* Taking, freeing and committing G1's regions. */
#include "simulator/g1/g1_heap.h"

static void mark_free(gclog_heap *heap, struct space *region)
{
    struct g1_heap *g1 = heap->policy;
    size_t index = (size_t)(region - heap->spaces);
    space_set_role(heap, region, ROLE_FREE);
    region->capacity = g1->region_bytes;
    g1->marking.garbage[index] = 0;
    if (index < g1->lowest_free)
        g1->lowest_free = index;
    if (index > g1->highest_free)
        g1->highest_free = index;
}

void g1_commit(gclog_heap *heap, int64_t regions)
{
    regions = min_i64(regions, heap->spaces_in[ROLE_UNCOMMITTED]);
    for (struct space *region = heap->spaces; regions > 0; region++) {
        if (region->role == ROLE_UNCOMMITTED) {
            mark_free(heap, region);
            regions--;
        }
    }
}

void g1_uncommit(gclog_heap *heap, int64_t regions)
{
    for (size_t i = heap->space_count; i-- > 0 && regions > 0;) {
        if (heap->spaces[i].role == ROLE_FREE) {
            space_set_role(heap, &heap->spaces[i], ROLE_UNCOMMITTED);
            regions--;
        }
    }
}

struct space *g1_take_region(gclog_heap *heap, enum space_role role)
{
    struct g1_heap *g1 = heap->policy;
    if (heap->spaces_in[ROLE_FREE] == 0)
        return NULL;
    struct space *region;
    if (role == ROLE_OLD) {
        while (heap->spaces[g1->lowest_free].role != ROLE_FREE)
            g1->lowest_free++;
        region = &heap->spaces[g1->lowest_free];
    } else {
        while (heap->spaces[g1->highest_free].role != ROLE_FREE)
            g1->highest_free--;
        region = &heap->spaces[g1->highest_free];
        region_list_add(&g1->young, region);
    }
    space_set_role(heap, region, role);
    return region;
}

static struct space *find_run(gclog_heap *heap, int64_t length, bool may_commit)
{
    const struct g1_heap *g1 = heap->policy;
    int64_t found = 0;
    for (size_t i = may_commit ? 0 : g1->lowest_free; i < heap->space_count; i++) {
        enum space_role role = heap->spaces[i].role;
        found = role == ROLE_FREE || (may_commit && role == ROLE_UNCOMMITTED) ? found + 1 : 0;
        if (found == length)
            return &heap->spaces[i] - (length - 1);
    }
    return NULL;
}

struct space *g1_take_humongous(gclog_heap *heap, int64_t size)
{
    struct g1_heap *g1 = heap->policy;
    int64_t length = divide_up(size, g1->region_bytes);
    struct space *first = find_run(heap, length, false);
    if (!first && !(first = find_run(heap, length, true)))
        return NULL;
    for (int64_t i = 0; i < length; i++)
        space_set_role(heap, first + i, i == 0 ? ROLE_HUMONGOUS : ROLE_HUMONGOUS_TAIL);
    first->capacity = length * g1->region_bytes;
    /* From JDK 9 on, the unused end counts as used. */
    space_bump(heap, first, heap->config.jdk == JDK_8 ? size : first->capacity);
    region_list_add(&g1->humongous, first);
    return first;
}

void g1_free_region(gclog_heap *heap, struct space *region)
{
    struct g1_heap *g1 = heap->policy;
    const struct space *end = heap->spaces + heap->space_count;
    if (region == g1->old)
        g1->old = NULL;
    space_empty(heap, region);
    do
        mark_free(heap, region++);
    while (region < end && region->role == ROLE_HUMONGOUS_TAIL);
}

void g1_free_empty_humongous(gclog_heap *heap)
{
    struct region_list *list = &((struct g1_heap *)heap->policy)->humongous;
    size_t count = list->count;
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (list->items[i]->first)
            region_list_add(list, list->items[i]);
        else
            g1_free_region(heap, list->items[i]);
    }
}

struct space *g1_destination(gclog_heap *heap, enum space_role role, int64_t size, int64_t wanted)
{
    (void)wanted; /* A region is as large as it is. */
    struct g1_heap *g1 = heap->policy;
    struct space **current = role == ROLE_OLD ? &g1->old : &g1->survivor;
    if (*current && space_free(*current) >= size)
        return *current;
    if (role == ROLE_SURVIVOR && (int64_t)g1->young.count >= g1->max_survivors)
        return NULL;
    if (heap->spaces_in[ROLE_FREE] == 0)
        g1_commit(heap, 1);
    struct space *region = g1_take_region(heap, role);
    if (!region)
        return NULL;
    if (*current)
        space_bump(heap, *current, space_free(*current));
    return *current = region;
}

int64_t g1_old_bytes(const gclog_heap *heap)
{
    const struct g1_heap *g1 = heap->policy;
    int64_t young = heap->spaces_in[ROLE_EDEN] + heap->spaces_in[ROLE_SURVIVOR];
    return (g1_committed(heap) - heap->spaces_in[ROLE_FREE] - young) * g1->region_bytes;
}
