/* Whether a floor that does not climb is shown to be level. */
#ifndef ANALYZE_MEMORY_LEVEL_H
#define ANALYZE_MEMORY_LEVEL_H

#include "analyze/memory/outlook.h"

/* Bounds the leak that could be hiding, and makes the course level if that bound says enough. */
void judge_level(struct outlook *outlook, const struct situation *situation);

#endif
