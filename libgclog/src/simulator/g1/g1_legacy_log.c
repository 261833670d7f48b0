/* G1's records on JDK 8. */
#include "simulator/emit/legacy_log.h"

#include <inttypes.h>
#include <string.h>

/* The cost model's phases of a young pause. */
enum {
    BEFORE_WORKERS,
    MERGING_ROOTS,
    EVACUATING,
    AFTER_WORKERS,
    OTHER_WORK
};

/* In the largest unit of which it has a hundred: 7168.0K, but 128.0M. */
static gclog_figure size_in_proper_unit(int64_t bytes, bool with_tenths)
{
    static const char *const suffixes[] = {"B", "K", "M", "G"};
    size_t power = 0;
    while (power + 1 < COUNT_OF(suffixes) && bytes >> 10 * (power + 1) >= 100)
        power++;
    int shift = 10 * (int)power;
    int64_t tenths = (bytes * 10 + (INT64_C(1) << shift) / 2) >> shift;
    gclog_figure figure =
        with_tenths ? log_decimal(tenths, 10, 1) : log_decimal(bytes >> shift, 1, 0);
    memcpy(strchr(figure.text, '\0'), suffixes[power], 2);
    return figure;
}

static gclog_figure precise(int64_t bytes)
{
    return size_in_proper_unit(bytes, true);
}

static void print_transition(gclog_writer *writer, const gclog_collection *pause)
{
    print_record(writer, " %s->%s(%s)", size_in_proper_unit(pause->before.heap.used, false).text,
                 size_in_proper_unit(pause->after.heap.used, false).text,
                 size_in_proper_unit(pause->after.heap.capacity, false).text);
}

static void print_spaces(gclog_writer *writer, const gclog_collection *pause)
{
    const gclog_heap_state *before = &pause->before, *after = &pause->after;
    int64_t region = writer->config->region_bytes;
    print_detail(writer, "   [Eden: %s(%s)->%s(%s) Survivors: %s->%s Heap: %s(%s)->%s(%s)]",
                 precise(before->eden.regions * region).text, precise(before->eden.capacity).text,
                 precise(after->eden.regions * region).text, precise(after->eden.capacity).text,
                 precise(before->survivor.regions * region).text,
                 precise(after->survivor.regions * region).text, precise(before->heap.used).text,
                 precise(before->heap.capacity).text, precise(after->heap.used).text,
                 precise(after->heap.capacity).text);
}

static gclog_figure ms(int64_t ns)
{
    return log_decimal(ns, NS_PER_MS, 1);
}

/* The workers lie within `spread_ns` of their mean. Moments have no sum. */
static void print_worker_times(gclog_writer *writer, const char *name, int64_t workers,
                               int64_t mean_ns, int64_t spread_ns, bool with_sum)
{
    if (workers == 1) {
        log_print(writer, "      [%s (ms):  %s]\n", name, ms(mean_ns).text);
        return;
    }
    log_print(writer, "      [%s (ms): Min: %s, Avg: %s, Max: %s, Diff: %s%s%s]\n", name,
              ms(mean_ns - spread_ns).text, ms(mean_ns).text, ms(mean_ns + spread_ns).text,
              ms(2 * spread_ns).text, with_sum ? ", Sum: " : "",
              with_sum ? ms(mean_ns * workers).text : "");
}

static void print_worker_phase(gclog_writer *writer, const char *name, int64_t workers, int64_t ns)
{
    print_worker_times(writer, name, workers, ns, ns / 50, true);
}

static void print_worker_count(gclog_writer *writer, const char *name, int64_t workers,
                               int64_t each)
{
    if (workers == 1)
        log_print(writer, "         [%s:  %" PRId64 "]\n", name, each);
    else
        log_print(writer,
                  "         [%s: Min: %" PRId64 ", Avg: %" PRId64 ".0, Max: %" PRId64
                  ", Diff: 0, Sum: %" PRId64 "]\n",
                  name, each, each, each, each * workers);
}

