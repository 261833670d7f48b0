/* Collections as whatif counts them, by the same rule in a log and in a replay. */
#ifndef WHATIF_FIT_PAUSE_COUNTS_H
#define WHATIF_FIT_PAUSE_COUNTS_H

#include <gclog/events.h>

/* A concurrent collection counts when its marking ends. */
struct pause_counts {
    double young;  /* Mixed and concurrent ones too. */
    double cycles; /* Concurrent collections of the old generation. */
    double full;
};

static inline void count_pause(struct pause_counts *counts, gclog_pause_kind kind, unsigned flags,
                               double times)
{
    if (kind == GCLOG_PAUSE_YOUNG || kind == GCLOG_PAUSE_MIXED)
        counts->young += times;
    else if (kind == GCLOG_PAUSE_FULL)
        counts->full += times;
    else if (kind == GCLOG_PAUSE_REMARK)
        *(flags & GCLOG_YOUNG_GENERATION ? &counts->young : &counts->cycles) += times;
}

#endif
