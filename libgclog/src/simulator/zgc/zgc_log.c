/* The lines of generational ZGC, but for its tables. */
#include "simulator/zgc/zgc_log.h"

#include <inttypes.h>

enum {
    ADDRESSES_PER_BYTE = 16,
    JAVA_THREADS = 10,
    UNCOMMIT_NS_PER_MIB = 170000
};

static void write_address_space(gclog_writer *writer)
{
    int64_t bytes = ADDRESSES_PER_BYTE * writer->config->heap_max_bytes;
    if (writer->config->jdk < ZGC_JDK_25) {
        log_info(writer, TAGS_INIT, "Address Space Type: Contiguous/Unrestricted/Complete");
        log_info(writer, TAGS_INIT, "Address Space Size: %lldM", in_m(bytes));
        return;
    }
    log_info(writer, TAGS_INIT, "Address Space Size: unlimited");
    log_info(writer, TAGS_INIT, "Reserved Space Type: Contiguous/Unrestricted/Complete");
    log_info(writer, TAGS_INIT, "Reserved Space Size: %s", logged_size(bytes).text);
}

static void write_capacities(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    int64_t medium = zgc_medium_page_bytes(config->heap_max_bytes);
    log_info(writer, TAGS_INIT, "Min Capacity: %lldM", in_m(config->heap_min_bytes));
    log_info(writer, TAGS_INIT, "Initial Capacity: %lldM", in_m(config->heap_initial_bytes));
    log_info(writer, TAGS_INIT, "Max Capacity: %lldM", in_m(config->heap_max_bytes));
    log_info(writer, TAGS_INIT, "Soft Max Capacity: %lldM", in_m(config->soft_max_bytes));
    if (medium == 0)
        log_info(writer, TAGS_INIT, "Medium Page Size: N/A");
    else if (config->jdk < ZGC_JDK_25)
        log_info(writer, TAGS_INIT, "Medium Page Size: %lldM", in_m(medium));
    else
        log_info(writer, TAGS_INIT, "Page Size Medium: Range [2M, %lldM]", in_m(medium));
    log_info(writer, TAGS_INIT, "Pre-touch: Disabled");
    log_info(writer, TAGS_INIT, "Available space on backing filesystem: N/A");
    if (!config->uncommit) {
        log_info(writer, TAGS_INIT, "Uncommit: Disabled");
    } else if (config->heap_min_bytes == config->heap_max_bytes) {
        log_info(writer, TAGS_INIT, "Uncommit: Implicitly Disabled (-Xms equals -Xmx)");
    } else {
        log_info(writer, TAGS_INIT, "Uncommit: Enabled");
        log_info(writer, TAGS_INIT, "Uncommit Delay: %" PRId64 "s", config->uncommit_delay_s);
    }
}

static void write_header(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    int64_t workers = config->concurrent_workers;
    log_info(writer, TAGS_INIT, "Initializing The Z Garbage Collector");
    log_info(writer, TAGS_INIT, "Version: %s (release)", jdk_version(writer));
    log_info(writer, TAGS_INIT, "NUMA Support: Disabled");
    write_machine(writer);
    write_address_space(writer);
    log_info(writer, TAGS_INIT, "Heap Backing File: /memfd:java_heap");
    log_info(writer, TAGS_INIT, "Heap Backing Filesystem: tmpfs (0x1021994)");
    write_capacities(writer);
    log_info(writer, TAGS_INIT, "GC Workers for Old Generation: %" PRId64 " (dynamic)", workers);
    log_info(writer, TAGS_INIT, "GC Workers for Young Generation: %" PRId64 " (dynamic)", workers);
    log_info(writer, TAGS_INIT, "GC Workers Max: %" PRId64 " (dynamic)", workers);
    log_info(writer, TAGS_INIT, "Runtime Workers: %" PRId64, config->parallel_workers);
    log_info(writer, TAGS_GC, "Using The Z Garbage Collector");
}

static const struct zgc_scope_words {
    const char *name;
    enum zgc_statistic statistic;
} scopes[] = {
    [GCLOG_CYCLE_MINOR] = {"Minor Collection", STAT_MINOR},
    [GCLOG_CYCLE_MAJOR] = {"Major Collection", STAT_MAJOR},
    [GCLOG_CYCLE_YOUNG] = {"Young Generation", STAT_YOUNG_OF_MINOR},
    [GCLOG_CYCLE_PROMOTE_ALL] = {"Young Generation (Promote All)", STAT_PROMOTE_ALL},
    [GCLOG_CYCLE_COLLECT_ROOTS] = {"Young Generation (Collect Roots)", STAT_COLLECT_ROOTS},
    [GCLOG_CYCLE_OLD] = {"Old Generation", STAT_OLD},
};

