/* Findings about how long the application stood still, and why. */
#include "analyze/cause.h"
#include "analyze/findings/rule.h"
#include "base/common.h"

#define CRITICAL_PAUSE_MS 30000
/* Even a single thread compacts faster than this, if the heap is in memory. */
#define SLOWEST_MS_PER_GIB 60000
#define LOW_THROUGHPUT_PERCENT 90
#define CRITICAL_THROUGHPUT_PERCENT 50
#define FEWEST_PAUSES 10 /* For a throughput to mean anything. */
#define MINUTE_S 60
#define NOTICEABLE_LOSS_MS 100
#define SERIOUS_LOSS_MS 500
#define SERIOUS_LOSS_SHARE 0.1 /* Of all pause time. */

/* False if nothing points away from the collector. */
static bool blame_the_machine(struct finding *finding, const json_t *worst)
{
    double duration_ms = number_in(worst, "duration_ms");
    double user_ms = number_in(worst, "user_ms"), sys_ms = number_in(worst, "sys_ms");
    double heap_gib = number_in(worst, "heap_before_bytes") / GIB;
    if (user_ms + sys_ms < duration_ms / 2)
        tell(&finding->advice, "It used only %s of CPU: look at the machine, not the collector.",
             gclog_format_time((user_ms + sys_ms) / 1000).text);
    else if (sys_ms > user_ms)
        tell(&finding->advice, "Most of its CPU time was the kernel's: look at the machine first.");
    else if (isnan(user_ms) && duration_ms >= CRITICAL_PAUSE_MS &&
             duration_ms > SLOWEST_MS_PER_GIB * heap_gib)
        tell(&finding->advice,
             "That is far too long for %s: look for swapping or a suspended machine.",
             size_in(worst, "heap_before_bytes").text);
    else
        return false;
    return true;
}

static const char *advice_on_full_pause(const struct facts *facts, const json_t *worst)
{
    enum cause_class class = cause_class_of(&(struct cause_cache){0}, text_in(worst, "cause"));
    if (class == CAUSE_EXPLICIT || class == CAUSE_DIAGNOSTIC)
        return "It was asked for, so no tuning of the heap will prevent it.";
    if (heap_is_the_cause(facts))
        return FOLLOWS_FROM_THE_HEAP;
    if (avoids_full_collections(facts->jvm))
        return "Such pauses cannot be made short, only prevented.";
    return "A full collection takes as long as the live set is large; -XX:+UseG1GC does most of "
           "that work without a pause.";
}

static const char *advice_on_pause(const struct facts *facts, const json_t *worst)
{
    gclog_collector collector = facts->jvm->collector;
    if (text_is(worst, "kind", "full") || text_is(worst, "kind", "degenerated"))
        return advice_on_full_pause(facts, worst);
    if (collector == GCLOG_CMS && text_is(worst, "kind", "remark"))
        return "Try -XX:+CMSScavengeBeforeRemark and -XX:+ParallelRefProcEnabled.";
    if (collector == GCLOG_G1 && text_is(worst, "kind", "remark"))
        return log_flag(
            facts,
            "Remark grows with references and class unloading; -Xlog:gc+phases=debug shows which.",
            "Remark grows with references; try -XX:+ParallelRefProcEnabled.");
    if (collector == GCLOG_G1)
        return "`gclog pauses` shows which phase takes the time. If it is copying, lower "
               "-XX:MaxGCPauseMillis, and drop -Xmn if it is set.";
    if (text_is(worst, "kind", "young"))
        return "A young pause grows with what survives it (see `gclog promotion`); a smaller -Xmn "
               "bounds that.";
    return "`gclog pauses` shows when such pauses happen.";
}

static enum severity long_pause(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "long_pause");
    const json_t *worst = json_array_get(json_object_get(facts->pauses, "worst"), 0);
    if (!tally)
        return NO_FINDING;
    double count = number_in(tally, "count");
    const char *cause = text_in(worst, "cause");
    if (count == 1)
        tell(&finding->title, "A pause of %s", ms_in(worst, "duration_ms").text);
    else
        tell(&finding->title, "%.0f long pauses, of up to %s", count,
             ms_in(worst, "duration_ms").text);
    tell(&finding->evidence, "The longest is of the kind %s%s%s. The median pause is %s.",
         text_in(worst, "kind"), cause ? ", for " : "", cause ? cause : "",
         ms_in(facts->pauses, "p50_ms").text);
    finding->where = worst;
    if (!blame_the_machine(finding, worst))
        tell(&finding->advice, "%s", advice_on_pause(facts, worst));
    return number_in(worst, "duration_ms") >= CRITICAL_PAUSE_MS ? CRITICAL : WARNING;
}

static const json_t *worst_minute(const struct facts *facts)
{
    size_t i;
    const json_t *window;
    json_array_foreach (json_object_get(facts->pauses, "worst_windows"), i, window)
        if (number_in(window, "length_s") == MINUTE_S)
            return window;
    return NULL;
}

