/* G1's lines, in the order in which each JDK prints them. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

static void write_layout(gclog_writer *writer)
{
    log_info(writer, TAGS_INIT, "Heap Region Size: %lldM", in_m(writer->config->region_bytes));
}

static void write_threads(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    log_info(writer, TAGS_INIT, "Parallel Workers: %" PRId64, config->parallel_workers);
    log_info(writer, TAGS_INIT, "Concurrent Workers: %" PRId64, config->concurrent_workers);
    log_info(writer, TAGS_INIT, "Concurrent Refinement Workers: %" PRId64,
             config->parallel_workers);
    log_info(writer, TAGS_INIT, "Periodic GC: %s", config->periodic_gc_ms ? "Enabled" : "Disabled");
    if (config->periodic_gc_ms)
        log_info(writer, TAGS_INIT, "Periodic GC Interval: %" PRId64 "ms", config->periodic_gc_ms);
}

static void write_summary(const struct summary_target *to, const gclog_heap_state *state)
{
    const gclog_heap_config *config = to->writer->config;
    char total[64];
    if (config->jdk >= 25)
        snprintf(total, sizeof total, "reserved %lldK, committed %lldK",
                 in_k(config->heap_max_bytes), in_k(state->heap.capacity));
    else
        snprintf(total, sizeof total, "%lldK", in_k(state->heap.capacity));
    log_summary(to, " garbage-first heap   total %s, used %lldK [" ADDRESS ", " ADDRESS ")", total,
                in_k(state->heap.used), state->heap.address,
                state->heap.address + config->heap_max_bytes);
    int64_t survivors = state->survivor.regions, young = state->eden.regions + survivors;
    log_summary(to, "  region size %lldK, %" PRId64 " young (%lldK), %" PRId64 " survivors (%lldK)",
                in_k(config->region_bytes), young, in_k(young * config->region_bytes), survivors,
                in_k(survivors * config->region_bytes));
}

static void write_humongous(gclog_writer *writer, const gclog_collection *pause, bool reclaimed)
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

static void write_workers(gclog_writer *writer, const gclog_collection *pause, const char *task)
{
    log_info(writer, TAGS_TASK, "Using %" PRId64 " workers of %" PRId64 " for %s", pause->workers,
             writer->config->parallel_workers, task);
}

static void write_young(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    static const char *const phases[GCLOG_COLLECTION_PHASES] = {
        "Pre Evacuate Collection Set", "Merge Heap Roots", "Evacuate Collection Set",
        "Post Evacuate Collection Set", "Other"};
    bool jdk_17 = writer->config->jdk == 17;
    /* Where JDK 17 names its workers, later ones have shown the heap already. */
    if (jdk_17)
        write_workers(writer, pause, "evacuation");
    write_heap_before(writer, pause);
    if (!jdk_17)
        write_workers(writer, pause, "evacuation");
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
    write_heap_after(writer, pause);
    writer->last_young = *pause;
}

static void write_full(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    static const char *const phases[][GCLOG_COLLECTION_PHASES] = {
        {"Mark live objects", "Prepare for compaction", "Adjust pointers", "Compact heap"},
        {"Mark live objects", "Prepare compaction", "Adjust pointers", "Compact heap",
         "Reset Metadata"}};
    write_heap_before(writer, pause);
    write_histogram_before(writer, pause);
    write_workers(writer, pause, "full compaction");
    write_full_phases(writer, pause, phases[writer->config->jdk > 17]);
    writer_move_to(writer, end_ns);
    write_ages(writer, &writer->last_young);
    write_regions(writer, pause);
    write_histogram_after(writer, pause);
    write_heap_after(writer, pause);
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

static const char *kind_of(const gclog_collection *pause)
{
    switch (pause->kind) {
    case GCLOG_PAUSE_FULL:
        return "Full";
    case GCLOG_PAUSE_REMARK:
        return "Remark";
    case GCLOG_PAUSE_CLEANUP:
        return "Cleanup";
    case GCLOG_PAUSE_MIXED:
        return "Young (Mixed)";
    default:
        if (pause->flags & GCLOG_STARTS_MARKING)
            return "Young (Concurrent Start)";
        return pause->flags & GCLOG_PREPARES_MIXED ? "Young (Prepare Mixed)" : "Young (Normal)";
    }
}

static const char *failure_of(const gclog_collection *pause, int64_t jdk)
{
    if (!(pause->flags & GCLOG_EVACUATION_FAILED) || jdk == 17)
        return "";
    return jdk >= 25 ? " (Evacuation Failure: Allocation)" : " (Evacuation Failure)";
}

static void write_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    int64_t end_ns = event->start_ns + event->duration_ns;
    if (pause->cause == GCLOG_CAUSE_COMPACTION) {
        writer_move_to(writer, event->start_ns);
        announce_compaction(writer, pause);
    }
    struct pause_heading heading = write_pause_start(writer, event, kind_of(pause));
    if (pause->kind == GCLOG_PAUSE_FULL)
        write_full(writer, pause, end_ns);
    else if (pause->kind == GCLOG_PAUSE_YOUNG || pause->kind == GCLOG_PAUSE_MIXED)
        write_young(writer, pause, end_ns);
    write_pause_end(writer, event, heading.text, failure_of(pause, writer->config->jdk));
}

