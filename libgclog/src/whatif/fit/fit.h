/*
 * A fit goes from a survey of the run to a model of its program, then to streams that `generate`
 * could run, and to the flags and pause costs of its JVM. docs/whatif.md has the method.
 */
#ifndef WHATIF_FIT_FIT_H
#define WHATIF_FIT_FIT_H

#include "analyze/summary.h"
#include "whatif/fit/collector_fit.h"
#include "whatif/fit/flag_list.h"
#include "whatif/fit/machine.h"

#include <gclog/whatif.h>

#include <jansson.h>

enum {
    MAX_SHORT_LIVES = 5,
    MAX_STREAMS = 448
};

/*
 * A share of all small objects that dies in the young generation, but not at once. An age table
 * looks much the same under any load, so such a life is measured in what is allocated during it.
 */
struct short_life {
    double share;
    double life_bytes;
};

enum life_source {
    LIFE_NONE,     /* Nothing was seen to die in the old generation. */
    LIFE_START_UP, /* From how long the heap took to first fill to its floor. */
    LIFE_GUESSED
};

/* The heap's floor, which the analysis judges: the most that can be alive at each time. */
struct judged_floor {
    struct curve all;
    struct curve tested; /* The points that follow a collection of the old generation. */
};

/* The program. Curves of allocation add up from the start; times are those of the survey. */
struct program_model {
    double span_s;
    double start_s; /* When its steady work began. */

    struct curve allocated;
    struct curve kept;      /* What outlived the young generation, or is still in it. */
    double allocated_per_s; /* Once it has settled, as is the next. */
    double kept_share;
    struct curve live;
    double growth_per_s; /* Beyond the end of the log. Only a confirmed leak has any. */

    struct short_life short_lives[MAX_SHORT_LIVES];
    size_t short_life_count;
    int oldest_age;             /* Of the age table; 0 without one. */
    double tenure_s;            /* How long survivors stay young. */
    double least_medium_life_s; /* What an object needs to be promoted. */

    struct curve medium; /* Allocated, and later to die in the old generation. */
    double medium_per_s;
    double medium_life_s;
    enum life_source life_source;

    struct curve humongous_live;
    struct curve humongous_passing; /* Allocated, and not kept for good. */
    double humongous_per_s;
    double humongous_growth_per_s;
    double humongous_life_s;
    double humongous_space; /* What one of them takes, in whole regions, */
    double humongous_size;  /* and what it may ask for. */
};

/* A model as streams. The workload points to them, so a plan is never copied. */
struct workload_plan {
    gclog_workload workload; /* First, so that freeing it frees the plan. */
    /* A log that starts mid-run is replayed after a lead, in which the heap fills as it was. */
    int64_t lead_ns;
    gclog_stream streams[MAX_STREAMS];
};

/* A young pause's duration over the bytes that it copies. */
struct cost_line {
    double fixed_ns;
    double ns_per_byte;
};

/* The program's costs, as multiples of those in struct usual_costs. */
struct cost_scale {
    double fixed;
    double copying;
    double full_fixed;
    double full;
};

struct gclog_fit {
    /* Of the part of the run that was fitted. Only its figures last, not what it points to. */
    struct summary report;
    json_t *identity;
    struct memory_summary memory; /* The verdict, which may have seen more of the run. */
    struct judged_floor floor;
    size_t run_count;
    gclog_jvm jvm;
    double origin_s; /* The log's clock at the start of that part. */
    bool died;       /* The part ends as memory ran out. */
    bool cut;        /* The log goes on after that. */
    struct survey survey;
    struct program_model model;
    struct workload_plan plan;

    int64_t jdk;
    gclog_collector simulated; /* The log's collector, or its stand-in. */
    struct flag_list flags;
    double young_share; /* Of the heap, if a stand-in's -Xmn is to follow -Xmx; else 0. */
    bool compressed_references;
    bool max_heap_assumed;
    /* A heap that a replay cannot grow as the real one grew starts at its usual size; else 0. */
    int64_t usual_heap_bytes;
    bool pause_goal_assumed;
    enum machine_source machine_source;
    struct cost_line young_line;
    struct cost_scale scale;
};

/* Whether its climb is taken to go on: the verdict calls it a leak, or memory ran out by it. */
static inline bool is_confirmed_leak(const struct area_summary *area)
{
    return area->climbs && area->verdict >= VERDICT_LEAKING;
}

/* The steps of a model, in their order. */
void model_flow(struct program_model *model, const struct survey *survey, bool died);
void model_humongous(struct program_model *model, const gclog_fit *fit);
void model_live(struct program_model *model, const gclog_fit *fit);
void model_lives(struct program_model *model, const gclog_fit *fit);

/* The same as is_plain_young(), of a simulated collection. */
static inline bool is_plain_young_collection(const gclog_collection *pause)
{
    return pause->kind == GCLOG_PAUSE_YOUNG && !pause->skipped &&
           !(pause->flags & (GCLOG_EVACUATION_FAILED | GCLOG_PROMOTION_FAILED));
}

/* stream_plan.c */
void plan_workload(struct workload_plan *out, const struct program_model *model,
                   const gclog_fit *fit);

/* To two or three digits, in the 64 KiB to which generations are aligned. */
static inline int64_t in_round_size(double bytes)
{
    int64_t unit = bytes < 16 * MIB ? 64 * KIB : MIB;
    return max_i64(llround(bytes / (double)unit), 1) * unit;
}

/* inferred_flags.c */
gclog_status fit_jvm(gclog_fit *fit, gclog_flags was, gclog_error *error);

/* changed_flags.c */
/* Adds `given` to the flags, and removes those that would override it. */
gclog_status change_flags(struct flag_list *flags, const gclog_fit *fit, gclog_flags given,
                          int64_t jdk, gclog_error *error);
/* Whether another collector stands in for that of the log, which it does until a collector is
 * named. */
bool uses_stand_in(const gclog_fit *fit, const gclog_change *change);
/* `change` may be NULL. */
bool names_no_collector(const gclog_fit *fit, const gclog_change *change);
/* The flags of the changed JVM. */
gclog_status fit_flags(struct flag_list *flags, const gclog_fit *fit, const gclog_change *change,
                       gclog_error *error);

static inline int64_t jdk_after(const gclog_fit *fit, const gclog_change *change)
{
    return change && change->jdk ? change->jdk : fit->jdk;
}

/* cost_model.c */
gclog_status fit_costs(gclog_fit *fit, gclog_error *error);
/* Fits young pauses to the log's again, after a change to the flags that it is replayed under. */
gclog_status correct_young_cost(gclog_fit *fit, gclog_error *error);
/* Gives a resolved configuration the costs of this program on its collector. */
void set_costs(gclog_heap_config *config, const gclog_fit *fit, bool as_stand_in);

#endif
