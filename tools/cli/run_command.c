#include "command.h"
#include "messages.h"
#include "running_jvm.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Jansson goes on with a NULL, which a writer would show as a value that is not known. */
static atomic_bool json_failed;

static void *allocate_for_json(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        json_failed = true;
    return memory;
}

enum exit_status unless_json_failed(enum exit_status status)
{
    return json_failed && status != EXIT_FAILED ? out_of_memory() : status;
}

const struct command *command_named(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static enum exit_status run_on_inputs(struct arguments *arguments)
{
    enum exit_status status = find_running_jvms(arguments);
    if (status == EXIT_DONE)
        status = arguments->command->run(arguments);
    if (status == EXIT_FAILED)
        hint_at_pid(arguments);
    return status;
}

enum exit_status run_command(const struct command *command, int count, char **words)
{
    json_failed = false;
    json_set_alloc_funcs(allocate_for_json, free);
    struct arguments arguments;
    enum exit_status status = arguments_parse(&arguments, command, count, words);
    if (status == EXIT_DONE && option_value(&arguments, "help"))
        print_help(stdout, command);
    else if (status == EXIT_DONE)
        status = run_on_inputs(&arguments);
    arguments_free(&arguments);
    return unless_json_failed(status);
}
