#include "analyze/classes/comparison.h"

#include "analyze/classes/growth.h"
#include "analyze/classes/type_name.h"
#include "base/common.h"

#include <gclog/analyze.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_TYPES_WITH_SERIES = 20,
    MAX_SUSPECTS = 3,
    SENTENCE_SIZE = 2 * sizeof(struct type_name) + 512
};

/* A suspect has at least this share of what the fastest type gains. */
#define SUSPECT_SHARE 0.1

struct ranking {
    const struct comparison *comparison;
    const struct census *census;
    size_t compared; /* The first so many histograms. */
    struct growth *types;
    size_t growing;
    double growth_bytes; /* Of all the types that grow. */
};

static bool is_cumulative(const struct comparison *comparison)
{
    return comparison->kind == GCLOG_HISTOGRAM_CUMULATIVE;
}

static const struct histogram *last_histogram(const struct ranking *ranking)
{
    return &ranking->census->histograms[ranking->compared - 1];
}

static json_t *describe_type(const struct ranking *ranking, const struct growth *type)
{
    double per_s = ranking->census->lacks_clock ? NAN : type->slope;
    double share = type->growing ? ratio(type->bytes, ranking->growth_bytes) : NAN;
    const struct member members[] = {
        {"name", json_text(readable_name(type->name).text)},
        {"growing", json_boolean(type->growing)},
        {"growth_bytes", json_whole(type->bytes)},
        {"growth_bytes_per_s", json_figure(per_s)},
        {"growth_percent", json_figure(100 * share)},
        {"first_bytes", json_known(type->first.bytes)},
        {"last_bytes", json_known(type->last.bytes)},
        {"first_instances", json_known(type->first.instances)},
        {"last_instances", json_known(type->last.instances)},
        {"heap_percent", json_figure(100 * ratio(known_or_nan(type->last.bytes),
                                                 last_histogram(ranking)->total_bytes))},
    };
    return JSON_OBJECT_OF(members);
}

/* Most leaks are made of byte[] and HashMap$Node. The application's own type says whose they are.
 */
static const struct growth *fastest_outside_jdk(const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->growing; i++)
        if (!is_jdk_type(ranking->types[i].name))
            return &ranking->types[i];
    return NULL;
}

static json_t *describe_suspects(const struct ranking *ranking)
{
    json_t *suspects = json_array();
    const struct growth *own = fastest_outside_jdk(ranking);
    bool complete = true;
    for (size_t i = 0; i < ranking->growing; i++) {
        const struct growth *type = &ranking->types[i];
        if (type == own ||
            (i < MAX_SUSPECTS && type->bytes >= SUSPECT_SHARE * ranking->types[0].bytes))
            complete &= append(suspects, describe_type(ranking, type));
    }
    return json_if(complete, suspects);
}

static json_t *describe_series(const struct ranking *ranking, size_t type)
{
    json_t *series = json_array();
    bool complete = true;
    for (size_t i = 0; i < ranking->compared; i++)
        complete &= append(series, json_known(census_count(ranking->census, i, type).bytes));
    return json_if(complete, series);
}

static json_t *describe_types(const struct ranking *ranking)
{
    json_t *types = json_array();
    bool complete = true;
    for (size_t i = 0; i < ranking->census->type_count && i < GCLOG_MOST_TYPES; i++) {
        json_t *type = describe_type(ranking, &ranking->types[i]);
        if (i < MAX_TYPES_WITH_SERIES)
            complete &= put(type, "series_bytes", describe_series(ranking, ranking->types[i].type));
        complete &= append(types, type);
    }
    return json_if(complete, types);
}

static json_t *describe_histogram(const struct ranking *ranking, const struct histogram *histogram)
{
    return json_merged(json_moment(ranking->comparison->scope->run, histogram->moment),
                       json_pack("{so}", "bytes", json_whole(histogram->total_bytes)));
}

static json_t *describe_histograms(const struct ranking *ranking)
{
    json_t *histograms = json_array();
    bool complete = true;
    for (size_t i = 0; i < ranking->compared; i++)
        complete &=
            append(histograms, describe_histogram(ranking, &ranking->census->histograms[i]));
    return json_if(complete, histograms);
}

static json_t *say_what_grows(const struct ranking *ranking)
{
    const struct growth *first = ranking->types, *own = fastest_outside_jdk(ranking);
    char sentence[SENTENCE_SIZE], pace[128];
    if (ranking->census->lacks_clock)
        snprintf(pace, sizeof pace, "%s", gclog_format_size(first->bytes).text);
    else
        snprintf(pace, sizeof pace, "%s in %s", gclog_format_size(first->bytes).text,
                 gclog_format_time(first->bytes / first->slope).text);
    int length =
        snprintf(sentence, sizeof sentence, "%s grows fastest: by %s, %.0f%% of all growth.",
                 readable_name(first->name).text, pace, 100 * first->bytes / ranking->growth_bytes);
    if (own && own != first)
        snprintf(sentence + length, sizeof sentence - (size_t)length,
                 " Outside the JDK, %s does, by %s.", readable_name(own->name).text,
                 gclog_format_size(own->bytes).text);
    return json_text(sentence);
}

