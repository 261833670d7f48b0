/*
 * A pause is one interval of exclusive access. It may hold no collection or several: a scavenge
 * that fails, a global collection, and then an aggressive one.
 */
#include "parse/openj9/openj9.h"

#include <stdio.h>

#define U GCLOG_UNKNOWN

static const struct heap_reading no_reading = {U, U, U, U, 0};

/* What a `type` says on a collection, on the start of a cycle and on its end. */
static const struct collection_type {
    const char *name;
    unsigned of_collection, of_start, of_end;
    gclog_collector policy;
} collection_types[] = {
    {"scavenge", SAW_SCAVENGE, SAW_SCAVENGE_START, SAW_SCAVENGE_END | SAW_SCAVENGE, GCLOG_GENCON},
    {"partial gc", SAW_PARTIAL, SAW_PARTIAL, SAW_PARTIAL, GCLOG_BALANCED},
    {"global", SAW_GLOBAL, SAW_MARKING_START, SAW_GLOBAL, GCLOG_COLLECTOR_UNKNOWN},
    {"global mark phase", SAW_MARKING, SAW_MARKING_START, SAW_MARKING_END, GCLOG_BALANCED},
    {"global garbage collect", SAW_GLOBAL, SAW_GLOBAL, SAW_GLOBAL, GCLOG_BALANCED},
};

static const struct collection_type *read_type(struct openj9 *log, xml_attributes attributes)
{
    static const struct collection_type other = {.name = ""};
    const char *name = xml_text(attributes, "type");
    for (size_t i = 0; i < COUNT_OF(collection_types); i++) {
        const struct collection_type *type = &collection_types[i];
        if (strcmp(name, type->name) == 0) {
            if (type->policy)
                openj9_suggest_policy(log, type->policy);
            return type;
        }
    }
    return &other;
}

void forget_exclusive_access(struct openj9 *log)
{
    struct exclusive_access *access = &log->access;
    access->started = false;
    access->saw = 0;
    access->global_count = 0;
    access->reach_ns = U;
    access->cause[0] = '\0';
    access->before = access->after = no_reading;
    access->reading = NULL;
    phase_list_clear(&access->phases);
    gclog_event_init(&access->event, GCLOG_EVENT_PAUSE);
}

/* Without its last stanza a pause has no duration. It is listed, so as not to vanish. */
static void report_broken_access(struct openj9 *log)
{
    gclog_event event = log->access.event;
    event.type = GCLOG_EVENT_UNRECOGNIZED;
    event.unrecognized = "<exclusive-start ... (the pause breaks off)";
    context_emit(log->context, &event);
}

void read_exclusive_start(struct openj9 *log, xml_attributes attributes)
{
    gclog_event event;
    if (log->access.started)
        report_broken_access(log);
    openj9_check_interval(log, attributes);
    openj9_event_at(log, &event, GCLOG_EVENT_PAUSE, attributes, true);
    forget_exclusive_access(log);
    if (!log->scavenging)
        context_settle(log->context);
    log->access.event = event;
    log->access.started = true;
}

void read_response_info(struct openj9 *log, xml_attributes attributes)
{
    log->access.reach_ns = xml_number(attributes, "timems", NS_PER_MS);
}

static void set_cause(struct openj9 *log, const char *cause)
{
    copy_text(log->access.cause, sizeof log->access.cause, text_of_string(cause));
}

void read_af_start(struct openj9 *log, xml_attributes attributes)
{
    set_cause(log, xml_is(attributes, "type", "tenure") ? "allocation failure in tenure"
                                                        : "allocation failure");
}

/* Early releases print no reason, and have only the one. */
void read_sys_start(struct openj9 *log, xml_attributes attributes)
{
    const char *reason = xml_text(attributes, "reason");
    set_cause(log, reason[0] ? reason : "explicit");
    log->access.saw |= SAW_REQUEST;
}

void read_taxation(struct openj9 *log, xml_attributes attributes)
{
    (void)attributes;
    if (!log->access.cause[0])
        set_cause(log, "allocation taxation");
}

