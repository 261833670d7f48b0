/* Sorts a run's histograms by kind, and compares those that say most about what is live. */
#include "analyze/analyzer.h"
#include "analyze/summary.h"

static const gclog_histogram_kind best_first[] = {GCLOG_HISTOGRAM_AFTER_FULL, GCLOG_HISTOGRAM_SAVED,
                                                  GCLOG_HISTOGRAM_BEFORE_FULL,
                                                  GCLOG_HISTOGRAM_CUMULATIVE};

struct logged_histograms {
    struct census by_kind[COUNT_OF(best_first)];
    bool out_of_memory;
    struct class_summary summary;
};

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    (void)collection;
    struct logged_histograms *classes = state;
    if (classes->out_of_memory || (size_t)event->class_count.kind >= COUNT_OF(classes->by_kind))
        return;
    classes->out_of_memory = !census_add(&classes->by_kind[event->class_count.kind], event);
}

/* The best kind that has two histograms to compare, or failing that, one. */
static gclog_histogram_kind choose_kind(const struct logged_histograms *classes)
{
    for (size_t least = 2; least > 0; least--)
        for (size_t i = 0; i < COUNT_OF(best_first); i++)
            if (classes->by_kind[best_first[i]].count >= least)
                return best_first[i];
    return best_first[0];
}

static bool summarize(void *state, struct summary *summary)
{
    struct logged_histograms *classes = state;
    gclog_histogram_kind kind = choose_kind(classes);
    bool exhausted = summary->memory.areas[AREA_HEAP].verdict == VERDICT_EXHAUSTED;
    if (classes->out_of_memory || !summarize_census(&classes->summary, &classes->by_kind[kind],
                                                    kind, &summary->run->jvm, exhausted))
        return false;
    summary->classes = classes->summary;
    return true;
}

static void release(void *state)
{
    struct logged_histograms *classes = state;
    for (size_t i = 0; i < COUNT_OF(classes->by_kind); i++)
        census_clear(&classes->by_kind[i]);
    class_summary_free(&classes->summary);
}

const struct analyzer classes_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_CLASS_COUNT),
    .state_size = sizeof(struct logged_histograms),
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