static const char *prefix_of(gclog_cycle_scope scope, bool major)
{
    return scope == GCLOG_CYCLE_OLD ? "O: " : major ? "Y: " : "y: ";
}

static struct zgc_open_collection *collection_of(const gclog_writer *writer, int64_t gc_id)
{
    struct zgc_log_state *state = writer->state;
    return state->major.open && state->major.gc_id == gc_id ? &state->major : &state->minor;
}

static void write_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    const gclog_heap_cycle *cycle = pause->cycle;
    bool old = cycle->scope == GCLOG_CYCLE_OLD;
    const char *name = "Relocate Start";
    enum zgc_statistic statistic = STAT_RELOCATE_START + old;
    if (pause->kind == GCLOG_PAUSE_INITIAL_MARK) {
        bool both = cycle->major && cycle->scope != GCLOG_CYCLE_PROMOTE_ALL;
        name = both ? "Mark Start (Major)" : "Mark Start";
        statistic = both ? STAT_MAJOR_MARK_START : STAT_MARK_START;
    } else if (pause->kind == GCLOG_PAUSE_REMARK) {
        name = "Mark End";
        statistic = STAT_MARK_END + old;
    }
    writer_move_to(writer, event->start_ns + event->duration_ns);
    writer->gc_id = event->gc_id;
    log_info(writer, TAGS_PHASES, "%sPause %s %sms", prefix_of(cycle->scope, cycle->major), name,
             log_ms(event->duration_ns).text);
    zgc_note_pause(writer->state, event->start_ns, event->start_ns + event->duration_ns);
    zgc_record(writer, statistic, event->duration_ns);
    zgc_record(writer, STAT_THREADS, JAVA_THREADS);
}

static void write_phase(gclog_writer *writer, const gclog_heap_event *event)
{
    static const struct zgc_scope_words steps[] = {
        [GCLOG_STEP_MARK] = {"Mark", STAT_MARK},
        [GCLOG_STEP_MARK_FREE] = {"Mark Free", STAT_MARK_FREE},
        [GCLOG_STEP_NON_STRONG] = {"Process Non-Strong", STAT_NON_STRONG},
        [GCLOG_STEP_RESET_RELOCATION_SET] = {"Reset Relocation Set", STAT_RESET},
        [GCLOG_STEP_SELECT_RELOCATION_SET] = {"Select Relocation Set", STAT_SELECT},
        [GCLOG_STEP_REMAP] = {"Remap Roots", STAT_REMAP},
        [GCLOG_STEP_RELOCATE] = {"Relocate", STAT_RELOCATE},
    };
    const gclog_heap_cycle *cycle = event->cycle;
    const char *prefix = prefix_of(cycle->scope, cycle->major);
    bool old = cycle->scope == GCLOG_CYCLE_OLD;
    if (cycle->step == GCLOG_STEP_NON_STRONG && cycle->last_resort)
        log_info(writer, TAGS_REF, "%sClearing All SoftReferences", prefix);
    if (cycle->step == GCLOG_STEP_SELECT_RELOCATION_SET && !old)
        log_info(writer, TAGS_RELOC, "%sUsing tenuring threshold: %" PRId64 " (%s)", prefix,
                 cycle->tenuring_threshold,
                 cycle->scope == GCLOG_CYCLE_PROMOTE_ALL ? "Promote All" : "Computed");
    log_info(writer, TAGS_PHASES, "%sConcurrent %s %sms", prefix, steps[cycle->step].name,
             log_ms(event->duration_ns).text);
    zgc_record(writer, steps[cycle->step].statistic + old, event->duration_ns);
}

static void write_workers(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_heap_cycle *cycle = event->cycle;
    const char *generation = cycle->scope == GCLOG_CYCLE_OLD ? "Old" : "Young";
    if (cycle->former_workers > 0) {
        writer->gc_id = NO_GC_ID;
        log_info(writer, TAGS_TASK, "Adjusting Workers for %s Generation: %" PRId64 " -> %" PRId64,
                 generation, cycle->former_workers, cycle->workers);
        writer->gc_id = event->gc_id;
    }
    bool within = collection_of(writer, event->gc_id)->in_generation;
    log_info(writer, TAGS_TASK, "%sUsing %" PRId64 " Workers for %s Generation",
             within ? prefix_of(cycle->scope, cycle->major) : "", cycle->workers, generation);
}

