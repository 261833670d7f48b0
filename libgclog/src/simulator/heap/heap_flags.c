/* The flags of a java command line, to a heap's configuration. */
#include "base/ascii.h"
#include "simulator/heap/flag_names.h"
#include "simulator/heap/heap.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum flag_kind {
    SWITCH,
    NUMBER,
    PERCENTAGE
};

struct flag {
    const char *name;
    enum flag_kind kind;
    size_t offset;
    int64_t least, most;
};

#define AT(field) offsetof(gclog_heap_config, field)
#define LARGEST (INT64_C(1) << 50)

static const struct flag flags[] = {
    {"ActiveProcessorCount", NUMBER, AT(cpus), 1, 4096},
    {"MaxRAM", NUMBER, AT(memory_bytes), 1, LARGEST},
    {"MaxRAMPercentage", PERCENTAGE, AT(max_ram_percent), 0, 100},
    {"InitialRAMPercentage", PERCENTAGE, AT(initial_ram_percent), 0, 100},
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
    {"G1UseAdaptiveIHOP", SWITCH, AT(adaptive_ihop), 0, 0},
    {"G1EagerReclaimHumongousObjects", SWITCH, AT(eager_reclaim), 0, 0},
    {"DisableExplicitGC", SWITCH, AT(explicit_gc_disabled), 0, 0},
    {"ExplicitGCInvokesConcurrent", SWITCH, AT(explicit_gc_concurrent), 0, 0},
    {"UseCompressedOops", SWITCH, AT(compressed_references), 0, 0},
    {"UseCompactObjectHeaders", SWITCH, AT(compact_headers), 0, 0},
    {"UnlockExperimentalVMOptions", SWITCH, AT(experimental_unlocked), 0, 0},
    {"UnlockDiagnosticVMOptions", SWITCH, AT(diagnostic_unlocked), 0, 0},
    {"IgnoreUnrecognizedVMOptions", SWITCH, AT(unrecognized_ignored), 0, 0},
};

/* A whole number with an optional k, m, g or t. The JVM takes no fraction and no "mb". */
static bool parse_number(int64_t *number, const char *text)
{
    size_t digits = strspn(text, "0123456789");
    const char *suffix = text + digits;
    bool well_formed = digits > 0 && (!*suffix || (strchr("kmgt", tolower(*suffix)) && !suffix[1]));
    return well_formed && gclog_parse_size(number, text);
}

static bool parse_percentage(double *percent, const char *text)
{
    int64_t billionths;
    if (text[strspn(text, "0123456789.")] || !gclog_parse_time(&billionths, text))
        return false;
    *percent = (double)billionths / NS_PER_S;
    return true;
}

static gclog_status set_value(gclog_heap_config *config, const struct flag *flag, const char *text,
                              const char *typed, gclog_error *error)
{
    int64_t number = 0;
    double percent = 0;
    if (flag->kind == NUMBER ? !parse_number(&number, text) : !parse_percentage(&percent, text))
        return FAIL(error, GCLOG_EARGUMENT, "%s: the JVM wants %s", typed,
                    flag->kind == NUMBER ? "a whole number, with k, m, g or t if you like"
                                         : "a percentage");
    if (number < flag->least || number > flag->most || percent > (double)flag->most)
        return FAIL(error, GCLOG_EARGUMENT, "%s is outside the allowed range, %lld to %lld", typed,
                    (long long)flag->least, (long long)flag->most);
    void *field = (char *)config + flag->offset;
    if (flag->kind == NUMBER)
        *(int64_t *)field = number;
    else
        *(double *)field = percent;
    return GCLOG_OK;
}

static const struct flag *flag_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(flags[i].name, name) == 0)
            return &flags[i];
    return NULL;
}

