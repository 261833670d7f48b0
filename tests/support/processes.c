#include "support/processes.h"

#include <sqlite3.h>

void assert_succeeds(struct outcome outcome)
{
    if (outcome.status != 0)
        fail_msg("exit %d: %s%s", outcome.status, outcome.out, outcome.err);
    outcome_free(&outcome);
}

void assert_refused(struct outcome outcome, const char *message)
{
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, 1);
    outcome_free(&outcome);
}

void run_sql(const char *path, const char *sql)
{
    sqlite3 *sqlite;
    assert_int_equal(sqlite3_open(path, &sqlite), SQLITE_OK);
    assert_int_equal(sqlite3_exec(sqlite, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(sqlite);
}

void assert_at_rest(const char *path)
{
    struct outcome outcome = shell("echo %s* $(od -An -tu1 -j18 -N2 %s)", path, path);
    char expected[256];
    snprintf(expected, sizeof expected, "%s 1 1\n", path);
    assert_string_equal(outcome.out, expected);
    outcome_free(&outcome);
}
