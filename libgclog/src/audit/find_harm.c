/* Flags whose harm the log shows. Each needs the symptom, and a value that can cause it. */
#include "audit/flag_review.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEFAULT_PAUSE_GOAL_MS = 200,
    DEFAULT_IHOP_PERCENT = 45,
    LATE_CMS_PERCENT = 70,
    LEAST_THROUGHPUT_PERCENT = 95,
    HIGH_PROMOTION_PERCENT = 10,
    FEWEST_PAUSES = 10
};

static void harm(struct flag_review *review, const char *id, const struct given_flag *flag,
                 struct prose text, const char *advice)
{
    report_problem(review, review->harms,
                   &(struct flag_problem){id, WARNING, flag, NULL, text, advice});
}

static int64_t times(const struct summary *log, enum symptom symptom)
{
    return log->symptoms[symptom].count;
}

static void check_g1_young(struct flag_review *review)
{
    const struct summary *log = review->log;
    const struct durations *young = &log->pauses.by_kind[GCLOG_PAUSE_YOUNG];
    const struct given_flag *size = fixed_young_size(review);
    const struct given_flag *goal = in_effect(review, "MaxGCPauseMillis");
    int64_t goal_ms = known_or(number_of(goal), DEFAULT_PAUSE_GOAL_MS);
    bool young_dominates = young->count >= FEWEST_PAUSES &&
                           log->pauses.throughput_percent < LEAST_THROUGHPUT_PERCENT &&
                           young->total_ms > log->pauses.all.total_ms / 2;
    if (size && young->count >= FEWEST_PAUSES && young->p90_ms > (double)goal_ms)
        harm(review, "fixed-young", size,
             phrase("One young pause in ten takes %s or more, for a goal of %" PRId64
                    " ms, and G1 may not shrink the young generation.",
                    TIME_MS(young->p90_ms), goal_ms),
             FIXED_YOUNG_ADVICE);
    else if (size && times(log, SYMPTOM_EVACUATION_FAILED) > 0)
        harm(review, "fixed-young", size,
             phrase("The log has %s, and G1 may not shrink the young generation to leave room.",
                    counted(times(log, SYMPTOM_EVACUATION_FAILED), "evacuation failure").text),
             FIXED_YOUNG_ADVICE);
    else if (!size && young_dominates && goal_ms < DEFAULT_PAUSE_GOAL_MS &&
             young->p50_ms > (double)goal_ms / 2)
        harm(review, "tight-pause-goal", goal,
             phrase("Throughput is %.1f%%, mostly lost to %s. The goal keeps the young generation "
                    "small, and so makes them frequent.",
                    log->pauses.throughput_percent, counted(young->count, "young pause").text),
             "Raise the goal, if the application can bear longer pauses.");
}

static void check_g1_old(struct flag_review *review)
{
    const struct summary *log = review->log;
    const struct given_flag *ihop = in_effect(review, "InitiatingHeapOccupancyPercent");
    const struct given_flag *region = in_effect(review, "G1HeapRegionSize");
    bool adapts = log->run->jvm.format == GCLOG_FORMAT_UNIFIED &&
                  (!in_effect(review, "G1UseAdaptiveIHOP") || is_on(review, "G1UseAdaptiveIHOP"));
    if (number_of(ihop) > DEFAULT_IHOP_PERCENT && !adapts && times(log, SYMPTOM_PRESSURE_FULL) > 0)
        harm(review, "late-marking", ihop,
             phrase("Marking starts later than by default, and the log has %s for want of room.",
                    counted(times(log, SYMPTOM_PRESSURE_FULL), "full collection").text),
             "Lower it, unless the live set itself is above it.");
    int64_t humongous = log->humongous.pauses.count;
    if (region && number_of(region) < log->heap.max_bytes / 2048 &&
        number_of(region) < log->traits->largest_region_bytes && humongous >= FEWEST_PAUSES)
        harm(review, "small-regions", region,
             phrase("The regions are smaller than G1 would make them, and humongous objects caused "
                    "%s.",
                    counted(humongous, "pause").text),
             "Remove it, or take the size that `gclog humongous` names.");
}

static void check_cms(struct flag_review *review)
{
    const struct given_flag *fraction = in_effect(review, "CMSInitiatingOccupancyFraction");
    int64_t failures = times(review->log, SYMPTOM_CONCURRENT_MODE_FAILED);
    if (number_of(fraction) > LATE_CMS_PERCENT && failures > 0)
        harm(review, "late-marking", fraction,
             phrase("CMS starts late, and the log has %s.",
                    counted(failures, "concurrent mode failure").text),
             "Lower it, unless the live set itself is above it.");
}

