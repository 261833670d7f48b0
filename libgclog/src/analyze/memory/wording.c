#include "analyze/memory/wording.h"

#include "jvm/advice.h"

static const struct prose nothing;

/* A log that ends with this many times the usual live set should say so. */
#define HIGH_CREST 1.5

static bool is_heap(const struct account *account)
{
    return account->judgement->area == AREA_HEAP;
}

static const char *subject_of(const struct account *account)
{
    return is_heap(account) ? "The heap" : "Metaspace";
}

/* In the longest unit of time that the climb has lasted. */
static struct prose rate(const struct account *account)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "a day"}, {3600, "an hour"}, {60, "a minute"}, {1, "a second"}};
    const struct course *course = &account->judgement->course;
    if (!has_clock(account->meter))
        return phrase("from %s to %s", SIZE(course->first.bytes), SIZE(course->last.bytes));
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && units[unit].seconds > course->last.at - course->first.at)
        unit++;
    return phrase("by %s %s", SIZE(course->slope * units[unit].seconds), units[unit].name);
}

static struct prose lasting(const struct account *account)
{
    const struct course *course = &account->judgement->course;
    return has_clock(account->meter)
               ? phrase(" for %s%s", account->judgement->began_earlier ? "at least " : "",
                        TIME(course->last.at - course->first.at))
               : nothing;
}

static struct prose of_limit(const struct account *account, double bytes)
{
    const struct limit *limit = &account->judgement->limit;
    if (limit->source == LIMIT_UNKNOWN)
        return phrase("%s", SIZE(bytes));
    return phrase("%s of %s%s", SIZE(bytes), SIZE(limit->bytes),
                  limit->source == LIMIT_COMMITTED ? " committed" : "");
}

/* "it will be full in about 3h 10m (2h 40m to 4h 5m)" */
static struct prose outlook(const struct account *account, const char *will)
{
    struct estimate left = account->left;
    const struct limit *limit = &account->judgement->limit;
    if (limit->source == LIMIT_UNKNOWN)
        return phrase("the log shows no limit");
    if (isnan(left.likely))
        return phrase("the log has no clock to forecast by");
    if (left.likely == 0)
        return phrase("it %s be full at any moment", will);
    if (limit->may_grow)
        return phrase("it %s fill the %s committed so far in about %s", will, SIZE(limit->bytes),
                      TIME(left.likely));
    return phrase("it %s be full in about %s (%s to %s)", will, TIME(left.likely), TIME(left.low),
                  TIME(left.high));
}

static struct prose stable_summary(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    struct prose level = of_limit(account, judgement->live.bytes);
    if (!is_heap(account))
        return phrase("Metaspace is level at %s.", level.text);
    if (judgement->latest.tested && judgement->latest.bytes > HIGH_CREST * judgement->live.bytes)
        return phrase(
            "No steady leak: what survives collection keeps coming back to %s, though the "
            "latest left %s.",
            level.text, SIZE(judgement->latest.bytes));
    switch (judgement->pattern) {
    case PATTERN_TOO_SMALL:
        return phrase(
            "No leak, but the heap is too small: what survives collection is level at %s.",
            level.text);
    case PATTERN_WARM_UP:
        return phrase("No leak: what survives collection grew, and has now been level%s at %s.",
                      lasting(account).text, level.text);
    case PATTERN_SAWTOOTH:
        return phrase("No leak: the heap fills with garbage, and collection brings it back to %s.",
                      level.text);
    default:
        return phrase("No leak: what survives collection is level at %s.", level.text);
    }
}

static struct prose unknown_summary(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const char *area = is_heap(account) ? "the heap" : "metaspace";
    struct prose level = of_limit(account, judgement->live.bytes);
    switch (judgement->doubt) {
    case DOUBT_NO_SIZES:
        if (!is_heap(account) && account->meter->metadata_collections > 0)
            return phrase(
                "No telling whether metaspace leaks: it has caused collections, but the log "
                "does not give its size.");
        return phrase("No telling whether %s leaks: the log has no collection with its size.",
                      area);
    case DOUBT_ONE_TEST:
        return phrase(
            "No sign of a leak yet: collecting the old generation left %s, but there is no "
            "earlier such collection to compare with.",
            level.text);
    case DOUBT_ALREADY_FULL:
        return phrase("The heap is nearly full, at %s, and the log begins too late to tell a leak "
                      "from a heap that is too small.",
                      level.text);
    case DOUBT_UNSETTLED:
        return phrase(
            "Too early to tell whether %s leaks: it has grown to %s, not steadily, and has "
            "not yet levelled off.",
            area, level.text);
    default:
        return phrase("Too few collections to tell whether %s leaks; %s is in use.", area,
                      level.text);
    }
}

