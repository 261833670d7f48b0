#include "analyze/memory/verdict.h"

#include "base/common.h"

/* A rise is material if it takes this share of the room that is left, or of what is live. */
#define MATERIAL_OF_ROOM 0.05
#define MATERIAL_OF_LIVE 0.2
#define LEAST_MATERIAL_OF_LIVE 0.05
/* What a concurrent collector leaves: a twentieth that is not worth evacuating, and as much again
 * that floats. */
#define GARBAGE_OF_HEAP 0.1
#define GARBAGE_OF_LIVE 0.3
#define SOME_TESTS 32
/* Near the ceiling garbage is squeezed out, so a floor that stalls there has not levelled off. */
#define NEAR_CEILING 0.8
#define SAME_LEVEL 0.98
/* Tests confirm a climb if they reach into its last part and rise at a share of its rate. */
#define RECENT_TEST 0.25
#define CONFIRMING_RATE 0.25
#define CONFIRMING_SPREAD 0.1
/* The share of the log that a plateau must cover. */
#define LASTING_PLATEAU (1.0 / 6)
/* A spike takes a short part of the log, and keeps far more of what is allocated than a leak. */
#define SPIKE_LENGTH (1.0 / 8)
#define SPIKE_RETENTION 0.1
/* A climb that took less than this share of the run is a spike whatever it kept. */
#define BRIEFEST_LEAK 0.002
/* A program that keeps this much of all it allocates from its launch is loading, not leaking. */
#define LOADING_RETENTION 0.5
/* A climb that began within this share of the run began with its launch. */
#define EARLY 0.25
/* The same for a log and the launch, or for a climb and its log. */
#define AT_THE_START 0.15
/* A log that begins after this share of the run may have missed how the heap filled. */
#define LATE 0.75
/* Teeth lower than this share of the live set are not worth the name. */
#define TOOTH_HEIGHT 0.25
/* Humongous objects that hold this share of the heap can split its free space. */
#define FRAGMENTING_SHARE 0.02

enum {
    FEWEST_READINGS = 4,
    HEAP_TESTS = 3,
    /* Classes are seldom garbage, and each collection for metaspace puts the next one off. */
    METASPACE_TESTS = 2
};

struct floor_facts {
    const struct meter *meter;
    const struct gauge *gauge;
    struct span floor;
    struct yardstick yardstick;
    bool sawtooth;
};

static double material_rise(const struct judgement *judgement, const struct meter *meter)
{
    double live = judgement->live.bytes;
    double of_room = MATERIAL_OF_ROOM * (judgement->limit.bytes - live);
    double of_live = MATERIAL_OF_LIVE * live;
    /* Until it causes a collection, metaspace matters only beside its limit or the heap's. */
    if (judgement->area == AREA_METASPACE && meter->metadata_collections == 0)
        of_live = fmax(of_live, MATERIAL_OF_ROOM * (double)meter->largest_capacity_bytes);
    return fmax(fmin(of_room, of_live), LEAST_MATERIAL_OF_LIVE * live);
}

/* The more tests there are, the nearer their lows come to the live set. */
static double garbage_drift(const struct judgement *judgement, const struct meter *meter)
{
    double tests = (double)meter->heap.test_count;
    bool mostly_concurrent = meter->traits->never_collects_fully ||
                             2 * meter->heap.concurrent_test_count > meter->heap.test_count;
    if (judgement->area != AREA_HEAP || !mostly_concurrent)
        return 0;
    double garbage =
        fmin(GARBAGE_OF_HEAP * judgement->limit.bytes, GARBAGE_OF_LIVE * judgement->live.bytes);
    return garbage * sqrt(SOME_TESTS / fmax(tests, SOME_TESTS));
}

static struct course course_of(struct span span, double slope)
{
    struct course course = {span.readings[0], *span_last(span), 0, slope};
    for (size_t i = 0; i < span.count; i++)
        course.tests += span.readings[i].tested;
    return course;
}

static bool is_near_ceiling(const struct judgement *judgement, double bytes)
{
    return bytes >= NEAR_CEILING * judgement->limit.full_bytes.likely;
}

