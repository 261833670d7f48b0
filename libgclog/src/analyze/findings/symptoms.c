/* Counts the events that findings rest on. Whether they matter is for the rules to say. */
#include "analyze/findings/symptoms.h"

#include "analyze/analyzer.h"
#include "analyze/summary.h"

#include <string.h>

/* CPU times are printed in steps of 10 ms, so only a difference of several steps means anything. */
#define CPU_MARGIN_NS (50 * NS_PER_MS)
/* A timer that is set in whole minutes fires no later than this. */
#define TIMER_SLACK_NS NS_PER_S

/* The gravest first. */
static const struct {
    unsigned failure;
    enum symptom symptom;
} failures[] = {
    {FAILED_CONCURRENT_MODE, SYMPTOM_CONCURRENT_MODE_FAILED},
    {FAILED_PROMOTION, SYMPTOM_PROMOTION_FAILED},
    {FAILED_DEGENERATED, SYMPTOM_DEGENERATED},
    {FAILED_EVACUATION, SYMPTOM_EVACUATION_FAILED},
};

struct symptoms {
    const struct collector_traits *traits;
    struct tally tallies[SYMPTOM_COUNT];
    struct tally owned[SYMPTOM_COUNT];
    struct tally timed_requests;
    int64_t timer_period_ns;
    /* The last collection after which a timer would begin to count. */
    int64_t timer_start_ns;
    int64_t timer_end_ns;
};

static bool start(void *state, const struct analysis_setup *setup)
{
    struct symptoms *symptoms = state;
    symptoms->traits = &setup->traits;
    symptoms->timer_start_ns = GCLOG_UNKNOWN;
    return true;
}

/* What a collection's cause alone says, if anything. */
static enum symptom symptom_of_cause(const struct collection *collection, bool full)
{
    if (full && collection->fills_permanent_generation && !is_requested(collection->cause))
        return SYMPTOM_PERMANENT_FULL;
    switch (collection->cause) {
    case CAUSE_EXPLICIT:
        return SYMPTOM_EXPLICIT;
    case CAUSE_DIAGNOSTIC:
        return SYMPTOM_DIAGNOSTIC;
    case CAUSE_CODE_CACHE:
        return SYMPTOM_CODE_CACHE;
    case CAUSE_PERIODIC:
        return SYMPTOM_PERIODIC;
    case CAUSE_METADATA:
        return full ? SYMPTOM_METADATA_FULL : SYMPTOM_COUNT;
    case CAUSE_UNKNOWN:
        return full ? SYMPTOM_UNEXPLAINED_FULL : SYMPTOM_COUNT;
    default:
        return full ? SYMPTOM_PRESSURE_FULL : SYMPTOM_COUNT;
    }
}

/* How much longer the pause was than its CPU time, if notably so, and else 0. */
static int64_t starved_ns(const gclog_pause *pause)
{
    int64_t cpu_ns = known_sum(pause->user_ns, pause->sys_ns);
    /* Real time may take in a heap dump or a class histogram, which the pause does not. */
    int64_t real_ns = min_i64(pause->real_ns, pause->duration_ns);
    if (real_ns < CPU_MARGIN_NS || !gclog_known(cpu_ns))
        return 0;
    return real_ns - cpu_ns >= max_i64(CPU_MARGIN_NS, cpu_ns / 2) ? real_ns - cpu_ns : 0;
}

static bool is_kernel_bound(const gclog_pause *pause)
{
    return pause->duration_ns >= CPU_MARGIN_NS && starved_ns(pause) == 0 &&
           known_difference(pause->sys_ns, pause->user_ns) >= CPU_MARGIN_NS;
}

static bool is_long(const struct collector_traits *traits, const gclog_pause *pause)
{
    return pause->duration_ns >=
           (traits->low_latency ? LONG_FOR_LOW_LATENCY_MS : LONG_PAUSE_MS) * NS_PER_MS;
}

enum symptom owner_of_pause(const struct collector_traits *traits, const gclog_pause *pause,
                            const struct collection *collection)
{
    enum symptom by_cause = symptom_of_cause(collection, pause->kind == GCLOG_PAUSE_FULL);
    bool for_heap = by_cause == SYMPTOM_COUNT || by_cause == SYMPTOM_PRESSURE_FULL;
    for (size_t i = 0; for_heap && collection->failures && i < COUNT_OF(failures); i++)
        if (collection->failures & failures[i].failure)
            return failures[i].symptom;
    if (by_cause != SYMPTOM_COUNT)
        return by_cause;
    if (starved_ns(pause) > pause->duration_ns / 2)
        return SYMPTOM_CPU_STARVED;
    if (is_kernel_bound(pause))
        return SYMPTOM_KERNEL_BOUND;
    return is_long(traits, pause) ? SYMPTOM_LONG_PAUSE : SYMPTOM_COUNT;
}

