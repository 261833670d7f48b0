#include "input/wrapping/anchor.h"

#include "input/lines/characters.h"
#include "input/wrapping/opening.h"

static bool could_start(char c)
{
    return is_digit(c) || (c >= 'A' && c <= 'Z') || c == '[' || c == '{' || c == '#' || c == '<';
}

/* The next place where a prefix could end: not in a word or an escape, nor right after a word. */
static const char *next_boundary(const char *at, const char *end)
{
    if (*at == ESCAPE)
        return after_escape(at, end);
    while (at < end && is_word_character(*at))
        at++;
    return at < end && *at != ESCAPE ? at + 1 : at;
}

bool find_jvm_text(jvm_text_test is_jvm_text, const char *text, size_t length, size_t *start)
{
    const char *at = text, *end = text + length;
    while (at < end && at - text <= MAX_PREFIX_BYTES) {
        /* The end of an address, as in "10.0.0.13: [GC", is no uptime. */
        bool is_within_number = at - text > 1 && at[-1] == '.' && is_digit(at[-2]) && is_digit(*at);
        if (could_start(*at) && !is_within_number && is_jvm_text(at, end)) {
            *start = (size_t)(at - text);
            return true;
        }
        /* The seconds of a time of day, as in "08:15:02.123: [GC", are no uptime. */
        if (is_digit(*at))
            at = after_optional(after_optional(at, end, "9-9-9T"), end, "9:9:9");
        at = at < end ? next_boundary(at, end) : end;
    }
    return false;
}
