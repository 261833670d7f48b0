#include "manual.h"

#include <stdlib.h>
#include <string.h>

/* Keeps roff from taking text for requests, and from prettifying what people will copy. */
static void put_roff(FILE *out, const char *text)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['`'] = "\\(ga",
        ['"'] = "\\(dq", ['~'] = "\\(ti", ['^'] = "\\(ha",
    };
    for (const char *at = text; *at; at++) {
        unsigned char c = (unsigned char)*at;
        if (c == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", out);
        if (c < 128 && escapes[c])
            fputs(escapes[c], out);
        else
            fputc(c, out);
    }
}

static void put_lines(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    put_roff(out, text);
    if (*text && text[strlen(text) - 1] != '\n')
        fputc('\n', out);
    fputs(after, out);
}

static void write_option(FILE *out, const struct option_spec *spec)
{
    fputs(".TP\n\\fB", out);
    if (spec->letter)
        fprintf(out, "\\-%c, ", spec->letter);
    fputs("\\-\\-", out);
    put_roff(out, spec->name);
    if (spec->value) {
        fputs(" \\fI", out);
        put_roff(out, spec->value);
    }
    put_lines(out, "\\fR\n", spec->help, "");
}

static void write_more_help(FILE *out, const struct command *command)
{
    char *text;
    size_t length;
    FILE *memory = open_memstream(&text, &length);
    if (!memory)
        abort();
    command->more_help(memory);
    fclose(memory);
    put_lines(out, ".PP\n.nf\n", text + strspn(text, "\n"), ".fi\n");
    free(text);
}

static void write_command(FILE *out, const struct command *command)
{
    fprintf(out, ".SS gclog %s ", command->name);
    put_lines(out, "", command->usage, "");
    put_lines(out, "", command->summary, "");
    if (command->details)
        put_lines(out, ".PP\n", command->details, "");
    for_each_option(out, command, write_option);
    if (command->more_help)
        write_more_help(out, command);
    put_lines(out, ".PP\nExamples:\n.RS\n.EX\n", command->examples, ".EE\n.RE\n");
}

void write_man_page(FILE *out)
{
    fprintf(out, ".TH GCLOG 1 \"\" \"gclog %s\" \"User Commands\"\n.nh\n.ad l\n", gclog_version());
    fputs(".SH NAME\n"
          "gclog \\- read, analyze and generate JVM garbage collection logs\n"
          ".SH SYNOPSIS\n"
          "\\fBgclog\\fR [\\fICOMMAND\\fR] [\\fIOPTION\\fR...] \\fIINPUT\\fR...\n",
          out);
    put_lines(out, ".SH DESCRIPTION\n", general_help, "");
    fputs(".SH COMMANDS\n", out);
    for (const struct command *const *command = commands; *command; command++)
        write_command(out, *command);
    fputs(".SH ENVIRONMENT\n"
          ".TP\n.B NO_COLOR\nIf set, output has no colour, even on a terminal.\n"
          ".SH SEE ALSO\n"
          ".BR java (1),\n.BR sqlite3 (1),\n"
          "and the manual in \\fIshare/doc/gclog\\fR under the installation prefix.\n"
          "Start there with \\fIdocs/guide.md\\fR.\n",
          out);
}