static enum severity low_throughput(struct finding *finding, const struct facts *facts)
{
    const json_t *minute = worst_minute(facts);
    double overall = number_in(facts->pauses, "throughput_percent");
    double at_worst = number_in(minute, "throughput_percent");
    bool low = overall < LOW_THROUGHPUT_PERCENT;
    if (!(low || at_worst < CRITICAL_THROUGHPUT_PERCENT) ||
        number_in(facts->pauses, "count") < FEWEST_PAUSES)
        return NO_FINDING;
    if (low)
        tell(&finding->title, "Pauses take %.0f%% of the time", 100 - overall);
    else
        tell(&finding->title, "Pauses took %.0f%% of the worst minute", 100 - at_worst);
    tell(&finding->evidence, "The application was paused for %s of %s.",
         ms_in(facts->pauses, "total_ms").text,
         gclog_format_time(number_in(facts->run, "covered_s")).text);
    if (minute)
        tell(&finding->evidence, "In the worst minute it ran for %s.",
             gclog_format_time(MINUTE_S * at_worst / 100).text);
    finding->where = minute ? minute : json_array_get(json_object_get(facts->pauses, "worst"), 0);
    if (heap_is_the_cause(facts))
        tell(&finding->advice, FOLLOWS_FROM_THE_HEAP);
    else if (low && number_in(symptom(facts, "explicit_gc"), "total_ms") >
                        number_in(facts->pauses, "total_ms") / 2)
        tell(&finding->advice, "Most of that is for System.gc().");
    else if (low)
        tell(&finding->advice, "Collect less often: raise -Xmx and -Xms, or allocate less.");
    else
        tell(&finding->advice, "Look at that stretch with `gclog pauses --from %.0fs --to %.0fs`.",
             fmax(floor(number_in(minute, "time_s")), 0),
             ceil(number_in(minute, "time_s")) + MINUTE_S);
    return overall < CRITICAL_THROUGHPUT_PERCENT ? CRITICAL : WARNING;
}

static enum severity severity_of_loss(const struct facts *facts, const json_t *tally)
{
    double total_ms = number_in(tally, "total_ms");
    bool large_share = total_ms >= SERIOUS_LOSS_SHARE * number_in(facts->pauses, "total_ms");
    if (number_in(tally, "max_ms") >= SERIOUS_LOSS_MS ||
        (large_share && total_ms >= SERIOUS_LOSS_MS))
        return WARNING;
    return number_in(tally, "max_ms") >= NOTICEABLE_LOSS_MS ? INFO : NO_FINDING;
}

static enum severity cpu_starved(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "cpu_starved");
    if (!tally)
        return NO_FINDING;
    tell(&finding->title, "The collector waited for the machine");
    tell(&finding->evidence,
         "In %s, real time was well above user + sys: by %s in all, and %s at most.",
         counted(number_in(tally, "count"), "pause").text, ms_in(tally, "total_ms").text,
         ms_in(tally, "max_ms").text);
    finding->where = json_object_get(tally, "worst");
    tell(&finding->advice,
         "Look for a CPU quota, busy neighbours, swapping, or a slow disk under "
         "the log%s. -XX:+PerfDisableSharedMem avoids another write to disk.",
         facts->jvm->jdk >= 17 ? " (-Xlog:async)" : "");
    return severity_of_loss(facts, tally);
}

static enum severity kernel_time(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "kernel_time");
    if (!tally)
        return NO_FINDING;
    tell(&finding->title, "Pauses spent more time in the kernel than in the collector");
    cite(finding, tally, "such pause");
    tell(&finding->advice,
         "Look for swapping or the compaction of transparent huge pages. -Xms equal "
         "to -Xmx with -XX:+AlwaysPreTouch moves page faults to the start.");
    return severity_of_loss(facts, tally);
}

static enum severity slow_safepoint(struct finding *finding, const struct facts *facts)
{
    const json_t *reach = json_object_get(json_object_get(facts->run, "safepoints"), "reach");
    double max_ms = number_in(reach, "max_ms");
    if (!(max_ms >= NOTICEABLE_LOSS_MS))
        return NO_FINDING;
    tell(&finding->title, "Threads took %s to stop for a safepoint", ms_in(reach, "max_ms").text);
    tell(&finding->evidence,
         "The others wait meanwhile, and no pause time includes it: %s over %s.",
         ms_in(reach, "total_ms").text, counted(number_in(reach, "count"), "safepoint").text);
    finding->where = json_object_get(reach, "worst");
    tell(&finding->advice,
         "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=%d names the late thread.",
         NOTICEABLE_LOSS_MS);
    return max_ms >= SERIOUS_LOSS_MS ? WARNING : INFO;
}

static enum severity long_safepoint(struct finding *finding, const struct facts *facts)
{
    const json_t *safepoints = json_object_get(facts->run, "safepoints");
    const char *operation = text_in(safepoints, "worst_operation");
    /* One safepoint may hold several pauses, such as a young one and two full ones. */
    double explained_ms = 3 * fmax(number_in(facts->pauses, "max_ms"), 0) +
                          fmax(number_in(json_object_get(safepoints, "reach"), "max_ms"), 0);
    double max_ms = number_in(safepoints, "max_ms");
    if (!(max_ms >= explained_ms + LONG_PAUSE_MS) || isnan(number_in(facts->pauses, "count")))
        return NO_FINDING;
    tell(&finding->title, "The application stood still for %s outside any collection",
         ms_in(safepoints, "max_ms").text);
    tell(&finding->evidence, "No pause explains that safepoint%s%s.", operation ? ", for " : "",
         operation ? operation : "");
    finding->where = json_object_get(safepoints, "worst");
    if (!operation)
        tell(&finding->advice, "%s names the operation.",
             log_flag(facts, "-Xlog:safepoint", "-XX:+PrintSafepointStatistics"));
    tell(&finding->advice, "Heap dumps, thread dumps, agents and a blocked log file are the usual "
                           "causes.");
    return WARNING;
}

const struct finding_rule latency_findings[] = {
    {"low-throughput", low_throughput},
    {"long-pause", long_pause},
    {"cpu-starved", cpu_starved},
    {"kernel-time", kernel_time},
    {"slow-safepoint", slow_safepoint},
    {"long-safepoint", long_safepoint},
    {0},
};
