#include "input/wrapping/line_parts.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

static void close_line(struct line_parts *parts, size_t index, bool is_whole, line_fn take,
                       void *context)
{
    struct open_line open = parts->open[index];
    parts->count--;
    memmove(&parts->open[index], &parts->open[index + 1], (parts->count - index) * sizeof open);
    if (take && open.text) {
        while (open.line.length > 0 && open.text[open.line.length - 1] == '\r')
            open.line.length--;
        open.text[open.line.length] = is_whole ? '\n' : '\0';
        open.line.text = open.text;
        take(context, &open.line);
    }
    free(open.text);
}

static bool append(struct open_line *open, const struct line *part)
{
    struct line *line = &open->line;
    size_t room = MAX_LINE_BYTES - line->length, length = part->length < room ? part->length : room;
    if (!RESERVE(open->text, open->capacity, line->length + length + 1))
        return false;
    memcpy(open->text + line->length, part->text, length);
    line->length += length;
    line->too_long |= part->too_long || part->length > room;
    line->offset = part->offset;
    line->number = part->number;
    return true;
}

bool line_parts_add(struct line_parts *parts, const struct line *part, bool is_stderr, bool goes_on,
                    line_fn take, void *context)
{
    size_t index = 0;
    while (index < parts->count && (parts->open[index].line.source != part->source ||
                                    parts->open[index].is_stderr != is_stderr))
        index++;
    if (index == parts->count && !goes_on) {
        take(context, part);
        return true;
    }
    if (index == COUNT_OF(parts->open)) {
        close_line(parts, 0, false, take, context);
        index--;
    }
    if (index == parts->count) {
        parts->open[parts->count++] = (struct open_line){*part, is_stderr};
        parts->open[index].line.length = 0;
    }
    if (!append(&parts->open[index], part))
        return false;
    if (!goes_on)
        close_line(parts, index, line_is_whole(part), take, context);
    return true;
}

void line_parts_flush(struct line_parts *parts, line_fn take, void *context)
{
    while (parts->count > 0)
        close_line(parts, 0, false, take, context);
}
