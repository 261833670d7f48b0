#include "input/wrapping/prefix.h"

#include "input/lines/characters.h"

#include <string.h>

#define FNV_PRIME UINT64_C(0x100000001b3)
#define DIGIT_BITS 0xf0 /* What '0' to '9' have in common. */

/* A word, a number or one mark of punctuation. Empty at the end of the text. */
struct token {
    const char *text;
    size_t length;
    bool has_digits;
};

static const char *after_padding(const char *at, const char *end)
{
    while (at < end && (is_blank(*at) || *at == ESCAPE))
        at = *at == ESCAPE ? after_escape(at, end) : at + 1;
    return at;
}

/* A fraction is part of its number, as some clocks leave it out when it is zero. */
static bool is_decimal_point(const char *at, const char *end)
{
    return *at == '.' && is_digit(at[-1]) && at + 1 < end && is_digit(at[1]);
}

static struct token next_token(const char **cursor, const char *end)
{
    const char *at = after_padding(*cursor, end);
    struct token token = {.text = at};
    if (at < end && !is_word_character(*at))
        at++;
    else
        for (; at < end && (is_word_character(*at) || is_decimal_point(at, end)); at++)
            token.has_digits |= is_digit(*at);
    token.length = (size_t)(at - token.text);
    *cursor = at;
    return token;
}

static bool token_is(struct token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.text, word, token.length) == 0;
}

static bool is_stream_name(struct token token)
{
    return token_is(token, "stdout") || token_is(token, "stderr");
}

/* Counts the blanks among padding, up to `most`. */
static size_t skip_blanks(const char **cursor, const char *end, size_t most)
{
    size_t count = 0;
    const char *at = *cursor;
    while (at < end && (*at == ESCAPE || (is_blank(*at) && count < most))) {
        count += *at != ESCAPE;
        at = *at == ESCAPE ? after_escape(at, end) : at + 1;
    }
    *cursor = at;
    return count;
}

void prefix_learn(struct prefix *prefix, const char *text, size_t length)
{
    memcpy(prefix->sample, text, length);
    prefix->length = length;
    prefix->coloured = memchr(text, ESCAPE, length);
    const char *at = text, *end = text + length, *body_end = text;
    struct token last = {0}, before_last = {0};
    for (struct token token; (token = next_token(&at, end)).length > 0; body_end = at) {
        before_last = last;
        last = token;
    }
    prefix->body_length = (size_t)(body_end - text);
    prefix->closing_blanks = skip_blanks(&body_end, end, SIZE_MAX);
    prefix->flags_parts =
        is_stream_name(before_last) && (token_is(last, "F") || token_is(last, "P"));
}

/*
 * A name runs from a word that starts in a small letter to the next blank: "prod-7", "java[4411]:".
 * So clocks, months and levels are none.
 */
static bool within_name(bool within, const char *text, size_t i)
{
    if (within)
        return !is_blank(text[i]);
    return text[i] >= 'a' && text[i] <= 'z' && (i == 0 || !is_letter(text[i - 1]));
}

static uint64_t hash_names(const char *text, size_t length)
{
    uint64_t hash = 0;
    bool in_name = false;
    for (size_t i = 0; i < length; i++) {
        in_name = within_name(in_name, text, i);
        if (in_name)
            hash = (hash ^ (unsigned char)text[i]) * FNV_PRIME;
    }
    return hash;
}

static bool tokens_fit(struct token wanted, struct token got, bool *same_words)
{
    if (got.length == wanted.length && memcmp(got.text, wanted.text, got.length) == 0)
        return true;
    if (got.length == 0 || !is_word_character(*got.text) || !is_word_character(*wanted.text))
        return false;
    *same_words &=
        (got.has_digits && wanted.has_digits) || (is_stream_name(got) && is_stream_name(wanted));
    return true;
}

bool prefix_fits(const struct prefix *prefix, const char *text, size_t length,
                 struct prefix_fit *fit)
{
    *fit = (struct prefix_fit){.same_words = true};
    const char *sample = prefix->sample, *sample_end = sample + prefix->body_length;
    const char *at = text, *end = text + length;
    struct token got = {0};
    while (sample < sample_end) {
        struct token wanted = next_token(&sample, sample_end);
        got = next_token(&at, end);
        bool is_flag = prefix->flags_parts && sample == sample_end;
        if (!(is_flag && (token_is(got, "F") || token_is(got, "P"))) &&
            !tokens_fit(wanted, got, &fit->same_words))
            return false;
    }
    fit->cut_short = skip_blanks(&at, end, prefix->closing_blanks) < prefix->closing_blanks;
    fit->length = (size_t)(at - text);
    if ((fit->cut_short && at < end) || fit->length > MAX_PREFIX_BYTES)
        return false;
    fit->is_part = prefix->flags_parts && token_is(got, "P");
    fit->writer = hash_names(text, fit->length);
    return true;
}

static bool memo_matches(const struct prefix_memo *memo, const char *text, size_t length)
{
    size_t wanted = memo->fit.length;
    if (wanted == 0 || length < wanted)
        return false;
    uint64_t difference = 0;
    size_t i = 0;
    for (; i + sizeof difference <= wanted; i += sizeof difference) {
        uint64_t got, kept, mask;
        memcpy(&got, text + i, sizeof got);
        memcpy(&kept, memo->text + i, sizeof kept);
        memcpy(&mask, memo->mask + i, sizeof mask);
        difference |= (got ^ kept) & mask;
    }
    for (; i < wanted; i++)
        difference |= (unsigned char)(text[i] ^ memo->text[i]) & memo->mask[i];
    return difference == 0;
}

static void memo_keep(struct prefix_memo *memo, const char *text, const struct prefix_fit *fit)
{
    memo->fit = *fit;
    memcpy(memo->text, text, fit->length);
    bool in_name = false;
    for (size_t i = 0; i < fit->length; i++) {
        in_name = within_name(in_name, text, i);
        memo->mask[i] = is_digit(text[i]) && !in_name ? DIGIT_BITS : UINT8_MAX;
    }
}

bool prefix_fits_again(const struct prefix *prefix, struct prefix_memo *memo, const char *text,
                       size_t length, struct prefix_fit *fit)
{
    if (memo_matches(memo, text, length)) {
        *fit = memo->fit;
        return true;
    }
    if (!prefix_fits(prefix, text, length, fit))
        return false;
    if (!fit->cut_short)
        memo_keep(memo, text, fit);
    return true;
}
