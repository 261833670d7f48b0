/* The lines of one pause, in the order in which each JDK prints them. */
#include "simulator/emit/log_writer.h"

#include <inttypes.h>

static const char *cause_name(gclog_cause cause)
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
    };
    return names[cause];
}

static const char *g1_young_kind(const gclog_collection *pause)
{
    if (pause->kind == GCLOG_PAUSE_MIXED)
        return "Young (Mixed)";
    if (pause->flags & GCLOG_STARTS_MARKING)
        return "Young (Concurrent Start)";
    return pause->flags & GCLOG_PREPARES_MIXED ? "Young (Prepare Mixed)" : "Young (Normal)";
}

struct pause_title {
    char text[96];
};

static struct pause_title pause_title(const gclog_writer *writer, const gclog_collection *pause)
{
    struct pause_title title;
    const char *young = writes_g1(writer) ? g1_young_kind(pause) : "Young";
    if (pause->kind == GCLOG_PAUSE_REMARK || pause->kind == GCLOG_PAUSE_CLEANUP)
        snprintf(title.text, sizeof title.text, "Pause %s",
                 pause->kind == GCLOG_PAUSE_REMARK ? "Remark" : "Cleanup");
    else
        snprintf(title.text, sizeof title.text, "Pause %s (%s)",
                 pause->kind == GCLOG_PAUSE_FULL ? "Full" : young, cause_name(pause->cause));
    return title;
}

/* Such as "4416K(4928K)->512K(4928K)". */
struct change {
    char text[96];
};

static struct change change_of(gclog_usage before, gclog_usage after)
{
    struct change change;
    snprintf(change.text, sizeof change.text, "%lldK(%lldK)->%lldK(%lldK)", in_k(before.used),
             in_k(before.capacity), in_k(after.used), in_k(after.capacity));
    return change;
}

static gclog_usage combined(gclog_usage a, int sign, gclog_usage b)
{
    return (gclog_usage){.used = a.used + sign * b.used,
                         .capacity = a.capacity + sign * b.capacity};
}

static void write_metaspace(gclog_writer *writer, const gclog_heap_state *before,
                            const gclog_heap_state *after)
{
    log_info(writer, TAGS_METASPACE, "Metaspace: %s NonClass: %s Class: %s",
             change_of(before->metaspace, after->metaspace).text,
             change_of(combined(before->metaspace, -1, before->class_space),
                       combined(after->metaspace, -1, after->class_space))
                 .text,
             change_of(before->class_space, after->class_space).text);
}

static void write_generations(gclog_writer *writer, const gclog_heap_state *before,
                              const gclog_heap_state *after)
{
    log_info(writer, TAGS_HEAP, "DefNew: %s Eden: %s From: %s",
             change_of(combined(before->eden, 1, before->survivor),
                       combined(after->eden, 1, after->survivor))
                 .text,
             change_of(before->eden, after->eden).text,
             change_of(before->survivor, after->survivor).text);
    log_info(writer, TAGS_HEAP, "Tenured: %s", change_of(before->old, after->old).text);
    write_metaspace(writer, before, after);
}

static void write_regions(gclog_writer *writer, const gclog_collection *pause)
{
    const gclog_heap_state *before = &pause->before, *after = &pause->after;
    int64_t region_bytes = writer->config->region_bytes;
    log_info(writer, TAGS_HEAP, "Eden regions: %" PRId64 "->%" PRId64 "(%" PRId64 ")",
             before->eden.regions, after->eden.regions, after->eden.capacity / region_bytes);
    log_info(writer, TAGS_HEAP, "Survivor regions: %" PRId64 "->%" PRId64 "(%" PRId64 ")",
             before->survivor.regions, after->survivor.regions,
             after->survivor.capacity / region_bytes);
    log_info(writer, TAGS_HEAP, "Old regions: %" PRId64 "->%" PRId64, before->old.regions,
             after->old.regions);
    if (writer->config->jdk == 17)
        log_info(writer, TAGS_HEAP, "Archive regions: %" PRId64 "->%" PRId64,
                 before->archive.regions, after->archive.regions);
    log_info(writer, TAGS_HEAP, "Humongous regions: %" PRId64 "->%" PRId64,
             before->humongous.regions, after->humongous.regions);
    write_metaspace(writer, before, after);
}

static void write_full_phases(gclog_writer *writer, const gclog_collection *pause)
{
    static const char *const names[][GCLOG_COLLECTION_PHASES] = {
        {"Mark live objects", "Compute new object addresses", "Adjust pointers", "Move objects"},
        {"Mark live objects", "Prepare for compaction", "Adjust pointers", "Compact heap"},
        {"Mark live objects", "Prepare compaction", "Adjust pointers", "Compact heap",
         "Reset Metadata"}};
    const char *const *phases = names[!writes_g1(writer) ? 0 : writer->config->jdk == 17 ? 1 : 2];
    int64_t at_ns = writer->now_ns;
    for (int i = 0; i < GCLOG_COLLECTION_PHASES && phases[i]; i++) {
        log_info(writer, TAGS_PHASES_START, "Phase %d: %s", i + 1, phases[i]);
        writer_move_to(writer, at_ns += pause->phase_ns[i]);
        log_info(writer, TAGS_PHASES, "Phase %d: %s %sms", i + 1, phases[i],
                 log_ms(pause->phase_ns[i]).text);
    }
}

static void write_workers(gclog_writer *writer, const gclog_collection *pause, const char *task)
{
    log_info(writer, TAGS_TASK, "Using %" PRId64 " workers of %" PRId64 " for %s", pause->workers,
             writer->config->parallel_workers, task);
}

