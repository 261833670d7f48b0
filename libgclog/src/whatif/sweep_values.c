#include "whatif/sweep_values.h"

#include "base/ascii.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    RANGE_STEPS = 8,
    WIDEST_EVEN_RANGE = 8, /* Up to this ratio a range is stepped evenly, and beyond by a factor. */
    FINEST_STEPS = 64      /* A rounded size is fewer than so many times a power of two. */
};

int64_t sweep_rounded(const struct sweep *sweep, double value)
{
    int64_t unit = 1;
    while (sweep->of_sizes && value / (double)unit >= FINEST_STEPS)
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
        add_value(sweep, min_i64(sweep_rounded(sweep, value), most));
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
        if (sweep->count == MAX_EXPERIMENTS || !take_value(&value, sweep, &text) ||
            value <= sweep->values[sweep->count - 1])
            return false;
    return text[-1] == '\0';
}

gclog_status sweep_read(struct sweep *sweep, const char *text, gclog_error *error)
{
    *sweep = (struct sweep){0};
    bool is_short = has_prefix(text, "-Xm") && strlen(text) > strlen("-Xmx");
    size_t length = is_short ? strlen("-Xmx") : strcspn(text, "=");
    snprintf(sweep->flag, sizeof sweep->flag, "%.*s%s", (int)length, text, is_short ? "" : "=");
    if (text[0] != '-' || !read_values(sweep, text + length + (text[length] == '=')))
        return FAIL(error, GCLOG_EARGUMENT,
                    "a sweep is a flag with a range or up to %d rising values, such as -Xmx=1g..8g "
                    "or -XX:MaxGCPauseMillis=20,50,200, not '%s'",
                    MAX_EXPERIMENTS, text);
    return GCLOG_OK;
}

struct flag_text sweep_flag(const struct sweep *sweep, int64_t value)
{
    struct flag_text flag;
    if (sweep->of_sizes)
        snprintf(flag.text, sizeof flag.text, "%s%s", sweep->flag, flag_size(value).text);
    else
        snprintf(flag.text, sizeof flag.text, "%s%" PRId64, sweep->flag, value);
    return flag;
}
