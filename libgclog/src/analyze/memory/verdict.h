/* From an area's floor and its distress to a verdict and the pattern behind it. */
#ifndef ANALYZE_MEMORY_VERDICT_H
#define ANALYZE_MEMORY_VERDICT_H

#include "analyze/memory/distress.h"
#include "analyze/memory/limit.h"
#include "analyze/memory/outlook.h"

struct judgement {
    enum area area;
    enum verdict verdict;
    enum pattern pattern;
    struct limit limit;
    double from; /* The first reading that was judged, and the time of the judgement. */
    double now;
    bool is_starting_up;
    bool begins_late; /* The log has only the end of the run. */

    bool has_floor; /* Without one, the rest is empty. */
    struct reading live;
    struct reading latest; /* The end of the floor, which may be on a crest. */
    struct reading proof;  /* The reading to cite: for a leak, its latest test. */
    struct outlook outlook;
    bool climbs;
    struct reading summit; /* Where a climb has got to. */
    bool began_earlier;    /* The climb is under way where the log, or its window, begins. */
    bool from_launch;      /* The floor has never been level. */

    /* Seconds from now. NAN without a forecast. */
    struct estimate left;
    double old_left;
};

/* The part of a run to judge. */
struct question {
    enum area area;
    const struct meter *meter;
    const struct distress *distress;
    const struct analysis_setup *setup;
    double since;
    double now;
};

/* Room to work in. */
struct judgement_scratch {
    struct floor floor;
    struct series evened;
};

struct judgement judge(const struct question *question, struct judgement_scratch *scratch);

#endif
