#include "analyze/memory/verdict.h"

#include "analyze/memory/ending.h"
#include "analyze/memory/forecast.h"
#include "analyze/memory/parameters.h"

static struct situation situation_of(const struct question *question, const struct limit *limit,
                                     struct judgement_scratch *scratch)
{
    const struct meter *meter = question->meter;
    const struct floor *floor = &meter->floors[question->area];
    struct span readings =
        span_between(floor_so_far(floor, &scratch->floor), question->since, question->now);
    struct span history = span_between(span_of(&meter->history), -INFINITY, question->now);
    double heap_bytes = heap_limit(meter, question->setup).bytes;
    struct situation situation = {
        .observed = {readings, history, &meter->work, false, floor_resolution(floor),
                     scratch->floor.most_garbage_bytes, scratch->floor.most_released_bytes},
        .as_logged = readings,
        .room = &scratch->evened,
        .reading_count = floor->reading_count,
        .since = question->since,
        .now = question->now,
        .full_bytes = limit->full_bytes.likely,
        .heap_bytes = heap_bytes > 0 ? heap_bytes : INFINITY,
        /* Loading classes doubles a small metaspace again and again. */
        .growth_share = question->area == AREA_HEAP ? MATERIAL_GROWTH : INFINITY,
        .has_clock = has_clock(meter),
        .is_starting_up = has_clock(meter) && question->now < START_UP_S,
    };
    if (isnan(situation.full_bytes) && readings.count > 0) {
        double bytes = span_last(readings)->bytes;
        situation.full_bytes = bytes + (question->area == AREA_HEAP ? bytes : UNLIMITED_METASPACE);
    }
    situation.observed.highest_plateau_bytes = NEAR_CEILING * situation.full_bytes;
    if (question->area == AREA_HEAP)
        situation.kept_garbage_bytes = KEPT_GARBAGE * situation.full_bytes;
    if (question->since > 0) {
        situation.reading_count = (int64_t)span_between(history, question->since, INFINITY).count;
        /* What a dying thread let go of is no precedent. */
        situation.observed.most_garbage_bytes = situation.observed.most_released_bytes = 0;
    }
    return situation;
}

static enum pattern level_pattern(const struct judgement *judgement,
                                  const struct observations *observed)
{
    const struct reading *onset = &judgement->outlook.onset;
    double live = judgement->live.bytes;
    if (judgement->live.tested && live >= NEARLY_FULL * judgement->limit.full_bytes.likely)
        return PATTERN_TOO_SMALL;
    if (observed->most_garbage_bytes > TOOTH_HEIGHT * live && judgement->area == AREA_HEAP)
        return PATTERN_SAWTOOTH;
    struct span before = span_between(observed->floor, -INFINITY, onset->at);
    bool took_long = span_length(before) > START_UP_SHARE * (judgement->now - judgement->from);
    return took_long && before.readings[0].bytes < (1 - TOOTH_HEIGHT) * live ? PATTERN_WARM_UP
                                                                             : PATTERN_LEVEL;
}

static void judge_survivor(struct judgement *judgement, const struct situation *situation,
                           const struct collector_traits *traits)
{
    const struct outlook *outlook = &judgement->outlook;
    judgement->outlook = outlook_of(situation);
    judgement->climbs = is_climb(outlook->course);
    judgement->summit = judgement->latest;
    /* On a climb the lowest of the latest readings is merely the oldest. */
    if (!judgement->climbs)
        judgement->live = *latest_low(situation->observed.floor);
    judgement->proof = judgement->live;
    struct span floor = situation->observed.floor;
    for (size_t i = 0; outlook->course == COURSE_LEAK && i < floor.count; i++)
        if (floor.readings[i].tested)
            judgement->proof = floor.readings[i];

    if (judgement->climbs && traits->frees_nothing && judgement->area == AREA_HEAP) {
        judgement->verdict = VERDICT_LEAKING;
        judgement->pattern = PATTERN_NO_COLLECTOR;
        judgement->outlook.can_forecast = true;
    } else if (outlook->course == COURSE_LEAK) {
        judgement->verdict = VERDICT_LEAKING;
        judgement->pattern = PATTERN_LEAK;
    } else if (judgement->climbs) {
        judgement->verdict = VERDICT_RISING;
        judgement->pattern = outlook->course == COURSE_FILLING ? PATTERN_FILLING : PATTERN_UNTESTED;
    } else if (outlook->course == COURSE_LEVEL) {
        enum pattern pattern = level_pattern(judgement, &situation->observed);
        /* A leak that filled the heap before the log begins would look the same. */
        if (pattern == PATTERN_TOO_SMALL && judgement->begins_late)
            return;
        judgement->verdict = VERDICT_STABLE;
        judgement->pattern = pattern;
    }
}

static void forecast(struct judgement *judgement)
{
    const struct limit *limit = &judgement->limit;
    if (!judgement->outlook.can_forecast || limit->source == LIMIT_UNKNOWN)
        return;
    struct estimate left = time_to_reach(&judgement->outlook, limit->end_bytes, judgement->now);
    if (!isfinite(left.high))
        return;
    judgement->left = left;
    if (limit->may_grow)
        judgement->left.high = NAN;
    struct estimate old = {limit->old_bytes, limit->old_bytes, limit->old_bytes};
    if (limit->old_bytes > 0)
        judgement->old_left = time_to_reach(&judgement->outlook, old, judgement->now).likely;
}

static void place_onset(struct judgement *judgement, const struct question *question)
{
    const gclog_jvm *jvm = question->meter->jvm;
    double early = question->since + START_UP_SHARE * (judgement->now - question->since);
    bool has_launch =
        question->since == 0 &&
        (jvm->starts_at_launch || (jvm->clock == GCLOG_CLOCK_UPTIME && judgement->from <= early));
    judgement->from_launch = has_launch && judgement->outlook.from_start;
    judgement->began_earlier = (!has_launch && judgement->outlook.from_start) ||
                               judgement->outlook.onset.at < seconds_of(question->setup->from_ns);
}

struct judgement judge(const struct question *question, struct judgement_scratch *scratch)
{
    const struct meter *meter = question->meter;
    bool failed = has_failed(question->distress);
    struct judgement judgement = {
        .area = question->area,
        .verdict = failed ? VERDICT_EXHAUSTED : VERDICT_UNKNOWN,
        .limit = question->area == AREA_HEAP ? heap_limit(meter, question->setup)
                                             : metaspace_limit(meter, question->setup),
        .from = fmax(meter->first_at, question->since),
        .now = question->now,
        .begins_late = meter->jvm->clock == GCLOG_CLOCK_UPTIME &&
                       meter->first_at > (1 - LATE_SHARE) * question->now,
        .outlook.rate = NAN,
        .left = {NAN, NAN, NAN},
        .old_left = NAN,
    };
    struct situation situation = situation_of(question, &judgement.limit, scratch);
    judgement.is_starting_up = situation.is_starting_up;
    judgement.has_floor = situation.observed.floor.count > 0;
    if (!judgement.has_floor)
        return judgement;
    judgement.live = judgement.latest = *span_last(situation.observed.floor);
    if (failed)
        judge_ending(&judgement, &situation, question);
    else
        judge_survivor(&judgement, &situation, meter->traits);
    if (judgement.climbs)
        place_onset(&judgement, question);
    if (judgement.climbs && !failed && has_clock(meter))
        forecast(&judgement);
    /* A judgement may be kept while the readings that it points to are thinned. */
    judgement.outlook.load.history = (struct span){0};
    return judgement;
}
