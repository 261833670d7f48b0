/* Findings about how long the application stood still, and why. */
#include "analyze/findings/finding_rule.h"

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
static bool blame_the_machine(struct finding *finding, const struct long_pause *worst)
{
    const gclog_pause *pause = &worst->pause;
    double duration_ms = (double)pause->duration_ns / NS_PER_MS;
    double user_ms = known_or_nan(pause->user_ns) / NS_PER_MS;
    double sys_ms = known_or_nan(pause->sys_ns) / NS_PER_MS;
    double heap_gib = known_or_nan(pause->heap.before) / GIB;
    if (user_ms + sys_ms < duration_ms / 2)
        tell(&finding->advice, "It used only %s of CPU: look at the machine, not the collector.",
             gclog_format_time((user_ms + sys_ms) / 1000).text);
    else if (sys_ms > user_ms)
        tell(&finding->advice, "Most of its CPU time was the kernel's: look at the machine first.");
    else if (isnan(user_ms) && duration_ms >= CRITICAL_PAUSE_MS &&
             duration_ms > SLOWEST_MS_PER_GIB * heap_gib)
        tell(&finding->advice,
             "That is far too long for %s: look for swapping or a suspended machine.",
             SIZE(pause->heap.before));
    else
        return false;
    return true;
}

static void advise_on_pause(struct finding *finding, const struct summary *run,
                            const struct long_pause *worst)
{
    gclog_pause_kind kind = worst->pause.kind;
    if (kind == GCLOG_PAUSE_YOUNG)
        advise(finding, run, ADVICE_SHORTER_YOUNG);
    else if (kind == GCLOG_PAUSE_REMARK)
        advise(finding, run, ADVICE_SHORTER_REMARK);
    else if (kind != GCLOG_PAUSE_FULL && kind != GCLOG_PAUSE_DEGENERATED)
        advise(finding, run, ADVICE_SHORTER_OTHER);
    else if (is_requested(worst->cause))
        tell(&finding->advice, "It was asked for, so no tuning of the heap will prevent it.");
    else if (heap_is_the_cause(run))
        tell(&finding->advice, FOLLOWS_FROM_THE_HEAP);
    else
        advise(finding, run, ADVICE_SHORTER_FULL);
}

static enum severity long_pause(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_LONG_PAUSE];
    const struct long_pause *worst = run->pauses.worst;
    if (tally->count == 0)
        return NO_FINDING;
    const char *cause = worst->pause.cause;
    if (tally->count == 1)
        tell(&finding->title, "A pause of %s", TIME_MS(max_ms_of(tally)));
    else
        tell(&finding->title, "%" PRId64 " long pauses, of up to %s", tally->count,
             TIME_MS(max_ms_of(tally)));
    tell(&finding->evidence, "The longest is of the kind %s%s%s. The median pause is %s.",
         gclog_pause_kind_name(worst->pause.kind), cause ? ", for " : "", cause ? cause : "",
         TIME_MS(run->pauses.all.p50_ms));
    finding->where = worst->moment;
    if (!blame_the_machine(finding, worst))
        advise_on_pause(finding, run, worst);
    return max_ms_of(tally) >= CRITICAL_PAUSE_MS ? CRITICAL : WARNING;
}

static const struct worst_window *worst_minute(const struct summary *run)
{
    for (size_t i = 0; i < run->pauses.window_count; i++)
        if (run->pauses.windows[i].length_ns == MINUTE_NS)
            return &run->pauses.windows[i];
    return NULL;
}

