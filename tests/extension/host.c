/*
 * A program that uses the extension, for the tests. It is built twice: with the system's SQLite,
 * and with a copy of its own.
 *
 *     host DATABASE STEP...
 *
 * A step is SQL, whose rows are printed, or "!" and a shell command. The first failure ends it.
 */
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static int print_row(void *context, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "-", i + 1 < count ? '|' : '\n');
    return fflush(stdout);
}

int main(int count, char **words)
{
    sqlite3 *sqlite;
    char *message = NULL;
    int failed = sqlite3_open(words[1], &sqlite) || sqlite3_busy_timeout(sqlite, 60000) ||
                 sqlite3_enable_load_extension(sqlite, 1) ||
                 sqlite3_load_extension(sqlite, GCLOG_EXTENSION_FILE, NULL, &message);
    for (int i = 2; i < count && !failed; i++)
        failed = words[i][0] == '!' ? system(words[i] + 1)
                                    : sqlite3_exec(sqlite, words[i], print_row, NULL, &message);
    if (failed)
        fprintf(stderr, "%s\n", message ? message : "a step failed");
    sqlite3_free(message);
    sqlite3_close(sqlite);
    return failed != 0;
}
