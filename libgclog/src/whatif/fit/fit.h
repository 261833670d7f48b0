/*
 * A fit goes from a survey of the run to a model of its program, then to streams that `generate`
 * could run, and to the flags and pause costs of its JVM. docs/whatif.md has the method.
 */
#ifndef WHATIF_FIT_FIT_H
#define WHATIF_FIT_FIT_H

#include "analyze/summary.h"
#include "whatif/fit/collector_fit.h"
#include "whatif/fit/flag_list.h"

#include <gclog/whatif.h>

#include <jansson.h>

enum {
    MAX_SHORT_LIVES = 5,
    MAX_STREAMS = 320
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

/* The program. Curves of allocation add up from the start; times are those of the survey. */
struct program_model {
    double span_s;
    double start_s; /* When its steady work began. */

    struct curve allocated;
    struct curve kept;      /* What outlived the young generation, or is still in it. */
    double allocated_per_s; /* Once it has settled, as is the next. */
    double kept_share;
    struct curve live;
    double growth_per_s; /* Beyond the end of the log. */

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
    double humongous_per_s;
    double humongous_growth_per_s;
    double humongous_life_s;
    double humongous_space; /* What one of them takes, in whole regions, */
    double humongous_size;  /* and what it may ask for. */
};

struct gclog_fit {
    /* Of the part of the run that was fitted. Only its figures last, not what it points to. */
    struct summary report;
    json_t *identity;
    struct memory_summary memory; /* The verdict, which may have seen more of the run. */
    size_t run_count;
    gclog_jvm jvm;
    double origin_s; /* The log's clock at the start of that part. */
    bool died;       /* The part ends as memory ran out. */
    bool cut;        /* The log goes on after that. */
    struct survey survey;
    struct program_model model;

    /* A log that starts mid-run is replayed after a lead, in which the heap fills as it was. */
    int64_t lead_ns;
    gclog_workload workload;
    gclog_stream streams[MAX_STREAMS];

    int64_t jdk;
    gclog_collector simulated; /* The log's collector, or its stand-in. */
    struct flag_list flags;
    double young_share; /* Of the heap, if a stand-in's -Xmn is to follow -Xmx; else 0. */
    bool max_heap_assumed;
    bool initial_heap_assumed;
    bool pause_goal_assumed;
    gclog_costs costs; /* Of one worker. */
};

/* The steps of a model, in their order. `memory` is the analysis's verdict on the heap. */
void model_flow(struct program_model *model, const struct survey *survey, bool died);
void model_humongous(struct program_model *model, const struct survey *survey,
                     const struct humongous_summary *humongous);
/* False without memory. */
bool model_live(struct program_model *model, const struct survey *survey,
                const struct area_summary *heap, double origin_s);
void model_lives(struct program_model *model, const struct survey *survey);

/* How many pauses of that kind the report on a run counts. */
double pauses_of_kind(const struct summary *report, gclog_pause_kind kind);

/* The same as is_plain_young(), of a simulated collection. */
static inline bool is_plain_young_collection(const gclog_collection *pause)
{
    return pause->kind == GCLOG_PAUSE_YOUNG && !pause->skipped &&
           !(pause->flags & (GCLOG_EVACUATION_FAILED | GCLOG_PROMOTION_FAILED));
}

/* stream_plan.c */
void fit_streams(gclog_fit *fit);

/* inferred_flags.c */
gclog_status fit_jvm(gclog_fit *fit, gclog_flags was, gclog_error *error);
/* Whether another collector stands in for that of the log, which it does until a collector is
 * named. */
bool uses_stand_in(const gclog_fit *fit, const gclog_change *change);
/* The flags of the changed JVM. */
gclog_status fit_flags(struct flag_list *flags, const gclog_fit *fit, const gclog_change *change,
                       gclog_error *error);

static inline int64_t jdk_after(const gclog_fit *fit, const gclog_change *change)
{
    return change && change->jdk ? change->jdk : fit->jdk;
}

/* pilot_replays.c */
gclog_status fit_costs(gclog_fit *fit, gclog_error *error);
/* Makes a stand-in's one worker as fast as all those of the collector that it stands in for. */
void speed_up_stand_in(gclog_heap_config *config, const struct collector_fit *real);
/* How many workers share a pause, and what else it costs, is the collector's affair: try it. */
gclog_status correct_young_cost(gclog_fit *fit, gclog_error *error);
/* How far the replay's eden is from the log's, as the logarithm of their ratio. */
gclog_status eden_error(double *off, const gclog_fit *fit, gclog_error *error);

#endif