/* The floor up to where it came to the level that it has stayed near since. */
static struct span up_to_level(struct span floor, double level)
{
    size_t arrival = floor.count - 1;
    for (size_t i = arrival; i-- > 0 && floor.readings[i].bytes >= NEAR_CEILING * level;)
        if (floor.readings[i].bytes >= SAME_LEVEL * level)
            arrival = i;
    return (struct span){floor.readings, arrival + 1};
}

static bool is_confirmed(const struct judgement *judgement, const struct floor_facts *facts)
{
    struct span span = judgement->climb.span;
    if (judgement->area == AREA_METASPACE)
        return judgement->course.tests >= METASPACE_TESTS;
    if (judgement->course.tests < HEAP_TESTS)
        return false;
    const struct reading *first = span.readings, *last = span_last(span);
    while (!first->tested)
        first++;
    while (!last->tested)
        last--;
    /* The climb must stand without what has piled up since the last test. */
    struct climb tested_climb;
    if (last != span_last(span) &&
        !find_climb(&tested_climb, span_between(facts->floor, -INFINITY, last->at),
                    &facts->yardstick))
        return false;
    double spread = last->at - first->at;
    return span_last(span)->at - last->at <= RECENT_TEST * span_length(span) &&
           spread >= CONFIRMING_SPREAD * span_length(span) &&
           last->bytes - first->bytes >= CONFIRMING_RATE * judgement->climb.line.slope * spread;
}

static bool find_recent_climb_to(struct judgement *judgement, const struct floor_facts *facts,
                                 double level)
{
    struct span way_up = up_to_level(facts->floor, level);
    return is_near_ceiling(judgement, level) &&
           span_length(way_up) >= (1 - 2 * LASTING_PLATEAU) * span_length(facts->floor) &&
           find_climb(&judgement->climb, way_up, &facts->yardstick);
}

/*
 * A climb that of late has stalled for want of room, or lost its garbage to a first full
 * collection, goes on from where the floor is now.
 */
static bool find_climb_to_ceiling(struct judgement *judgement, const struct floor_facts *facts)
{
    const struct reading *low = latest_low(facts->floor);
    double peak = low->bytes;
    for (size_t i = 0; i < facts->floor.count; i++)
        peak = fmax(peak, facts->floor.readings[i].bytes);
    if (!find_recent_climb_to(judgement, facts, low->bytes) &&
        !find_recent_climb_to(judgement, facts, fmin(peak, low->bytes / NEAR_CEILING)))
        return false;
    judgement->climb.line.at = low->at;
    judgement->climb.line.bytes = low->bytes;
    return true;
}

static void place_onset(struct judgement *judgement, const struct floor_facts *facts)
{
    const gclog_jvm *jvm = facts->meter->jvm;
    double onset = judgement->course.first.at, end = judgement->course.last.at;
    double floor_start = facts->floor.readings[0].at;
    bool has_launch = (jvm->starts_at_launch || jvm->clock == GCLOG_CLOCK_UPTIME) &&
                      judgement->stretch.from < AT_THE_START * end;
    judgement->from_launch = has_launch && onset < EARLY * end;
    judgement->began_earlier =
        !has_launch && onset - floor_start < AT_THE_START * (end - floor_start);
}

static void find_course(struct judgement *judgement, const struct floor_facts *facts)
{
    struct span floor = facts->floor;
    if (judgement->verdict == VERDICT_EXHAUSTED)
        floor = up_to_level(floor, judgement->live.bytes);
    judgement->climbs = find_climb(&judgement->climb, floor, &facts->yardstick) ||
                        find_climb_to_ceiling(judgement, facts);
    if (judgement->climbs) {
        judgement->course = course_of(judgement->climb.span, judgement->climb.line.slope);
        place_onset(judgement, facts);
    } else {
        struct span plateau = find_plateau(facts->floor, &facts->yardstick);
        judgement->course = course_of(plateau, slope_of(plateau));
    }
}

static double share_of_log(const struct judgement *judgement, double length)
{
    return ratio(length, judgement->stretch.to - judgement->stretch.from);
}

