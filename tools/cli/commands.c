#include "command.h"

/* clang-format off */

/* The first is the default. */
const struct command *const commands[] = {
    NULL,
};
/* clang-format on */
