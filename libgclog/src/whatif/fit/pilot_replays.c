#include "whatif/fit/pilot_replays.h"

enum {
    /* Other pauses, of which a heap that is too full has no end, count up to this. */
    MOST_PILOT_PAUSES = 4 * EARLY_COLLECTIONS
};

struct pilot_listener {
    struct pilot *pilot;
    int64_t from_ns;
    int64_t count;
};

static int64_t copied_as_logged(const gclog_collection *pause, const gclog_heap_config *config)
{
    const struct collector_fit *collector = fit_of(config->collector);
    return collector->copied_as_logged ? collector->copied_as_logged(pause, config)
                                       : pause->copied_bytes;
}

static bool follow_pilot(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct pilot_listener *listener = context;
    if (event->type != GCLOG_HEAP_COLLECTED || event->start_ns < listener->from_ns)
        return true;
    struct pilot *pilot = listener->pilot;
    const gclog_collection *pause = event->collection;
    if (is_plain_young_collection(pause)) {
        cost_sums_add(&pilot->young, copied_as_logged(pause, gclog_heap_resolved_config(heap)),
                      event->duration_ns);
        trimmed_add(&pilot->eden, (double)pause->before.eden.used);
    }
    return pilot->eden.count < EARLY_COLLECTIONS && ++listener->count < MOST_PILOT_PAUSES;
}

gclog_status run_pilot(struct pilot *pilot, const gclog_fit *fit, gclog_error *error)
{
    *pilot = (struct pilot){0};
    struct pilot_listener listener = {.pilot = pilot, .from_ns = fit->plan.lead_ns};
    gclog_heap_config config;
    TRY(gclog_fit_config(&config, fit, NULL, error));
    gclog_heap_totals totals;
    gclog_status status =
        gclog_simulate(&totals, &config, &fit->plan.workload, follow_pilot, &listener, error);
    return status == GCLOG_STOPPED ? GCLOG_OK : status;
}

gclog_status eden_error(double *off, const gclog_fit *fit, gclog_error *error)
{
    struct pilot pilot;
    TRY(run_pilot(&pilot, fit, error));
    *off = log(ratio(trimmed_mean(&pilot.eden), trimmed_mean(&fit->survey.geometry.early_eden)));
    return GCLOG_OK;
}
