#include "store/read/histogram_order.h"

#include "store/db.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* Files that were written closer together than this were copied, and have lost their times. */
#define LEAST_TIME_APART_NS (5 * NS_PER_S)

struct timed_file {
    gclog_run run;
    int64_t modified_ns;
};

/* Negative, zero or positive by the first number that differs; leading zeros do not count. */
static int compare_numbers(const char *a, const char *b)
{
    for (;;) {
        a += strcspn(a, DIGITS);
        b += strcspn(b, DIGITS);
        if (!*a || !*b)
            return 0;
        size_t a_length = strspn(a, DIGITS), b_length = strspn(b, DIGITS);
        unsigned long long a_value = strtoull(a, NULL, 10), b_value = strtoull(b, NULL, 10);
        if (a_value != b_value)
            return a_value < b_value ? -1 : 1;
        a += a_length;
        b += b_length;
    }
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static int as_given(const struct timed_file *a, const struct timed_file *b)
{
    return (a->run.id > b->run.id) - (a->run.id < b->run.id);
}

static int by_numbers_in_name(const void *left, const void *right)
{
    const struct timed_file *a = left, *b = right;
    int order = compare_numbers(a->run.name, b->run.name);
    return order ? order : as_given(a, b);
}

static int by_time_written(const void *left, const void *right)
{
    const struct timed_file *a = left, *b = right;
    int order = (a->modified_ns > b->modified_ns) - (a->modified_ns < b->modified_ns);
    return order ? order : as_given(a, b);
}

static bool are_numbered(const struct timed_file *files, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!differ_only_in_numbers(files[0].run.name, files[i].run.name))
            return false;
    return true;
}

/* Then nobody need have chosen the order. Whether a shell minds case depends on its locale. */
static bool are_alphabetical(const struct timed_file *files, size_t count)
{
    bool by_bytes = true, by_letters = true;
    for (size_t i = 1; i < count; i++) {
        by_bytes &= strcmp(files[i - 1].run.name, files[i].run.name) <= 0;
        by_letters &= strcasecmp(files[i - 1].run.name, files[i].run.name) <= 0;
    }
    return by_bytes || by_letters;
}

/* Leaves them sorted by their times, and tells whether those are worth anything. */
static bool sort_by_times(struct timed_file *files, size_t count)
{
    qsort(files, count, sizeof *files, by_time_written);
    for (size_t i = 1; i < count; i++)
        if (strcmp(files[i - 1].run.name, files[i].run.name) != 0 &&
            known_difference(files[i].modified_ns, files[i - 1].modified_ns) < LEAST_TIME_APART_NS)
            return false;
    return true;
}

static void copy_runs(gclog_run *runs, const struct timed_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        runs[i] = files[i].run;
}

static struct histogram_order choose_order(gclog_run *runs, struct timed_file *files, size_t count)
{
    struct histogram_order order = {ORDER_AS_GIVEN};
    if (are_numbered(files, count)) {
        order.basis = ORDER_BY_NUMBERS;
        qsort(files, count, sizeof *files, by_numbers_in_name);
        copy_runs(runs, files, count);
    } else if (are_alphabetical(files, count)) {
        order.basis = ORDER_UNKNOWN;
    }
    if (!sort_by_times(files, count))
        return order;
    if (order.basis == ORDER_UNKNOWN) {
        order.basis = ORDER_BY_TIMES;
        copy_runs(runs, files, count);
    }
    for (size_t i = 0; i < count; i++)
        order.against_times |= runs[i].id != files[i].run.id;
    return order;
}

gclog_status order_histograms(struct histogram_order *order, gclog_run *files, size_t count,
                              gclog_db *db, gclog_error *error)
{
    struct timed_file *timed = calloc(count + 1, sizeof *timed);
    if (!timed)
        return FAIL_NO_MEMORY(error);
    gclog_status status = GCLOG_OK;
    for (size_t i = 0; i < count && status == GCLOG_OK; i++) {
        timed[i].run = files[i];
        status = db_integer(&timed[i].modified_ns, db, error,
                            "SELECT max(f.modified_ns) FROM parts p JOIN files f"
                            " ON f.id = p.file_id WHERE p.run_id = %lld",
                            (long long)files[i].id);
    }
    if (status == GCLOG_OK)
        *order = choose_order(files, timed, count);
    free(timed);
    return status;
}