static void write_g1_young(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    static const char *const phases[GCLOG_COLLECTION_PHASES] = {
        "Pre Evacuate Collection Set", "Merge Heap Roots", "Evacuate Collection Set",
        "Post Evacuate Collection Set", "Other"};
    bool jdk_17 = writer->config->jdk == 17;
    write_desired_survivor(writer, pause);
    write_humongous(writer, pause, false);
    writer_move_to(writer, end_ns);
    write_humongous(writer, pause, true);
    if (jdk_17 && pause->flags & GCLOG_EVACUATION_FAILED)
        log_info(writer, TAGS_GC, "To-space exhausted");
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        log_info(writer, TAGS_PHASES, "  %s: %sms", phases[i],
                 log_decimal(pause->phase_ns[i], NS_PER_MS, jdk_17 ? 1 : 2).text);
    write_ages(writer, pause);
    write_regions(writer, pause);
    writer->last_young = *pause;
}

static void write_serial_young(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    writer_move_to(writer, end_ns);
    if (pause->flags & GCLOG_PROMOTION_FAILED) {
        log_info(writer, TAGS_PROMOTION, "Promotion failed");
    } else if (!pause->skipped) {
        write_desired_survivor(writer, pause);
        write_ages(writer, pause);
    }
    /* Before JDK 25, the full collection that follows speaks for both. */
    writer->escalated = pause->flags & GCLOG_ESCALATED && writer->config->jdk < 25;
    if (writer->escalated)
        writer->before_escalation = pause->before;
    else
        write_generations(writer, &pause->before, &pause->after);
}

static void write_full(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    int64_t census_ns = pause->phase_ns[0] / 2;
    write_histogram(writer, pause->census_before, pause->type_count, "before", census_ns);
    if (writes_g1(writer))
        write_workers(writer, pause, "full compaction");
    write_full_phases(writer, pause);
    writer_move_to(writer, end_ns);
    if (writes_g1(writer)) {
        write_ages(writer, &writer->last_young);
        write_regions(writer, pause);
    } else {
        write_generations(writer, writer->escalated ? &writer->before_escalation : &pause->before,
                          &pause->after);
        writer->escalated = false;
    }
    write_histogram(writer, pause->census_after, pause->type_count, "after", census_ns);
}

static void announce_compaction(gclog_writer *writer, const gclog_collection *pause)
{
    if (pause->flags & GCLOG_LAST_RESORT)
        log_info(writer, TAGS_ERGO, "Attempting %s full compaction clearing soft references",
                 writer->config->jdk == 17 ? "maximum" : "maximal");
    else
        log_info(writer, TAGS_ERGO, "Attempting full compaction%s",
                 pause->upgraded ? " clearing soft references" : "");
}

static void write_outcome(gclog_writer *writer, const gclog_heap_event *event, const char *title)
{
    const gclog_collection *pause = event->collection;
    const char *failure = "";
    if (pause->flags & GCLOG_EVACUATION_FAILED && writer->config->jdk > 17)
        failure = writer->config->jdk >= 25 ? " (Evacuation Failure: Allocation)"
                                            : " (Evacuation Failure)";
    log_info(writer, TAGS_GC, "%s%s %lldM->%lldM(%lldM) %sms", title, failure,
             in_m(pause->before.heap.used), in_m(pause->after.heap.used),
             in_m(pause->after.heap.capacity), log_ms(event->duration_ns).text);
    log_info(writer, TAGS_CPU, "User=%ss Sys=0.00s Real=%ss",
             log_decimal(pause->cpu_ns, NS_PER_S, 2).text,
             log_decimal(event->duration_ns, NS_PER_S, 2).text);
}

static void write_heap_at(gclog_writer *writer, const char *when, const gclog_heap_state *state,
                          int64_t collections, int64_t full_collections)
{
    if (writer->wanted[TAGS_HEAP] < LOG_DEBUG)
        return;
    log_at(writer, LOG_DEBUG, TAGS_HEAP,
           "Heap %s GC invocations=%" PRId64 " (full %" PRId64 "):", when, collections,
           full_collections);
    write_heap_summary(writer, LOG_DEBUG, TAGS_HEAP, state);
}

void write_pause(gclog_writer *writer, const gclog_heap_event *event,
                 const gclog_heap_totals *totals)
{
    const gclog_collection *pause = event->collection;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    bool collects = pause->kind != GCLOG_PAUSE_REMARK && pause->kind != GCLOG_PAUSE_CLEANUP;
    int64_t end_ns = event->start_ns + event->duration_ns;
    int64_t jdk = writer->config->jdk;
    int64_t collections = totals->young_count + totals->full_count;
    struct pause_title title = pause_title(writer, pause);

    writer_move_to(writer, event->start_ns);
    if (pause->cause == GCLOG_CAUSE_COMPACTION)
        announce_compaction(writer, pause);
    writer->gc_id = event->gc_id;
    log_info(writer, TAGS_START, "%s", title.text);
    /* Where JDK 17 names its workers, later ones have shown the heap already. */
    bool has_workers = collects && writes_g1(writer) && !full;
    if (has_workers && jdk == 17)
        write_workers(writer, pause, "evacuation");
    if (collects)
        write_heap_at(writer, jdk >= 25 ? "Before" : "before", &pause->before, collections - 1,
                      totals->full_count - full);
    if (has_workers && jdk > 17)
        write_workers(writer, pause, "evacuation");
    if (full)
        write_full(writer, pause, end_ns);
    else if (collects && writes_g1(writer))
        write_g1_young(writer, pause, end_ns);
    else if (collects)
        write_serial_young(writer, pause, end_ns);
    if (collects)
        write_heap_at(writer, jdk >= 25 ? "After" : "after", &pause->after, collections,
                      totals->full_count);
    writer_move_to(writer, end_ns);
    write_outcome(writer, event, title.text);
}
