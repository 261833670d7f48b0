/*
 * OpenJ9's verbose GC log: XML with one tag on a line. Its top-level elements, or stanzas, are
 * numbered from 1, and follow each other rather than nest:
 *
 *     <exclusive-start/> <af-start/> <gc-start/> <gc-op/> <gc-end/> <exclusive-end/>
 *
 * openj9.c finds each tag's row, and keeps the ids and the time. A row's function is in
 * exclusive_access.c for what happens in a pause, in metronome.c, or in initialized.c.
 */
#ifndef OPENJ9_OPENJ9_H
#define OPENJ9_OPENJ9_H

#include "parse/context.h"
#include "parse/openj9/xml_tag.h"
#include "parse/phase_list.h"

enum {
    OPENJ9_NAME_SIZE = 64
};

/* One <mem-info>. Young is the nursery or eden. */
struct heap_reading {
    int64_t total, free;
    int64_t young_total, young_free;
    int64_t survivor_total; /* Kept empty for the next scavenge, though it is logged as full. */
};

/* What has happened since the application was stopped. */
enum {
    SAW_SCAVENGE = 1 << 0,
    SAW_SCAVENGE_START = 1 << 1, /* A concurrent scavenge starts and ends in different pauses. */
    SAW_SCAVENGE_END = 1 << 2,
    SAW_PARTIAL = 1 << 3,
    SAW_GLOBAL = 1 << 4,
    SAW_MARKING = 1 << 5, /* An increment of balanced's global mark phase. */
    SAW_MARKING_START = 1 << 6,
    SAW_MARKING_END = 1 << 7,
    SAW_MARKING_HALTED = 1 << 8, /* Concurrent marking was cut short. */
    SAW_PERCOLATION = 1 << 9,    /* A scavenge was turned into a global collection. */
    SAW_REQUEST = 1 << 10        /* Nothing ran out: the program or the JVM asked for it. */
};

struct exclusive_access {
    bool started; /* Its first stanza has been seen. */
    unsigned saw;
    int global_count;
    gclog_event event;
    int64_t reach_ns;
    char cause[OPENJ9_NAME_SIZE];
    struct phase_list phases;
    struct heap_reading before, after;
    struct heap_reading *reading; /* The one whose <mem> tags are coming, or NULL. */
};

/* Metronome's cycle, whose heartbeats are coming in. */
struct metronome_cycle {
    bool open;
    bool sweeping;
    gclog_event event;
    int64_t least_free_bytes;
    int64_t free_bytes; /* The most in the latest heartbeat of its sweep. */
};

struct openj9_header {
    bool open;
    char build[OPENJ9_NAME_SIZE];
    char options[2048];
};

struct element_row;

struct openj9 {
    struct parse_context *context;
    struct xml_tags *tags;
    const struct element_row *row; /* Of the tag being read. */
    bool refused;                  /* It has the name of a stanza, but is none. */

    struct date_reader dates;
    int64_t highest_id;
    int64_t interval_start_ms; /* What the next `intervalms` counts from. */

    struct openj9_header header;
    struct exclusive_access access;
    bool scavenging; /* Concurrently, and then this was the heap at its start. */
    struct heap_reading before_scavenge;
    char concurrent_name[2 * OPENJ9_NAME_SIZE]; /* Of a <concurrent-end>, until its <gc-op>. */
    struct metronome_cycle cycle;
    gclog_event operation; /* Metronome's latest <gc-op>. */
    char operation_cause[OPENJ9_NAME_SIZE];
};

typedef void element_fn(struct openj9 *log, xml_attributes attributes);

/* openj9.c */
/* An event with the stanza's id and time. The run's clock moves to it only with `advance`. */
void openj9_event_at(struct openj9 *log, gclog_event *event, gclog_event_type type,
                     xml_attributes attributes, bool advance);
/* Before that, for a stanza with `intervalms`: notes a change to or from summer time. */
void openj9_check_interval(struct openj9 *log, xml_attributes attributes);
void openj9_raise_notice(struct openj9 *log, gclog_notice_kind kind, const char *text,
                         int64_t bytes);
/* For a log without its header. */
void openj9_suggest_policy(struct openj9 *log, gclog_collector collector);

/* initialized.c */
element_fn read_verbosegc, read_initialized, read_attribute, read_vmarg;
void end_header(struct openj9 *log);
void end_file(struct openj9 *log);

/* vm_arguments.c */
/* Whether it is an option of memory or of the collector. Nothing else may be stored or shown. */
bool is_gc_option(struct text argument);
void redact_vm_arguments(char *text, size_t length);

/* exclusive_access.c */
element_fn read_exclusive_start, read_response_info, read_exclusive_end, read_af_start,
    read_sys_start, read_taxation, read_percolation, read_cycle_start, read_cycle_end,
    read_gc_start, read_gc_end, read_gc_op, read_mem_info, read_mem, read_scavenger_info,
    read_concurrent_final, read_concurrent_end, read_halted, read_concurrent_aborted,
    read_unsatisfied, read_warning;
void forget_exclusive_access(struct openj9 *log);

/* metronome.c */
element_fn read_trigger, read_metronome_cycle_start, read_metronome_cycle_end, read_metronome_op,
    read_quanta, read_free_mem, read_syncgc_info, read_free_mem_delta, read_out_of_memory;

#endif
