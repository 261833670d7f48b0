/*
 * What one pass over a run finds, in memory that does not grow with it. Times are seconds from the
 * start of the part that is looked at. Humongous objects are counted apart.
 */
#ifndef WHATIF_FIT_SURVEY_H
#define WHATIF_FIT_SURVEY_H

#include "base/common.h"
#include "base/jvm.h"
#include "jvm/collection.h"
#include "whatif/fit/curve.h"
#include "whatif/fit/pause_counts.h"

#include <gclog/store.h>

/* The survey keeps about one slice for each such share of its time. */
#define LONGEST_SLICE (1.0 / 512)
/* Rates are taken after this share of the log, which the start-up may take. */
#define START_UP_SHARE 0.125

enum {
    COMMAND_LINE_SIZE = 4096,
    EARLY_COLLECTIONS = 400
};

/* From the end of one collection to the end of a later one. */
struct survey_slice {
    double end_s;
    double covered_s; /* What a gap in the log leaves of it. */
    double paused_s;
    double allocated;
    double humongous_allocated;
    double measured; /* Allocated before the collections that show how much of it they kept, */
    double kept;     /* and by how much those left the heap fuller. */
    struct curve_point low;
    struct curve_point humongous_low;
};

/* A mean that leaves out the two largest values, which a start-up or an accident may be. */
struct trimmed_mean {
    double count;
    double sum;
    double largest[2];
};

/* Sums for a straight line through durations over bytes. */
struct cost_sums {
    double count;
    double bytes, ns, bytes_squared, bytes_ns, ns_squared;
};

/* The young collections of the settled program. */
struct young_survey {
    int64_t count; /* With those of the start-up. */
    struct trimmed_mean interval_s;
    struct trimmed_mean eden; /* What is allocated from one to the next. */
    struct trimmed_mean survivors;
    struct trimmed_mean survivor_capacity;
    struct trimmed_mean survivor_share; /* Of the young generation's capacity. */
    struct trimmed_mean
        ages[GCLOG_MAX_AGE]; /* Of the collections whose threshold let that age be. */
    struct trimmed_mean thresholds;
    int64_t threshold; /* The latest. */
    int64_t max_threshold;
};

/* The sizes that the JVM chose or was given. 0 where the log does not show them. */
struct heap_geometry {
    int64_t min_capacity; /* As the header states it. */
    int64_t first_capacity;
    int64_t largest_capacity;
    struct trimmed_mean capacity; /* Over the young collections, as are the next two. */
    struct trimmed_mean young_capacity;
    struct trimmed_mean eden;
    struct trimmed_mean early_eden; /* Over the first EARLY_COLLECTIONS of them. */
    int64_t largest_old;
    int64_t largest_young; /* Eden and one survivor space; G1's target. */
    int64_t capacity_at_largest_young;
    int64_t at_largest_young; /* How many collections left it so. */
    int64_t metaspace_used;   /* When the most was committed. */
    int64_t metaspace_committed;
};

/* What shows how many threads collect. */
struct worker_survey {
    int64_t stated;           /* By the header, or 0. */
    int64_t most;             /* That a pause names, or 0. */
    double cpu_s, real_s;     /* Of the young pauses. */
    struct trimmed_mean busy; /* How many threads each of them kept busy, at least. */
};

struct survey {
    const gclog_run *run;
    const struct collector_fit *collector;
    int64_t from_ns, to_ns;
    bool from_launch;
    int64_t expected_young_count;

    size_t slice_count;
    struct survey_slice slices[CURVE_CAPACITY];
    int64_t collection_count;
    struct pause_counts counts;
    struct worker_survey workers;

    struct young_survey young;
    struct heap_geometry geometry;
    struct cost_sums young_cost; /* Bytes are those copied, or 0 if the log does not tell. */
    struct cost_sums full_cost;  /* Bytes are those that stay. */
    double full_moved_bytes;

    int64_t
        smallest_humongous_step; /* The least that humongous objects grew by between two pauses. */
    struct trimmed_mean humongous_left; /* After a collection. */
    bool shows_humongous;

    int64_t explicit_count;
    int64_t unexplained_count; /* Full collections without a cause, in a heap with room. */
    double last_call_s;        /* Of either. */
    bool explicit_is_concurrent;
    int64_t metadata_count;
    bool has_command_line; /* So that a flag which is not in it was not given. */
    char command_line[COMMAND_LINE_SIZE];
};

/* The caller has set the first group of fields, and zeroed the rest. */
gclog_status survey_run(struct survey *survey, gclog_db *db, gclog_error *error);

static inline double survey_span_s(const struct survey *survey)
{
    return (double)(survey->to_ns - survey->from_ns) / 1e9;
}

/* Not mixed, failed, or given up before it began. */
static inline bool is_plain_young(const struct collection *collection)
{
    return collection->scope == SCOPE_YOUNG &&
           !(collection->failures & (FAILED_EVACUATION | FAILED_PROMOTION)) &&
           (collection->after.total < collection->before.total ||
            collection->after.young < collection->before.young);
}

/* Since the collection before. Both are 0 if that is not in the log. */
struct collection_interval {
    double seconds;
    double allocated;
};

/* survey_sizes.c: notes what a collection says about the sizes, the ages and the costs. */
void survey_shape(struct survey *survey, const gclog_pause *pause,
                  const struct collection *collection, struct collection_interval lapse);
void cost_sums_add(struct cost_sums *sums, int64_t bytes, int64_t ns);
void trimmed_add(struct trimmed_mean *trimmed, double value);
double trimmed_mean(const struct trimmed_mean *trimmed); /* 0 of nothing. */
/* Keeps the JVM's flags. If they are too many for that, it keeps the first. */
void survey_command_line(struct survey *survey, const char *text);

#endif
