#include "generate/scenario_file.h"

#include "messages.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 1024 * 1024
};

/* A file from someone else may describe a run, but not have a file of the user's replaced. */
static const char *const command_line_only[] = {"scenario", "force", "reuse-files", "help"};

static enum exit_status read_text(char **text, const char *path)
{
    *text = calloc(MOST_BYTES + 2, 1);
    if (!*text)
        return out_of_memory();
    FILE *in = fopen(path, "re");
    if (!in)
        return file_failure(path);
    size_t length = fread(*text, 1, MOST_BYTES + 1, in);
    enum exit_status status = ferror(in) ? file_failure(path) : EXIT_DONE;
    fclose(in);
    if (status == EXIT_DONE && (length > MOST_BYTES || strlen(*text) < length)) {
        say("%s is no scenario: that is text of at most 1 MiB", path);
        return EXIT_FAILED;
    }
    return status;
}

/* Ends the word at `at` in place, without its quotes. Returns what follows, NULL in a quote. */
static char *cut_word(char *at)
{
    char *end = at, quote = '\0';
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *end++ = *at;
    }
    at += *at != '\0';
    *end = '\0';
    return quote ? NULL : at;
}

/* Returns how many there are now, or -1 if a quote is left open. */
static int add_words(char **words, int count, char *at)
{
    while (at && *at) {
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (isspace((unsigned char)*at)) {
            at++;
        } else {
            words[count++] = at;
            at = cut_word(at);
        }
    }
    return at ? count : -1;
}

static bool append(void *list_pointer, size_t *count, const void *more, size_t more_count,
                   size_t size, size_t spare)
{
    void **list = list_pointer;
    char *longer = realloc(*list, (*count + more_count + spare + 1) * size);
    if (!longer)
        return false;
    memcpy(longer + *count * size, more, more_count * size);
    *list = longer;
    *count += more_count;
    return true;
}

/* As in any arguments, the operands have room for one more for each option. */
static bool append_arguments(struct arguments *all, const struct arguments *more)
{
    return append(&all->options, &all->option_count, more->options, more->option_count,
                  sizeof *all->options, 0) &&
           append(&all->jvm_flags, &all->jvm_flag_count, more->jvm_flags, more->jvm_flag_count,
                  sizeof *all->jvm_flags, 0) &&
           append(&all->operands, &all->operand_count, more->operands, more->operand_count,
                  sizeof *all->operands, all->option_count);
}

enum exit_status scenario_file_read(struct scenario_file *file, const char *path,
                                    const struct arguments *given)
{
    *file = (struct scenario_file){0};
    enum exit_status status = read_text(&file->text, path);
    if (status != EXIT_DONE)
        return status;
    file->words = calloc(strlen(file->text) / 2 + 3, sizeof *file->words);
    if (!file->words)
        return out_of_memory();
    file->words[0] = file->text; /* In the place of the command's name, which is not read. */
    int count = add_words(file->words, 1, file->text);
    if (count < 0)
        return usage_error(given->command, "%s has a quote that is never closed.", path);
    optind = 1;
    status = arguments_parse(&file->arguments, given->command, count, file->words);
    if (status != EXIT_DONE)
        return status;
    for (size_t i = 0; i < COUNT_OF(command_line_only); i++)
        if (option_value(&file->arguments, command_line_only[i]))
            return usage_error(given->command, "--%s belongs on the command line, not in %s.",
                               command_line_only[i], path);
    return append_arguments(&file->arguments, given) ? EXIT_DONE : out_of_memory();
}

void scenario_file_free(struct scenario_file *file)
{
    arguments_free(&file->arguments);
    free(file->words);
    free(file->text);
}
