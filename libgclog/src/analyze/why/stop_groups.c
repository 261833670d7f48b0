#include "analyze/why/stop_groups.h"

#include <stdlib.h>

enum {
    STEP_BITS = 3, /* Each doubling of a length has 8 classes. */
    LENGTH_CLASSES = 64 << STEP_BITS,
    NEAR_CLASSES = 4, /* The usual make-up is that of the stops so near the usual length. */
    SHORTEST_NS = 1 << 13,
    FEWEST_FOR_OWN_USUAL = 5,
    FIRST_SLOTS = 256
};

/* Reaching a safepoint, and most operations, take far less in a sound JVM. */
#define LONGEST_USUAL_WAIT_NS 1e6

static uint32_t length_class(double duration_ns)
{
    uint64_t ns = duration_ns > SHORTEST_NS ? (uint64_t)duration_ns : SHORTEST_NS;
    int exponent = 63 - __builtin_clzll(ns);
    return (uint32_t)exponent << STEP_BITS |
           (ns >> (exponent - STEP_BITS) & ((1 << STEP_BITS) - 1));
}

static uint32_t key_of(const struct stop *stop, bool is_long)
{
    const double *figures = stop->figures;
    uint32_t main_work = 0;
    for (uint32_t work = 1; work < WORK_COUNT; work++)
        if (figures[work] > figures[main_work])
            main_work = work;
    double cpu = figures[FIGURE_USER] + figures[FIGURE_SYS];
    /* Short stops stay together whatever CPU times they show, so that the rounding evens out. */
    bool timed = figures[FIGURE_DURATION] > 50 * NS_PER_MS;
    uint32_t machine = isnan(cpu)                                            ? 0
                       : timed && cpu < figures[FIGURE_DURATION] / 2         ? 1
                       : timed && figures[FIGURE_SYS] > figures[FIGURE_USER] ? 2
                                                                             : 3;
    uint32_t key = (uint32_t)stop->kind * STOP_CAUSE_COUNT + stop->occasion;
    key = (key * WORK_COUNT + main_work) * 4 + machine;
    key = key << 3 | (uint32_t)is_long << 2 |
          (uint32_t)(isnan(figures[FIGURE_COPIED_BYTES]) != 0) << 1 |
          (isnan(figures[FIGURE_WORKERS]) != 0);
    return key * LENGTH_CLASSES + length_class(figures[FIGURE_DURATION]);
}

static uint32_t *slot_of(const struct stop_groups *groups, uint32_t key)
{
    size_t mask = groups->slot_count - 1, slot = (key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (groups->slots[slot] && groups->groups[groups->slots[slot] - 1].key != key)
        slot = (slot + 1) & mask;
    return &groups->slots[slot];
}

static bool make_room(struct stop_groups *groups)
{
    size_t slot_count = groups->slot_count ? 2 * groups->slot_count : FIRST_SLOTS;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots || !RESERVE(groups->groups, groups->capacity, slot_count / 2)) {
        free(slots);
        return false;
    }
    free(groups->slots);
    groups->slots = slots;
    groups->slot_count = slot_count;
    for (size_t i = 0; i < groups->count; i++)
        *slot_of(groups, groups->groups[i].key) = (uint32_t)i + 1;
    return true;
}

void stop_groups_add(struct stop_groups *groups, const struct placed_stop *stop, double share,
                     bool is_long)
{
    if (groups->count == groups->slot_count / 2 && !make_room(groups)) {
        groups->failed = true;
        return;
    }
    const double *figures = stop->stop.figures;
    uint32_t key = key_of(&stop->stop, is_long), *slot = slot_of(groups, key);
    if (!*slot) {
        groups->groups[groups->count++] =
            (struct stop_group){key, .longest = *stop, .is_long = is_long};
        *slot = (uint32_t)groups->count;
    }
    struct stop_group *group = &groups->groups[*slot - 1];
    group->count++;
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        group->sums[i] += figures[i];
        group->chosen_sums[i] += share * figures[i];
    }
    group->chosen_weight += share;
    if (share > 0 && (group->chosen_count++ == 0 ||
                      figures[FIGURE_DURATION] > group->longest.stop.figures[FIGURE_DURATION]))
        group->longest = *stop;
}

