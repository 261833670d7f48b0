#include "generate/truth.h"

#include <jansson.h>

enum {
    SIGNIFICANT_DIGITS = 15
};

const char *error_message_for(const gclog_heap_totals *totals)
{
    gclog_memory_area area = totals->exhausted;
    if (totals->overhead_limit_exceeded)
        return "GC overhead limit exceeded";
    return area == GCLOG_MEMORY_HEAP        ? "Java heap space"
           : area == GCLOG_MEMORY_METASPACE ? "Metaspace"
                                            : "Compressed class space";
}

static json_t *oom_of(const gclog_heap_totals *totals)
{
    if (totals->exhausted == GCLOG_MEMORY_NONE)
        return json_null();
    return json_pack("{sf ss ss}", "uptime_s", (double)totals->exhausted_ns / 1e9, "area",
                     totals->exhausted == GCLOG_MEMORY_HEAP ? "heap" : "metaspace", "message",
                     error_message_for(totals));
}

static json_t *pauses_of(const gclog_heap_totals *totals)
{
    return json_pack("{sI sI sI sI sf sf}", "count", totals->pause_count, "young_count",
                     totals->young_count, "mixed_count", totals->mixed_count, "full_count",
                     totals->full_count, "total_ms", (double)totals->pause_ns / 1e6, "max_ms",
                     (double)totals->max_pause_ns / 1e6);
}

static json_t *cycles_of(const gclog_heap_config *config, const gclog_heap_totals *totals)
{
    if (config->collector != GCLOG_ZGC)
        return json_null();
    return json_pack("{sI sI sf}", "minor_count", totals->minor_count, "major_count",
                     totals->major_count, "cpu_ms", (double)totals->concurrent_cpu_ns / 1e6);
}

static json_t *stalls_of(const gclog_heap_totals *totals)
{
    return json_pack("{sI sf sf}", "count", totals->stall_count, "total_ms",
                     (double)totals->stall_ns / 1e6, "max_ms", (double)totals->max_stall_ns / 1e6);
}

static json_t *types_of(gclog_heap *heap, int64_t *live_bytes)
{
    size_t count;
    const gclog_type_census *rows = gclog_heap_census(heap, &count);
    json_t *types = json_array();
    for (const gclog_type_census *row = rows; row < rows + count; row++) {
        *live_bytes += row->live.bytes;
        json_array_append_new(
            types, json_pack("{ss sI sI sI sI sI sI}", "name", row->name, "created_objects",
                             row->created.objects, "created_bytes", row->created.bytes,
                             "live_objects", row->live.objects, "live_bytes", row->live.bytes,
                             "freed_objects", row->freed.objects, "freed_bytes", row->freed.bytes));
    }
    return types;
}

bool write_truth(FILE *out, gclog_heap *heap)
{
    const gclog_heap_config *config = gclog_heap_resolved_config(heap);
    const gclog_heap_totals *totals = gclog_heap_running_totals(heap);
    int64_t live_bytes = 0;
    json_t *types = types_of(heap, &live_bytes);
    /* clang-format off */
    json_t *truth = json_pack("{ss so sI sI sf so so so so sI sI sI sI sI sI sI sI sI so}",
        "collector", gclog_collector_name(config->collector),
        "jdk", config->collector == GCLOG_CHUNK ? json_null() : json_integer(config->jdk),
        "seed", (json_int_t)config->seed,
        "heap_max_bytes", config->heap_max_bytes,
        "uptime_s", (double)gclog_heap_uptime_ns(heap) / 1e9,
        "oom", oom_of(totals),
        "pauses", pauses_of(totals),
        "cycles", cycles_of(config, totals),
        "stalls", stalls_of(totals),
        "allocated_bytes", totals->allocated_bytes,
        "allocated_bytes_at_last_gc", totals->allocated_bytes_at_last_gc,
        "consumed_bytes", totals->consumed_bytes,
        "consumed_bytes_at_last_gc", totals->consumed_bytes_at_last_gc,
        "promoted_bytes", totals->promoted_bytes,
        "stranded_bytes", totals->stranded_bytes,
        "other_promoted_bytes", totals->other_promoted_bytes,
        "live_bytes", live_bytes,
        "metaspace_committed_bytes", gclog_heap_measure(heap).metaspace.capacity,
        "types", types);
    /* clang-format on */
    if (!truth)
        return false;
    json_dumpf(truth, out, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    fputc('\n', out);
    json_decref(truth);
    return true;
}
