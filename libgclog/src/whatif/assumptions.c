#include "whatif/assumptions.h"

#include "base/json_values.h"
#include "whatif/object_sizes.h"

#include <inttypes.h>
#include <stdarg.h>

/* A prediction that outlasts the log by less than this share is not worth a note. */
#define NOTABLE_SHARE 0.1

struct assumptions {
    json_t *list;
    bool complete;
};

__attribute__((format(printf, 3, 4))) static void note(struct assumptions *notes, const char *id,
                                                       const char *format, ...)
{
    va_list values;
    va_start(values, format);
    notes->complete &=
        append(notes->list, json_pack("{ss so}", "id", id, "text", json_vsprintf(format, values)));
    va_end(values);
}

static void note_part(struct assumptions *notes, const gclog_fit *fit)
{
    if (fit->run_count > 1)
        note(notes, "several-runs", "This is the most urgent of %zu runs; --run chooses another.",
             fit->run_count);
    if (fit->cut)
        note(notes, "cut-at-oom",
             "The log goes on after memory ran out. That part is left out; --from selects it.");
    if (fit->report.gap_count > 0)
        note(notes, "gaps", "The log has gaps. The replay fills them at the usual rates.");
    if (worse_area(&fit->memory)->pattern == PATTERN_FRAGMENTATION ||
        worse_area(&fit->memory)->pattern == PATTERN_OVERSIZED_REQUEST)
        note(notes, "failed-request",
             "Memory ran out on one large request, which is not replayed.");
    if (fit->survey.unexplained_count > 0)
        note(notes, "unexplained-full",
             "Full collections that name no cause and found the heap half empty are replayed as "
             "calls of System.gc().");
}

static void note_course(struct assumptions *notes, const gclog_fit *fit, int64_t duration_ns)
{
    const struct program_model *model = &fit->model;
    double growth = model->growth_per_s + model->humongous_growth_per_s;
    if (fit->memory.areas[AREA_METASPACE].verdict == VERDICT_RISING)
        note(notes, "metaspace-rising",
             "Metaspace is still rising, but the log does not confirm a leak, so it is taken to "
             "rise no further.");
    if ((double)duration_ns / NS_PER_S <= model->span_s * (1 + NOTABLE_SHARE))
        return;
    if (growth > 0)
        note(notes, "beyond-log",
             "Past the end of the log, the live set is taken to go on growing by %s an hour.",
             gclog_format_size(growth * 3600).text);
    else
        note(notes, "beyond-log", "Past the end of the log, the live set is taken to stay level%s.",
             fit->died ? ", though the program wanted more than it got" : "");
}

static void note_jvm(struct assumptions *notes, const gclog_fit *fit)
{
    const struct collector_fit *collector = fit->survey.collector;
    if (collector->stand_in_note)
        note(notes, "stand-in", "%s", collector->stand_in_note);
    if (fit->jvm.jdk != fit->jdk)
        note(notes, "jdk", "The log's JDK is %s; the policies of JDK %" PRId64 " are used.",
             gclog_known(fit->jvm.jdk) ? "not simulated" : "unknown", fit->jdk);
    if (fit->machine_source == MACHINE_ASSUMED)
        note(notes, "machine",
             "The log does not show how many CPUs the JVM had. Give them with --was "
             "-XX:ActiveProcessorCount=N.");
    if (fit->max_heap_assumed)
        note(notes, "max-heap",
             "The log does not show -Xmx. The most that was committed is "
             "taken; --max-heap gives it.");
    if (fit->usual_heap_bytes > 0)
        note(
            notes, "initial-heap",
            "The heap changed its size. The replay starts at the usual one, which stands as -Xms.");
    if (fit->pause_goal_assumed)
        note(notes, "pause-goal",
             "A log does not show -XX:MaxGCPauseMillis. The value that best gives its young "
             "generation is taken; --was gives the real one.");
    else if (collector->find_hidden_flags && !fit->survey.has_command_line)
        note(notes, "hidden-flags",
             "A log does not show flags such as -XX:MaxGCPauseMillis. If the "
             "JVM had any, give each with --was.");
}

static void note_lives(struct assumptions *notes, const gclog_fit *fit)
{
    const struct program_model *model = &fit->model;
    if (model->oldest_age > 0)
        note(notes, "oldest-age", "The log shows survival up to age %d (%s), and none beyond.",
             model->oldest_age, gclog_format_time(model->tenure_s).text);
    else if (fit->survey.collector->survivor_life > 0)
        note(notes, "no-ages",
             "What dies in the young generation is taken to outlive %g collections.",
             fit->survey.collector->survivor_life);
    else if (fit->survey.collector->logs_no_ages)
        note(notes, "no-ages",
             "%s logs no survival by age, so what a larger young generation "
             "would keep from being promoted is uncertain.",
             simulated_collector(fit->jvm.collector)->name);
    else
        note(notes, "no-ages",
             "The log shows no survival by age, so what a larger young generation "
             "would keep from being promoted is uncertain; %s adds it.",
             fit->jvm.format == GCLOG_FORMAT_UNIFIED ? "-Xlog:gc+age=trace"
                                                     : "-XX:+PrintTenuringDistribution");
    if (model->life_source != LIFE_NONE)
        note(notes, "medium-life", "What dies in the old generation is given a life of %s, %s.",
             gclog_format_time(model->medium_life_s).text,
             model->life_source == LIFE_START_UP ? "from how the heap first filled"
                                                 : "a guess, as the log starts after the launch");
    if (fit->floor.tested.count == 0)
        note(notes, "untested",
             "The old generation was never collected, so all that is in it is taken to be alive. "
             "A smaller heap may do better than predicted.");
}

