#include "command.h"

/* clang-format off */
extern const struct command oom_command;
extern const struct command why_command;
extern const struct command pauses_command;
extern const struct command promotion_command;
extern const struct command humongous_command;
extern const struct command classes_command;
extern const struct command check_command;
extern const struct command compare_command;
extern const struct command flags_command;
extern const struct command watch_command;
extern const struct command ingest_command;
extern const struct command sql_command;
extern const struct command export_command;
extern const struct command generate_command;
extern const struct command whatif_command;

const struct command *const commands[] = {
    &report_command,
    &oom_command,
    &why_command,
    &pauses_command,
    &promotion_command,
    &humongous_command,
    &classes_command,
    &check_command,
    &compare_command,
    &flags_command,
    &watch_command,
    &ingest_command,
    &sql_command,
    &export_command,
    &generate_command,
    &whatif_command,
    NULL,
};
/* clang-format on */
