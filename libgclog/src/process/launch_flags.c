#include "process/launch_flags.h"

#include "audit/launcher_options.h"
#include "audit/shell_words.h"
#include "base/ascii.h"
#include "base/common.h"
#include "jvm/flags/command_line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define OPTIONS_FILE_FLAG "-XX:VMOptionsFile="

enum {
    DEEPEST_FILES = 2 /* An argument file may name an options file, which may name none. */
};

struct launch_reader {
    struct launch_flags *flags;
    const struct process_view *view;
    gclog_error *error;
    const char *file;
    int64_t line;
    int depth;
    bool after_main;
    const char *waiting; /* The option whose value the next word is. */
};

/* Words with a NUL after each, as /proc gives the command line and the environment. */
struct word_block {
    char *text;
    size_t length;
};

/* NULL after the last. */
static const char *word_after(struct word_block block, const char *word)
{
    const char *next = strchr(word, '\0') + 1;
    return next < block.text + block.length ? next : NULL;
}

static gclog_status keep_flag(struct launch_reader *reader, const char *start, const char *rest)
{
    struct launch_flags *flags = reader->flags;
    struct launch_flag flag = {.line = reader->line, .after_main = reader->after_main};
    if (!RESERVE(flags->items, flags->capacity, flags->count + 1) ||
        asprintf(&flag.text, "%s%s%s", start, rest ? "=" : "", rest ? rest : "") < 0)
        return FAIL_NO_MEMORY(reader->error);
    flag.file = reader->file ? strdup(reader->file) : NULL;
    flags->items[flags->count++] = flag;
    return reader->file && !flag.file ? FAIL_NO_MEMORY(reader->error) : GCLOG_OK;
}

static gclog_status take_launch_word(struct launch_reader *reader, const char *word);

/* NOLINTBEGIN(misc-no-recursion): `depth` bounds it. */
static gclog_status take_words_of(struct launch_reader *reader, const char *source, char *text)
{
    struct launch_reader inner = *reader;
    struct word_cutter cutter = {.at = text};
    inner.file = source;
    for (struct shell_word word; next_shell_word(&cutter, &word);) {
        inner.line = word.line;
        TRY(take_launch_word(&inner, word.text));
    }
    reader->after_main = inner.after_main;
    reader->waiting = inner.waiting;
    return GCLOG_OK;
}

static gclog_status take_flag_file(struct launch_reader *reader, const char *name)
{
    if (reader->depth == DEEPEST_FILES)
        return GCLOG_OK;
    struct path_text path = reach_file(reader->view, name);
    struct stat file;
    size_t length;
    char *text = *path.text ? read_small_file(path.text, &length) : NULL;
    if (!text && errno == ENOMEM)
        return FAIL_NO_MEMORY(reader->error);
    if (!text) {
        file_error(&reader->flags->doubt, name);
        return GCLOG_OK;
    }
    /* A script may write the file and then become the JVM, so it can be a little the younger. */
    struct process_view later = *reader->view;
    later.started_ns += 60 * NS_PER_S;
    if (stat(path.text, &file) == 0 && changed_since_start(&later, &file))
        set_error(&reader->flags->doubt, "%s has changed since it started", name);
    reader->depth++;
    gclog_status status = take_words_of(reader, name, text);
    reader->depth--;
    free(text);
    return status;
}

static gclog_status take_launch_word(struct launch_reader *reader, const char *word)
{
    if (reader->after_main)
        return *word == '-' && is_misplaced_flag(word + 1) ? keep_flag(reader, word, NULL)
                                                           : GCLOG_OK;
    if (word[0] == '@' && word[1] != '@' && reader->depth == 0)
        return take_flag_file(reader, word + 1);
    const char *option = reader->waiting;
    reader->waiting = NULL;
    if (option && !names_main(option))
        return keep_flag(reader, option, has_prefix(option, "--") ? word : NULL);
    if (option || *word != '-' || has_prefix(word, "--module=")) {
        reader->after_main = true;
        return GCLOG_OK;
    }
    if (has_prefix(word, OPTIONS_FILE_FLAG))
        return take_flag_file(reader, word + strlen(OPTIONS_FILE_FLAG));
    reader->waiting = option_with_separate_value(word);
    return reader->waiting ? GCLOG_OK : keep_flag(reader, word, NULL);
}
/* NOLINTEND(misc-no-recursion) */

