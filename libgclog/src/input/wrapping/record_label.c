#include "input/wrapping/record_label.h"

#include "base/common.h"
#include "input/exports/json_field.h"
#include "input/labels/prefix_label.h"
#include "input/wrapping/prefix.h"

#include <string.h>

/* Unless it is NULL, `in_name` gets a flag for each byte: whether the label may depend on it. */
static uint32_t find_label(struct json_walk *walk, struct line_stage *stage, const char *at,
                           const char *end, bool *in_name)
{
    const char *record = json_record_start(at, end);
    struct label label = {0};
    label_add_prefix(&label, at, (size_t)min_i64(record - at, MAX_PREFIX_BYTES), in_name);
    json_walk_start(walk);
    json_walk(walk, record, end, false);
    if (record < end)
        label_add_fields(&label, walk->names, 1);
    if (in_name && walk->first_name)
        memset(in_name + (walk->first_name - at), true,
               (size_t)(walk->last_name_end - walk->first_name));
    return stage_label_number(stage, label.text);
}

bool label_record(uint32_t *source, struct record_labeller *labeller, struct line_stage *stage,
                  const struct line *raw, const char *text, const char *text_end)
{
    struct json_walk *walk = &labeller->walk;
    const char *end = raw->text + raw->length;
    size_t before = (size_t)(text - raw->text), length = before + (size_t)(end - text_end);
    if (length > LONGEST_MEMO_BYTES) {
        *source = find_label(walk, stage, raw->text, end, NULL);
        return walk->depth == 0;
    }
    char around[LONGEST_MEMO_BYTES];
    memcpy(mempcpy(around, raw->text, before), text_end, length - before);
    for (const struct record_memo *memo = labeller->memos; memo < labeller->memos + labeller->count;
         memo++) {
        if (memo->length == length && is_same_under_mask(around, memo->text, memo->mask, length)) {
            *source = memo->source;
            return true;
        }
    }
    bool in_name[LONGEST_MEMO_BYTES];
    memset(in_name, false, length);
    *source = find_label(walk, stage, around, around + length, in_name);
    if (walk->depth > 0)
        return false;
    size_t index =
        labeller->count < RECORD_MEMOS ? labeller->count++ : labeller->oldest++ % RECORD_MEMOS;
    struct record_memo *memo = &labeller->memos[index];
    memo->length = length;
    memo->source = *source;
    memcpy(memo->text, around, length);
    mask_digits(memo->mask, around, in_name, length);
    return true;
}
