/* The debug and trace lines of a pause: ages and class histograms. */
#include "base/ascii.h"
#include "simulator/emit/collector_log.h"

#include <inttypes.h>
#include <string.h>

void write_desired_survivor(gclog_writer *writer, const gclog_collection *pause)
{
    log_at(writer, LOG_DEBUG, TAGS_AGE,
           "Desired survivor size %" PRId64 " bytes, new threshold %" PRId64
           " (max threshold %" PRId64 ")",
           pause->desired_survivor_bytes, pause->tenuring_threshold,
           writer->config->max_tenuring_threshold);
}

void write_ages(gclog_writer *writer, const gclog_collection *pause)
{
    if (writer->config->jdk >= 25)
        log_at(writer, LOG_TRACE, TAGS_AGE, "Age table:");
    else
        log_at(writer, LOG_TRACE, TAGS_AGE,
               "Age table with threshold %" PRId64 " (max threshold %" PRId64 ")",
               pause->tenuring_threshold, writer->config->max_tenuring_threshold);
    write_age_rows(&(struct summary_target){writer, LOG_TRACE, TAGS_AGE, NULL}, pause);
}

void write_age_rows(const struct summary_target *to, const gclog_collection *pause)
{
    int64_t total = 0;
    for (int age = 1; age <= GCLOG_MAX_AGE; age++) {
        int64_t bytes = pause->age_bytes[age - 1];
        total += bytes;
        if (bytes > 0)
            log_summary(to, "- age %3d: %10" PRId64 " bytes, %10" PRId64 " total", age, bytes,
                        total);
    }
}

/* A histogram counts whatever is in the heap, live or not. */
static gclog_tally present(const gclog_type_census *row)
{
    return (gclog_tally){row->created.objects - row->freed.objects,
                         row->created.bytes - row->freed.bytes};
}

static bool ranks_before(const gclog_type_census *a, const gclog_type_census *b)
{
    return present(a).bytes > present(b).bytes || (present(a).bytes == present(b).bytes && a < b);
}

static const gclog_type_census *next_in_rank(const gclog_type_census *rows, size_t count,
                                             const gclog_type_census *previous)
{
    const gclog_type_census *next = NULL;
    for (const gclog_type_census *row = rows; row < rows + count; row++)
        if (present(row).objects > 0 && (!previous || ranks_before(previous, row)) &&
            (!next || ranks_before(row, next)))
            next = row;
    return next;
}

static bool is_in_java_base(const char *name)
{
    const char *element = name + strspn(name, "[");
    if (element > name && *element++ != 'L')
        return true;
    return has_prefix(element, "java.");
}

void write_histogram_rows(const struct summary_target *to, const gclog_type_census *rows,
                          size_t count, const char *module)
{
    gclog_tally total = {0};
    int rank = 0;
    for (const gclog_type_census *row = NULL; (row = next_in_rank(rows, count, row));) {
        gclog_tally tally = present(row);
        log_summary(to, "%4d: %13" PRId64 "  %13" PRId64 "  %s%s", ++rank, tally.objects,
                    tally.bytes, row->name, is_in_java_base(row->name) ? module : "");
        total.objects += tally.objects;
        total.bytes += tally.bytes;
    }
    log_summary(to, "Total %13" PRId64 "  %13" PRId64, total.objects, total.bytes);
}

static void write_histogram(gclog_writer *writer, const gclog_type_census *rows, size_t count,
                            const char *when, int64_t duration_ns)
{
    if (!rows)
        return;
    int64_t gc_id = writer->gc_id;
    writer->gc_id = NO_GC_ID;
    log_at(writer, LOG_TRACE, TAGS_HISTOGRAM_START, "Class Histogram (%s full gc)", when);
    writer->gc_id = gc_id;
    log_at(writer, LOG_TRACE, TAGS_HISTOGRAM,
           " num     #instances         #bytes  class name (module)");
    log_at(writer, LOG_TRACE, TAGS_HISTOGRAM,
           "-------------------------------------------------------");
    char module[32];
    const char *version = jdk_version(writer);
    snprintf(module, sizeof module, " (java.base@%.*s)", (int)strcspn(version, "+"), version);
    write_histogram_rows(&(struct summary_target){writer, LOG_TRACE, TAGS_HISTOGRAM, NULL}, rows,
                         count, module);
    log_at(writer, LOG_TRACE, TAGS_HISTOGRAM, "Class Histogram (%s full gc) %sms", when,
           log_ms(duration_ns).text);
}

void write_histogram_before(gclog_writer *writer, const gclog_collection *pause)
{
    write_histogram(writer, pause->census_before, pause->type_count, "before",
                    pause->phase_ns[0] / 2);
}

void write_histogram_after(gclog_writer *writer, const gclog_collection *pause)
{
    write_histogram(writer, pause->census_after, pause->type_count, "after",
                    pause->phase_ns[0] / 2);
}
