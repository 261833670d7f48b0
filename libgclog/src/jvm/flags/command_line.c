#include "jvm/flags/command_line.h"

#include "base/ascii.h"
#include "base/common.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *start;
    const char *name, *also;
} shorthands[] = {
    {"-Xmx", "MaxHeapSize", NULL},
    {"-Xms", "InitialHeapSize", "MinHeapSize"},
    {"-Xmn", "NewSize", "MaxNewSize"},
};

/* Of several, the first wins. ParNew is last: without CMS it goes with the serial old collector. */
static const struct {
    const char *flag;
    gclog_collector collector;
} collector_flags[] = {
    {"-XX:+UseG1GC", GCLOG_G1},
    {"-XX:+UseConcMarkSweepGC", GCLOG_CMS},
    {"-XX:+UseParallelGC", GCLOG_PARALLEL},
    {"-XX:+UseParallelOldGC", GCLOG_PARALLEL},
    {"-XX:+UseShenandoahGC", GCLOG_SHENANDOAH},
    {"-XX:+UseZGC", GCLOG_ZGC},
    {"-XX:+UseEpsilonGC", GCLOG_EPSILON},
    {"-XX:+UseSerialGC", GCLOG_SERIAL},
    {"-XX:+UseParNewGC", GCLOG_SERIAL},
};

static bool begins_with(const struct jvm_flag *flag, const char *start)
{
    return flag->length >= strlen(start) && memcmp(flag->text, start, strlen(start)) == 0;
}

static void read_xx(struct jvm_flag *flag)
{
    const char *name = flag->text + strlen("-XX:"), *end = flag->text + flag->length;
    const char *equals = memchr(name, '=', (size_t)(end - name));
    /* The flight recorder's two flags may have a colon instead, or no value. */
    if (begins_with(flag, "-XX:StartFlightRecording") ||
        begins_with(flag, "-XX:FlightRecorderOptions")) {
        const char *after = name;
        while (after < end && *after != ':' && *after != '=')
            after++;
        flag->form = FLAG_ASSIGNED;
        flag->value = after + (after < end);
        end = after;
    } else if (name < end && (*name == '+' || *name == '-')) {
        flag->form = *name++ == '+' ? FLAG_TURNED_ON : FLAG_TURNED_OFF;
    } else if (equals) {
        flag->form = FLAG_ASSIGNED;
        flag->value = equals + 1;
        end = equals;
    } else {
        flag->form = FLAG_NAME_ONLY;
    }
    memcpy(flag->name, name, (size_t)min_i64(end - name, FLAG_NAME_SIZE - 1));
}

static struct jvm_flag take_apart(const char *text, size_t length)
{
    struct jvm_flag flag = {
        .text = text, .length = length, .form = FLAG_OTHER, .value = text + length};
    if (begins_with(&flag, "-XX:"))
        read_xx(&flag);
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        if (begins_with(&flag, shorthands[i].start)) {
            flag.form = FLAG_SHORTHAND;
            snprintf(flag.name, sizeof flag.name, "%s", shorthands[i].name);
            flag.also = shorthands[i].also;
            flag.value = text + strlen(shorthands[i].start);
        }
    }
    return flag;
}

struct jvm_flag flag_read(const char *word)
{
    return take_apart(word, strlen(word));
}

bool flag_sets(const struct jvm_flag *flag, const char *name)
{
    return strcmp(flag->name, name) == 0 || (flag->also && strcmp(flag->also, name) == 0);
}

bool flag_matches(const struct jvm_flag *flag, const char *patterns)
{
    char subject[FLAG_NAME_SIZE], pattern[FLAG_NAME_SIZE];
    snprintf(subject, sizeof subject, "%.*s",
             (int)(*flag->name ? strlen(flag->name) : flag->length),
             *flag->name ? flag->name : flag->text);
    for (const char *at = patterns; *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
        if ((*pattern == '-') == (*subject == '-') && fnmatch(pattern, subject, 0) == 0)
            return true;
        at += length;
    }
    return false;
}