static void note_costs(struct assumptions *notes, const gclog_fit *fit,
                       const gclog_heap_config *changed)
{
    if (fit->survey.full_cost.count == 0 && !is_concurrent(changed->collector))
        note(notes, "full-cost",
             "The log has no full collection, so the cost of one is inferred from its young "
             "collections.");
    if (changed->collector != fit->simulated)
        note(notes, "other-collector",
             "The cost of a pause is carried over from another collector.");
    if (is_concurrent(changed->collector) != is_concurrent(fit->simulated))
        note(notes, "concurrent-cpu",
             "Throughput counts only pauses, and not the CPU time that ZGC takes while the program "
             "runs. It does not tell under which collector the program gets more done.");
    if (object_size_factor(fit, changed) != 1)
        note(notes, "object-size",
             "References take %d bytes in the new JVM, so objects are taken to be %.2g times as "
             "large as in the log.",
             changed->compressed_references ? 4 : 8, object_size_factor(fit, changed));
    if (fit_of(changed->collector)->has_humongous && !fit->survey.shows_humongous)
        note(notes, "no-humongous",
             "The log does not show which objects %s treats as humongous; none is assumed.",
             simulated_collector(changed->collector)->name);
    else if (fit->model.humongous_per_s + fit->model.humongous_growth_per_s > 0 &&
             fit->report.humongous.sizes.count == 0)
        note(notes, "humongous-size",
             "The log does not show the sizes of humongous objects; %s is "
             "assumed. -Xlog:gc+humongous=debug adds them.",
             gclog_format_size(fit->model.humongous_size).text);
}

static gclog_collector default_collector(int64_t jdk)
{
    gclog_heap_config config;
    gclog_heap_config_init(&config, jdk);
    gclog_heap_config_resolve(&config, NULL);
    return config.collector;
}

/* Whether the log's collector would still be there, if its command line were kept. */
static void note_other_jdk(struct assumptions *notes, const struct experiment *prediction)
{
    const gclog_fit *fit = prediction->fit;
    int64_t jdk = prediction->config.jdk;
    gclog_collector kept = prediction->config.collector;
    struct jvm_flag collector = flag_read(collector_flag(fit->jvm.collector));
    if (uses_stand_in(fit, &prediction->change) && is_refused(&collector, jdk))
        note(notes, "removed-collector",
             "JDK %" PRId64 " has no %s, but this prediction still assumes it. Name the collector "
             "to move to, such as -XX:+UseG1GC.",
             jdk, simulated_collector(fit->jvm.collector)->name);
    else if (kept == fit->jvm.collector && kept == default_collector(fit->jdk) &&
             kept != default_collector(jdk) && names_no_collector(fit, &prediction->change))
        note(notes, "default-collector",
             "This prediction keeps %s, the default of JDK %" PRId64 ". If your flags name no "
             "collector, JDK %" PRId64 " takes %s: add %s to predict that.",
             simulated_collector(kept)->name, fit->jdk, jdk,
             simulated_collector(default_collector(jdk))->name,
             collector_flag(default_collector(jdk)));
}

/* A larger heap looks best when it only puts its longest pauses off until after the end. */
static void note_old_garbage(struct assumptions *notes, const struct experiment *prediction)
{
    const struct replay_outcome *outcome = &prediction->outcome;
    if (prediction->fit->model.life_source != LIFE_NONE && outcome->promoted_bytes > 0 &&
        outcome->counts.full + outcome->counts.cycles == 0 && isnan(outcome->oom_s) &&
        !outcome->stopped)
        note(notes, "old-collection-later",
             "Garbage piles up in the old generation, but is not collected within this time. A "
             "longer --duration shows the pauses that come when it is.");
}

static void note_metaspace_leak(struct assumptions *notes, const struct experiment *prediction)
{
    if (is_confirmed_leak(&prediction->fit->memory.areas[AREA_METASPACE]) &&
        isnan(prediction->outcome.oom_s))
        note(notes, "metaspace-leak",
             "Metaspace leaks, which no heap size or collector cures. `gclog oom` tells more.");
}

static void note_other_memory(struct assumptions *notes, const gclog_fit *fit)
{
    if (fit->report.memory.direct_refusals.count + fit->report.symptoms[SYMPTOM_OTHER_OOM].count >
        0)
        note(notes, "other-memory",
             "In the log, memory ran out outside the heap, as for direct buffers or threads. That "
             "is not simulated, and may happen again. `gclog report` tells more.");
}

static void note_memory(struct assumptions *notes, const struct experiment *prediction)
{
    struct flag_list flags;
    if (!gclog_known(prediction->fit->jvm.memory_bytes) &&
        fit_flags(&flags, prediction->fit, &prediction->change, NULL) == GCLOG_OK &&
        !flags_have(&flags, "-Xmx") && !flags_have(&flags, "-XX:MaxRAM"))
        note(notes, "machine-memory",
             "The log does not show the machine's memory, so the heap is a share of an assumed %s. "
             "Give the real size with -XX:MaxRAM=SIZE.",
             gclog_format_size((double)prediction->config.memory_bytes).text);
}

json_t *json_notes(const struct experiment *prediction)
{
    const gclog_fit *fit = prediction->fit;
    struct assumptions notes = {json_array(), true};
    note_part(&notes, fit);
    note_course(&notes, fit, prediction->duration_ns);
    note_lives(&notes, fit);
    note_jvm(&notes, fit);
    note_costs(&notes, fit, &prediction->config);
    note_other_jdk(&notes, prediction);
    note_old_garbage(&notes, prediction);
    note_metaspace_leak(&notes, prediction);
    note_other_memory(&notes, fit);
    note_memory(&notes, prediction);
    return json_if(notes.complete, notes.list);
}
