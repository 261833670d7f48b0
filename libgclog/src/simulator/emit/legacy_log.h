/* JDK 8's log, in which a record is written piece by piece and may span lines. */
#ifndef SIMULATOR_EMIT_LEGACY_LOG_H
#define SIMULATOR_EMIT_LEGACY_LOG_H

#include "simulator/emit/collector_log.h"

/* A collector's own records. */
struct legacy_log {
    void (*print_pause)(gclog_writer *writer, const gclog_heap_event *event);
    void (*print_step)(gclog_writer *writer, const gclog_heap_event *event); /* May be NULL. */
};

static inline bool prints(const gclog_writer *writer, enum legacy_switch what)
{
    return writer->legacy.on[what];
}

/* legacy_records.c */
/* Writes the text if that switch is on. */
void print_under(gclog_writer *writer, enum legacy_switch what, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define print_record(writer, ...) print_under(writer, PRINT_GC, __VA_ARGS__)
#define print_detail(writer, ...) print_under(writer, PRINT_DETAILS, __VA_ARGS__)

/* The date, the uptime and the id, as far as they are asked for, and then "[NAME". */
void print_opening(gclog_writer *writer, enum legacy_switch what, const char *name);
/* Opens the record of a pause: "[GC (Allocation Failure) ". */
void print_title(gclog_writer *writer, const gclog_heap_event *event, const char *name);
/* Closes a bracket: ", 0.0009283 secs]". */
void print_closing(gclog_writer *writer, enum legacy_switch what, int64_t duration_ns);
/* Ends a line with the CPU times. */
void print_times(gclog_writer *writer, const gclog_heap_event *event);
void print_metaspace(gclog_writer *writer, const gclog_collection *pause);
void print_desired_survivor(gclog_writer *writer, const gclog_collection *pause);
/* That, and the table of ages. */
void print_tenuring(gclog_writer *writer, const gclog_collection *pause);
void print_histogram_before(gclog_writer *writer, const gclog_collection *pause);
void print_histogram_after(gclog_writer *writer, const gclog_collection *pause);
void print_exit(gclog_writer *writer, const gclog_heap_state *state);

/* legacy_header.c */
void print_header(gclog_writer *writer);

/* legacy_files.c */
void legacy_open(gclog_writer *writer);
/* The JVM looks at the size of its file as a safepoint begins. */
void legacy_rotate_if_full(gclog_writer *writer);

#endif