void stop_groups_free(struct stop_groups *groups)
{
    free(groups->groups);
    free(groups->slots);
}

struct stop mean_of_chosen(const struct stop_group *group)
{
    struct stop mean = group->longest.stop;
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        mean.figures[i] = group->chosen_sums[i] / group->chosen_weight;
    return mean;
}

/* A pause that had an occasion is no measure of the others. */
static bool is_ordinary(const struct stop_group *group, enum stop_kind kind)
{
    const struct stop *stop = &group->longest.stop;
    return stop->kind == kind && (!is_pause_kind(kind) || stop->occasion == STOP_UNEXPLAINED);
}

static void scale_to(struct stop *stop, double duration_ns)
{
    double factor =
        stop->figures[FIGURE_DURATION] > 0 ? duration_ns / stop->figures[FIGURE_DURATION] : 0;
    for (size_t i = 0; i < FIGURE_WORKERS; i++)
        stop->figures[i] *= factor;
}

static struct stop mean_near(const struct stop_groups *groups, enum stop_kind kind, uint32_t class,
                             uint32_t reach)
{
    struct stop mean = {kind};
    double counts[FIGURE_COUNT] = {0};
    for (const struct stop_group *group = groups->groups; group < groups->groups + groups->count;
         group++) {
        uint32_t own_class = group->key % LENGTH_CLASSES;
        if (!is_ordinary(group, kind) || own_class + reach < class || own_class > class + reach)
            continue;
        for (size_t i = 0; i < FIGURE_COUNT; i++) {
            mean.figures[i] += isnan(group->sums[i]) ? 0 : group->sums[i];
            counts[i] += isnan(group->sums[i]) ? 0 : group->count;
        }
    }
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        mean.figures[i] = ratio(mean.figures[i], counts[i]);
    return mean;
}

/* The median, or of few stops the least that it may be: two standard errors of its rank lower. */
static struct stop usual_of(const struct stop_groups *groups, enum stop_kind kind, int64_t *count)
{
    double by_class[LENGTH_CLASSES] = {0}, all = 0;
    for (size_t i = 0; i < groups->count; i++) {
        double ordinary = is_ordinary(&groups->groups[i], kind) ? groups->groups[i].count : 0;
        by_class[groups->groups[i].key % LENGTH_CLASSES] += ordinary;
        all += ordinary;
    }
    *count = (int64_t)all;
    if (*count == 0)
        return (struct stop){kind};
    uint32_t class = 0;
    double below = fmax(all / 2 - sqrt(all), 0);
    while (below >= by_class[class])
        below -= by_class[class ++];
    struct stop usual = mean_near(groups, kind, class, NEAR_CLASSES);
    scale_to(&usual, mean_near(groups, kind, class, 0).figures[FIGURE_DURATION]);
    return usual;
}

enum stop_kind find_usual_stops(struct stop usual[STOP_KIND_COUNT], int64_t counts[STOP_KIND_COUNT],
                                const struct stop_groups *groups)
{
    int commonest = 0;
    for (int kind = 0; kind < STOP_KIND_COUNT; kind++) {
        usual[kind] = usual_of(groups, (enum stop_kind)kind, &counts[kind]);
        if (is_pause_kind((enum stop_kind)kind) && counts[kind] > counts[commonest])
            commonest = kind;
    }
    /* A rare kind of pause is held to the commonest: a lone long one is not usual for itself. */
    double common_ns = usual[commonest].figures[FIGURE_DURATION];
    for (int kind = 0; kind < STOP_KIND_COUNT; kind++) {
        double *own_ns = &usual[kind].figures[FIGURE_DURATION];
        if (!is_pause_kind((enum stop_kind)kind))
            scale_to(&usual[kind],
                     kind == STOP_OF_STALL ? 0 : fmin(*own_ns, LONGEST_USUAL_WAIT_NS));
        else if (counts[kind] == 0)
            *own_ns = common_ns;
        else if (counts[kind] < FEWEST_FOR_OWN_USUAL)
            scale_to(&usual[kind], fmin(*own_ns, common_ns));
    }
    return (enum stop_kind)commonest;
}
