/* The debug and trace lines of a pause: ages, humongous objects and class histograms. */
#include "base/ascii.h"
#include "simulator/emit/log_writer.h"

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
    int64_t total = 0;
    for (int age = 1; age <= GCLOG_MAX_AGE; age++) {
        int64_t bytes = pause->age_bytes[age - 1];
        total += bytes;
        if (bytes > 0)
            log_at(writer, LOG_TRACE, TAGS_AGE,
                   "- age %3d: %10" PRId64 " bytes, %10" PRId64 " total", age, bytes, total);
    }
}

void write_humongous(gclog_writer *writer, const gclog_collection *pause, bool reclaimed)
{
    for (size_t i = 0; i < pause->humongous_count && writer->wanted[TAGS_HUMONGOUS] >= LOG_DEBUG;
         i++) {
        const gclog_humongous_object *object = &pause->humongous[i];
        char what[96];
        snprintf(what, sizeof what,
                 "region %" PRId64 " (object size %" PRId64 " @ 0x%016" PRIx64 ")", object->region,
                 object->bytes, object->address);
        if (!reclaimed)
            log_at(
                writer, LOG_DEBUG, TAGS_HUMONGOUS,
                "Humongous %s remset 0 code roots 0 marked 0 %sreclaim candidate %d type array %d",
                what, writer->config->jdk >= 25 ? "pinned count 0 " : "", object->candidate,
                object->primitive_array);
        else if (object->reclaimed)
            log_at(writer, LOG_DEBUG, TAGS_HUMONGOUS, "Reclaimed humongous %s", what);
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

void write_histogram(gclog_writer *writer, const gclog_type_census *rows, size_t count,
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
    gclog_tally total = {0};
    int rank = 0;
    for (const gclog_type_census *row = NULL; (row = next_in_rank(rows, count, row));) {
        gclog_tally tally = present(row);
        log_at(writer, LOG_TRACE, TAGS_HISTOGRAM, "%4d: %13" PRId64 "  %13" PRId64 "  %s%s", ++rank,
               tally.objects, tally.bytes, row->name, is_in_java_base(row->name) ? module : "");
        total.objects += tally.objects;
        total.bytes += tally.bytes;
    }
    log_at(writer, LOG_TRACE, TAGS_HISTOGRAM, "Total %13" PRId64 "  %13" PRId64, total.objects,
           total.bytes);
    log_at(writer, LOG_TRACE, TAGS_HISTOGRAM, "Class Histogram (%s full gc) %sms", when,
           log_ms(duration_ns).text);
}
