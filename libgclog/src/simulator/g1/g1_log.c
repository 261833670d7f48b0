/* G1's lines, in the order in which each JDK prints them. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

static void write_layout(gclog_writer *writer)
{
    log_info(writer, TAGS_INIT, "Heap Region Size: %lldM", in_m(writer->config->region_bytes));
}

static void write_brief_layout(gclog_writer *writer)
{
    log_info(writer, TAGS_HEAP, "Heap region size: %lldM", in_m(writer->config->region_bytes));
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
    /* For the committed end, JDK 8 takes a word for each region after the first. */
    char end[32] = "";
    if (config->jdk == LEGACY_JDK)
        snprintf(end, sizeof end, ADDRESS ", ",
                 state->heap.address + config->region_bytes + 8 * state->heap.regions);
    log_summary(to, " garbage-first heap   total %s, used %lldK [" ADDRESS ", %s" ADDRESS ")",
                total, in_k(state->heap.used), state->heap.address, end,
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

static void write_humongous_fates(gclog_writer *writer, const gclog_collection *pause)
{
    for (size_t i = 0; i < pause->humongous_count && writer->wanted[TAGS_HUMONGOUS] >= LOG_DEBUG;
         i++) {
        const gclog_humongous_object *object = &pause->humongous[i];
        log_at(writer, LOG_DEBUG, TAGS_HUMONGOUS,
               "%s humongous region %" PRId64 " object size %" PRId64 " start " ADDRESS
               "%s with remset 0 code roots 0 is marked 0 reclaim candidate %d type array %d",
               object->reclaimed ? "Dead" : "Live", object->region, object->bytes, object->address,
               object->reclaimed ? "" : " ", object->reclaimed, object->primitive_array);
    }
}

/* JDK 11 logs this. The tables are not simulated: they are a small program's, and grow with
 * metaspace. */
static void write_string_table(gclog_writer *writer, const gclog_collection *pause)
{
    static const int64_t metadata_per_symbol = 213, symbols_per_string = 12;
    int64_t symbols = pause->before.metaspace.used / metadata_per_symbol;
    if (writer->config->jdk == FIRST_UNIFIED_JDK)
        log_info(writer, TAGS_STRING_TABLE,
                 "Cleaned string and symbol table, strings: %" PRId64
                 " processed, 0 removed, symbols: %" PRId64 " processed, 0 removed",
                 symbols / symbols_per_string, symbols);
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

static void write_young_phases(gclog_writer *writer, const gclog_collection *pause)
{
    static const char *const phases[GCLOG_COLLECTION_PHASES] = {
        "Pre Evacuate Collection Set", "Merge Heap Roots", "Evacuate Collection Set",
        "Post Evacuate Collection Set", "Other"};
    static const size_t merging = 1; /* Part of the next phase on JDK 11. */
    int64_t jdk = writer->config->jdk, ns = 0;
    if (jdk <= 17 && pause->flags & GCLOG_EVACUATION_FAILED)
        log_info(writer, TAGS_GC, "To-space exhausted");
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        ns += pause->phase_ns[i];
        if (i == merging && jdk == FIRST_UNIFIED_JDK)
            continue;
        log_info(writer, TAGS_PHASES, "  %s: %sms", phases[i],
                 log_decimal(ns, NS_PER_MS, jdk <= 17 ? 1 : 2).text);
        ns = 0;
    }
}

static void write_young(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    int64_t jdk = writer->config->jdk;
    /* JDK 11 has shown the heap already, and JDK 17 does so after naming its workers. */
    if (jdk > 17)
        write_heap_before(writer, pause);
    write_workers(writer, pause, "evacuation");
    if (jdk == 17)
        write_heap_before(writer, pause);
    write_desired_survivor(writer, pause);
    if (jdk == FIRST_UNIFIED_JDK) {
        writer_move_to(writer, end_ns);
        write_ages(writer, pause);
        write_humongous_fates(writer, pause);
        write_young_phases(writer, pause);
    } else {
        write_humongous(writer, pause, false);
        writer_move_to(writer, end_ns);
        write_humongous(writer, pause, true);
        write_young_phases(writer, pause);
        write_ages(writer, pause);
    }
    write_regions(writer, pause);
    write_heap_after(writer, pause);
    *(gclog_collection *)writer->state = *pause;
}

static void write_full(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    static const char *const phases[][GCLOG_COLLECTION_PHASES] = {
        {"Mark live objects", "Prepare for compaction", "Adjust pointers", "Compact heap"},
        {"Mark live objects", "Prepare compaction", "Adjust pointers", "Compact heap",
         "Reset Metadata"}};
    bool after_11 = writer->config->jdk > FIRST_UNIFIED_JDK;
    write_heap_before(writer, pause);
    write_histogram_before(writer, pause);
    if (after_11)
        write_workers(writer, pause, "full compaction");
    write_full_phases(writer, pause, phases[writer->config->jdk > 17], write_string_table);
    writer_move_to(writer, end_ns);
    if (after_11)
        write_ages(writer, writer->state);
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
    if (!(pause->flags & GCLOG_EVACUATION_FAILED) || jdk <= 17)
        return "";
    return jdk >= 25 ? " (Evacuation Failure: Allocation)" : " (Evacuation Failure)";
}

static void write_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    int64_t end_ns = event->start_ns + event->duration_ns;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    bool young = pause->kind == GCLOG_PAUSE_YOUNG || pause->kind == GCLOG_PAUSE_MIXED;
    writer_move_to(writer, event->start_ns);
    if (pause->cause == GCLOG_CAUSE_COMPACTION)
        announce_compaction(writer, pause);
    writer->gc_id = event->gc_id;
    if (writer->config->jdk == FIRST_UNIFIED_JDK && full)
        write_workers(writer, pause, "full compaction");
    if (writer->config->jdk == FIRST_UNIFIED_JDK && young)
        write_heap_before(writer, pause);
    struct pause_heading heading = write_pause_start(writer, event, kind_of(pause));
    if (full)
        write_full(writer, pause, end_ns);
    else if (young)
        write_young(writer, pause, end_ns);
    else if (pause->kind == GCLOG_PAUSE_REMARK)
        write_string_table(writer, pause);
    write_pause_end(writer, event, heading.text, failure_of(pause, writer->config->jdk));
}

