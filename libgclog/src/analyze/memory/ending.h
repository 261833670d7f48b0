/* How an area came to run out: by a leak, a spike, one request, or being too small. */
#ifndef ANALYZE_MEMORY_ENDING_H
#define ANALYZE_MEMORY_ENDING_H

#include "analyze/memory/verdict.h"

/* Sets the pattern, and the climb if there was one. The situation ends with the failure. */
void judge_ending(struct judgement *judgement, const struct situation *situation,
                  const struct question *question);

#endif
