/* Chooses the command and runs it. */
#include "messages.h"

#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

/* A first word that is no command is an input for `report`, unless it looks like a slip. */
static const struct command *mistyped_command(const char *word)
{
    if (word[0] == '-' || access(word, F_OK) == 0)
        return NULL;
    for (const struct command *const *command = commands; *command; command++)
        if (resembles(word, (*command)->name))
            return *command;
    return NULL;
}

static enum exit_status dispatch(int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *first = words[1];
    const struct command *command;
    if (strcmp(first, "--version") == 0) {
        printf("gclog %s\n", gclog_version());
        return EXIT_DONE;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        if (count > 2 && (command = command_named(words[2])))
            print_help(stdout, command);
        else
            print_overview(stdout);
        return EXIT_DONE;
    }
    if ((command = command_named(first)))
        return run_command(command, count - 1, words + 1);
    if ((command = mistyped_command(first)))
        return usage_error(NULL, "'%s' is neither a command nor a file. Did you mean '%s'?", first,
                           command->name);
    return run_command(&report_command, count, words);
}

int main(int count, char **words)
{
    /* Counting its memory makes SQLite take a lock for every allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    enum exit_status status = dispatch(count, words);
    if (fflush(stdout) != 0 || ferror(stdout))
        return (int)file_failure("standard output");
    return (int)status;
}
