/* The load on the program: a factor on its pace, which is taken as even within short spans. */
#ifndef SIMULATOR_WORKLOAD_LOAD_SHAPES_H
#define SIMULATOR_WORKLOAD_LOAD_SHAPES_H

#include <gclog/generate.h>

struct load_span {
    double level;
    int64_t until_ns;
};

gclog_status load_check(const gclog_load *load, gclog_error *error);
double load_peak(const gclog_load *load);
/* Multiplies the span's level by that of the load at `at_ns`, and ends it where that changes. */
void load_apply(struct load_span *span, const gclog_load *load, uint64_t seed, int64_t at_ns);

#endif
