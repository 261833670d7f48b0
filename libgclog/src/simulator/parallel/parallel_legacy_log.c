/* Parallel's records on JDK 8. */
#include "simulator/emit/legacy_log.h"

static void print_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    const gclog_heap_state *before = &pause->before, *after = &pause->after;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    writer_move_to(writer, event->start_ns);
    writer->gc_id = event->gc_id;
    write_heap_before(writer, pause);
    print_histogram_before(writer, pause);
    print_title(writer, event, full ? "Full GC" : "GC");
    writer_move_to(writer, event->start_ns + event->duration_ns);
    if (pause->flags & GCLOG_PROMOTION_FAILED)
        print_record(writer, "--");
    print_desired_survivor(writer, pause);
    print_detail(writer, "[PSYoungGen: %s]",
                 brief_change_of(young_of(before), young_of(after)).text);
    if (full)
        print_detail(writer, " [ParOldGen: %s]", brief_change_of(before->old, after->old).text);
    print_record(writer, " %s", brief_change_of(before->heap, after->heap).text);
    if (full)
        print_metaspace(writer, pause);
    print_closing(writer, PRINT_GC, event->duration_ns);
    if (prints(writer, PRINT_DETAILS))
        print_times(writer, event);
    else
        print_record(writer, "\n");
    write_heap_after(writer, pause);
    print_histogram_after(writer, pause);
}

const struct legacy_log parallel_legacy_log = {.print_pause = print_pause};
