#include "input/labels/prefix_label.h"

#include "base/common.h"
#include "input/labels/record_fields.h"
#include "input/wrapping/token.h"

#include <strings.h>

/* Each word has a blank on either side. */
static const char calendar_words[] =
    " t z s ms am pm utc jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat"
    " sun ";
static const char level_words[] =
    " f p out err stdout stderr trace debug info notice warn warning error severe crit critical"
    " fatal alert emerg status default ";

static bool is_among(const char *words, const char *text, size_t length)
{
    for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, text, length) == 0 && at[length + 1] == ' ')
            return true;
    return false;
}

static size_t count_of(struct token word, char wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < word.length; i++)
        count += word.text[i] == wanted;
    return count;
}

static bool is_number(struct token word)
{
    size_t digits = 0;
    while (digits < word.length && is_digit(word.text[digits]))
        digits++;
    return digits > 0 && digits == word.length;
}

/* "2026-03-01T08", "01-Mar-2026", "Tue", "12ms" or a plain number, but not "10.0.0.7". */
static bool is_time_or_number(struct token word)
{
    const char *at = word.text, *end = at + word.length;
    if (is_digit(*at) && count_of(word, '.') == 3)
        return false;
    while (at < end) {
        const char *letters = at;
        while (at < end && is_letter(*at))
            at++;
        if (at > letters && !is_among(calendar_words, letters, (size_t)(at - letters)))
            return false;
        at += at < end;
    }
    return is_digit(*word.text) || !word.has_digits;
}

/* "CET", "CEST": it changes twice a year. */
static bool is_zone(struct token word)
{
    bool capitals = word.length == 3 || word.length == 4;
    for (size_t i = 0; capitals && i < word.length; i++)
        capitals = word.text[i] >= 'A' && word.text[i] <= 'Z';
    return capitals && word.text[word.length - 1] == 'T';
}

/* "INFO", or syslog's "daemon.info". */
static bool is_level(struct token word)
{
    const char *dot = memrchr(word.text, '.', word.length), *start = dot ? dot + 1 : word.text;
    return !word.has_digits &&
           is_among(level_words, start, (size_t)(word.text + word.length - start));
}

/* Syslog starts with the month in the host's language. It shows by the day and time after it. */
static bool is_month(const char *after, const char *end)
{
    struct token day = next_token(&after, end);
    if (token_is(day, "."))
        day = next_token(&after, end);
    struct token hour = next_token(&after, end);
    return is_number(day) && is_number(hour) && token_is(next_token(&after, end), ":");
}

struct prefix_walk {
    struct label *label;
    struct naming_fields naming;
    const char *at, *end;
    const char *name_end; /* Of the last name. */
};

static struct token peek(const struct prefix_walk *walk)
{
    const char *at = walk->at;
    return next_token(&at, walk->end);
}

/* Takes `="value"` or `=value` after a key. */
static void take_pair(struct prefix_walk *walk, struct token key, bool *matters)
{
    next_token(&walk->at, walk->end);
    bool quoted = walk->at < walk->end && *walk->at == '"';
    const char *value = walk->at += quoted;
    while (walk->at < walk->end && !strchr(quoted ? "\"" : " ,}]", *walk->at))
        walk->at++;
    struct field_meaning meaning = field_meaning_of(key.text, key.length);
    naming_fields_take(&walk->naming, meaning, value, (size_t)(walk->at - value));
    *matters = meaning.role <= FIELD_TAGS;
}

/* A number belongs to the name before it in "java[4411]" and in "jvm 1 |". */
static bool take_number(struct prefix_walk *walk, struct token number)
{
    if (!walk->name_end || walk->name_end + 1 != number.text)
        return false;
    bool is_pid = *walk->name_end == '[' && token_is(peek(walk), "]");
    if (is_pid)
        label_add(walk->label, '[', number.text, (size_t)(peek(walk).text + 1 - number.text));
    else if (*walk->name_end == ' ' && number.length <= 3 && token_is(peek(walk), "|"))
        label_add(walk->label, ' ', number.text, number.length);
    else
        return false;
    return true;
}

/* Whether the label depends on the word. */
static bool take_word(struct prefix_walk *walk, struct token word, bool is_first)
{
    bool matters = false;
    if (walk->at < walk->end && *walk->at == '=') {
        take_pair(walk, word, &matters);
        return matters;
    }
    if (is_number(word))
        return take_number(walk, word);
    if (is_time_or_number(word) || is_zone(word) || is_level(word) ||
        (is_first && !word.has_digits && is_month(walk->at, walk->end)))
        return false;
    label_add(walk->label, ' ', word.text, length_before_rotation(word.text, word.length));
    walk->name_end = walk->at;
    return true;
}

void label_add_prefix(struct label *label, const char *text, size_t length, bool *in_name)
{
    struct prefix_walk walk;
    walk.label = label;
    walk.naming.roles = 0;
    walk.at = text;
    walk.end = text + length;
    walk.name_end = NULL;
    if (in_name)
        memset(in_name, false, length);
    bool is_first = true;
    for (struct token token; (token = next_token(&walk.at, walk.end)).length > 0; is_first = false)
        if (is_word_character(*token.text) && take_word(&walk, token, is_first) && in_name)
            memset(in_name + (token.text - text), true, (size_t)(walk.at - token.text));
    label_add_fields(label, &walk.naming, 1);
}
