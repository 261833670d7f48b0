#include "manual.h"

#include <string.h>

/* An option's value shows what it takes: "text|json", or a name such as FILE or SIZE. */
static bool takes_choice(const struct option_spec *spec)
{
    return strchr(spec->value, '|');
}

static bool takes_path(const struct option_spec *spec)
{
    static const char *const names[] = {"FILE", "DB", "LOG", "DIR", "INPUT", NULL};
    for (const char *const *name = names; *name; name++)
        if (strcmp(spec->value, *name) == 0)
            return true;
    return false;
}

static void put_choices(FILE *out, const struct option_spec *spec)
{
    for (const char *at = spec->value; *at; at++)
        fputc(*at == '|' ? ' ' : *at, out);
}

/* The default command comes last, as it also answers when no command is named. */
static void write_cases(FILE *out, void (*write)(FILE *out, const struct command *command))
{
    for (const struct command *const *command = commands + 1; *command; command++) {
        fprintf(out, "    %s)\n", (*command)->name);
        write(out, *command);
    }
    fputs("    *)\n", out);
    write(out, commands[0]);
    fputs("    esac\n", out);
}

static void write_bash_name(FILE *out, const struct option_spec *spec)
{
    fprintf(out, " --%s", spec->name);
}

static void write_bash_value(FILE *out, const struct option_spec *spec)
{
    if (!spec->value || takes_path(spec))
        return;
    fprintf(out, "        --%s", spec->name);
    if (spec->letter)
        fprintf(out, " | -%c", spec->letter);
    fputs(") compopt +o default; words='", out);
    if (takes_choice(spec))
        put_choices(out, spec);
    fputs("' ;;\n", out);
}

static void write_bash_command(FILE *out, const struct command *command)
{
    fputs("        options='", out);
    for_each_option(out, command, write_bash_name);
    fputs("'\n        case $previous in\n", out);
    for_each_option(out, command, write_bash_value);
    fputs("        esac ;;\n", out);
}

void write_bash_completion(FILE *out)
{
    fputs("# shellcheck shell=bash\n"
          "_gclog() {\n"
          "    local current=$2 previous=$3 options words=\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case ${COMP_WORDS[1]} in\n",
          out);
    write_cases(out, write_bash_command);
    fputs("    if [[ $current == -* ]]; then\n"
          "        words=$options\n"
          "        ((COMP_CWORD == 1)) && words+=' --version'\n"
          "    elif ((COMP_CWORD == 1)); then\n"
          "        words='",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, " %s", (*command)->name);
    fputs("'\n"
          "    fi\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
          "    if ((COMP_CWORD == 1)); then\n"
          "        compopt -o filenames\n"
          "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$current\")\n"
          "    fi\n"
          "}\n"
          "complete -o default -F _gclog gclog\n",
          out);
}

/* On one line, inside single quotes, and inside one of the fields of _arguments. */
static void put_zsh_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("[]:\\", *text))
            fputc('\\', out);
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fputc(*text == '\n' ? ' ' : *text, out);
    }
}

static void write_zsh_option(FILE *out, const struct option_spec *spec)
{
    /* The star lets an option be given again. */
    if (spec->letter)
        fprintf(out, "            '*'{-%c%s,--%s%s}'[", spec->letter, spec->value ? "+" : "",
                spec->name, spec->value ? "=" : "");
    else
        fprintf(out, "            '*--%s%s[", spec->name, spec->value ? "=" : "");
    put_zsh_text(out, spec->help);
    fputc(']', out);
    if (spec->value) {
        fputc(':', out);
        put_zsh_text(out, spec->value);
        fputs(takes_path(spec) ? ":_files" : takes_choice(spec) ? ":" : ": ", out);
    }
    if (spec->value && takes_choice(spec)) {
        fputc('(', out);
        put_choices(out, spec);
        fputc(')', out);
    }
    fputs("' \\\n", out);
}

static void write_zsh_command(FILE *out, const struct command *command)
{
    fputs("        _arguments \\\n", out);
    for_each_option(out, command, write_zsh_option);
    fputs("            '*:input:_files' ;;\n", out);
}

void write_zsh_completion(FILE *out)
{
    fputs("#compdef gclog\nlocal -a subcommands=(\n", out);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(out, "    '%s:", (*command)->name);
        put_zsh_text(out, (*command)->summary);
        fputs("'\n", out);
    }
    fputs(")\n(( CURRENT == 2 )) && _describe command subcommands\ncase $words[2] in\n", out);
    write_cases(out, write_zsh_command);
}