static gclog_status take_variable(struct launch_reader reader, struct word_block environment,
                                  const char *name)
{
    for (const char *entry = environment.text; entry; entry = word_after(environment, entry)) {
        if (!has_prefix(entry, name) || entry[strlen(name)] != '=')
            continue;
        char *value = strdup(entry + strlen(name) + 1);
        gclog_status status =
            value ? take_words_of(&reader, name, value) : FAIL_NO_MEMORY(reader.error);
        free(value);
        return status;
    }
    return GCLOG_OK;
}

/* Of the words of jsvc, javac and the like, only some are the JVM's, and no class ends them. */
static gclog_status take_command(struct launch_reader reader, struct word_block command)
{
    for (const char *word = command.text; (word = word_after(command, word));) {
        if (reader.flags->by_java || has_prefix(word, "-X") || has_prefix(word, "-verbose:"))
            TRY(take_launch_word(&reader, word));
        else if (has_prefix(word, "-J-"))
            TRY(take_launch_word(&reader, word + strlen("-J")));
    }
    return GCLOG_OK;
}

static gclog_status take_all(struct launch_reader reader, struct word_block command,
                             struct word_block environment, int64_t jdk, bool is_openj9)
{
    struct path_text program = proc_link(reader.view, "exe");
    cut_deleted_mark(program.text);
    reader.flags->by_java =
        strcmp(basename(program.text), "java") == 0 || strcmp(basename(command.text), "java") == 0;
    TRY(take_variable(reader, environment, "JAVA_TOOL_OPTIONS"));
    if (is_openj9) {
        TRY(take_variable(reader, environment, "IBM_JAVA_OPTIONS"));
        TRY(take_variable(reader, environment, "OPENJ9_JAVA_OPTIONS"));
    }
    if (reader.flags->by_java && (!gclog_known(jdk) || jdk > 8))
        TRY(take_variable(reader, environment, "JDK_JAVA_OPTIONS"));
    TRY(take_command(reader, command));
    return take_variable(reader, environment, "_JAVA_OPTIONS");
}

gclog_status launch_flags_read(struct launch_flags *flags, const struct process_view *view,
                               int64_t jdk, bool is_openj9, gclog_error *error)
{
    struct word_block command, environment = {0};
    command.text = read_small_file(proc_path(view->pid, "cmdline").text, &command.length);
    if (command.text)
        environment.text =
            read_small_file(proc_path(view->pid, "environ").text, &environment.length);
    gclog_status status = environment.text ? take_all((struct launch_reader){flags, view, error},
                                                      command, environment, jdk, is_openj9)
                                           : proc_failure(view->pid, error);
    free(command.text);
    free(environment.text);
    return status;
}

void launch_flags_free(struct launch_flags *flags)
{
    for (size_t i = 0; i < flags->count; i++) {
        free(flags->items[i].text);
        free(flags->items[i].file);
    }
    free(flags->items);
}

int64_t launch_flags_number(const struct launch_flags *flags, const char *name)
{
    for (size_t i = flags->count; i-- > 0;) {
        struct jvm_flag flag = flag_read(flags->items[i].text);
        if (!flags->items[i].after_main && flag_sets(&flag, name))
            return command_line_number(command_line_of(flags->items[i].text), name);
    }
    return GCLOG_UNKNOWN;
}

char *launch_flags_line(const struct launch_flags *flags)
{
    char *line;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        return NULL;
    for (size_t i = 0; i < flags->count; i++) {
        const char *text = flags->items[i].text;
        /* A value with blanks, such as the command of -XX:OnError, would read as more flags. */
        if (!flags->items[i].after_main && flag_read(text).form != FLAG_OTHER)
            fprintf(out, "%s%.*s", ftell(out) > 0 ? " " : "", (int)strcspn(text, " \t\r\n"), text);
    }
    if (fclose(out) == 0)
        return line;
    free(line);
    return NULL;
}
