#include "manual.h"

#include "output.h"

#include <stdlib.h>

void for_each_option(FILE *out, const struct command *command,
                     void (*write)(FILE *out, const struct option_spec *spec))
{
    for (size_t group = 0; group < MAX_OPTION_GROUPS && command->options[group]; group++)
        for (const struct option_spec *spec = command->options[group]; spec->name; spec++)
            write(out, spec);
    write(out, &(struct option_spec){.name = "help", .letter = 'h', .help = "Show the help."});
}

static bool write_to(const char *path, void (*write)(FILE *out))
{
    FILE *out = fopen(path, "w");
    if (!out) {
        perror(path);
        return false;
    }
    write(out);
    return output_close(out, path, EXIT_DONE) == EXIT_DONE;
}

int main(int count, char **words)
{
    if (count != 4) {
        fputs("Usage: write_manual MAN-FILE BASH-FILE ZSH-FILE\n", stderr);
        return EXIT_USAGE;
    }
    bool written = write_to(words[1], write_man_page) &&
                   write_to(words[2], write_bash_completion) &&
                   write_to(words[3], write_zsh_completion);
    return written ? EXIT_DONE : EXIT_FAILED;
}
