/* The JVM's defaults, and the sizes that it works out for itself. */
#ifndef SIMULATOR_HEAP_ERGONOMICS_H
#define SIMULATOR_HEAP_ERGONOMICS_H

#include <gclog/collector.h>

/* Rounds the heap's sizes up to a multiple of `unit`, and at least of the JVM's own. */
void align_heap(gclog_heap_config *config, int64_t unit);
/* Sizes a young and an old generation that lie side by side, with spaces of that alignment. */
void size_generations(gclog_heap_config *config, int64_t alignment);
/* How many workers a pause calls on: fewer in a small heap. */
int64_t active_workers(const gclog_heap_config *config, int64_t committed_bytes);

#endif