static bool copy_value(gclog_figure *copy, const struct jvm_flag *flag)
{
    size_t length = (size_t)(flag->text + flag->length - flag->value);
    *copy = (gclog_figure){""};
    if (length < sizeof copy->text)
        memcpy(copy->text, flag->value, length);
    return copy->text[0] != '\0';
}

/* Decimal or hexadecimal, with an optional k, m, g or t. What is too large for us is the most. */
bool flag_number(const struct jvm_flag *flag, int64_t *number)
{
    static const char suffixes[] = "kKmMgGtT";
    gclog_figure value;
    if (!copy_value(&value, flag))
        return false;
    bool negative = value.text[0] == '-';
    char *digits = value.text + negative, *rest;
    bool hexadecimal = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    int64_t amount = strtoll(digits, &rest, hexadecimal ? 16 : 10);
    const char *suffix = *rest ? strchr(suffixes, *rest) : NULL;
    if (!is_digit(*digits) || (*rest && (!suffix || rest[1])))
        return false;
    int64_t unit = suffix ? KIB << 10 * ((suffix - suffixes) / 2) : 1;
    if (__builtin_mul_overflow(amount, unit, number))
        *number = INT64_MAX;
    *number = negative ? -*number : *number;
    return true;
}

bool flag_fraction(const struct jvm_flag *flag, double *number)
{
    gclog_figure value;
    int64_t billionths;
    if (!copy_value(&value, flag))
        return false;
    bool negative = value.text[0] == '-';
    const char *digits = value.text + negative;
    if (digits[strspn(digits, "0123456789.")] || !gclog_parse_time(&billionths, digits))
        return false;
    *number = (double)(negative ? -billionths : billionths) / NS_PER_S;
    return true;
}

gclog_figure flag_size(int64_t bytes)
{
    static const char *const suffixes[] = {"", "k", "m", "g"};
    return exact_size(bytes, suffixes);
}

static const char *name_of_collector_flag(size_t row)
{
    return collector_flags[row].flag + strlen("-XX:+");
}

gclog_collector flag_collector(const struct jvm_flag *flag)
{
    for (size_t i = 0; i < COUNT_OF(collector_flags); i++)
        if (flag_sets(flag, name_of_collector_flag(i)))
            return collector_flags[i].collector;
    return GCLOG_COLLECTOR_UNKNOWN;
}

const char *collector_flag(gclog_collector collector)
{
    for (size_t i = 0; i < COUNT_OF(collector_flags); i++)
        if (collector_flags[i].collector == collector)
            return collector_flags[i].flag;
    return NULL;
}

struct command_line command_line_of(const char *text)
{
    text = text ? text : "";
    return (struct command_line){text, text + strlen(text)};
}

bool command_line_next(struct command_line *rest, struct jvm_flag *flag)
{
    while (rest->at < rest->end && is_blank(*rest->at))
        rest->at++;
    const char *word = rest->at;
    while (rest->at < rest->end && !is_blank(*rest->at))
        rest->at++;
    *flag = take_apart(word, (size_t)(rest->at - word));
    return rest->at > word;
}

bool command_line_find(struct jvm_flag *flag, struct command_line line, const char *name)
{
    bool found = false;
    for (struct jvm_flag next; command_line_next(&line, &next);) {
        if (flag_sets(&next, name)) {
            *flag = next;
            found = true;
        }
    }
    return found;
}

int64_t command_line_number(struct command_line line, const char *name)
{
    struct jvm_flag flag;
    int64_t number;
    if (!command_line_find(&flag, line, name))
        return GCLOG_UNKNOWN;
    if (flag_is_switch(&flag))
        return flag.form == FLAG_TURNED_ON;
    return flag_number(&flag, &number) && number < INT64_MAX ? number : GCLOG_UNKNOWN;
}

gclog_collector command_line_collector(struct command_line line)
{
    for (size_t i = 0; i < COUNT_OF(collector_flags); i++)
        if (command_line_number(line, name_of_collector_flag(i)) == 1)
            return collector_flags[i].collector;
    return GCLOG_COLLECTOR_UNKNOWN;
}
