/* G1: region counts, failures, the marking cycle and humongous objects. */
#include "parse/unified/unified.h"

enum region_type {
    EDEN,
    SURVIVOR,
    OLD,
    HUMONGOUS
};

static enum line_fate apply_regions(struct unified *unified, const struct match *match)
{
    gclog_pause *pause = pause_of_line(unified);
    gclog_pool regions = pool_of(match);
    pause->flags |= GCLOG_IN_REGIONS;
    switch ((enum region_type)match->rule->argument) {
    case EDEN:
        pause->young = regions;
        break;
    case SURVIVOR:
        pause->survivor = regions;
        pause->young = (gclog_pool){known_sum(pause->young.before, regions.before),
                                    known_sum(pause->young.after, regions.after),
                                    known_sum(pause->young.capacity, regions.after)};
        break;
    case OLD:
        pause->old = regions;
        break;
    case HUMONGOUS:
        pause->humongous = regions;
        break;
    }
    return LINE_PARSED;
}

/* Later JDKs count these as old regions, so all JDKs read alike. */
static enum line_fate apply_archive_regions(struct unified *unified, const struct match *match)
{
    gclog_pool *old = &pause_of_line(unified)->old;
    old->before = known_sum(old->before, size_of(match, FIELD_BEFORE));
    old->after = known_sum(old->after, size_of(match, FIELD_AFTER));
    return LINE_PARSED;
}

/* Regions are powers of two, and those in use are well over half full on average. */
void infer_region_size(struct unified *unified, const gclog_pause *pause)
{
    int64_t regions =
        known_sum(known_sum(pause->young.before, pause->old.before), pause->humongous.before);
    if (regions <= unified->context->most_regions || !gclog_known(pause->heap.before))
        return;
    unified->context->most_regions = regions;
    int64_t region_bytes = MIB;
    while (region_bytes + region_bytes / 8 < pause->heap.before / regions)
        region_bytes *= 2;
    gclog_jvm *jvm = &unified->context->jvm;
    jvm->inferred_region_bytes = max_i64(jvm->inferred_region_bytes, region_bytes);
}

static enum line_fate apply_cycle(struct unified *unified, const struct match *match)
{
    char name[MAX_NAME];
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_CYCLE);
    event.cycle.name = COPY_SPAN(name, name_from_start(match));
    event.cycle.duration_ns = number_of(match, FIELD_TIME, NS_PER_MS);
    move_to_start(&event, event.cycle.duration_ns);
    return raise_event(unified, &event);
}

#define REGIONS "(?<before>\\d++)->(?<after>\\d++)(?:\\((?<capacity>\\d++)\\))?"

static const struct rule rules[] = {
    {"Eden regions: ", REGIONS, apply_regions, EDEN, WITH_ID, GCLOG_G1,
     "GC(2) Eden regions: 8->0(11)"},
    {"Survivor regions: ", REGIONS, apply_regions, SURVIVOR, WITH_ID, GCLOG_G1,
     "GC(2) Survivor regions: 1->2(2)"},
    {"Old regions: ", REGIONS, apply_regions, OLD, WITH_ID, GCLOG_G1, "GC(2) Old regions: 4->5"},
    {"Humongous regions: ", REGIONS, apply_regions, HUMONGOUS, WITH_ID, GCLOG_G1,
     "GC(2) Humongous regions: 6->0"},
    {"Archive regions: ", REGIONS, apply_archive_regions, .where = WITH_ID, .collector = GCLOG_G1,
     .sample = "GC(2) Archive regions: 2->2"},
    {"To-space exhausted", NULL, apply_pause_flags, GCLOG_EVACUATION_FAILED, WITH_ID, GCLOG_G1,
     "GC(2) To-space exhausted"},
    {"Attempting maxim", "(?:um|al) full compaction", apply_pause_flags, GCLOG_LAST_RESORT,
     .collector = GCLOG_G1,
     .sample = "Attempting maximal full compaction clearing soft references"},
    {"Attempting full compaction", .sample = "Attempting full compaction"},
    {"Concurrent Mark Abort", NULL, apply_notice, GCLOG_NOTICE_MARKING_ABORTED, WITH_ID, GCLOG_G1,
     "GC(5) Concurrent Mark Abort"},
    {"Concurrent ", "(?<name>(?:Mark |Undo )?Cycle) " NUMBER_AS(time) "ms", apply_cycle,
     .where = WITH_ID, .collector = GCLOG_G1, .sample = "GC(5) Concurrent Mark Cycle 28.090ms"},
    {"Humongous region ", "\\d+ \\(object size " NUMBER_AS(size) " ", apply_sample,
     GCLOG_HUMONGOUS_OBJECT, WITH_ID | ANY_LEVEL, GCLOG_G1,
     "GC(2) Humongous region 12 (object size 3256640 @ 0x00000000fac00000) remset 0"},
    {"Live humongous region ", "\\d+ object size " NUMBER_AS(size) " ", apply_sample,
     GCLOG_HUMONGOUS_OBJECT, WITH_ID | ANY_LEVEL, GCLOG_G1,
     "GC(2) Live humongous region 93 object size 2000016 start 0x00000000ffd00000"},
    {"Dead humongous region ", "\\d+ object size " NUMBER_AS(size) " ", apply_sample,
     GCLOG_HUMONGOUS_OBJECT, WITH_ID | ANY_LEVEL, GCLOG_G1,
     "GC(2) Dead humongous region 26 object size 1436008 start 0x00000000fda00000"},
    {"Request concurrent cycle initiation",
     ".*? allocation request: " SIZE_AS(size) " .* source: concurrent humongous allocation",
     apply_sample, GCLOG_HUMONGOUS_REQUEST, ANY_LEVEL, GCLOG_G1,
     "Request concurrent cycle initiation (occupancy higher than threshold) occupancy: 29360128B "
     "allocation request: 2000016B threshold: 30198988B (45.00) source: concurrent humongous "
     "allocation"},
    {"Reclaimed humongous region ",
     .sample = "GC(2) Reclaimed humongous region 12 (object size 3256640 @ 0x00000000fac00000)"},
    {"No Regions selected ",
     .sample = "GC(2) No Regions selected for compaction. Skipping Phase 3"},
    {"MMU target violated", .sample = "GC(2) MMU target violated: 201.0ms (200.0ms/201.0ms)"},
    {"Cleaned string ", .sample = "GC(5) Cleaned string and symbol table, strings: 2435 processed"},
    {"Periodic GC ", .sample = "Periodic GC disabled"},
};

const struct rule_table g1_rules = {rules, COUNT_OF(rules)};
