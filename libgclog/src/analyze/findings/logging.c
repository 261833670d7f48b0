/* Findings about the log itself: what it lacks, and how to get it. */
#include "analyze/findings/rule.h"

#define FEWEST_PAUSES 8 /* Two cycles of Shenandoah. */

/* What more detail would add, or NULL. */
static const char *missing_detail(const struct facts *facts)
{
    gclog_collector collector = facts->jvm->collector;
    if (isnan(number_in(facts->pauses, "count")))
        return collector == GCLOG_ZGC ? "pauses or allocation" : "pauses";
    if (collector == GCLOG_SHENANDOAH && number_in(facts->pauses, "count") > FEWEST_PAUSES &&
        isnan(number_in(json_object_get(facts->run, "allocation"), "bytes")))
        return "allocation";
    bool generations = collector != GCLOG_ZGC && collector != GCLOG_SHENANDOAH;
    bool collected = number_in(facts->promotion, "unmeasured_count") > 0;
    if (generations && collected && isnan(number_in(facts->promotion, "old_growth_bytes")))
        return collector == GCLOG_G1 && facts->jvm->format == GCLOG_FORMAT_UNIFIED
                   ? "promotion, humongous objects or metaspace"
                   : "promotion or metaspace";
    return NULL;
}

static enum severity thin_log(struct finding *finding, const struct facts *facts)
{
    const char *missing = missing_detail(facts);
    bool timeless = facts->jvm->clock == GCLOG_CLOCK_NONE;
    if ((!missing && !timeless) || facts->jvm->collector == GCLOG_CHUNK)
        return NO_FINDING;
    tell(&finding->title, "The log leaves some questions open");
    if (missing)
        tell(&finding->evidence, "It does not show %s.", missing);
    if (timeless)
        tell(&finding->evidence, "It has no timestamps, so there are no rates and no throughput.");
    tell(&finding->advice, "Log with %s.",
         log_flag(facts, "-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags",
                  "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps"));
    return INFO;
}

static enum severity log_gap(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "gap");
    if (!tally)
        return NO_FINDING;
    double missing_s = number_in(facts->run, "end_s") - number_in(facts->run, "start_s") -
                       number_in(facts->run, "covered_s");
    tell(&finding->title, "Part of the log is missing");
    tell(&finding->evidence, "It has %s%s%s. No figure here covers what happened then.",
         counted(number_in(tally, "count"), "gap").text, missing_s > 0 ? ", of " : "",
         missing_s > 0 ? gclog_format_time(missing_s).text : "");
    finding->where = json_object_get(tally, "first");
    tell(&finding->advice, "Give gclog all the files of a rotated set.");
    return INFO;
}

static enum severity messages_dropped(struct finding *finding, const struct facts *facts)
{
    const json_t *tally = symptom(facts, "messages_dropped");
    if (!tally)
        return NO_FINDING;
    tell(&finding->title, "Asynchronous logging lost lines");
    tell(&finding->evidence, "It says so %s, so counts and totals may be too low.",
         counted(number_in(tally, "count"), "time").text);
    finding->where = json_object_get(tally, "first");
    tell(&finding->advice, "Raise -XX:AsyncLogBufferSize%s.",
         facts->jvm->jdk >= 25 ? ", or use -Xlog:async:stall" : "");
    return INFO;
}

const struct finding_rule logging_findings[] = {
    {"log-gap", log_gap},
    {"messages-dropped", messages_dropped},
    {"thin-log", thin_log},
    {0},
};
