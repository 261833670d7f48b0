/* What fitting must know of a collector: how to read its log, and how to judge a replay on it. */
#ifndef WHATIF_FIT_COLLECTOR_FIT_H
#define WHATIF_FIT_COLLECTOR_FIT_H

#include "jvm/traits.h"
#include "simulator/simulated.h"
#include "whatif/fit/survey.h"

#include <gclog/whatif.h>

#include <math.h>

/* A size within this share of the default is the default. */
#define NEAR_DEFAULT 0.06

/* Bytes that the JVM had. Unlike the capacities in a log, these have both survivor spaces. */
struct heap_layout {
    double initial;
    double largest;
    double young; /* 0 if it is the default. */
    int64_t survivor_ratio;
};

/*
 * What real applications pay on it, as multiples of what the simulator charges by default, which
 * is what simple test programs pay. 0 stands for 1. tools/whatif-accuracy shows their effect.
 */
struct usual_costs {
    double fixed; /* Of a young pause, as is the next. */
    double copying;
    double full;
    double marking;
    double remark_ms; /* Added to what it charges. */
};

/* Only the first two are needed. */
struct collector_fit {
    gclog_collector replayed_on; /* Itself, or the simulated collector that stands in for it. */
    struct heap_layout (*layout)(const struct survey *survey, const gclog_heap_config *usual);
    const char *stand_in_note;

    /* Its flags. */
    const char *const *flag_prefixes; /* Of those to take from a command line, and then NULL. */
    const char *own_flags; /* A pattern for those that mean nothing to another collector. */
    void (*infer_flags)(gclog_fit *fit);
    /* Looks, by pilot replays, for the settings that a log without a command line hides. */
    gclog_status (*find_hidden_flags)(gclog_fit *fit, gclog_error *error);

    /* Its log. */
    bool logs_no_ages;
    bool logs_used_threshold; /* The tenuring threshold of this collection, not of the next. */
    bool parallel_full;
    /* If not 0: it promotes so late that what dies young has lived for so many collections. */
    double survivor_life;

    /* A stand-in's full collection that leaves old less full than this counts as a cycle. */
    double cycle_share;

    /* A replay on it. */
    struct usual_costs usual;
    bool has_cycles;
    bool has_humongous;
    bool young_is_a_third;                                   /* By default. */
    int64_t (*spare_bytes)(const gclog_heap_config *config); /* That no live object can fill. */
    int64_t (*copied_as_logged)(const gclog_collection *pause, const gclog_heap_config *config);
};

/* NULL if no workload is fitted to its logs. */
static inline const struct collector_fit *fit_of(gclog_collector collector)
{
    return simulated_collector(collector)->fit;
}

/* It copies objects while the program runs, so its pauses do not depend on them. */
static inline bool is_concurrent(gclog_collector collector)
{
    return traits_of(&(gclog_jvm){.collector = collector}).low_latency;
}

/* 0 for a collector without regions. */
static inline int64_t region_of(const struct survey *survey)
{
    return survey->collector->has_humongous ? known_or(region_size(&survey->run->jvm), MIB) : 0;
}

static inline bool is_near(double value, double usual)
{
    return fabs(value - usual) <= NEAR_DEFAULT * usual;
}

#endif
