/* The values of a sweep: `-Xmx=1g..8g`, or `-XX:MaxGCPauseMillis=20,50,200`. */
#ifndef WHATIF_SWEEP_VALUES_H
#define WHATIF_SWEEP_VALUES_H

#include "whatif/experiment.h"

struct sweep {
    char flag[FLAG_SIZE / 2]; /* Up to its value. */
    bool of_sizes;
    int64_t values[MAX_EXPERIMENTS]; /* Rising. */
    size_t count;
};

gclog_status sweep_read(struct sweep *sweep, const char *text, gclog_error *error);
/* As a person would type it. */
int64_t sweep_rounded(const struct sweep *sweep, double value);
struct flag_text sweep_flag(const struct sweep *sweep, int64_t value);

#endif
