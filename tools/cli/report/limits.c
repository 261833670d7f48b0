#include "report/limits.h"

#include "messages.h"
#include "render/values.h"

#include <stdlib.h>
#include <string.h>

enum result {
    PASS,
    FAIL,
    UNKNOWN
};

struct outcome {
    enum result result;
    double value;
    const char *reason; /* Says more than the value, or stands for it. */
};

struct limit_kind {
    const char *option;
    const char *expects; /* NULL for a switch. */
    enum unit unit;
    struct outcome (*judge)(const struct limit *limit, json_t *run);
};

/* Pauses may hide in a gap, so a log with one can fail a limit but not pass it. */
static struct outcome judge_pauses(json_t *run, double value, bool within)
{
    if (isnan(value))
        return (struct outcome){UNKNOWN, NAN, "the log does not show it"};
    if (within && number_at(run, "gap_count") > 0)
        return (struct outcome){UNKNOWN, value, "part of the log is missing"};
    return (struct outcome){within ? PASS : FAIL, value, NULL};
}

static struct outcome judge_duration(const struct limit *limit, json_t *run, double ms)
{
    if (number_at(run, "pauses.count") == 0)
        ms = 0;
    return judge_pauses(run, ms, ms <= limit->bound);
}

static struct outcome judge_max_pause(const struct limit *limit, json_t *run)
{
    return judge_duration(limit, run, number_at(run, "pauses.max_ms"));
}

static struct outcome judge_percentile(const struct limit *limit, json_t *run)
{
    json_t *row = json_array_get(value_at(run, "pauses.percentiles"), limit->percentile);
    return judge_duration(limit, run, number_at(row, "ms"));
}

static struct outcome judge_throughput(const struct limit *limit, json_t *run)
{
    double percent = number_at(run, "pauses.throughput_percent");
    return judge_pauses(run, percent, percent >= limit->bound);
}

static struct outcome judge_full(const struct limit *limit, json_t *run)
{
    double count = number_at(run, "pauses.full_count");
    return judge_pauses(run, count, count <= limit->bound);
}

static struct outcome judge_leak(const struct limit *limit, json_t *run)
{
    (void)limit;
    struct outcome outcome = {UNKNOWN, NAN, text_at(run, "oom.summary")};
    if (text_at_is(run, "oom.verdict", "stable"))
        outcome.result = PASS;
    else if (text_at_is(run, "oom.verdict", "leaking") ||
             text_at_is(run, "oom.verdict", "exhausted"))
        outcome.result = FAIL;
    return outcome;
}

/* The whole interval of each area's forecast must lie beyond the limit. */
static struct outcome judge_time_left(const struct limit *limit, json_t *run)
{
    struct outcome outcome = judge_leak(limit, run);
    outcome.value = number_at(run, "oom.remaining_s");
    if (isnan(outcome.value) || text_at_is(run, "oom.heap.verdict", "unknown")) {
        if (text_at_is(run, "oom.verdict", "leaking"))
            outcome.result = UNKNOWN;
        return outcome;
    }
    double least_s = fmin(number_at(run, "oom.heap.remaining_low_s"),
                          number_at(run, "oom.metaspace.remaining_low_s"));
    if (least_s >= limit->bound)
        return (struct outcome){PASS, outcome.value, NULL};
    if (outcome.value >= limit->bound)
        return (struct outcome){UNKNOWN, outcome.value, "the forecast's interval allows less"};
    return outcome;
}

static const struct limit_kind kinds[] = {
    {"max-pause", "a time such as 200ms", UNIT_MS, judge_max_pause},
    {"max-percentile", "a percentile and a time, such as 99.9=200ms", UNIT_MS, judge_percentile},
    {"min-throughput", "a percentage such as 99", UNIT_PERCENT, judge_throughput},
    {"max-full", "a whole number", UNIT_COUNT, judge_full},
    {"no-leak", NULL, UNIT_TEXT, judge_leak},
    {"min-time-left", "a time such as 24h", UNIT_SECONDS, judge_time_left},
};

