/* The block that a SmartEiffel program built with -gc_info prints after each collection. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

static const char rule[] = "--------------------\n";

static void write_row(FILE *out, const gclog_type_census *row, bool freed)
{
    fprintf(out, "%" PRId64 "\t%" PRId64 "\t%s\t", row->created.objects, row->created.bytes,
            row->array ? "" : log_decimal(row->store_left, 1, 0).text);
    if (freed)
        fprintf(out, "%" PRId64 "\t%" PRId64 "\t", row->last_freed.objects, row->last_freed.bytes);
    fprintf(out, "%s\n", row->name);
}

static void write_gc_info(gclog_writer *writer, const gclog_heap_event *event)
{
    FILE *out = writer->options.out;
    const gclog_collection *pause = event->collection;
    const gclog_chunk_counts *counts = &pause->chunks;
    bool freed = writer->options.freed;
    writer_move_to(writer, event->start_ns + event->duration_ns);
    if (pause->cause == GCLOG_CAUSE_EXIT)
        fputs("==== Last GC before exit ====\n", out);
    fprintf(out, "%sNumber\tTotal\tStore\t%sName\ncreated\tsize\tleft%s\n", rule,
            freed ? "Freed\tFreed\t" : "", freed ? "\tnumber\tsize" : "");
    for (size_t i = 0; i < pause->type_count; i++)
        if (pause->census_after[i].created.objects > 0)
            write_row(out, &pause->census_after[i], freed);
    fprintf(out,
            "C-stack=%" PRId64 " main-table=%" PRId64 "/%" PRId64 " fsoc:%" PRId64 "(free=%" PRId64
            " ceil=%" PRId64 ") rsoc:%" PRId64 "(ceil=%" PRId64 ")\n",
            counts->roots, counts->fixed_chunks + counts->array_chunks, counts->table_capacity,
            counts->fixed_chunks, counts->free_fixed_chunks, counts->fixed_ceiling,
            counts->array_chunks, counts->array_ceiling);
    fprintf(out, "GC called %" PRId64 " time(s)\n%s", event->gc_id + 1, rule);
    if (ferror(out) || (writer->options.realtime && fflush(out) != 0))
        writer_fail(writer, "stdout");
}

const struct collector_log chunk_log = {.write_pause = write_gc_info};
