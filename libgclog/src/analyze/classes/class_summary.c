#include "analyze/classes/class_summary.h"

#include "jvm/advice.h"

#include <stdio.h>
#include <stdlib.h>

/* A suspect has at least this share of what the fastest type gains. */
#define SUSPECT_SHARE 0.1

/* Most leaks are made of byte[] and HashMap$Node. The application's own type says whose. */
static const struct growth *fastest_outside_jdk(const struct growth *types)
{
    for (; types->growing; types++)
        if (!is_jdk_type(types->name))
            return types;
    return NULL;
}

static void work_out_shares(struct class_summary *classes)
{
    const struct census *census = classes->census;
    double growth_bytes = 0, heap_bytes = census->histograms[classes->compared - 1].total_bytes;
    for (const struct growth *type = classes->types; type->growing; type++)
        growth_bytes += type->bytes;
    for (size_t i = 0; i < census->type_count; i++) {
        struct growth *type = &classes->types[i];
        type->bytes_per_s = census->lacks_clock ? NAN : type->slope;
        type->percent_of_growth = type->growing ? 100 * ratio(type->bytes, growth_bytes) : NAN;
        type->percent_of_heap = 100 * ratio(known_or_nan(type->last.bytes), heap_bytes);
    }
}

static void choose_suspects(struct class_summary *classes)
{
    const struct growth *fastest = classes->types, *own = fastest_outside_jdk(fastest);
    for (const struct growth *type = fastest; type->growing; type++)
        if (type == own ||
            (type < fastest + MOST_SUSPECTS - 1 && type->bytes >= SUSPECT_SHARE * fastest->bytes))
            classes->suspects[classes->suspect_count++] = type;
}

static void say_what_grows(struct class_summary *classes)
{
    const struct growth *first = classes->types, *own = fastest_outside_jdk(first);
    struct prose pace = phrase("%s", SIZE(first->bytes));
    if (!classes->census->lacks_clock)
        tell(&pace, "in %s", TIME(first->bytes / first->slope));
    int length = snprintf(classes->summary, sizeof classes->summary,
                          "%s grows fastest: by %s, %.0f%% of all growth.",
                          readable_name(first->name).text, pace.text, first->percent_of_growth);
    if (own && own != first)
        snprintf(classes->summary + length, sizeof classes->summary - (size_t)length,
                 " Outside the JDK, %s does, by %s.", readable_name(own->name).text,
                 SIZE(own->bytes));
}

static void say_what_is_there(struct class_summary *classes)
{
    const struct growth *first = classes->types;
    struct type_name name = readable_name(first->name);
    int64_t bytes = known_or(first->last.bytes, 0);
    if (classes->basis == GCLOG_HISTOGRAM_CUMULATIVE)
        snprintf(classes->summary, sizeof classes->summary,
                 "These counts are cumulative: all that was ever created, live or not. They cannot "
                 "show a leak. %s is created most: %s so far.",
                 name.text, SIZE(bytes));
    else
        snprintf(classes->summary, sizeof classes->summary, "%s The largest type is %s, with %s.",
                 classes->compared == 1 ? "One histogram cannot show growth."
                                        : "No type grows steadily from histogram to histogram.",
                 name.text, SIZE(bytes));
}

static void advise(struct class_summary *classes, const gclog_jvm *jvm)
{
    if (classes->basis == GCLOG_HISTOGRAM_CUMULATIVE)
        return;
    if (classes->compared == 1)
        classes->advice = phrase("%s", advice_for(jvm, ADVICE_GET_SECOND_HISTOGRAM));
    else if (classes->basis == GCLOG_HISTOGRAM_BEFORE_FULL)
        classes->advice =
            phrase("These histograms were taken before collections, and so count garbage too. %s",
                   advice_for(jvm, ADVICE_GET_LIVE_HISTOGRAMS));
}

bool summarize_census(struct class_summary *classes, const struct census *census,
                      gclog_histogram_kind basis, const gclog_jvm *jvm, bool exhausted)
{
    class_summary_free(classes);
    *classes = (struct class_summary){census, basis, .summary = "The log has no class histograms."};
    if (census->type_count == 0) {
        classes->advice = phrase("%s", advice_for(jvm, ADVICE_GET_HISTOGRAMS));
        return true;
    }
    classes->compared = exhausted ? census_peak(census) + 1 : census->count;
    classes->types = rank_types(census, classes->compared);
    if (!classes->types)
        return false;
    work_out_shares(classes);
    choose_suspects(classes);
    if (classes->types->growing)
        say_what_grows(classes);
    else
        say_what_is_there(classes);
    advise(classes, jvm);
    return true;
}

void class_summary_free(struct class_summary *classes)
{
    free(classes->types);
}
