/* Where the time goes: the phases of pauses, and those that run beside the application. */
#include "analyze/pauses/named.h"
#include "analyze/subjects.h"

#include <stdlib.h>

struct phases {
    const struct scope *scope;
    struct named_tallies paused;
    struct named_tallies concurrent;
};

static void *create(const struct scope *scope)
{
    struct phases *phases = calloc(1, sizeof *phases);
    if (phases)
        phases->scope = scope;
    return phases;
}

static void observe(void *state, const gclog_event *event)
{
    struct phases *phases = state;
    if (event->type == GCLOG_EVENT_CONCURRENT_PHASE)
        named_add(&phases->concurrent, event->concurrent_phase.name, event,
                  event->concurrent_phase.duration_ns);
    if (event->type == GCLOG_EVENT_PAUSE)
        for (size_t i = 0; i < event->pause.phase_count; i++)
            named_add(&phases->paused, event->pause.phases[i].name, event,
                      event->pause.phases[i].duration_ns);
}

static bool describe(void *state, json_t *run)
{
    struct phases *phases = state;
    return put(json_object_get(run, "pauses"), "phases",
               json_named(&phases->paused, phases->scope->run)) &&
           put(run, "concurrent_phases", json_named(&phases->concurrent, phases->scope->run));
}

const struct subject phases_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT_PAUSE_PHASES |
              GCLOG_WANT(GCLOG_EVENT_CONCURRENT_PHASE),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = free,
};
