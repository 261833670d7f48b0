/* What the analysis concludes about the time in which the application stood still. */
#ifndef ANALYZE_PAUSES_PAUSE_SUMMARY_H
#define ANALYZE_PAUSES_PAUSE_SUMMARY_H

#include "analyze/pauses/durations.h"
#include "analyze/pauses/named_tallies.h"
#include "analyze/pauses/worst_windows.h"
#include "analyze/stats/time_series.h"
#include "jvm/cause.h"

enum {
    PAUSE_KIND_COUNT = GCLOG_PAUSE_OTHER + 1
};

struct cause_durations {
    gclog_pause_kind kind;
    const char *cause; /* As printed, or NULL. */
    struct durations durations;
};

struct long_pause {
    struct moment moment;
    gclog_pause pause; /* Without its phases and ages. */
    enum cause cause;
};

struct pause_summary {
    bool logged; /* If not, a count of 0 does not mean that there were none. */
    struct durations all;
    double throughput_percent;
    struct durations by_kind[PAUSE_KIND_COUNT];
    const struct cause_durations *by_cause; /* By kind, and then the most time first. */
    size_t cause_count;
    const struct long_pause *worst; /* The longest first. */
    size_t worst_count;
    struct worst_window windows[MAX_WINDOWS];
    size_t window_count;
    struct series_steps longest_ns;
    const double *percents; /* Those that the options ask for. */
    const double *percentiles_ms;
    size_t percentile_count;
    /* In depth only. */
    struct duration_histogram histogram;
    struct named_rows phases;
    struct named_rows concurrent_phases;
};

struct wait_summary {
    struct tally safepoints;
    const char *worst_operation;
    struct tally reaching; /* Time to safepoint. */
    struct tally stalls;
    double stalled_percent; /* The share of the time in which some thread was stalled. */
    /* In depth only. */
    struct durations reach_times;
    struct durations stall_times;
    struct named_rows operations;
};

#endif
