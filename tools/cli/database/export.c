/* gclog export */
#include "database/rows.h"
#include "inputs.h"
#include "messages.h"
#include "output.h"
#include "running_jvm.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/*
 * The query for one view, in which the run's key takes the place of its number. Where a user may
 * have taken a view's name, it has a twin.
 */
#define EXPORT_QUERY                                                                               \
    "WITH source(view, run_column) AS (SELECT coalesce("                                           \
    "    (SELECT name FROM sqlite_schema WHERE name = 'raw_' || ?1), ?1),"                         \
    "    iif(?1 = 'runs', 'id', 'run_id'))"                                                        \
    " SELECT format('SELECT r.key AS run_key, %s FROM \"%w\" t CROSS JOIN runs r ON r.id = t.%s'," \
    "    group_concat(format('t.\"%w\"', name), ', '), view, run_column)"                          \
    " FROM source, pragma_table_info(view)"                                                        \
    " WHERE name <> run_column AND NOT (?1 = 'runs' AND name = 'key')"

static const char *const format_names[] = {"csv", "jsonl", NULL};
static const enum row_format formats[] = {ROWS_CSV, ROWS_JSON_LINES};

struct export_job {
    const struct arguments *arguments;
    sqlite3 *sqlite;
    int format;
    const char *folder; /* NULL for standard output. */
};

static enum exit_status prepare_rows(sqlite3_stmt **rows, const struct export_job *job,
                                     const char *table)
{
    sqlite3_stmt *maker;
    bool made = sqlite3_prepare_v2(job->sqlite, EXPORT_QUERY, -1, &maker, NULL) == SQLITE_OK &&
                sqlite3_bind_text(maker, 1, table, -1, SQLITE_STATIC) == SQLITE_OK &&
                sqlite3_step(maker) == SQLITE_ROW &&
                sqlite3_prepare_v2(job->sqlite, (const char *)sqlite3_column_text(maker, 0), -1,
                                   rows, NULL) == SQLITE_OK;
    enum exit_status status = made ? EXIT_DONE : sql_failure(job->sqlite);
    sqlite3_finalize(maker);
    return status;
}

static enum exit_status export_table(const struct export_job *job, const char *table)
{
    char *path = NULL;
    if (job->folder &&
        !(path = sqlite3_mprintf("%s/%s.%s", job->folder, table, format_names[job->format])))
        return out_of_memory();
    sqlite3_stmt *rows = NULL;
    enum exit_status status = prepare_rows(&rows, job, table);
    if (status == EXIT_DONE)
        status = write_rows_to(job->arguments, path, rows, formats[job->format]);
    sqlite3_finalize(rows);
    sqlite3_free(path);
    return status;
}

static bool is_listed(sqlite3_stmt *tables, const char *name)
{
    bool found = false;
    while (!found && sqlite3_step(tables) == SQLITE_ROW)
        found = strcmp((const char *)sqlite3_column_text(tables, 0), name) == 0;
    sqlite3_reset(tables);
    return found;
}

/* With the folders above it. */
static bool make_folder(const char *path)
{
    if (mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST)
        return true;
    char *copy = errno == ENOENT && strchr(path, '/') ? strdup(path) : NULL;
    bool made = copy && make_folder(dirname(copy)) && mkdir(path, ACCESSPERMS) == 0;
    free(copy);
    return made;
}

static enum exit_status export_tables(const struct export_job *job, sqlite3_stmt *tables,
                                      const char *only)
{
    if (job->folder && !make_folder(job->folder))
        return file_failure(job->folder);
    if (only)
        return export_table(job, only);
    enum exit_status status = EXIT_DONE;
    while (status == EXIT_DONE && sqlite3_step(tables) == SQLITE_ROW)
        status = export_table(job, (const char *)sqlite3_column_text(tables, 0));
    return status;
}

static enum exit_status export_inputs(const struct arguments *arguments, sqlite3_stmt *tables)
{
    struct export_job job = {arguments, .folder = option_value(arguments, "output")};
    const char *only = option_value(arguments, "table");
    if (!option_choice(arguments, "format", format_names, &job.format))
        return EXIT_USAGE;
    if (job.folder && strcmp(job.folder, "-") == 0)
        job.folder = NULL;
    if (!job.folder && !only)
        return usage_error(arguments->command,
                           "export needs -o DIR for every table, or --table NAME for one.");
    if (only && !is_listed(tables, only))
        return usage_error(arguments->command,
                           "there is no table '%s'; 'gclog sql --help' lists them.", only);
    gclog_db *db;
    enum exit_status status =
        load_inputs(&db, arguments->command, arguments->operands, arguments->operand_count);
    if (status == EXIT_DONE) {
        job.sqlite = gclog_db_sqlite(db);
        status = export_tables(&job, tables, only);
    }
    gclog_db_close(db);
    return status;
}

/* The names come from an empty database: they become paths, and an input may be anyone's. */
static enum exit_status run(const struct arguments *arguments)
{
    gclog_db *empty;
    gclog_error error;
    enum exit_status status = exit_for(gclog_db_load(&empty, NULL, 0, NULL, &error), &error);
    if (status != EXIT_DONE)
        return status;
    sqlite3 *sqlite = gclog_db_sqlite(empty);
    sqlite3_stmt *tables;
    status = sqlite3_prepare_v2(sqlite, GCLOG_VIEWS_QUERY, -1, &tables, NULL) == SQLITE_OK
                 ? export_inputs(arguments, tables)
                 : sql_failure(sqlite);
    sqlite3_finalize(tables);
    gclog_db_close(empty);
    return status;
}

static const struct option_spec options[] = {
    {"output", 'o', "DIR", "Write one file for each table there"},
    FORCE_OPTION,
    {"table", 0, "NAME", "Only this table; without -o, to standard output"},
    FORMAT_OPTION("csv", "jsonl"),
    PID_OPTION,
    {0},
};

const struct command export_command = {
    .name = "export",
    .summary = "Write the tables as CSV or JSON Lines, for a warehouse",
    .usage = "-o DIR [OPTION...] INPUT...",
    .details = "Every row starts with run_key, which names its JVM and is the same on whichever\n"
               "machine the log is read. So the exports of a fleet can be loaded side by side.",
    .examples = "gclog export -o tables /var/log/orders\n"
                "gclog export --table pauses --format jsonl gc.db | gzip >pauses.jsonl.gz",
    .options = {options},
    .run = run,
};
