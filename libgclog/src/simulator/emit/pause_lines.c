/* The lines that the pauses of every collector have. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

const char *cause_text(gclog_cause cause, int64_t jdk)
{
    static const char *const names[] = {
        [GCLOG_CAUSE_NONE] = "No GC",
        [GCLOG_CAUSE_ALLOCATION_FAILURE] = "Allocation Failure",
        [GCLOG_CAUSE_EVACUATION] = "G1 Evacuation Pause",
        [GCLOG_CAUSE_PREVENTIVE] = "G1 Preventive Collection",
        [GCLOG_CAUSE_HUMONGOUS] = "G1 Humongous Allocation",
        [GCLOG_CAUSE_COMPACTION] = "G1 Compaction Pause",
        [GCLOG_CAUSE_SYSTEM_GC] = "System.gc()",
        [GCLOG_CAUSE_METADATA] = "Metadata GC Threshold",
        [GCLOG_CAUSE_METADATA_LAST_RESORT] = "Metadata GC Clear Soft References",
        [GCLOG_CAUSE_EXIT] = "No GC",
        [GCLOG_CAUSE_ERGONOMICS] = "Ergonomics",
        [GCLOG_CAUSE_PERIODIC] = "G1 Periodic Collection",
        [GCLOG_CAUSE_WARMUP] = "Warmup",
        [GCLOG_CAUSE_ALLOCATION_RATE] = "Allocation Rate",
        [GCLOG_CAUSE_HIGH_USAGE] = "High Usage",
        [GCLOG_CAUSE_PROACTIVE] = "Proactive",
        [GCLOG_CAUSE_TIMER] = "Timer",
        [GCLOG_CAUSE_ALLOCATION_STALL] = "Allocation Stall",
    };
    bool last_ditch = jdk == LEGACY_JDK && cause == GCLOG_CAUSE_METADATA_LAST_RESORT;
    return last_ditch ? "Last ditch collection" : names[cause];
}

struct usage_change change_of(gclog_usage before, gclog_usage after)
{
    struct usage_change change;
    snprintf(change.text, sizeof change.text, "%lldK(%lldK)->%lldK(%lldK)", in_k(before.used),
             in_k(before.capacity), in_k(after.used), in_k(after.capacity));
    return change;
}

struct usage_change brief_change_of(gclog_usage before, gclog_usage after)
{
    struct usage_change change;
    snprintf(change.text, sizeof change.text, "%lldK->%lldK(%lldK)", in_k(before.used),
             in_k(after.used), in_k(after.capacity));
    return change;
}

gclog_usage usage_combined(gclog_usage a, int sign, gclog_usage b)
{
    return (gclog_usage){.used = a.used + sign * b.used,
                         .capacity = a.capacity + sign * b.capacity};
}

void write_metaspace(gclog_writer *writer, const gclog_heap_state *before,
                     const gclog_heap_state *after)
{
    log_info(writer, TAGS_METASPACE, "Metaspace: %s NonClass: %s Class: %s",
             change_of(before->metaspace, after->metaspace).text,
             change_of(usage_combined(before->metaspace, -1, before->class_space),
                       usage_combined(after->metaspace, -1, after->class_space))
                 .text,
             change_of(before->class_space, after->class_space).text);
}

void write_full_phases(gclog_writer *writer, const gclog_collection *pause,
                       const char *const *names,
                       void (*while_marking)(gclog_writer *, const gclog_collection *))
{
    int64_t at_ns = writer->now_ns;
    for (int i = 0; i < GCLOG_COLLECTION_PHASES && names[i]; i++) {
        log_info(writer, TAGS_PHASES_START, "Phase %d: %s", i + 1, names[i]);
        writer_move_to(writer, at_ns += pause->phase_ns[i]);
        if (i == 0 && while_marking)
            while_marking(writer, pause);
        log_info(writer, TAGS_PHASES, "Phase %d: %s %sms", i + 1, names[i],
                 log_ms(pause->phase_ns[i]).text);
    }
}

struct pause_heading write_pause_start(gclog_writer *writer, const gclog_heap_event *event,
                                       const char *kind)
{
    struct pause_heading heading;
    gclog_cause cause = event->collection->cause;
    if (cause == GCLOG_CAUSE_NONE)
        snprintf(heading.text, sizeof heading.text, "Pause %s", kind);
    else
        snprintf(heading.text, sizeof heading.text, "Pause %s (%s)", kind,
                 cause_text(cause, writer->config->jdk));
    writer_move_to(writer, event->start_ns);
    writer->gc_id = event->gc_id;
    log_info(writer, TAGS_START, "%s", heading.text);
    return heading;
}

void write_pause_sizes(gclog_writer *writer, const gclog_heap_event *event, const char *heading,
                       const char *failure)
{
    const gclog_collection *pause = event->collection;
    writer_move_to(writer, event->start_ns + event->duration_ns);
    log_info(writer, TAGS_GC, "%s%s %lldM->%lldM(%lldM) %sms", heading, failure,
             in_m(pause->before.heap.used), in_m(pause->after.heap.used),
             in_m(pause->after.heap.capacity), log_ms(event->duration_ns).text);
}

void write_pause_end(gclog_writer *writer, const gclog_heap_event *event, const char *heading,
                     const char *failure)
{
    write_pause_sizes(writer, event, heading, failure);
    log_info(writer, TAGS_CPU, "User=%ss Sys=0.00s Real=%ss",
             log_decimal(event->collection->cpu_ns, NS_PER_S, 2).text,
             log_decimal(event->duration_ns, NS_PER_S, 2).text);
}

static void write_heap_at(gclog_writer *writer, bool before, const gclog_heap_state *state,
                          int64_t collections, int64_t full_collections)
{
    static const char *const words[][2] = {{"after", "before"}, {"After", "Before"}};
    int64_t jdk = writer->config->jdk;
    if (jdk == LEGACY_JDK ? !writer->legacy.on[PRINT_HEAP] : writer->wanted[TAGS_HEAP] < LOG_DEBUG)
        return;
    char heading[96];
    snprintf(heading, sizeof heading, "%sHeap %s GC invocations=%" PRId64 " (full %" PRId64 "):",
             jdk == LEGACY_JDK && before ? "{" : "", words[jdk >= 25][before], collections,
             full_collections);
    struct summary_target to = {writer, LOG_DEBUG, TAGS_HEAP, NULL};
    if (jdk == FIRST_UNIFIED_JDK)
        to.lead = heading;
    else
        log_summary(&to, "%s", heading);
    write_heap_summary(&to, state);
    if (jdk == LEGACY_JDK && !before)
        log_summary(&to, "}");
}

void write_heap_before(gclog_writer *writer, const gclog_collection *pause)
{
    const gclog_heap_totals *totals = writer->totals;
    bool uncounted = !writer->log->counts_pause_at_start;
    write_heap_at(writer, true, &pause->before,
                  totals->young_count + totals->full_count - uncounted,
                  totals->full_count - (uncounted && pause->kind == GCLOG_PAUSE_FULL));
}

void write_heap_after(gclog_writer *writer, const gclog_collection *pause)
{
    const gclog_heap_totals *totals = writer->totals;
    write_heap_at(writer, false, &pause->after, totals->young_count + totals->full_count,
                  totals->full_count);
}
