#include "whatif/sweep.h"

#include "base/json_values.h"
#include "whatif/sweep_values.h"

#include <stdlib.h>
#include <string.h>

/* The search for the smallest heap ends when it is known to within this share. */
#define CLOSE_ENOUGH 0.05

struct sweep_search {
    const struct baseline *baseline;
    const gclog_whatif_options *options;
    struct sweep sweep;
    /* For each value: its flag, the change's flags and then that one, and what they lead to. */
    struct flag_text texts[MAX_EXPERIMENTS];
    const char **flags;
    struct experiment experiments[MAX_EXPERIMENTS];
};

static gclog_status check_effect(const struct experiment *experiment, const char *flag,
                                 gclog_error *error)
{
    struct flag_list modelled = {0};
    const gclog_change *change = &experiment->change;
    TRY(flags_take(&modelled, change->flags, jdk_after(experiment->fit, change), error));
    if (!flags_have(&modelled, flag))
        return FAIL(error, GCLOG_EARGUMENT, "%s is not modelled, so a sweep would show nothing",
                    flag);
    return GCLOG_OK;
}

static gclog_status prepare(struct sweep_search *search, size_t place, int64_t value,
                            gclog_error *error)
{
    gclog_change change = search->options->change;
    const char **flags = search->flags + place * (change.flags.count + 1);
    for (size_t i = 0; i < change.flags.count; i++)
        flags[i] = change.flags.flags[i];
    search->texts[place] = sweep_flag(&search->sweep, value);
    flags[change.flags.count] = search->texts[place].text;
    change.flags = (gclog_flags){flags, change.flags.count + 1};
    search->experiments[place] = (struct experiment){.fit = search->baseline->replay.fit,
                                                     .change = change,
                                                     .duration_ns = search->options->duration_ns};
    return check_effect(&search->experiments[place], search->texts[place].text, error);
}

/* A stalled thread is as good as paused. */
static bool has_failed(const struct sweep_search *search, size_t place)
{
    const struct replay_outcome *outcome = &search->experiments[place].outcome;
    return !isnan(outcome->oom_s) ||
           throughput_with(outcome, outcome->pause_ms + fmax(outcome->stalled_ms, 0)) <
               search->options->throughput_percent;
}

/* One that stopped early, or lacks what killed the real JVM, might yet have failed. */
static bool has_passed(const struct sweep_search *search, size_t place)
{
    return !has_failed(search, place) && !search->experiments[place].outcome.stopped &&
           !misses_death(search->baseline);
}

static json_t *json_row(const struct sweep_search *search, size_t place, int64_t value)
{
    bool passed = has_passed(search, place), known = passed || has_failed(search, place);
    return json_merged(json_pack("{ss so so}", "flag", search->texts[place].text, "value",
                                 json_integer(value), "meets_goal",
                                 known ? json_boolean(passed) : json_null()),
                       json_prediction(search->baseline, &search->experiments[place]));
}

/* Halves the step from the last heap that fails to the next, in the first place of the search. */
static gclog_status find_smallest(json_t *result, struct sweep_search *search, gclog_error *error)
{
    const int64_t *values = search->sweep.values;
    size_t first = search->sweep.count;
    while (first > 0 && has_passed(search, first - 1))
        first--;
    if (first == search->sweep.count)
        return GCLOG_OK;
    int64_t good = values[first], bad = first > 0 ? values[first - 1] : good;
    bool complete = put(result, "smallest_heap", json_row(search, first, good));
    while (complete && (double)(good - bad) > CLOSE_ENOUGH * (double)good) {
        int64_t middle = sweep_rounded(&search->sweep, (double)(good + bad) / 2);
        if (middle <= bad || middle >= good)
            break;
        TRY(prepare(search, 0, middle, error));
        TRY(experiment_run(search->experiments, error));
        if (has_passed(search, 0)) {
            good = middle;
            complete = put(result, "smallest_heap", json_row(search, 0, good));
        } else {
            bad = middle;
        }
    }
    return complete ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static gclog_status try_all(json_t **result, struct sweep_search *search, gclog_error *error)
{
    const struct sweep *sweep = &search->sweep;
    for (size_t i = 0; i < sweep->count; i++)
        TRY(prepare(search, i, sweep->values[i], error));
    TRY(experiments_run(search->experiments, sweep->count, error));
    json_t *rows = json_array();
    bool complete = true;
    for (size_t i = 0; i < sweep->count; i++)
        complete &= append(rows, json_row(search, i, sweep->values[i]));
    bool of_heap = strcmp(sweep->flag, "-Xmx") == 0 || strcmp(sweep->flag, "-XX:MaxHeapSize=") == 0;
    *result =
        json_pack("{sf sb so sn}", "throughput_goal_percent", search->options->throughput_percent,
                  "of_heap", of_heap, "rows", json_if(complete, rows), "smallest_heap");
    if (!*result)
        return FAIL_NO_MEMORY(error);
    return of_heap ? find_smallest(*result, search, error) : GCLOG_OK;
}

gclog_status sweep_run(json_t **out, struct baseline *baseline, const gclog_whatif_options *options,
                       gclog_error *error)
{
    struct sweep_search search = {.baseline = baseline, .options = options};
    TRY(sweep_read(&search.sweep, options->sweep, error));
    baseline->swept = sweep_flag(&search.sweep, search.sweep.values[0]);
    search.flags =
        calloc(MAX_EXPERIMENTS * (options->change.flags.count + 1), sizeof *search.flags);
    gclog_status status = search.flags ? try_all(out, &search, error) : FAIL_NO_MEMORY(error);
    free(search.flags);
    return status;
}
