#include "command.h"

/* clang-format off */
extern const struct command generate_command;

/* The first is the default. */
const struct command *const commands[] = {
    &generate_command,
    NULL,
};
/* clang-format on */
