/* Findings about how long the application stood still, and why. */
#include "analyze/findings/rule.h"

#define LONG_PAUSE_MS 1000
#define LONG_PAUSE_OF_LOW_LATENCY_MS 100 /* For ZGC and Shenandoah. */
#define CRITICAL_PAUSE_MS 30000
#define LOW_THROUGHPUT_PERCENT 90
#define CRITICAL_THROUGHPUT_PERCENT 50
#define FEWEST_PAUSES 10 /* For a throughput to mean anything. */
#define MINUTE_S 60
#define NOTICEABLE_LOSS_MS 100
#define SERIOUS_LOSS_MS 500
#define SERIOUS_LOSS_SHARE 0.1 /* Of all pause time. */

static void advise_on_pause(struct finding *finding, const struct facts *facts, const json_t *worst)
{
    gclog_collector collector = facts->jvm->collector;
    bool full = text_is(worst, "kind", "full") || text_is(worst, "kind", "degenerated");
    if (number_in(worst, "cpu_ms") < number_in(worst, "duration_ms") / 2)
        tell(&finding->advice,
             "It used only %s of CPU, so look at the machine before the collector.",
             ms_in(worst, "cpu_ms").text);
    else if (full && (collector == GCLOG_SERIAL || collector == GCLOG_PARALLEL) &&
             !heap_is_the_cause(facts))
        tell(&finding->advice, "A full collection takes as long as the live set is large; "
                               "-XX:+UseG1GC does most of that work without a pause.");
    else if (full)
        tell(&finding->advice, "Remove the cause of such collections, rather than tune them.");
    else if (collector == GCLOG_CMS && text_is(worst, "kind", "remark"))
        tell(&finding->advice, "Try -XX:+CMSScavengeBeforeRemark and -XX:+ParallelRefProcEnabled.");
    else if (collector == GCLOG_G1 && text_is(worst, "kind", "remark"))
        tell(&finding->advice, "Remark grows with references and class unloading; %s shows which.",
             log_flag(facts, "-Xlog:gc+phases=debug", "-XX:+PrintReferenceGC"));
    else if (collector == GCLOG_G1)
        tell(&finding->advice, "`gclog pauses` shows which phase takes the time. If it is copying, "
                               "lower -XX:MaxGCPauseMillis, and drop -Xmn if it is set.");
    else
        tell(&finding->advice, "`gclog pauses` shows whether it is the exception or the rule.");
}

static enum severity long_pause(struct finding *finding, const struct facts *facts)
{
    const json_t *worst = json_array_get(json_object_get(facts->pauses, "worst"), 0);
    gclog_collector collector = facts->jvm->collector;
    bool low_latency = collector == GCLOG_ZGC || collector == GCLOG_SHENANDOAH;
    double duration_ms = number_in(worst, "duration_ms");
    if (!(duration_ms >= (low_latency ? LONG_PAUSE_OF_LOW_LATENCY_MS : LONG_PAUSE_MS)))
        return NO_FINDING;
    const char *cause = text_in(worst, "cause");
    tell(&finding->title, "A pause of %s", ms_in(worst, "duration_ms").text);
    tell(&finding->evidence, "Its kind is %s%s%s. The 99th percentile is %s.",
         text_in(worst, "kind"), cause ? ", its cause " : "", cause ? cause : "",
         ms_in(facts->pauses, "p99_ms").text);
    finding->where = worst;
    advise_on_pause(finding, facts, worst);
    return duration_ms >= CRITICAL_PAUSE_MS ? CRITICAL : WARNING;
}

static const json_t *worst_minute(const struct facts *facts)
{
    size_t i;
    const json_t *window;
    json_array_foreach(json_object_get(facts->pauses, "worst_windows"), i,
                       window) if (number_in(window, "length_s") == MINUTE_S) return window;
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
        tell(&finding->advice, "This follows from the full heap: mend that first.");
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
