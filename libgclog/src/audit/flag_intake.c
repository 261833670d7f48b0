/* Finds the JVM's flags among the words of a command line, an options file or a script. */
#include "audit/given_flags.h"
#include "audit/launcher_options.h"
#include "audit/shell_words.h"
#include "base/ascii.h"
#include "base/common.h"
#include "base/ignore_event.h"

#include <gclog/parser.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    DEEPEST_QUOTES = 3,
    SHORTEST_SURE_OPTION = 4 /* A script has other uses for -p and -d. */
};

struct flag_intake {
    gclog_audit *audit;
    gclog_error *error;
    struct flag_place place;
    int depth;
    bool in_argfile;

    /* Of the line that is being read. */
    bool in_command;     /* It has named java. */
    bool among_flags;    /* So every word with a dash is one, known or not. */
    bool after_text;     /* The last flag's value may go on past a space, as ps shows it. */
    const char *waiting; /* The option whose value the next word is. */
};

static gclog_status take_text(struct flag_intake *intake, char *text);

static bool is_java(const char *word)
{
    const char *name = word;
    for (const char *at = word; *at; at++)
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    return (strcmp(name, "java") == 0 || strcmp(name, "java.exe") == 0) && !strpbrk(word, "= ");
}

static gclog_status take_value(struct flag_intake *intake, const char *value)
{
    const char *option = intake->waiting;
    intake->waiting = NULL;
    if (names_main(option)) {
        intake->place.after_main = true;
        return GCLOG_OK;
    }
    char *joined;
    bool joins = has_prefix(option, "--");
    if (asprintf(&joined, "%s%s%s", option, joins ? "=" : "", joins ? value : "") < 0)
        return FAIL_NO_MEMORY(intake->error);
    gclog_status status = audit_add_flag(intake->audit, joined, &intake->place, intake->error);
    free(joined);
    return status;
}

static bool is_surely_flag(const char *word)
{
    const char *name = word + dash_length(word);
    return ((*name == 'X' || *name == 'D') && name[1]) ||
           (strlen(word) >= SHORTEST_SURE_OPTION && is_launcher_option(word));
}

static gclog_status take_flag(struct flag_intake *intake, const char *word)
{
    const char *name = word + dash_length(word);
    if (intake->place.after_main)
        return is_misplaced_flag(name)
                   ? audit_add_flag(intake->audit, word, &intake->place, intake->error)
                   : GCLOG_OK;
    const char *option = option_with_separate_value(word);
    bool expected = intake->among_flags && (option || !intake->after_text);
    if (!*name || (!expected && !is_surely_flag(word)) || strcmp(word, "-version") == 0)
        return GCLOG_OK;
    intake->after_text = *name == 'D' || has_prefix(name, "XX:OnError=") ||
                         has_prefix(name, "XX:OnOutOfMemoryError=");
    intake->waiting = option;
    return option ? GCLOG_OK : audit_add_flag(intake->audit, word, &intake->place, intake->error);
}

/* The caller frees *text, also after a failure. */
static gclog_status read_argfile(char **text, const char *path, gclog_error *error)
{
    if (!(*text = malloc(GCLOG_MOST_OPTIONS_BYTES + 1)))
        return FAIL_NO_MEMORY(error);
    FILE *file = fopen(path, "r");
    if (!file)
        return file_error(error, path);
    size_t length = fread(*text, 1, GCLOG_MOST_OPTIONS_BYTES + 1, file);
    gclog_status status = ferror(file) ? file_error(error, path) : GCLOG_OK;
    fclose(file);
    if (length > GCLOG_MOST_OPTIONS_BYTES)
        return FAIL(error, GCLOG_ELIMIT, "%s: a file of flags has at most 1 MiB", path);
    (*text)[length] = '\0';
    return status;
}

/* NOLINTBEGIN(misc-no-recursion): `depth` and `in_argfile` bound it. */
static gclog_status take_argfile(struct flag_intake *intake, const char *word)
{
    char *text = NULL;
    struct flag_intake inner = *intake;
    inner.place.file = word + 1;
    inner.depth = 0;
    inner.in_argfile = inner.among_flags = true;
    gclog_status status = read_argfile(&text, word + 1, intake->error);
    if (status == GCLOG_OK)
        status = audit_add_flag(intake->audit, word, &intake->place, intake->error);
    if (status == GCLOG_OK)
        status = take_text(&inner, text);
    intake->place.after_main = inner.place.after_main;
    free(text);
    return status;
}

/* The flags within "-Xms1g -Xmx1g" or JAVA_OPTS=-Xmx1g; NULL if the word holds none. */
static char *flags_within(const struct flag_intake *intake, const struct shell_word *word)
{
    char *text = word->text, *equals = strchr(text, '=');
    if (intake->depth == DEEPEST_QUOTES || intake->place.after_main)
        return NULL;
    if (dash_length(text)) {
        bool value_is_flags = has_prefix(text, "-D") && equals && equals[1] == '-';
        return strpbrk(text, " \n") && !word->value_quoted && !value_is_flags ? text : NULL;
    }
    if (intake->after_text)
        return NULL;
    if (equals && equals < text + strcspn(text, " \n"))
        return equals + 1;
    return strpbrk(text, " \n") ? text : NULL;
}

