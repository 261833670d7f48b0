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

static double course_length(const struct judgement *judgement)
{
    return judgement->summit.at - judgement->outlook.onset.at;
}

/* "15 MiB a minute", in the longest unit of time that fits into `length`. */
static struct prose per_time(double bytes_per_s, double length)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "a day"}, {3600, "an hour"}, {60, "a minute"}, {1, "a second"}};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && units[unit].seconds > length)
        unit++;
    return phrase("%s %s", SIZE(bytes_per_s * units[unit].seconds), units[unit].name);
}

static struct prose rate(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    if (!has_clock(account->meter) || isnan(judgement->outlook.rate))
        return phrase("from %s to %s", SIZE(judgement->outlook.onset.bytes),
                      SIZE(judgement->summit.bytes));
    return phrase("by %s", per_time(judgement->outlook.rate, course_length(judgement)).text);
}

static struct prose lasting(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    bool longer =
        judgement->outlook.from_start && judgement->began_earlier && !judgement->from_launch;
    return has_clock(account->meter)
               ? phrase(" for %s%s", longer ? "at least " : "", TIME(course_length(judgement)))
               : nothing;
}

static struct prose of_limit(const struct account *account, double bytes)
{
    const struct limit *limit = &account->judgement->limit;
    if (limit->source == LIMIT_UNKNOWN)
        return phrase("%s", SIZE(bytes));
    return phrase("%s of %s%s", SIZE(bytes), SIZE(limit->bytes),
                  limit->source == LIMIT_COMMITTED ? " committed"
                  : limit->source == LIMIT_MEMORY  ? " of memory"
                                                   : "");
}

/* "it will be full in about 3h 10m (2h 40m to 4h 5m)" */
static struct prose time_left(const struct account *account, const char *will)
{
    struct estimate left = account->judgement->left;
    const struct limit *limit = &account->judgement->limit;
    struct prose end = limit->source == LIMIT_MEMORY
                           ? phrase("use up the machine's %s", SIZE(limit->bytes))
                           : phrase("be full");
    if (left.likely == 0)
        return phrase("it %s %s at any moment", will, end.text);
    if (limit->may_grow)
        return phrase("it %s fill the %s committed so far in about %s", will, SIZE(limit->bytes),
                      TIME(left.likely));
    return phrase("it %s %s in about %s (%s to %s)", will, end.text, TIME(left.likely),
                  TIME(left.low), TIME(left.high));
}

static const char *why_no_forecast(const struct account *account)
{
    if (account->judgement->limit.source == LIMIT_UNKNOWN)
        return "the log shows no limit";
    return has_clock(account->meter) ? "it is too early for a forecast"
                                     : "the log has no clock to forecast by";
}

static struct prose leaking_summary(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    struct prose end = isnan(judgement->left.likely) ? phrase("%s", why_no_forecast(account))
                                                     : time_left(account, "will");
    if (judgement->pattern == PATTERN_NO_COLLECTOR)
        return phrase("%s frees nothing: the heap grows %s, and %s.", account->meter->traits->name,
                      rate(account).text, end.text);
    struct prose summary = phrase("%s is leaking: what survives collection grows %s, and %s.",
                                  subject_of(account), rate(account).text, end.text);
    if (judgement->old_left > 0 && judgement->old_left < judgement->left.low)
        tell(&summary,
             "Its old generation will be full in about %s, and the JVM slow from then on.",
             TIME(judgement->old_left));
    return summary;
}

static struct prose rising_summary(const struct account *account)
{
    if (account->judgement->is_starting_up)
        return phrase("%s is rising %s, which is usual in a JVM's first minute: it is too early to "
                      "tell a leak from a warm-up.",
                      subject_of(account), rate(account).text);
    bool untested = account->judgement->pattern == PATTERN_UNTESTED;
    struct prose doubt =
        untested ? phrase("which %s has yet to confirm",
                          is_heap(account) ? "collection of the old generation" : "class unloading")
                 : phrase("though not yet further or for longer than a warm-up might");
    struct prose end =
        isnan(account->judgement->left.likely)
            ? phrase("%s", why_no_forecast(account))
            : phrase("if %s, %s", untested ? "none of it is garbage" : "that goes on",
                     time_left(account, "would").text);
    return phrase("%s is rising %s, %s; %s.", subject_of(account), rate(account).text, doubt.text,
                  end.text);
}

static struct prose level_text(const struct account *account)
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

static struct prose stable_summary(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    struct prose summary = level_text(account);
    if (has_clock(account->meter) && judgement->limit.source != LIMIT_UNKNOWN)
        tell(&summary, "A leak too slow to see in this log would need at least %s to fill it.",
             TIME(judgement->outlook.safe_time));
    return summary;
}

