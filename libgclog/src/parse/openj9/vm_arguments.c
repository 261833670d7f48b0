/*
 * The header holds the whole command line, and so any password on it. Only what is listed here is
 * kept: a property, an agent's options and the program's arguments never are.
 */
#include "parse/openj9/openj9.h"

#include <ctype.h>

static const char *const gc_options[] = {
    "-Xmx",
    "-Xms",
    "-Xmn",
    "-Xmo",
    "-Xmcrs",
    "-Xsoftmx",
    "-Xss",
    "-Xgc",
    "-Xmin",
    "-Xmax",
    "-Xlp",
    "-Xloa",
    "-Xnoloa",
    "-Xcompact",
    "-Xnocompact",
    "-Xconcurrent",
    "-Xconmeter",
    "-Xsoftrefthreshold",
    "-Xclassgc",
    "-Xnoclassgc",
    "-Xalwaysclassgc",
    "-Xcompressedrefs",
    "-Xnocompressedrefs",
    "-Xdisableexplicitgc",
    "-Xenableexplicitgc",
    "-Xdisableexcessivegc",
    "-Xenableexcessivegc",
    "-Xcodecachetotal",
    "-Xtune",
};

static bool holds_only(struct text text, const char *punctuation)
{
    for (; text.at < text.end; text.at++)
        if (!isalnum((unsigned char)*text.at) && (!*text.at || !strchr(punctuation, *text.at)))
            return false;
    return true;
}

/* "+Name", "-Name", or "Name=" and a size. Other values are commands and paths. */
static bool is_plain_switch(struct text text)
{
    const char *equals = memchr(text.at, '=', text_length(text));
    if (!equals)
        return holds_only(text, "+-");
    struct text value = {equals + 1, text.end};
    while (value.at < value.end && (is_digit(*value.at) || *value.at == '.'))
        value.at++;
    return holds_only((struct text){text.at, equals}, "") && text_length(value) <= 1;
}

bool is_gc_option(struct text argument)
{
    if (argument.at == argument.end)
        return false;
    if (take(&argument, "-XX:"))
        return is_plain_switch(argument);
    for (size_t i = 0; i < COUNT_OF(gc_options); i++)
        if (starts_with(argument, gc_options[i]))
            return holds_only(argument, "-:=,.");
    return false;
}

/* The text may still be wrapped in JSON or CSV, where a quote is \" or "". */
static char *end_of_value(char *at, const char *end, bool quoted)
{
    for (; at < end && *at != '\n' && *at != '\r'; at++)
        if (quoted && (*at == '"' || (*at == '\\' && at + 1 < end && at[1] == '"')))
            break;
    return at;
}

/* With a hexadecimal digit, so that JSON's \u003c stays an escape. Its others, and quotes, stay. */
static void overwrite(char *at, const char *end)
{
    for (; at < end; at++) {
        if (*at == '\\' && at + 1 < end && strchr("\\nu", at[1]))
            at++;
        else if (*at != '"')
            *at = 'a';
    }
}

/* A file that was cut by size can start in the middle of an argument. */
static void redact_cut_argument(char *text, const char *end)
{
    char *first_end = memchr(text, '\n', (size_t)(end - text));
    if (!first_end || contains((struct text){text, first_end}, "vmarg"))
        return;
    struct text second = {first_end + 1, end_of_value(first_end + 1, end, false)};
    if (contains(second, "vmarg name=") || contains(second, "/vmargs"))
        overwrite(text, first_end);
}

/* On the console, "Picked up JAVA_TOOL_OPTIONS: " is followed by arguments that the header has too.
 */
static void redact_picked_up(char *text, const char *end)
{
    static const char mark[] = "_OPTIONS: -";
    for (char *at = text; (at = memmem(at, (size_t)(end - at), mark, sizeof mark - 1));) {
        char *line_end = end_of_value(at, end, false);
        overwrite(at + sizeof mark - 1, line_end);
        at = line_end;
    }
}

void redact_vm_arguments(char *text, size_t length)
{
    static const char mark[] = "vmarg name=";
    const char *end = text + length;
    redact_cut_argument(text, end);
    redact_picked_up(text, end);
    for (char *at = text; (at = memmem(at, (size_t)(end - at), mark, sizeof mark - 1));) {
        for (at += sizeof mark - 1; at < end && (*at == '"' || *at == '\\');)
            at++;
        char *value_end = end_of_value(at, end, true);
        if (!is_gc_option((struct text){at, value_end}))
            overwrite(at, value_end);
        at = value_end;
    }
}
