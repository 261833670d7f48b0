/* The honesty check: does the replay under the log's own flags do what the log shows? */
#include "base/json_values.h"
#include "whatif/outcome.h"

#include <string.h>

#define DEATH_TOLERANCE 0.15
#define YOUNG_TOLERANCE 0.25
#define LOOSE_FACTOR 1.5
/* So close to the end, the number of futile collections depends on the last few bytes. */
#define DYING_FACTOR 3.0
/* Promotion and pauses too slight to matter: of the allocation, and as a share of the time. */
#define SLIGHT_PROMOTION_PERCENT 0.5
#define SLIGHT_PAUSES 0.002

enum {
    SLIGHT_COUNT = 2,
    SUMMARY_SIZE = 256
};

struct checked_figure {
    const char *key;
    const char *words;
    double log, replay;
    double factor; /* They match if neither is more than this many times the other, */
    double slack;  /* or they differ by no more than this. */
};

static bool matches(const struct checked_figure *figure)
{
    double least = fmin(figure->log, figure->replay), most = fmax(figure->log, figure->replay);
    return most <= figure->factor * least || most - least <= figure->slack;
}

static json_t *describe(const struct checked_figure *figures, size_t count)
{
    json_t *results = json_object();
    bool complete = results;
    char missed[SUMMARY_SIZE] = "";
    for (const struct checked_figure *figure = figures; figure < figures + count; figure++) {
        bool known = !isnan(figure->log) && !isnan(figure->replay), good = matches(figure);
        complete &= put(results, figure->key, known ? json_boolean(good) : json_null());
        size_t length = strlen(missed);
        if (known && !good)
            snprintf(missed + length, sizeof missed - length, "%s%s", length ? ", " : "",
                     figure->words);
    }
    json_t *summary =
        missed[0] ? json_sprintf("The prediction is not to be trusted: under the same flags, the "
                                 "replay misses the log on %s.",
                                 missed)
                  : json_string("Under the same flags, the replay matches the log.");
    return json_if(complete, json_pack("{sb so so}", "trusted", !missed[0], "summary", summary,
                                       "matches", results));
}

/* How long it lasted; without a death, longer than any that had one. */
static double lifetime(const gclog_fit *fit, const struct replay_outcome *outcome)
{
    return isnan(outcome->oom_s) ? INFINITY : outcome->oom_s - fit->origin_s;
}

json_t *json_check(const gclog_fit *fit, const struct replay_outcome *log,
                   const struct replay_outcome *replay)
{
    /* A replay has no gaps, and may have stopped early. */
    double scale = isnan(replay->oom_s) ? ratio(log->covered_s, replay->covered_s)
                                        : ratio(log->covered_s, fit->model.span_s);
    double loose = fit->died ? DYING_FACTOR : LOOSE_FACTOR;

    const struct checked_figure figures[] = {
        {"oom_uptime_s", "whether and when memory runs out", lifetime(fit, log),
         replay->stopped && fit->died && isnan(replay->oom_s) ? NAN : lifetime(fit, replay),
         1 + DEATH_TOLERANCE, 0},
        {"young_count", "young collections", log->young_count, scale * replay->young_count,
         fit->died ? LOOSE_FACTOR : 1 + YOUNG_TOLERANCE, SLIGHT_COUNT},
        {"full_count", "full collections", log->full_count, scale * replay->full_count, loose,
         SLIGHT_COUNT + (double)fit->survey.metadata_count},
        {"promoted_percent", "promotion", log->promoted_percent, replay->promoted_percent, loose,
         SLIGHT_PROMOTION_PERCENT},
        {"pause_total_ms", "pause time", log->pause_ms, scale * replay->pause_ms, loose,
         SLIGHT_PAUSES * 1000 * log->covered_s},
    };
    return describe(figures, COUNT_OF(figures));
}
