/* Flags that keep the JVM from starting together, undo each other, or do not do what they seem to.
 */
#include "audit/flag_review.h"

#include <string.h>

enum {
    LAST_JDK_WITH_BOUNDED_MARKERS = 17
};

static void conflict(struct flag_review *review, struct flag_problem problem)
{
    if (problem.severity == CRITICAL && is_known_to_start(review))
        return;
    review->cannot_start |= problem.severity == CRITICAL;
    report_problem(review, review->conflicts, &problem);
}

/* ParNew may go with CMS, and with no other. */
static gclog_collector family_of(const struct jvm_flag *flag)
{
    return flag_sets(flag, "UseParNewGC") ? GCLOG_CMS : flag_collector(flag);
}

static void check_collectors(struct flag_review *review)
{
    const struct given_flag *first = NULL, *g1 = in_effect(review, "UseG1GC");
    for (size_t i = 0; i < review->count; i++) {
        const struct given_flag *flag = review->flags[i].given;
        if (family_of(&flag->read) == GCLOG_COLLECTOR_UNKNOWN || !is_on(review, flag->read.name))
            continue;
        if (first && family_of(&first->read) != family_of(&flag->read)) {
            conflict(review,
                     (struct flag_problem){"two-collectors", CRITICAL, first, flag,
                                           phrase("They choose two collectors."), "Keep one."});
            return;
        }
        first = flag;
    }
    if (!first && g1 && review->jdk > FIRST_TABLED_JDK)
        conflict(review, (struct flag_problem){
                             "no-collector", CRITICAL, g1, NULL,
                             phrase("It turns off the default collector of a server, and no flag "
                                    "chooses another."),
                             "Name the collector that you want."});
    if (is_on(review, "UseParNewGC") && !is_on(review, "UseConcMarkSweepGC") &&
        chosen_collector(review) == GCLOG_SERIAL && !is_on(review, "UseSerialGC"))
        conflict(review, (struct flag_problem){
                             "no-collector", review->jdk > FIRST_TABLED_JDK ? CRITICAL : WARNING,
                             in_effect(review, "UseParNewGC"), NULL,
                             phrase("Without CMS, JDK 8 deprecates it and JDK 9 refuses it."),
                             "Use -XX:+UseParallelGC or -XX:+UseG1GC."});
    if (is_on(review, "CMSIncrementalMode") && !is_on(review, "UseConcMarkSweepGC"))
        conflict(review, (struct flag_problem){
                             "no-collector", CRITICAL, in_effect(review, "CMSIncrementalMode"),
                             NULL, phrase("It needs -XX:+UseConcMarkSweepGC."), "Remove it."});
}

static void check_order(struct flag_review *review, const char *lower_name, const char *upper_name,
                        enum severity severity)
{
    const struct given_flag *lower = in_effect(review, lower_name);
    const struct given_flag *upper = in_effect(review, upper_name);
    if (number_of(upper) > 0 && number_of(lower) > number_of(upper))
        conflict(review, (struct flag_problem){
                             "least-above-most", severity, lower, upper,
                             phrase("The first is larger than the second%s.",
                                    severity == CRITICAL ? "" : ", so the JVM changes one of them"),
                             "Lower the first, or raise the second."});
}

static void check_sizes(struct flag_review *review, gclog_collector collector)
{
    check_order(review, "InitialHeapSize", "MaxHeapSize", CRITICAL);
    check_order(review, "MinHeapFreeRatio", "MaxHeapFreeRatio", CRITICAL);
    check_order(review, "InitialCodeCacheSize", "ReservedCodeCacheSize", CRITICAL);
    check_order(review, "NewSize", "MaxHeapSize", WARNING);
    check_order(review, "NewSize", "MaxNewSize", WARNING);
    check_order(review, "MetaspaceSize", "MaxMetaspaceSize", INFO);
    if (collector != GCLOG_G1)
        return;
    const struct given_flag *interval = in_effect(review, "GCPauseIntervalMillis");
    if (interval && !in_effect(review, "MaxGCPauseMillis"))
        conflict(review, (struct flag_problem){"no-pause-goal", CRITICAL, interval, NULL,
                                               phrase("G1 takes it only with a pause goal."),
                                               "Add -XX:MaxGCPauseMillis, or remove it."});
    check_order(review, "G1NewSizePercent", "G1MaxNewSizePercent", CRITICAL);
    check_order(review, "ConcGCThreads", "ParallelGCThreads",
                review->jdk <= LAST_JDK_WITH_BOUNDED_MARKERS ? CRITICAL : INFO);
}

static bool have_same_value(const struct given_flag *a, const struct given_flag *b)
{
    if (gclog_known(number_of(a)))
        return number_of(a) == number_of(b);
    return strcmp(a->text, b->text) == 0;
}

static void check_repeats(struct flag_review *review)
{
    for (const struct judged_flag *flag = review->flags; flag < review->flags + review->count;
         flag++) {
        const struct given_flag *given = flag->given;
        /* Some flags of text add to their value each time, and an unlocking one may be undone. */
        if (!*given->read.name || !takes_effect(flag) ||
            facts_in(given, review->jdk)->type == TYPE_TEXT ||
            flag_matches(&given->read, "Unlock*"))
            continue;
        const struct given_flag *last = in_effect(review, given->read.name);
        if (!have_same_value(given, last))
            conflict(review,
                     (struct flag_problem){"set-twice", WARNING, given, last,
                                           phrase("They set the same thing, and the second wins."),
                                           "Keep one."});
    }
}

