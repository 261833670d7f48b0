/* The flags of a java command line, to a heap's configuration. */
#include "base/ascii.h"
#include "jvm/flags/flag_table.h"
#include "simulator/heap/heap.h"
#include "simulator/simulated.h"

#include <string.h>

enum modelled_kind {
    SWITCH,
    NUMBER,
    PERCENTAGE,
    FRACTION,
    DIVISOR /* Sets a percentage: 4 means 25. */
};

struct modelled_flag {
    const char *name;
    enum modelled_kind kind;
    size_t offset;
    int64_t least, most;
};

#define AT(field) offsetof(gclog_heap_config, field)
#define LARGEST (INT64_C(1) << 50)

static const struct modelled_flag flags[] = {
    {"ActiveProcessorCount", NUMBER, AT(cpus), 1, 4096},
    {"MaxRAM", NUMBER, AT(memory_bytes), 1, LARGEST},
    {"MaxRAMPercentage", PERCENTAGE, AT(max_ram_percent), 0, 100},
    {"InitialRAMPercentage", PERCENTAGE, AT(initial_ram_percent), 0, 100},
    {"MaxRAMFraction", DIVISOR, AT(max_ram_percent), 1, INT32_MAX},
    {"InitialRAMFraction", DIVISOR, AT(initial_ram_percent), 1, INT32_MAX},
    {"ParallelGCThreads", NUMBER, AT(parallel_workers), 1, 4096},
    {"ConcGCThreads", NUMBER, AT(concurrent_workers), 0, 4096},
    {"MinHeapSize", NUMBER, AT(heap_min_bytes), 0, LARGEST},
    {"InitialHeapSize", NUMBER, AT(heap_initial_bytes), 0, LARGEST},
    {"MaxHeapSize", NUMBER, AT(heap_max_bytes), 1, LARGEST},
    {"NewSize", NUMBER, AT(young_initial_bytes), 0, LARGEST},
    {"MaxNewSize", NUMBER, AT(young_max_bytes), 0, LARGEST},
    {"NewRatio", NUMBER, AT(new_ratio), 1, INT32_MAX},
    {"SurvivorRatio", NUMBER, AT(survivor_ratio), 1, INT32_MAX},
    {"TargetSurvivorRatio", NUMBER, AT(target_survivor_percent), 0, 100},
    {"MaxTenuringThreshold", NUMBER, AT(max_tenuring_threshold), 0, GCLOG_MAX_AGE},
    {"MinHeapFreeRatio", NUMBER, AT(min_free_percent), 0, 100},
    {"MaxHeapFreeRatio", NUMBER, AT(max_free_percent), 0, 100},
    {"GCTimeRatio", NUMBER, AT(gc_time_ratio), 0, UINT32_MAX},
    {"SoftRefLRUPolicyMSPerMB", NUMBER, AT(soft_ms_per_free_mib), 0, INT64_MAX},
    {"UseAdaptiveSizePolicy", SWITCH, AT(sizing.enabled), 0, 0},
    {"UseAdaptiveSizePolicyWithSystemGC", SWITCH, AT(sizing.heeds_system_gc), 0, 0},
    {"ScavengeBeforeFullGC", SWITCH, AT(sizing.scavenge_before_full), 0, 0},
    {"UseGCOverheadLimit", SWITCH, AT(sizing.overhead_limit), 0, 0},
    {"GCTimeLimit", NUMBER, AT(sizing.time_limit_percent), 0, 100},
    {"GCHeapFreeLimit", NUMBER, AT(sizing.free_limit_percent), 0, 100},
    {"AdaptiveSizePolicyWeight", NUMBER, AT(sizing.weight_percent), 0, 100},
    {"MaxGCPauseMillis", NUMBER, AT(sizing.pause_goal_ms), 1, INT32_MAX},
    {"MinHeapFreeRatio", NUMBER, AT(sizing.min_free_percent), 0, 100},
    {"MaxHeapFreeRatio", NUMBER, AT(sizing.max_free_percent), 0, 100},
    {"InitialTenuringThreshold", NUMBER, AT(sizing.initial_tenuring_threshold), 0, GCLOG_MAX_AGE},
    {"SurvivorRatio", NUMBER, AT(sizing.survivor_ratio), 1, INT32_MAX},
    {"InitialSurvivorRatio", NUMBER, AT(sizing.initial_survivor_ratio), 0, INT32_MAX},
    {"MinSurvivorRatio", NUMBER, AT(sizing.min_survivor_ratio), 3, INT32_MAX},
    {"MetaspaceSize", NUMBER, AT(metaspace_threshold_bytes), 0, LARGEST},
    {"MaxMetaspaceSize", NUMBER, AT(metaspace_max_bytes), 1, LARGEST},
    {"CompressedClassSpaceSize", NUMBER, AT(class_space_bytes), MIB, 3 * GIB},
    {"G1HeapRegionSize", NUMBER, AT(region_bytes), 0, 512 * MIB},
    {"MaxGCPauseMillis", NUMBER, AT(pause_goal_ms), 1, INT32_MAX},
    {"InitiatingHeapOccupancyPercent", NUMBER, AT(ihop_percent), 0, 100},
    {"G1ReservePercent", NUMBER, AT(reserve_percent), 0, 50},
    {"G1NewSizePercent", NUMBER, AT(young_min_percent), 0, 100},
    {"G1MaxNewSizePercent", NUMBER, AT(young_max_percent), 0, 100},
    {"G1HeapWastePercent", NUMBER, AT(heap_waste_percent), 0, 100},
    {"G1MixedGCCountTarget", NUMBER, AT(mixed_count_target), 1, INT32_MAX},
    {"G1MixedGCLiveThresholdPercent", NUMBER, AT(mixed_live_percent), 0, 100},
    {"G1ExpandByPercentOfAvailable", NUMBER, AT(expand_percent), 0, 100},
    {"G1PeriodicGCInterval", NUMBER, AT(periodic_gc_ms), 0, INT64_C(1) << 40},
    {"G1PeriodicGCInvokesConcurrent", SWITCH, AT(periodic_gc_concurrent), 0, 0},
    {"G1UseAdaptiveIHOP", SWITCH, AT(adaptive_ihop), 0, 0},
    {"G1EagerReclaimHumongousObjects", SWITCH, AT(eager_reclaim), 0, 0},
    {"SoftMaxHeapSize", NUMBER, AT(soft_max_bytes), 0, LARGEST},
    {"ZUncommitDelay", NUMBER, AT(uncommit_delay_s), 0, INT32_MAX},
    {"ZCollectionInterval", FRACTION, AT(major_interval_s), 0, INT32_MAX},
    {"ZCollectionIntervalMajor", FRACTION, AT(major_interval_s), 0, INT32_MAX},
    {"ZCollectionIntervalMinor", FRACTION, AT(minor_interval_s), 0, INT32_MAX},
    {"ZAllocationSpikeTolerance", FRACTION, AT(spike_tolerance), 0, INT32_MAX},
    {"ZYoungCompactionLimit", PERCENTAGE, AT(young_fragmentation_percent), 0, 100},
    {"ZFragmentationLimit", PERCENTAGE, AT(old_fragmentation_percent), 0, 100},
    {"ZGenerational", SWITCH, AT(generational), 0, 0},
    {"ZCollectionIntervalOnly", SWITCH, AT(intervals_only), 0, 0},
    {"ZProactive", SWITCH, AT(proactive), 0, 0},
    {"ZUncommit", SWITCH, AT(uncommit), 0, 0},
    {"DisableExplicitGC", SWITCH, AT(explicit_gc_disabled), 0, 0},
    {"ExplicitGCInvokesConcurrent", SWITCH, AT(explicit_gc_concurrent), 0, 0},
    {"UseCompressedOops", SWITCH, AT(compressed_references), 0, 0},
    {"UseCompactObjectHeaders", SWITCH, AT(compact_headers), 0, 0},
    {"UnlockExperimentalVMOptions", SWITCH, AT(experimental_unlocked), 0, 0},
    {"UnlockDiagnosticVMOptions", SWITCH, AT(diagnostic_unlocked), 0, 0},
    {"IgnoreUnrecognizedVMOptions", SWITCH, AT(unrecognized_ignored), 0, 0},
};

