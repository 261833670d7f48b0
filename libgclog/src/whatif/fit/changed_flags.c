/* The JVM of a log with other flags, or on another JDK. */
#include "base/common.h"
#include "whatif/fit/fit.h"

/* A heap of a fixed size keeps one under another -Xmx, and no other size stands in the way. */
static void follow_max_heap(struct flag_list *flags, const gclog_heap_config *was,
                            const gclog_heap_config *asked)
{
    int64_t most = asked->heap_max_bytes, initial = asked->heap_initial_bytes;
    if (most > 0 && initial == 0 && was->heap_initial_bytes > 0 &&
        (was->heap_initial_bytes == was->heap_max_bytes || was->heap_initial_bytes > most))
        flags_set(flags, "-Xms%s", flag_size(most).text);
    if (most > 0 && was->soft_max_bytes > most)
        flags_drop(flags, "-XX:SoftMaxHeapSize");
    if (most == 0 && initial > was->heap_max_bytes)
        flags_set(flags, "-Xmx%s", flag_size(initial).text);
}

static void drop_young_size(struct flag_list *flags)
{
    flags_drop(flags, "-Xmn");
    flags_drop(flags, "-XX:NewSize");
    flags_drop(flags, "-XX:MaxNewSize");
}

static void drop_own_flags(struct flag_list *flags, const gclog_fit *fit)
{
    const char *pattern = fit->survey.collector->own_flags;
    for (size_t i = flags->count; pattern && i-- > 0;) {
        struct flag_text text = flags->flags[i];
        struct jvm_flag flag = flag_read(text.text);
        if (flag_matches(&flag, pattern))
            flags_drop(flags, text.text);
    }
    if (fit->pause_goal_assumed)
        flags_drop(flags, "-XX:MaxGCPauseMillis");
}

gclog_status change_flags(struct flag_list *flags, const gclog_fit *fit, gclog_flags given,
                          int64_t jdk, gclog_error *error)
{
    struct flag_list changes = {0};
    gclog_heap_config was, asked, usual;
    TRY(flags_take(&changes, given, jdk, error));
    TRY(flags_apply(&asked, &changes, jdk, error));
    TRY(flags_apply(&was, flags, fit->jdk, error));
    gclog_heap_config_init(&usual, jdk);
    follow_max_heap(flags, &was, &asked);
    if (asked.heap_max_bytes > 0 && fit->young_share > 0)
        flags_set(flags, "-Xmn%s",
                  flag_size(in_round_size(fit->young_share * (double)asked.heap_max_bytes)).text);
    if (asked.max_ram_percent != usual.max_ram_percent && asked.heap_max_bytes == 0) {
        flags_drop(flags, "-Xmx");
        flags_drop(flags, "-Xms");
    }
    if (asked.new_ratio > 0 || (asked.young_initial_bytes > 0 && asked.young_max_bytes > 0))
        drop_young_size(flags);
    /* These shaped a stand-in. They are no flags of a JVM that really uses that collector. */
    if (asked.collector != GCLOG_COLLECTOR_UNKNOWN && fit->simulated != fit->jvm.collector) {
        drop_young_size(flags);
        flags_drop(flags, "-XX:SurvivorRatio");
        flags_drop(flags, "-XX:MaxTenuringThreshold");
    }
    if (asked.collector != GCLOG_COLLECTOR_UNKNOWN && asked.collector != fit->jvm.collector)
        drop_own_flags(flags, fit);
    for (size_t i = 0; i < changes.count; i++)
        flags_set(flags, "%s", changes.flags[i].text);
    return GCLOG_OK;
}

/* As long as the collector and -Xms are those of the log, the heap settles as it did there. */
static gclog_status start_at_usual_size(struct flag_list *flags, const gclog_fit *fit, int64_t jdk,
                                        gclog_error *error)
{
    gclog_heap_config was, now;
    TRY(flags_apply(&was, &fit->flags, fit->jdk, error));
    TRY(flags_apply(&now, flags, jdk, error));
    if (now.collector == was.collector && now.heap_initial_bytes == was.heap_initial_bytes &&
        now.heap_max_bytes > 0)
        flags_set(flags, "-Xms%s",
                  flag_size(min_i64(fit->usual_heap_bytes, now.heap_max_bytes)).text);
    return GCLOG_OK;
}

/* The answer names them. */
static void drop_refused(struct flag_list *flags, int64_t jdk)
{
    for (size_t i = flags->count; i-- > 0;) {
        struct flag_text text = flags->flags[i];
        struct jvm_flag flag = flag_read(text.text);
        if (is_refused(&flag, jdk) && flag_collector(&flag) == GCLOG_COLLECTOR_UNKNOWN)
            flags_drop(flags, text.text);
    }
}

gclog_status fit_flags(struct flag_list *flags, const gclog_fit *fit, const gclog_change *change,
                       gclog_error *error)
{
    *flags = fit->flags;
    int64_t jdk = jdk_after(fit, change);
    drop_refused(flags, jdk);
    if (change)
        TRY(change_flags(flags, fit, change->flags, jdk, error));
    return fit->usual_heap_bytes > 0 ? start_at_usual_size(flags, fit, jdk, error) : GCLOG_OK;
}

bool names_no_collector(const gclog_fit *fit, const gclog_change *change)
{
    struct flag_list list = {0};
    gclog_heap_config asked;
    return !change || flags_take(&list, change->flags, jdk_after(fit, change), NULL) != GCLOG_OK ||
           flags_apply(&asked, &list, jdk_after(fit, change), NULL) != GCLOG_OK ||
           asked.collector == GCLOG_COLLECTOR_UNKNOWN;
}

bool uses_stand_in(const gclog_fit *fit, const gclog_change *change)
{
    return fit->simulated != fit->jvm.collector && names_no_collector(fit, change);
}

gclog_status gclog_fit_config(gclog_heap_config *config, const gclog_fit *fit,
                              const gclog_change *change, gclog_error *error)
{
    struct flag_list flags;
    TRY(fit_flags(&flags, fit, change, error));
    TRY(flags_apply(config, &flags, jdk_after(fit, change), error));
    gclog_heap_config usual;
    gclog_heap_config_init(&usual, fit->jdk);
    if (config->memory_bytes == usual.memory_bytes && fit->jvm.memory_bytes > 0)
        config->memory_bytes = fit->jvm.memory_bytes;
    config->seed = 1;
    TRY(gclog_heap_config_resolve(config, error));
    set_costs(config, fit, uses_stand_in(fit, change));
    return GCLOG_OK;
}
