#include "input/exports/json_field.h"

#include "input/lines/characters.h"

#define UNICODE_ESCAPE_LENGTH 6 /* \uXXXX */
#define REPLACEMENT_CHARACTER 0xfffdU
#define NO_BREAK_SPACE 0xa0U
#define HIGH_SURROGATE 0xd800U
#define LOW_SURROGATE 0xdc00U
#define SURROGATE_BITS 10

static const char *after_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

const char *json_next_field(const char *at, const char *end, struct json_key *key)
{
    for (const char *open; (open = find_or_end(at, end, '"')) < end;) {
        at = json_string_end(open + 1, end);
        const char *colon = after_blanks(at + (at < end), end);
        at = colon;
        if (colon == end || *colon != ':')
            continue;
        const char *value = after_blanks(colon + 1, end);
        key->length = (size_t)(value + 1 - open);
        if (value < end && *value == '"' && key->length <= sizeof key->text) {
            memcpy(key->text, open, key->length);
            return value + 1;
        }
    }
    return NULL;
}

const char *json_find_field(const char *at, const char *end, const struct json_key *key)
{
    size_t length = (size_t)(end - at);
    /* It is usually the first. */
    if (length > key->length && memcmp(at + 1, key->text, key->length) == 0)
        return at + 1 + key->length;
    const char *found = memmem(at, length, key->text, key->length);
    return found ? found + key->length : NULL;
}

const char *json_record_start(const char *at, const char *end)
{
    /* A prefix may have braces too, but no quotation mark follows them. */
    for (; (at = find_or_end(at, end, '{')) < end; at++) {
        const char *next = after_blanks(at + 1, end);
        if (next < end && *next == '"')
            break;
    }
    return at;
}

const char *json_string_end(const char *at, const char *end)
{
    for (const char *start = at; (at = find_or_end(at, end, '"')) < end; at++) {
        const char *backslashes = at;
        while (backslashes > start && backslashes[-1] == '\\')
            backslashes--;
        if ((at - backslashes) % 2 == 0)
            break;
    }
    return at;
}

static bool read_unicode_escape(const char *at, const char *end, unsigned *unit)
{
    if (end - at < UNICODE_ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
        return false;
    *unit = 0;
    for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) {
        unsigned digit = (unsigned)at[i] - '0';
        unsigned letter = ((unsigned)at[i] | ('a' - 'A')) - 'a';
        if (digit > 9 && letter > 5)
            return false;
        *unit = *unit * 16 + (digit <= 9 ? digit : letter + 10);
    }
    return true;
}

static char *put_utf8(char *out, unsigned code)
{
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int continuations = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[continuations] | code >> 6 * continuations);
    while (continuations-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * continuations & 0x3f));
    return out;
}

static bool is_surrogate(unsigned unit, unsigned kind)
{
    return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

/* Decodes the escape at `at`, which has at least two characters, and returns where it ends. */
static const char *decode_escape(char **out, const char *at, const char *end)
{
    unsigned code, low;
    if (!read_unicode_escape(at, end, &code)) {
        static const char meanings[128] = {
            ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
        unsigned char name = (unsigned char)at[1];
        *(*out)++ = (char)(name < sizeof meanings && meanings[name] ? meanings[name] : at[1]);
        return at + 2;
    }
    at += UNICODE_ESCAPE_LENGTH;
    if (is_surrogate(code, HIGH_SURROGATE) && read_unicode_escape(at, end, &low) &&
        is_surrogate(low, LOW_SURROGATE)) {
        code = 0x10000 + ((code - HIGH_SURROGATE) << SURROGATE_BITS) + (low - LOW_SURROGATE);
        at += UNICODE_ESCAPE_LENGTH;
    } else if (!code || is_surrogate(code, HIGH_SURROGATE) || is_surrogate(code, LOW_SURROGATE)) {
        code = REPLACEMENT_CHARACTER;
    }
    *out = put_utf8(*out, code == NO_BREAK_SPACE ? ' ' : code);
    return at;
}

size_t json_decode(char *out, const char **cursor, const char *end)
{
    const char *at = *cursor, *start = out, *quote = find_or_end(at, end, '"');
    for (;;) {
        const char *stop = find_or_end(at, quote, '\\');
        out = mempcpy(out, at, (size_t)(stop - at));
        if (stop == quote || stop + 1 == end) {
            *cursor = quote;
            return (size_t)(out - start);
        }
        at = decode_escape(&out, stop, end);
        if (at > quote)
            quote = find_or_end(at, end, '"');
    }
}
