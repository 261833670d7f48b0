/* The steps that sort parts into runs. sorting.c has their order. Each looks at what has changed.
 */
#ifndef STORE_RUNS_SORTING_H
#define STORE_RUNS_SORTING_H

#include "store/ingest/ingest.h"

/* shared_lines.c: links parts of which one ends with the lines that the other starts with. */
gclog_status link_by_shared_lines(struct ingest *ingest, gclog_error *error);

/* overlap.c: keeps a collection once where two parts hold it. */
enum overlap_kind {
    OF_COPIES = 1, /* The same text: an excerpt, a snapshot, another wrapping. */
    OF_OUTPUTS = 2 /* Different logs of one JVM, such as its console and its file. */
};
/* Removes those of one kind. *found gets the kinds that there were. */
gclog_status remove_overlaps(unsigned *found, struct ingest *ingest, enum overlap_kind kind,
                             gclog_error *error);

/* chain.c: links parts that follow each other. */
gclog_status chain_parts(struct ingest *ingest, gclog_error *error);

/* seam.c: parses the text around each new link again. */
gclog_status mend_seams(struct ingest *ingest, gclog_error *error);

/* How a tail and a head join into one text. */
struct text_overlap {
    size_t tail_kept;
    size_t head_skipped;
    size_t repeated; /* Of the skipped bytes, those that the earlier part has too. */
};
/* `text` holds the tail, and from `head_start` on the head. */
struct text_overlap overlap_of_edges(const struct edge *text, size_t head_start,
                                     const struct part *earlier, const struct part *later);

/* side_logs.c: finds the process of each log without collections, and sets it beside that one's. */
gclog_status place_side_logs(struct ingest *ingest, gclog_error *error);

/* repeated_events.c: of the other events that two chains of one process have, keeps one. */
gclog_status remove_repeated_events(struct ingest *ingest, gclog_error *error);

/* numbering.c: gives every part its run and position, and rewrites the runs that have changed. */
gclog_status number_runs(struct ingest *ingest, gclog_error *error);

#endif