static struct prose reason_for_failure(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const struct course *course = &judgement->course;
    gclog_pool pool = account->distress->failure.pool;
    switch (judgement->pattern) {
    case PATTERN_LEAK:
        return phrase(", after leaking %s%s", rate(account).text, lasting(account).text);
    case PATTERN_SPIKE:
        if (judgement->climbs && has_clock(account->meter))
            return phrase(", in a spike of %s within %s",
                          SIZE(course->last.bytes - course->first.bytes),
                          TIME(course->last.at - course->first.at));
        return phrase(", in a sudden spike");
    case PATTERN_FRAGMENTATION:
        return phrase(", from fragmentation: %s was free, but not in one piece",
                      SIZE(pool.capacity - pool.after));
    case PATTERN_OVERSIZED_REQUEST:
        return phrase(", on one request too large for the %s that was free",
                      SIZE(pool.capacity - pool.after));
    case PATTERN_TOO_SMALL:
        return phrase(", being too small for what the program keeps");
    case PATTERN_NO_COLLECTOR:
        return phrase(", as %s frees nothing", account->meter->traits->name);
    default:
        if (!is_heap(account) || !is_nearly_full(pool))
            return nothing;
        return phrase(judgement->begins_late ? ", for a reason that lies before this log"
                                             : ", after an uneven climb");
    }
}

static struct prose when(const struct account *account, struct moment moment)
{
    const gclog_run *run = account->run;
    if (!gclog_known(moment.clock_ns))
        return nothing;
    if (gclog_known(run->origin_epoch_ms)) {
        gclog_figure date = date_at(run, moment);
        return phrase(" on %.10s at %.8s", date.text, date.text + sizeof "2027-01-02");
    }
    return phrase(run->jvm.clock == GCLOG_CLOCK_UPTIME ? " at uptime %s" : " %s into the log",
                  TIME((double)moment.clock_ns / NS_PER_S));
}

static struct prose exhausted_summary(const struct account *account)
{
    const struct distress *distress = account->distress;
    const char *proof = "the last resort failed, though the log names no OutOfMemoryError";
    if (distress->stages[STAGE_ERROR].sign != SIGN_NONE)
        proof = "the log proves an OutOfMemoryError";
    else if (distress->failure.sign == SIGN_THRASHING)
        proof = "full collections no longer made room, though the log names no OutOfMemoryError";
    else if (distress->failure.sign == SIGN_NO_ROOM)
        proof = "no room was left, though the log names no OutOfMemoryError";
    return phrase("%s ran out%s%s; %s.", subject_of(account),
                  when(account, distress->failure.moment).text, reason_for_failure(account).text,
                  proof);
}

struct prose summary_of(const struct account *account)
{
    switch (account->judgement->verdict) {
    case VERDICT_STABLE:
        return stable_summary(account);
    case VERDICT_RISING:
        return phrase("%s is rising %s, which %s has yet to confirm; if none of it is garbage, %s.",
                      subject_of(account), rate(account).text,
                      is_heap(account) ? "collection of the old generation" : "class unloading",
                      outlook(account, "would").text);
    case VERDICT_LEAKING:
        if (account->judgement->pattern == PATTERN_NO_COLLECTOR)
            return phrase("%s frees nothing: the heap grows %s, and %s.",
                          account->meter->traits->name, rate(account).text,
                          outlook(account, "will").text);
        return phrase("%s is leaking: what survives collection grows %s, and %s.",
                      subject_of(account), rate(account).text, outlook(account, "will").text);
    case VERDICT_EXHAUSTED:
        return exhausted_summary(account);
    default:
        return unknown_summary(account);
    }
}

