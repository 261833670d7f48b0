/* One flag over several values, and the smallest heap that is good enough. */
#include "analyze/json.h"
#include "base/common.h"
#include "whatif/outcome.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The search for the smallest heap ends when it is known to within this share. */
#define CLOSE_ENOUGH 0.05
/* A range this narrow is stepped evenly, and a wider one by a factor. */
#define WIDEST_EVEN_RANGE 8

enum {
    RANGE_STEPS = 8,
    MAX_VALUES = 32
};

struct sweep {
    char flag[FLAG_SIZE / 2]; /* Up to its value. */
    bool of_sizes;
    int64_t values[MAX_VALUES];
    size_t count;
};

/* To two or three digits, as a person would type it. */
static int64_t rounded(const struct sweep *sweep, double value)
{
    int64_t unit = 1;
    while (sweep->of_sizes && value / (double)unit >= 64)
        unit *= 2;
    return llround(value / (double)unit) * unit;
}

static void add_value(struct sweep *sweep, int64_t value)
{
    if (sweep->count == 0 || value > sweep->values[sweep->count - 1])
        sweep->values[sweep->count++] = value;
}

static void add_range(struct sweep *sweep, int64_t least, int64_t most)
{
    bool even = least == 0 || most / WIDEST_EVEN_RANGE <= least;
    add_value(sweep, least);
    for (int step = 1; step < RANGE_STEPS - 1; step++) {
        double share = (double)step / (RANGE_STEPS - 1);
        double value = even ? (double)least + share * (double)(most - least)
                            : (double)least * pow((double)most / (double)least, share);
        add_value(sweep, min_i64(rounded(sweep, value), most));
    }
    add_value(sweep, most);
}

/* Reads one value, and moves on to what follows it. */
static bool take_value(int64_t *value, struct sweep *sweep, const char **text)
{
    char word[sizeof(gclog_figure)];
    const char *dots = strstr(*text, "..");
    size_t length = dots ? (size_t)(dots - *text) : strcspn(*text, ",");
    if (length >= sizeof word)
        return false;
    snprintf(word, sizeof word, "%.*s", (int)length, *text);
    sweep->of_sizes |= strspn(word, "0123456789") < length;
    *text += length;
    return gclog_parse_size(value, word);
}

static bool read_values(struct sweep *sweep, const char *text)
{
    int64_t value, most;
    if (!take_value(&value, sweep, &text))
        return false;
    if (*text == '.') {
        text += strlen("..");
        if (!take_value(&most, sweep, &text) || *text || most <= value)
            return false;
        add_range(sweep, value, most);
        return true;
    }
    for (add_value(sweep, value); *text++ == ','; add_value(sweep, value))
        if (sweep->count == MAX_VALUES || !take_value(&value, sweep, &text) ||
            value <= sweep->values[sweep->count - 1])
            return false;
    return text[-1] == '\0';
}

static gclog_status read_sweep(struct sweep *sweep, const char *text, gclog_error *error)
{
    *sweep = (struct sweep){0};
    bool is_short = strncmp(text, "-Xm", strlen("-Xm")) == 0 && strlen(text) > strlen("-Xmx");
    size_t length = is_short ? strlen("-Xmx") : strcspn(text, "=");
    snprintf(sweep->flag, sizeof sweep->flag, "%.*s%s", (int)length, text, is_short ? "" : "=");
    if (text[0] != '-' || !read_values(sweep, text + length + (text[length] == '=')))
        return FAIL(error, GCLOG_EARGUMENT,
                    "a sweep is a flag with a range or up to %d rising values, such as -Xmx=1g..8g "
                    "or -XX:MaxGCPauseMillis=20,50,200, not '%s'",
                    MAX_VALUES, text);
    return GCLOG_OK;
}

gclog_status sweep_check(const char *text, gclog_error *error)
{
    struct sweep sweep;
    return read_sweep(&sweep, text, error);
}

struct search {
    const gclog_fit *fit;
    const gclog_whatif_options *options;
    struct sweep sweep;
    const char **flags; /* Those of the change, and room for one more. */
};

static struct flag_text flag_for(const struct sweep *sweep, int64_t value)
{
    struct flag_text flag;
    if (sweep->of_sizes)
        snprintf(flag.text, sizeof flag.text, "%s%s", sweep->flag, flag_size(value).text);
    else
        snprintf(flag.text, sizeof flag.text, "%s%" PRId64, sweep->flag, value);
    return flag;
}

