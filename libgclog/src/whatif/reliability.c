#include "whatif/reliability.h"

#include "base/json_values.h"
#include "whatif/measured_errors.h"

#include <inttypes.h>
#include <string.h>

/* A figure whose range spans more than this factor has not held on real pairs. */
#define WIDEST_TRUSTED 3.0
/* This many times the length of the log. */
#define FAR_BEYOND 1.5
/* The heaps of a real pair differ by at most this. */
#define MOST_HEAP_FACTOR 4.0
/* Errors are measured on figures with this much added, so that one of 0 has a range too. */
#define ADDED_TO_COUNTS 1.0
#define ADDED_TO_PERCENT 0.1

enum {
    /* The real pairs ran with two GC threads, and how each collector scales is not measured. */
    MOST_TRUSTED_WORKERS = 4,
    /* With fewer, one collection more or less takes a figure out of its range. */
    FEWEST_TRUSTED_COLLECTIONS = 3
};

/* What the real pairs differ in, besides their collectors. */
#define MEASURED_FLAGS "MaxHeapSize InitialHeapSize MinHeapSize ZGenerational"

struct prediction_trust {
    enum change_kind kind;
    struct prose unmeasured;        /* Why no real pair is like this change, if so. */
    struct prose unmeasured_pauses; /* The same, of pauses alone. */
    bool trusted[REPLAY_FIGURES];
};

static bool is_narrow(struct error_range range)
{
    return range.high <= WIDEST_TRUSTED * range.low;
}

static bool is_pause_figure(enum replay_figure figure)
{
    return figure >= REPLAY_PAUSE_TIME;
}

static bool has_flag_as_it_is(const struct flag_list *flags, const char *text)
{
    for (size_t i = 0; i < flags->count; i++)
        if (strcmp(flags->flags[i].text, text) == 0)
            return true;
    return false;
}

static bool is_measured(const char *text)
{
    struct jvm_flag flag = flag_read(text);
    return flag_collector(&flag) != GCLOG_COLLECTOR_UNKNOWN || flag_matches(&flag, MEASURED_FLAGS);
}

bool is_ignored_change(const struct experiment *prediction, const char *text)
{
    struct jvm_flag flag = flag_read(text), logged;
    if (flag.form == FLAG_OTHER || gclog_is_log_flag(text) || is_measured(text))
        return false;
    if (command_line_find(&logged, command_line_of(prediction->fit->survey.command_line),
                          flag.name) &&
        logged.length == flag.length && memcmp(logged.text, text, flag.length) == 0)
        return false;
    struct flag_list modelled = {0};
    flags_take(&modelled, prediction->change.flags, prediction->config.jdk, NULL);
    return !flags_have(&modelled, text);
}

/* A leak may be hiding, unless the verdict has found it or ruled it out for so long. */
static bool outlasts_evidence(const struct experiment *prediction)
{
    const gclog_fit *fit = prediction->fit;
    const struct area_summary *heap = &fit->memory.areas[AREA_HEAP];
    double safe_s = FAR_BEYOND * fit->model.span_s + fmax(heap->safe_s, 0);
    return !is_confirmed_leak(heap) && seconds_of(prediction->duration_ns) > safe_s;
}

static struct prose why_unmeasured(const struct baseline *baseline,
                                   const struct experiment *prediction)
{
    const gclog_fit *fit = prediction->fit;
    if (fit->simulated != fit->jvm.collector)
        return phrase("predictions from a log of %s",
                      simulated_collector(fit->jvm.collector)->name);
    if (prediction->config.jdk != known_or(fit->jvm.jdk, fit->jdk))
        return phrase("a change of the JDK");
    if (outlasts_evidence(prediction))
        return phrase("a time so far beyond what the log shows to be safe");
    double heap_factor =
        (double)prediction->config.heap_max_bytes / (double)baseline->replay.config.heap_max_bytes;
    if (fmax(heap_factor, 1 / heap_factor) > MOST_HEAP_FACTOR)
        return phrase("so large a change of the heap");
    struct flag_list changes = {0};
    flags_take(&changes, prediction->change.flags, prediction->config.jdk, NULL);
    for (const struct flag_text *flag = changes.flags; flag < changes.flags + changes.count; flag++)
        if (!is_measured(flag->text) && !has_flag_as_it_is(&fit->flags, flag->text))
            return phrase("a change to %s", flag->text);
    for (size_t i = 0; i < prediction->change.flags.count; i++)
        if (is_ignored_change(prediction, prediction->change.flags.flags[i]))
            return phrase("a change to %s", flag_read(prediction->change.flags.flags[i]).name);
    if (baseline->swept.text[0] && !is_measured(baseline->swept.text))
        return phrase("a change such as %s", baseline->swept.text);
    return (struct prose){0};
}

