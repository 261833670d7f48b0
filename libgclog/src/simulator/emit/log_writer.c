/* The writer's life, and who writes each event. */
#include "simulator/emit/legacy_log.h"
#include "simulator/simulated.h"

#include "simulator/heap/heap.h"
#include "simulator/heap/random.h"

#include <stdlib.h>

gclog_status gclog_writer_new(gclog_writer **out, const gclog_writer_options *options,
                              gclog_error *error)
{
    static const uint64_t mapping_unit = 16 * MIB, lowest_mapping = UINT64_C(0x7f0000000000);
    gclog_writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer)
        return FAIL_NO_MEMORY(error);
    uint64_t random = options->seed;
    writer->options = *options;
    writer->legacy.on[PRINT_CAUSES] = true;
    writer->legacy.file_bytes = LEAST_LEGACY_FILE_BYTES;
    writer->pid = random_between(&random, 1000, 32000);
    writer->launch_monotonic_ns = random_between(&random, 1000 * NS_PER_S, 900000 * NS_PER_S);
    writer->class_base =
        lowest_mapping + (uint64_t)random_between(&random, 0, 60000) * mapping_unit;
    return GCLOG_OK;
}

gclog_status gclog_writer_finish(gclog_writer *writer, gclog_error *error)
{
    for (size_t i = 0; i < writer->output_count; i++)
        log_close(writer, &writer->outputs[i]);
    log_close(writer, &writer->legacy.output);
    if (writer->status != GCLOG_OK)
        return FAIL(error, writer->status, "%s", writer->error.message);
    return GCLOG_OK;
}

void gclog_writer_free(gclog_writer *writer)
{
    if (!writer)
        return;
    gclog_writer_finish(writer, NULL);
    for (size_t i = 0; i < writer->output_count; i++)
        free(writer->outputs[i].name);
    free(writer->outputs);
    free(writer->state);
    for (size_t i = 0; i < writer->legacy.shown_count; i++)
        free(writer->legacy.shown[i]);
    free(writer->legacy.shown);
    free(writer->legacy.output.name);
    free(writer);
}

static void open_outputs(gclog_writer *writer)
{
    writer->status = settle_log_flags(writer, &writer->error);
    if (writer->status != GCLOG_OK)
        return;
    if (writer->config->jdk == LEGACY_JDK) {
        legacy_open(writer);
        return;
    }
    for (size_t i = 0; i < writer->output_count; i++) {
        struct log_output *output = &writer->outputs[i];
        log_open(writer, output);
        for (size_t set = 0; set < TAG_SET_COUNT; set++)
            if (output->levels[set] > writer->wanted[set])
                writer->wanted[set] = output->levels[set];
    }
}

/* What the main thread logs: the start, the end and a failure of metaspace. */
static void write_milestone(gclog_writer *writer, const gclog_heap *heap,
                            const gclog_heap_event *event)
{
    gclog_heap_state state = gclog_heap_measure(heap);
    writer->thread = THREAD_MAIN;
    if (event->type == GCLOG_HEAP_STARTED) {
        write_start(writer, &state);
    } else if (event->type == GCLOG_HEAP_EXITED) {
        (writer->config->jdk == LEGACY_JDK ? print_exit : write_exit_summary)(writer, &state);
        write_last_safepoint(writer);
    } else if (event->exhausted != GCLOG_MEMORY_HEAP) {
        write_metaspace_failure(writer, &state, event->exhausted);
    }
}

static void write_jvm_event(gclog_writer *writer, const gclog_heap *heap,
                            const gclog_heap_event *event)
{
    const struct collector_log *log = writer->log;
    bool legacy = writer->config->jdk == LEGACY_JDK;
    writer->gc_id = NO_GC_ID;
    writer->thread = THREAD_VM;
    if (event->type == GCLOG_HEAP_SAFEPOINT) {
        write_safepoint_end(writer, event);
        return;
    }
    if (event->type == GCLOG_HEAP_COLLECTED) {
        write_safepoint_start(writer, &heap->safepoint);
        (legacy ? log->legacy->print_pause : log->write_pause)(writer, event);
        if (writer->options.heap_map && event->collection->kind != GCLOG_PAUSE_CLEANUP &&
            !event->collection->cycle)
            write_heap_map(writer, heap, event->gc_id, &event->collection->after);
        return;
    }
    writer_move_to(writer, event->start_ns + event->duration_ns);
    if (log->write_event)
        log->write_event(writer, heap, event);
    if (event->type == GCLOG_HEAP_STEP_BEGAN || event->type == GCLOG_HEAP_STEP_ENDED ||
        event->type == GCLOG_HEAP_MARKING_ABORTED)
        (legacy ? log->legacy->print_step : log->write_step)(writer, event);
    else if (event->type < GCLOG_HEAP_CYCLE_BEGAN)
        write_milestone(writer, heap, event);
}

bool gclog_writer_listen(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    gclog_writer *writer = context;
    writer->config = gclog_heap_resolved_config(heap);
    writer->totals = gclog_heap_running_totals(heap);
    writer->log = simulated_collector(writer->config->collector)->log;
    bool jvm = writer->log->unified;
    if (event->type == GCLOG_HEAP_STARTED) {
        clock_gettime(CLOCK_MONOTONIC, &writer->launched);
        if (jvm)
            open_outputs(writer);
        free(writer->state);
        if (!(writer->state = calloc(1, writer->log->state_bytes + 1))) {
            writer->status = FAIL_NO_MEMORY(&writer->error);
            return false;
        }
    }
    if (jvm)
        write_jvm_event(writer, heap, event);
    else if (event->type == GCLOG_HEAP_COLLECTED)
        writer->log->write_pause(writer, event);
    return writer->status == GCLOG_OK;
}