static void print_parallel_part(gclog_writer *writer, const gclog_heap_event *event)
{
    static const int64_t ns_per_buffer = 100000;
    const gclog_collection *pause = event->collection;
    int64_t workers = pause->workers, cards_ns = pause->phase_ns[MERGING_ROOTS];
    int64_t evacuating_ns = pause->phase_ns[EVACUATING], all_ns = cards_ns + evacuating_ns;
    int64_t start_ns = event->start_ns + pause->phase_ns[BEFORE_WORKERS];
    int64_t roots_ns =
        min_i64((int64_t)writer->config->costs.young.fixed_ns / 3, evacuating_ns * 4 / 5);
    int64_t ending_ns = workers == 1 ? 0 : evacuating_ns / 50;
    log_print(writer, "   [Parallel Time: %s ms, GC Workers: %" PRId64 "]\n", ms(all_ns).text,
              workers);
    print_worker_times(writer, "GC Worker Start", workers, start_ns, 0, false);
    print_worker_phase(writer, "Ext Root Scanning", workers, roots_ns);
    print_worker_phase(writer, "Update RS", workers, cards_ns / 2);
    print_worker_count(writer, "Processed Buffers", workers, cards_ns / 2 / ns_per_buffer);
    print_worker_phase(writer, "Scan RS", workers, cards_ns / 2);
    print_worker_phase(writer, "Code Root Scanning", workers, 0);
    print_worker_phase(writer, "Object Copy", workers, evacuating_ns - roots_ns - ending_ns);
    print_worker_phase(writer, "Termination", workers, ending_ns);
    print_worker_count(writer, "Termination Attempts", workers, 1);
    print_worker_phase(writer, "GC Worker Other", workers, 0);
    print_worker_times(writer, "GC Worker Total", workers, all_ns, 0, true);
    print_worker_times(writer, "GC Worker End", workers, start_ns + all_ns, 0, false);
}

static void print_serial_part(gclog_writer *writer, const gclog_collection *pause)
{
    static const struct {
        const char *name;
        int64_t percent; /* Of the work after the workers'. */
    } parts[] = {{"Choose CSet", 0},    {"Ref Proc", 25},          {"Ref Enq", 1},
                 {"Redirty Cards", 10}, {"Humongous Register", 2}, {"Humongous Reclaim", 2},
                 {"Free CSet", 40}};
    int64_t after_ns = pause->phase_ns[AFTER_WORKERS], clearing_ns = after_ns / 5;
    int64_t other_ns =
        pause->phase_ns[BEFORE_WORKERS] + after_ns - clearing_ns + pause->phase_ns[OTHER_WORK];
    log_print(writer,
              "   [Code Root Fixup: 0.0 ms]\n   [Code Root Purge: 0.0 ms]\n   [Clear CT: %s ms]\n"
              "   [Other: %s ms]\n",
              ms(clearing_ns).text, ms(other_ns).text);
    if (pause->flags & GCLOG_EVACUATION_FAILED)
        log_print(writer, "      [Evacuation Failure: %s ms]\n",
                  ms(pause->phase_ns[OTHER_WORK]).text);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        log_print(writer, "      [%s: %s ms]\n", parts[i].name,
                  ms(after_ns * parts[i].percent / 100).text);
}

/* It sets the threshold, and shows the ages, as the pause before left them. */
static void print_earlier_ages(gclog_writer *writer, const gclog_collection *pause)
{
    gclog_collection shown = *pause, *last_young = writer->state;
    memcpy(shown.age_bytes, last_young->age_bytes, sizeof shown.age_bytes);
    print_tenuring(writer, &shown);
    *last_young = *pause;
}