const struct option_spec limit_options[] = {
    {"max-pause", 0, "TIME", "No pause is longer"},
    {"max-percentile", 0, "P=TIME", "That percentile of pauses is no longer"},
    {"min-throughput", 0, "PERCENT", "The application runs at least this share of the time"},
    {"max-full", 0, "N", "At most so many full collections"},
    {"no-leak", 0, NULL, "The verdict is stable"},
    {"min-time-left", 0, "TIME", "Memory is stable, or lasts at least this long"},
    {0},
};

static bool read_bound(struct limit *limit, struct limits *limits)
{
    const char *text = limit->typed;
    if (limit->kind->judge == judge_percentile) {
        limit->percentile = limits->percentile_count++;
        text = read_percent(&limits->percentiles[limit->percentile], text + (text[0] == 'p'));
        if (!text || *text++ != '=')
            return false;
    }
    int64_t ns;
    switch (limit->kind->unit) {
    case UNIT_PERCENT:
        return parse_percent(&limit->bound, text);
    case UNIT_COUNT:
        limit->bound = strtod(text, NULL);
        return *text && !text[strspn(text, "0123456789")];
    case UNIT_MS:
    case UNIT_SECONDS:
        /* A bare 200 would be seconds, and pass what was meant as milliseconds. */
        if (!text[strspn(text, "0123456789.")] || !gclog_parse_time(&ns, text))
            return false;
        limit->bound = (double)ns / (limit->kind->unit == UNIT_MS ? 1e6 : 1e9);
        return true;
    default:
        limit->bound = NAN;
        return true;
    }
}

static const struct limit_kind *kind_named(const char *option)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].option, option) == 0)
            return &kinds[i];
    return NULL;
}

enum exit_status read_limits(struct limits *limits, const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct limit_kind *kind = kind_named(arguments->options[i].spec->name);
        if (!kind)
            continue;
        if (limits->count == MAX_LIMITS)
            return usage_error(arguments->command, "check takes at most %d limits.", MAX_LIMITS);
        struct limit *limit = &limits->limits[limits->count++];
        *limit = (struct limit){.kind = kind, .typed = arguments->options[i].value};
        if (!read_bound(limit, limits))
            return usage_error(arguments->command, "--%s takes %s, not '%s'.", kind->option,
                               kind->expects, limit->typed);
    }
    if (limits->count == 0)
        return usage_error(arguments->command,
                           "check needs a limit, such as --max-pause 200ms or --no-leak.");
    return EXIT_DONE;
}

static json_t *json_or_null(double number)
{
    return isnan(number) ? json_null() : json_real(number);
}

static json_t *describe(const struct limit *limit, const struct outcome *outcome, json_t *run)
{
    static const char *const results[] = {"pass", "fail", "unknown"};
    static const char *const units[] = {
        [UNIT_MS] = "ms", [UNIT_SECONDS] = "s", [UNIT_PERCENT] = "percent"};
    const struct limit_kind *kind = limit->kind;
    json_t *detail =
        isnan(outcome->value) ? json_string(outcome->reason)
        : outcome->reason
            ? json_sprintf("%s: %s", show_number(outcome->value, kind->unit).text, outcome->reason)
            : json_string(show_number(outcome->value, kind->unit).text);
    return json_pack("{sO sO so ss so so ss? so}", "run", json_object_get(run, "id"), "name",
                     json_object_get(run, "name"), "check",
                     json_sprintf("%s%s%s", kind->option, kind->expects ? " " : "", limit->typed),
                     "result", results[outcome->result], "limit", json_or_null(limit->bound),
                     "value", json_or_null(outcome->value), "unit", units[kind->unit], "detail",
                     detail);
}

json_t *judge_limits(const struct limits *limits, json_t *document)
{
    json_t *checks = json_array(), *run;
    bool passed = true, complete = true;
    size_t i;
    json_array_foreach (value_at(document, "runs"), i, run) {
        for (const struct limit *limit = limits->limits; limit < limits->limits + limits->count;
             limit++) {
            struct outcome outcome = limit->kind->judge(limit, run);
            passed &= outcome.result == PASS;
            complete &= json_array_append_new(checks, describe(limit, &outcome, run)) == 0;
        }
    }
    json_t *judgement = complete ? json_pack("{sb sO}", "passed", passed, "checks", checks) : NULL;
    json_decref(checks);
    return judgement;
}