static double course_share(const struct judgement *judgement)
{
    return share_of_log(judgement, judgement->course.last.at - judgement->course.first.at);
}

static enum pattern stable_pattern(const struct judgement *judgement,
                                   const struct floor_facts *facts)
{
    double before_plateau = judgement->course.first.at - facts->floor.readings[0].at;
    if (judgement->live.tested &&
        judgement->live.bytes >= NEARLY_FULL * judgement->limit.full_bytes.likely)
        return PATTERN_TOO_SMALL;
    if (share_of_log(judgement, before_plateau) > LASTING_PLATEAU)
        return PATTERN_WARM_UP;
    if (facts->sawtooth && facts->gauge->swing.bytes > TOOTH_HEIGHT * judgement->live.bytes)
        return PATTERN_SAWTOOTH;
    return PATTERN_LEVEL;
}

static enum doubt doubt_about(const struct judgement *judgement, const struct floor_facts *facts)
{
    if (judgement->course.first.at > facts->floor.readings[0].at ||
        course_share(judgement) >= LASTING_PLATEAU)
        return DOUBT_UNSETTLED;
    return facts->sawtooth ? DOUBT_ONE_TEST : DOUBT_FEW_COLLECTIONS;
}

/* After a rise, it takes more than two or three readings to show that it is over. */
static bool is_level(const struct judgement *judgement, const struct floor_facts *facts)
{
    struct span plateau = span_between(facts->floor, judgement->course.first.at, INFINITY);
    return course_share(judgement) >= LASTING_PLATEAU && !drifts_up(plateau, &facts->yardstick) &&
           (plateau.count >= FEWEST_READINGS ||
            span_length(plateau) >= span_length(facts->floor) / 2);
}

static void judge_survivor(struct judgement *judgement, const struct floor_facts *facts)
{
    find_course(judgement, facts);
    if (facts->gauge->untested.count + facts->gauge->tested.count < FEWEST_READINGS) {
        judgement->climbs = false;
        judgement->doubt = DOUBT_FEW_COLLECTIONS;
    } else if (judgement->climbs && is_confirmed(judgement, facts)) {
        judgement->verdict = VERDICT_LEAKING;
        judgement->pattern =
            facts->meter->traits->frees_nothing ? PATTERN_NO_COLLECTOR : PATTERN_LEAK;
    } else if (judgement->climbs) {
        judgement->verdict = VERDICT_RISING;
        judgement->pattern = PATTERN_UNTESTED;
    } else if (is_level(judgement, facts)) {
        judgement->verdict = VERDICT_STABLE;
        judgement->pattern = stable_pattern(judgement, facts);
        if (judgement->pattern == PATTERN_TOO_SMALL && judgement->begins_late) {
            judgement->verdict = VERDICT_UNKNOWN;
            judgement->pattern = PATTERN_NONE;
            judgement->doubt = DOUBT_ALREADY_FULL;
        }
    } else {
        judgement->doubt = doubt_about(judgement, facts);
    }
}

/* A request failed although the heap had room. */
static enum pattern refusal_pattern(const struct distress *distress)
{
    gclog_pool pool = distress->failure.pool;
    if (gclog_known(distress->request_bytes))
        return distress->request_bytes <= pool.capacity - pool.after ? PATTERN_FRAGMENTATION
                                                                     : PATTERN_OVERSIZED_REQUEST;
    bool splits_free_space =
        gclog_known(distress->humongous_bytes)
            ? (double)distress->humongous_bytes >= FRAGMENTING_SHARE * (double)pool.capacity
            : distress->had_humongous;
    return splits_free_space ? PATTERN_FRAGMENTATION : PATTERN_OVERSIZED_REQUEST;
}

/* Was the floor half as high a short while before the end? */
static bool has_jumped(const struct judgement *judgement, struct span floor)
{
    double end = judgement->stretch.to;
    struct span lately = span_between(floor, (1 - SPIKE_LENGTH) * end, end);
    return lately.count && lowest_of(lately, 0)->bytes < judgement->live.bytes / 2;
}

