#include "analyze/memory/describe.h"

#include "base/common.h"

/* A forecast further off than this has no date: the clock's 64 bits end at 292 years. */
#define LONGEST_DATED_S (100 * 365 * 86400.0)

enum {
    FORECAST_STEPS = 16
};

static const char *const verdict_names[] = {
    [VERDICT_STABLE] = "stable",   [VERDICT_UNKNOWN] = "unknown",     [VERDICT_RISING] = "rising",
    [VERDICT_LEAKING] = "leaking", [VERDICT_EXHAUSTED] = "exhausted",
};

static const char *const pattern_names[] = {
    [PATTERN_NONE] = NULL,
    [PATTERN_LEVEL] = "level",
    [PATTERN_SAWTOOTH] = "sawtooth",
    [PATTERN_WARM_UP] = "warm-up",
    [PATTERN_UNTESTED] = "untested",
    [PATTERN_LEAK] = "leak",
    [PATTERN_SPIKE] = "spike",
    [PATTERN_FRAGMENTATION] = "fragmentation",
    [PATTERN_OVERSIZED_REQUEST] = "oversized-request",
    [PATTERN_TOO_SMALL] = "heap-too-small",
    [PATTERN_NO_COLLECTOR] = "no-collector",
};

static const char *const stage_names[] = {
    [STAGE_FLOOR_RISES] = "floor-rises",
    [STAGE_POOR_RECLAIM] = "poor-reclaim",
    [STAGE_EVACUATION_FAILS] = "evacuation-fails",
    [STAGE_FULL_STORM] = "full-storm",
    [STAGE_LAST_RESORT] = "last-resort",
    [STAGE_ERROR] = "error",
    [STAGE_RECOVERED] = "recovered",
};

static const char *const source_names[] = {
    [LIMIT_UNKNOWN] = NULL,
    [LIMIT_OPTION] = "option",
    [LIMIT_LOG] = "log",
    [LIMIT_COMMITTED] = "committed",
};

static json_t *told(const struct account *account, struct moment moment, struct sentence sentence)
{
    return json_merged(json_moment(account->run, moment), json_pack("{ss}", "text", sentence.text));
}

static json_t *told_mark(const struct account *account, const struct mark *mark)
{
    return told(account, mark->moment, sign_text(account, mark));
}

static json_t *told_reading(const struct account *account, const char *opening,
                            const struct reading *reading)
{
    return told(account, reading->moment, reading_text(opening, reading));
}

static bool add_failure_evidence(json_t *evidence, const struct account *account)
{
    const struct mark *error = &account->distress->stages[STAGE_ERROR];
    const struct mark *failure = &account->distress->failure;
    return (error->sign == SIGN_NONE || append(evidence, told_mark(account, error))) &&
           (failure->sign == error->sign || append(evidence, told_mark(account, failure)));
}

static json_t *evidence_of(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct reading *first = &judgement->course.first;
    json_t *evidence = json_array();
    bool complete = true;
    if (judgement->verdict == VERDICT_EXHAUSTED)
        complete = add_failure_evidence(evidence, account);
    else if (judgement->has_floor)
        complete =
            append(evidence, told_reading(account, judgement->climbs ? "Latest" : "Latest low",
                                          &judgement->live));
    if (judgement->climbs)
        complete &= append(evidence, told_reading(account,
                                                  judgement->began_earlier ? "Already climbing"
                                                                           : "The climb begins",
                                                  first));
    else if (judgement->verdict == VERDICT_STABLE)
        complete &= append(evidence, told_reading(account, "Level from here on", first));
    return json_if(complete, evidence);
}

/* Trouble that had passed before the floor began to rise is no stage of this story. */
static size_t gather_stages(struct mark *marks, const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct reading *first = &judgement->course.first;
    size_t count = 0;
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        marks[i] = account->distress->stages[i];
        if (judgement->climbs ? marks[i].last_at < first->at
                              : judgement->verdict != VERDICT_EXHAUSTED)
            marks[i].sign = SIGN_NONE;
    }
    /* Where the log shows no last resort, what showed that memory had run out stands in for it. */
    const struct mark *failure = &account->distress->failure;
    if (has_failed(account->distress) && marks[STAGE_LAST_RESORT].sign == SIGN_NONE &&
        (failure->sign == SIGN_THRASHING || failure->sign == SIGN_NO_ROOM))
        marks[STAGE_LAST_RESORT] = *failure;
    gclog_pool pool = {GCLOG_UNKNOWN, (int64_t)first->bytes, GCLOG_UNKNOWN};
    if (judgement->climbs)
        marks[STAGE_FLOOR_RISES] =
            (struct mark){judgement->began_earlier ? SIGN_ALREADY_RISING : SIGN_FLOOR_RISES,
                          first->moment,
                          first->at,
                          pool,
                          1,
                          first->at};
    for (size_t i = 0; i < STAGE_COUNT; i++)
        count += marks[i].sign != SIGN_NONE;
    return count;
}

