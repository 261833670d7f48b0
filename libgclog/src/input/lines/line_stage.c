#include "input/lines/line_stage.h"

#include "base/common.h"
#include "input/labels/label.h"

#include <stdlib.h>
#include <string.h>

#define MAX_LABELS 1000000

void stage_clear(struct line_stage *stage)
{
    string_set_free(&stage->label_set);
    free(stage->labels);
    *stage = (struct line_stage){.is_jvm_text = stage->is_jvm_text};
}

void stage_fail(struct line_stage *stage, gclog_status status, const char *cause)
{
    if (stage->status != GCLOG_OK)
        return;
    stage->status = status;
    stage->cause = cause;
    stage->failed_line = stage->line_number;
}

const char *stage_label(const struct line_stage *stage, uint32_t number)
{
    return number ? stage->labels[number - 1] : "";
}

uint32_t stage_label_number(struct line_stage *stage, const char *label)
{
    if (!*label)
        return 0;
    if (strcmp(label, stage_label(stage, stage->latest_label)) == 0)
        return stage->latest_label;
    struct string_set *set = &stage->label_set;
    if (set->count == MAX_LABELS) {
        stage_fail(stage, GCLOG_ELIMIT,
                   "the lines name over a million sources; keep the JVMs' lines with grep");
        return 0;
    }
    const struct interned_string *found =
        RESERVE(stage->labels, stage->label_capacity, set->count + 1)
            ? string_set_intern(set, label, strlen(label))
            : NULL;
    if (!found) {
        stage_fail(stage, GCLOG_ENOMEM, "out of memory");
        return 0;
    }
    stage->labels[found->number] = found->text;
    return stage->latest_label = (uint32_t)found->number + 1;
}

uint32_t stage_join_labels(struct line_stage *stage, uint32_t outer, uint32_t inner)
{
    if (!outer || !inner)
        return outer | inner;
    struct label label = {0};
    const char *first = stage_label(stage, outer), *second = stage_label(stage, inner);
    label_add(&label, ' ', first, strlen(first));
    label_add(&label, ' ', second, strlen(second));
    return stage_label_number(stage, label.text);
}

void pass_lines_of_record(const struct line *record, line_fn take, void *context)
{
    struct line line = *record;
    const char *end = record->text + record->length, *stop;
    do {
        stop = memchr(line.text, '\n', (size_t)(end - line.text));
        line.length = (size_t)((stop ? stop : end) - line.text);
        while (line.length > 0 && line.text[line.length - 1] == '\r')
            line.length--;
        take(context, &line);
        line.text = stop ? stop + 1 : end;
        line.within_record = true;
    } while (line.text < end);
}
