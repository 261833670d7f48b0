/* Follows the heap and metaspace, and judges each. */
#include "analyze/analyzer.h"
#include "analyze/memory/area_summary.h"
#include "analyze/summary.h"
#include "jvm/interpreter.h"

#include <stdlib.h>

struct oom {
    const struct analysis_setup *setup;
    int64_t to_ns;
    struct meter meter;
    struct distress_watch distress;
    /* An area is judged as it runs out, while the way there is still known in detail. */
    struct judgement heap;
    struct judgement metaspace;
    struct floor floor;
    /* What the summary points to. */
    struct area_summary afterwards[AREA_COUNT];
    struct floor_point *floor_points[AREA_COUNT];
};

static bool start(void *state, const struct analysis_setup *setup)
{
    struct oom *oom = state;
    oom->setup = setup;
    oom->heap.area = AREA_HEAP;
    oom->metaspace.area = AREA_METASPACE;
    oom->meter.jvm = &setup->run->jvm;
    oom->meter.traits = &setup->traits;
    distress_init(&oom->distress, &setup->run->jvm, &setup->traits);
    for (size_t i = 0; setup->in_depth && i < AREA_COUNT; i++)
        if (!(oom->floor_points[i] =
                  calloc(COUNT_OF(oom->floor.readings), sizeof(struct floor_point))))
            return false;
    return true;
}

static void release(void *state)
{
    struct oom *oom = state;
    for (size_t i = 0; i < AREA_COUNT; i++)
        free(oom->floor_points[i]);
}

static void judge_now(struct oom *oom, struct judgement *judgement, const struct distress *distress)
{
    judge(judgement, judgement->area, &oom->meter, distress, oom->setup, 0, &oom->floor);
}

static void judge_if_failed(struct oom *oom, struct judgement *judgement,
                            const struct distress *distress)
{
    if (!has_failed(distress))
        judgement->verdict = VERDICT_UNKNOWN;
    else if (judgement->verdict != VERDICT_EXHAUSTED)
        judge_now(oom, judgement, distress);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct oom *oom = state;
    meter_observe(&oom->meter, event, collection);
    distress_observe(&oom->distress, event, collection, &oom->meter.now);
    judge_if_failed(oom, &oom->heap, &oom->distress.heap);
    judge_if_failed(oom, &oom->metaspace, &oom->distress.metaspace);
}

static struct account account_of(struct oom *oom, const struct judgement *judgement,
                                 const struct distress *distress)
{
    struct account account = {
        .run = oom->setup->run,
        .meter = &oom->meter,
        .distress = distress,
        .judgement = judgement,
        .end_s = fmax(known_or_nan(oom->to_ns) / NS_PER_S, oom->meter.now.at),
        .left = {NAN, NAN, NAN},
        .old_left_s = NAN,
    };
    if (judgement->climbs && !has_failed(distress) && has_clock(&oom->meter)) {
        account.left = time_left(&judgement->climb, &judgement->limit, account.end_s);
        account.old_left_s =
            time_until_old_is_full(&judgement->climb, &judgement->limit, account.end_s);
    }
    return account;
}

/* Class loading alone makes metaspace rise, and many logs do not show it at all. */
static bool metaspace_is_worse(const struct account *heap, const struct account *metaspace)
{
    enum verdict verdict = metaspace->judgement->verdict;
    if (verdict < VERDICT_RISING || (verdict == VERDICT_RISING && isnan(metaspace->left.likely)))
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
    return metaspace->left.likely < heap->left.likely;
}

/* A JVM that outlived running out may be on its way there again. */
static const struct area_summary *afterwards(struct oom *oom, const struct account *account)
{
    const struct distress *distress = account->distress;
    const struct mark *since = &distress->stages[STAGE_RECOVERED];
    enum pattern pattern = account->judgement->pattern;
    if (pattern == PATTERN_FRAGMENTATION || pattern == PATTERN_OVERSIZED_REQUEST)
        since = &distress->failure;
    if (!has_failed(distress) || since->sign == SIGN_NONE)
        return NULL;
    const struct distress calm = {0};
    struct judgement judgement;
    judge(&judgement, account->judgement->area, &oom->meter, &calm, oom->setup, since->at,
          &oom->floor);
    if (judgement.verdict == VERDICT_UNKNOWN)
        return NULL;
    struct account later = account_of(oom, &judgement, &calm);
    summarize_area(&oom->afterwards[judgement.area], &later);
    return &oom->afterwards[judgement.area];
}

static void summarize_account(struct memory_summary *memory, struct oom *oom,
                              const struct account *account)
{
    enum area area = account->judgement->area;
    summarize_area(&memory->areas[area], account);
    memory->afterwards[area] = afterwards(oom, account);
    if (!oom->setup->in_depth)
        return;
    gauge_floor(&oom->floor, gauge_of(&oom->meter, area), 0, INFINITY);
    chart_area(&memory->charts[area], account, (struct span){oom->floor.readings, oom->floor.count},
               oom->setup->series_points, oom->floor_points[area]);
}

static bool summarize(void *state, struct summary *summary)
{
    struct oom *oom = state;
    oom->to_ns = summary->to_ns;
    if (!has_failed(&oom->distress.heap))
        judge_now(oom, &oom->heap, &oom->distress.heap);
    if (!has_failed(&oom->distress.metaspace))
        judge_now(oom, &oom->metaspace, &oom->distress.metaspace);
    struct account heap = account_of(oom, &oom->heap, &oom->distress.heap);
    struct account metaspace = account_of(oom, &oom->metaspace, &oom->distress.metaspace);
    summarize_account(&summary->memory, oom, &heap);
    summarize_account(&summary->memory, oom, &metaspace);
    summary->memory.worse = metaspace_is_worse(&heap, &metaspace) ? AREA_METASPACE : AREA_HEAP;
    return true;
}

const struct analyzer memory_analyzer = {
    .wanted = INTERPRETED_EVENTS | GCLOG_WANT(GCLOG_EVENT_STALL),
    .state_size = sizeof(struct oom),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
