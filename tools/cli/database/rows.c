#include "database/rows.h"

#include "database/number_text.h"
#include "escape.h"
#include "messages.h"
#include "output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A table's columns are as wide as its first rows need, so that it need not be held whole. */
    MEASURED_ROWS = 1000
};

static const char *text_of(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return text ? text : "";
}

static bool is_number(int type)
{
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

/* What stands before each value of a row, each piece followed by a NUL. NULL without memory. */
static char *json_keys_of(sqlite3_stmt *query)
{
    char *keys = NULL;
    size_t length;
    FILE *text = open_memstream(&keys, &length);
    for (int i = 0; text && i < sqlite3_column_count(query); i++) {
        fputc(i == 0 ? '{' : ',', text);
        put_json_text(text, sqlite3_column_name(query, i));
        fwrite(":", 1, sizeof ":", text);
    }
    bool failed = !text || ferror(text);
    if ((text && fclose(text) != 0) || failed) {
        free(keys);
        return NULL;
    }
    return keys;
}

static void put_json_row(FILE *out, sqlite3_stmt *query, const char *key)
{
    for (int i = 0, count = sqlite3_column_count(query); i < count; i++) {
        sqlite3_value *value = sqlite3_column_value(query, i);
        int type = sqlite3_value_type(value);
        size_t length = strlen(key);
        fwrite_unlocked(key, 1, length, out);
        key += length + 1;
        if (type == SQLITE_NULL || (type == SQLITE_FLOAT && isinf(sqlite3_value_double(value))))
            fputs_unlocked("null", out);
        else if (is_number(type))
            put_sql_number(out, value, type);
        else
            put_json_text(out, text_of(value));
    }
    putc_unlocked('}', out);
}

static bool write_json(FILE *out, sqlite3_stmt *query, bool as_array)
{
    char *keys = json_keys_of(query);
    if (!keys)
        return false;
    size_t count = 0;
    for (; !ferror(out) && sqlite3_step(query) == SQLITE_ROW; count++) {
        if (as_array)
            fputs(count == 0 ? "[" : ",\n", out);
        put_json_row(out, query, keys);
        if (!as_array)
            putc_unlocked('\n', out);
    }
    if (as_array)
        fputs(count == 0 ? "[]\n" : "]\n", out);
    free(keys);
    return true;
}

static void write_csv(FILE *out, sqlite3_stmt *query)
{
    int columns = sqlite3_column_count(query);
    for (int i = 0; i < columns; i++) {
        put_csv_text(out, sqlite3_column_name(query, i));
        putc_unlocked(i + 1 < columns ? ',' : '\n', out);
    }
    while (!ferror(out) && sqlite3_step(query) == SQLITE_ROW) {
        for (int i = 0; i < columns; i++) {
            sqlite3_value *value = sqlite3_column_value(query, i);
            int type = sqlite3_value_type(value);
            if (is_number(type))
                put_sql_number(out, value, type);
            else if (type != SQLITE_NULL)
                put_csv_text(out, text_of(value));
            putc_unlocked(i + 1 < columns ? ',' : '\n', out);
        }
    }
}

struct table_column {
    size_t width;
    bool numeric;
};

struct text_rows {
    FILE *out;
    size_t count;
    struct table_column *columns;
};

static void put_cell(const struct text_rows *table, size_t index, const char *text)
{
    const struct table_column *column = &table->columns[index];
    bool last = index + 1 == table->count;
    size_t width = safe_width(text);
    int padding = column->width > width ? (int)(column->width - width) : 0;
    fprintf(table->out, "%*s", column->numeric ? padding : 0, "");
    put_safe(table->out, text);
    fprintf(table->out, "%*s%s", column->numeric || last ? 0 : padding, "", last ? "\n" : "  ");
}

static const char *shown(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_NULL ? "NULL" : text_of(value);
}

static void put_heading(const struct text_rows *table, sqlite3_stmt *query)
{
    for (size_t i = 0; i < table->count; i++)
        put_cell(table, i, sqlite3_column_name(query, (int)i));
    for (size_t i = 0; i < table->count; i++) {
        for (size_t n = 0; n < table->columns[i].width; n++)
            fputc('-', table->out);
        fputs(i + 1 < table->count ? "  " : "\n", table->out);
    }
}

static void widen(struct table_column *column, const char *text)
{
    size_t width = safe_width(text);
    column->width = width > column->width ? width : column->width;
}

static bool fill_table(struct text_rows *table, sqlite3_stmt *query, sqlite3_value **held)
{
    size_t count = table->count, cells = 0;
    bool complete = true;
    for (size_t i = 0; i < count; i++)
        widen(&table->columns[i], sqlite3_column_name(query, (int)i));
    while (cells < MEASURED_ROWS * count && sqlite3_step(query) == SQLITE_ROW) {
        for (size_t i = 0; i < count; i++) {
            sqlite3_value *value = sqlite3_column_value(query, (int)i);
            table->columns[i].numeric |= is_number(sqlite3_value_type(value));
            complete &= (held[cells++] = sqlite3_value_dup(value)) != NULL;
            widen(&table->columns[i], shown(value));
        }
    }
    put_heading(table, query);
    for (size_t i = 0; i < cells; i++) {
        if (complete)
            put_cell(table, i % count, shown(held[i]));
        sqlite3_value_free(held[i]);
    }
    bool more = cells == MEASURED_ROWS * count;
    while (complete && more && !ferror(table->out) && sqlite3_step(query) == SQLITE_ROW)
        for (size_t i = 0; i < count; i++)
            put_cell(table, i, shown(sqlite3_column_value(query, (int)i)));
    return complete;
}

static bool write_table(FILE *out, sqlite3_stmt *query)
{
    size_t count = (size_t)sqlite3_column_count(query);
    if (count == 0)
        return true;
    struct text_rows table = {out, count, calloc(count, sizeof *table.columns)};
    sqlite3_value **held = calloc(MEASURED_ROWS * count, sizeof(sqlite3_value *));
    bool written = table.columns && held && fill_table(&table, query, held);
    free(held);
    free(table.columns);
    return written;
}

enum exit_status sql_failure(sqlite3 *sqlite)
{
    say("%s", sqlite3_errmsg(sqlite));
    return EXIT_FAILED;
}

static enum exit_status write_rows(FILE *out, sqlite3_stmt *query, enum row_format format)
{
    if (format == ROWS_CSV)
        write_csv(out, query);
    else if (format == ROWS_TEXT ? !write_table(out, query)
                                 : !write_json(out, query, format == ROWS_JSON))
        return out_of_memory();
    if (sqlite3_reset(query) == SQLITE_OK)
        return EXIT_DONE;
    return sql_failure(sqlite3_db_handle(query));
}

enum exit_status write_rows_to(const struct arguments *arguments, const char *path,
                               sqlite3_stmt *query, enum row_format format)
{
    FILE *out = output_open(arguments, path);
    if (!out)
        return EXIT_FAILED;
    return output_close(out, path, write_rows(out, query, format));
}
