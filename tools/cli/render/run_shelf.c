#include "render/run_shelf.h"

#include "render/values.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#define TICKET_KEY "shelved"

enum {
    RUNS_IN_MEMORY = 50
};

static struct {
    size_t run_count;
    sqlite3 *sqlite;
    sqlite3_stmt *put, *get;
    const char *failure;
} shelf;

static bool succeeds(int code)
{
    if (code != SQLITE_OK && code != SQLITE_DONE && code != SQLITE_ROW)
        shelf.failure = sqlite3_errstr(code);
    return !shelf.failure;
}

static bool open_shelf(void)
{
    return succeeds(sqlite3_open("", &shelf.sqlite)) &&
           succeeds(sqlite3_exec(shelf.sqlite,
                                 "PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE runs (json)", NULL,
                                 NULL, NULL)) &&
           succeeds(sqlite3_prepare_v2(shelf.sqlite, "INSERT INTO runs VALUES (?)", -1, &shelf.put,
                                       NULL)) &&
           succeeds(sqlite3_prepare_v2(shelf.sqlite, "SELECT json FROM runs WHERE rowid = ?", -1,
                                       &shelf.get, NULL));
}

static bool put_on_shelf(json_t *run)
{
    if (!shelf.sqlite && !open_shelf())
        return false;
    char *text = json_dumps(run, JSON_COMPACT);
    if (!text)
        return false;
    sqlite3_bind_text(shelf.put, 1, text, -1, free);
    sqlite3_step(shelf.put);
    return succeeds(sqlite3_reset(shelf.put));
}

json_t *shelve_run(void *context, json_t *run)
{
    (void)context;
    if (++shelf.run_count <= RUNS_IN_MEMORY)
        return run;
    json_t *ticket = NULL;
    if (put_on_shelf(run))
        ticket = json_pack("{sI sO sO}", TICKET_KEY, sqlite3_last_insert_rowid(shelf.sqlite),
                           "service", json_object_get(run, "service"), "severity",
                           json_object_get(run, "severity"));
    json_decref(run);
    return ticket;
}

const char *shelf_failure(void)
{
    return shelf.failure;
}

void close_shelf(void)
{
    sqlite3_finalize(shelf.put);
    sqlite3_finalize(shelf.get);
    sqlite3_close(shelf.sqlite);
    memset(&shelf, 0, sizeof shelf);
}

json_t *run_in_full(json_t *entry)
{
    json_t *ticket = json_object_get(entry, TICKET_KEY), *run = NULL;
    if (!ticket)
        return json_incref(entry);
    sqlite3_bind_int64(shelf.get, 1, json_integer_value(ticket));
    if (succeeds(sqlite3_step(shelf.get))) {
        run = json_loads((const char *)sqlite3_column_text(shelf.get, 0), JSON_ALLOW_NUL, NULL);
        if (json_object_set(run, "urgency", json_object_get(entry, "urgency")) != 0)
            succeeds(SQLITE_NOMEM);
    }
    sqlite3_reset(shelf.get);
    return run;
}

json_t *next_run(json_t *runs, size_t place, json_t *last)
{
    json_decref(last);
    return run_in_full(json_array_get(runs, place));
}

/* Writes a document piece by piece, as Jansson would the whole. */
struct nested_dump {
    json_dump_callback_t put;
    void *context;
    size_t flags;
    int indent, depth;
};

static int put_indented(const char *text, size_t length, void *context)
{
    const struct nested_dump *dump = context;
    dump->put(text, length, dump->context);
    for (int i = 0; length == 1 && *text == '\n' && i < dump->depth * dump->indent; i++)
        dump->put(" ", 1, dump->context);
    return 0;
}

/* Goes that many levels in or out, and on to a new line. */
static void put_break(struct nested_dump *dump, const char *before, int levels)
{
    put_indented(before, strlen(before), dump);
    dump->depth += levels;
    if (dump->indent > 0)
        put_indented("\n", 1, dump);
}

static void dump_runs(struct nested_dump *dump, json_t *runs)
{
    size_t i;
    json_t *run;
    EACH_FULL_RUN (runs, i, run) {
        put_break(dump, i == 0 ? "[" : ",", i == 0);
        json_dump_callback(run, put_indented, dump, dump->flags);
    }
    put_break(dump, "", -1);
    put_indented("]", 1, dump);
}

void dump_report(json_t *document, json_dump_callback_t put, void *context, int indent)
{
    /* Escaping all that is not ASCII keeps a log's control characters from a terminal. */
    size_t flags = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(JSON_DIGITS) |
                   (indent > 0 ? JSON_INDENT((size_t)indent) : JSON_COMPACT);
    if (!shelf.sqlite) {
        json_dump_callback(document, put, context, flags);
        return;
    }
    struct nested_dump dump = {put, context, flags, indent};
    const char *key;
    json_t *value;
    json_object_foreach (document, key, value) {
        put_break(&dump, dump.depth == 0 ? "{" : ",", dump.depth == 0);
        put("\"", 1, context);
        put(key, strlen(key), context);
        put("\": ", indent > 0 ? 3 : 2, context);
        if (strcmp(key, "runs") == 0)
            dump_runs(&dump, value);
        else
            json_dump_callback(value, put_indented, &dump, flags);
    }
    put_break(&dump, "", -1);
    put("}", 1, context);
}
