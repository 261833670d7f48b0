/* --help, written from the commands' own tables. */
#include "command.h"

#include <string.h>

enum {
    HELP_COLUMN = 28
};

const char general_help[] =
    "An INPUT is a log, a folder, an archive, - for standard input, or a gclog database.\n"
    "In its place, --pid PID takes the logs that a running JVM writes.\n"
    "Without a command, gclog reports. 'gclog COMMAND --help' has options and examples.\n"
    "Exit status: 0 done, 1 failed or a check not met, 2 wrong usage.\n";

static void print_indented(FILE *out, const char *text, int first_indent, int indent)
{
    for (int spaces = first_indent; *text; spaces = indent) {
        int length = (int)strcspn(text, "\n");
        fprintf(out, "%*s%.*s\n", spaces, "", length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_option(FILE *out, const struct option_spec *spec)
{
    int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
    width += fprintf(out, "--%s %s", spec->name, spec->value ? spec->value : "");
    if (width >= HELP_COLUMN) {
        fputc('\n', out);
        width = 0;
    }
    print_indented(out, spec->help, HELP_COLUMN - width, HELP_COLUMN);
}

void print_help(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: gclog %s %s\n\n%s\n", command->name, command->usage, command->summary);
    if (command->details)
        fprintf(out, "\n%s\n", command->details);
    if (command->options[0])
        fputs("\nOptions:\n", out);
    for (size_t group = 0; group < MAX_OPTION_GROUPS && command->options[group]; group++)
        for (const struct option_spec *spec = command->options[group]; spec->name; spec++)
            print_option(out, spec);
    if (command->more_help)
        command->more_help(out);
    fputs("\nExamples:\n", out);
    print_indented(out, command->examples, 2, 2);
}

void print_overview(FILE *out)
{
    fputs("gclog reads JVM garbage collection logs: is it leaking, and how long do we have?\n\n"
          "Usage: gclog [COMMAND] [OPTION...] INPUT...\n\nCommands:\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fprintf(out, "\n%s\n", general_help);
    fputs("Examples:\n"
          "  gclog gc.log\n"
          "  gclog --pid 4411\n"
          "  gclog oom logs.zip\n"
          "  gclog sql 'SELECT kind, max(duration_ms) FROM pauses GROUP BY kind' gc.log\n",
          out);
}