static struct prose advice_on_doubt(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const gclog_jvm *jvm = &account->run->jvm;
    if (judgement->doubt == DOUBT_NO_SIZES)
        return phrase(
            "%s", advice_for(jvm, is_heap(account) ? ADVICE_LOG_HEAP_SIZES : ADVICE_LOG_METASPACE));
    double length = judgement->stretch.to - judgement->stretch.from;
    struct prose longer = has_clock(account->meter) && length > 0
                              ? phrase("about %s, three times this one,", TIME(3 * length))
                              : phrase("three times this length");
    return phrase("A log of %s should settle it; so would running `%s` three times, well apart.",
                  longer.text, advice_for(jvm, NAME_OF_FULL_COLLECTION));
}

static struct prose how_to_confirm(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    if (judgement->verdict == VERDICT_RISING)
        return phrase("To test it now, run `%s` three times, well apart.",
                      advice_for(&account->run->jvm, NAME_OF_FULL_COLLECTION));
    if (judgement->from_launch && judgement->pattern == PATTERN_LEAK &&
        !(judgement->live.bytes > judgement->limit.bytes / 2))
        return phrase(
            "It has grown ever since the launch, as a cache does until it is full; only a "
            "longer log tells the two apart.");
    return nothing;
}

struct prose advice_on(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    bool forecasts = judgement->verdict == VERDICT_RISING || judgement->verdict == VERDICT_LEAKING;
    bool lacks_start = judgement->begins_late && !account->run->jvm.starts_at_launch;
    if (lacks_start && judgement->has_floor && !judgement->climbs && is_heap(account))
        return phrase(
            "This covers only the last %s of %s of uptime; the earlier, rotated files would "
            "show a slower trend.",
            TIME(judgement->stretch.to - judgement->stretch.from), TIME(judgement->stretch.to));
    if (judgement->verdict == VERDICT_UNKNOWN)
        return advice_on_doubt(account);
    if (!forecasts)
        return nothing;
    if (!has_clock(account->meter))
        return phrase("%s", advice_for(&account->run->jvm, ADVICE_LOG_TIMES));
    if (judgement->limit.source == LIMIT_UNKNOWN)
        return phrase("For a forecast, give the limit with %s.",
                      is_heap(account) ? "--max-heap" : "--max-metaspace");
    struct prose advice = how_to_confirm(account);
    if (judgement->limit.source == LIMIT_COMMITTED)
        tell(&advice, "The log does not show -Xmx; if it is over %s, give it with --max-heap.",
             SIZE(judgement->limit.bytes));
    return advice;
}

static struct prose outcome(const struct account *account, gclog_pool pool)
{
    if (!gclog_known(pool.after))
        return nothing;
    if (!is_heap(account) || !gclog_known(pool.capacity))
        return phrase(": %s in use", SIZE(pool.after));
    return phrase(": %s of %s in use", SIZE(pool.after), SIZE(pool.capacity));
}

struct prose sign_text(const struct account *account, const struct mark *mark)
{
    static const char *const texts[] = {
        [SIGN_NONE] = "",
        [SIGN_FLOOR_RISES] = "The floor starts to rise",
        [SIGN_ALREADY_RISING] = "The floor is already rising where the log begins",
        [SIGN_POOR_RECLAIM] = "Collections leave the heap nearly full",
        [SIGN_EVACUATION_FAILED] = "Evacuation fails for want of free regions",
        [SIGN_PROMOTION_FAILED] = "Promotion fails for want of room in the old generation",
        [SIGN_CONCURRENT_MODE_FAILED] =
            "The old generation fills before its concurrent collection can finish",
        [SIGN_DEGENERATED] = "Allocation fails, and a cycle ends with the program stopped",
        [SIGN_STALL] = "Threads stall, waiting for memory",
        [SIGN_FULL_STORM] = "Full collections follow each other closely",
        [SIGN_LAST_RESORT] = "The JVM tries its last resort",
        [SIGN_THRASHING] = "Five full collections in a row free next to nothing",
        [SIGN_NO_ROOM] = "No room is left",
        [SIGN_ERROR] = "The JVM refuses an allocation (OutOfMemoryError)",
        [SIGN_OVERHEAD_LIMIT] = "The GC overhead limit is exceeded (OutOfMemoryError)",
        [SIGN_RECOVERED] = "Memory is released, as when a thread dies of the error",
    };
    return phrase("%s%s.", texts[mark->sign], outcome(account, mark->pool).text);
}

struct prose reading_text(const char *opening, const struct reading *reading)
{
    return phrase("%s: %s %s.", opening, SIZE(reading->bytes),
                  reading->tested ? "survives a collection of the old generation" : "is in use");
}