static void check_overridden(struct flag_review *review)
{
    static const struct {
        const char *loser, *winner;
    } pairs[] = {
        {"MaxRAMPercentage", "MaxHeapSize"},
        {"MaxRAMFraction", "MaxHeapSize"},
        {"InitialRAMPercentage", "InitialHeapSize"},
        {"ExplicitGCInvokesConcurrent", "DisableExplicitGC"},
        {"NewRatio", "MaxNewSize"},
    };
    /* A header has the sizes that the JVM worked out, as if they had been given. */
    for (size_t i = 0; i < COUNT_OF(pairs) && review->origin == ORIGIN_USER; i++) {
        const struct given_flag *loser = in_effect(review, pairs[i].loser);
        const struct given_flag *winner = in_effect(review, pairs[i].winner);
        if (!loser || !winner || loser->read.form == FLAG_TURNED_OFF ||
            winner->read.form == FLAG_TURNED_OFF)
            continue;
        conflict(review, (struct flag_problem){"overridden", INFO, loser, winner,
                                               phrase("The second overrides the first."),
                                               "Keep the one that you mean."});
    }
}

static void check_other_collectors(struct flag_review *review, gclog_collector collector)
{
    static const struct {
        const char *patterns;
        gclog_collector owner;
    } owned[] = {
        {"G1*", GCLOG_G1},
        {"*CMS*", GCLOG_CMS},
        {"Z[A-Z]*", GCLOG_ZGC},
        {"Shenandoah*", GCLOG_SHENANDOAH},
    };
    for (const struct judged_flag *flag = review->flags; flag < review->flags + review->count;
         flag++) {
        for (size_t i = 0; i < COUNT_OF(owned) && takes_effect(flag); i++) {
            if (collector == owned[i].owner || !flag_matches(&flag->given->read, owned[i].patterns))
                continue;
            conflict(review, (struct flag_problem){"other-collector", INFO, flag->given, NULL,
                                                   phrase("It has no effect without %s.",
                                                          collector_flag(owned[i].owner)),
                                                   "Remove it."});
        }
    }
    if ((collector == GCLOG_SERIAL || collector == GCLOG_PARALLEL) &&
        is_on(review, "ExplicitGCInvokesConcurrent"))
        conflict(review, (struct flag_problem){
                             "other-collector", WARNING,
                             in_effect(review, "ExplicitGCInvokesConcurrent"), NULL,
                             phrase("This collector has no concurrent cycle, so System.gc() still "
                                    "causes a full collection."),
                             "Remove it, and find the caller."});
}

static void check_pitfalls(struct flag_review *review, gclog_collector collector)
{
    const struct given_flag *young = fixed_young_size(review);
    const struct given_flag *heap = in_effect(review, "MaxHeapSize");
    const struct given_flag *fraction = in_effect(review, "CMSInitiatingOccupancyFraction");
    if (young && collector == GCLOG_G1)
        conflict(review, (struct flag_problem){
                             "fixed-young", WARNING, young, in_effect(review, "MaxGCPauseMillis"),
                             phrase("G1 meets its pause goal by sizing the young generation, which "
                                    "this takes away from it."),
                             FIXED_YOUNG_ADVICE});
    if (fraction && collector == GCLOG_CMS && !is_on(review, "UseCMSInitiatingOccupancyOnly"))
        conflict(review, (struct flag_problem){
                             "occupancy-not-only", INFO, fraction, NULL,
                             phrase("CMS also starts cycles by its own estimate."),
                             "Add -XX:+UseCMSInitiatingOccupancyOnly if only this is to count."});
    if (number_of(heap) >= 32 * GIB && number_of(heap) < 40 * GIB && collector != GCLOG_ZGC &&
        !in_effect(review, "ObjectAlignmentInBytes"))
        conflict(review, (struct flag_problem){
                             "wide-references", WARNING, heap, NULL,
                             phrase("From 32g on, references take 8 bytes instead of 4, so this "
                                    "heap may hold less than one of 31g."),
                             "Use -Xmx31g, or much more."});
    if (is_on(review, "UseGCLogFileRotation") && review->origin == ORIGIN_USER &&
        !(number_of(in_effect(review, "NumberOfGCLogFiles")) > 0))
        conflict(review, (struct flag_problem){
                             "no-rotation", WARNING, in_effect(review, "UseGCLogFileRotation"),
                             NULL, phrase("The JVM does not rotate without a number of files."),
                             "Add -XX:NumberOfGCLogFiles and -XX:GCLogFileSize."});
}

void find_conflicts(struct flag_review *review)
{
    gclog_collector collector = chosen_collector(review);
    /* The default on all but the smallest machines. */
    if (collector == GCLOG_COLLECTOR_UNKNOWN)
        collector = review->jdk > FIRST_TABLED_JDK ? GCLOG_G1 : GCLOG_PARALLEL;
    check_collectors(review);
    check_sizes(review, collector);
    check_repeats(review);
    check_overridden(review);
    check_other_collectors(review, collector);
    check_pitfalls(review, collector);
}
