#include "input/wrapping/prefix.h"

#include "base/common.h"
#include "base/quick_hash.h"
#include "input/labels/prefix_label.h"
#include "input/wrapping/token.h"

#include <string.h>

#define DIGIT_BITS 0xf0 /* What '0' to '9' have in common. */

static bool is_stream_name(struct token token)
{
    return is_channel_name(token.text, token.length);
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
    bool is_closed = length > 0 && (text[length - 1] == '"' || text[length - 1] == '\t');
    prefix->closer = (char)(is_closed ? text[length - 1] : '\0');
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

/* Loki's logcli pads its labels, so that the text starts in one column. */
static size_t blanks_to_column(const struct prefix *prefix, const char *text, const char *at,
                               const char *end)
{
    size_t wanted = (size_t)max_i64((int64_t)prefix->length - (at - text), 0);
    return wanted > 0 && skip_blanks(&at, end, wanted) == wanted ? wanted
                                                                 : prefix->closing_blanks > 0;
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
        fit->is_stderr |= token_is(got, "stderr");
        bool is_flag = prefix->flags_parts && sample == sample_end;
        if (!(is_flag && (token_is(got, "F") || token_is(got, "P"))) &&
            !tokens_fit(wanted, got, &fit->same_words))
            return false;
    }
    size_t blanks =
        token_is(got, "}") ? blanks_to_column(prefix, text, at, end) : prefix->closing_blanks;
    fit->cut_short = skip_blanks(&at, end, blanks) < blanks;
    fit->length = (size_t)(at - text);
    if ((fit->cut_short && at < end) || fit->length > MAX_PREFIX_BYTES)
        return false;
    fit->is_part = prefix->flags_parts && token_is(got, "P");
    return true;
}

void mask_digits(char *mask, const char *text, const bool *in_name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        mask[i] = (char)(is_digit(text[i]) && !in_name[i] ? DIGIT_BITS : UINT8_MAX);
}

bool is_same_under_mask(const char *a, const char *b, const char *mask, size_t length)
{
    size_t i = 0;
    for (; i + sizeof(uint64_t) <= length; i += sizeof(uint64_t))
        if ((word_at(a + i) ^ word_at(b + i)) & word_at(mask + i))
            return false;
    for (; i < length; i++)
        if ((a[i] ^ b[i]) & mask[i])
            return false;
    return true;
}

static bool memo_matches(const struct prefix_memo *memo, const struct line *line)
{
    return line->length >= memo->fit.length &&
           is_same_under_mask(line->text, memo->text, memo->mask, memo->fit.length);
}

static void memo_keep(struct prefix_memos *memos, const char *text, const bool *in_name,
                      const struct prefix_fit *fit)
{
    memos->latest = memos->count < PREFIX_MEMOS ? memos->count++ : memos->oldest++ % PREFIX_MEMOS;
    struct prefix_memo *memo = &memos->memos[memos->latest];
    memo->fit = *fit;
    memcpy(memo->text, text, fit->length);
    mask_digits(memo->mask, text, in_name, fit->length);
}

bool prefix_fits_again(const struct prefix *prefix, struct prefix_memos *memos,
                       struct line_stage *stage, const struct line *line, struct prefix_fit *fit)
{
    for (size_t i = 0, index = memos->latest; i < memos->count; i++) {
        if (memo_matches(&memos->memos[index], line)) {
            *fit = memos->memos[memos->latest = index].fit;
            return true;
        }
        index = index + 1 < memos->count ? index + 1 : 0;
    }
    if (!prefix_fits(prefix, line->text, line->length, fit))
        return false;
    struct label label = {0};
    bool in_name[MAX_PREFIX_BYTES];
    label_add_prefix(&label, line->text, fit->length, in_name);
    fit->source = stage_label_number(stage, label.text);
    if (!fit->cut_short)
        memo_keep(memos, line->text, in_name, fit);
    return true;
}
