/* Metaspace, occupancy outside collections, and the lines that say memory has run out. */
#include "parse/unified/unified.h"

static enum line_fate raise_metaspace(struct unified *unified, int64_t used, int64_t committed)
{
    raise_sample(unified, GCLOG_METASPACE_USED, used);
    if (gclog_known(committed))
        raise_sample(unified, GCLOG_METASPACE_COMMITTED, committed);
    return LINE_PARSED;
}

static enum line_fate apply_metaspace_change(struct unified *unified, const struct match *match)
{
    gclog_pool metaspace = pool_of(match);
    /* Shenandoah prints it when a cycle is over. */
    if (!gclog_known(unified->gc_id) || unified->context->jvm.collector == GCLOG_SHENANDOAH)
        return raise_metaspace(unified, metaspace.after, metaspace.capacity);
    pause_of_line(unified)->metaspace = metaspace;
    return LINE_PARSED;
}

static enum line_fate apply_metaspace_used(struct unified *unified, const struct match *match)
{
    return raise_metaspace(unified, size_of(match, FIELD_SIZE), size_of(match, FIELD_CAPACITY));
}

static enum line_fate apply_epsilon_heap(struct unified *unified, const struct match *match)
{
    unified->context->jvm.heap_max_bytes = size_of(match, FIELD_LIMIT);
    return apply_sample(unified, match);
}

static enum line_fate apply_metaspace_limit(struct unified *unified, const struct match *match)
{
    unified->context->jvm.metaspace_max_bytes = size_of(match, FIELD_SIZE);
    return LINE_PARSED;
}

static enum line_fate apply_exit(struct unified *unified, const struct match *match)
{
    (void)match;
    unified->context->jvm.exited = true;
    return LINE_PARSED;
}

#define SHARE " \\([^)]*\\)"
#define COMMITTED_AND_USED                                                                         \
    " reserved, " SIZE_AS(capacity) SHARE " committed, " SIZE_AS(size) SHARE " used"
/* A line of the summary at exit. With a GC id it is debug detail that a pause's lines repeat. */
#define AT_EXIT(start, measure, collector)                                                         \
    {                                                                                              \
        start, " +(?:total [^u]*)?used " SIZE_AS(size), apply_sample, measure, WITHOUT_ID,         \
            collector, " " start "   total 29504K, used 7359K"                                     \
    }

static const struct rule rules[] = {
    /* In the short form of early JDKs, the bracket is what is reserved, which says nothing. */
    {"Metaspace: ",
     SIZE_AS(before) "(?:\\(\\d++K\\))?+->" SIZE_AS(after) "\\((?:\\d++K\\)$|" SIZE_AS(
         capacity) "\\) )",
     apply_metaspace_change,
     .sample = "GC(2) Metaspace: 946K(1152K)->950K(1216K) NonClass: 855K(960K)->859K(1024K)"},
    {"Metaspace: ", ANY_SIZE COMMITTED_AND_USED, apply_metaspace_used, .collector = GCLOG_EPSILON,
     .sample = "Metaspace: 1088M reserved, 1088K (0.10%) committed, 884K (0.08%) used"},
    {"Heap: ", SIZE_AS(limit) COMMITTED_AND_USED, apply_epsilon_heap, GCLOG_HEAP_USED, UNMISTAKABLE,
     GCLOG_EPSILON, "Heap: 128M reserved, 128M (100.00%) committed, 64M (50.00%) used"},
    {"Metaspace (", "\\w+\\) allocation failed for size " NUMBER_AS(count), apply_notice,
     GCLOG_NOTICE_METASPACE_OOM, UNMISTAKABLE,
     .sample = "Metaspace (data) allocation failed for size 1508"},
    {"MaxMetaspaceSize: ", "(?<size>" NUMBER " [KMG])B", apply_metaspace_limit,
     .sample = "MaxMetaspaceSize: 48.00 MB"},
    {"GC Overhead Limit exceeded", NULL, apply_notice, GCLOG_NOTICE_OVERHEAD_LIMIT, UNMISTAKABLE,
     .sample = "GC Overhead Limit exceeded too often (5)."},
    {"", "[^:]++: Retried waiting for GCLocker too often allocating " NUMBER_AS(count),
     apply_notice, GCLOG_NOTICE_GC_LOCKER, WITHOUT_ID,
     .sample = "main: Retried waiting for GCLocker too often allocating 256 words"},
    {"", "\\d++ messages dropped due to async logging", apply_notice, GCLOG_NOTICE_MESSAGES_DROPPED,
     WITHOUT_ID | UNMISTAKABLE, .sample = "   126 messages dropped due to async logging"},
    {"Heap", "$", apply_exit, .where = WITHOUT_ID, .sample = "Heap"},
    {"Heap before GC", .sample = "GC(2) Heap before GC invocations=2 (full 0):"},
    {"Heap Before GC", .sample = "GC(2) Heap Before GC invocations=2 (full 0):"},
    {"Heap after GC", .sample = "GC(2) Heap after GC invocations=3 (full 0):"},
    {"Heap After GC", .sample = "GC(2) Heap After GC invocations=3 (full 0):"},
    AT_EXIT("garbage-first heap", GCLOG_HEAP_USED, GCLOG_G1),
    AT_EXIT("ZHeap", GCLOG_HEAP_USED, GCLOG_ZGC),
    AT_EXIT("def new generation", GCLOG_YOUNG_USED, GCLOG_SERIAL),
    AT_EXIT("DefNew", GCLOG_YOUNG_USED, GCLOG_SERIAL),
    AT_EXIT("PSYoungGen", GCLOG_YOUNG_USED, GCLOG_PARALLEL),
    AT_EXIT("par new generation", GCLOG_YOUNG_USED, GCLOG_CMS),
    AT_EXIT("tenured generation", GCLOG_OLD_USED, GCLOG_SERIAL),
    AT_EXIT("Tenured", GCLOG_OLD_USED, GCLOG_SERIAL),
    AT_EXIT("ParOldGen", GCLOG_OLD_USED, GCLOG_PARALLEL),
    AT_EXIT("concurrent mark-sweep generation", GCLOG_OLD_USED, GCLOG_CMS),
    {"Metaspace ", " *used " SIZE_AS(size) ", (?:capacity \\d+K, )?committed " SIZE_AS(capacity),
     apply_metaspace_used, .where = WITHOUT_ID,
     .sample = " Metaspace       used 1157K, committed 1280K, reserved 1114112K"},
};

const struct rule_table memory_rules = {rules, COUNT_OF(rules)};