void read_percolation(struct openj9 *log, xml_attributes attributes)
{
    set_cause(log, xml_text(attributes, "reason"));
    log->access.saw |= SAW_PERCOLATION;
    if (xml_is(attributes, "reason", "concurrent mark exhausted"))
        log->access.saw |= SAW_MARKING_END;
}

void read_concurrent_final(struct openj9 *log, xml_attributes attributes)
{
    (void)attributes;
    openj9_suggest_policy(log, GCLOG_OPTAVGPAUSE);
    log->access.saw |= SAW_MARKING_END;
}

void read_halted(struct openj9 *log, xml_attributes attributes)
{
    log->access.saw |=
        xml_is(attributes, "state", "Complete") ? SAW_MARKING_END : SAW_MARKING_HALTED;
}

void read_concurrent_aborted(struct openj9 *log, xml_attributes attributes)
{
    (void)attributes;
    openj9_raise_notice(log, GCLOG_NOTICE_MARKING_ABORTED, "concurrent-aborted", U);
}

void read_concurrent_end(struct openj9 *log, xml_attributes attributes)
{
    snprintf(log->concurrent_name, sizeof log->concurrent_name, "concurrent %s",
             xml_text(attributes, "type"));
}

void read_cycle_start(struct openj9 *log, xml_attributes attributes)
{
    if (log->context->jvm.collector == GCLOG_METRONOME)
        read_metronome_cycle_start(log, attributes);
    else
        log->access.saw |= read_type(log, attributes)->of_start;
}

void read_cycle_end(struct openj9 *log, xml_attributes attributes)
{
    if (log->context->jvm.collector == GCLOG_METRONOME)
        read_metronome_cycle_end(log, attributes);
    else
        log->access.saw |= read_type(log, attributes)->of_end;
}

void read_gc_start(struct openj9 *log, xml_attributes attributes)
{
    struct exclusive_access *access = &log->access;
    unsigned saw = read_type(log, attributes)->of_collection;
    access->saw |= saw;
    access->global_count += saw == SAW_GLOBAL;
    /* Of several collections, the first has the heap before the pause. */
    bool first = !gclog_known(access->before.total) && !gclog_known(access->after.total);
    access->reading = first ? &access->before : NULL;
}

static void add_time(int64_t *sum_ns, xml_attributes attributes, const char *name)
{
    int64_t sum = known_sum(known_or(*sum_ns, 0), xml_number(attributes, name, NS_PER_MS));
    *sum_ns = min_i64(sum, LARGEST_FIGURE);
}

void read_gc_end(struct openj9 *log, xml_attributes attributes)
{
    struct exclusive_access *access = &log->access;
    gclog_pause *pause = &access->event.pause;
    access->saw |= read_type(log, attributes)->of_collection;
    access->reading = &access->after;
    add_time(&pause->user_ns, attributes, "usertimems");
    add_time(&pause->sys_ns, attributes, "systemtimems");
    add_time(&pause->real_ns, attributes, "durationms");
    pause->workers = max_i64(pause->workers, xml_number(attributes, "activeThreads", 1));
}

static void raise_concurrent_phase(struct openj9 *log, xml_attributes attributes)
{
    gclog_event event;
    openj9_event_at(log, &event, GCLOG_EVENT_CONCURRENT_PHASE, attributes, false);
    event.concurrent_phase.name = log->concurrent_name;
    event.concurrent_phase.duration_ns = xml_number(attributes, "timems", NS_PER_MS);
    move_to_start(&event, event.concurrent_phase.duration_ns);
    if (gclog_known(event.concurrent_phase.duration_ns))
        context_emit(log->context, &event);
    log->concurrent_name[0] = '\0';
}

void read_gc_op(struct openj9 *log, xml_attributes attributes)
{
    const char *type = xml_text(attributes, "type");
    /* The <mem-info> before a compaction is neither end of the pause. */
    log->access.reading = NULL;
    if (log->concurrent_name[0])
        raise_concurrent_phase(log, attributes);
    else if (strcmp(type, "heartbeat") == 0 || strcmp(type, "syncgc") == 0)
        read_metronome_op(log, attributes);
    else if (type[0] && log->access.saw & (SAW_SCAVENGE | SAW_PARTIAL | SAW_GLOBAL | SAW_MARKING))
        phase_list_add_up(&log->access.phases, 0, type,
                          xml_number(attributes, "timems", NS_PER_MS));
}

