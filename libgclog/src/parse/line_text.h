/* The rest of a line, and small steps along it. */
#ifndef PARSE_LINE_TEXT_H
#define PARSE_LINE_TEXT_H

#include "input/lines/line.h"
#include "parse/scan.h"

#include <string.h>

/* `end` can always be read. At the end of a line it is no digit, letter or punctuation. */
struct text {
    const char *at;
    const char *end;
};

struct literal {
    const char *bytes;
    size_t length;
};

/* clang-format off */
#define LITERAL(string) {string, sizeof(string) - 1}
/* clang-format on */

static inline struct text text_of_string(const char *string)
{
    return (struct text){string, string + strlen(string)};
}

static inline struct text text_of_line(const struct line *line)
{
    return (struct text){line->text, line->text + line->length};
}

static inline size_t text_length(struct text text)
{
    return (size_t)(text.end - text.at);
}

static inline bool starts_with_literal(struct text text, struct literal start)
{
    return *text.at == start.bytes[0] && text_length(text) >= start.length &&
           memcmp(text.at, start.bytes, start.length) == 0;
}

static inline bool starts_with(struct text text, const char *start)
{
    return starts_with_literal(text, (struct literal){start, strlen(start)});
}

static inline bool take(struct text *text, const char *start)
{
    if (!starts_with(*text, start))
        return false;
    text->at += strlen(start);
    return true;
}

static inline bool contains(struct text text, const char *part)
{
    return memmem(text.at, text_length(text), part, strlen(part)) != NULL;
}

/* Moves to just after `part`, if it is there. */
static inline bool skip_past(struct text *text, const char *part)
{
    const char *found = memmem(text->at, text_length(*text), part, strlen(part));
    if (found)
        text->at = found + strlen(part);
    return found != NULL;
}

static inline void skip_spaces(struct text *text)
{
    while (is_blank(*text->at))
        text->at++;
}

static inline int64_t take_integer(struct text *text)
{
    int64_t value;
    skip_spaces(text);
    text->at = scan_integer(text->at, &value);
    return value;
}

static inline int64_t take_decimal(struct text *text, int64_t unit)
{
    int64_t value;
    skip_spaces(text);
    text->at = scan_decimal(text->at, unit, &value);
    return value;
}

static inline int64_t take_size(struct text *text)
{
    int64_t bytes;
    skip_spaces(text);
    text->at = scan_size(text->at, &bytes);
    return bytes;
}

static inline int64_t size_after(struct text *text, const char *label)
{
    return skip_past(text, label) ? take_size(text) : GCLOG_UNKNOWN;
}

/* Copies as much as fits, less trailing spaces. */
static inline void copy_text(char *buffer, size_t size, struct text text)
{
    size_t length = text_length(text) < size ? text_length(text) : size - 1;
    while (length > 0 && text.at[length - 1] == ' ')
        length--;
    memcpy(buffer, text.at, length);
    buffer[length] = '\0';
}

#endif