static bool is_collection(const gclog_heap_cycle *cycle)
{
    return cycle->scope == GCLOG_CYCLE_MINOR || cycle->scope == GCLOG_CYCLE_MAJOR;
}

static void write_beginning(gclog_writer *writer, const gclog_heap_event *event)
{
    struct zgc_log_state *state = writer->state;
    const gclog_heap_cycle *cycle = event->cycle;
    struct zgc_open_collection *open = cycle->major ? &state->major : &state->minor;
    const char *name = scopes[cycle->scope].name;
    *open = (struct zgc_open_collection){true, !is_collection(cycle), event->gc_id, cycle->cause,
                                         cycle->scope};
    if (is_collection(cycle))
        log_info(writer, TAGS_GC, "%s (%s)", name, cause_text(cycle->cause, writer->config->jdk));
    else
        log_info(writer, TAGS_PHASES, "%s%s", prefix_of(cycle->scope, cycle->major), name);
}

static void write_ending(gclog_writer *writer, const gclog_heap *heap,
                         const gclog_heap_event *event)
{
    const gclog_heap_cycle *cycle = event->cycle;
    const struct zgc_scope_words *scope = &scopes[cycle->scope];
    gclog_heap_state state = gclog_heap_measure(heap);
    gclog_figure before = zgc_size(writer, cycle->used_before),
                 after = zgc_size(writer, cycle->used_after),
                 seconds = log_decimal(event->duration_ns, NS_PER_S, 3);
    bool young_of_major = cycle->scope == GCLOG_CYCLE_YOUNG && cycle->major;
    zgc_record(writer, young_of_major ? STAT_YOUNG_OF_MAJOR : scope->statistic, event->duration_ns);
    if (is_collection(cycle)) {
        log_info(writer, TAGS_GC, "%s (%s) %s->%s %ss", scope->name,
                 cause_text(cycle->cause, writer->config->jdk), before.text, after.text,
                 seconds.text);
        collection_of(writer, event->gc_id)->open = false;
        if (writer->options.heap_map)
            write_heap_map(writer, heap, event->gc_id, &state);
        return;
    }
    const char *prefix = prefix_of(cycle->scope, cycle->major);
    zgc_write_tables(writer, prefix, cycle, &state);
    log_info(writer, TAGS_PHASES, "%s%s %s->%s %ss", prefix, scope->name, before.text, after.text,
             seconds.text);
}

static void write_uncommitted(gclog_writer *writer, int64_t bytes)
{
    gclog_figure size = zgc_size(writer, bytes);
    if (writer->config->jdk < ZGC_JDK_25)
        log_info(writer, TAGS_HEAP, "Uncommitted: %s", size.text);
    else
        log_info(writer, TAGS_HEAP, "Uncommitter (0) Uncommitted: %s in %sms", size.text,
                 log_ms(in_m(bytes) * UNCOMMIT_NS_PER_MIB).text);
    zgc_record(writer, STAT_UNCOMMITTED, bytes);
}

static void write_abort(gclog_writer *writer, const struct zgc_open_collection *open, bool major)
{
    if (!open->open)
        return;
    writer->gc_id = open->gc_id;
    log_info(writer, TAGS_PHASES, "%s%s Aborted", prefix_of(open->scope, major),
             scopes[open->scope].name);
    log_info(writer, TAGS_GC, "%s (%s) Aborted",
             scopes[major ? GCLOG_CYCLE_MAJOR : GCLOG_CYCLE_MINOR].name,
             cause_text(open->cause, writer->config->jdk));
    writer->gc_id = NO_GC_ID;
}

static void write_exit(gclog_writer *writer)
{
    const struct zgc_log_state *state = writer->state;
    log_info(writer, TAGS_EXIT, "Stopping ZGC");
    write_abort(writer, &state->minor, false);
    write_abort(writer, &state->major, true);
    zgc_write_statistics(writer);
}