static struct prose unknown_summary(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    const char *area = is_heap(account) ? "the heap" : "metaspace";
    struct prose level = of_limit(account, judgement->live.bytes);
    if (!judgement->has_floor && !is_heap(account) && account->meter->metadata_collections > 0)
        return phrase("No telling whether metaspace leaks: it has caused collections, but the log "
                      "does not give its size.");
    if (!judgement->has_floor)
        return phrase("No telling whether %s leaks: the log has no collection with its size.",
                      area);
    if (judgement->live.tested &&
        judgement->live.bytes >= NEARLY_FULL * judgement->limit.full_bytes.likely)
        return phrase(
            "%s is nearly full, at %s, and the log %s to tell a leak from a limit that is "
            "too low.",
            subject_of(account), level.text,
            judgement->begins_late ? "begins too late" : "is too short");
    if (judgement->outlook.course == COURSE_STOPPED)
        return phrase("No telling whether %s leaks: it grew to %s, and then the JVM went idle.",
                      area, level.text);
    if (judgement->outlook.course == COURSE_UNSETTLED && judgement->outlook.at_new_height)
        return phrase("Too early to tell whether %s leaks: the latest collections left more than "
                      "is usual for this JVM, %s, and a leak may have just begun.",
                      area, of_limit(account, judgement->latest.bytes).text);
    if (judgement->outlook.course == COURSE_UNSETTLED)
        return phrase("Too early to tell whether %s leaks: it is at %s with no steady climb, but a "
                      "leak that matters could still be hiding.",
                      area, level.text);
    return phrase("Too few collections%s to tell whether %s leaks; %s is in use.",
                  judgement->live.tested && is_heap(account) ? " of the old generation" : "", area,
                  level.text);
}

struct prose caveat_on_metaspace(const struct account *metaspace)
{
    return metaspace->judgement->has_floor
               ? phrase("The log shows too little of metaspace to judge it.")
               : phrase("The log does not show metaspace.");
}

static struct prose reason_for_failure(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    gclog_pool pool = account->distress->failure.pool;
    switch (judgement->pattern) {
    case PATTERN_LEAK:
        return phrase(", after leaking %s%s", rate(account).text, lasting(account).text);
    case PATTERN_SPIKE:
        if (judgement->climbs && has_clock(account->meter))
            return phrase(", in a spike of %s within %s",
                          SIZE(judgement->summit.bytes - judgement->outlook.onset.bytes),
                          TIME(course_length(judgement)));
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
    if (account->is_sequel)
        return phrase("%s ran out again %s, the latest%s.", subject_of(account),
                      counted(distress->failure.count, "time").text,
                      when(account, distress->failure.moment).text);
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
        return rising_summary(account);
    case VERDICT_LEAKING:
        return leaking_summary(account);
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
    if (!judgement->has_floor)
        return phrase(
            "%s", advice_for(jvm, is_heap(account) ? ADVICE_LOG_HEAP_SIZES : ADVICE_LOG_METASPACE));
    if (judgement->outlook.course == COURSE_UNSETTLED && judgement->outlook.at_new_height)
        return phrase("Look again after the next few collections of the old generation, or run "
                      "`%s` three times, well apart.",
                      advice_for(jvm, NAME_OF_FULL_COLLECTION));
    double length = judgement->now - judgement->from;
    struct prose longer = has_clock(account->meter) && length > 0
                              ? phrase("about %s, three times this one,", TIME(3 * length))
                              : phrase("three times this length");
    return phrase("A log of %s should settle it; so would running `%s` three times, well apart.",
                  longer.text, advice_for(jvm, NAME_OF_FULL_COLLECTION));
}

static struct prose how_to_confirm(const struct account *account)
{
    const struct judgement *judgement = account->judgement;
    if (judgement->pattern == PATTERN_UNTESTED)
        return phrase("To test it now, run `%s` three times, well apart.",
                      advice_for(&account->run->jvm, NAME_OF_FULL_COLLECTION));
    if (judgement->pattern == PATTERN_FILLING ||
        (judgement->from_launch && judgement->pattern == PATTERN_LEAK &&
         !(judgement->live.bytes > judgement->limit.bytes / 2)))
        return phrase("A cache grows in the same way until it is full; only a longer log tells the "
                      "two apart.");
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
            "show the longer trend.",
            TIME(judgement->now - judgement->from), TIME(judgement->now));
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
        [SIGN_THRASHING] = "Full collections in a row free next to nothing",
        [SIGN_NO_ROOM] = "No room is left",
        [SIGN_ERROR] = "The JVM refuses an allocation (OutOfMemoryError)",
        [SIGN_OVERHEAD_LIMIT] = "The GC overhead limit is exceeded (OutOfMemoryError)",
        [SIGN_RECOVERED] =
            "Memory is released, as when a thread dies or soft references are cleared",
    };
    return phrase("%s%s.", texts[mark->sign], outcome(account, mark->pool).text);
}

struct prose reading_text(const char *opening, const struct reading *reading)
{
    /* The floor leaves out the garbage that such a reading is thought to hold. */
    if (!reading->tested)
        return phrase("%s: about %s is in use.", opening, SIZE(reading->bytes));
    return phrase("%s: %s survives a collection of the old generation.", opening,
                  SIZE(reading->bytes));
}
