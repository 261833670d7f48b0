/* The command line to options, operands and JVM flags. */
#include "messages.h"

#include <gclog/process.h>

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 64,
    OPERAND = 1, /* What getopt returns for one, under a leading '-'. */
    FIRST_OPTION = 256
};

struct option_table {
    const struct option_spec *specs[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    size_t count;
};

static void add_option(struct option_table *table, const struct option_spec *spec)
{
    int code = spec->letter ? spec->letter : FIRST_OPTION + (int)table->count;
    table->long_options[table->count] =
        (struct option){spec->name, spec->value ? required_argument : no_argument, NULL, code};
    table->specs[table->count++] = spec;
    if (spec->letter) {
        char *end = strchr(table->letters, '\0');
        end[0] = spec->letter;
        end[1] = spec->value ? ':' : '\0';
    }
}

static void fill_table(struct option_table *table, const struct command *command)
{
    static const struct option_spec help = {"help", 'h', NULL, NULL};
    *table = (struct option_table){.letters = "-:"};
    add_option(table, &help);
    for (size_t group = 0; group < MAX_OPTION_GROUPS && command->options[group]; group++)
        for (const struct option_spec *spec = command->options[group]; spec->name; spec++)
            add_option(table, spec);
}

static const struct option_spec *spec_of(const struct option_table *table, int code)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->long_options[i].val == code)
            return table->specs[i];
    return NULL;
}

static enum exit_status unknown_option(const struct command *command,
                                       const struct option_table *table, const char *word)
{
    char name[64];
    snprintf(name, sizeof name, "%s", word + strspn(word, "-"));
    name[strcspn(name, "=")] = '\0';
    for (size_t i = 0; i < table->count; i++)
        if (resembles(name, table->specs[i]->name))
            return usage_error(command, "%s has no option '%s'. Did you mean '--%s'?",
                               command->name, word, table->specs[i]->name);
    return usage_error(command, "%s has no option '%s'.", command->name, word);
}

/* One dash and a word, which only JVM flags are: gclog's own short options are single letters. */
static bool is_jvm_flag(const char *word)
{
    return word[0] == '-' && word[1] != '-' && strlen(word) > 2;
}

static bool is_own_option(const struct option_table *table, const char *word)
{
    for (size_t i = 0; i < table->count && word[0] == '-'; i++) {
        const struct option_spec *spec = table->specs[i];
        size_t length = strlen(spec->name);
        if (word[1] == '-'
                ? strncmp(word + 2, spec->name, length) == 0 && strchr("=", word[2 + length])
                : spec->letter && word[1] == spec->letter && !word[2])
            return true;
    }
    return false;
}

/* An application has options of its own, so only these two are ours once its command has begun. */
static bool belongs_to_java(const struct option_table *table, const struct arguments *arguments,
                            const char *word)
{
    if (!is_own_option(table, word))
        return strcmp(word, "--") != 0;
    bool begun = false;
    for (size_t i = 0; i + 1 < arguments->operand_count; i++)
        begun |= strcmp(basename(arguments->operands[i]), "java") == 0 ||
                 strcmp(arguments->operands[i], "-jar") == 0;
    return begun && strncmp(word, "--jdk", strlen("--jdk")) != 0 &&
           strncmp(word, "--format", strlen("--format")) != 0;
}

enum exit_status arguments_parse(struct arguments *arguments, const struct command *command,
                                 int count, char **words)
{
    *arguments = (struct arguments){
        .command = command,
        .operands = calloc((size_t)count, sizeof(char *)),
        .jvm_flags = calloc((size_t)count, sizeof(char *)),
        .options = calloc((size_t)count, sizeof(struct given_option)),
    };
    if (!arguments->operands || !arguments->jvm_flags || !arguments->options)
        return out_of_memory();
    struct option_table table;
    fill_table(&table, command);

    while (optind < count) {
        const char *word = words[optind];
        if (command->takes_java_command && belongs_to_java(&table, arguments, word)) {
            arguments->operands[arguments->operand_count++] = words[optind++];
            continue;
        }
        if (is_jvm_flag(word)) {
            if (!command->takes_jvm_flags)
                return unknown_option(command, &table, word);
            arguments->jvm_flags[arguments->jvm_flag_count++] = words[optind++];
            continue;
        }
        int code = getopt_long(count, words, table.letters, table.long_options, NULL);
        if (code == -1)
            break;
        if (code == ':')
            return usage_error(command, "'%s' needs a value.", word);
        if (code == '?')
            return unknown_option(command, &table, word);
        if (code == OPERAND)
            arguments->operands[arguments->operand_count++] = optarg;
        else
            arguments->options[arguments->option_count++] = (struct given_option){
                spec_of(&table, code), optarg ? optarg : "", arguments->operand_count};
    }
    while (optind < count)
        arguments->operands[arguments->operand_count++] = words[optind++];
    return EXIT_DONE;
}

void arguments_free(struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->option_count; i++)
        gclog_process_free(arguments->options[i].jvm);
    free(arguments->options);
    free(arguments->operands);
    free(arguments->jvm_flags);
}

const char *option_value(const struct arguments *arguments, const char *name)
{
    for (size_t i = arguments->option_count; i-- > 0;)
        if (strcmp(arguments->options[i].spec->name, name) == 0)
            return arguments->options[i].value;
    return NULL;
}

static bool option_parsed(const struct arguments *arguments, const char *name, int64_t *out,
                          bool (*parse)(int64_t *, const char *), const char *expected)
{
    const char *value = option_value(arguments, name);
    if (!value || parse(out, value))
        return true;
    usage_error(arguments->command, "--%s takes %s, not '%s'.", name, expected, value);
    return false;
}

bool option_size(const struct arguments *arguments, const char *name, int64_t *out)
{
    return option_parsed(arguments, name, out, gclog_parse_size, "a size such as 512m or 4G");
}

bool option_time(const struct arguments *arguments, const char *name, int64_t *out)
{
    return option_parsed(arguments, name, out, gclog_parse_time, "a time such as 200ms or 24h");
}

static bool parse_count(int64_t *out, const char *text)
{
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0 && *out >= 0;
}

bool option_count(const struct arguments *arguments, const char *name, int64_t *out)
{
    return option_parsed(arguments, name, out, parse_count, "a whole number");
}

bool option_choice(const struct arguments *arguments, const char *name, const char *const *choices,
                   int *out)
{
    const char *value = option_value(arguments, name);
    if (!value)
        return true;
    char listed[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcmp(value, choices[i]) == 0) {
            *out = i;
            return true;
        }
        const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        size_t length = strlen(listed);
        snprintf(listed + length, sizeof listed - length, "%s%s", separator, choices[i]);
    }
    usage_error(arguments->command, "--%s takes %s, not '%s'.", name, listed, value);
    return false;
}

bool option_positive(const struct arguments *arguments, const char *name, int64_t *out,
                     bool (*read)(const struct arguments *, const char *, int64_t *))
{
    if (!read(arguments, name, out))
        return false;
    if (*out > 0 || !option_value(arguments, name))
        return true;
    usage_error(arguments->command, "--%s must be more than 0.", name);
    return false;
}

const char *read_percent(double *percent, const char *text)
{
    char *end;
    *percent = strtod(text, &end);
    return end != text && *percent >= 0 && *percent <= 100 ? end : NULL;
}

bool parse_percent(double *percent, const char *text)
{
    const char *rest = read_percent(percent, text);
    return rest && (!*rest || strcmp(rest, "%") == 0);
}
