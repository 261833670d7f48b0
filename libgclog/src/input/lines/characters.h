/* The words and colours of the prefixes that stand before a log's lines. */
#ifndef INPUT_LINES_CHARACTERS_H
#define INPUT_LINES_CHARACTERS_H

#include "base/ascii.h"

#include <string.h>

#define ESCAPE '\x1b'

/* Bytes past ASCII count, for the sake of "Mär" and its like. */
static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
}

static inline bool is_word_character(char c)
{
    return is_digit(c) || is_letter(c);
}

static inline bool is_channel_name(const char *text, size_t length)
{
    return length == strlen("stdout") &&
           (memcmp(text, "stdout", length) == 0 || memcmp(text, "stderr", length) == 0);
}

static inline const char *find_or_end(const char *at, const char *end, char wanted)
{
    const char *found = memchr(at, wanted, (size_t)(end - at));
    return found ? found : end;
}

/* Steps over one terminal control sequence, such as a colour, that starts at `at`. */
static inline const char *after_escape(const char *at, const char *end)
{
    at++;
    if (at == end || *at != '[')
        return at;
    do
        at++;
    while (at < end && (is_digit(*at) || *at == ';'));
    return at < end ? at + 1 : at;
}

/* `out` may be `at`, or lie before it. */
static inline size_t copy_without_colours(char *out, const char *at, const char *end)
{
    size_t length = 0;
    while (at < end) {
        if (*at == ESCAPE)
            at = after_escape(at, end);
        else
            out[length++] = *at++;
    }
    return length;
}

#endif
