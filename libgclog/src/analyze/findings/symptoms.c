/* Counts the events that findings rest on. Whether they matter is for the rules to say. */
#include "analyze/cause.h"
#include "analyze/findings/rule.h"
#include "analyze/stats/tally.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>
#include <string.h>

/* CPU times are printed in steps of 10 ms, so only a difference of several steps means anything. */
#define CPU_MARGIN_NS (50 * NS_PER_MS)
#define LONG_FOR_LOW_LATENCY_NS (100 * NS_PER_MS)

enum symptom {
    PRESSURE_FULL,
    UNEXPLAINED_FULL,
    METADATA_FULL,
    EXPLICIT,
    DIAGNOSTIC,
    DEGENERATED,
    EVACUATION_FAILED,
    PROMOTION_FAILED,
    CONCURRENT_MODE_FAILED,
    LONG_PAUSE,
    CPU_STARVED,
    KERNEL_BOUND,
    GC_LOCKER,
    OTHER_OOM,
    MESSAGES_DROPPED,
    GAP,
    SYMPTOM_COUNT
};

static const char *const keys[SYMPTOM_COUNT] = {
    [PRESSURE_FULL] = "full_gc",
    [UNEXPLAINED_FULL] = "full_gc_without_cause",
    [METADATA_FULL] = "metadata_full_gc",
    [EXPLICIT] = "explicit_gc",
    [DIAGNOSTIC] = "diagnostic_gc",
    [DEGENERATED] = "degenerated_gc",
    [EVACUATION_FAILED] = "evacuation_failure",
    [PROMOTION_FAILED] = "promotion_failure",
    [CONCURRENT_MODE_FAILED] = "concurrent_mode_failure",
    [LONG_PAUSE] = "long_pause",
    [CPU_STARVED] = "cpu_starved",
    [KERNEL_BOUND] = "kernel_time",
    [GC_LOCKER] = "gc_locker",
    [OTHER_OOM] = "other_oom",
    [MESSAGES_DROPPED] = "messages_dropped",
    [GAP] = "gap",
};

struct symptoms {
    const gclog_run *run;
    struct cause_cache causes;
    enum cause_class announced; /* Shenandoah gives the cause on a line before the pause. */
    struct tally tallies[SYMPTOM_COUNT];
};

static void *create(const struct scope *scope)
{
    struct symptoms *symptoms = calloc(1, sizeof *symptoms);
    if (symptoms)
        symptoms->run = scope->run;
    return symptoms;
}

static void note(struct symptoms *symptoms, enum symptom symptom, const gclog_event *event,
                 int64_t duration_ns)
{
    tally_add(&symptoms->tallies[symptom], event, duration_ns);
}

static enum symptom request_of(enum cause_class class)
{
    return class == CAUSE_EXPLICIT ? EXPLICIT : DIAGNOSTIC;
}

static void note_pressure(struct symptoms *symptoms, const gclog_event *event,
                          enum cause_class class)
{
    const gclog_pause *pause = &event->pause;
    bool shenandoah = symptoms->run->jvm.collector == GCLOG_SHENANDOAH;
    bool failed =
        pause->flags & (GCLOG_PROMOTION_FAILED | GCLOG_CONCURRENT_MODE_FAILED | GCLOG_ESCALATED);
    if (pause->kind == GCLOG_PAUSE_FULL) {
        enum symptom full = pause->cause || failed || shenandoah ? PRESSURE_FULL : UNEXPLAINED_FULL;
        note(symptoms, class == CAUSE_METADATA ? METADATA_FULL : full, event, pause->duration_ns);
    }
    if (pause->kind == GCLOG_PAUSE_DEGENERATED || (shenandoah && pause->flags & GCLOG_ESCALATED))
        note(symptoms, DEGENERATED, event, pause->duration_ns);
    if (pause->flags & GCLOG_EVACUATION_FAILED)
        note(symptoms, EVACUATION_FAILED, event, pause->duration_ns);
    if (pause->flags & GCLOG_PROMOTION_FAILED && !shenandoah)
        note(symptoms, PROMOTION_FAILED, event, pause->duration_ns);
    if (pause->flags & GCLOG_CONCURRENT_MODE_FAILED)
        note(symptoms, CONCURRENT_MODE_FAILED, event, pause->duration_ns);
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
        note(symptoms, CPU_STARVED, event, real_ns - cpu_ns);
    else if (pause->sys_ns - pause->user_ns >= CPU_MARGIN_NS)
        note(symptoms, KERNEL_BOUND, event, pause->duration_ns);
}

