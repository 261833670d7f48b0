/* gclog sql */
#include "database/rows.h"
#include "inputs.h"
#include "messages.h"
#include "output.h"
#include "running_jvm.h"

#include <gclog/analyze.h>

#include <unistd.h>

/* A query may read the database, and nothing else. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view)
{
    (void)context, (void)database, (void)view;
    if (action == SQLITE_ATTACH || action == SQLITE_TRANSACTION)
        return SQLITE_DENY;
    if (action == SQLITE_PRAGMA && second && sqlite3_strlike("%info", first, 0) != 0)
        return SQLITE_DENY;
    return SQLITE_OK;
}

static enum exit_status refuse_change(const struct arguments *arguments)
{
    return usage_error(arguments->command,
                       "sql only reads; use the sqlite3 shell to change a database.");
}

static enum exit_status query_error(const struct arguments *arguments, sqlite3 *sqlite)
{
    if (sqlite3_errcode(sqlite) == SQLITE_AUTH)
        return refuse_change(arguments);
    return usage_error(arguments->command, "%s", sqlite3_errmsg(sqlite));
}

static enum exit_status prepare(sqlite3_stmt **query, const struct arguments *arguments,
                                sqlite3 *sqlite)
{
    const char *rest;
    sqlite3_stmt *second = NULL;
    sqlite3_set_authorizer(sqlite, authorize, NULL);
    if (sqlite3_prepare_v2(sqlite, arguments->operands[0], -1, query, &rest) != SQLITE_OK ||
        sqlite3_prepare_v2(sqlite, rest, -1, &second, NULL) != SQLITE_OK)
        return query_error(arguments, sqlite);
    sqlite3_finalize(second);
    if (!*query || second)
        return usage_error(arguments->command, "sql takes exactly one statement.");
    if (!sqlite3_stmt_readonly(*query))
        return refuse_change(arguments);
    return EXIT_DONE;
}

static enum exit_status run(const struct arguments *arguments)
{
    static const char *const formats[] = {[ROWS_TEXT] = "text",
                                          [ROWS_JSON] = "json",
                                          [ROWS_CSV] = "csv",
                                          [ROWS_JSON_LINES] = "jsonl",
                                          NULL};
    int format = ROWS_TEXT;
    if (!option_choice(arguments, "format", formats, &format))
        return EXIT_USAGE;
    if (arguments->operand_count < 2)
        return usage_error(arguments->command, "sql needs a query, and then a log or a database.");
    if (access(arguments->operands[0], F_OK) == 0)
        return usage_error(arguments->command, "sql takes the query first, and then %s.",
                           arguments->operands[0]);
    gclog_db *db;
    sqlite3_stmt *query = NULL;
    enum exit_status status =
        load_inputs(&db, arguments->command, arguments->operands + 1, arguments->operand_count - 1);
    gclog_error error;
    if (status == EXIT_DONE)
        status = exit_for(gclog_db_add_report_tables(db, &error), &error);
    if (status == EXIT_DONE)
        status = prepare(&query, arguments, gclog_db_sqlite(db));
    if (status == EXIT_DONE)
        status = write_rows_to(arguments, option_value(arguments, "output"), query,
                               (enum row_format)format);
    sqlite3_finalize(query);
    gclog_db_close(db);
    return status;
}

static const struct option_spec options[] = {
    FORMAT_OPTION("text", "json|jsonl|csv"), OUTPUT_OPTION, FORCE_OPTION, PID_OPTION, {0},
};

const struct command sql_command = {
    .name = "sql",
    .summary = "Ask anything else, in SQL",
    .usage = "[OPTION...] QUERY INPUT...",
    .details =
        "The tables are runs, log_files, collections, pauses, phases, subphases, ages, promotion,\n"
        "cycles, concurrent_phases, safepoints, stalls, notices, samples, settings,\n"
        "class_histograms and unrecognized_lines. What the report concludes is in verdicts,\n"
        "findings and causes. percentile(value, p) is exact. To find a time that a log or a "
        "report\n"
        "prints, use the column local_time. Nothing is changed.",
    .examples = "gclog sql 'SELECT kind, count(*), percentile(duration_ms, 99) FROM pauses GROUP "
                "BY 1' gc.log\n"
                "gclog sql --format csv 'SELECT * FROM pauses' gc.db\n"
                "gclog sql 'PRAGMA table_info(pauses)' gc.log",
    .options = {options},
    .run = run,
};
