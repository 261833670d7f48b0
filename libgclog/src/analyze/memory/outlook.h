/* What the trend of a floor amounts to: a climb of some kind, a level, or too little to tell. */
#ifndef ANALYZE_MEMORY_OUTLOOK_H
#define ANALYZE_MEMORY_OUTLOOK_H

#include "analyze/memory/load.h"
#include "analyze/memory/trend.h"
#include "jvm/traits.h"

/* The part of a run that is judged, and what its rises are measured against. */
struct situation {
    struct observations observed;
    struct span as_logged; /* The floor before anything is evened out. */
    struct series *room;   /* For doing so. */
    int64_t reading_count;
    double since; /* Where that part begins. Age counts from here. */
    double now;
    double full_bytes;   /* What the floor reads when nothing more fits. */
    double heap_bytes;   /* Allocating this much is one turnover. */
    double growth_share; /* A rise by this share of the floor matters, however much room is left. */
    double kept_garbage_bytes; /* What even a test may leave, as not worth the collecting. */
    bool has_clock;
    bool is_starting_up;
};

enum course {
    COURSE_TOO_FEW,   /* Readings. */
    COURSE_UNSETTLED, /* It neither climbs nor is shown to be level. */
    COURSE_STOPPED,   /* It climbed until the collections stopped, long ago. */
    COURSE_LEVEL,
    COURSE_UNTESTED, /* It climbs, but perhaps with garbage. */
    COURSE_FILLING,  /* Live objects pile up, but no more or longer than in a warm-up. */
    COURSE_LEAK
};

static inline bool is_climb(enum course course)
{
    return course >= COURSE_UNTESTED;
}

/* Rates are in bytes for each unit of time. */
struct outlook {
    enum course course;
    struct trend trend;
    struct load load;
    struct reading onset; /* Of the climb, or of the level. */
    bool from_start;      /* The onset is the first reading of the part that is judged. */
    double rate;          /* The mean since the onset. NAN without a trend. */

    /* Of a climb. */
    double crest_bytes;     /* How far above the trend the live set goes, again and again. */
    double thrashing_share; /* Of the whole climb: how long the JVM may last once it is full. */
    bool can_forecast;

    /* Of a level. */
    bool at_new_height;  /* Which keeps it from being one. */
    double fastest_rate; /* Of a leak that could still be hiding. */
    double safe_time;    /* From now until such a leak would fill the area. */
};

/* `situation` has a floor. The result points into its history. */
struct outlook outlook_of(const struct situation *situation);

#endif