void read_mem_info(struct openj9 *log, xml_attributes attributes)
{
    struct heap_reading *reading = log->access.reading;
    if (!reading)
        return;
    *reading = no_reading;
    reading->total = xml_number(attributes, "total", 1);
    reading->free = xml_number(attributes, "free", 1);
}

void read_mem(struct openj9 *log, xml_attributes attributes)
{
    struct heap_reading *reading = log->access.reading;
    const char *type = xml_text(attributes, "type");
    if (!reading)
        return;
    if (strcmp(type, "nursery") == 0 || strcmp(type, "eden") == 0) {
        openj9_suggest_policy(log, type[0] == 'e' ? GCLOG_BALANCED : GCLOG_GENCON);
        reading->young_total = xml_number(attributes, "total", 1);
        reading->young_free = xml_number(attributes, "free", 1);
    } else if (strcmp(type, "survivor") == 0) {
        reading->survivor_total = xml_number(attributes, "total", 1);
    }
}

void read_scavenger_info(struct openj9 *log, xml_attributes attributes)
{
    log->access.event.pause.tenuring_threshold = xml_number(attributes, "tenureage", 1);
}

/* The JVM throws once a global collection has made no room. After any other it may try again. */
void read_unsatisfied(struct openj9 *log, xml_attributes attributes)
{
    openj9_raise_notice(
        log, log->access.saw & SAW_GLOBAL ? GCLOG_NOTICE_HEAP_OOM : GCLOG_NOTICE_ALLOCATION_FAILED,
        "allocation-unsatisfied", xml_number(attributes, "bytesRequested", 1));
}

void read_warning(struct openj9 *log, xml_attributes attributes)
{
    const char *details = xml_text(attributes, "details");
    if (has_prefix(details, "aborted collection due to insufficient free space"))
        log->access.event.pause.flags |= GCLOG_PROMOTION_FAILED;
    else if (has_prefix(details, "operation aborted due to insufficient free space"))
        log->access.event.pause.flags |= GCLOG_EVACUATION_FAILED;
    else if (strcmp(details, "excessive gc activity detected, will fail on allocate") == 0)
        openj9_raise_notice(log, GCLOG_NOTICE_OVERHEAD_LIMIT, details, U);
}

/* Unknown, too, if figures that are damaged would make it negative. */
static int64_t less(int64_t whole, int64_t part)
{
    return gclog_known(part) && whole >= part ? whole - part : U;
}

static int64_t heap_used(const struct heap_reading *reading)
{
    return less(less(reading->total, reading->survivor_total), reading->free);
}

static int64_t young_used(const struct heap_reading *reading)
{
    return less(less(reading->young_total, reading->survivor_total), reading->young_free);
}

/* As in HotSpot's logs, no capacity counts the survivor space that is kept empty. */
static void fill_pools(gclog_pause *pause, const struct heap_reading *before,
                       const struct heap_reading *after)
{
    pause->heap = (gclog_pool){heap_used(before), heap_used(after),
                               less(after->total, after->survivor_total)};
    pause->young = (gclog_pool){young_used(before), young_used(after),
                                less(after->young_total, after->survivor_total)};
    pause->old = (gclog_pool){less(pause->heap.before, pause->young.before),
                              less(pause->heap.after, pause->young.after),
                              less(after->total, after->young_total)};
    if (pause->kind == GCLOG_PAUSE_YOUNG && before->survivor_total > 0)
        pause->survivor = (gclog_pool){U, pause->young.after, before->survivor_total};
}

static void name_global(const struct exclusive_access *access, gclog_pause *pause)
{
    unsigned saw = access->saw;
    bool forced = saw & (SAW_MARKING_HALTED | SAW_REQUEST) || access->global_count > 1 ||
                  pause->flags & GCLOG_PROMOTION_FAILED;
    if (saw & SAW_MARKING_END && !forced) {
        pause->kind = GCLOG_PAUSE_REMARK;
        pause->name = "global (concurrent final)";
        return;
    }
    pause->kind = GCLOG_PAUSE_FULL;
    pause->name = "global";
    if (saw & (SAW_PERCOLATION | SAW_SCAVENGE | SAW_PARTIAL))
        pause->flags |= GCLOG_ESCALATED;
    if (saw & SAW_MARKING_HALTED && !(saw & SAW_REQUEST))
        pause->flags |= GCLOG_CONCURRENT_MODE_FAILED;
    /* The second is the aggressive one, which clears soft references and compacts. */
    if (access->global_count > 1 && !(saw & SAW_REQUEST))
        pause->flags |= GCLOG_LAST_RESORT;
}