/* RMI's timer counts from the start or the end of the last full collection, whatever caused it. */
static void watch_for_timer(struct symptoms *symptoms, const gclog_event *event,
                            const struct collection *collection, int64_t paused_ns)
{
    bool may_be_timed = collection->cause == CAUSE_EXPLICIT || collection->cause == CAUSE_UNKNOWN;
    int64_t since_start_ns = known_difference(event->clock_ns, symptoms->timer_start_ns);
    if (may_be_timed && since_start_ns >= MINUTE_NS - TIMER_SLACK_NS) {
        int64_t period_ns = (since_start_ns + TIMER_SLACK_NS) / MINUTE_NS * MINUTE_NS;
        if (event->clock_ns - symptoms->timer_end_ns <= period_ns + TIMER_SLACK_NS) {
            if (period_ns != symptoms->timer_period_ns && symptoms->timed_requests.count < 2)
                symptoms->timed_requests = (struct tally){0};
            if (symptoms->timed_requests.count == 0)
                symptoms->timer_period_ns = period_ns;
            if (period_ns == symptoms->timer_period_ns)
                tally_add(&symptoms->timed_requests, event, paused_ns);
        }
    }
    symptoms->timer_start_ns = event->clock_ns;
    symptoms->timer_end_ns = collection->end_ns;
}

static void observe_pause(struct symptoms *symptoms, const gclog_event *event,
                          const struct collection *collection)
{
    const gclog_pause *pause = &event->pause;
    struct tally *tallies = symptoms->tallies;
    for (size_t i = 0; collection->failures && i < COUNT_OF(failures); i++)
        if (collection->failures & failures[i].failure && !is_requested(collection->cause))
            tally_add(&tallies[failures[i].symptom], event, pause->duration_ns);
    if (is_long(symptoms->traits, pause))
        tally_add(&tallies[SYMPTOM_LONG_PAUSE], event, pause->duration_ns);
    /* This tally holds the time that was lost, not that of the pause. */
    if (starved_ns(pause) > 0)
        tally_add(&tallies[SYMPTOM_CPU_STARVED], event, starved_ns(pause));
    if (is_kernel_bound(pause))
        tally_add(&tallies[SYMPTOM_KERNEL_BOUND], event, pause->duration_ns);
    enum symptom owner = owner_of_pause(symptoms->traits, pause, collection);
    if (owner != SYMPTOM_COUNT)
        tally_add(&symptoms->owned[owner], event, pause->duration_ns);
}

static void observe_collection(struct symptoms *symptoms, const gclog_event *event,
                               const struct collection *collection)
{
    bool paused = event->type == GCLOG_EVENT_PAUSE;
    bool full = paused && event->pause.kind == GCLOG_PAUSE_FULL;
    int64_t paused_ns = paused ? event->pause.duration_ns : 0;
    enum symptom by_cause = symptom_of_cause(collection, full);
    if (collection->principal && by_cause != SYMPTOM_COUNT)
        tally_add(&symptoms->tallies[by_cause], event, paused_ns);
    if (collection->principal && (full || by_cause == SYMPTOM_EXPLICIT))
        watch_for_timer(symptoms, event, collection, paused_ns);
    if (paused)
        observe_pause(symptoms, event, collection);
}

static enum symptom symptom_of_notice(gclog_notice_kind kind)
{
    switch (kind) {
    case GCLOG_NOTICE_GC_LOCKER:
        return SYMPTOM_GC_LOCKER;
    case GCLOG_NOTICE_OTHER_OOM:
        return SYMPTOM_OTHER_OOM;
    case GCLOG_NOTICE_MESSAGES_DROPPED:
        return SYMPTOM_MESSAGES_DROPPED;
    default:
        return SYMPTOM_COUNT;
    }
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    struct symptoms *symptoms = state;
    enum symptom symptom = event->type == GCLOG_EVENT_GAP ? SYMPTOM_GAP : SYMPTOM_COUNT;
    if (event->type == GCLOG_EVENT_NOTICE)
        symptom = symptom_of_notice(event->notice.kind);
    if (symptom != SYMPTOM_COUNT)
        tally_add(&symptoms->tallies[symptom], event, 0);
    else if (collection)
        observe_collection(symptoms, event, collection);
}

static bool summarize(void *state, struct summary *summary)
{
    const struct symptoms *symptoms = state;
    memcpy(summary->symptoms, symptoms->tallies, sizeof summary->symptoms);
    memcpy(summary->owned_pauses, symptoms->owned, sizeof summary->owned_pauses);
    summary->request_timer = symptoms->timed_requests;
    summary->request_period_ns = symptoms->timer_period_ns;
    return true;
}

const struct analyzer symptom_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
              GCLOG_WANT(GCLOG_EVENT_NOTICE) | GCLOG_WANT(GCLOG_EVENT_GAP),
    .coverage = TOUCHING_EVENTS,
    .state_size = sizeof(struct symptoms),
    .start = start,
    .observe = observe,
    .summarize = summarize,
};