static enum pattern filling_pattern(const struct judgement *judgement, struct span floor)
{
    const struct course *course = &judgement->course;
    if (judgement->area == AREA_METASPACE)
        return judgement->climbs ? PATTERN_LEAK : PATTERN_NONE;
    if (!judgement->climbs && course_share(judgement) >= 2 * LASTING_PLATEAU) {
        bool was_full = is_near_ceiling(judgement, judgement->live.bytes);
        return was_full && !judgement->begins_late ? PATTERN_TOO_SMALL : PATTERN_NONE;
    }
    if (!judgement->climbs)
        return has_jumped(judgement, floor) ? PATTERN_SPIKE : PATTERN_NONE;
    double retention = ratio(course->last.bytes - course->first.bytes,
                             course->last.allocated_bytes - course->first.allocated_bytes);
    double share_of_run = ratio(course->last.at - course->first.at, judgement->stretch.to);
    if (share_of_run < (retention >= SPIKE_RETENTION ? SPIKE_LENGTH : BRIEFEST_LEAK))
        return PATTERN_SPIKE;
    return judgement->from_launch && retention >= LOADING_RETENTION ? PATTERN_TOO_SMALL
                                                                    : PATTERN_LEAK;
}

static void judge_failure(struct judgement *judgement, const struct floor_facts *facts,
                          const struct distress *distress)
{
    gclog_pool pool = distress->failure.pool;
    bool had_room =
        judgement->area == AREA_HEAP && gclog_known(pool.capacity) && !is_nearly_full(pool);
    if (had_room && distress->failure.sign == SIGN_LAST_RESORT) {
        judgement->pattern = refusal_pattern(distress);
        return;
    }
    find_course(judgement, facts);
    if (facts->meter->traits->frees_nothing)
        judgement->pattern = PATTERN_NO_COLLECTOR;
    else if (had_room && !judgement->climbs && judgement->live.tested)
        judgement->pattern = refusal_pattern(distress);
    else
        judgement->pattern = filling_pattern(judgement, facts->floor);
}

void judge(struct judgement *judgement, enum area area, const struct meter *meter,
           const struct distress *distress, const struct analysis_setup *setup, double since,
           struct floor *floor)
{
    bool failed = has_failed(distress);
    *judgement = (struct judgement){
        .area = area,
        .verdict = failed ? VERDICT_EXHAUSTED : VERDICT_UNKNOWN,
        .doubt = DOUBT_NO_SIZES,
        .limit = area == AREA_HEAP ? heap_limit(meter, setup) : metaspace_limit(meter, setup),
        .stretch = failed ? meter->stretch : meter_stretch(meter),
        .course.slope = NAN,
    };
    judgement->begins_late = meter->jvm->clock == GCLOG_CLOCK_UPTIME &&
                             judgement->stretch.from > LATE * judgement->stretch.to;
    judgement->stretch.from = fmax(judgement->stretch.from, since);
    const struct gauge *gauge = gauge_of(meter, area);
    gauge_floor(floor, gauge, judgement->stretch.from, judgement->stretch.to);
    struct floor_facts facts = {.meter = meter,
                                .gauge = gauge,
                                .floor = {floor->readings, floor->count},
                                .sawtooth = floor->sawtooth};
    judgement->has_floor = floor->count > 0;
    if (!judgement->has_floor)
        return;
    judgement->latest = *span_last(facts.floor);
    judgement->live = failed ? judgement->latest : *latest_low(facts.floor);
    facts.yardstick = (struct yardstick){
        .resolution = gauge_resolution(gauge),
        .material = material_rise(judgement, meter),
        .garbage = garbage_drift(judgement, meter),
        /* What a dying thread let go of is no precedent. */
        .swing = since > 0 ? 0 : gauge->tested_swing.bytes,
    };
    if (failed)
        judge_failure(judgement, &facts, distress);
    else
        judge_survivor(judgement, &facts);
    /* On a climb the lowest of the latest readings is merely the oldest. */
    if (judgement->climbs && !failed)
        judgement->live = judgement->latest;
    judgement->climb.span = (struct span){0};
}
