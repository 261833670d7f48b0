/* Saved histograms have no time in them. This finds their order from what else their files tell. */
#ifndef STORE_READ_HISTOGRAM_ORDER_H
#define STORE_READ_HISTOGRAM_ORDER_H

#include <gclog/store.h>

enum order_basis {
    ORDER_BY_NUMBERS, /* In their names. */
    ORDER_BY_TIMES,   /* At which the files were written. */
    ORDER_AS_GIVEN,
    ORDER_UNKNOWN /* They stay as given, which is also how a shell would list them. */
};

struct histogram_order {
    enum order_basis basis;
    bool against_times; /* The files' times suggest another order. */
};

/* Sorts `files`, which come in the order in which they were given, with the oldest first. */
gclog_status order_histograms(struct histogram_order *order, gclog_run *files, size_t count,
                              gclog_db *db, gclog_error *error);

#endif
