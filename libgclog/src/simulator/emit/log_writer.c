/* The writer's life, and the events that take one line each. */
#include "simulator/emit/collector_log.h"
#include "simulator/simulated.h"

#include "simulator/heap/random.h"

#include <inttypes.h>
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
    free(writer);
}

static void open_outputs(gclog_writer *writer)
{
    bool modelled;
    if (!writer->configured)
        writer->status = gclog_writer_apply(writer, "-Xlog:gc*", &modelled, &writer->error);
    for (size_t i = 0; i < writer->output_count; i++) {
        struct log_output *output = &writer->outputs[i];
        log_open(writer, output);
        for (size_t set = 0; set < TAG_SET_COUNT; set++)
            if (output->levels[set] > writer->wanted[set])
                writer->wanted[set] = output->levels[set];
    }
}

static const char *operation_name(const gclog_writer *writer, gclog_safepoint_reason reason)
{
    return reason == GCLOG_FOR_METADATA ? "CollectForMetadataAllocation"
                                        : writer->log->operation_name(reason, writer->config->jdk);
}

static void write_safepoint(gclog_writer *writer, const gclog_heap_event *event)
{
    int64_t jdk = writer->config->jdk, at_ns = event->duration_ns - event->safepoint.reach_ns;
    char cleanup[48] = "", leaving[64] = "";
    if (jdk < 25) {
        snprintf(cleanup, sizeof cleanup, "Cleanup: %" PRId64 " ns, ", event->safepoint.cleanup_ns);
        at_ns -= event->safepoint.cleanup_ns;
    }
    if (jdk > 17) {
        snprintf(leaving, sizeof leaving, "Leaving safepoint: %" PRId64 " ns, ",
                 event->safepoint.leave_ns);
        at_ns -= event->safepoint.leave_ns;
    }
    log_info(writer, TAGS_SAFEPOINT,
             "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64
             " ns, %sAt safepoint: %" PRId64 " ns, %sTotal: %" PRId64 " ns%s",
             operation_name(writer, event->safepoint.reason), event->safepoint.since_last_ns,
             event->safepoint.reach_ns, cleanup, at_ns, leaving, event->duration_ns,
             jdk >= 25 ? ", Threads: 0 runnable, 10 total" : "");
}

/* What the main thread logs: the start, the end and a failure of metaspace. */
static void write_milestone(gclog_writer *writer, const gclog_heap *heap,
                            const gclog_heap_event *event)
{
    gclog_heap_state state = gclog_heap_measure(heap);
    enum tag_set exit_tags = writer->config->jdk >= 25 ? TAGS_EXIT : TAGS_HEAP_EXIT;
    writer->thread = THREAD_MAIN;
    if (event->type == GCLOG_HEAP_STARTED) {
        write_start(writer, &state);
    } else if (event->type == GCLOG_HEAP_EXITED) {
        log_info(writer, exit_tags, "Heap");
        write_heap_summary(writer, LOG_INFO, exit_tags, &state);
    } else if (event->exhausted != GCLOG_MEMORY_HEAP) {
        write_metaspace_failure(writer, &state, event->exhausted);
    }
}

static void write_jvm_event(gclog_writer *writer, const gclog_heap *heap,
                            const gclog_heap_event *event)
{
    writer->gc_id = NO_GC_ID;
    writer->thread = THREAD_VM;
    if (event->type == GCLOG_HEAP_COLLECTED) {
        writer->log->write_pause(writer, event);
        if (writer->options.heap_map && event->collection->kind != GCLOG_PAUSE_CLEANUP &&
            !event->collection->cycle)
            write_heap_map(writer, heap, event->gc_id, &event->collection->after);
        return;
    }
    writer_move_to(writer, event->start_ns + event->duration_ns);
    if (writer->log->write_event && event->type != GCLOG_HEAP_SAFEPOINT)
        writer->log->write_event(writer, heap, event);
    if (event->type == GCLOG_HEAP_SAFEPOINT)
        write_safepoint(writer, event);
    else if (event->type == GCLOG_HEAP_STEP_BEGAN || event->type == GCLOG_HEAP_STEP_ENDED ||
             event->type == GCLOG_HEAP_MARKING_ABORTED)
        writer->log->write_step(writer, event);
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