static void print_young(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    bool failed = pause->flags & GCLOG_EVACUATION_FAILED;
    write_heap_before(writer, pause);
    print_title(writer, event, "GC pause");
    print_record(writer, "(%s)%s", pause->kind == GCLOG_PAUSE_MIXED ? "mixed" : "young",
                 pause->flags & GCLOG_STARTS_MARKING ? " (initial-mark)" : "");
    print_earlier_ages(writer, pause);
    writer_move_to(writer, event->start_ns + event->duration_ns);
    if (prints(writer, PRINT_DETAILS)) {
        log_print(writer, "%s, %s secs]\n", failed ? " (to-space exhausted)" : "",
                  log_seconds(event->duration_ns).text);
        print_parallel_part(writer, event);
        print_serial_part(writer, pause);
        print_spaces(writer, pause);
    } else {
        print_record(writer, "%s", failed ? "--" : "");
        print_transition(writer, pause);
        print_closing(writer, PRINT_GC, event->duration_ns);
    }
    print_record(writer, "\n");
    write_heap_after(writer, pause);
}

static void end_line(gclog_writer *writer, const gclog_heap_event *event)
{
    writer_move_to(writer, event->start_ns + event->duration_ns);
    print_closing(writer, PRINT_GC, event->duration_ns);
    print_record(writer, "\n");
}

static void print_full(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    write_heap_before(writer, pause);
    print_title(writer, event, "Full GC");
    print_histogram_before(writer, pause);
    print_transition(writer, pause);
    end_line(writer, event);
    print_spaces(writer, pause);
    print_metaspace(writer, pause);
    print_detail(writer, "\n");
    write_heap_after(writer, pause);
    print_histogram_after(writer, pause);
}

static void print_remark(gclog_writer *writer, const gclog_heap_event *event)
{
    static const struct {
        const char *name;
        int64_t percent;
    } parts[] = {{"Finalize Marking", 10}, {"GC ref-proc", 8}, {"Unloading", 70}};
    print_opening(writer, PRINT_GC, "GC remark");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        int64_t ns = event->duration_ns * parts[i].percent / 100;
        print_detail(writer, " ");
        print_opening(writer, PRINT_DETAILS, parts[i].name);
        writer_move_to(writer, writer->now_ns + ns);
        print_closing(writer, PRINT_DETAILS, ns);
    }
    end_line(writer, event);
}

static void print_pause(gclog_writer *writer, const gclog_heap_event *event)
{
    const gclog_collection *pause = event->collection;
    writer_move_to(writer, event->start_ns);
    writer->gc_id = event->gc_id;
    if (pause->kind == GCLOG_PAUSE_FULL) {
        print_full(writer, event);
    } else if (pause->kind == GCLOG_PAUSE_REMARK) {
        print_remark(writer, event);
    } else if (pause->kind == GCLOG_PAUSE_CLEANUP) {
        print_opening(writer, PRINT_GC, "GC cleanup");
        print_transition(writer, pause);
        end_line(writer, event);
    } else {
        print_young(writer, event);
    }
    print_times(writer, event);
}

static void print_step(gclog_writer *writer, const gclog_heap_event *event)
{
    const char *name = event->step == GCLOG_STEP_SCAN_ROOTS        ? "root-region-scan"
                       : event->step == GCLOG_STEP_MARK_FROM_ROOTS ? "mark"
                       : event->step == GCLOG_STEP_FREE_REGIONS    ? "cleanup"
                                                                   : NULL;
    bool aborted = event->type == GCLOG_HEAP_MARKING_ABORTED;
    if (!name && !aborted)
        return;
    writer->gc_id = event->gc_id;
    print_opening(writer, PRINT_GC, "GC concurrent-");
    if (aborted)
        print_record(writer, "mark-abort]\n");
    else if (event->type == GCLOG_HEAP_STEP_BEGAN)
        print_record(writer, "%s-start]\n", name);
    else
        print_record(writer, "%s-end, %s secs]\n", name, log_seconds(event->duration_ns).text);
}

const struct legacy_log g1_legacy_log = {.print_pause = print_pause, .print_step = print_step};