static gclog_status set_value(gclog_heap_config *config, const struct modelled_flag *model,
                              const struct jvm_flag *flag, gclog_error *error)
{
    int64_t number = 0;
    double percent = 0;
    bool whole = model->kind == NUMBER || model->kind == DIVISOR;
    if (whole ? !flag_number(flag, &number) : !flag_fraction(flag, &percent))
        return FAIL(error, GCLOG_EARGUMENT, "%s: the JVM wants %s", flag->text,
                    whole                       ? "a whole number, with k, m, g or t if you like"
                    : model->kind == PERCENTAGE ? "a percentage"
                                                : "a number");
    if (number < model->least || number > model->most || percent < 0 ||
        percent > (double)model->most)
        return FAIL(error, GCLOG_EARGUMENT, "%s is outside the allowed range, %lld to %lld",
                    flag->text, (long long)model->least, (long long)model->most);
    void *field = (char *)config + model->offset;
    if (model->kind == NUMBER)
        *(int64_t *)field = number;
    else
        *(double *)field = model->kind == DIVISOR ? 100 / (double)number : percent;
    return GCLOG_OK;
}

static gclog_status choose_collector(gclog_heap_config *config, const struct jvm_flag *flag,
                                     gclog_error *error)
{
    gclog_collector collector = flag_collector(flag);
    bool on = flag->form == FLAG_TURNED_ON;
    if (on && config->collector != GCLOG_COLLECTOR_UNKNOWN && config->collector != collector)
        return FAIL(error, GCLOG_EARGUMENT, "%s: multiple garbage collectors selected", flag->text);
    if (on)
        config->collector = collector;
    else if (config->collector == collector)
        config->collector = GCLOG_COLLECTOR_UNKNOWN;
    return GCLOG_OK;
}

