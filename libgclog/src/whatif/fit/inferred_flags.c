/* The flags that the JVM ran with, as far as its log shows them. */
#include "base/ascii.h"
#include "base/common.h"
#include "base/jvm.h"
#include "whatif/fit/fit.h"

#include <inttypes.h>
#include <string.h>

/* What a young generation that takes a third of the heap looks like, as its spaces vary. */
#define LEAST_THIRD 0.25
#define MOST_THIRD 0.38

static int64_t in_whole_mib(double bytes)
{
    return max_i64(llround(bytes / MIB), 1) * MIB;
}

static int64_t simulated_jdk(const gclog_jvm *jvm)
{
    if (jvm->format == GCLOG_FORMAT_LEGACY)
        return 8;
    if (!gclog_known(jvm->jdk) && !jvm->starts_at_launch)
        return 21;
    /* From JDK 15 on, first lines that give the heap's size also give the version. */
    if (!gclog_known(jvm->jdk) &&
        (gclog_known(jvm->heap_max_bytes) || gclog_known(jvm->region_bytes)))
        return 11;
    return jvm->jdk >= 23 ? 25 : jvm->jdk >= 19 ? 21 : 17;
}

/* Without -Xms, a heap starts at a share of the memory, and may shrink to far less. */
static void set_initial_size(gclog_fit *fit, int64_t initial, int64_t most)
{
    gclog_heap_config usual;
    gclog_heap_config_init(&usual, fit->jdk);
    int64_t least = fit->survey.geometry.min_capacity;
    double by_memory = (double)fit->jvm.memory_bytes * usual.initial_ram_percent / 100;
    if (least <= 0 || least >= initial || !fit->survey.from_launch)
        flags_set(&fit->flags, "-Xms%s", flag_size(initial).text);
    else if (is_near((double)initial, fmin(by_memory, (double)most)))
        flags_set(&fit->flags, "-XX:MaxRAM=%s", flag_size(fit->jvm.memory_bytes).text);
    else
        flags_set(&fit->flags, "-XX:InitialHeapSize=%s", flag_size(initial).text);
}

static void infer_sizes(gclog_fit *fit, const gclog_heap_config *usual)
{
    const struct survey *survey = &fit->survey;
    gclog_collector collector = fit->jvm.collector;
    struct heap_layout layout = survey->collector->layout(survey, usual);
    double stated = known_or_nan(fit->report.heap.max_bytes);
    fit->max_heap_assumed = isnan(stated);
    int64_t most = isnan(stated) ? in_whole_mib(layout.largest) : (int64_t)stated;
    int64_t initial = min_i64(in_whole_mib(layout.initial), most);
    int64_t logged = known_or(fit->jvm.heap_initial_bytes, most);
    if (is_near((double)initial, (double)logged))
        initial = min_i64(logged, most);
    else if (is_near((double)initial, (double)most))
        initial = most;
    if (initial != known_or(fit->jvm.heap_initial_bytes, initial)) {
        fit->usual_heap_bytes = initial;
        initial = min_i64(logged, most);
    }
    set_initial_size(fit, initial, most);
    flags_set(&fit->flags, "-Xmx%s", flag_size(most).text);
    bool is_third = fit_of(fit->simulated)->young_is_a_third && initial == most &&
                    is_near(layout.young, (double)most / 3);
    if (layout.young > 0 && !is_third)
        flags_set(&fit->flags, "-Xmn%s", flag_size(in_round_size(layout.young)).text);
    /* By default Parallel and CMS give it up to a third of the heap. */
    double share = layout.young / (double)most;
    if (collector != fit->simulated && !is_third && share >= LEAST_THIRD && share <= MOST_THIRD)
        fit->young_share = share;
    if (layout.survivor_ratio != usual->survivor_ratio)
        flags_set(&fit->flags, "-XX:SurvivorRatio=%" PRId64, layout.survivor_ratio);
}

