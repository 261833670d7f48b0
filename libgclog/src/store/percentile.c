#include "store/percentile.h"

/* The extension compiles this file too, against the SQLite that loads it. */
#ifdef GCLOG_EXTENSION
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3
#else
#include <sqlite3.h>
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct values {
    double *items;
    size_t count;
    size_t capacity;
    double percent;
};

static bool is_number(sqlite3_value *value)
{
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static bool make_room(struct values *values)
{
    if (values->count < values->capacity)
        return true;
    size_t capacity = 2 * values->capacity + 64;
    double *items = sqlite3_realloc64(values->items, capacity * sizeof *items);
    if (!items)
        return false;
    values->items = items;
    values->capacity = capacity;
    return true;
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct values *values = sqlite3_aggregate_context(context, sizeof *values);
    double percent = sqlite3_value_double(arguments[1]);
    if (!values || !make_room(values)) {
        sqlite3_result_error_nomem(context);
    } else if (!is_number(arguments[1]) || percent < 0 || percent > 100 ||
               (values->count > 0 && percent != values->percent)) {
        sqlite3_result_error(context, "percentile() takes one percentage, from 0 to 100", -1);
    } else if (is_number(arguments[0])) {
        values->percent = percent;
        values->items[values->count++] = sqlite3_value_double(arguments[0]);
    } else if (sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
        sqlite3_result_error(context, "percentile() takes numbers", -1);
    }
}

/* Quickselect: afterwards nothing before items[rank] is larger, and nothing after it smaller. */
static void select_rank(double *items, ptrdiff_t count, ptrdiff_t rank)
{
    uint64_t random = 1;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        double pivot = items[low + (ptrdiff_t)((random >> 16) % (uint64_t)(high - low + 1))];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (items[left] < pivot)
                left++;
            while (items[right] > pivot)
                right--;
            if (left <= right) {
                double swapped = items[left];
                items[left++] = items[right];
                items[right--] = swapped;
            }
        }
        if (rank <= right)
            high = right;
        else
            low = rank >= left ? left : high;
    }
}

static void finish(sqlite3_context *context)
{
    struct values *values = sqlite3_aggregate_context(context, 0);
    if (!values)
        return;
    if (values->count > 0) {
        double place = values->percent / 100 * (double)(values->count - 1);
        size_t rank = (size_t)place;
        select_rank(values->items, (ptrdiff_t)values->count, (ptrdiff_t)rank);
        double result = values->items[rank];
        if (place > (double)rank) {
            select_rank(values->items + rank + 1, (ptrdiff_t)(values->count - rank - 1), 0);
            result += (values->items[rank + 1] - result) * (place - (double)rank);
        }
        sqlite3_result_double(context, result);
    }
    sqlite3_free(values->items);
}

static bool has_percentile(sqlite3 *sqlite)
{
    sqlite3_stmt *statement;
    bool found =
        sqlite3_prepare_v2(sqlite, "SELECT percentile(1, 50)", -1, &statement, NULL) == SQLITE_OK;
    sqlite3_finalize(statement);
    return found;
}

int percentile_register(sqlite3 *sqlite)
{
    if (has_percentile(sqlite))
        return SQLITE_OK;
    return sqlite3_create_function(sqlite, "percentile", 2,
                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, NULL,
                                   NULL, step, finish);
}
