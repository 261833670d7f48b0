/*
 * Sorts a file's lines into streams, and takes each to the stream parser: whole, in order, and each
 * line once. One stream is parsed as it comes. The others wait in spools until the file ends.
 */
#ifndef PARSE_STREAMS_STREAM_SET_H
#define PARSE_STREAMS_STREAM_SET_H

#include "input/lines/line_stage.h"
#include "parse/stream_parser.h"
#include "parse/streams/repeats.h"
#include "parse/streams/stream.h"

/* So much is read again before the lines that are wanted, to know them for copies. */
#define RUN_UP_BYTES ((size_t)1024 * 1024)

struct stream_set {
    struct stream_parser *parser;
    const struct line_stage *stage;
    struct repeats *repeats;
    struct spool_store store;

    struct stream **streams; /* In the order of their first lines. */
    size_t count, capacity;
    struct stream **by_source; /* The one that had the source's last line, or NULL. */
    size_t source_count, source_capacity;
    struct stream *parsed; /* The one that the stream parser is at. */

    bool in_rounds;
    size_t run_up_bytes;                         /* Of each round. */
    const struct stretch *anchors, *anchors_end; /* Those whose resume lines are yet to come. */
    int64_t first_new_line;
};

/* Fills a zeroed set, which the caller closes even after a failure. False without memory. */
bool stream_set_open(struct stream_set *set, struct stream_parser *parser,
                     const struct line_stage *stage);
void stream_set_close(struct stream_set *set);

void stream_set_start(struct stream_set *set);
/*
 * After starting on a file that has grown. A stream that has the resume line of one of these
 * stretches goes on with it, and they must last. Any other starts at `first_new_line`.
 */
void stream_set_continue(struct stream_set *set, const struct stretch *anchors, size_t count,
                         int64_t first_new_line);
/* After starting in the middle of a file: parses that source's lines as they come. */
void stream_set_adopt(struct stream_set *set, uint32_t source, const struct writers *writers,
                      const struct stretch *earlier);
/* The file is read again from an earlier line. Those before `resume_line` only show up copies. */
void stream_set_run_up(struct stream_set *set, int64_t resume_line);
void stream_set_feed(struct stream_set *set, const struct line *lines, size_t count);
/* `have_offsets` is whether the file could be read on from the offset of a line. */
void stream_set_finish(struct stream_set *set, bool have_offsets);

/* With `in_rounds` set after starting, all lines wait for this. */
void stream_set_end_round(struct stream_set *set, const struct bookmark *bookmark, bool is_last);
/* Between rounds: the stream that would go on at `resume_line` starts anew at `next_line`. */
void stream_set_forget(struct stream_set *set, int64_t resume_line, int64_t next_line);

#endif
