/* The pieces of JDK 8's records that every collector uses. */
#include "simulator/emit/legacy_log.h"

#include <inttypes.h>

void print_under(gclog_writer *writer, enum legacy_switch what, const char *format, ...)
{
    if (!prints(writer, what))
        return;
    va_list arguments;
    va_start(arguments, format);
    log_print_list(writer, format, arguments);
    va_end(arguments);
}

void print_opening(gclog_writer *writer, enum legacy_switch what, const char *name)
{
    if (!prints(writer, what))
        return;
    log_print_stamps(writer);
    print_under(writer, PRINT_IDS, "#%" PRId64 ": ", writer->gc_id);
    log_print(writer, "[%s", name);
}

void print_title(gclog_writer *writer, const gclog_heap_event *event, const char *name)
{
    gclog_cause cause = event->collection->cause;
    writer_move_to(writer, event->start_ns);
    writer->gc_id = event->gc_id;
    print_opening(writer, PRINT_GC, name);
    if (prints(writer, PRINT_CAUSES))
        print_record(writer, " (%s) ", cause_text(cause, writer->config->jdk));
    else
        print_record(writer, " ");
}

void print_closing(gclog_writer *writer, enum legacy_switch what, int64_t duration_ns)
{
    print_under(writer, what, ", %s secs]", log_seconds(duration_ns).text);
}

void print_times(gclog_writer *writer, const gclog_heap_event *event)
{
    print_detail(writer, " [Times: user=%s sys=0.00, real=%s secs] \n",
                 log_decimal(event->collection->cpu_ns, NS_PER_S, 2).text,
                 log_decimal(event->duration_ns, NS_PER_S, 2).text);
}

void print_metaspace(gclog_writer *writer, const gclog_collection *pause)
{
    int64_t reserved = reserved_for_metadata(writer, &pause->after);
    print_detail(writer, ", [Metaspace: %lldK->%lldK(%lldK)]", in_k(pause->before.metaspace.used),
                 in_k(pause->after.metaspace.used),
                 in_k(reserved + writer->config->class_space_bytes));
}

void print_desired_survivor(gclog_writer *writer, const gclog_collection *pause)
{
    if (pause->desired_survivor_bytes > 0)
        print_under(writer, PRINT_AGES,
                    "\nDesired survivor size %" PRId64 " bytes, new threshold %" PRId64
                    " (max %" PRId64 ")\n",
                    pause->desired_survivor_bytes, pause->tenuring_threshold,
                    writer->config->max_tenuring_threshold);
}

void print_tenuring(gclog_writer *writer, const gclog_collection *pause)
{
    print_desired_survivor(writer, pause);
    if (prints(writer, PRINT_AGES) && pause->desired_survivor_bytes > 0)
        write_age_rows(&(struct summary_target){.writer = writer}, pause);
}

static void print_histogram(gclog_writer *writer, const gclog_collection *pause,
                            const gclog_type_census *rows, const char *title)
{
    print_opening(writer, PRINT_DETAILS, title);
    log_print(writer, "\n num     #instances         #bytes  class name\n"
                      "----------------------------------------------\n");
    write_histogram_rows(&(struct summary_target){.writer = writer}, rows, pause->type_count, "");
    print_closing(writer, PRINT_DETAILS, pause->phase_ns[0] / 2);
    print_detail(writer, "\n");
}

void print_histogram_before(gclog_writer *writer, const gclog_collection *pause)
{
    if (prints(writer, PRINT_HISTOGRAM_BEFORE) && pause->census_before)
        print_histogram(writer, pause, pause->census_before, "Class Histogram (before full gc): ");
}

void print_histogram_after(gclog_writer *writer, const gclog_collection *pause)
{
    if (prints(writer, PRINT_HISTOGRAM_AFTER) && pause->census_after)
        print_histogram(writer, pause, pause->census_after, "Class Histogram (after full gc): ");
}

void print_exit(gclog_writer *writer, const gclog_heap_state *state)
{
    print_detail(writer, "Heap\n");
    if (prints(writer, PRINT_DETAILS))
        write_heap_summary(&(struct summary_target){.writer = writer}, state);
}
