#include "whatif/measured_errors.h"

/* From the column "Real over predicted" of tools/whatif-accuracy, widened where pairs are few. */
static const struct error_range errors[REPLAY_FIGURES][CHANGE_KINDS] = {
    /* In the order of enum change_kind. */
    [REPLAY_DEATH] = {{0.85, 1.15}, {0.7, 1.3}, {0.7, 1.3}, {0.7, 1.3}, {0.7, 1.3}},
    [REPLAY_YOUNG] = {{0.75, 1.35}, {0.7, 1.5}, {0.7, 1.35}, {0.6, 1.45}, {0.75, 1.4}},
    [REPLAY_CYCLES] = {{0.45, 1.4}, {0.4, 2.5}, {0.8, 2.5}, {0.45, 3.2}, {0.8, 1.6}},
    [REPLAY_FULL] = {{0.5, 2}, {0.5, 2}, {0.5, 2}, {0.5, 2}, {0.5, 2}},
    [REPLAY_PROMOTION] = {{0.7, 1.4}, {0.6, 1.6}, {0.42, 1.5}, {0.7, 1.9}, {0.65, 1.7}},
    [REPLAY_PAUSE_TIME] = {{0.65, 1.6}, {0.54, 1.61}, {0.57, 1.7}, {0.6, 1.79}, {0.65, 1.6}},
    [REPLAY_P99] = {{0.65, 2.2}, {0.5, 2.5}, {0.7, 2}, {0.75, 3}, {0.55, 2.2}},
    [REPLAY_LONGEST] = {{0.65, 2.4}, {0.5, 2.5}, {0.7, 2.4}, {0.75, 3.3}, {0.55, 2.2}},
};

enum change_kind kind_of_change(gclog_collector from, gclog_collector to)
{
    if (from == to)
        return is_concurrent(to) ? CHANGE_OF_CONCURRENT_SIZES : CHANGE_OF_SIZES;
    if (is_concurrent(to))
        return CHANGE_TO_CONCURRENT;
    return is_concurrent(from) ? CHANGE_FROM_CONCURRENT : CHANGE_OF_COLLECTOR;
}

const char *change_kind_name(enum change_kind kind)
{
    static const char *const names[CHANGE_KINDS] = {
        [CHANGE_OF_SIZES] = "same-collector",
        [CHANGE_OF_COLLECTOR] = "other-collector",
        [CHANGE_TO_CONCURRENT] = "to-concurrent",
        [CHANGE_FROM_CONCURRENT] = "from-concurrent",
        [CHANGE_OF_CONCURRENT_SIZES] = "same-concurrent",
    };
    return names[kind];
}

struct error_range measured_error(enum change_kind kind, enum replay_figure figure)
{
    return errors[figure][kind];
}
