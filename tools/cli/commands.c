#include "command.h"

/* clang-format off */
extern const struct command ingest_command;
extern const struct command sql_command;
extern const struct command generate_command;

/* The first is the default. */
const struct command *const commands[] = {
    &ingest_command,
    &sql_command,
    &generate_command,
    NULL,
};
/* clang-format on */
