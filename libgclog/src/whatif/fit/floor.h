/* The samples of a survey: what each collection of the old generation shows to have been alive. */
#ifndef WHATIF_FIT_FLOOR_H
#define WHATIF_FIT_FLOOR_H

#include "whatif/fit/survey.h"

/* A concurrent cycle frees only what was dead as it began, and does so bit by bit. */
struct logged_cycle {
    bool running;
    bool remarked;
    struct curve_point began;
    double kept;
    int collections_since_remark;
    double lowest;
    double kept_at_lowest;
};

/* Starts with its survey, and zeros. */
struct floor_finder {
    struct survey *survey;
    struct curve_point level; /* After the latest collection. */
    struct logged_cycle marking;
    bool of_full[CURVE_CAPACITY]; /* For each sample. */
};

/* A collection that did not fail, what it left, and how much of that it added. */
void floor_add_collection(struct floor_finder *finder, bool examined_old, struct curve_point level,
                          double kept);
/* Any pause, after its collection. */
void floor_add_pause(struct floor_finder *finder, const gclog_pause *pause);
void floor_break(struct floor_finder *finder);
void floor_finish(struct floor_finder *finder);

#endif
