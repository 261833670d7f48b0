/* The man page and the shells' completion, written at build time from the commands' own tables. */
#ifndef MANUAL_MANUAL_H
#define MANUAL_MANUAL_H

#include "command.h"

void write_man_page(FILE *out);
void write_bash_completion(FILE *out);
void write_zsh_completion(FILE *out);

void for_each_option(FILE *out, const struct command *command,
                     void (*write)(FILE *out, const struct option_spec *spec));

#endif
