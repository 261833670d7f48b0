/* Serial's lines, in the order in which each JDK prints them. */
#include "simulator/emit/collector_log.h"
#include "simulator/serial/serial_nesting.h"

#include <inttypes.h>

static void write_space(const struct summary_target *to, const char *name, const gclog_usage *space,
                        bool with_card_boundary)
{
    static const int64_t card_bytes = 512;
    int64_t top = space->address + space->used;
    char boundary[32] = "";
    if (with_card_boundary)
        snprintf(boundary, sizeof boundary, ADDRESS ", ", (top + card_bytes - 1) & -card_bytes);
    log_summary(to, "  %s space %lldK, %3d%% used [" ADDRESS ", " ADDRESS ", %s" ADDRESS ")", name,
                in_k(space->capacity), (int)(space->used * 100 / space->capacity), space->address,
                top, boundary, space->address + space->capacity);
}

static void write_summary(const struct summary_target *to, const gclog_heap_state *state)
{
    bool modern = to->writer->config->jdk >= 25;
    write_young_summary(to, modern ? "DefNew    " : "def new generation  ", state);
    write_space(to, "eden", &state->eden, false);
    write_space(to, "from", &state->survivor, false);
    write_space(to, "to  ", &state->spare_survivor, false);
    write_old_summary(to, modern ? "Tenured   " : "tenured generation  ", state);
    write_space(to, modern ? "the " : " the", &state->old, !modern);
}

static void write_generations(gclog_writer *writer, const gclog_heap_state *before,
                              const gclog_heap_state *after)
{
    write_generation_changes(writer, "DefNew", "Tenured", before, after);
}

static gclog_collection *last_young(const gclog_writer *writer)
{
    return &((struct serial_log_state *)writer->state)->young;
}

/* Before JDK 25, the full collection that follows a young one speaks for both. */
static bool is_left_to_full(const gclog_writer *writer, const gclog_collection *young)
{
    return young->flags & GCLOG_ESCALATED && writer->config->jdk < 25;
}

static void write_survival(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    writer_move_to(writer, end_ns);
    if (pause->flags & GCLOG_PROMOTION_FAILED) {
        write_promotion_failure(writer);
    } else if (!pause->skipped) {
        write_desired_survivor(writer, pause);
        write_ages(writer, pause);
    }
}

static void write_compaction(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    static const char *const phases[GCLOG_COLLECTION_PHASES] = {
        "Mark live objects", "Compute new object addresses", "Adjust pointers", "Move objects"};
    write_histogram_before(writer, pause);
    write_full_phases(writer, pause, phases, NULL);
    writer_move_to(writer, end_ns);
}

static void write_young(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    write_survival(writer, pause, end_ns);
    if (is_left_to_full(writer, pause))
        *last_young(writer) = *pause;
    else
        write_generations(writer, &pause->before, &pause->after);
}

static void write_full(gclog_writer *writer, const gclog_collection *pause, int64_t end_ns)
{
    gclog_collection *young = last_young(writer);
    write_compaction(writer, pause, end_ns);
    write_generations(writer, is_left_to_full(writer, young) ? &young->before : &pause->before,
                      &pause->after);
    young->flags = 0;
    write_histogram_after(writer, pause);
}

static void write_inner_full(gclog_writer *writer, const struct serial_stop *stop)
{
    gclog_heap_event event = stop->full;
    gclog_collection full = *event.collection;
    full.after = stop->unresized;
    event.collection = &full;
    struct pause_heading heading = write_pause_start(writer, &event, "Full");
    write_compaction(writer, &full, event.start_ns + event.duration_ns);
    write_pause_sizes(writer, &event, heading.text, "");
    writer->gc_id = stop->whole.gc_id;
}

static void write_nested_stop(gclog_writer *writer, const gclog_heap_event *event)
{
    struct serial_stop stop;
    if (!serial_stop_of(&stop, writer, event))
        return;
    const gclog_heap_event *young = &stop.young, *full = &stop.full;
    writer_move_to(writer, stop.whole.start_ns);
    writer->gc_id = stop.whole.gc_id;
    write_heap_before(writer, &stop.merged);
    struct pause_heading heading =
        write_pause_start(writer, &stop.whole, young->collection ? "Young" : "Full");
    if (young->collection)
        write_survival(writer, young->collection, young->start_ns + young->duration_ns);
    if (young->collection && full->collection)
        write_inner_full(writer, &stop);
    else if (full->collection)
        write_compaction(writer, full->collection, full->start_ns + full->duration_ns);
    write_generations(writer, &stop.merged.before, &stop.unresized);
    write_histogram_after(writer, &stop.merged);
    write_pause_end(writer, &stop.whole, heading.text, "");
    write_heap_after(writer, &stop.merged);
}

static void write_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    if (writer->config->jdk == FIRST_UNIFIED_JDK) {
        write_nested_stop(writer, event);
        return;
    }
    const gclog_collection *pause = event->collection;
    bool full = pause->kind == GCLOG_PAUSE_FULL;
    struct pause_heading heading = write_pause_start(writer, event, full ? "Full" : "Young");
    write_heap_before(writer, pause);
    (full ? write_full : write_young)(writer, pause, event->start_ns + event->duration_ns);
    write_heap_after(writer, pause);
    write_pause_end(writer, event, heading.text, "");
}

static const char *operation_name(gclog_safepoint_reason reason, int64_t jdk)
{
    if (reason == GCLOG_FOR_ALLOCATION)
        return jdk >= 25 ? "SerialCollectForAllocation" : "GenCollectForAllocation";
    return jdk >= 25 ? "SerialGCCollect" : "GenCollectFull";
}

extern const struct legacy_log serial_legacy_log;

const struct collector_log serial_log = {
    .write_pause = write_pause,
    .unified = true,
    .write_summary = write_summary,
    .operation_name = operation_name,
    .draw_heap = draw_generations,
    .state_bytes = sizeof(struct serial_log_state),
    .legacy = &serial_legacy_log,
};
