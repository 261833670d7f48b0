#include "report/limits.h"

#include "inputs.h"
#include "messages.h"
#include "render/values.h"

#include <stdlib.h>
#include <string.h>

static const struct limit_option {
    const char *name;
    const char *expects; /* NULL for a switch. */
    enum unit unit;
} options_by_kind[] = {
    [GCLOG_MAX_PAUSE_MS] = {"max-pause", "a time such as 200ms", UNIT_MS},
    [GCLOG_MAX_PERCENTILE_MS] = {"max-percentile", "a percentile and a time, such as 99.9=200ms",
                                 UNIT_MS},
    [GCLOG_MIN_THROUGHPUT_PERCENT] = {"min-throughput", "a percentage such as 99", UNIT_PERCENT},
    [GCLOG_MAX_FULL_COUNT] = {"max-full", "a whole number", UNIT_COUNT},
    [GCLOG_NO_LEAK] = {"no-leak", NULL, UNIT_TEXT},
    [GCLOG_MIN_TIME_LEFT_S] = {"min-time-left", "a time such as 24h", UNIT_SECONDS},
    [GCLOG_MAX_STALL_MS] = {"max-stall", "a time such as 200ms", UNIT_MS},
    [GCLOG_MAX_SAFEPOINT_MS] = {"max-safepoint", "a time such as 200ms", UNIT_MS},
    [GCLOG_MAX_TIME_TO_SAFEPOINT_MS] = {"max-time-to-safepoint", "a time such as 50ms", UNIT_MS},
    [GCLOG_MAX_ALLOCATION_BYTES_PER_S] = {"max-allocation", "a size a second, such as 500m",
                                          UNIT_BYTES_PER_S},
    [GCLOG_NO_OUT_OF_MEMORY] = {"no-oom", NULL, UNIT_TEXT},
};

const struct option_spec limit_options[] = {
    {"max-pause", 0, "TIME", "No pause is longer"},
    {"max-percentile", 0, "P=TIME", "That percentile of pauses is no longer"},
    {"min-throughput", 0, "PERCENT", "The application runs at least this share of the time"},
    {"max-full", 0, "N", "At most so many full collections"},
    {"no-leak", 0, NULL, "The verdict is stable"},
    {"min-time-left", 0, "TIME", "Memory is stable, or lasts at least this long"},
    {"max-stall", 0, "TIME", "No thread waits longer for memory"},
    {"max-safepoint", 0, "TIME", "No safepoint is longer, whatever it is for"},
    {"max-time-to-safepoint", 0, "TIME", "Threads never take longer to stop"},
    {"max-allocation", 0, "SIZE", "At most so much is allocated a second, on average"},
    {"no-oom", 0, NULL, "Memory did not run out; always checked"},
    {0},
};

static bool read_bound(gclog_limit *limit, const char *text)
{
    enum unit unit = options_by_kind[limit->kind].unit;
    if (limit->kind == GCLOG_MAX_PERCENTILE_MS) {
        text = read_percent(&limit->percent, text + (text[0] == 'p'));
        if (!text || *text++ != '=')
            return false;
    }
    int64_t ns, bytes = 0;
    switch (unit) {
    case UNIT_PERCENT:
        return parse_percent(&limit->bound, text);
    case UNIT_COUNT:
        limit->bound = strtod(text, NULL);
        return *text && !text[strspn(text, "0123456789")];
    case UNIT_BYTES_PER_S:
        /* A bare 500 would be bytes. */
        if (!text[strspn(text, "0123456789.")] || !gclog_parse_size(&bytes, text))
            return false;
        limit->bound = (double)bytes;
        return true;
    case UNIT_MS:
    case UNIT_SECONDS:
        /* A bare 200 would be seconds, and pass what was meant as milliseconds. */
        if (!text[strspn(text, "0123456789.")] || !gclog_parse_time(&ns, text))
            return false;
        limit->bound = (double)ns / (unit == UNIT_MS ? 1e6 : 1e9);
        return true;
    default:
        limit->bound = NAN;
        return true;
    }
}

static const struct limit_option *option_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(options_by_kind); i++)
        if (strcmp(options_by_kind[i].name, name) == 0)
            return &options_by_kind[i];
    return NULL;
}

enum exit_status read_limits(struct limits *limits, const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->option_count; i++) {
        const struct limit_option *option = option_named(arguments->options[i].spec->name);
        if (!option)
            continue;
        if (limits->count == MAX_LIMITS)
            return usage_error(arguments->command, "check takes at most %d limits.", MAX_LIMITS);
        const char *typed = limits->typed[limits->count] = arguments->options[i].value;
        gclog_limit *limit = &limits->limits[limits->count++];
        limit->kind = (gclog_limit_kind)(option - options_by_kind);
        if (!read_bound(limit, typed))
            return usage_error(arguments->command, "--%s takes %s, not '%s'.", option->name,
                               option->expects, typed);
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

struct results {
    const struct limits *limits;
    json_t *checks;
    bool passed;
};

static json_t *detail_of(const gclog_limit_result *result, enum unit unit)
{
    if (isnan(result->value))
        return json_string(result->reason);
    return json_sprintf("%s%s%s", show_number(result->value, unit).text, result->reason ? ": " : "",
                        result->reason ? result->reason : "");
}

static bool add_result(void *context, const gclog_limit_result *result)
{
    static const char *const outcomes[] = {[GCLOG_LIMIT_MET] = "pass",
                                           [GCLOG_LIMIT_BROKEN] = "fail",
                                           [GCLOG_LIMIT_UNSETTLED] = "unknown"};
    static const char *const units[] = {[UNIT_MS] = "ms",
                                        [UNIT_SECONDS] = "s",
                                        [UNIT_PERCENT] = "percent",
                                        [UNIT_BYTES_PER_S] = "bytes_per_s"};
    struct results *results = context;
    const struct limit_option *option = &options_by_kind[result->limit->kind];
    const char *typed =
        option->expects ? results->limits->typed[result->limit - results->limits->limits] : "";
    results->passed &= result->outcome == GCLOG_LIMIT_MET;
    json_t *check = json_pack(
        "{sI so so so ss so so ss? so}", "run", (json_int_t)result->run->id, "name",
        gclog_json_text(result->run->name), "source", gclog_json_text(result->run->jvm.source),
        "check", json_sprintf("%s%s%s", option->name, option->expects ? " " : "", typed), "result",
        outcomes[result->outcome], "limit", json_or_null(result->limit->bound), "value",
        json_or_null(result->value), "unit", units[option->unit], "detail",
        detail_of(result, option->unit));
    return json_array_append_new(results->checks, check) == 0;
}

enum exit_status judge_limits(json_t **judgement, const struct limits *limits,
                              const struct arguments *arguments,
                              const gclog_analysis_options *options)
{
    if (require_inputs(arguments->command, arguments->operand_count) != EXIT_DONE)
        return EXIT_USAGE;
    struct results results = {limits, json_array(), true};
    struct progress_bar bar;
    gclog_ingest_options reading = progress_options(&bar);
    gclog_error error;
    gclog_status status =
        gclog_check_logs(arguments->operands, arguments->operand_count, &reading, limits->limits,
                         limits->count, options, add_result, &results, &error);
    progress_clear(&bar);
    if (status == GCLOG_OK)
        *judgement = json_pack("{sb sO}", "passed", results.passed, "checks", results.checks);
    json_decref(results.checks);
    if (status == GCLOG_STOPPED || (status == GCLOG_OK && !*judgement))
        return out_of_memory();
    return exit_for(status, &error);
}
