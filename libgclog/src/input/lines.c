#include "input/lines.h"

#include "input/split.h"

#include <stdlib.h>

struct lines {
    struct splitter splitter;
};

struct lines *lines_new(void)
{
    struct lines *lines = malloc(sizeof *lines);
    if (lines)
        lines_start(lines, 0, 1);
    return lines;
}

void lines_free(struct lines *lines)
{
    free(lines);
}

void lines_start(struct lines *lines, int64_t offset, int64_t number)
{
    split_start(&lines->splitter, offset, number);
}

void lines_feed(struct lines *lines, const char *bytes, size_t length)
{
    split_feed(&lines->splitter, bytes, length);
}

size_t lines_next(struct lines *lines, struct line *out, size_t most)
{
    return split_next(&lines->splitter, out, most);
}