static bool may_be_main_class(const struct flag_intake *intake, const char *word)
{
    if (!intake->in_command || strpbrk(word, "$%=:"))
        return false;
    return !intake->after_text || (strchr(word, '.') && !strpbrk(word, "/\\"));
}

static gclog_status take_word(struct flag_intake *intake, const struct shell_word *word)
{
    const char *text = word->text;
    if (intake->waiting)
        return take_value(intake, text);
    char *within = flags_within(intake, word);
    if (within) {
        struct flag_intake inner = *intake;
        inner.depth++;
        return take_text(&inner, within);
    }
    if (dash_length(text))
        return take_flag(intake, text);
    if (intake->place.after_main)
        return GCLOG_OK;
    if (*text == '@' && intake->among_flags && !intake->after_text && !intake->in_argfile)
        return take_argfile(intake, text);
    if (is_java(text) && !intake->in_command && !intake->after_text) {
        intake->in_command = intake->among_flags = true;
        return GCLOG_OK;
    }
    intake->place.after_main = may_be_main_class(intake, text);
    return GCLOG_OK;
}

/* Takes "8:", "8-13:" or "14-:" off a line of Elasticsearch's jvm.options. */
static char *take_jdk_range(struct flag_place *place, char *text)
{
    char *rest;
    int64_t first = strtoll(text, &rest, 10), last = first;
    if (*rest == '-')
        last = is_digit(*++rest) ? strtoll(rest, &rest, 10) : 0;
    if (!is_digit(*text) || !has_prefix(rest, ":-"))
        return text;
    place->first_jdk = first;
    place->last_jdk = last;
    return rest + 1;
}

static gclog_status take_text(struct flag_intake *intake, char *text)
{
    struct word_cutter cutter = {.at = text};
    bool counted = intake->in_command;
    for (struct shell_word word; next_shell_word(&cutter, &word);) {
        if (intake->depth == 0)
            intake->place.line = word.line;
        /* An argfile and a quoted value are all one line. */
        if (word.starts_line && intake->depth == 0 && !intake->in_argfile) {
            *intake = (struct flag_intake){
                intake->audit, intake->error, {.file = intake->place.file, .line = word.line}};
            word.text = take_jdk_range(&intake->place, word.text);
            counted = false;
        }
        if (word.starts_line) {
            intake->among_flags |= dash_length(word.text) > 0;
            intake->after_text = false;
        }
        size_t before = intake->audit->count;
        TRY(take_word(intake, &word));
        if (intake->in_command && !counted && intake->audit->count > before) {
            counted = true;
            if (++intake->audit->java_commands > 1)
                return FAIL(intake->error, GCLOG_EARGUMENT,
                            "there is more than one java command: give the flags of one JVM");
        }
    }
    return GCLOG_OK;
}
/* NOLINTEND(misc-no-recursion) */

gclog_status gclog_audit_add_words(size_t *taken, gclog_audit *audit, const char *const *words,
                                   size_t count, gclog_error *error)
{
    struct flag_intake intake = {audit, error, .among_flags = true};
    for (*taken = 0; *taken < count; ++*taken) {
        const char *word = words[*taken];
        bool expected = intake.in_command || intake.waiting || intake.place.after_main;
        if (!expected && *word != '@' && !is_java(word) && (!dash_length(word) || !word[1]))
            break;
        /* Without `java`, a value has come as one word. */
        intake.after_text &= intake.in_command && *word != '@';
        struct shell_word copy = {.text = strdup(word)};
        gclog_status status = copy.text ? take_word(&intake, &copy) : FAIL_NO_MEMORY(error);
        free(copy.text);
        TRY(status);
    }
    return GCLOG_OK;
}

static gclog_status refuse_log(const char *text, size_t length, gclog_error *error)
{
    gclog_parser *parser;
    TRY(gclog_parser_new(&parser, "", &(gclog_sink){.event = ignore_event}, error));
    bool is_log = gclog_parser_feed(parser, text, length, NULL) == GCLOG_OK &&
                  gclog_parser_finish(parser, NULL) == GCLOG_OK;
    gclog_parser_free(parser);
    return is_log ? FAIL(error, GCLOG_EFORMAT, "this is a GC log") : GCLOG_OK;
}

gclog_status gclog_audit_add_text(gclog_audit *audit, const char *name, const char *text,
                                  size_t length, gclog_error *error)
{
    if (length > GCLOG_MOST_OPTIONS_BYTES)
        return FAIL(error, GCLOG_ELIMIT, "a text of flags has at most 1 MiB");
    if (memchr(text, '\0', length))
        return FAIL(error, GCLOG_EFORMAT, "this is no text in UTF-8");
    TRY(refuse_log(text, length, error));
    char *copy = strndup(text, length);
    if (!copy)
        return FAIL_NO_MEMORY(error);
    size_t before = audit->count;
    struct flag_intake intake = {audit, error, {.file = name}};
    gclog_status status = take_text(&intake, copy);
    free(copy);
    if (status != GCLOG_OK)
        audit_truncate(audit, before);
    else if (audit->count == before)
        return FAIL(error, GCLOG_EFORMAT, "there is no JVM flag in this text");
    return status;
}