static void write_step(gclog_writer *writer, const gclog_heap_event *event)
{
    static const char *const names[] = {
        [GCLOG_STEP_MARK_CYCLE] = "Mark Cycle",
        [GCLOG_STEP_UNDO_CYCLE] = "Undo Cycle",
        [GCLOG_STEP_CLEAR_CLAIMS] = "Clear Claimed Marks",
        [GCLOG_STEP_SCAN_ROOTS] = "Scan Root Regions",
        [GCLOG_STEP_MARK] = "Mark",
        [GCLOG_STEP_MARK_FROM_ROOTS] = "Mark From Roots",
        [GCLOG_STEP_PRECLEAN] = "Preclean",
        [GCLOG_STEP_REBUILD] = "Rebuild Remembered Sets",
        [GCLOG_STEP_CLEAR_BITMAP] = "Cleanup for Next Mark",
    };
    gclog_concurrent_step step = event->step;
    bool cycle = step == GCLOG_STEP_MARK_CYCLE || step == GCLOG_STEP_UNDO_CYCLE;
    enum tag_set tags = cycle ? TAGS_GC : TAGS_MARKING;
    const char *more =
        step == GCLOG_STEP_REBUILD && writer->config->jdk > 17 ? " and Scrub Regions" : "";
    writer->thread = THREAD_MARKER;
    writer->gc_id = event->gc_id;
    if (event->type == GCLOG_HEAP_MARKING_ABORTED) {
        log_info(writer, TAGS_MARKING, "Concurrent Mark Abort");
    } else if (event->type == GCLOG_HEAP_STEP_ENDED) {
        log_info(writer, tags, "Concurrent %s%s %sms", names[step], more,
                 log_ms(event->duration_ns).text);
    } else {
        int64_t workers = writer->config->concurrent_workers;
        log_info(writer, tags, "Concurrent %s%s", names[step], more);
        if (step == GCLOG_STEP_MARK_FROM_ROOTS)
            log_info(writer, TAGS_TASK, "Using %" PRId64 " workers of %" PRId64 " for marking",
                     workers, workers);
    }
}

static const char *operation_name(gclog_safepoint_reason reason, int64_t jdk)
{
    static const char *const names[] = {
        [GCLOG_FOR_ALLOCATION] = "G1CollectForAllocation",
        [GCLOG_FOR_FULL_COLLECTION] = "G1CollectFull",
        [GCLOG_FOR_MARKING] = "G1TryInitiateConcMark",
        [GCLOG_FOR_REMARK] = "G1PauseRemark",
        [GCLOG_FOR_CLEANUP] = "G1PauseCleanup",
    };
    (void)jdk;
    return names[reason];
}

static void draw_regions(FILE *out, const gclog_heap *heap, const gclog_heap_state *state)
{
    (void)state;
    const gclog_heap_config *config = gclog_heap_resolved_config(heap);
    size_t count = (size_t)(config->heap_max_bytes / config->region_bytes);
    while (gclog_heap_region_letter(heap, count - 1) == ' ')
        count--;
    for (size_t region = 0; region < count; region++) {
        if (region % MAP_WIDTH == 0)
            fprintf(out, "  %5zu ", region);
        fputc(gclog_heap_region_letter(heap, region), out);
        if (region % MAP_WIDTH == MAP_WIDTH - 1 || region == count - 1)
            fputc('\n', out);
    }
}

const struct collector_log g1_log = {
    .write_pause = write_pause,
    .unified = true,
    .write_summary = write_summary,
    .operation_name = operation_name,
    .draw_heap = draw_regions,
    .write_step = write_step,
    .write_layout = write_layout,
    .write_threads = write_threads,
};
