/* Follows the heap and metaspace, and judges each. */
#include "analyze/analyzer.h"
#include "analyze/memory/area_summary.h"
#include "analyze/memory/direct_memory.h"
#include "analyze/summary.h"
#include "jvm/interpreter.h"

struct memory_state {
    const struct analysis_setup *setup;
    struct meter meter;
    struct distress_watch distress;
    struct direct_memory_watch direct;
    /* An area is judged as it runs out, while the way there is still known in detail. */
    struct judgement judgements[AREA_COUNT];
    struct judgement_scratch scratch;
    /* What the summary points to. */
    struct area_summary afterwards[AREA_COUNT];
    struct floor_point floor_points[AREA_COUNT][SERIES_CAPACITY];
};

static bool start(void *context, const struct analysis_setup *setup)
{
    struct memory_state *state = context;
    state->setup = setup;
    state->meter.jvm = &setup->run->jvm;
    state->meter.traits = &setup->traits;
    distress_init(&state->distress, &setup->run->jvm, &setup->traits);
    return true;
}

static const struct distress *distress_of(const struct memory_state *state, enum area area)
{
    return area == AREA_HEAP ? &state->distress.heap : &state->distress.metaspace;
}

/* The verdict draws on the time before a window, unless that is a start which was to be skipped. */
static struct question question_at(const struct memory_state *state, enum area area, double now)
{
    double from = seconds_of(state->setup->from_ns);
    bool stands_alone = state->setup->skips_start && now - from >= OWN_WINDOW_SHARE * now;
    return (struct question){area,         &state->meter,           distress_of(state, area),
                             state->setup, stands_alone ? from : 0, now};
}

static void recall(void *context, const gclog_event *event, const struct collection *collection)
{
    meter_observe(&((struct memory_state *)context)->meter, event, collection);
}

static void observe(void *context, const gclog_event *event, const struct collection *collection)
{
    struct memory_state *state = context;
    meter_observe(&state->meter, event, collection);
    distress_observe(&state->distress, event, collection, &state->meter.now);
    if (collection)
        direct_memory_observe(&state->direct, event, collection);
    for (enum area area = 0; area < AREA_COUNT; area++) {
        struct judgement *judgement = &state->judgements[area];
        if (!has_failed(distress_of(state, area))) {
            judgement->verdict = VERDICT_UNKNOWN;
        } else if (judgement->verdict != VERDICT_EXHAUSTED) {
            struct question question = question_at(state, area, state->meter.now.at);
            *judgement = judge(&question, &state->scratch);
        }
    }
}

/* Many logs show little or nothing of metaspace. That matters once it keeps causing collections. */
static bool is_in_question(const struct account *metaspace)
{
    const struct meter *meter = metaspace->meter;
    const struct judgement *judgement = metaspace->judgement;
    return judgement->outlook.course == COURSE_UNSETTLED ||
           (meter->metadata_collections > 1 &&
            meter->last_metadata_at > (1 - LATE_SHARE) * judgement->now);
}

static bool metaspace_is_worse(const struct account *heap, const struct account *metaspace)
{
    enum verdict verdict = metaspace->judgement->verdict;
    if (verdict == VERDICT_UNKNOWN && !is_in_question(metaspace))
        return false;
    if (verdict != heap->judgement->verdict)
        return verdict > heap->judgement->verdict;
    if (verdict == VERDICT_EXHAUSTED) {
        bool heap_proved = heap->distress->stages[STAGE_ERROR].sign != SIGN_NONE;
        bool proved = metaspace->distress->stages[STAGE_ERROR].sign != SIGN_NONE;
        return proved != heap_proved
                   ? proved
                   : metaspace->distress->failure.at <= heap->distress->failure.at;
    }
    double left = metaspace->judgement->left.likely;
    return !isnan(left) && !(heap->judgement->left.likely <= left);
}

/* A JVM that outlived running out may have run out again, or be on its way there. */
static const struct area_summary *afterwards(struct memory_state *state,
                                             const struct account *account, double now)
{
    const struct distress *distress = account->distress;
    const struct mark *since = &distress->stages[STAGE_RECOVERED];
    enum area area = account->judgement->area;
    enum pattern pattern = account->judgement->pattern;
    if (pattern == PATTERN_FRAGMENTATION || pattern == PATTERN_OVERSIZED_REQUEST)
        since = &distress->failure;
    if (!has_failed(distress) || since->sign == SIGN_NONE)
        return NULL;

    struct distress later = {.failure = distress->relapse};
    const struct mark *error = &distress->stages[STAGE_ERROR];
    if (has_failed(&later)) {
        now = later.failure.at;
        later.request_bytes = later.humongous_bytes = GCLOG_UNKNOWN;
        if (error->sign != SIGN_NONE && error->last_at >= now) {
            later.stages[STAGE_ERROR] = later.failure;
            later.stages[STAGE_ERROR].sign = error->sign;
        }
    }
    struct question question = {area, &state->meter, &later, state->setup, since->at, now};
    struct judgement judgement = judge(&question, &state->scratch);
    if (judgement.verdict == VERDICT_UNKNOWN)
        return NULL;
    summarize_area(&state->afterwards[area],
                   &(struct account){account->run, &state->meter, &later, &judgement, true});
    return &state->afterwards[area];
}

static bool summarize(void *context, struct summary *summary)
{
    struct memory_state *state = context;
    struct memory_summary *memory = &summary->memory;
    const struct analysis_setup *setup = state->setup;
    double now = fmax(seconds_of(summary->to_ns), state->meter.now.at);
    struct account accounts[AREA_COUNT];
    for (enum area area = 0; area < AREA_COUNT; area++) {
        struct question question = question_at(state, area, now);
        if (!has_failed(question.distress))
            state->judgements[area] = judge(&question, &state->scratch);
        accounts[area] = (struct account){setup->run, &state->meter, question.distress,
                                          &state->judgements[area], false};
        summarize_area(&memory->areas[area], &accounts[area]);
        memory->afterwards[area] = afterwards(state, &accounts[area], now);
        if (!setup->in_depth)
            continue;
        struct span floor = floor_so_far(&state->meter.floors[area], &state->scratch.floor);
        chart_area(&memory->charts[area], &accounts[area],
                   span_between(floor, fmax(seconds_of(setup->from_ns), 0), INFINITY),
                   setup->series_points, state->floor_points[area]);
    }
    const struct account *metaspace = &accounts[AREA_METASPACE];
    memory->worse =
        metaspace_is_worse(&accounts[AREA_HEAP], metaspace) ? AREA_METASPACE : AREA_HEAP;
    if (worse_area(memory)->verdict == VERDICT_STABLE &&
        metaspace->judgement->verdict == VERDICT_UNKNOWN)
        tell(&memory->areas[AREA_HEAP].summary, "%s", caveat_on_metaspace(metaspace).text);
    if (memory->areas[AREA_METASPACE].safe_s < memory->areas[AREA_HEAP].safe_s)
        tell(&memory->areas[AREA_HEAP].summary, "For metaspace, that is only %s.",
             TIME(memory->areas[AREA_METASPACE].safe_s));
    memory->max_heap_bytes =
        known_or_nan(known_or(setup->max_heap_bytes, setup->run->jvm.heap_max_bytes));
    memory->direct_refusals = state->direct.refusals;
    return true;
}

const struct analyzer memory_analyzer = {
    .wanted = INTERPRETED_EVENTS | GCLOG_WANT(GCLOG_EVENT_STALL),
    .state_size = sizeof(struct memory_state),
    .start = start,
    .recall = recall,
    .observe = observe,
    .summarize = summarize,
};
