/* From an area's floor and its distress to a verdict and the pattern behind it. */
#ifndef ANALYZE_MEMORY_VERDICT_H
#define ANALYZE_MEMORY_VERDICT_H

#include "analyze/memory/distress.h"
#include "analyze/memory/limit.h"

/* Why a verdict is unknown. */
enum doubt {
    DOUBT_NO_SIZES,
    DOUBT_FEW_COLLECTIONS,
    DOUBT_ONE_TEST,
    DOUBT_UNSETTLED,
    DOUBT_ALREADY_FULL
};

/* A stretch of the floor that the verdict rests on: a climb, or a plateau. */
struct course {
    struct reading first;
    struct reading last;
    size_t tests;
    double slope; /* NAN if there is none to tell. */
};

struct judgement {
    enum area area;
    enum verdict verdict;
    enum pattern pattern;
    enum doubt doubt;
    struct limit limit;
    struct stretch stretch;
    bool has_floor; /* Without one, `live` and `course` are empty. */
    struct reading live;
    struct reading latest; /* The end of the floor, which may be on a crest. */
    struct course course;
    bool begins_late; /* The log has only the end of the run. */
    bool climbs;
    bool began_earlier; /* The climb is under way where the log, or the part judged, begins. */
    bool from_launch;   /* The floor has never been level. */
    struct climb climb; /* Its span is not kept. */
};

/* Judges what the meter has seen from `since` on. `floor` is room to work in. */
void judge(struct judgement *judgement, enum area area, const struct meter *meter,
           const struct distress *distress, const struct analysis_setup *setup, double since,
           struct floor *floor);

static inline const struct gauge *gauge_of(const struct meter *meter, enum area area)
{
    return area == AREA_HEAP ? &meter->heap : &meter->metaspace;
}

#endif
