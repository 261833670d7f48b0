/* Parallel's lines, in the order in which each JDK prints them. */
#include "simulator/emit/collector_log.h"
#include "simulator/parallel/parallel_heap.h"

#include <inttypes.h>

static void write_space(const struct summary_target *to, const char *name, const gclog_usage *space)
{
    log_summary(to, "  %s space %lldK, %d%% used [" ADDRESS "," ADDRESS "," ADDRESS ")", name,
                in_k(space->capacity), (int)(space->used * 100 / space->capacity), space->address,
                space->address + space->used, space->address + space->capacity);
}

static void write_summary(const struct summary_target *to, const gclog_heap_state *state)
{
    write_young_summary(to, "PSYoungGen     ", state);
    write_space(to, "eden", &state->eden);
    write_space(to, "from", &state->survivor);
    write_space(to, "to  ", &state->spare_survivor);
    write_old_summary(to, "ParOldGen      ", state);
    write_space(to, "object", &state->old);
}

/* A phase as it is logged, and how many of the cost model's phases have passed when it ends. */
struct logged_phase {
    const char *name;
    double end;
};

static int64_t ns_until(const gclog_collection *pause, double end)
{
    double ns = 0;
    for (size_t i = 0; i < pause->phase_count; i++)
        ns += (double)pause->phase_ns[i] * fmin(fmax(end - (double)i, 0), 1);
    return (int64_t)ns;
}

static void write_phases(gclog_writer *writer, const gclog_heap_event *event)
{
    static const struct logged_phase at_first[] = {
        {"Marking Phase", 1},      {"Summary Phase", 1.01}, {"Adjust Roots", 1.15},
        {"Compaction Phase", 4.5}, {"Post Compact", 4.9},   {NULL}};
    static const struct logged_phase reworked[] = {
        {"Marking Phase", 1},      {"Summary Phase", 1.01}, {"Forward", 2}, {"Adjust Pointers", 3},
        {"Compaction Phase", 4.5}, {"Post Compact", 4.9},   {NULL}};
    int64_t start_ns = 0;
    for (const struct logged_phase *phase = writer->config->jdk >= REWORKED_JDK ? reworked
                                                                                : at_first;
         phase->name; phase++) {
        int64_t end_ns = ns_until(event->collection, phase->end);
        log_info(writer, TAGS_PHASES_START, "%s", phase->name);
        writer_move_to(writer, event->start_ns + end_ns);
        log_info(writer, TAGS_PHASES, "%s %sms", phase->name, log_ms(end_ns - start_ns).text);
        start_ns = end_ns;
    }
}

static void write_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    writer_move_to(writer, event->start_ns);
    writer->gc_id = event->gc_id;
    write_heap_before(writer, pause);
    struct pause_heading heading = write_pause_start(writer, event, full ? "Full" : "Young");
    write_histogram_before(writer, pause);
    if (full)
        write_phases(writer, event);
    writer_move_to(writer, event->start_ns + event->duration_ns);
    if (pause->flags & GCLOG_PROMOTION_FAILED)
        write_promotion_failure(writer);
    if (pause->desired_survivor_bytes > 0)
        write_desired_survivor(writer, pause);
    write_generation_changes(writer, "PSYoungGen", "ParOldGen", &pause->before, &pause->after);
    write_histogram_after(writer, pause);
    write_pause_end(writer, event, heading.text, "");
    write_heap_after(writer, pause);
}

static const char *operation_name(gclog_safepoint_reason reason, int64_t jdk)
{
    if (reason == GCLOG_FOR_ALLOCATION)
        return jdk >= REWORKED_JDK ? "ParallelCollectForAllocation" : "ParallelGCFailedAllocation";
    return jdk >= REWORKED_JDK ? "ParallelGCCollect" : "ParallelGCSystemGC";
}

static void write_layout(gclog_writer *writer)
{
    log_info(writer, TAGS_INIT, "Alignments: Space %lldK, Generation %lldK, Heap 2M",
             in_k(SPACE_ALIGNMENT), in_k(SPACE_ALIGNMENT));
}

static void write_threads(gclog_writer *writer)
{
    log_info(writer, TAGS_INIT, "Parallel Workers: %" PRId64, writer->config->parallel_workers);
}

extern const struct legacy_log parallel_legacy_log;

const struct collector_log parallel_log = {
    .write_pause = write_pause,
    .unified = true,
    .write_summary = write_summary,
    .operation_name = operation_name,
    .draw_heap = draw_generations,
    .write_layout = write_layout,
    .write_threads = write_threads,
    .legacy = &parallel_legacy_log,
    .counts_pause_at_start = true,
};
