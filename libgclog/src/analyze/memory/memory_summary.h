/* Whether the heap or metaspace leaks, and how long is left. docs/oom.md has the method. */
#ifndef ANALYZE_MEMORY_MEMORY_SUMMARY_H
#define ANALYZE_MEMORY_MEMORY_SUMMARY_H

#include "analyze/moment.h"
#include "analyze/prose.h"
#include "analyze/stats/tally.h"
#include "jvm/traits.h"

enum area {
    AREA_HEAP,
    AREA_METASPACE,
    AREA_COUNT
};

/* From the least urgent to the most. */
enum verdict {
    VERDICT_STABLE,
    VERDICT_UNKNOWN,
    VERDICT_RISING,
    VERDICT_LEAKING,
    VERDICT_EXHAUSTED
};

enum pattern {
    PATTERN_NONE,
    PATTERN_LEVEL,
    PATTERN_SAWTOOTH,
    PATTERN_WARM_UP,
    PATTERN_UNTESTED,
    PATTERN_FILLING,
    PATTERN_LEAK,
    PATTERN_SPIKE,
    PATTERN_FRAGMENTATION,
    PATTERN_OVERSIZED_REQUEST,
    PATTERN_TOO_SMALL,
    PATTERN_NO_COLLECTOR
};

enum limit_source {
    LIMIT_UNKNOWN,
    LIMIT_OPTION,
    LIMIT_LOG,
    LIMIT_COMMITTED, /* The most that the heap was seen to commit. */
    LIMIT_MEMORY     /* Of the machine or container, which is less than the heap may take. */
};

enum stage {
    STAGE_FLOOR_RISES,
    STAGE_POOR_RECLAIM,
    STAGE_EVACUATION_FAILS,
    STAGE_FULL_STORM,
    STAGE_LAST_RESORT,
    STAGE_ERROR,
    STAGE_RECOVERED,
    STAGE_COUNT
};

enum {
    MOST_EVIDENCE = 3,
    FORECAST_POINTS = 18
};

/* A sentence about a line of the log. */
struct statement {
    struct moment moment;
    struct prose sentence;
};

struct stage_summary {
    enum stage stage;
    int64_t count;
    struct statement statement;
};

struct area_summary {
    enum area area;
    enum verdict verdict;
    enum pattern pattern;
    struct prose summary;
    struct prose advice;
    double live_bytes;
    double limit_bytes;
    enum limit_source limit_source;
    double growth_bytes_per_s;
    /* If it is stable: the fastest leak that could be hiding, and how long that would take. */
    double hidden_growth_bytes_per_s;
    double safe_s;
    bool climbs;
    struct moment began; /* If it climbs. */
    bool began_earlier;
    struct moment exhausted_at; /* If it is exhausted. */
    bool proved;
    double end_s; /* The time from which the next two count. */
    double old_full_s;
    struct estimate remaining_s;
    struct statement evidence[MOST_EVIDENCE];
    size_t evidence_count;
    struct stage_summary stages[STAGE_COUNT]; /* In order of time. */
    size_t stage_count;
};

struct floor_point {
    int64_t clock_ns;
    double bytes;
    bool tested;
};

struct forecast_point {
    double time_s;
    struct estimate bytes;
};

/* In depth only. */
struct area_chart {
    const struct floor_point *floor;
    size_t floor_count;
    struct forecast_point forecast[FORECAST_POINTS];
    size_t forecast_count;
};

struct memory_summary {
    struct area_summary areas[AREA_COUNT];
    enum area worse;
    /* How an area has fared since it ran out, or NULL. */
    const struct area_summary *afterwards[AREA_COUNT];
    struct area_chart charts[AREA_COUNT];
    double max_heap_bytes; /* As the user or the log gives it. */
    struct tally direct_refusals;
};

static inline const char *area_name(enum area area)
{
    return area == AREA_HEAP ? "heap" : "metaspace";
}

static inline const struct area_summary *worse_area(const struct memory_summary *memory)
{
    return &memory->areas[memory->worse];
}

#endif
