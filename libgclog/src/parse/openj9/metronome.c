/*
 * Metronome collects in quanta of a few milliseconds, and logs no exclusive access. A heartbeat
 * sums up the quanta of about a second, of which only the longest is known as a pause of its own.
 */
#include "parse/openj9/openj9.h"

#include <stdio.h>

/* It logs only what is free. Its heap has the largest size from the start. */
static int64_t used_bytes(const struct openj9 *log, int64_t free_bytes)
{
    int64_t used = known_difference(log->context->jvm.heap_max_bytes, free_bytes);
    return used < 0 ? GCLOG_UNKNOWN : used;
}

void read_trigger(struct openj9 *log, xml_attributes attributes)
{
    (void)attributes;
    openj9_suggest_policy(log, GCLOG_METRONOME);
}

void read_metronome_cycle_start(struct openj9 *log, xml_attributes attributes)
{
    gclog_event event;
    openj9_check_interval(log, attributes);
    openj9_event_at(log, &event, GCLOG_EVENT_CYCLE, attributes, true);
    if (!gclog_known(log->operation.pause.duration_ns))
        context_settle(log->context);
    log->cycle = (struct metronome_cycle){
        .open = true, .event = event, .least_free_bytes = INT64_MAX, .free_bytes = GCLOG_UNKNOWN};
}

void read_metronome_cycle_end(struct openj9 *log, xml_attributes attributes)
{
    gclog_event end;
    openj9_event_at(log, &end, GCLOG_EVENT_CYCLE, attributes, true);
    struct metronome_cycle *open = &log->cycle;
    gclog_cycle *cycle = &open->event.cycle;
    if (!open->open)
        return;
    open->open = false;
    open->event.line = end.line;
    cycle->name = "global";
    if (end.clock_ns >= open->event.clock_ns)
        cycle->duration_ns = known_difference(end.clock_ns, open->event.clock_ns);
    /* A synchronous collection has taken over, and tells the sizes itself. */
    cycle->aborted = !gclog_known(open->free_bytes);
    if (!cycle->aborted)
        cycle->heap = (gclog_pool){used_bytes(log, open->least_free_bytes),
                                   used_bytes(log, open->free_bytes), used_bytes(log, 0)};
    context_emit(log->context, &open->event);
}

void read_metronome_op(struct openj9 *log, xml_attributes attributes)
{
    openj9_suggest_policy(log, GCLOG_METRONOME);
    openj9_event_at(log, &log->operation, GCLOG_EVENT_PAUSE, attributes, true);
    log->operation.pause.duration_ns = xml_number(attributes, "timems", NS_PER_MS);
    log->operation_cause[0] = '\0';
}

static void raise_operation(struct openj9 *log)
{
    gclog_event *event = &log->operation;
    move_to_start(event, event->pause.duration_ns);
    if (gclog_known(event->pause.duration_ns) && gclog_known(event->line))
        context_emit(log->context, event);
    gclog_event_init(event, GCLOG_EVENT_PAUSE);
}

static void raise_sum_of_quanta(struct openj9 *log, xml_attributes attributes)
{
    char name[2 * OPENJ9_NAME_SIZE];
    snprintf(name, sizeof name, "%s quanta (pauses, summed)", xml_text(attributes, "quantumType"));
    int64_t count = xml_number(attributes, "quantumCount", 1);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_CONCURRENT_PHASE);
    context_last_stamp(log->context, &event);
    event.gc_id = log->operation.gc_id;
    event.concurrent_phase.name = name;
    event.concurrent_phase.duration_ns =
        count > 0 ? in_units(xml_number(attributes, "meanTimeMs", NS_PER_MS), 0, count)
                  : GCLOG_UNKNOWN;
    move_to_start(&event, event.concurrent_phase.duration_ns);
    if (gclog_known(event.concurrent_phase.duration_ns))
        context_emit(log->context, &event);
}

void read_quanta(struct openj9 *log, xml_attributes attributes)
{
    char name[2 * OPENJ9_NAME_SIZE];
    snprintf(name, sizeof name, "longest %s quantum", xml_text(attributes, "quantumType"));
    log->cycle.sweeping = xml_is(attributes, "quantumType", "sweep");
    raise_sum_of_quanta(log, attributes);
    log->operation.pause.name = name;
    log->operation.pause.duration_ns = xml_number(attributes, "maxTimeMs", NS_PER_MS);
    raise_operation(log);
}

void read_free_mem(struct openj9 *log, xml_attributes attributes)
{
    struct metronome_cycle *cycle = &log->cycle;
    if (!xml_is(attributes, "type", "heap"))
        return;
    cycle->least_free_bytes =
        min_i64(cycle->least_free_bytes, xml_number(attributes, "minBytes", 1));
    if (cycle->sweeping)
        cycle->free_bytes = xml_number(attributes, "maxBytes", 1);
}

void read_syncgc_info(struct openj9 *log, xml_attributes attributes)
{
    copy_text(log->operation_cause, sizeof log->operation_cause,
              text_of_string(xml_text(attributes, "reason")));
    log->cycle.free_bytes = GCLOG_UNKNOWN;
}

void read_free_mem_delta(struct openj9 *log, xml_attributes attributes)
{
    gclog_pause *pause = &log->operation.pause;
    if (!xml_is(attributes, "type", "heap"))
        return;
    pause->kind = GCLOG_PAUSE_FULL;
    pause->name = "syncgc";
    pause->cause = log->operation_cause[0] ? log->operation_cause : NULL;
    pause->heap =
        (gclog_pool){used_bytes(log, xml_number(attributes, "bytesBefore", 1)),
                     used_bytes(log, xml_number(attributes, "bytesAfter", 1)), used_bytes(log, 0)};
    raise_operation(log);
}

void read_out_of_memory(struct openj9 *log, xml_attributes attributes)
{
    if (xml_text(attributes, "memorySpaceName")[0])
        openj9_raise_notice(log, GCLOG_NOTICE_HEAP_OOM, "out-of-memory", GCLOG_UNKNOWN);
}
