/* Shenandoah: triggers, failures and the sizes of its generations. */
#include "parse/unified/unified.h"

static enum line_fate apply_generation_used(struct unified *unified, const struct match *match)
{
    unified->context->jvm.generational = true;
    return apply_sample(unified, match);
}

static enum line_fate apply_garbage(struct unified *unified, const struct match *match)
{
    raise_sample(unified, GCLOG_IMMEDIATE_GARBAGE, size_of(match, FIELD_SIZE));
    if (size_of(match, FIELD_LIMIT) > 0)
        raise_sample(unified, GCLOG_COLLECTION_SET_GARBAGE, size_of(match, FIELD_LIMIT));
    return LINE_PARSED;
}

/* Its heuristics explain themselves at info level. */
#define REASONING(start, rest)                                                                     \
    {                                                                                              \
        start, .sample = "GC(16) " start rest                                                      \
    }

static const struct rule rules[] = {
    {"Cancelling GC: Upgrade To Full GC", NULL, apply_pause_flags, GCLOG_ESCALATED, 0,
     GCLOG_SHENANDOAH, "GC(16) Cancelling GC: Upgrade To Full GC"},
    {"Degenerated GC upgrading to Full GC", NULL, apply_pause_flags, GCLOG_ESCALATED, WITH_ID,
     GCLOG_SHENANDOAH, "GC(16) Degenerated GC upgrading to Full GC"},
    {"Cannot finish degeneration", NULL, apply_pause_flags, GCLOG_ESCALATED, WITH_ID,
     GCLOG_SHENANDOAH, "GC(16) Cannot finish degeneration, upgrading to Full GC"},
    {"Failed to allocate ", "(?:[A-Z][\\w ]*, )?" SIZE_AS(size), apply_notice,
     GCLOG_NOTICE_ALLOCATION_FAILED, 0, GCLOG_SHENANDOAH, "Failed to allocate Shared, 1016B"},
    {"Trigger", "(?: \\(\\w+\\))?: (?:Explicit GC|Implicit GC|GC request|Metadata GC)",
     apply_notice, GCLOG_NOTICE_GC_REQUESTED, 0, GCLOG_SHENANDOAH,
     "Trigger: Explicit GC request (System.gc())"},
    {"At end of ", "[^:]*: Old generation used: " SIZE_AS(size), apply_generation_used,
     GCLOG_OLD_USED, WITH_ID, GCLOG_SHENANDOAH,
     "GC(16) At end of Concurrent Young GC: Old generation used: 78240K, used regions: 78336K"},
    {"At end of ", "[^:]*: Young generation used: " SIZE_AS(size), apply_generation_used,
     GCLOG_YOUNG_USED, WITH_ID, GCLOG_SHENANDOAH,
     "GC(16) At end of Concurrent Young GC: Young generation used: 39424K, used regions: 39424K"},
    {"Collectable Garbage: ",
     "[^,]*, Immediate: " SIZE_AS(size) "(?:.*? CSet: " SIZE_AS(limit) ")?", apply_garbage, 0,
     WITH_ID, GCLOG_SHENANDOAH,
     "GC(16) Collectable Garbage: 69047K (88%), Immediate: 20480K (26%), CSet: 48567K (61%)"},
    {"Coalescing and filling", "(?: \\(Old\\)| old regions)?$", .where = WITH_ID,
     .sample = "GC(16) Coalescing and filling old regions"},
    {"Min heap equals to max heap", .where = AT_LAUNCH, .collector = GCLOG_SHENANDOAH,
     .sample = "Min heap equals to max heap, disabling ShenandoahUncommit"},
    {"Heuristics ergonomically sets", .where = AT_LAUNCH, .collector = GCLOG_SHENANDOAH,
     .sample = "Heuristics ergonomically sets -XX:+ExplicitGCInvokesConcurrent"},
    {"Consider ", "(?:enabling |setting )?-X",
     .sample = "Consider enabling -XX:+AlwaysPreTouch to avoid memory commit hiccups"},
    REASONING("Trigger", ": Free (816M) is below minimum threshold (819M)"),
    REASONING("Cancel", "ling GC: Allocation Failure"),
    REASONING("Terminating old gc", " cycle."),
    REASONING("At end of ", "GC: used: 121M, used regions: 128M"),
    REASONING("At start of ", "update refs, moving 1024K to Mutator free set"),
    REASONING("Start GC cycle", " (Young)"),
    REASONING("Adaptive ", "CSet Selection. Target Free: 1160M"),
    REASONING("Collectable Garbage:", " 69047K (88%)"),
    REASONING("Immediate Garbage:", " 20480K (26%)"),
    REASONING("Evacuation Targets:", " YOUNG: 7880K, PROMOTE: 0B"),
    REASONING("Pacer for ", "Reset. Non-Taxable: 8192M"),
    REASONING("Good progress ", "for free space: 1580M, need 83886K"),
    REASONING("Bad progress ", "for free space: 4217K, need 83886K"),
    REASONING("Old regions ", "not selected: 271"),
    REASONING("Old-", "Gen Immediate Garbage: 18176K over 71 regions"),
    REASONING("Planning to promote", " in place 0 humongous regions"),
    REASONING("Promotion potential ", "of aged regions with sufficient garbage: 122K"),
    REASONING("Promotion failed, ", "size 24, has plab? no"),
    REASONING("Chosen CSet ", "evacuates young: 7880K"),
    REASONING("Wanted ", "6553K for young reserve, but only reserved: 6400K"),
    REASONING("Forcing transfer ", "of 1 region(s) from Young to Old"),
    REASONING("Transfer", " 3 region(s) from Old to Young"),
    REASONING("After ", "Concurrent GC, successfully transferred 3 regions to old"),
    REASONING("Adjust minimum ", "allocation sample size to: 512K"),
    REASONING("Adjusting old garbage ", "threshold to 15 because Old Generation used regions"),
    REASONING("Augmenting ", "old-gen evacuation budget from unexpended young-generation reserve"),
    REASONING("No regions selected ", "for mixed collection. Old evacuation budget: 0B"),
    REASONING("Cycle complete, ", "promotions reserved: 15099492, promotions expended: 0"),
    REASONING("Discovered ", " references: Soft: 24, Weak: 114"),
    REASONING("Enqueued ", "  references: Soft: 0, Weak: 0"),
};

const struct rule_table shenandoah_rules = {rules, COUNT_OF(rules)};
