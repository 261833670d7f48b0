/* Findings about a heap that is too small or too large, and about JVMs that were killed. */
#include "analyze/findings/finding_rule.h"

#define NEARLY_FULL_SHARE 0.8
#define CROWDED_OLD_SHARE 0.6
/* A heap that does well has several times its live set, and room for seconds of allocation. */
#define HEAP_PER_LIVE 4
#define ALLOCATION_ROOM_S 5
#define ACCEPTABLE_PAUSED_SHARE 0.01
#define WORTH_SAVING_BYTES GIB
#define SIZE_STEP (256 * MIB)
/* A log must be this long to have seen much of the load. */
#define SHORTEST_FOR_SIZING_S 3600
#define FEWEST_RESTARTS 2
#define SHORT_LIFE_S 3600
#define CROWDED_MEMORY_SHARE 0.6

/* Its next collection is near, and nothing has shown of late that much of it is garbage. */
static enum severity old_about_to_fill(struct finding *finding, const struct summary *run)
{
    const struct heap_summary *heap = &run->heap;
    double limit = known_or_nan(heap->old_limit_bytes);
    double share = ratio(known_or_nan(heap->old_used_bytes), limit);
    double untested_s = seconds_of(
        known_difference(run->to_ns, known_or(heap->old_collected.clock_ns, run->from_ns)));
    bool crowded = known_or_nan(heap->old_live_bytes) >= CROWDED_OLD_SHARE * limit;
    if (!(share >= NEARLY_FULL_SHARE) || !(crowded || untested_s > covered_s(run) / 2))
        return NO_FINDING;
    tell(&finding->title, "The old generation is %.0f%% full", fmin(100 * share, 100));
    tell(&finding->evidence, "It holds %s of %s.", SIZE(heap->old_used_bytes), SIZE(limit));
    if (crowded)
        tell(&finding->evidence,
             "Its latest collection left %s, so the next will not free much either.",
             SIZE(heap->old_live_bytes));
    else
        tell(
            &finding->evidence,
            "It has not been collected for %s, so the log cannot tell how much of that is garbage.",
            TIME(untested_s));
    finding->where = heap->old_collected;
    tell(&finding->advice,
         "Its collection is near. If that frees little, the old generation is too small.");
    return INFO;
}

static enum severity old_nearly_full(struct finding *finding, const struct summary *run)
{
    const struct heap_summary *heap = &run->heap;
    double share = ratio(known_or_nan(heap->old_live_bytes), known_or_nan(heap->old_limit_bytes));
    if (heap_is_the_cause(run) || run->traits->frees_nothing)
        return NO_FINDING;
    if (!(share >= NEARLY_FULL_SHARE))
        return old_about_to_fill(finding, run);
    const char *space = run->traits->fixed_generations ? "old generation" : "heap";
    tell(&finding->title, "The %s is %.0f%% full after collection", space, fmin(100 * share, 100));
    tell(&finding->evidence,
         "Its latest collection left %s of %s in use, so a little more will make collections "
         "follow each other.",
         SIZE(heap->old_live_bytes), SIZE(heap->old_limit_bytes));
    finding->where = heap->old_collected;
    advise_headroom(&finding->advice, run);
    return WARNING;
}

