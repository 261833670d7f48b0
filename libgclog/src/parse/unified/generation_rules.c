/* The generations of Serial, Parallel and CMS, and the age table that G1 shares with them. */
#include "parse/unified/unified.h"

static enum line_fate apply_young(struct unified *unified, const struct match *match)
{
    gclog_pause *pause = pause_of_line(unified);
    pause->young = pool_of(match);
    pause->survivor =
        (gclog_pool){size_of(match, FIELD_FROM_BEFORE), size_of(match, FIELD_FROM_AFTER),
                     size_of(match, FIELD_FROM_CAPACITY)};
    return LINE_PARSED;
}

static enum line_fate apply_old(struct unified *unified, const struct match *match)
{
    pause_of_line(unified)->old = pool_of(match);
    return LINE_PARSED;
}

static enum line_fate apply_threshold(struct unified *unified, const struct match *match)
{
    gclog_pause *pause = pause_of_line(unified);
    pause->desired_survivor_bytes =
        known_or(size_of(match, FIELD_SIZE), pause->desired_survivor_bytes);
    pause->tenuring_threshold = number_of(match, FIELD_COUNT, 1);
    pause->max_tenuring_threshold = number_of(match, FIELD_LIMIT, 1);
    return LINE_PARSED;
}

static enum line_fate apply_age(struct unified *unified, const struct match *match)
{
    int64_t age = number_of(match, FIELD_COUNT, 1);
    if (age < 1 || age > GCLOG_MAX_AGE)
        return LINE_IGNORED;
    gclog_pause *pause = pause_of_line(unified);
    /* The JVM leaves out the ages that hold nothing. */
    while (pause->age_count < (size_t)age)
        unified->pause.ages[pause->age_count++] = 0;
    unified->pause.ages[age - 1] = size_of(match, FIELD_SIZE);
    return LINE_PARSED;
}

/* From JDK 14 the capacity before the pause is printed too, and then eden and survivor. */
#define WAS "(?:\\(\\d++K\\))?+"
#define POOL SIZE_AS(before) WAS "->" SIZE_AS(after) "\\(" SIZE_AS(capacity) "\\)"
#define YOUNG_POOL                                                                                 \
    POOL "(?: Eden: [^ ]++ From: " SIZE_AS(from_before) WAS                                        \
        "->" SIZE_AS(from_after) "\\(" SIZE_AS(from_capacity) "\\))?"
#define THRESHOLD NUMBER_AS(count) " \\((?:min \\d+, )?max (?:threshold )?" NUMBER_AS(limit)

static const struct rule rules[] = {
    {"DefNew: ", YOUNG_POOL, apply_young, .where = WITH_ID, .collector = GCLOG_SERIAL,
     .sample = "GC(3) DefNew: 9522K(9792K)->760K(9792K) Eden: 8704K(8704K)->0K(8704K) From: "
               "818K(1088K)->760K(1088K)"},
    {"Tenured: ", POOL, apply_old, .where = WITH_ID, .collector = GCLOG_SERIAL,
     .sample = "GC(3) Tenured: 21629K(21888K)->22079K(36800K)"},
    {"PSYoungGen: ", YOUNG_POOL, apply_young, .where = WITH_ID, .collector = GCLOG_PARALLEL,
     .sample = "GC(3) PSYoungGen: 1088K(1536K)->64K(1536K) Eden: 1024K(1024K)->0K(1024K) From: "
               "64K(512K)->64K(512K)"},
    {"ParOldGen: ", POOL, apply_old, .where = WITH_ID, .collector = GCLOG_PARALLEL,
     .sample = "GC(3) ParOldGen: 28943K->29756K(44032K)"},
    {"PSOldGen: ", POOL, apply_old, .where = WITH_ID, .collector = GCLOG_PARALLEL,
     .sample = "GC(3) PSOldGen: 28943K->29756K(44032K)"},
    {"ParNew: ", POOL, apply_young, .where = WITH_ID, .collector = GCLOG_CMS,
     .sample = "GC(3) ParNew: 18348K->1961K(19648K)"},
    {"CMS: ", POOL, apply_old, .where = WITH_ID, .collector = GCLOG_CMS,
     .sample = "GC(3) CMS: 29360K->29360K(43712K)"},
    {"Old: ", ANY_SIZE "->" SIZE_AS(size), apply_sample, GCLOG_OLD_USED, WITH_ID, GCLOG_CMS,
     "GC(4) Old: 33639K->7439K(43712K)"},
    {"Promotion failed", "$", apply_pause_flags, GCLOG_PROMOTION_FAILED,
     .sample = "Promotion failed"},
    {"Desired survivor size ", NUMBER_AS(size) " bytes, new threshold " THRESHOLD, apply_threshold,
     .where = WITH_ID | ANY_LEVEL,
     .sample = "GC(3) Desired survivor size 557056 bytes, new threshold 7 (max threshold 15)"},
    {"New t", "(?:enuring t)?hreshold " THRESHOLD, apply_threshold, .where = WITH_ID | ANY_LEVEL,
     .sample = "GC(3) New threshold 7 (max threshold 15)"},
    {"- age ", " *" NUMBER_AS(count) ": *" NUMBER_AS(size) " bytes", apply_age,
     .where = WITH_ID | ANY_LEVEL, .sample = "GC(3) - age   2:       1776 bytes,       2784 total"},
    {"Age table", .where = WITH_ID,
     .sample = "GC(3) Age table with threshold 15 (max threshold 15)"},
    {"Failed to expand ", .sample = "Failed to expand young-gen by 65536 bytes"},
    {"Requested sizes ", .sample = "GC(3) Requested sizes exceeds MaxNewSize (K): 72704 vs 65536"},
};

const struct rule_table generation_rules = {rules, COUNT_OF(rules)};