static void infer_threshold(gclog_fit *fit, const gclog_heap_config *usual)
{
    const struct young_survey *young = &fit->survey.young;
    int64_t threshold = young->max_threshold;
    if (threshold >= 0 && threshold < usual->max_tenuring_threshold)
        flags_set(&fit->flags, "-XX:MaxTenuringThreshold=%" PRId64, threshold);
}

static void infer_metaspace(gclog_fit *fit, const gclog_heap_config *usual)
{
    const struct area_summary *area = &fit->memory.areas[AREA_METASPACE];
    int64_t committed = fit->survey.geometry.metaspace_committed;
    double limit = area->limit_bytes;
    if (isnan(limit) && area->verdict == VERDICT_EXHAUSTED)
        limit = (double)committed;
    if (limit > 0 && committed > 0)
        flags_set(&fit->flags, "-XX:MaxMetaspaceSize=%s", flag_size(in_whole_mib(limit)).text);
    if (fit->survey.metadata_count == 0 && committed >= usual->metaspace_threshold_bytes)
        flags_set(&fit->flags, "-XX:MetaspaceSize=%s",
                  flag_size(in_whole_mib(2.0 * (double)committed)).text);
}

static bool begins_as_one_of(const char *name, const char *const *prefixes)
{
    while (prefixes && *prefixes && !has_prefix(name, *prefixes))
        prefixes++;
    return prefixes && *prefixes;
}

/* JDK 8 prints its flags, and a running JVM shows them. Sizes and the collector are known from
 * elsewhere. */
static void take_command_line(gclog_fit *fit)
{
    static const char *const of_any[] = {"ConcGCThreads", "UseCompressedOops", "DisableExplicitGC",
                                         NULL};
    struct command_line line = command_line_of(fit->survey.command_line);
    for (struct jvm_flag flag; command_line_next(&line, &flag);)
        if (begins_as_one_of(flag.name, of_any) ||
            begins_as_one_of(flag.name, fit->survey.collector->flag_prefixes))
            flags_try(&fit->flags, &flag, fit->jdk);
}

static void infer_flags(gclog_fit *fit)
{
    const struct survey *survey = &fit->survey;
    gclog_heap_config usual;
    gclog_heap_config_init(&usual, fit->jdk);
    flags_set(&fit->flags, "%s", collector_flag(fit->simulated));
    infer_sizes(fit, &usual);
    if (survey->collector->infer_flags)
        survey->collector->infer_flags(fit);
    infer_threshold(fit, &usual);
    infer_metaspace(fit, &usual);
    if (survey->explicit_is_concurrent)
        flags_set(&fit->flags, "-XX:+ExplicitGCInvokesConcurrent");
    fit->machine_source = infer_machine(&fit->flags, survey);
    take_command_line(fit);
}

gclog_status fit_jvm(gclog_fit *fit, gclog_flags was, gclog_error *error)
{
    gclog_collector collector = fit->jvm.collector;
    fit->jdk = simulated_jdk(&fit->jvm);
    fit->simulated = fit->survey.collector->replayed_on;
    infer_flags(fit);
    gclog_heap_config said;
    struct flag_list list = {0};
    TRY(flags_take(&list, was, fit->jdk, error));
    TRY(flags_apply(&said, &list, fit->jdk, error));
    if (said.collector != GCLOG_COLLECTOR_UNKNOWN && said.collector != collector)
        return FAIL(error, GCLOG_EARGUMENT,
                    "the log shows that the JVM ran with another collector, %s",
                    gclog_collector_name(collector));
    if (flags_have(&list, "-XX:ActiveProcessorCount"))
        fit->machine_source = MACHINE_GIVEN;
    fit->max_heap_assumed &= said.heap_max_bytes == 0;
    if (said.heap_initial_bytes > 0)
        fit->usual_heap_bytes = 0;
    /* The sizes are those that the log shows, whatever the limit was. */
    if (said.heap_max_bytes > 0 || said.young_max_bytes > 0)
        fit->young_share = 0;
    TRY(change_flags(&fit->flags, fit, was, fit->jdk, error));
    TRY(gclog_fit_config(&said, fit, NULL, error));
    fit->compressed_references = said.compressed_references;
    return GCLOG_OK;
}