static enum severity oversized_heap(struct finding *finding, const struct summary *run)
{
    const struct heap_summary *heap = &run->heap;
    double committed = known_or_nan(heap->committed_bytes);
    /* A heap of half the size is collected twice as often. */
    double paused_share = 1 - run->pauses.throughput_percent / 100;
    double needs[] = {HEAP_PER_LIVE * known_or_nan(heap->most_live_bytes),
                      ALLOCATION_ROOM_S * run->allocation.bytes_per_s,
                      committed * paused_share / ACCEPTABLE_PAUSED_SHARE};
    double enough = ceil(fmax(fmax(needs[0], needs[1]), needs[2]) / SIZE_STEP) * SIZE_STEP;
    bool healthy =
        heap_of(run)->verdict == VERDICT_STABLE && run->waits.stalls.count == 0 &&
        run->symptoms[SYMPTOM_EVACUATION_FAILED].count + run->symptoms[SYMPTOM_DEGENERATED].count ==
            0;
    if (!healthy || isnan(needs[0] + needs[1] + needs[2]) ||
        covered_s(run) < SHORTEST_FOR_SIZING_S ||
        !(enough <= committed / 2 && committed - enough >= WORTH_SAVING_BYTES))
        return NO_FINDING;
    tell(&finding->title, "The heap is far larger than this load needs");
    tell(&finding->evidence,
         "It has %s, at most %s stays alive, and pauses take %.2f%% of the time.", SIZE(committed),
         SIZE(heap->most_live_bytes), 100 * paused_share);
    tell(&finding->advice,
         "If this log holds the peak of the load, -Xmx%.0fm would do, with -Xms no higher. "
         "Collections would come about %.0f times as often.",
         enough / MIB, committed / enough);
    return INFO;
}

/* The log has a summary at the exit only if it is a detailed one. */
static bool would_show_exit(const struct summary *run)
{
    bool detailed = run->pauses.worst_count > 0 &&
                    (gclog_known(run->pauses.worst->pause.user_ns) || run->traits->low_latency);
    return detailed && has_advice(run, ADVICE_NATIVE_MEMORY);
}

static void tell_memory_use(struct finding *finding, const struct summary *run)
{
    double heap = known_or_nan(run->heap.committed_bytes);
    double metaspace = fmax(metaspace_of(run)->live_bytes, 0),
           memory = known_or_nan(run->run->jvm.memory_bytes);
    if (isnan(heap))
        return;
    if (isnan(memory))
        tell(&finding->evidence,
             "The heap had committed %s; the log does not show the machine's memory.", SIZE(heap));
    else
        tell(&finding->evidence,
             "Heap and metaspace took %s of the %s of memory. The other %s had to hold all native "
             "memory, which a GC log does not show.",
             SIZE(heap + metaspace), SIZE(memory), SIZE(fmax(memory - heap - metaspace, 0)));
    tell(&finding->advice, "See how it ended: exit status 137 or OOMKilled means that memory ran "
                           "out outside the heap.");
    if (heap + metaspace >= CROWDED_MEMORY_SHARE * memory)
        tell(&finding->advice, "If so, lower -Xmx or raise the memory limit.");
    advise(finding, run, ADVICE_NATIVE_MEMORY);
}

static enum severity restart_loop(struct finding *finding, const struct summary *run)
{
    const struct service_history *history = &run->history;
    if (history->restarts < FEWEST_RESTARTS || history->replaced || !would_show_exit(run))
        return NO_FINDING;
    double life_s = history->restarted_lives_s / (double)history->restarts;
    tell(&finding->title, "The JVM keeps being restarted");
    tell(&finding->evidence,
         "The %" PRId64 " runs before this one each ended without an exit, after %s on average.",
         history->restarts, TIME(life_s));
    if (heap_is_the_cause(run))
        tell(&finding->advice, FOLLOWS_FROM_THE_HEAP);
    else
        tell_memory_use(finding, run);
    return life_s < SHORT_LIFE_S ? CRITICAL : WARNING;
}

static enum severity killed(struct finding *finding, const struct summary *run)
{
    if (!run->history.replaced || run->run->jvm.exited || run->to_ns != run->run->last_ns ||
        worse_area(&run->memory)->verdict == VERDICT_EXHAUSTED || !would_show_exit(run))
        return NO_FINDING;
    tell(&finding->title, "The JVM was killed, or crashed");
    tell(&finding->evidence,
         "Its log ends with no exit and no error, and another JVM took its place.");
    tell_memory_use(finding, run);
    return WARNING;
}

const struct finding_rule sizing_findings[] = {
    {"restart-loop", restart_loop},
    {"killed", killed},
    {"old-nearly-full", old_nearly_full},
    {"oversized-heap", oversized_heap},
    {0},
};
