/* Serial's records on JDK 8. */
#include "simulator/emit/legacy_log.h"
#include "simulator/serial/serial_nesting.h"

static void print_young_part(gclog_writer *writer, const gclog_heap_event *young)
{
    const gclog_collection *pause = young->collection;
    print_opening(writer, PRINT_DETAILS, "DefNew");
    writer_move_to(writer, young->start_ns + young->duration_ns);
    if (pause->flags & GCLOG_PROMOTION_FAILED)
        log_print(writer, " (promotion failed) ");
    print_tenuring(writer, pause);
    log_print(writer, ": %s",
              brief_change_of(young_of(&pause->before), young_of(&pause->after)).text);
    print_closing(writer, PRINT_DETAILS, young->duration_ns);
}

static void print_old_part(gclog_writer *writer, const struct serial_stop *stop)
{
    const gclog_heap_event *full = &stop->full;
    writer->gc_id = full->gc_id;
    print_histogram_before(writer, full->collection);
    print_opening(writer, PRINT_DETAILS, "Tenured");
    writer_move_to(writer, full->start_ns + full->duration_ns);
    log_print(writer, ": %s",
              brief_change_of(full->collection->before.old, stop->unresized.old).text);
    print_closing(writer, PRINT_DETAILS, full->duration_ns);
    print_histogram_after(writer, full->collection);
}

static void print_in_detail(gclog_writer *writer, const struct serial_stop *stop)
{
    print_title(writer, &stop->whole, stop->young.collection ? "GC" : "Full GC");
    if (stop->young.collection)
        print_young_part(writer, &stop->young);
    if (stop->full.collection)
        print_old_part(writer, stop);
    log_print(writer, " %s", brief_change_of(stop->merged.before.heap, stop->unresized.heap).text);
    if (stop->full.collection)
        print_metaspace(writer, &stop->merged);
    print_closing(writer, PRINT_DETAILS, stop->whole.duration_ns);
    print_times(writer, &stop->whole);
}

/* Without details, each collection that did any work has a record of its own. */
static void print_briefly(gclog_writer *writer, const gclog_heap_event *event, gclog_usage after)
{
    const gclog_collection *pause = event->collection;
    print_histogram_before(writer, pause);
    print_title(writer, event, pause->kind == GCLOG_PAUSE_FULL ? "Full GC" : "GC");
    writer_move_to(writer, event->start_ns + event->duration_ns);
    print_tenuring(writer, pause);
    print_record(writer, " %s, %s secs]\n", brief_change_of(pause->before.heap, after).text,
                 log_seconds(event->duration_ns).text);
    print_histogram_after(writer, pause);
}

static void print_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    struct serial_stop stop;
    if (!serial_stop_of(&stop, writer, event))
        return;
    write_heap_before(writer, &stop.merged);
    if (prints(writer, PRINT_DETAILS)) {
        print_in_detail(writer, &stop);
    } else {
        if (stop.young.collection && !stop.young.collection->skipped)
            print_briefly(writer, &stop.young, stop.young.collection->after.heap);
        if (stop.full.collection)
            print_briefly(writer, &stop.full, stop.unresized.heap);
    }
    write_heap_after(writer, &stop.merged);
}

const struct legacy_log serial_legacy_log = {.print_pause = print_pause};