static struct prose why_pauses_unmeasured(const struct experiment *prediction)
{
    const gclog_fit *fit = prediction->fit;
    int64_t workers = prediction->config.parallel_workers;
    if (was_short_of_cpu(&fit->survey))
        return phrase("a JVM that had to wait for a CPU in its pauses");
    if (prediction->config.collector == fit->jvm.collector)
        return (struct prose){0};
    if (fit->machine_source == MACHINE_ASSUMED)
        return phrase("a change of collector on an unknown machine");
    if (workers > MOST_TRUSTED_WORKERS)
        return phrase("a change of collector with %" PRId64 " GC threads", workers);
    return (struct prose){0};
}

static struct prediction_trust trust_in(const struct baseline *baseline,
                                        const struct experiment *prediction)
{
    struct prediction_trust trust = {
        kind_of_change(prediction->fit->jvm.collector, prediction->config.collector),
        why_unmeasured(baseline, prediction),
        why_pauses_unmeasured(prediction),
        {0}};
    const struct replay_outcome *outcome = &prediction->outcome;
    const enum replay_match *matches = baseline->check.matches;
    /* All else follows from these two. */
    if (matches[REPLAY_DEATH] != MATCH_GOOD || matches[REPLAY_YOUNG] == MATCH_MISSED ||
        trust.unmeasured.text[0] || outcome->stopped)
        return trust;
    /* Of the real pairs that died, only the time is measured, and only under one collector. */
    trust.trusted[REPLAY_DEATH] =
        trust.kind == CHANGE_OF_SIZES && is_confirmed_leak(worse_area(&prediction->fit->memory));
    if (prediction->fit->died || !isnan(outcome->oom_s) || outcome->stall_count > 0) {
        trust.unmeasured = phrase("the collections of a JVM that is short of memory");
        return trust;
    }
    if (is_thrashing(&baseline->log) || is_thrashing(outcome)) {
        trust.unmeasured = phrase("a JVM that is paused for most of its time");
        return trust;
    }
    if (outcome->counts.young < FEWEST_TRUSTED_COLLECTIONS) {
        trust.unmeasured = phrase("a time that holds so few collections");
        return trust;
    }
    for (enum replay_figure figure = REPLAY_YOUNG; figure < REPLAY_FIGURES; figure++) {
        bool good = matches[figure] == MATCH_GOOD;
        trust.trusted[figure] = is_narrow(measured_error(trust.kind, figure)) &&
                                (is_pause_figure(figure) ? good && !trust.unmeasured_pauses.text[0]
                                                         : good || matches[figure] == MATCH_SLIGHT);
    }
    return trust;
}

static json_t *json_range(double low, double high, bool trusted, json_t *(*json_of)(double))
{
    if (isnan(low))
        return json_null();
    return json_pack("{so so sb}", "low", json_of(low), "high", json_of(high), "trusted", trusted);
}

static struct error_range around(double value, double added, struct error_range error)
{
    return (struct error_range){isnan(value) ? NAN : fmax((value + added) * error.low - added, 0),
                                (value + added) * error.high - added};
}

static json_t *json_spread(const struct prediction_trust *trust, enum replay_figure figure,
                           double value, double added, json_t *(*json_of)(double))
{
    struct error_range range = around(value, added, measured_error(trust->kind, figure));
    return json_range(range.low, range.high, trust->trusted[figure], json_of);
}

/* It leaps where about one pause in a hundred is of a longer kind. */
static json_t *json_p99(const struct prediction_trust *trust, const struct replay_outcome *outcome)
{
    struct error_range range =
        around(outcome->p99_pause_ms, 0, measured_error(trust->kind, REPLAY_P99));
    range.low = fmin(range.low, outcome->p99_below_ms);
    range.high = fmax(range.high, outcome->p99_above_ms);
    return json_range(range.low, range.high, trust->trusted[REPLAY_P99] && is_narrow(range),
                      json_figure);
}

/* Past the end of the log it is also as uncertain as the verdict's forecast. */
static json_t *json_death(const struct prediction_trust *trust, const gclog_fit *fit, double at_s)
{
    double lasted_s = at_s - fit->origin_s, beyond_s = fmax(lasted_s - fit->model.span_s, 0);
    struct error_range range = around(lasted_s, 0, measured_error(trust->kind, REPLAY_DEATH));
    struct estimate left = worse_area(&fit->memory)->remaining_s;
    if (isnan(at_s))
        return json_null();
    range.low = fmin(range.low, lasted_s + beyond_s * (ratio(left.low, left.likely) - 1));
    range.high = fmax(range.high, lasted_s + beyond_s * (ratio(left.high, left.likely) - 1));
    return json_range(fit->origin_s + range.low, fit->origin_s + range.high,
                      trust->trusted[REPLAY_DEATH] && is_narrow(range), json_figure);
}

