/* What the stages between raw lines and a JVM's lines share. */
#ifndef INPUT_LINES_LINE_STAGE_H
#define INPUT_LINES_LINE_STAGE_H

#include "base/string_set.h"
#include "input/lines/line.h"

struct line_stage {
    jvm_text_test is_jvm_text;
    /* Label n has the number n + 1. */
    struct string_set label_set;
    const char **labels;
    size_t label_capacity;
    uint32_t latest_label;
    /* The first failure. */
    gclog_status status;
    const char *cause;
    int64_t failed_line;
    int64_t line_number; /* Of the raw line in hand. */
};

/* Forgets the labels and any failure. */
void stage_clear(struct line_stage *stage);
/* `cause` is a literal. */
void stage_fail(struct line_stage *stage, gclog_status status, const char *cause);

/* The number of a label, which is added if it is new. */
uint32_t stage_label_number(struct line_stage *stage, const char *label);
const char *stage_label(const struct line_stage *stage, uint32_t number);
/* The label of what `inner` names within what `outer` names. */
uint32_t stage_join_labels(struct line_stage *stage, uint32_t outer, uint32_t inner);

/* Passes on each of the lines in a record's text. */
void pass_lines_of_record(const struct line *record, line_fn take, void *context);

#endif
