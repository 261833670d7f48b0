/* Which of many runs to look at first. */
#ifndef ANALYZE_URGENCY_H
#define ANALYZE_URGENCY_H

#include <jansson.h>
#include <stdbool.h>

/* Gives each run an "urgency", its rank counted from 1. False without memory. */
bool rank_by_urgency(json_t *runs);

#endif
