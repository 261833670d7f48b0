/* Findings about what fills the heap and metaspace. */
#include "analyze/findings/rule.h"

/* The verdict's own sentence is the report's first line, so a finding gives what lies behind it. */
static void cite_verdict(struct finding *finding, const json_t *area)
{
    finding->where = json_array_get(json_object_get(area, "evidence"), 0);
    const char *text = text_in(finding->where, "text");
    tell(&finding->evidence, "%s", text ? text : text_in(area, "summary"));
}

static void cite_growth(struct finding *finding, const struct facts *facts, const json_t *area)
{
    const json_t *began = json_object_get(area, "began");
    bool in_headline = text_is(json_object_get(facts->run, "oom"), "area", text_in(area, "area"));
    if (!in_headline)
        tell(&finding->evidence, "%s", text_in(area, "summary"));
    else if (json_is_true(json_object_get(area, "began_earlier")))
        tell(&finding->evidence,
             "What collections leave was already climbing where the log begins, and reached %s.",
             size_in(area, "live_bytes").text);
    else if (!isnan(number_in(began, "time_s")) && !isnan(number_in(area, "live_bytes")))
        tell(&finding->evidence, "What collections leave began to climb at %s, and reached %s.",
             gclog_format_time(number_in(began, "time_s")).text, size_in(area, "live_bytes").text);
    else
        cite_verdict(finding, area);
    if (json_is_object(began))
        finding->where = began;
}

static enum severity heap_exhausted(struct finding *finding, const struct facts *facts)
{
    const json_t *heap = facts->heap_verdict;
    if (!text_is(heap, "verdict", "exhausted"))
        return NO_FINDING;
    tell(&finding->title, "The heap ran out");
    cite_verdict(finding, heap);
    if (text_is(heap, "pattern", "heap-too-small"))
        tell(&finding->advice, "Raise -Xmx: the live set does not fit.");
    else if (text_is(heap, "pattern", "oversized-request"))
        tell(&finding->advice, "Look for one very large array in the error's stack trace.");
    else if (text_is(heap, "pattern", "spike"))
        tell(&finding->advice, "Look at what the application was asked to do just then.");
    tell(&finding->advice,
         "-XX:+HeapDumpOnOutOfMemoryError records what fills the heap next time.");
    return CRITICAL;
}

static enum severity heap_leak(struct finding *finding, const struct facts *facts)
{
    if (!leaks(facts->heap_verdict))
        return NO_FINDING;
    tell(&finding->title, "The heap leaks");
    cite_growth(finding, facts, facts->heap_verdict);
    tell(&finding->advice,
         "Save `jcmd PID GC.class_histogram` twice, some time apart; `gclog "
         "classes` then names the type that grows. A larger -Xmx only buys time.");
    return CRITICAL;
}

static enum severity metaspace_exhausted(struct finding *finding, const struct facts *facts)
{
    if (!text_is(facts->metaspace_verdict, "verdict", "exhausted"))
        return NO_FINDING;
    bool permanent = has_permanent_generation(facts->jvm);
    tell(&finding->title, "%s ran out", permanent ? "The permanent generation" : "Metaspace");
    cite_verdict(finding, facts->metaspace_verdict);
    tell(&finding->advice, "Raise %s, unless classes leak.",
         permanent ? "-XX:MaxPermSize" : "-XX:MaxMetaspaceSize or -XX:CompressedClassSpaceSize");
    return CRITICAL;
}

static enum severity metaspace_leak(struct finding *finding, const struct facts *facts)
{
    if (!leaks(facts->metaspace_verdict))
        return NO_FINDING;
    tell(&finding->title, "Classes leak");
    cite_growth(finding, facts, facts->metaspace_verdict);
    tell(
        &finding->advice,
        "Look for class loaders that pile up, with `%s`, and for classes made at run time, with "
        "%s.",
        log_flag(facts, "jcmd PID VM.classloader_stats",
                 has_permanent_generation(facts->jvm) ? "jmap -permstat PID" : "jmap -clstats PID"),
        log_flag(facts, "-Xlog:class+load,class+unload", "-verbose:class"));
    return CRITICAL;
}

static enum severity still_untested(struct finding *finding, const struct facts *facts)
{
    if (!text_is(facts->heap_verdict, "verdict", "rising"))
        return NO_FINDING;
    tell(&finding->title, "The heap fills, which may be garbage or a leak");
    cite_growth(finding, facts, facts->heap_verdict);
    const char *advice = text_in(facts->heap_verdict, "advice");
    tell(&finding->advice, "%s", advice ? advice : "");
    return INFO;
}

static enum severity fragmentation(struct finding *finding, const struct facts *facts)
{
    if (!text_is(facts->heap_verdict, "pattern", "fragmentation"))
        return NO_FINDING;
    tell(&finding->title, "The free space was in pieces too small for a large object");
    tell(&finding->evidence, "Full collections could not make room, with only %s in use.",
         size_in(facts->heap_verdict, "live_bytes").text);
    finding->where = json_array_get(json_object_get(facts->heap_verdict, "evidence"), 0);
    if (facts->jvm->collector == GCLOG_G1 && facts->jvm->jdk < 21)
        tell(&finding->advice, "From JDK 21, G1 moves humongous objects before it gives up.");
    tell(&finding->advice, "Split the largest arrays, or raise -Xmx%s.",
         facts->jvm->collector == GCLOG_G1 ? " or -XX:G1HeapRegionSize" : "");
    return CRITICAL;
}

static enum severity other_oom(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "other_oom");
    if (!tally)
        return NO_FINDING;
    tell(&finding->title, "An OutOfMemoryError that is not about the heap or metaspace");
    tell(&finding->evidence, "The log has %s.",
         counted(number_in(tally, "count"), "such error").text);
    finding->where = json_object_get(tally, "first");
    tell(&finding->advice, "That line names what ran out, such as direct buffers "
                           "(-XX:MaxDirectMemorySize) or threads. A larger -Xmx will not help.");
    return CRITICAL;
}

const struct finding_rule memory_findings[] = {
    {"heap-exhausted", heap_exhausted}, {"metaspace-exhausted", metaspace_exhausted},
    {"other-oom", other_oom},           {"fragmentation", fragmentation},
    {"heap-leak", heap_leak},           {"metaspace-leak", metaspace_leak},
    {"heap-rising", still_untested},    {0},
};
