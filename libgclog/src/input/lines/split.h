/* Cuts blocks into raw lines, in place wherever a line lies within one block. */
#ifndef INPUT_LINES_SPLIT_H
#define INPUT_LINES_SPLIT_H

#include "input/lines/line.h"

/* The stream's first line end tells. A later lone CR is an application redrawing a line. */
enum line_ends {
    ENDS_UNKNOWN,
    ENDS_IN_LF,
    ENDS_IN_CR_TOO
};

struct splitter {
    const char *at, *end;  /* What is left of the block. */
    const char *whole_end; /* Just after its last line end. */
    bool ended;
    int64_t offset, number; /* Of `at`. */
    bool after_nuls;
    enum line_ends ends;
    bool after_cr; /* It ended the last line, and an LF may yet follow. */

    /* A line that is being put together from several blocks. */
    int64_t gathered_offset;
    size_t gathered_length;
    bool gathered_too_much;
    bool in_long_line; /* The last line given out was only a piece. */
    char gathered[MAX_LINE_BYTES + 1];
};

/* Starts at a byte that has this offset and is on this line. */
void split_start(struct splitter *splitter, int64_t offset, int64_t number);
/* Supplies the next block, which must last until split_next() returns 0. Length 0 is the end. */
void split_feed(struct splitter *splitter, const char *bytes, size_t length);
/* Fills `out` with up to `most` lines, which last until the next call. 0 asks for more bytes. */
size_t split_next(struct splitter *splitter, struct line *out, size_t most);

#endif