static bool is_one_of(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static gclog_status choose_collector(gclog_heap_config *config, gclog_collector collector, bool on,
                                     const char *typed, gclog_error *error)
{
    if (on && config->collector != GCLOG_COLLECTOR_UNKNOWN && config->collector != collector)
        return FAIL(error, GCLOG_EARGUMENT, "%s: multiple garbage collectors selected", typed);
    if (on)
        config->collector = collector;
    else if (config->collector == collector)
        config->collector = GCLOG_COLLECTOR_UNKNOWN;
    return GCLOG_OK;
}

static gclog_status check_known(const gclog_heap_config *config, const char *name, bool is_switch,
                                const char *typed, gclog_error *error)
{
    struct flag_facts facts = flag_facts_of(name, config->jdk);
    if (!facts.known)
        return FAIL(error, GCLOG_EARGUMENT, "%s: JDK %lld has no such option", typed,
                    (long long)config->jdk);
    if (facts.obsolete)
        return GCLOG_OK;
    if (facts.is_switch != is_switch)
        return FAIL(error, GCLOG_EARGUMENT,
                    is_switch ? "%s: write -XX:%s=VALUE" : "%s: write -XX:+%s, or - to turn it off",
                    typed, name);
    if (facts.experimental && !config->experimental_unlocked)
        return FAIL(error, GCLOG_EARGUMENT, "%s must follow -XX:+UnlockExperimentalVMOptions",
                    typed);
    if (facts.diagnostic && !config->diagnostic_unlocked)
        return FAIL(error, GCLOG_EARGUMENT, "%s must follow -XX:+UnlockDiagnosticVMOptions", typed);
    return GCLOG_OK;
}

static gclog_status apply_xx(gclog_heap_config *config, const char *typed, bool *modelled,
                             gclog_error *error)
{
    static const char *const other_collectors[] = {"UseParallelGC", "UseZGC", "UseShenandoahGC",
                                                   "UseEpsilonGC"};
    const char *text = typed + strlen("-XX:");
    bool on = *text == '+', is_switch = on || *text == '-';
    char name[96];
    text += is_switch;
    size_t length = is_switch ? strlen(text) : strcspn(text, "=");
    snprintf(name, sizeof name, "%.*s", (int)min_i64((int64_t)length, sizeof name - 1), text);
    if (on && is_one_of(name, other_collectors, COUNT_OF(other_collectors)))
        return FAIL(error, GCLOG_EARGUMENT,
                    "%s: only Serial (-XX:+UseSerialGC) and G1 (-XX:+UseG1GC) are simulated",
                    typed);
    if (config->unrecognized_ignored && !flag_facts_of(name, config->jdk).known) {
        *modelled = false;
        return GCLOG_OK;
    }
    TRY(check_known(config, name, is_switch, typed, error));
    if (!is_switch && !text[length])
        return FAIL(error, GCLOG_EARGUMENT, "%s needs a value", typed);
    if (strcmp(name, "UseSerialGC") == 0 || strcmp(name, "UseG1GC") == 0)
        return choose_collector(config, name[3] == 'G' ? GCLOG_G1 : GCLOG_SERIAL, on, typed, error);

    const struct flag *flag = flag_named(name);
    if (!flag || (flag->kind == SWITCH) != is_switch)
        *modelled = false;
    else if (is_switch)
        *(bool *)((char *)config + flag->offset) = on;
    else
        return set_value(config, flag, text + length + 1, typed, error);
    return GCLOG_OK;
}

gclog_status gclog_heap_config_apply(gclog_heap_config *config, const char *flag, bool *modelled,
                                     gclog_error *error)
{
    static const struct {
        const char *prefix;
        const char *stands_for[2];
    } short_forms[] = {
        {"-Xmx", {"MaxHeapSize", "MaxHeapSize"}},
        {"-Xms", {"MinHeapSize", "InitialHeapSize"}},
        {"-Xmn", {"NewSize", "MaxNewSize"}},
    };
    *modelled = true;
    for (size_t i = 0; i < COUNT_OF(short_forms); i++) {
        size_t length = strlen(short_forms[i].prefix);
        if (strncmp(flag, short_forms[i].prefix, length) != 0)
            continue;
        TRY(set_value(config, flag_named(short_forms[i].stands_for[0]), flag + length, flag,
                      error));
        return set_value(config, flag_named(short_forms[i].stands_for[1]), flag + length, flag,
                         error);
    }
    if (has_prefix(flag, "-XX:"))
        return apply_xx(config, flag, modelled, error);
    if (strcmp(flag, "-Xshare:off") == 0) {
        config->archived_objects = false;
        return GCLOG_OK;
    }
    if (!is_launcher_option(flag))
        return FAIL(error, GCLOG_EARGUMENT, "%s: the JVM has no such option", flag);
    *modelled = false;
    return GCLOG_OK;
}
