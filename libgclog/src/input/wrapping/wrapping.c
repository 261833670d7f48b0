#include "input/wrapping/wrapping.h"

#include "base/common.h"

#include <string.h>

/* Enough of a JSON value to hold a prefix and the JVM's first words. */
#define VALUE_HEAD_BYTES (2 * MAX_PREFIX_BYTES)

static size_t decode_head(char *head, const char *value, const char *end)
{
    return json_decode(head, &value, value + min_i64(end - value, VALUE_HEAD_BYTES));
}

static bool learn_prefix(struct prefix *prefix, jvm_text_test is_jvm_text, const char *text,
                         size_t length)
{
    size_t start;
    if (!find_jvm_text(is_jvm_text, text, length, &start))
        return false;
    prefix_learn(prefix, text, start);
    return true;
}

static bool learn_json(struct wrapping *wrapping, jvm_text_test is_jvm_text, const char *at,
                       const char *end)
{
    while ((at = json_next_field(at, end, &wrapping->key))) {
        char head[VALUE_HEAD_BYTES];
        size_t length = decode_head(head, at, end);
        if (learn_prefix(&wrapping->prefix, is_jvm_text, head, length)) {
            wrapping->keeps_line_ends = memmem(at, (size_t)(end - at), "\\n\"", 3);
            return true;
        }
        at = json_string_end(at, end);
        at += at < end;
    }
    return false;
}

bool wrapping_learn(struct wrapping *wrapping, jvm_text_test is_jvm_text, const struct line *line)
{
    const char *record = json_record_start(line->text, line->text + line->length);
    if (record < line->text + line->length && !line_passes(is_jvm_text, line) &&
        learn_json(wrapping, is_jvm_text, record, line->text + line->length))
        return true;
    wrapping->key.length = 0;
    wrapping->keeps_line_ends = false;
    return learn_prefix(&wrapping->prefix, is_jvm_text, line->text, line->length);
}

/* If `is_jvm_text` is not NULL, `same_words` is also set where such text follows the prefix. */
static bool try_on(const struct wrapping *wrapping, jvm_text_test is_jvm_text,
                   const struct line *line, struct prefix_fit *fit)
{
    const char *text = line->text;
    size_t length = line->length;
    char head[VALUE_HEAD_BYTES];
    if (wrapping->key.length > 0) {
        const char *value = json_find_field(text, text + length, &wrapping->key);
        if (!value)
            return false;
        length = decode_head(head, value, text + length);
        text = head;
    }
    if (!prefix_fits(&wrapping->prefix, text, length, fit))
        return false;
    fit->same_words |= is_jvm_text && is_jvm_text(text + fit->length, text + length);
    return true;
}

bool wrapping_fits(const struct wrapping *wrapping, const struct line *line)
{
    struct prefix_fit fit;
    return try_on(wrapping, NULL, line, &fit);
}

bool wrapping_is_on(const struct wrapping *wrapping, jvm_text_test is_jvm_text,
                    const struct line *line)
{
    if (wrapping_is_none(wrapping))
        return line_passes(is_jvm_text, line);
    struct prefix_fit fit;
    return try_on(wrapping, is_jvm_text, line, &fit) && fit.same_words;
}

bool wrapping_leads(const struct wrapping *wrapping, const struct wrapping *longer)
{
    struct prefix_fit fit;
    return wrapping->key.length == longer->key.length &&
           memcmp(wrapping->key.text, longer->key.text, wrapping->key.length) == 0 &&
           prefix_fits(&wrapping->prefix, longer->prefix.sample, longer->prefix.length, &fit) &&
           fit.same_words && !fit.cut_short;
}
