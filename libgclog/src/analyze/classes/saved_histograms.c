#include "analyze/classes/saved_histograms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool may_be_saved_histogram(const gclog_run *run)
{
    return !run->has_pauses && run->jvm.clock == GCLOG_CLOCK_NONE &&
           run->jvm.collector == GCLOG_COLLECTOR_UNKNOWN &&
           run->jvm.format != GCLOG_FORMAT_UNIFIED && !gclog_known(run->jvm.jdk);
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

static gclog_status compare_files(struct saved_histograms *result, const gclog_run *files,
                                  size_t count, bool reversed, gclog_db *db, gclog_error *error)
{
    for (size_t i = 0; i < count; i++) {
        gclog_status status =
            gclog_db_replay(db, &files[reversed ? count - 1 - i : i],
                            GCLOG_WANT(GCLOG_EVENT_CLASS_COUNT), add_row, &result->census, error);
        TRY(status == GCLOG_STOPPED ? FAIL_NO_MEMORY(error) : status);
    }
    bool compared = summarize_census(&result->classes, &result->census, GCLOG_HISTOGRAM_SAVED,
                                     &files->jvm, false);
    return compared ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static struct prose what_grows(const struct class_summary *classes)
{
    if (classes->suspect_count == 0)
        return phrase("no type grows");
    const struct growth *fastest = classes->suspects[0];
    return phrase("%.200s grows fastest, by %s", readable_name(fastest->name).text,
                  SIZE(fastest->bytes));
}

/* What shrinks in one order grows in the other, so neither reading may stand alone. */
static gclog_status tell_both_readings(struct saved_histograms *saved, gclog_db *db,
                                       gclog_error *error)
{
    struct saved_histograms reversed = {0};
    gclog_status status =
        compare_files(&reversed, saved->files, saved->file_count, true, db, error);
    if (status == GCLOG_OK)
        snprintf(saved->classes.summary, sizeof saved->classes.summary,
                 "The order of these files is unknown. If %.200s is the oldest, %s. In the reverse "
                 "order, %s.",
                 saved->files->name, what_grows(&saved->classes).text,
                 what_grows(&reversed.classes).text);
    saved_histograms_free(&reversed);
    saved->classes.advice =
        phrase("Neither the files' names nor their times tell which came first. "
               "Number them from the oldest: histo-1.txt, histo-2.txt.");
    return status;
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
    TRY(order_histograms(&saved->order, saved->files, saved->file_count, db, error));
    saved->several_processes = from_several_processes(saved->files, saved->file_count);
    TRY(compare_files(saved, saved->files, saved->file_count, false, db, error));
    bool ambiguous = saved->order.basis == ORDER_UNKNOWN && saved->census.count > 1;
    return ambiguous ? tell_both_readings(saved, db, error) : GCLOG_OK;
}

void saved_histograms_free(struct saved_histograms *saved)
{
    class_summary_free(&saved->classes);
    census_clear(&saved->census);
    free(saved->files);
}
