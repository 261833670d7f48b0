/* Whether one part follows another, and how closely. */
#ifndef STORE_RUNS_LINK_EVIDENCE_H
#define STORE_RUNS_LINK_EVIDENCE_H

#include "store/runs/catalog.h"

/* Orders files so short that they share a stamp: by when they were written, and then as given. */
struct file_place {
    int64_t keys[4];
};

struct link_candidate {
    struct part *earlier;
    struct part *later;
    bool gap;
    bool loose; /* The ids jump or step back, or a long silence lies between. */
    bool same_family;
    bool times_fit;      /* It is not loose, and file_times_agree(). */
    bool rests_on_gc_id; /* Only a collection with lines on both sides speaks for it. */
    int64_t distance;    /* In time, or in ids without a clock. */
    struct file_place earlier_place;
    struct file_place later_place;
};

/* Fills in the rest of a link. False if its parts are in another order, or not shown to be one
 * JVM's. */
bool weigh_link(const struct catalog *catalog, struct link_candidate *link);
/* For qsort(): the likeliest first. */
int compare_links(const void *first, const void *second);

/*
 * A file is last written with its last line, so its time less the uptime there is the JVM's launch.
 * Whether that is the same for two undated parts. If it is not, they may yet be copies of one
 * JVM's.
 */
bool file_times_agree(const struct catalog *catalog, const struct part *a, const struct part *b);
/* Whether two parts were linked for no better reason than that they fit, in one rotated set. */
bool rests_on_names(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later);

/* Whether some of the log is missing between two parts of one run. */
bool is_gap_between(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later);
/* The same between all of a run so far and the first lines of a file. */
bool is_gap_after(const struct stretch *earlier, const struct stretch *later);
/* A silence that is longer than this, in a log without GC ids, is a gap. */
int64_t longest_likely_silence_ns(const struct stretch *stretch);

#endif
