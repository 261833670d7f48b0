/* The label of a JSON record on one line: the names in it, and in any prefix before it. */
#ifndef INPUT_WRAPPING_RECORD_LABEL_H
#define INPUT_WRAPPING_RECORD_LABEL_H

#include "input/exports/json_walk.h"
#include "input/lines/line_stage.h"

enum {
    RECORD_MEMOS = 16,
    LONGEST_MEMO_BYTES = 2048
};

/* Starts zeroed, up to `memos`. */
struct record_labeller {
    struct json_walk walk;
    size_t count, oldest;
    /* The last records without their text: the next nearly always differs only in its clock. */
    struct record_memo {
        size_t length;
        uint32_t source;
        char text[LONGEST_MEMO_BYTES];
        char mask[LONGEST_MEMO_BYTES]; /* The bits that must be the same. */
    } memos[RECORD_MEMOS];
};

/* The record's text is from `text` to `text_end`. False if the record does not end on the line. */
bool label_record(uint32_t *source, struct record_labeller *labeller, struct line_stage *stage,
                  const struct line *raw, const char *text, const char *text_end);

#endif
