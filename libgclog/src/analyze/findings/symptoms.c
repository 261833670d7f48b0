/* Counts the events that findings rest on. Whether they matter is for the rules to say. */
#include "analyze/analyzer.h"
#include "analyze/findings/finding_rule.h"

#include <string.h>

/* CPU times are printed in steps of 10 ms, so only a difference of several steps means anything. */
#define CPU_MARGIN_NS (50 * NS_PER_MS)
#define LONG_FOR_LOW_LATENCY_NS (100 * NS_PER_MS)

struct symptoms {
    int64_t long_pause_ns;
    struct tally tallies[SYMPTOM_COUNT];
};

static bool start(void *state, const struct analysis_setup *setup)
{
    ((struct symptoms *)state)->long_pause_ns =
        setup->traits.low_latency ? LONG_FOR_LOW_LATENCY_NS : LONG_PAUSE_MS * NS_PER_MS;
    return true;
}

static void note(struct symptoms *symptoms, enum symptom symptom, const gclog_event *event,
                 int64_t duration_ns)
{
    tally_add(&symptoms->tallies[symptom], event, duration_ns);
}

static enum symptom symptom_of_full(enum cause cause)
{
    if (cause == CAUSE_METADATA)
        return SYMPTOM_METADATA_FULL;
    return cause == CAUSE_UNKNOWN ? SYMPTOM_UNEXPLAINED_FULL : SYMPTOM_PRESSURE_FULL;
}

static void note_pressure(struct symptoms *symptoms, const gclog_event *event,
                          const struct collection *collection)
{
    static const struct {
        unsigned failure;
        enum symptom symptom;
    } failures[] = {
        {FAILED_DEGENERATED, SYMPTOM_DEGENERATED},
        {FAILED_EVACUATION, SYMPTOM_EVACUATION_FAILED},
        {FAILED_PROMOTION, SYMPTOM_PROMOTION_FAILED},
        {FAILED_CONCURRENT_MODE, SYMPTOM_CONCURRENT_MODE_FAILED},
    };
    const gclog_pause *pause = &event->pause;
    if (pause->kind == GCLOG_PAUSE_FULL)
        note(symptoms, symptom_of_full(collection->cause), event, pause->duration_ns);
    for (size_t i = 0; collection->failures && i < COUNT_OF(failures); i++)
        if (collection->failures & failures[i].failure)
            note(symptoms, failures[i].symptom, event, pause->duration_ns);
}

/* Here the tallies hold the time that was lost, not that of the pause. */
static void note_cpu(struct symptoms *symptoms, const gclog_event *event)
{
    const gclog_pause *pause = &event->pause;
    int64_t cpu_ns = known_sum(pause->user_ns, pause->sys_ns);
    /* Real time may take in a heap dump or a class histogram, which the pause does not. */
    int64_t real_ns = min_i64(pause->real_ns, pause->duration_ns);
    if (real_ns < CPU_MARGIN_NS || !gclog_known(cpu_ns))
        return;
    if (real_ns - cpu_ns >= max_i64(CPU_MARGIN_NS, cpu_ns / 2))
        note(symptoms, SYMPTOM_CPU_STARVED, event, real_ns - cpu_ns);
    else if (pause->sys_ns - pause->user_ns >= CPU_MARGIN_NS)
        note(symptoms, SYMPTOM_KERNEL_BOUND, event, pause->duration_ns);
}

static void observe_collection(struct symptoms *symptoms, const gclog_event *event,
                               const struct collection *collection)
{
    bool paused = event->type == GCLOG_EVENT_PAUSE;
    if (is_requested(collection->cause) && collection->principal)
        note(symptoms, collection->cause == CAUSE_EXPLICIT ? SYMPTOM_EXPLICIT : SYMPTOM_DIAGNOSTIC,
             event, paused ? event->pause.duration_ns : 0);
    if (!paused)
        return;
    if (!is_requested(collection->cause))
        note_pressure(symptoms, event, collection);
    if (event->pause.duration_ns >= symptoms->long_pause_ns)
        note(symptoms, SYMPTOM_LONG_PAUSE, event, event->pause.duration_ns);
    note_cpu(symptoms, event);
}

static void observe_notice(struct symptoms *symptoms, const gclog_event *event)
{
    if (event->notice.kind == GCLOG_NOTICE_GC_LOCKER)
        note(symptoms, SYMPTOM_GC_LOCKER, event, 0);
    else if (event->notice.kind == GCLOG_NOTICE_OTHER_OOM)
        note(symptoms, SYMPTOM_OTHER_OOM, event, 0);
    else if (event->notice.kind == GCLOG_NOTICE_MESSAGES_DROPPED)
        note(symptoms, SYMPTOM_MESSAGES_DROPPED, event, 0);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    if (collection)
        observe_collection(state, event, collection);
    else if (event->type == GCLOG_EVENT_NOTICE)
        observe_notice(state, event);
    else if (event->type == GCLOG_EVENT_GAP)
        note(state, SYMPTOM_GAP, event, 0);
}

static bool summarize(void *state, struct summary *summary)
{
    memcpy(summary->symptoms, ((struct symptoms *)state)->tallies, sizeof summary->symptoms);
    return true;
}

const struct analyzer symptom_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
              GCLOG_WANT(GCLOG_EVENT_NOTICE) | GCLOG_WANT(GCLOG_EVENT_GAP),
    .state_size = sizeof(struct symptoms),
    .start = start,
    .observe = observe,
    .summarize = summarize,
};
