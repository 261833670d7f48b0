/* The lines that are a simulated collector's own, and the pieces that it makes them of. */
#ifndef SIMULATOR_EMIT_COLLECTOR_LOG_H
#define SIMULATOR_EMIT_COLLECTOR_LOG_H

#include "simulator/emit/log_writer.h"

#define ADDRESS "0x%016" PRIx64

/* Where the lines of a table go, such as the summary of the heap. JDK 8 needs only the writer. */
struct summary_target {
    gclog_writer *writer;
    enum xlog_level level;
    enum tag_set tags;
    char *lead; /* If not NULL, it begins the next line, and is then emptied. */
};

void log_summary(const struct summary_target *to, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

struct collector_log {
    void (*write_pause)(gclog_writer *writer, const gclog_heap_event *event);
    /* A collector that is no JVM's has only the one above. */
    bool unified;
    void (*write_summary)(const struct summary_target *to, const gclog_heap_state *state);
    /* The VM operation of any safepoint but that for metadata. */
    const char *(*operation_name)(gclog_safepoint_reason reason, int64_t jdk);
    void (*draw_heap)(FILE *out, const gclog_heap *heap, const gclog_heap_state *state);
    /* The rest may be NULL. */
    void (*write_header)(gclog_writer *writer); /* In place of the usual one. */
    /* Sees each event but pauses and safepoints before the shared lines do, and alone sees those of
     * cycles. */
    void (*write_event)(gclog_writer *writer, const gclog_heap *heap,
                        const gclog_heap_event *event);
    size_t state_bytes; /* Of writer->state, which starts out as zeros. */
    void (*write_step)(gclog_writer *writer, const gclog_heap_event *event);
    void (*write_layout)(gclog_writer *writer);       /* At the start, before the heap's sizes, */
    void (*write_threads)(gclog_writer *writer);      /* and after them. */
    void (*write_brief_layout)(gclog_writer *writer); /* On JDK 11, instead of both. */
    const struct legacy_log *legacy;                  /* Its records on JDK 8: legacy_log.h */
    bool counts_pause_at_start;                       /* In the heading of the summary before it. */
};

/* pause_lines.c */
const char *cause_text(gclog_cause cause, int64_t jdk);

struct pause_heading {
    char text[96];
};

/* Writes "Pause KIND (CAUSE)", with which a pause also ends. */
struct pause_heading write_pause_start(gclog_writer *writer, const gclog_heap_event *event,
                                       const char *kind);
/* The line with the heap's sizes, and then that of the CPU times. */
void write_pause_end(gclog_writer *writer, const gclog_heap_event *event, const char *heading,
                     const char *failure);
void write_pause_sizes(gclog_writer *writer, const gclog_heap_event *event, const char *heading,
                       const char *failure);
void write_heap_before(gclog_writer *writer, const gclog_collection *pause);
void write_heap_after(gclog_writer *writer, const gclog_collection *pause);
/*
 * `names` has GCLOG_COLLECTION_PHASES entries, of which the last may be NULL. `while_marking`,
 * which may be NULL too, writes within the first.
 */
void write_full_phases(gclog_writer *writer, const gclog_collection *pause,
                       const char *const *names,
                       void (*while_marking)(gclog_writer *, const gclog_collection *));
void write_metaspace(gclog_writer *writer, const gclog_heap_state *before,
                     const gclog_heap_state *after);

/* Such as "4416K(4928K)->512K(4928K)". */
struct usage_change {
    char text[96];
};

struct usage_change change_of(gclog_usage before, gclog_usage after);
/* The same up to JDK 11: "4416K->512K(4928K)". */
struct usage_change brief_change_of(gclog_usage before, gclog_usage after);
/* The sum of two, or under a `sign` of -1 their difference. */
gclog_usage usage_combined(gclog_usage a, int sign, gclog_usage b);

/* generation_lines.c */
gclog_usage young_of(const gclog_heap_state *state); /* Eden and from-space. */
/* The lines of both generations, and then that of metaspace. */
void write_generation_changes(gclog_writer *writer, const char *young_name, const char *old_name,
                              const gclog_heap_state *before, const gclog_heap_state *after);
/* The line that heads a generation's spaces in a summary. */
void write_young_summary(const struct summary_target *to, const char *name,
                         const gclog_heap_state *state);
void write_old_summary(const struct summary_target *to, const char *name,
                       const gclog_heap_state *state);
void write_promotion_failure(gclog_writer *writer);
void draw_generations(FILE *out, const gclog_heap *heap, const gclog_heap_state *state);

/* pause_details.c */
void write_desired_survivor(gclog_writer *writer, const gclog_collection *pause);
void write_ages(gclog_writer *writer, const gclog_collection *pause);
void write_age_rows(const struct summary_target *to, const gclog_collection *pause);
/* `module` follows the names of the JDK's own classes. */
void write_histogram_rows(const struct summary_target *to, const gclog_type_census *rows,
                          size_t count, const char *module);
void write_histogram_before(gclog_writer *writer, const gclog_collection *pause);
void write_histogram_after(gclog_writer *writer, const gclog_collection *pause);

/* start_and_exit.c */
const char *jdk_version(const gclog_writer *writer);
gclog_figure logged_size(int64_t bytes);
void write_machine(gclog_writer *writer);
void write_start(gclog_writer *writer, const gclog_heap_state *state);
void write_class_encoding(gclog_writer *writer, enum tag_set tags);
void write_heap_summary(const struct summary_target *to, const gclog_heap_state *state);
void write_exit_summary(gclog_writer *writer, const gclog_heap_state *state);
/* Outside the class space. */
int64_t reserved_for_metadata(const gclog_writer *writer, const gclog_heap_state *state);
int64_t machine_memory(const gclog_heap_config *config);

/* safepoint_lines.c */
void write_safepoint_start(gclog_writer *writer, const gclog_heap_event *safepoint);
void write_safepoint_end(gclog_writer *writer, const gclog_heap_event *event);
void write_last_safepoint(gclog_writer *writer); /* In which the JVM halts. */

/* metaspace_report.c */
void write_metaspace_failure(gclog_writer *writer, const gclog_heap_state *state,
                             gclog_memory_area area);

/* heap_map.c */
enum {
    MAP_WIDTH = 64
};

void write_heap_map(gclog_writer *writer, const gclog_heap *heap, int64_t gc_id,
                    const gclog_heap_state *state);

#endif
