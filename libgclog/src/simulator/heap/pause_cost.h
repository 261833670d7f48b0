/* How long work takes on the virtual clock. docs/generator-model.md has the calibration. */
#ifndef SIMULATOR_HEAP_PAUSE_COST_H
#define SIMULATOR_HEAP_PAUSE_COST_H

#include <gclog/collector.h>

gclog_costs default_costs(void);
int64_t heap_noisy_ns(gclog_heap *heap, double ns);
/* Without the fixed part. */
double cost_of_work(const gclog_cost *cost, gclog_tally work, int64_t workers);
double speed_of_workers(int64_t workers); /* That of one is 1. */
/* A worker copies `slowness` times as slowly as Serial's. */
void heap_charge_young(gclog_heap *heap, gclog_collection *pause, gclog_tally copied,
                       int64_t regions, double slowness);
void heap_charge_full(gclog_heap *heap, gclog_collection *pause, gclog_tally live,
                      int64_t moved_bytes);
/* A pause without phases, as a share of the fixed cost of a young one. */
void heap_charge_brief(gclog_heap *heap, gclog_collection *pause, double share, int64_t regions);
int64_t pause_duration_ns(const gclog_collection *pause);

#endif
