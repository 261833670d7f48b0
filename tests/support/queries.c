#include "support/queries.h"

#include "input/files/source.h"

#include <sqlite3.h>

static int put_row(void *out, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%c", values[i] ? values[i] : "-", i + 1 < count ? '|' : '\n');
    return 0;
}

char *answer_on(const char *input, const char *query)
{
    gclog_db *db;
    gclog_error error;
    if (gclog_db_load(&db, &input, 1, NULL, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (sqlite3_exec(gclog_db_sqlite(db), query, put_row, out, NULL) != SQLITE_OK)
        fail_msg("%s", sqlite3_errmsg(gclog_db_sqlite(db)));
    fclose(out);
    gclog_db_close(db);
    return text;
}

void ingest_into(const char *path, const char *input)
{
    gclog_db *db;
    gclog_error error;
    if (gclog_db_open(&db, path, &error) != GCLOG_OK ||
        gclog_ingest(db, &input, 1, NULL, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    gclog_db_close(db);
}

static gclog_status copy_source(void *out, struct source *source, gclog_error *error)
{
    const char *bytes;
    size_t length;
    gclog_status status;
    while ((status = source_read(source, &bytes, &length, error)) == GCLOG_OK && length > 0)
        fwrite(bytes, 1, length, out);
    return status;
}

char *fixture_text(const char *path, size_t *length)
{
    char *text = NULL;
    FILE *out = open_memstream(&text, length);
    struct source_visitor visitor = {.context = out, .visit = copy_source};
    assert_int_equal(source_walk(&path, 1, &visitor, NULL), GCLOG_OK);
    fclose(out);
    return text;
}