static gclog_status check_form(const gclog_heap_config *config, const struct jvm_flag *flag,
                               const struct flag_facts *facts, gclog_error *error)
{
    if (facts->type != TYPE_ANY && (facts->type == TYPE_SWITCH) != flag_is_switch(flag))
        return FAIL(error, GCLOG_EARGUMENT,
                    flag_is_switch(flag) ? "%s: write -XX:%s=VALUE"
                                         : "%s: write -XX:+%s, or - to turn it off",
                    flag->text, flag->name);
    if (facts->lock == LOCK_EXPERIMENTAL && !config->experimental_unlocked)
        return FAIL(error, GCLOG_EARGUMENT, "%s must follow -XX:+UnlockExperimentalVMOptions",
                    flag->text);
    if (facts->lock == LOCK_DIAGNOSTIC && !config->diagnostic_unlocked)
        return FAIL(error, GCLOG_EARGUMENT, "%s must follow -XX:+UnlockDiagnosticVMOptions",
                    flag->text);
    if (flag->form == FLAG_NAME_ONLY)
        return FAIL(error, GCLOG_EARGUMENT, "%s needs a value", flag->text);
    return GCLOG_OK;
}

/* JDK 8 wants a plain name, with %p and %t at most once each. */
static bool is_plain_log_name(const char *path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (const char *at = name; *at; at++) {
        bool pattern = at[0] == '%' && (at[1] == 'p' || at[1] == 't');
        if (pattern ? strstr(at + 1, at[1] == 'p' ? "%p" : "%t") != NULL : !strchr(plain, *at))
            return false;
    }
    return true;
}

static gclog_status apply_option(gclog_heap_config *config, const struct jvm_flag *flag,
                                 bool *modelled, gclog_error *error)
{
    if (!flag_matches(flag, "-D*") && flag_facts_of(flag, config->jdk).status == FLAG_REFUSED &&
        !(config->unrecognized_ignored && flag_matches(flag, "-X*")))
        return FAIL(error, GCLOG_EARGUMENT, "%s: JDK %lld has no such option", flag->text,
                    (long long)config->jdk);
    if (config->jdk == 8 && has_prefix(flag->text, "-Xloggc:") &&
        !is_plain_log_name(flag->text + strlen("-Xloggc:")))
        return FAIL(error, GCLOG_EARGUMENT,
                    "%s: JDK 8 takes only letters, digits, -, _, . and one %%p and %%t in the name",
                    flag->text);
    *modelled = strcmp(flag->text, "-Xshare:off") == 0;
    config->archived_objects &= !*modelled;
    return GCLOG_OK;
}

gclog_status gclog_heap_config_apply(gclog_heap_config *config, const char *text, bool *modelled,
                                     gclog_error *error)
{
    struct jvm_flag flag = flag_read(text);
    *modelled = false;
    if (flag.form == FLAG_OTHER)
        return apply_option(config, &flag, modelled, error);
    struct flag_facts facts = flag_facts_of(&flag, config->jdk);
    if (facts.status == FLAG_IGNORED ||
        (facts.status == FLAG_REFUSED && config->unrecognized_ignored))
        return GCLOG_OK;
    if (facts.status == FLAG_REFUSED)
        return FAIL(error, GCLOG_EARGUMENT, "%s: JDK %lld has no such option", text,
                    (long long)config->jdk);
    gclog_collector collector = flag_collector(&flag);
    /* These two vary a collector: a young generation, and an old one, that are not simulated. */
    if (flag_matches(&flag, "UseParNewGC UseParallelOldGC") && flag.form == FLAG_TURNED_OFF)
        return GCLOG_OK;
    bool simulated = simulated_collector(collector)->heap && !flag_sets(&flag, "UseParNewGC");
    if (collector != GCLOG_COLLECTOR_UNKNOWN && !simulated && flag.form == FLAG_TURNED_ON)
        return FAIL(error, GCLOG_EARGUMENT, "%s: only %s are simulated", text,
                    list_simulated_jvms(LIST_WITH_FLAGS).text);
    TRY(check_form(config, &flag, &facts, error));
    *modelled = simulated;
    if (simulated)
        return choose_collector(config, &flag, error);

    for (const struct modelled_flag *model = flags; model < flags + COUNT_OF(flags); model++) {
        if (!flag_sets(&flag, model->name))
            continue;
        *modelled = true;
        if (model->kind == SWITCH)
            *(bool *)((char *)config + model->offset) = flag.form == FLAG_TURNED_ON;
        else
            TRY(set_value(config, model, &flag, error));
    }
    return GCLOG_OK;
}
