#include "analyze/memory/area_summary.h"

enum {
    FORECAST_STEPS = FORECAST_POINTS - 2
};

static struct statement statement_on(const struct account *account, const struct mark *mark)
{
    return (struct statement){mark->moment, sign_text(account, mark)};
}

static void add_reading(struct area_summary *area, const char *opening,
                        const struct reading *reading)
{
    area->evidence[area->evidence_count++] =
        (struct statement){reading->moment, reading_text(opening, reading)};
}

static void gather_evidence(struct area_summary *area, const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct mark *error = &account->distress->stages[STAGE_ERROR];
    const struct mark *failure = &account->distress->failure;
    if (judgement->verdict == VERDICT_EXHAUSTED) {
        if (error->sign != SIGN_NONE)
            area->evidence[area->evidence_count++] = statement_on(account, error);
        if (failure->sign != error->sign)
            area->evidence[area->evidence_count++] = statement_on(account, failure);
    } else if (judgement->has_floor) {
        add_reading(area, judgement->climbs ? "Latest" : "Latest low", &judgement->proof);
    }
    if (judgement->climbs)
        add_reading(area, judgement->began_earlier ? "Already climbing" : "The climb begins",
                    &judgement->outlook.onset);
    else if (judgement->verdict == VERDICT_STABLE)
        add_reading(area, "Level from here on", &judgement->outlook.onset);
}

/* Trouble that had passed before the floor began to rise is no stage of this story. */
static size_t gather_stages(struct mark *marks, const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct reading *first = &judgement->outlook.onset;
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

static void order_stages(struct area_summary *area, const struct account *account)
{
    struct mark marks[STAGE_COUNT];
    for (size_t left = gather_stages(marks, account); left > 0; left--) {
        size_t next = 0;
        for (size_t i = 1; i < STAGE_COUNT; i++)
            if (marks[next].sign == SIGN_NONE ||
                (marks[i].sign != SIGN_NONE && marks[i].at < marks[next].at))
                next = i;
        area->stages[area->stage_count++] = (struct stage_summary){
            (enum stage)next, marks[next].count, statement_on(account, &marks[next])};
        marks[next].sign = SIGN_NONE;
    }
}

void summarize_area(struct area_summary *area, const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct distress *distress = account->distress;
    bool has_rate =
        has_clock(account->meter) && (judgement->climbs || judgement->verdict == VERDICT_STABLE);
    bool has_bound = has_clock(account->meter) && judgement->verdict == VERDICT_STABLE;
    bool has_limit = judgement->limit.source != LIMIT_UNKNOWN;
    *area = (struct area_summary){
        .area = judgement->area,
        .verdict = judgement->verdict,
        .pattern = judgement->pattern,
        .summary = summary_of(account),
        .advice = advice_on(account),
        .live_bytes = judgement->has_floor ? judgement->live.bytes : NAN,
        .limit_bytes = judgement->limit.bytes,
        .limit_source = judgement->limit.source,
        .growth_bytes_per_s = has_rate ? judgement->outlook.rate : NAN,
        .hidden_growth_bytes_per_s = has_bound ? judgement->outlook.fastest_rate : NAN,
        .safe_s = has_bound && has_limit ? judgement->outlook.safe_time : NAN,
        .climbs = judgement->climbs,
        .began = judgement->climbs ? judgement->outlook.onset.moment : NO_MOMENT,
        .began_earlier = judgement->climbs && judgement->began_earlier,
        .exhausted_at =
            judgement->verdict == VERDICT_EXHAUSTED ? distress->failure.moment : NO_MOMENT,
        .proved = distress->stages[STAGE_ERROR].sign != SIGN_NONE,
        .end_s = judgement->now,
        .old_full_s = judgement->old_left,
        .remaining_s = judgement->left,
    };
    gather_evidence(area, account);
    order_stages(area, account);
}

static struct floor_point point_of(const struct reading *reading)
{
    return (struct floor_point){reading->moment.clock_ns, reading->bytes, reading->tested};
}

/* The lowest reading of each step, and the last before a pause in the log or its end. */
static size_t thin_floor(struct floor_point *thinned, struct span floor, size_t points)
{
    size_t count = 0;
    double width = span_length(floor) / (double)points;
    while (floor.count) {
        struct span step = span_take(&floor, floor.readings[0].at + width);
        const struct reading *low = lowest_of(step), *last = span_last(step);
        thinned[count++] = point_of(low);
        if (last != low && (floor.count == 0 || floor.readings[0].at > last->at + width))
            thinned[count++] = point_of(last);
    }
    return count;
}

/* On the straight line from the end of the trend that reaches `full` in `left` seconds. */
static double bytes_on_the_way(const struct judgement *judgement, double at, double left)
{
    const struct reading *end = &judgement->outlook.trend.end;
    double full = fmax(judgement->limit.end_bytes.likely, end->bytes);
    double share = at > end->at ? (at - end->at) / (judgement->now + left - end->at) : 0;
    return fmin(end->bytes + (full - end->bytes) * share, judgement->limit.bytes);
}

static struct forecast_point cone_point(const struct judgement *judgement, double at)
{
    struct estimate left = judgement->left;
    return (struct forecast_point){at,
                                   {bytes_on_the_way(judgement, at, fmax(left.high, left.likely)),
                                    bytes_on_the_way(judgement, at, left.likely),
                                    bytes_on_the_way(judgement, at, left.low)}};
}

void chart_area(struct area_chart *chart, const struct account *account, struct span floor,
                size_t points, struct floor_point *room)
{
    const struct judgement *judgement = account->judgement;
    *chart = (struct area_chart){room, thin_floor(room, floor, points)};
    if (isnan(judgement->left.likely))
        return;
    const struct outlook *outlook = &judgement->outlook;
    double from = outlook->trend.end.at;
    double to = judgement->now + fmax(judgement->left.likely, judgement->left.high);
    double first = fmax(outlook->onset.at, floor.count ? floor.readings[0].at : from);
    double bytes = fmax(outlook->trend.end.bytes - outlook->rate * fmax(from - first, 0), 0);
    chart->forecast[chart->forecast_count++] =
        (struct forecast_point){fmin(first, from), {bytes, bytes, bytes}};
    for (int step = 0; step <= FORECAST_STEPS; step++)
        chart->forecast[chart->forecast_count++] =
            cone_point(judgement, from + (to - from) * step / FORECAST_STEPS);
}