static void observe_pause(struct symptoms *symptoms, const gclog_event *event)
{
    const gclog_pause *pause = &event->pause;
    enum cause_class class =
        pause->cause ? cause_class_of(&symptoms->causes, pause->cause) : symptoms->announced;
    symptoms->announced = CAUSE_ORDINARY;
    gclog_collector collector = symptoms->run->jvm.collector;
    /* Parallel answers one request with a young pause and then a full one. */
    bool prelude = collector == GCLOG_PARALLEL && pause->kind == GCLOG_PAUSE_YOUNG;
    if (class != CAUSE_EXPLICIT && class != CAUSE_DIAGNOSTIC)
        note_pressure(symptoms, event, class);
    else if (!prelude && collector != GCLOG_ZGC)
        note(symptoms, request_of(class), event, pause->duration_ns);
    bool low_latency = collector == GCLOG_ZGC || collector == GCLOG_SHENANDOAH;
    if (pause->duration_ns >= (low_latency ? LONG_FOR_LOW_LATENCY_NS : LONG_PAUSE_MS * NS_PER_MS))
        note(symptoms, LONG_PAUSE, event, pause->duration_ns);
    note_cpu(symptoms, event);
}

static void observe_cycle(struct symptoms *symptoms, const gclog_event *event)
{
    enum cause_class class = cause_class_of(&symptoms->causes, event->cycle.cause);
    if (symptoms->run->jvm.collector == GCLOG_ZGC && !event->cycle.within_collection &&
        (class == CAUSE_EXPLICIT || class == CAUSE_DIAGNOSTIC))
        note(symptoms, request_of(class), event, 0);
}

static enum cause_class class_of_trigger(const char *text)
{
    if (text && strstr(text, "System.gc"))
        return CAUSE_EXPLICIT;
    return text && strstr(text, "Metadata") ? CAUSE_METADATA : CAUSE_DIAGNOSTIC;
}

static void observe_notice(struct symptoms *symptoms, const gclog_event *event)
{
    if (event->notice.kind == GCLOG_NOTICE_GC_REQUESTED)
        symptoms->announced = class_of_trigger(event->notice.text);
    else if (event->notice.kind == GCLOG_NOTICE_GC_LOCKER)
        note(symptoms, GC_LOCKER, event, 0);
    else if (event->notice.kind == GCLOG_NOTICE_OTHER_OOM)
        note(symptoms, OTHER_OOM, event, 0);
    else if (event->notice.kind == GCLOG_NOTICE_MESSAGES_DROPPED)
        note(symptoms, MESSAGES_DROPPED, event, 0);
}

static void observe(void *state, const gclog_event *event)
{
    if (event->type == GCLOG_EVENT_PAUSE)
        observe_pause(state, event);
    else if (event->type == GCLOG_EVENT_CYCLE)
        observe_cycle(state, event);
    else if (event->type == GCLOG_EVENT_NOTICE)
        observe_notice(state, event);
    else if (event->type == GCLOG_EVENT_GAP)
        note(state, GAP, event, 0);
}

static bool describe(void *state, json_t *run)
{
    const struct symptoms *symptoms = state;
    json_t *object = json_object();
    bool complete = put(run, "symptoms", object);
    for (size_t i = 0; complete && i < SYMPTOM_COUNT; i++)
        if (symptoms->tallies[i].count > 0)
            complete = put(object, keys[i], json_tally(symptoms->run, &symptoms->tallies[i]));
    return complete;
}

const struct subject symptoms_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CYCLE) |
              GCLOG_WANT(GCLOG_EVENT_NOTICE) | GCLOG_WANT(GCLOG_EVENT_GAP),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = free,
};