static gclog_status check_effect(const gclog_change *change, int64_t jdk, gclog_error *error)
{
    struct flag_list with = {0};
    const char *flag = change->flags.flags[change->flags.count - 1];
    TRY(flags_take(&with, change->flags, jdk, error));
    for (size_t i = 0; i < with.count; i++)
        if (strcmp(with.flags[i].text, flag) == 0)
            return GCLOG_OK;
    return FAIL(error, GCLOG_EARGUMENT, "%s is not modelled, so a sweep would show nothing", flag);
}

/* The caller releases *row. */
static gclog_status try_value(json_t **row, const struct search *search, int64_t value,
                              gclog_error *error)
{
    struct flag_text flag = flag_for(&search->sweep, value);
    gclog_change change = search->options->change;
    search->flags[change.flags.count++] = flag.text;
    change.flags.flags = search->flags;
    struct outcome outcome;
    TRY(check_effect(&change, jdk_after(search->fit, &change), error));
    TRY(outcome_of_trial(&outcome, search->fit, &change, search->options->duration_ns, error));
    bool meets =
        isnan(outcome.oom_s) && outcome_throughput(&outcome) >= search->options->throughput_percent;
    /* One that stopped early might yet have failed. */
    json_t *verdict = meets && outcome.stopped ? json_null() : json_boolean(meets);
    *row = json_merged(json_pack("{ss so so}", "flag", flag.text, "value", json_integer(value),
                                 "meets_goal", verdict),
                       json_outcome(&outcome));
    return *row ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

static bool is_of_heap(const struct sweep *sweep)
{
    return strcmp(sweep->flag, "-Xmx") == 0 || strcmp(sweep->flag, "-XX:MaxHeapSize=") == 0;
}

static bool meets_goal(const json_t *row)
{
    return json_is_true(json_object_get(row, "meets_goal"));
}

/* Halves the step from the last heap that fails to the next. The caller releases *best. */
static gclog_status find_smallest(json_t **best, const struct search *search, const json_t *rows,
                                  gclog_error *error)
{
    size_t first = search->sweep.count;
    while (first > 0 && meets_goal(json_array_get(rows, first - 1)))
        first--;
    if (first == search->sweep.count)
        return GCLOG_OK;
    *best = json_incref(json_array_get(rows, first));
    int64_t good = search->sweep.values[first],
            bad = first ? search->sweep.values[first - 1] : good;
    while ((double)(good - bad) > CLOSE_ENOUGH * (double)good) {
        int64_t middle = rounded(&search->sweep, (double)(good + bad) / 2);
        if (middle <= bad || middle >= good)
            break;
        json_t *row;
        TRY(try_value(&row, search, middle, error));
        *(meets_goal(row) ? &good : &bad) = middle;
        json_decref(good == middle ? *best : row);
        if (good == middle)
            *best = row;
    }
    return GCLOG_OK;
}

static gclog_status try_all(json_t *rows, json_t **smallest, const struct search *search,
                            gclog_error *error)
{
    const struct sweep *sweep = &search->sweep;
    for (size_t i = 0; i < sweep->count; i++) {
        json_t *row;
        TRY(try_value(&row, search, sweep->values[i], error));
        if (!append(rows, row))
            return FAIL_NO_MEMORY(error);
    }
    return is_of_heap(sweep) ? find_smallest(smallest, search, rows, error) : GCLOG_OK;
}

gclog_status sweep_run(json_t **out, const gclog_fit *fit, const gclog_whatif_options *options,
                       gclog_error *error)
{
    struct search search = {.fit = fit, .options = options};
    TRY(read_sweep(&search.sweep, options->sweep, error));
    gclog_flags given = options->change.flags;
    search.flags = calloc(given.count + 1, sizeof *search.flags);
    if (!search.flags)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < given.count; i++)
        search.flags[i] = given.flags[i];
    json_t *rows = json_array(), *smallest = NULL;
    gclog_status status = try_all(rows, &smallest, &search, error);
    free(search.flags);
    *out = json_pack("{sf sb so so?}", "throughput_goal_percent", options->throughput_percent,
                     "of_heap", is_of_heap(&search.sweep), "rows", rows, "smallest_heap", smallest);
    return status == GCLOG_OK && !*out ? FAIL_NO_MEMORY(error) : status;
}
