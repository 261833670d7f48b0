/* Which of several runs to look at first. */
#ifndef ANALYZE_URGENCY_H
#define ANALYZE_URGENCY_H

#include "analyze/summary.h"

enum {
    URGENCY_KEYS = 4
};

struct urgency {
    double keys[URGENCY_KEYS]; /* The smaller comes first. */
};

struct urgency urgency_of(const struct summary *summary);
/* Negative if `a` is the more urgent. Two runs of one database are never equal. */
int compare_urgency(const struct urgency *a, const struct urgency *b);

#endif
