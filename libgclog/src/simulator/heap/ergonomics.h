/* The JVM's defaults, and the sizes that it works out for itself. */
#ifndef SIMULATOR_HEAP_ERGONOMICS_H
#define SIMULATOR_HEAP_ERGONOMICS_H

#include <gclog/collector.h>

/* Rounds the heap's sizes up to a multiple of `unit`, and at least of the JVM's own. */
void align_heap(gclog_heap_config *config, int64_t unit);
/* Sizes a young and an old generation that lie side by side. It cannot fail. */
gclog_status size_generations(gclog_heap_config *config, gclog_error *error);

#endif