static enum severity low_throughput(struct finding *finding, const struct summary *run)
{
    const struct worst_window *minute = worst_minute(run);
    double overall = run->pauses.throughput_percent;
    double at_worst = minute ? throughput_percent_in(minute) : NAN;
    bool low = overall < LOW_THROUGHPUT_PERCENT;
    if (!(low || at_worst < CRITICAL_THROUGHPUT_PERCENT) || run->pauses.all.count < FEWEST_PAUSES)
        return NO_FINDING;
    if (low)
        tell(&finding->title, "Pauses take %.0f%% of the time", 100 - overall);
    else
        tell(&finding->title, "Pauses took %.0f%% of the worst minute", 100 - at_worst);
    tell(&finding->evidence, "The application was paused for %s of %s.",
         TIME_MS(run->pauses.all.total_ms), gclog_format_time(covered_s(run)).text);
    if (minute)
        tell(&finding->evidence, "In the worst minute it ran for %s.",
             gclog_format_time(MINUTE_S * at_worst / 100).text);
    finding->where = minute ? minute->start : run->pauses.worst->moment;
    double start_s = known_or_nan(finding->where.clock_ns) / NS_PER_S;
    if (heap_is_the_cause(run))
        tell(&finding->advice, FOLLOWS_FROM_THE_HEAP);
    else if (low && total_ms_of(&run->symptoms[SYMPTOM_EXPLICIT]) > run->pauses.all.total_ms / 2)
        tell(&finding->advice, "Most of that is for System.gc().");
    else if (low)
        tell(&finding->advice, "Collect less often: raise -Xmx and -Xms, or allocate less.");
    else
        tell(&finding->advice, "Look at that stretch with `gclog pauses --from %.0fs --to %.0fs`.",
             fmax(floor(start_s), 0), ceil(start_s) + MINUTE_S);
    return overall < CRITICAL_THROUGHPUT_PERCENT ? CRITICAL : WARNING;
}

static enum severity severity_of_loss(const struct summary *run, const struct tally *tally)
{
    double total_ms = total_ms_of(tally);
    bool large_share = total_ms >= SERIOUS_LOSS_SHARE * run->pauses.all.total_ms;
    if (max_ms_of(tally) >= SERIOUS_LOSS_MS || (large_share && total_ms >= SERIOUS_LOSS_MS))
        return WARNING;
    return max_ms_of(tally) >= NOTICEABLE_LOSS_MS ? INFO : NO_FINDING;
}

static enum severity cpu_starved(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_CPU_STARVED];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "The collector waited for the machine");
    tell(&finding->evidence,
         "In %s, real time was well above user + sys: by %s in all, and %s at most.",
         counted(tally->count, "pause").text, TIME_MS(total_ms_of(tally)),
         TIME_MS(max_ms_of(tally)));
    finding->where = tally->worst;
    advise(finding, run, ADVICE_CPU_STARVED);
    return severity_of_loss(run, tally);
}

static enum severity kernel_time(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_KERNEL_BOUND];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "Pauses spent more time in the kernel than in the collector");
    cite(finding, tally, "such pause");
    advise(finding, run, ADVICE_KERNEL_TIME);
    return severity_of_loss(run, tally);
}

static enum severity slow_safepoint(struct finding *finding, const struct summary *run)
{
    const struct tally *reach = &run->waits.reaching;
    double max_ms = max_ms_of(reach);
    if (!(max_ms >= NOTICEABLE_LOSS_MS))
        return NO_FINDING;
    tell(&finding->title, "Threads took %s to stop for a safepoint", TIME_MS(max_ms_of(reach)));
    tell(&finding->evidence,
         "The others wait meanwhile, and no pause time includes it: %s over %s.",
         TIME_MS(total_ms_of(reach)), counted(reach->count, "safepoint").text);
    finding->where = reach->worst;
    advise(finding, run, ADVICE_LATE_THREAD);
    return max_ms >= SERIOUS_LOSS_MS ? WARNING : INFO;
}

static enum severity long_safepoint(struct finding *finding, const struct summary *run)
{
    const struct tally *safepoints = &run->waits.safepoints;
    const char *operation = run->waits.worst_operation;
    /* One safepoint may hold several pauses, such as a young one and two full ones. */
    double explained_ms = 3 * fmax(run->pauses.all.max_ms, 0) + max_ms_of(&run->waits.reaching);
    double max_ms = max_ms_of(safepoints);
    if (!(max_ms >= explained_ms + LONG_PAUSE_MS) || !run->pauses.logged)
        return NO_FINDING;
    tell(&finding->title, "The application stood still for %s outside any collection",
         TIME_MS(max_ms_of(safepoints)));
    tell(&finding->evidence, "No pause explains that safepoint%s%s.", operation ? ", for " : "",
         operation ? operation : "");
    finding->where = safepoints->worst;
    if (!operation)
        advise(finding, run, ADVICE_LOG_OPERATIONS);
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
