/* Where Parallel's spaces lie. Old comes first, then eden, then the survivors in either order. */
#include "simulator/heap/ergonomics.h"
#include "simulator/parallel/parallel_heap.h"

enum {
    USUAL_TIME_RATIO = 99,
    USUAL_INITIAL_THRESHOLD = 7,
    USUAL_INITIAL_SURVIVOR_RATIO = 8,
    LEAST_SURVIVOR_RATIO = 3
};

static void resolve_survivor_ratios(gclog_adaptive_sizing *sizing)
{
    /* Its own ratios are of the young generation to one survivor, not of eden. */
    int64_t given = sizing->survivor_ratio > 0 ? sizing->survivor_ratio + 2 : 0;
    if (sizing->initial_survivor_ratio == 0)
        sizing->initial_survivor_ratio = given ? given : USUAL_INITIAL_SURVIVOR_RATIO;
    if (sizing->min_survivor_ratio == 0)
        sizing->min_survivor_ratio = given;
    sizing->initial_survivor_ratio = max_i64(sizing->initial_survivor_ratio, LEAST_SURVIVOR_RATIO);
    sizing->min_survivor_ratio = max_i64(sizing->min_survivor_ratio, LEAST_SURVIVOR_RATIO);
}

/* Young shrinks to its share of the smallest heap, but not below a size that was given. */
static void resolve_young(gclog_heap_config *config)
{
    int64_t least = config->sizing.young_min_bytes;
    if (least == 0)
        least = config->young_initial_bytes;
    size_generations(config, SPACE_ALIGNMENT);
    if (least == 0 && config->heap_min_bytes == config->heap_initial_bytes)
        least = config->young_initial_bytes;
    if (least == 0)
        least = config->heap_min_bytes / (config->new_ratio + 1);
    config->sizing.young_min_bytes = clamp_i64(round_down(least, SPACE_ALIGNMENT),
                                               3 * SPACE_ALIGNMENT, config->young_initial_bytes);
}

gclog_status parallel_resolve(gclog_heap_config *config, gclog_error *error)
{
    gclog_adaptive_sizing *sizing = &config->sizing;
    if (sizing->initial_tenuring_threshold > config->max_tenuring_threshold)
        return FAIL(error, GCLOG_EARGUMENT,
                    "InitialTenuringThreshold is above MaxTenuringThreshold");
    if (sizing->initial_tenuring_threshold < 0)
        sizing->initial_tenuring_threshold =
            min_i64(USUAL_INITIAL_THRESHOLD, config->max_tenuring_threshold);
    resolve_young(config);
    resolve_survivor_ratios(sizing);
    if (config->gc_time_ratio == 0)
        config->gc_time_ratio = USUAL_TIME_RATIO;
    if (sizing->enabled) {
        config->min_free_percent = sizing->min_free_percent;
        config->max_free_percent = sizing->max_free_percent;
    }
    return GCLOG_OK;
}

static int64_t end_of(const struct space *space)
{
    return space->address + space->capacity;
}

static void place(struct space *space, int64_t start, int64_t end)
{
    space->address = start;
    space->capacity = end - start;
}

void parallel_lay_out(gclog_heap *heap)
{
    struct generations *spaces = heap->policy;
    int64_t young = spaces->young_committed = heap->config.young_initial_bytes;
    int64_t survivor =
        max_i64(round_down(young / heap->config.sizing.initial_survivor_ratio, SPACE_ALIGNMENT),
                SPACE_ALIGNMENT);
    int64_t start = heap->address + spaces->old_max, end = start + young;
    spaces->old->address = heap->address;
    place(spaces->eden, start, end - 2 * survivor);
    place(spaces->to, end - 2 * survivor, end - survivor);
    place(spaces->from, end - survivor, end);
}

/* A survivor space can give up what lies beyond this. */
static int64_t end_of_objects(const struct space *survivor)
{
    return survivor->address + max_i64(round_up(survivor->used, SPACE_ALIGNMENT), SPACE_ALIGNMENT);
}

/* Returns the new end of the young generation. */
static int64_t commit_young(struct generations *spaces, int64_t bytes)
{
    struct space *upper = spaces->from->address > spaces->to->address ? spaces->from : spaces->to;
    int64_t end = max_i64(spaces->eden->address + bytes, end_of_objects(upper));
    place(upper, upper->address, min_i64(end_of(upper), end));
    spaces->young_committed = end - spaces->eden->address;
    return end;
}

/*
 * From-space cannot move, so a change takes two collections: one puts to-space at the end of the
 * generation, and the next, when the two have changed places, moves the other up to it.
 */
static void place_to_space(struct generations *spaces, int64_t survivor, int64_t young_end)
{
    struct space *from = spaces->from;
    int64_t last_place = young_end - survivor;
    if (from->address < spaces->to->address) {
        if (last_place < end_of(from))
            place(from, from->address, end_of_objects(from));
        place(spaces->to, max_i64(last_place, end_of(from)), young_end);
    } else {
        int64_t end = min_i64(last_place, from->address);
        place(spaces->to, max_i64(end - survivor, spaces->eden->address + SPACE_ALIGNMENT), end);
    }
}

void parallel_resize_young(gclog_heap *heap)
{
    struct parallel_heap *parallel = heap->policy;
    struct generations *spaces = &parallel->spaces;
    int64_t eden = parallel->sizes.young.wanted_room, survivor = parallel->sizes.wanted_survivor;
    int64_t least = heap->config.sizing.young_min_bytes, wanted = eden + 2 * survivor;
    int64_t end = commit_young(spaces, clamp_i64(wanted, least, heap->config.young_max_bytes));
    bool as_wanted = spaces->eden->capacity == eden && spaces->from->capacity == survivor &&
                     spaces->to->capacity == survivor;
    if (as_wanted || spaces->eden->used > 0 || spaces->to->used > 0)
        return;
    place_to_space(spaces, survivor, end);
    int64_t room = min_i64(spaces->from->address, spaces->to->address) - spaces->eden->address;
    /* What must stay committed anyway goes to eden. */
    spaces->eden->capacity = wanted <= least ? room : min_i64(eden, room);
}

void parallel_resize_old(gclog_heap *heap, int64_t capacity)
{
    const struct generations *spaces = heap->policy;
    int64_t least = heap->config.heap_min_bytes - heap->config.sizing.young_min_bytes;
    spaces->old->capacity =
        min_i64(max_i64(capacity, max_i64(least, SPACE_ALIGNMENT)), spaces->old_max);
}
