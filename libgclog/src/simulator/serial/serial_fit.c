/* Fitting to Serial, which also stands in for CMS. */
#include "whatif/fit/collector_fit.h"

#define ROUNDED_OFF (32.0 * KIB)

static struct heap_layout serial_layout(const struct survey *survey, const gclog_heap_config *usual)
{
    const struct heap_geometry *geometry = &survey->geometry;
    double share = trimmed_mean(&survey->young.survivor_share);
    /* A survivor space is rounded down, which in a small heap looks like another ratio. */
    double survivor = trimmed_mean(&survey->young.survivor_capacity);
    double unrounded = share * (1 + ROUNDED_OFF / survivor);
    int64_t parts = share > 0 ? max_i64(llround(1 / unrounded) - 1, 1) : usual->survivor_ratio;
    double young = (double)geometry->largest_young * (double)(parts + 2) / (double)(parts + 1);
    double spare = young / (double)(parts + 2);
    double heap = (double)geometry->capacity_at_largest_young + spare;
    double with_spare = young > 0 ? heap / (heap - spare) : 1 / (1 - 1.0 / 3 / (double)(parts + 2));
    double initial = with_spare * (double)geometry->first_capacity;
    /* Young follows the growth of old only at a full collection. */
    if (is_near(young, heap / 3) || (survey->from_launch && is_near(young, initial / 3)))
        young = 0;
    return (struct heap_layout){initial > young ? initial : heap,
                                with_spare * (double)geometry->largest_capacity, young, parts};
}

/* A stand-in cannot size its spaces as the real collector would, so it gets the usual sizes. */
static struct heap_layout stand_in_layout(const struct survey *survey,
                                          const gclog_heap_config *usual)
{
    const struct heap_geometry *geometry = &survey->geometry;
    double eden = trimmed_mean(&geometry->eden), logged = trimmed_mean(&geometry->young_capacity);
    if (eden == 0)
        return serial_layout(survey, usual);
    double survivor = trimmed_mean(&survey->young.survivor_share) * logged;
    if (survivor == 0)
        survivor = logged / (double)(usual->survivor_ratio + 1);
    int64_t parts = survivor > 0 ? max_i64(llround(eden / survivor), 1) : usual->survivor_ratio;
    survivor = eden / (double)parts;
    double young = eden + 2 * survivor;
    if (logged == 0)
        logged = eden + survivor;
    double old = trimmed_mean(&geometry->capacity) - logged;
    double largest_old = geometry->largest_old ? (double)geometry->largest_old
                                               : (double)geometry->largest_capacity - logged;
    return (struct heap_layout){young + fmax(old, 0),
                                fmax(young + largest_old, (double)geometry->largest_capacity),
                                young, parts};
}

static int64_t empty_survivor(const gclog_heap_config *config)
{
    return config->young_max_bytes / (config->survivor_ratio + 2);
}

const struct collector_fit serial_fit = {
    .replayed_on = GCLOG_SERIAL,
    .layout = serial_layout,
    .usual = {.fixed = 0.6, .copying = 2.4, .full = 0.7},
    .young_is_a_third = true,
    .spare_bytes = empty_survivor,
};

const struct collector_fit cms_stand_in = {
    .replayed_on = GCLOG_SERIAL,
    .layout = stand_in_layout,
    .stand_in_note =
        "CMS is not simulated. Serial stands in for it, with its pause costs and usual "
        "sizes. A full collection that leaves room counts as a concurrent cycle; "
        "fragmentation and cycles that end too late are not modelled.",
    .cycle_share = 0.92, /* Where CMS begins a cycle by default. */
};
