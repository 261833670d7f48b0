/* Findings about what fills the heap and metaspace. */
#include "analyze/findings/finding_rule.h"
#include "analyze/memory/parameters.h"
#include "base/jvm.h"

/* The verdict's own sentence is the report's first line, so a finding gives what lies behind it. */
static void cite_verdict(struct finding *finding, const struct area_summary *area)
{
    if (area->evidence_count > 0)
        finding->where = area->evidence->moment;
    finding->evidence = area->evidence_count > 0 ? area->evidence->sentence : area->summary;
}

static void cite_growth(struct finding *finding, const struct summary *run,
                        const struct area_summary *area)
{
    if (area != worse_area(&run->memory))
        finding->evidence = area->summary;
    else if (area->began_earlier)
        tell(&finding->evidence,
             "What collections leave was already climbing where the log begins, and reached %s.",
             SIZE(area->live_bytes));
    else if (gclog_known(area->began.clock_ns) && !isnan(area->live_bytes))
        tell(&finding->evidence, "What collections leave began to climb at %s, and reached %s.",
             TIME((double)area->began.clock_ns / NS_PER_S), SIZE(area->live_bytes));
    else
        cite_verdict(finding, area);
    if (area->climbs)
        finding->where = area->began;
}

static enum severity heap_exhausted(struct finding *finding, const struct summary *run)
{
    const struct area_summary *heap = heap_of(run);
    if (heap->verdict != VERDICT_EXHAUSTED)
        return NO_FINDING;
    tell(&finding->title, "The heap ran out");
    cite_verdict(finding, heap);
    if (heap->pattern == PATTERN_TOO_SMALL)
        advise_more_heap(&finding->advice, run);
    else if (heap->pattern == PATTERN_OVERSIZED_REQUEST)
        tell(&finding->advice, "Look for one very large array in the error's stack trace.");
    else if (heap->pattern == PATTERN_SPIKE)
        tell(&finding->advice, "Look at what the application was asked to do just then.");
    advise(finding, run, ADVICE_DUMP_ON_ERROR);
    return CRITICAL;
}

static enum severity heap_leak(struct finding *finding, const struct summary *run)
{
    if (!leaks(heap_of(run)))
        return NO_FINDING;
    tell(&finding->title, "The heap leaks");
    cite_growth(finding, run, heap_of(run));
    advise(finding, run, ADVICE_FIND_HEAP_LEAK);
    tell(&finding->advice, "A larger -Xmx only buys time.");
    return CRITICAL;
}

static enum severity metaspace_exhausted(struct finding *finding, const struct summary *run)
{
    if (metaspace_of(run)->verdict != VERDICT_EXHAUSTED)
        return NO_FINDING;
    bool permanent = has_permanent_generation(&run->run->jvm);
    tell(&finding->title, "%s ran out", permanent ? "The permanent generation" : "Metaspace");
    cite_verdict(finding, metaspace_of(run));
    advise(finding, run, ADVICE_LARGER_METASPACE);
    return CRITICAL;
}

static enum severity metaspace_leak(struct finding *finding, const struct summary *run)
{
    if (!leaks(metaspace_of(run)))
        return NO_FINDING;
    tell(&finding->title, "Classes leak");
    cite_growth(finding, run, metaspace_of(run));
    advise(finding, run, ADVICE_FIND_CLASS_LEAK);
    return CRITICAL;
}

static enum severity still_untested(struct finding *finding, const struct summary *run)
{
    if (heap_of(run)->verdict != VERDICT_RISING)
        return NO_FINDING;
    tell(&finding->title, "The heap fills, which may be %s or a leak",
         heap_of(run)->pattern == PATTERN_FILLING ? "a warm-up" : "garbage");
    cite_growth(finding, run, heap_of(run));
    finding->advice = heap_of(run)->advice;
    return INFO;
}

static enum severity fragmentation(struct finding *finding, const struct summary *run)
{
    if (heap_of(run)->pattern != PATTERN_FRAGMENTATION)
        return NO_FINDING;
    tell(&finding->title, "The free space was in pieces too small for a large object");
    tell(&finding->evidence, "Full collections could not make room, with only %s in use.",
         SIZE(heap_of(run)->live_bytes));
    finding->where = heap_of(run)->exhausted_at;
    advise(finding, run, ADVICE_FRAGMENTATION);
    return CRITICAL;
}

static enum severity other_oom(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->symptoms[SYMPTOM_OTHER_OOM];
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "An OutOfMemoryError that is not about the heap or metaspace");
    tell(&finding->evidence, "The log has %s.", counted(tally->count, "such error").text);
    finding->where = tally->first;
    advise(finding, run, ADVICE_OTHER_ERROR);
    return CRITICAL;
}

static enum severity direct_memory(struct finding *finding, const struct summary *run)
{
    const struct tally *tally = &run->memory.direct_refusals;
    if (tally->count == 0)
        return NO_FINDING;
    tell(&finding->title, "Direct buffers seem to have run out");
    tell(&finding->evidence,
         "System.gc() was called %s, each half a second after the one before. The JDK does that "
         "before it throws an OutOfMemoryError for a direct buffer.",
         counted(tally->count, "time").text);
    finding->where = tally->first;
    advise(finding, run, ADVICE_DIRECT_MEMORY);
    return CRITICAL;
}

static enum severity heap_exceeds_memory(struct finding *finding, const struct summary *run)
{
    double memory = known_or_nan(run->run->jvm.memory_bytes), heap = run->memory.max_heap_bytes;
    if (!(memory > 0 && heap > HEAP_OF_MEMORY * memory))
        return NO_FINDING;
    tell(&finding->title, "The heap may take more memory than there is");
    tell(&finding->evidence,
         "It may grow to %s, and the machine or container has %s, of which the JVM needs some "
         "itself. The process can be killed with no OutOfMemoryError.",
         SIZE(heap), SIZE(memory));
    advise(finding, run, ADVICE_FIT_MEMORY);
    return WARNING;
}

const struct finding_rule memory_findings[] = {
    {"heap-exhausted", heap_exhausted}, {"metaspace-exhausted", metaspace_exhausted},
    {"other-oom", other_oom},           {"fragmentation", fragmentation},
    {"heap-leak", heap_leak},           {"metaspace-leak", metaspace_leak},
    {"direct-memory", direct_memory},   {"heap-exceeds-memory", heap_exceeds_memory},
    {"heap-rising", still_untested},    {0},
};