json_t *json_prediction(const struct baseline *baseline, const struct experiment *prediction)
{
    const struct replay_outcome *outcome = &prediction->outcome;
    struct prediction_trust trust = trust_in(baseline, prediction);
    struct error_range paused =
        around(outcome->pause_ms, 0, measured_error(trust.kind, REPLAY_PAUSE_TIME));
    struct error_range promoted = around(outcome->promoted_percent, ADDED_TO_PERCENT,
                                         measured_error(trust.kind, REPLAY_PROMOTION));
    double percent_bytes = outcome->allocated_bytes / 100;
    const struct collector_fit *collector = fit_of(prediction->config.collector);
    bool has_cycles = collector->has_cycles || uses_stand_in(prediction->fit, &prediction->change);
    const struct json_member ranges[] = {
        {"young_count",
         json_spread(&trust, REPLAY_YOUNG, outcome->counts.young, ADDED_TO_COUNTS, json_whole)},
        {"cycle_count",
         json_spread(&trust, REPLAY_CYCLES, has_cycles ? outcome->counts.cycles : NAN,
                     ADDED_TO_COUNTS, json_whole)},
        {"full_count",
         json_spread(&trust, REPLAY_FULL,
                     is_concurrent(prediction->config.collector) ? NAN : outcome->counts.full,
                     ADDED_TO_COUNTS, json_whole)},
        {"promoted_bytes", json_range(percent_bytes * promoted.low, percent_bytes * promoted.high,
                                      trust.trusted[REPLAY_PROMOTION], json_whole)},
        {"promoted_percent",
         json_range(promoted.low, promoted.high, trust.trusted[REPLAY_PROMOTION], json_figure)},
        {"pause_total_ms",
         json_spread(&trust, REPLAY_PAUSE_TIME, outcome->pause_ms, 0, json_figure)},
        {"pause_p99_ms", json_p99(&trust, outcome)},
        {"pause_max_ms",
         json_spread(&trust, REPLAY_LONGEST, outcome->max_pause_ms, 0, json_figure)},
        {"throughput_percent",
         json_range(throughput_with(outcome, paused.high), throughput_with(outcome, paused.low),
                    trust.trusted[REPLAY_PAUSE_TIME], json_figure)},
        {"oom_uptime_s", json_death(&trust, prediction->fit, outcome->oom_s)},
        {"later_oom_uptime_s", json_death(&trust, prediction->fit, outcome->full_s)},
    };
    return json_merged(json_outcome(outcome), json_pack("{so}", "ranges", JSON_OBJECT_OF(ranges)));
}

static struct prose summary_of_trust(const struct replay_check *check,
                                     const struct prediction_trust *trust, bool dies)
{
    bool any = trust->trusted[REPLAY_DEATH] && dies;
    for (enum replay_figure figure = REPLAY_YOUNG; figure < REPLAY_FIGURES; figure++)
        any |= trust->trusted[figure];
    struct prose summary = phrase("%s", any ? "" : "The prediction is not to be trusted.");
    if (check->missed.text[0])
        tell(&summary, "Under the same flags, the replay misses the log on %s.",
             check->missed.text);
    else
        tell(&summary, "Under the same flags, the replay matches the log.");
    const char *unmeasured =
        trust->unmeasured.text[0] ? trust->unmeasured.text : trust->unmeasured_pauses.text;
    if (*unmeasured)
        tell(&summary,
             "Too few real pairs of runs have tested %s, so the ranges may be too narrow.",
             unmeasured);
    return summary;
}

json_t *json_check(const struct baseline *baseline, const struct experiment *prediction)
{
    const struct replay_check *check = &baseline->check;
    struct prediction_trust trust = trust_in(baseline, prediction);
    bool matches = !check->missed.text[0], dies = !isnan(prediction->outcome.oom_s);
    bool answer_trusted = dies ? trust.trusted[REPLAY_DEATH]
                               : trust.trusted[REPLAY_YOUNG] && trust.trusted[REPLAY_PAUSE_TIME];
    const struct json_member members[] = {
        {"trusted", json_boolean(matches && answer_trusted)},
        {"replay_matches", json_boolean(matches)},
        {"misses_death", json_boolean(misses_death(baseline))},
        {"change", json_string(change_kind_name(trust.kind))},
        {"summary", json_text(summary_of_trust(check, &trust, dies).text)},
        {"matches", json_matches(check)},
    };
    return JSON_OBJECT_OF(members);
}
