/* Where the time goes: the phases of pauses, and those that run beside the application. */
#include "analyze/analyzer.h"
#include "analyze/summary.h"

struct phase_times {
    struct named_tallies paused;
    struct named_tallies concurrent;
};

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    (void)collection;
    struct phase_times *phases = state;
    if (event->type == GCLOG_EVENT_CONCURRENT_PHASE)
        named_add(&phases->concurrent, event->concurrent_phase.name, event,
                  event->concurrent_phase.duration_ns);
    if (event->type == GCLOG_EVENT_PAUSE)
        for (size_t i = 0; i < event->pause.phase_count; i++)
            named_add(&phases->paused, event->pause.phases[i].name, event,
                      event->pause.phases[i].duration_ns);
}

static bool summarize(void *state, struct summary *summary)
{
    struct phase_times *phases = state;
    summary->pauses.phases = named_rows_of(&phases->paused);
    summary->pauses.concurrent_phases = named_rows_of(&phases->concurrent);
    return true;
}

const struct analyzer phase_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_CONCURRENT_PHASE) |
              GCLOG_WANT_PAUSE_PHASES,
    .state_size = sizeof(struct phase_times),
    .observe = observe,
    .summarize = summarize,
};