static json_t *summarize(const struct ranking *ranking)
{
    const struct growth *first = ranking->types;
    struct type_name name = readable_name(first->name);
    gclog_figure size = gclog_format_size((double)known_or(first->last.bytes, 0));
    char sentence[SENTENCE_SIZE];
    if (is_cumulative(ranking->comparison))
        snprintf(sentence, sizeof sentence,
                 "These counts are cumulative: all that was ever created, live or not. They cannot "
                 "show a leak. %s is created most: %s so far.",
                 name.text, size.text);
    else if (ranking->growing > 0)
        return say_what_grows(ranking);
    else
        snprintf(sentence, sizeof sentence, "%s The largest type is %s, with %s.",
                 ranking->compared == 1 ? "One histogram cannot show growth."
                                        : "No type grows steadily from histogram to histogram.",
                 name.text, size.text);
    return json_text(sentence);
}

static const char *how_to_get_histograms(const gclog_jvm *jvm)
{
#define BY_HAND                                                                                    \
    "save `jcmd PID GC.class_histogram` now and again later, and give both files to `gclog "       \
    "classes`."
    if (jvm->collector == GCLOG_ZGC || jvm->collector == GCLOG_SHENANDOAH ||
        jvm->collector == GCLOG_EPSILON)
        return "To see which type is growing, " BY_HAND;
    if (jvm->format == GCLOG_FORMAT_UNIFIED)
        return "To see which type is growing, add gc+classhisto*=trace to -Xlog for a histogram "
               "at each full collection, or " BY_HAND;
    return "To see which type is growing, add -XX:+PrintClassHistogramAfterFullGC for a histogram "
           "at each full collection, or " BY_HAND;
#undef BY_HAND
}

static const char *advise(const struct ranking *ranking)
{
    const struct comparison *comparison = ranking->comparison;
    if (is_cumulative(comparison))
        return NULL;
    if (ranking->compared == 1)
        return "Save `jcmd PID GC.class_histogram` now and again later, and give both files to "
               "`gclog classes`.";
    if (comparison->kind == GCLOG_HISTOGRAM_BEFORE_FULL)
        return "These histograms were taken before collections, and so count garbage too. Add "
               "-XX:+PrintClassHistogramAfterFullGC to count only what is live.";
    return NULL;
}

static json_t *describe_ranking(const struct ranking *ranking)
{
    const struct comparison *comparison = ranking->comparison;
    const struct member members[] = {
        {"basis", json_text(gclog_histogram_kind_name(comparison->kind))},
        {"histogram_count", json_integer(last_histogram(ranking)->number + 1)},
        {"summary", summarize(ranking)},
        {"advice", json_text(advise(ranking))},
        {"first", describe_histogram(ranking, ranking->census->histograms)},
        {"last", describe_histogram(ranking, last_histogram(ranking))},
        {"type_count", json_integer((json_int_t)ranking->census->type_count)},
        {"suspects", describe_suspects(ranking)},
    };
    json_t *description = JSON_OBJECT_OF(members);
    if (!comparison->scope->in_depth)
        return description;
    return json_merged(description, json_pack("{so so}", "histograms", describe_histograms(ranking),
                                              "types", describe_types(ranking)));
}

static json_t *describe_absence(const struct scope *scope)
{
    json_t *description = json_pack("{sn si ss ss sn sn sn s[]}", "basis", "histogram_count", 0,
                                    "summary", "The log has no class histograms.", "advice",
                                    how_to_get_histograms(&scope->run->jvm), "first", "last",
                                    "type_count", "suspects");
    if (!scope->in_depth)
        return description;
    return json_merged(description, json_pack("{s[] s[]}", "histograms", "types"));
}

json_t *describe_comparison(const struct comparison *comparison)
{
    const struct census *census = comparison->census;
    if (census->type_count == 0)
        return describe_absence(comparison->scope);
    struct ranking ranking = {.comparison = comparison, .census = census};
    ranking.compared = comparison->exhausted ? census_peak(census) + 1 : census->count;
    ranking.types = rank_types(census, ranking.compared);
    if (!ranking.types)
        return NULL;
    while (ranking.growing < census->type_count && ranking.types[ranking.growing].growing)
        ranking.growth_bytes += ranking.types[ranking.growing++].bytes;
    json_t *description = describe_ranking(&ranking);
    free(ranking.types);
    return description;
}
