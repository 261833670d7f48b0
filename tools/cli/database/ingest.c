/* gclog ingest */
#include "escape.h"
#include "inputs.h"
#include "messages.h"
#include "running_jvm.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

static bool not_interrupted(void *context)
{
    (void)context;
    return !interrupted;
}

/* The first signal ends the round in hand and stores it. A second one ends the program. */
static void stop_cleanly_on_signals(void)
{
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static gclog_status tell_contents(gclog_db *db, const char *path, gclog_error *error)
{
    const gclog_run *runs;
    size_t count;
    gclog_input_totals totals;
    gclog_status status = gclog_db_runs(&runs, &count, db, error);
    if (status != GCLOG_OK || (status = gclog_db_input_totals(&totals, db, error)) != GCLOG_OK)
        return status;
    put_safe(stdout, path);
    printf(" holds %zu run%s, from %" PRId64 " lines in %" PRId64 " file%s.\n", count,
           count == 1 ? "" : "s", totals.lines, totals.files, totals.files == 1 ? "" : "s");
    if (totals.unrecognized_lines > 0)
        say("lines not recognized: %" PRId64 ". The table unrecognized_lines lists them.",
            totals.unrecognized_lines);
    return GCLOG_OK;
}

static gclog_status add_inputs(gclog_db *db, const struct arguments *arguments, gclog_error *error)
{
    struct progress_bar bar;
    gclog_ingest_options options = progress_options(&bar);
    if (option_value(arguments, "follow")) {
        options.progress = NULL;
        stop_cleanly_on_signals();
        return gclog_follow(db, arguments->operands, arguments->operand_count, &options,
                            not_interrupted, NULL, error);
    }
    gclog_status status =
        gclog_ingest(db, arguments->operands, arguments->operand_count, &options, error);
    progress_clear(&bar);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *path = option_value(arguments, "output");
    if (!path || !path[0] || strcmp(path, "-") == 0)
        return usage_error(arguments->command, "ingest needs a database to write: -o gc.db");
    if (arguments->operand_count == 0)
        return usage_error(arguments->command,
                           "ingest needs a log, a folder or an archive to read.");
    /* Past a file size limit a write then fails, and is rolled back, rather than kill us. */
    signal(SIGXFSZ, SIG_IGN);
    gclog_db *db;
    gclog_error error;
    gclog_status status = gclog_db_open(&db, path, &error);
    if (status == GCLOG_OK)
        status = add_inputs(db, arguments, &error);
    if (status == GCLOG_OK)
        status = tell_contents(db, path, &error);
    gclog_db_close(db);
    return exit_for(status, &error);
}

static const struct option_spec options[] = {
    {"output", 'o', "DB", "The database. It is created if it is missing"},
    {"follow", 'f', NULL, "Keep adding lines as they are written, until Ctrl-C"},
    PID_OPTION,
    {0},
};

const struct command ingest_command = {
    .name = "ingest",
    .summary = "Add logs to a SQLite database",
    .usage = "-o DB [OPTION...] INPUT...",
    .details =
        "It is safe to repeat: a log that is already there, also renamed, compressed, grown or\n"
        "rotated, adds only what is new. Every command takes the database in place of a log.",
    .examples = "gclog ingest -o gc.db logs/\n"
                "gclog ingest -o gc.db --follow /var/log/app/gc.log\n"
                "kubectl logs -f orders | gclog ingest -o gc.db --follow -",
    .options = {options},
    .run = run,
};
