#include "whatif/outcome.h"

#include "base/json_values.h"

#define THRASHING_PERCENT 50

struct replay_outcome outcome_of_log(const gclog_fit *fit)
{
    const struct summary *report = &fit->report;
    const struct area_summary *area = worse_area(&fit->memory);
    const struct tally *stalls = &report->waits.stalls;
    bool can_stall = is_concurrent(fit->jvm.collector);
    return (struct replay_outcome){
        .covered_s = covered_s(report),
        .counts = fit->survey.counts,
        .promoted_bytes = report->promotion.rate.bytes,
        .allocated_bytes = NAN,
        .promoted_percent = report->promotion.percent_of_allocation,
        .pause_ms = report->pauses.all.total_ms,
        .p99_pause_ms = report->pauses.all.p99_ms,
        .max_pause_ms = report->pauses.all.max_ms,
        .stall_count = can_stall ? (double)stalls->count : NAN,
        .stalled_ms = can_stall ? (double)stalls->total_ns / NS_PER_MS : NAN,
        .oom_s = seconds_of(area->exhausted_at.clock_ns),
        .oom_area = fit->died ? area_name(area->area) : NULL,
        .full_s = NAN,
        .unproven_oom_s = NAN,
    };
}

double throughput_with(const struct replay_outcome *outcome, double pause_ms)
{
    double paused_share = ratio(pause_ms / 1000, outcome->covered_s);
    return paused_share > 1 ? 0 : 100 * (1 - paused_share);
}

bool is_thrashing(const struct replay_outcome *outcome)
{
    return throughput_with(outcome, outcome->pause_ms) < THRASHING_PERCENT;
}

json_t *json_outcome(const struct replay_outcome *outcome)
{
    const struct json_member members[] = {
        {"covered_s", json_figure(outcome->covered_s)},
        {"young_count", json_whole(outcome->counts.young)},
        {"full_count", json_whole(outcome->counts.full)},
        {"cycle_count", json_whole(outcome->counts.cycles)},
        {"promoted_bytes", json_whole(outcome->promoted_bytes)},
        {"promoted_percent", json_figure(outcome->promoted_percent)},
        {"pause_total_ms", json_figure(outcome->pause_ms)},
        {"pause_p99_ms", json_figure(outcome->p99_pause_ms)},
        {"pause_max_ms", json_figure(outcome->max_pause_ms)},
        {"throughput_percent", json_figure(throughput_with(outcome, outcome->pause_ms))},
        {"stall_count", json_whole(outcome->stall_count)},
        {"stall_total_ms", json_figure(outcome->stalled_ms)},
        {"oom_uptime_s", json_figure(outcome->oom_s)},
        {"oom_area", json_text(outcome->oom_area)},
        {"later_oom_uptime_s", json_figure(outcome->full_s)},
        {"unproven_oom_uptime_s", json_figure(outcome->unproven_oom_s)},
        {"thrashing", json_boolean(is_thrashing(outcome))},
        {"stopped_early", json_boolean(outcome->stopped)},
        {"sampled", json_boolean(outcome->sampled)},
    };
    return JSON_OBJECT_OF(members);
}
