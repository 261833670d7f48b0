/* Whether the heap or metaspace leaks, and how long is left: a run's "oom" object. docs/oom.md. */
#include "analyze/memory/describe.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>

struct oom {
    const struct scope *scope;
    struct cause_cache causes;
    struct meter meter;
    struct distress_watch distress;
    /* An area is judged as it runs out, while the way there is still known in detail. */
    struct judgement heap;
    struct judgement metaspace;
    struct floor floor;
};

static void *create(const struct scope *scope)
{
    struct oom *oom = calloc(1, sizeof *oom);
    if (!oom)
        return NULL;
    oom->scope = scope;
    oom->heap.area = AREA_HEAP;
    oom->metaspace.area = AREA_METASPACE;
    meter_init(&oom->meter, &scope->run->jvm);
    distress_init(&oom->distress, &scope->run->jvm);
    return oom;
}

static void judge_now(struct oom *oom, struct judgement *judgement, const struct distress *distress)
{
    judge(judgement, judgement->area, &oom->meter, distress, oom->scope, 0, &oom->floor);
}

static void judge_if_failed(struct oom *oom, struct judgement *judgement,
                            const struct distress *distress)
{
    if (!has_failed(distress))
        judgement->verdict = VERDICT_UNKNOWN;
    else if (judgement->verdict != VERDICT_EXHAUSTED)
        judge_now(oom, judgement, distress);
}

static void observe(void *state, const gclog_event *event)
{
    struct oom *oom = state;
    enum cause_class cause = CAUSE_ORDINARY;
    if (event->type == GCLOG_EVENT_PAUSE)
        cause = cause_class_of(&oom->causes, event->pause.cause);
    else if (event->type == GCLOG_EVENT_CYCLE)
        cause = cause_class_of(&oom->causes, event->cycle.cause);
    meter_observe(&oom->meter, event, cause);
    distress_observe(&oom->distress, event, &oom->meter.now, cause);
    judge_if_failed(oom, &oom->heap, &oom->distress.heap);
    judge_if_failed(oom, &oom->metaspace, &oom->distress.metaspace);
}

static struct account account_of(struct oom *oom, const struct judgement *judgement,
                                 const struct distress *distress)
{
    struct account account = {
        .run = oom->scope->run,
        .meter = &oom->meter,
        .distress = distress,
        .judgement = judgement,
        .end_s = fmax(known_or_nan(oom->scope->to_ns) / NS_PER_S, oom->meter.now.at),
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
static json_t *afterwards(struct oom *oom, const struct account *account)
{
    const struct distress *distress = account->distress;
    const struct mark *since = &distress->stages[STAGE_RECOVERED];
    enum pattern pattern = account->judgement->pattern;
    if (pattern == PATTERN_FRAGMENTATION || pattern == PATTERN_OVERSIZED_REQUEST)
        since = &distress->failure;
    if (!has_failed(distress) || since->sign == SIGN_NONE)
        return json_null();
    const struct distress calm = {0};
    struct judgement judgement;
    judge(&judgement, account->judgement->area, &oom->meter, &calm, oom->scope, since->at,
          &oom->floor);
    if (judgement.verdict == VERDICT_UNKNOWN)
        return json_null();
    struct account later = account_of(oom, &judgement, &calm);
    return describe_area(&later);
}

static json_t *area_with_sequel(struct oom *oom, const struct account *account)
{
    return json_merged(describe_area(account),
                       json_pack("{so}", "afterwards", afterwards(oom, account)));
}

static json_t *area_in_full(struct oom *oom, const struct account *account)
{
    json_t *area = area_with_sequel(oom, account);
    if (!oom->scope->in_depth)
        return area;
    gauge_floor(&oom->floor, gauge_of(&oom->meter, account->judgement->area), 0, INFINITY);
    struct span floor = {oom->floor.readings, oom->floor.count};
    return json_merged(area, describe_series(account, floor, oom->scope->series_points));
}

static bool describe(void *state, json_t *run)
{
    struct oom *oom = state;
    if (!has_failed(&oom->distress.heap))
        judge_now(oom, &oom->heap, &oom->distress.heap);
    if (!has_failed(&oom->distress.metaspace))
        judge_now(oom, &oom->metaspace, &oom->distress.metaspace);
    struct account heap = account_of(oom, &oom->heap, &oom->distress.heap);
    struct account metaspace = account_of(oom, &oom->metaspace, &oom->distress.metaspace);
    json_t *worse =
        area_with_sequel(oom, metaspace_is_worse(&heap, &metaspace) ? &metaspace : &heap);
    json_t *areas = json_pack("{so so}", "heap", area_in_full(oom, &heap), "metaspace",
                              area_in_full(oom, &metaspace));
    return put(run, "oom", json_merged(worse, areas));
}

const struct subject oom_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
              GCLOG_WANT(GCLOG_EVENT_CONCURRENT_PHASE) | GCLOG_WANT(GCLOG_EVENT_STALL) |
              GCLOG_WANT(GCLOG_EVENT_NOTICE) | GCLOG_WANT(GCLOG_EVENT_SAMPLE) |
              GCLOG_WANT(GCLOG_EVENT_GAP),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = free,
};