static void check_promotion(struct flag_review *review)
{
    const struct promotion_summary *promotion = &review->log->promotion;
    const struct given_flag *threshold = in_effect(review, "MaxTenuringThreshold");
    int64_t ages = number_of(threshold);
    if (ages >= 0 && ages <= 1 && promotion->rate.count >= FEWEST_PAUSES &&
        promotion->percent_of_allocation >= HIGH_PROMOTION_PERCENT)
        harm(
            review, "early-promotion", threshold,
            phrase("Objects get no time to die young: %.0f%% of all that is allocated is promoted.",
                   promotion->percent_of_allocation),
            "Remove it, and see whether less is promoted.");
}

static void check_metaspace(struct flag_review *review)
{
    const struct area_summary *area = &review->log->memory.areas[AREA_METASPACE];
    const struct given_flag *limit = in_effect(review, "MaxMetaspaceSize");
    if (limit && area->verdict == VERDICT_EXHAUSTED && area->pattern != PATTERN_LEAK)
        harm(review, "small-metaspace", limit, phrase("Metaspace ran out, with no sign of a leak."),
             "Raise it.");
}

static void check_machine(struct flag_review *review)
{
    const struct summary *log = review->log;
    const gclog_jvm *jvm = &log->run->jvm;
    const struct given_flag *heap = in_effect(review, "MaxHeapSize");
    const struct given_flag *threads = in_effect(review, "ParallelGCThreads");
    const struct given_flag *pages = in_effect(review, "UseTransparentHugePages");
    if (jvm->memory_bytes > 0 && number_of(heap) > jvm->memory_bytes)
        harm(review, "heap-exceeds-memory", heap,
             phrase("The JVM had %s of memory, so a full heap means swapping or being killed.",
                    SIZE(jvm->memory_bytes)),
             "Lower it to about three quarters of the memory.");
    if (jvm->cpus > 0 && number_of(threads) > jvm->cpus && times(log, SYMPTOM_CPU_STARVED) > 0)
        harm(review, "more-threads-than-cpus", threads,
             phrase("The JVM had %s, and its threads waited for one in %s.",
                    counted(jvm->cpus, "CPU").text,
                    counted(times(log, SYMPTOM_CPU_STARVED), "pause").text),
             "Remove it.");
    if (is_on(review, "UseTransparentHugePages") && times(log, SYMPTOM_KERNEL_BOUND) > 0)
        harm(review, "huge-pages", pages,
             phrase("The kernel took most of the time of %s, as it does when it compacts memory "
                    "for huge pages.",
                    counted(times(log, SYMPTOM_KERNEL_BOUND), "pause").text),
             "Add -XX:+AlwaysPreTouch and make -Xms equal to -Xmx, or remove it.");
}

static void check_diagnostics(struct flag_review *review)
{
    const struct summary *log = review->log;
    int64_t full = log->pauses.by_kind[GCLOG_PAUSE_FULL].count;
    for (size_t i = 0; i < review->count && full > 0; i++) {
        const struct given_flag *flag = review->flags[i].given;
        if (flag_matches(&flag->read, "HeapDump*FullGC") && is_on(review, flag->read.name))
            harm(review, "dump-at-full-gc", flag,
                 phrase("The application stands still while the heap is written to disk, and the "
                        "log has %s.",
                        counted(full, "full collection").text),
                 "Remove it once you have a dump.");
    }
    for (size_t i = 0; i < log->finding_count && is_on(review, "DisableExplicitGC"); i++)
        if (strcmp(log->findings[i].id, "direct-memory") == 0)
            harm(review, "no-explicit-gc", in_effect(review, "DisableExplicitGC"),
                 phrase("Direct memory ran short, and the JDK frees it by calling System.gc()."),
                 "Remove it.");
}

/* The log speaks only of the collector that wrote it. */
void find_harm(struct flag_review *review)
{
    gclog_collector logged = review->log->run->jvm.collector, chosen = chosen_collector(review);
    check_metaspace(review);
    check_machine(review);
    if (chosen != logged && chosen != GCLOG_COLLECTOR_UNKNOWN)
        return;
    if (logged == GCLOG_G1) {
        check_g1_young(review);
        check_g1_old(review);
    }
    check_cms(review);
    check_promotion(review);
    check_diagnostics(review);
}
