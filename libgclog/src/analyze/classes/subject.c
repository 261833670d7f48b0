/* Sorts a run's histograms by kind, and compares those that say most about what is live. */
#include "analyze/classes/comparison.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>

static const gclog_histogram_kind best_first[] = {GCLOG_HISTOGRAM_AFTER_FULL, GCLOG_HISTOGRAM_SAVED,
                                                  GCLOG_HISTOGRAM_BEFORE_FULL,
                                                  GCLOG_HISTOGRAM_CUMULATIVE};

struct classes {
    const struct scope *scope;
    struct census by_kind[COUNT_OF(best_first)];
    bool out_of_memory;
};

static void *create(const struct scope *scope)
{
    struct classes *classes = calloc(1, sizeof *classes);
    if (classes)
        classes->scope = scope;
    return classes;
}

static void observe(void *state, const gclog_event *event)
{
    struct classes *classes = state;
    if (event->type != GCLOG_EVENT_CLASS_COUNT || classes->out_of_memory ||
        (size_t)event->class_count.kind >= COUNT_OF(classes->by_kind))
        return;
    classes->out_of_memory = !census_add(&classes->by_kind[event->class_count.kind], event);
}

/* The best kind that has two histograms to compare, or failing that, one. */
static gclog_histogram_kind choose_kind(const struct classes *classes)
{
    for (size_t least = 2; least > 0; least--)
        for (size_t i = 0; i < COUNT_OF(best_first); i++)
            if (classes->by_kind[best_first[i]].count >= least)
                return best_first[i];
    return best_first[0];
}

static bool describe(void *state, json_t *run)
{
    const struct classes *classes = state;
    const json_t *heap = json_object_get(json_object_get(run, "oom"), "heap");
    gclog_histogram_kind kind = choose_kind(classes);
    struct comparison comparison = {.scope = classes->scope,
                                    .census = &classes->by_kind[kind],
                                    .kind = kind,
                                    .exhausted = text_is(heap, "verdict", "exhausted")};
    return !classes->out_of_memory && put(run, "classes", describe_comparison(&comparison));
}

static void destroy(void *state)
{
    struct classes *classes = state;
    for (size_t i = 0; i < COUNT_OF(classes->by_kind); i++)
        census_clear(&classes->by_kind[i]);
    free(classes);
}

const struct subject classes_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_CLASS_COUNT),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = destroy,
};
