/* How far predictions were from what real JVMs then did. */
#ifndef WHATIF_MEASURED_ERRORS_H
#define WHATIF_MEASURED_ERRORS_H

#include "whatif/replay_check.h"

/* "Stopping" collectors copy objects in pauses, and "concurrent" ones while the program runs. */
enum change_kind {
    CHANGE_OF_SIZES,
    CHANGE_OF_COLLECTOR,
    CHANGE_TO_CONCURRENT,
    CHANGE_FROM_CONCURRENT,
    CHANGE_OF_CONCURRENT_SIZES,
    CHANGE_KINDS
};

/* The real figure over the predicted one lay between these in at least 8 pairs of 10. */
struct error_range {
    double low, high;
};

enum change_kind kind_of_change(gclog_collector from, gclog_collector to);
const char *change_kind_name(enum change_kind kind);
struct error_range measured_error(enum change_kind kind, enum replay_figure figure);

#endif