static json_t *stages_of(const struct account *account)
{
    struct mark marks[STAGE_COUNT];
    json_t *stages = json_array();
    bool complete = true;
    for (size_t left = gather_stages(marks, account); left > 0; left--) {
        size_t next = 0;
        for (size_t i = 1; i < STAGE_COUNT; i++)
            if (marks[next].sign == SIGN_NONE ||
                (marks[i].sign != SIGN_NONE && marks[i].at < marks[next].at))
                next = i;
        json_t *stage =
            json_pack("{sssI}", "stage", stage_names[next], "count", (json_int_t)marks[next].count);
        complete &= append(stages, json_merged(stage, told_mark(account, &marks[next])));
        marks[next].sign = SIGN_NONE;
    }
    return json_if(complete, stages);
}

static json_t *date_after(const struct account *account, double seconds)
{
    if (!(seconds < LONGEST_DATED_S))
        return json_null();
    return json_date(account->run, (int64_t)((account->end_s + seconds) * NS_PER_S));
}

static json_t *forecast_keys(const struct account *account)
{
    struct estimate left = account->left;
    return json_pack(
        "{so so so so so so so}", "old_full_s", json_figure(account->old_left_s), "remaining_s",
        json_figure(left.likely), "remaining_low_s", json_figure(left.low), "remaining_high_s",
        json_figure(left.high), "full_date", date_after(account, left.likely), "full_date_low",
        date_after(account, left.low), "full_date_high", date_after(account, left.high));
}

static json_t *moment_if(bool happened, const struct account *account, struct moment moment)
{
    return happened ? json_moment(account->run, moment) : json_null();
}

json_t *describe_area(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct distress *distress = account->distress;
    bool exhausted = judgement->verdict == VERDICT_EXHAUSTED;
    bool proved = distress->stages[STAGE_ERROR].sign != SIGN_NONE;
    bool has_rate =
        has_clock(account->meter) && (judgement->climbs || judgement->verdict == VERDICT_STABLE);
    json_t *area = json_object();
    bool complete =
        put(area, "verdict", json_string(verdict_names[judgement->verdict])) &&
        put(area, "area", json_string(judgement->area == AREA_HEAP ? "heap" : "metaspace")) &&
        put(area, "summary", json_string(summary_of(account).text)) &&
        put(area, "pattern", json_text(pattern_names[judgement->pattern])) &&
        put(area, "proved", exhausted ? json_boolean(proved) : json_null()) &&
        put(area, "live_bytes", json_whole(judgement->has_floor ? judgement->live.bytes : NAN)) &&
        put(area, "limit_bytes", json_whole(judgement->limit.bytes)) &&
        put(area, "limit_source", json_text(source_names[judgement->limit.source])) &&
        put(area, "growth_bytes_per_s", json_figure(has_rate ? judgement->course.slope : NAN)) &&
        put(area, "began", moment_if(judgement->climbs, account, judgement->course.first.moment)) &&
        put(area, "began_earlier",
            judgement->climbs ? json_boolean(judgement->began_earlier) : json_null()) &&
        put(area, "exhausted_at", moment_if(exhausted, account, distress->failure.moment)) &&
        json_object_update_new(area, forecast_keys(account)) == 0 &&
        put(area, "advice", json_text(advice_on(account).text)) &&
        put(area, "evidence", evidence_of(account)) && put(area, "stages", stages_of(account));
    return json_if(complete, area);
}

static json_t *floor_point(const struct reading *reading)
{
    return json_pack("{so so sb}", "time_s", json_seconds(reading->moment.clock_ns), "bytes",
                     json_whole(reading->bytes), "tested", reading->tested);
}

/* The lowest reading of each step, and the last before a pause in the log or its end. */
static json_t *floor_series(struct span floor, size_t points)
{
    json_t *series = json_array();
    bool complete = true;
    double width = span_length(floor) / (double)(points ? points : 1);
    while (floor.count) {
        struct span step = span_take(&floor, floor.readings[0].at + width);
        const struct reading *low = lowest_of(step, 0), *last = span_last(step);
        complete &= append(series, floor_point(low));
        if (last != low && (floor.count == 0 || floor.readings[0].at > last->at + width))
            complete &= append(series, floor_point(last));
    }
    return json_if(complete, series);
}

static json_t *cone_point(const struct judgement *judgement, double at)
{
    struct line line = judgement->climb.line;
    struct estimate slopes = likely_slopes(&judgement->climb);
    double ahead = fmax(at - line.at, 0), limit = judgement->limit.bytes;
    double bytes = fmax(line_at(line, at), 0);
    return json_pack(
        "{so so so so}", "time_s", json_figure(at), "bytes", json_whole(fmin(bytes, limit)),
        "low_bytes", json_whole(fmin(bytes - (slopes.likely - slopes.low) * ahead, limit)),
        "high_bytes", json_whole(fmin(bytes + (slopes.high - slopes.likely) * ahead, limit)));
}

static json_t *forecast_series(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    json_t *series = json_array();
    if (isnan(account->left.likely))
        return series;
    double from = judgement->climb.line.at;
    double to = account->end_s + fmax(account->left.likely, account->left.high);
    bool complete = append(series, cone_point(judgement, judgement->course.first.at));
    for (int step = 0; step <= FORECAST_STEPS; step++)
        complete &=
            append(series, cone_point(judgement, from + (to - from) * step / FORECAST_STEPS));
    return json_if(complete, series);
}

json_t *describe_series(const struct account *account, struct span floor, size_t points)
{
    return json_pack("{so so}", "floor", floor_series(floor, points), "forecast",
                     forecast_series(account));
}
