#include "analyze/classes/saved.h"

#include "analyze/classes/comparison.h"
#include "base/common.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool may_be_saved_histogram(const gclog_run *run)
{
    return !run->has_pauses && run->jvm.clock == GCLOG_CLOCK_NONE &&
           run->jvm.collector == GCLOG_COLLECTOR_UNKNOWN &&
           run->jvm.format != GCLOG_FORMAT_UNIFIED && !gclog_known(run->jvm.jdk);
}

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

static int by_numbers_in_name(const void *left, const void *right)
{
    const gclog_run *a = left, *b = right;
    int order = compare_numbers(a->name, b->name);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* A shell's glob puts histo-10 before histo-9, but "before after" is right only as it was given. */
static const char *put_in_order(gclog_run *runs, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!differ_only_in_numbers(runs[0].name, runs[i].name))
            return "given";
    qsort(runs, count, sizeof *runs, by_numbers_in_name);
    return "numbers";
}

static bool from_several_processes(const gclog_run *runs, size_t count)
{
    int64_t pid = GCLOG_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        pid = known_or(pid, runs[i].jvm.pid);
        if (known_or(runs[i].jvm.pid, pid) != pid)
            return true;
    }
    return false;
}

static bool add_row(void *census, const gclog_event *event)
{
    return event->type != GCLOG_EVENT_CLASS_COUNT || census_add(census, event);
}

static gclog_status compare_runs(json_t **out, gclog_db *db, gclog_run *runs, size_t count,
                                 bool in_depth, gclog_error *error)
{
    const char *order = put_in_order(runs, count);
    struct census census = {0};
    gclog_status status = GCLOG_OK;
    for (size_t i = 0; i < count && status == GCLOG_OK; i++)
        status = gclog_db_replay(db, &runs[i], GCLOG_WANT(GCLOG_EVENT_CLASS_COUNT), add_row,
                                 &census, error);
    if (status == GCLOG_OK && census.count == 0) {
        *out = json_null();
    } else if (status == GCLOG_OK) {
        struct scope scope = {.run = runs, .in_depth = in_depth};
        struct comparison comparison = {&scope, &census, GCLOG_HISTOGRAM_SAVED, false};
        *out = json_merged(describe_comparison(&comparison),
                           json_pack("{sI ss sb}", "file_count", (json_int_t)count, "order", order,
                                     "several_processes", from_several_processes(runs, count)));
    }
    census_clear(&census);
    bool lacked_memory = status == GCLOG_STOPPED || (status == GCLOG_OK && !*out);
    return lacked_memory ? FAIL_NO_MEMORY(error) : status;
}

gclog_status describe_saved_histograms(json_t **out, gclog_db *db,
                                       const gclog_analysis_options *options, gclog_error *error)
{
    const gclog_run *runs;
    size_t count, saved_count = 0;
    *out = NULL;
    TRY(gclog_db_runs(&runs, &count, db, error));
    gclog_run *saved = calloc(count + 1, sizeof *saved);
    if (!saved)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (may_be_saved_histogram(&runs[i]) && (!options->run_id || options->run_id == runs[i].id))
            saved[saved_count++] = runs[i];
    bool in_depth = options->in_depth & GCLOG_TOPIC_CLASSES;
    gclog_status status = compare_runs(out, db, saved, saved_count, in_depth, error);
    free(saved);
    return status;
}
