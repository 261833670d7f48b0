/* Findings about how long the application stood still, and why. */
#include "analyze/findings/finding_rule.h"

#define LOW_THROUGHPUT_PERCENT 90
#define FEWEST_PAUSES 10 /* For a throughput to mean anything. */
#define MINUTE_S 60
#define NOTICEABLE_LOSS_MS 100
#define SERIOUS_LOSS_MS 500
#define SERIOUS_LOSS_SHARE 0.1 /* Of all pause time. */

static void cite_cause(struct finding *finding, struct main_loss main)
{
    tell(&finding->evidence, "%.0f%% of the time went to %s. %s", 100 * main.share,
         stop_cause_title(main.loss->cause), main.loss->evidence.text);
    finding->advice = main.loss->advice;
    finding->where = main.loss->worst.moment;
}

static enum severity slow_pauses(struct finding *finding, const struct summary *run)
{
    const struct durations *common = &run->pauses.by_kind[run->why.commonest];
    if (!run->why.slow_pauses.loss)
        return NO_FINDING;
    tell(&finding->title, "The usual pause takes %s", TIME_MS(common->p50_ms));
    tell(&finding->evidence, "That is the median of %" PRId64 " pauses of the kind %s.",
         common->count, stop_kind_name(run->why.commonest));
    cite_cause(finding, run->why.slow_pauses);
    return common->p50_ms >= CRITICAL_PAUSE_MS ? CRITICAL : WARNING;
}

/* Of the pauses that no other finding accounts for. */
static enum severity long_pause(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->owned_pauses[SYMPTOM_LONG_PAUSE];
    if (!run->why.long_pauses.loss)
        return NO_FINDING;
    if (tally->count == 1) {
        tell(&finding->title, "A pause of %s", TIME_MS(max_ms_of(tally)));
    } else {
        tell(&finding->title, "%" PRId64 " long pauses, of up to %s", tally->count,
             TIME_MS(max_ms_of(tally)));
        tell(&finding->evidence, "They took %s.", TIME_MS(total_ms_of(tally)));
    }
    tell(&finding->evidence, "The median pause is %s.", TIME_MS(run->pauses.all.p50_ms));
    cite_cause(finding, run->why.long_pauses);
    return max_ms_of(tally) >= CRITICAL_PAUSE_MS ? CRITICAL : WARNING;
}

/* Whether most pause time is in pauses that other findings tell of. */
static bool has_other_owner(const struct summary *run)
{
    double owned_ms = 0;
    for (size_t symptom = 0; symptom < SYMPTOM_COUNT; symptom++)
        owned_ms += total_ms_of(&run->owned_pauses[symptom]);
    return owned_ms > run->pauses.all.total_ms / 2;
}

static const struct worst_window *worst_minute(const struct summary *run)
{
    for (size_t i = 0; i < run->pauses.window_count; i++)
        if (run->pauses.windows[i].length_ns == MINUTE_NS)
            return &run->pauses.windows[i];
    return NULL;
}

static void advise_fewer_collections(struct finding *finding, const struct summary *run)
{
    const struct heap_summary *heap = &run->heap;
    tell(&finding->advice,
         "Ordinary collections come too often: allocate less, or give them more room.");
    if (known_or_nan(heap->committed_bytes) <= known_or_nan(heap->max_bytes) / 2)
        advise_headroom(&finding->advice, run);
    else if (run->traits->fixed_generations &&
             known_or_nan(heap->old_committed_bytes) > 3 * known_or_nan(heap->most_old_live_bytes))
        advise(finding, run, ADVICE_LARGER_YOUNG);
    else
        advise_more_heap(&finding->advice, run);
}

static enum severity low_throughput(struct finding *finding, const struct summary *run)
{
    const struct worst_window *minute = worst_minute(run);
    double overall = run->pauses.throughput_percent;
    double at_worst = minute ? throughput_percent_in(minute) : NAN;
    bool low = overall < LOW_THROUGHPUT_PERCENT;
    /* A minute that one pause makes bad is that pause's finding. */
    bool bad_minute = minute && at_worst < CRITICAL_THROUGHPUT_PERCENT &&
                      run->pauses.all.max_ms * NS_PER_MS < (double)minute->paused_ns / 2;
    if (!(low || bad_minute) || run->pauses.all.count < FEWEST_PAUSES)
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
    else if (low && has_other_owner(run))
        tell(&finding->advice,
             "Most of that is in the pauses of the other findings: mend those first.");
    else if (low)
        advise_fewer_collections(finding, run);
    else
        tell(&finding->advice, "Look at that stretch with `gclog why --from %.0fs --to %.0fs`.",
             fmax(floor(start_s), 0), ceil(start_s) + MINUTE_S);
    return overall < CRITICAL_THROUGHPUT_PERCENT ? CRITICAL : WARNING;
}

static enum severity severity_of_loss(const struct summary *run, const struct tally *tally)
{
    double total_ms = total_ms_of(tally);
    if (max_ms_of(tally) >= CRITICAL_PAUSE_MS)
        return CRITICAL;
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
    const struct loss *loss = run->why.losses, *end = loss + run->why.loss_count;
    while (loss < end && loss->cause != STOP_OTHER_SAFEPOINT)
        loss++;
    if (loss == end || loss->worst_lost_ns < LONG_PAUSE_MS * NS_PER_MS)
        return NO_FINDING;
    tell(&finding->title, "The application stood still for %s outside any collection",
         TIME(loss->worst.stop.figures[FIGURE_DURATION] / NS_PER_S));
    finding->evidence = loss->evidence;
    finding->advice = loss->advice;
    finding->where = loss->worst.moment;
    return WARNING;
}

const struct finding_rule latency_findings[] = {
    {"low-throughput", low_throughput}, {"long-pause", long_pause},
    {"slow-pauses", slow_pauses},       {"cpu-starved", cpu_starved},
    {"kernel-time", kernel_time},       {"slow-safepoint", slow_safepoint},
    {"long-safepoint", long_safepoint}, {0},
};
