#include "report/figures.h"

#include "render/run_shelf.h"
#include "render/table.h"

/* clang-format off */
const struct key_figure key_figures[] = {
    {"covered_s", "Length of log", "covered_s", UNIT_SECONDS, EITHER},
    {"throughput_percent", "Throughput", "pauses.throughput_percent", UNIT_PERCENT, HIGHER},
    {"pauses", "Pauses", "pauses.count", UNIT_COUNT, EITHER},
    {"full_collections", "Full collections", "pauses.full_count", UNIT_COUNT, EITHER},
    {"paused_ms", "Time paused", "pauses.total_ms", UNIT_MS, EITHER},
    {"pause_p50_ms", "Median pause", "pauses.p50_ms", UNIT_MS, LOWER},
    {"pause_p90_ms", "90th percentile pause", "pauses.p90_ms", UNIT_MS, LOWER},
    {"pause_p99_ms", "99th percentile pause", "pauses.p99_ms", UNIT_MS, LOWER},
    {"pause_max_ms", "Longest pause", "pauses.max_ms", UNIT_MS, LOWER},
    {"safepoint_reach_max_ms", "Longest time to safepoint", "safepoints.reach.max_ms", UNIT_MS, LOWER},
    {"stall_max_ms", "Longest stall", "stalls.max_ms", UNIT_MS, LOWER},
    {"allocation_bytes_per_s", "Allocation", "allocation.bytes_per_s", UNIT_BYTES_PER_S, EITHER},
    {"promotion_bytes_per_s", "Promotion", "promotion.bytes_per_s", UNIT_BYTES_PER_S, LOWER},
    {"promoted_percent", "Share promoted", "promotion.percent_of_allocation", UNIT_PERCENT, LOWER},
    {"humongous_retained_bytes", "Humongous objects kept", "humongous.retained_bytes", UNIT_BYTES, LOWER},
    {"humongous_growth_bytes_per_s", "Humongous growth", "humongous.growth_bytes_per_s", UNIT_BYTES_PER_S, LOWER},
    {"heap_limit_bytes", "Heap limit", "oom.heap.limit_bytes", UNIT_BYTES, EITHER},
    {"heap_live_bytes", "Live set", "oom.heap.live_bytes", UNIT_BYTES, LOWER},
    {"heap_growth_bytes_per_s", "Growth of the live set", "oom.heap.growth_bytes_per_s", UNIT_BYTES_PER_S, EITHER},
    {"metaspace_live_bytes", "Metaspace in use", "oom.metaspace.live_bytes", UNIT_BYTES, LOWER},
    {"remaining_s", "Time left", "oom.remaining_s", UNIT_SECONDS, HIGHER},
    {"stalls", "Stalls", "stalls.count", UNIT_COUNT, EITHER},
    {"stalled_percent", "Time with a thread stalled", "stalled_percent", UNIT_PERCENT, LOWER},
    {"safepoint_max_ms", "Longest safepoint", "safepoints.max_ms", UNIT_MS, LOWER},
    {0},
};
/* clang-format on */

void write_figures_csv(const struct screen *screen, json_t *document)
{
    static const char *const names[] = {"id",         "name",     "key",         "collector",
                                        "start_date", "end_date", "oom.verdict", "severity"};
    static const char *const later_names[] = {"health.status", "source", "service"};
    FILE *out = screen->out;
    fputs("run,name,key,collector,start_date,end_date,verdict,severity,findings", out);
    for (const struct key_figure *figure = key_figures; figure->name; figure++)
        fprintf(out, ",%s", figure->name);
    fputs(",health,source,service", out);
    size_t i, j;
    json_t *run, *finding;
    EACH_FULL_RUN (value_at(document, "runs"), i, run) {
        fputc('\n', out);
        for (j = 0; j < COUNT_OF(names); j++) {
            put_csv_value(out, value_at(run, names[j]));
            fputc(',', out);
        }
        json_array_foreach (value_at(run, "findings"), j, finding)
            fprintf(out, "%s%s", j ? " " : "", text_at(finding, "id"));
        for (const struct key_figure *figure = key_figures; figure->name; figure++) {
            fputc(',', out);
            put_csv_value(out, value_at(run, figure->path));
        }
        for (j = 0; j < COUNT_OF(later_names); j++) {
            fputc(',', out);
            put_csv_value(out, value_at(run, later_names[j]));
        }
    }
    fputc('\n', out);
}