/* JDK 11 has uptimes in these two lines. */
static void write_timed_mark(gclog_writer *writer, const gclog_heap_event *event)
{
    gclog_figure start = log_decimal(event->start_ns, NS_PER_S, 3);
    if (event->type == GCLOG_HEAP_STEP_BEGAN)
        log_info(writer, TAGS_MARKING, "Concurrent Mark (%ss)", start.text);
    else
        log_info(writer, TAGS_MARKING, "Concurrent Mark (%ss, %ss) %sms", start.text,
                 log_decimal(event->start_ns + event->duration_ns, NS_PER_S, 3).text,
                 log_ms(event->duration_ns).text);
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
    bool jdk_11 = writer->config->jdk == FIRST_UNIFIED_JDK;
    const char *name = cycle && jdk_11 ? "Cycle" : names[step];
    writer->thread = THREAD_MARKER;
    writer->gc_id = event->gc_id;
    if (event->type == GCLOG_HEAP_MARKING_ABORTED) {
        log_info(writer, TAGS_MARKING, "Concurrent Mark Abort");
    } else if (step == GCLOG_STEP_MARK && jdk_11) {
        write_timed_mark(writer, event);
    } else if (event->type == GCLOG_HEAP_STEP_ENDED) {
        log_info(writer, tags, "Concurrent %s%s %sms", name, more, log_ms(event->duration_ns).text);
    } else {
        int64_t workers = writer->config->concurrent_workers;
        log_info(writer, tags, "Concurrent %s%s", name, more);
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
    if (jdk > FIRST_UNIFIED_JDK || reason == GCLOG_FOR_FULL_COLLECTION)
        return names[reason];
    return reason == GCLOG_FOR_REMARK || reason == GCLOG_FOR_CLEANUP ? "CGC_Operation"
                                                                     : names[GCLOG_FOR_ALLOCATION];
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

extern const struct legacy_log g1_legacy_log;

const struct collector_log g1_log = {
    .write_pause = write_pause,
    .unified = true,
    .write_summary = write_summary,
    .operation_name = operation_name,
    .draw_heap = draw_regions,
    .write_step = write_step,
    .write_layout = write_layout,
    .write_threads = write_threads,
    .write_brief_layout = write_brief_layout,
    .state_bytes = sizeof(gclog_collection), /* The last young pause, whose ages recur. */
    .legacy = &g1_legacy_log,
};