static bool starts_concurrent_scavenge(unsigned saw)
{
    return (saw & (SAW_SCAVENGE_START | SAW_SCAVENGE_END | SAW_GLOBAL)) == SAW_SCAVENGE_START;
}

static void name_pause(const struct exclusive_access *access, gclog_pause *pause)
{
    unsigned saw = access->saw;
    if (saw & SAW_GLOBAL) {
        name_global(access, pause);
    } else if (starts_concurrent_scavenge(saw)) {
        pause->name = "scavenge (concurrent start)";
    } else if (saw & SAW_SCAVENGE) {
        pause->kind = GCLOG_PAUSE_YOUNG;
        pause->name = "scavenge";
    } else if (saw & SAW_PARTIAL) {
        pause->kind = GCLOG_PAUSE_MIXED;
        pause->name = "partial gc";
    } else if (saw & SAW_MARKING) {
        pause->kind = saw & SAW_MARKING_END     ? GCLOG_PAUSE_REMARK
                      : saw & SAW_MARKING_START ? GCLOG_PAUSE_INITIAL_MARK
                                                : GCLOG_PAUSE_OTHER;
        pause->name = "global mark phase";
    } else if (saw & SAW_MARKING_START) {
        pause->kind = GCLOG_PAUSE_INITIAL_MARK;
        pause->name = "global (concurrent kickoff)";
    } else {
        pause->name = "exclusive access";
    }
}

/* Between the two pauses of a concurrent scavenge, what survives is in the nursery twice. */
static void give_sizes(struct openj9 *log, gclog_pause *pause)
{
    const struct exclusive_access *access = &log->access;
    if (starts_concurrent_scavenge(access->saw)) {
        log->scavenging = true;
        log->before_scavenge = access->before;
    } else if (access->saw & (SAW_SCAVENGE | SAW_GLOBAL | SAW_PARTIAL | SAW_MARKING)) {
        fill_pools(pause, log->scavenging ? &log->before_scavenge : &access->before,
                   &access->after);
        log->scavenging = false;
        if (gclog_known(access->after.total) && !gclog_known(access->after.young_total))
            openj9_suggest_policy(log, GCLOG_OPTTHRUPUT);
    }
}

/* The pause is timed from when the last thread has stopped, so the wait for it comes on top. */
static void raise_safepoint(struct openj9 *log)
{
    const struct exclusive_access *access = &log->access;
    gclog_event event = access->event;
    event.type = GCLOG_EVENT_SAFEPOINT;
    event.safepoint = (gclog_safepoint){access->event.pause.name, access->reach_ns,
                                        access->reach_ns + access->event.pause.duration_ns};
    move_to_start(&event, access->reach_ns);
    context_emit(log->context, &event);
}

void read_exclusive_end(struct openj9 *log, xml_attributes attributes)
{
    int64_t duration_ns = xml_number(attributes, "durationms", NS_PER_MS);
    struct exclusive_access *access = &log->access;
    gclog_pause *pause = &access->event.pause;
    gclog_event end;
    openj9_event_at(log, &end, GCLOG_EVENT_PAUSE, attributes, true);
    if (!gclog_known(duration_ns))
        return;
    if (!access->started) {
        move_to_start(&end, duration_ns);
        access->event.clock_ns = end.clock_ns;
        access->event.epoch_ms = end.epoch_ms;
    }
    name_pause(access, pause);
    give_sizes(log, pause);
    phase_list_give(&access->phases, pause);
    pause->cause = access->cause[0] ? access->cause : NULL;
    pause->duration_ns = duration_ns;
    context_emit(log->context, &access->event);
    if (gclog_known(access->reach_ns))
        raise_safepoint(log);
    log->context->pauses_in_file++;
    forget_exclusive_access(log);
}
