#include "analyze/memory/ending.h"

#include "analyze/memory/parameters.h"

/* A JVM can thrash for long once it is full. This is the floor up to when it got there. */
static struct span way_up(struct span floor)
{
    double level = span_last(floor)->bytes;
    size_t arrival = floor.count - 1;
    for (size_t i = arrival; i-- > 0 && floor.readings[i].bytes >= NEAR_CEILING * level;)
        if (floor.readings[i].bytes >= (1 - NEXT_TO_NOTHING) * level)
            arrival = i;
    return (struct span){floor.readings, arrival + 1};
}

static void note_climb(struct judgement *judgement, const struct reading *onset)
{
    const struct reading *summit = &judgement->summit;
    judgement->climbs = true;
    judgement->outlook.onset = *onset;
    judgement->outlook.rate = ratio(summit->bytes - onset->bytes, summit->at - onset->at);
}

/* Once memory has run out, a rise that was too ragged to forecast from needs no more proof. */
static bool has_risen(struct judgement *judgement, struct span way)
{
    const struct reading *summit = &judgement->summit;
    const struct reading *lowest =
        lowest_of(span_between(way, START_UP_SHARE * summit->at, INFINITY));
    if (lowest->bytes < (1 - SPIKE_HEIGHT) * summit->bytes)
        note_climb(judgement, lowest);
    return judgement->climbs;
}

/* Where a spike up to the summit began, or NULL. Any reading shows that no more was live. */
static const struct reading *foot_of_spike(const struct reading *summit,
                                           const struct situation *situation)
{
    struct span before = span_between(situation->observed.history, situation->since, summit->at);
    while (before.count > 0 && span_last(before)->bytes > (1 - SPIKE_HEIGHT) * summit->bytes)
        before.count--;
    if (before.count == 0)
        return NULL;
    const struct reading *foot = span_last(before);
    double rise = summit->bytes - foot->bytes, time = summit->at - foot->at;
    double work = summit->allocated_bytes - foot->allocated_bytes;
    double time_share = time / (summit->at - situation->since);
    double share = fmin(time_share, ratio(work, summit->allocated_bytes));
    bool sudden =
        time_share < BRIEFEST_LEAK || (share < SPIKE_LENGTH && rise >= SPIKE_RETENTION * work);
    if (!sudden || (situation->has_clock && time > LONGEST_SPIKE_S))
        return NULL;
    /* It reaches back as far as the readings fall away at a good part of its pace. */
    double pace = SPIKE_HEIGHT * ratio(rise, time);
    for (size_t i = before.count; i-- > 0;)
        if (foot->bytes - before.readings[i].bytes > pace * (foot->at - before.readings[i].at))
            foot = &before.readings[i];
    return foot;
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

static enum pattern pattern_of_ending(struct judgement *judgement, struct situation situation,
                                      const struct question *question)
{
    const struct distress *distress = question->distress;
    struct span floor = situation.observed.floor;
    gclog_pool pool = distress->failure.pool;
    bool is_heap = judgement->area == AREA_HEAP;
    bool had_room = is_heap && gclog_known(pool.capacity) && !is_nearly_full(pool);
    struct span way = had_room ? floor : way_up(floor);
    const struct outlook *outlook = &judgement->outlook;
    const struct reading *summit = span_last(way);
    judgement->summit = *summit;
    situation.observed.floor = situation.as_logged = way;
    situation.now = summit->at;
    judgement->outlook = outlook_of(&situation);

    if (had_room && (distress->failure.sign == SIGN_LAST_RESORT || judgement->live.tested)) {
        /* A leak can end with one request, and still be the cause. */
        judgement->climbs = outlook->course == COURSE_LEAK &&
                            summit->at - outlook->onset.at > LATE_SHARE * span_length(floor);
        if (judgement->climbs || (has_growing_array(question->meter) && has_risen(judgement, way)))
            return PATTERN_LEAK;
        return refusal_pattern(distress);
    }

    const struct reading *foot = is_heap ? foot_of_spike(summit, &situation) : NULL;
    if (foot) {
        judgement->outlook.from_start = false;
        note_climb(judgement, foot);
        return PATTERN_SPIKE;
    }
    bool was_full = is_heap && summit->bytes >= NEAR_CEILING * situation.full_bytes;
    if (was_full && span_length(way) < LATE_SHARE * span_length(floor))
        return judgement->begins_late ? PATTERN_NONE : PATTERN_TOO_SMALL;
    judgement->climbs = is_climb(outlook->course);
    if (judgement->climbs || has_risen(judgement, way))
        return PATTERN_LEAK;
    return was_full && !judgement->begins_late && outlook->course == COURSE_LEVEL
               ? PATTERN_TOO_SMALL
               : PATTERN_NONE;
}

void judge_ending(struct judgement *judgement, const struct situation *situation,
                  const struct question *question)
{
    judgement->pattern = pattern_of_ending(judgement, *situation, question);
    if (question->meter->traits->frees_nothing && judgement->area == AREA_HEAP)
        judgement->pattern = PATTERN_NO_COLLECTOR;
}
