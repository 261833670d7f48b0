#include "analyze/classes/saved_histograms.h"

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
static bool order_by_name(gclog_run *runs, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!differ_only_in_numbers(runs[0].name, runs[i].name))
            return false;
    qsort(runs, count, sizeof *runs, by_numbers_in_name);
    return true;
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

gclog_status compare_saved_histograms(struct saved_histograms *saved, gclog_db *db, int64_t run_id,
                                      gclog_error *error)
{
    const gclog_run *runs;
    size_t count;
    *saved = (struct saved_histograms){0};
    TRY(gclog_db_runs(&runs, &count, db, error));
    saved->files = calloc(count + 1, sizeof *saved->files);
    if (!saved->files)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (may_be_saved_histogram(&runs[i]) && (!run_id || run_id == runs[i].id))
            saved->files[saved->file_count++] = runs[i];
    saved->ordered_by_name = order_by_name(saved->files, saved->file_count);
    saved->several_processes = from_several_processes(saved->files, saved->file_count);
    for (size_t i = 0; i < saved->file_count; i++) {
        gclog_status status =
            gclog_db_replay(db, &saved->files[i], GCLOG_WANT(GCLOG_EVENT_CLASS_COUNT), add_row,
                            &saved->census, error);
        TRY(status == GCLOG_STOPPED ? FAIL_NO_MEMORY(error) : status);
    }
    bool compared = summarize_census(&saved->classes, &saved->census, GCLOG_HISTOGRAM_SAVED,
                                     &saved->files->jvm, false);
    return compared ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

void saved_histograms_free(struct saved_histograms *saved)
{
    class_summary_free(&saved->classes);
    census_clear(&saved->census);
    free(saved->files);
}