static void write_cycle_event(gclog_writer *writer, const gclog_heap *heap,
                              const gclog_heap_event *event)
{
    writer->gc_id = event->gc_id;
    if (event->type == GCLOG_HEAP_CYCLE_BEGAN)
        write_beginning(writer, event);
    else if (event->type == GCLOG_HEAP_CYCLE_STEPPED)
        write_phase(writer, event);
    else if (event->type == GCLOG_HEAP_WORKERS_SET)
        write_workers(writer, event);
    else
        write_ending(writer, heap, event);
}

static void write_event(gclog_writer *writer, const gclog_heap *heap, const gclog_heap_event *event)
{
    writer->thread = THREAD_MARKER;
    zgc_record_allocation(writer);
    switch (event->type) {
    case GCLOG_HEAP_CYCLE_BEGAN:
    case GCLOG_HEAP_CYCLE_STEPPED:
    case GCLOG_HEAP_WORKERS_SET:
    case GCLOG_HEAP_CYCLE_ENDED:
        write_cycle_event(writer, heap, event);
        break;
    case GCLOG_HEAP_UNCOMMITTED:
        write_uncommitted(writer, event->uncommitted_bytes);
        break;
    case GCLOG_HEAP_STALLED:
        writer->thread = THREAD_MAIN;
        log_info(writer, TAGS_GC, "Allocation Stall (main) %sms", log_ms(event->duration_ns).text);
        zgc_record(writer, STAT_STALLS, 1);
        zgc_record(writer, STAT_STALL_TIME, event->duration_ns);
        break;
    case GCLOG_HEAP_EXHAUSTED:
        writer->thread = THREAD_MAIN;
        if (event->exhausted == GCLOG_MEMORY_HEAP) {
            log_info(writer, TAGS_GC, "Out Of Memory (main)");
            zgc_record(writer, STAT_OUT_OF_MEMORY, 1);
        }
        break;
    case GCLOG_HEAP_EXITED:
        writer->thread = THREAD_MAIN;
        write_exit(writer);
        break;
    default:
        break;
    }
}

/* JDK 25 sorts its committed free memory by size. Here that is one piece. */
static void write_summary(const struct summary_target *to, const gclog_heap_state *state)
{
    const gclog_heap_config *config = to->writer->config;
    int64_t cached = state->heap.capacity - state->heap.used;
    log_summary(to, " ZHeap           used %lldM, capacity %lldM, max capacity %lldM",
                in_m(state->heap.used), in_m(state->heap.capacity), in_m(config->heap_max_bytes));
    if (config->jdk < ZGC_JDK_25)
        return;
    log_summary(to, "  Cache          %lldM (%d)", in_m(cached), cached > 0);
    if (cached > ZGC_GRANULE)
        log_summary(to, "   size classes  %s (1)", logged_size(power_of_two_below(cached)).text);
}

static const char *operation_name(gclog_safepoint_reason reason, int64_t jdk)
{
    static const char *const names[] = {
        [GCLOG_FOR_YOUNG_MARK_START] = "ZMarkStartYoung",
        [GCLOG_FOR_MAJOR_MARK_START] = "ZMarkStartYoungAndOld",
        [GCLOG_FOR_YOUNG_MARK_END] = "ZMarkEndYoung",
        [GCLOG_FOR_OLD_MARK_END] = "ZMarkEndOld",
        [GCLOG_FOR_YOUNG_RELOCATION] = "ZRelocateStartYoung",
        [GCLOG_FOR_OLD_RELOCATION] = "ZRelocateStartOld",
    };
    (void)jdk;
    return names[reason];
}

/* Pages have no fixed place, so the bar shows shares of the largest heap. */
static void draw_shares(FILE *out, const gclog_heap *heap, const gclog_heap_state *state)
{
    int64_t most = gclog_heap_resolved_config(heap)->heap_max_bytes;
    const int64_t ends[] = {state->old.used, state->old.used + state->survivor.used,
                            state->heap.used, state->heap.capacity, most};
    fputs("  [", out);
    for (int64_t column = 0, part = 0; column < MAP_WIDTH; column++) {
        while ((2 * column + 1) * most > 2 * MAP_WIDTH * ends[part])
            part++;
        fputc("OSE. "[part], out);
    }
    fputs("]\n", out);
}

const struct collector_log zgc_log = {
    .write_pause = write_pause,
    .unified = true,
    .write_summary = write_summary,
    .operation_name = operation_name,
    .draw_heap = draw_shares,
    .write_header = write_header,
    .write_event = write_event,
    .state_bytes = sizeof(struct zgc_log_state),
};
