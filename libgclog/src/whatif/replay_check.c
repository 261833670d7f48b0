#include "whatif/replay_check.h"

#include "base/json_values.h"

#define DEATH_FACTOR 1.15
#define YOUNG_FACTOR 1.25
#define LOOSE_FACTOR 1.5
/* The longest pauses are single events, and concurrent cycles start on a hair's breadth. */
#define CHANCY_FACTOR 3.0
/* So close to the end, the number of futile collections depends on the last few bytes. */
#define DYING_FACTOR 3.0
/* Promotion and pauses too slight to matter: of the allocation, as a share of the time, and one. */
#define SLIGHT_PROMOTION_PERCENT 0.5
#define SLIGHT_PAUSES 0.002
#define SLIGHT_PAUSE_MS 1.0

enum {
    SLIGHT_COUNT = 2,
    SLIGHT_CYCLES = 8 /* Just over its threshold, a collector runs one after the other. */
};

static const struct {
    const char *key;
    const char *words;
} names[REPLAY_FIGURES] = {
    [REPLAY_DEATH] = {"oom_uptime_s", "whether and when memory runs out"},
    [REPLAY_YOUNG] = {"young_count", "young collections"},
    [REPLAY_CYCLES] = {"cycle_count", "concurrent cycles"},
    [REPLAY_FULL] = {"full_count", "full collections"},
    [REPLAY_PROMOTION] = {"promoted_percent", "promotion"},
    [REPLAY_PAUSE_TIME] = {"pause_total_ms", "pause time"},
    [REPLAY_P99] = {"pause_p99_ms", "the p99 pause"},
    [REPLAY_LONGEST] = {"pause_max_ms", "the longest pause"},
};

static void list_figure(struct prose *list, enum replay_figure figure)
{
    *list = phrase("%s%s%s", list->text, list->text[0] ? ", " : "", names[figure].words);
}

struct checked_figure {
    double log, replay;
    double factor; /* They match if neither is more than this many times the other, */
    double slack;  /* or they differ by no more than this. */
};

static enum replay_match match_of(const struct checked_figure *figure)
{
    if (isnan(figure->log) || isnan(figure->replay))
        return MATCH_UNKNOWN;
    double least = fmin(figure->log, figure->replay), most = fmax(figure->log, figure->replay);
    if (most <= figure->factor * least)
        return MATCH_GOOD;
    return most - least <= figure->slack ? MATCH_SLIGHT : MATCH_MISSED;
}

/* How long it lasted; without a death, longer than any that had one. */
static double lifetime(const gclog_fit *fit, const struct replay_outcome *outcome)
{
    double at_s = fmin(outcome->oom_s, outcome->unproven_oom_s);
    return isnan(at_s) ? INFINITY : at_s - fit->origin_s;
}

struct replay_check check_replay(const gclog_fit *fit, const struct replay_outcome *log,
                                 const struct replay_outcome *replay)
{
    /* A replay has no gaps, and may have stopped early. */
    double scale =
        ratio(log->covered_s, isnan(replay->oom_s) ? replay->covered_s : fit->model.span_s);
    double loose = fit->died ? DYING_FACTOR : LOOSE_FACTOR;
    double slight_count = SLIGHT_COUNT + (double)fit->survey.metadata_count;
    bool undecided = replay->stopped && fit->died && isnan(replay->oom_s);
    const struct checked_figure figures[REPLAY_FIGURES] = {
        [REPLAY_DEATH] = {lifetime(fit, log), undecided ? NAN : lifetime(fit, replay), DEATH_FACTOR,
                          0},
        [REPLAY_YOUNG] = {log->counts.young, scale * replay->counts.young,
                          fit->died ? LOOSE_FACTOR : YOUNG_FACTOR, SLIGHT_COUNT},
        [REPLAY_CYCLES] = {log->counts.cycles, scale * replay->counts.cycles, CHANCY_FACTOR,
                           SLIGHT_CYCLES},
        [REPLAY_FULL] = {log->counts.full, scale * replay->counts.full, loose, slight_count},
        [REPLAY_PROMOTION] = {log->promoted_percent, replay->promoted_percent, loose,
                              SLIGHT_PROMOTION_PERCENT},
        [REPLAY_PAUSE_TIME] = {log->pause_ms, scale * replay->pause_ms, loose,
                               SLIGHT_PAUSES * 1000 * log->covered_s},
        [REPLAY_P99] = {log->p99_pause_ms,
                        fmin(fmax(log->p99_pause_ms, replay->p99_below_ms), replay->p99_above_ms),
                        CHANCY_FACTOR, SLIGHT_PAUSE_MS},
        [REPLAY_LONGEST] = {log->max_pause_ms, replay->max_pause_ms, CHANCY_FACTOR,
                            SLIGHT_PAUSE_MS},
    };
    struct replay_check check = {0};
    for (enum replay_figure figure = 0; figure < REPLAY_FIGURES; figure++) {
        check.matches[figure] = match_of(&figures[figure]);
        if (check.matches[figure] == MATCH_MISSED)
            list_figure(&check.missed, figure);
    }
    return check;
}

json_t *json_matches(const struct replay_check *check)
{
    struct json_member members[REPLAY_FIGURES];
    for (size_t i = 0; i < REPLAY_FIGURES; i++)
        members[i] = (struct json_member){names[i].key,
                                          check->matches[i] == MATCH_UNKNOWN
                                              ? json_null()
                                              : json_boolean(check->matches[i] != MATCH_MISSED)};
    return JSON_OBJECT_OF(members);
}
