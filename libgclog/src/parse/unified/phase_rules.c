/*
 * The phases of a pause, and its workers. G1's young pause indents a phase under the one around it.
 * Every other pause prints each phase as it ends, so the inner ones come first, and only their
 * names say that they are inner.
 */
#include "parse/unified/unified.h"

enum {
    G1_INNER_INDENT = 4
};

static struct decorator_span phase_name(const struct match *match)
{
    struct decorator_span name = text_of(match, FIELD_NAME);
    name.length -= name.length > 0 && name.text[name.length - 1] == ':';
    return name;
}

static enum line_fate add_phase(struct unified *unified, const char *parent,
                                const struct match *match)
{
    struct open_pause *open = &unified->pause;
    struct decorator_span name = phase_name(match);
    if (!phase_list_add(&open->phases, parent, name.text, name.length,
                        number_of(match, FIELD_TIME, NS_PER_MS)))
        return LINE_IGNORED;
    open->phase_indents[open->phases.count - 1] = unified->indent;
    return LINE_PARSED;
}

static enum line_fate apply_outer_phase(struct unified *unified, const struct match *match)
{
    struct open_pause *open = &unified->pause;
    gclog_collector collector = unified->context->jvm.collector;
    if (unified->indent > OUTER_INDENT || collector == GCLOG_ZGC)
        return LINE_IGNORED;
    if (collector == GCLOG_SHENANDOAH && !belongs_to_open_pause(unified))
        return apply_concurrent_phase(unified, match);
    join_pause(unified, false);
    enum line_fate fate = add_phase(unified, NULL, match);
    if (fate == LINE_PARSED && unified->indent == 0)
        phase_list_enclose(&open->phases, open->first_loose_phase);
    open->first_loose_phase = open->phases.count;
    return fate;
}

/* It stays outermost, unless the line of a phase around it follows. */
static enum line_fate apply_inner_phase(struct unified *unified, const struct match *match)
{
    struct open_pause *open = &unified->pause;
    gclog_collector collector = unified->context->jvm.collector;
    if (unified->indent > 0 || collector == GCLOG_ZGC || collector == GCLOG_SHENANDOAH)
        return LINE_FOREIGN;
    join_pause(unified, false);
    /* Reference processing is timed twice, the second time with more digits. */
    for (size_t i = open->first_loose_phase; i < open->phases.count; i++) {
        gclog_pause_phase *phase = &open->phases.phases[i];
        if (span_is(phase_name(match), phase->name)) {
            phase->duration_ns =
                known_or(number_of(match, FIELD_TIME, NS_PER_MS), phase->duration_ns);
            return LINE_PARSED;
        }
    }
    return add_phase(unified, NULL, match);
}

static enum line_fate apply_indented_phase(struct unified *unified, const struct match *match)
{
    const struct open_pause *open = &unified->pause;
    if (!belongs_to_open_pause(unified))
        return LINE_IGNORED;
    for (size_t i = open->phases.count; i-- > 0;)
        if (open->phase_indents[i] < unified->indent)
            return add_phase(unified, open->phases.phases[i].name, match);
    return LINE_IGNORED;
}

static enum line_fate apply_g1_phase(struct unified *unified, const struct match *match)
{
    const struct open_pause *open = &unified->pause;
    bool in_young_pause = open->phases.count > 0 && open->phase_indents[0] == OUTER_INDENT;
    return unified->indent == G1_INNER_INDENT && in_young_pause
               ? apply_indented_phase(unified, match)
               : LINE_IGNORED;
}

static enum line_fate apply_g1_workers(struct unified *unified, const struct match *match)
{
    join_pause(unified, false)->workers = number_of(match, FIELD_COUNT, 1);
    return LINE_PARSED;
}

/* Shenandoah prints the same line for its concurrent phases. */
static enum line_fate apply_shenandoah_workers(struct unified *unified, const struct match *match)
{
    if (!belongs_to_open_pause(unified) || !unified->pause.started)
        return LINE_IGNORED;
    unified->pause.event.pause.workers = number_of(match, FIELD_COUNT, 1);
    return LINE_PARSED;
}

#define DETAIL (WITH_ID | ANY_LEVEL | OF_PHASES)
#define TIME " " NUMBER_AS(time) " ?ms$"
/* Of a phase that workers share, the mean. */
#define TIME_OR_MEAN                                                                               \
    "(?:: ++| \\(ms\\): ++Min: *+" NUMBER ", Avg: *+)" NUMBER_AS(time) "(?: ?ms$|, Max)"

static const struct rule rules[] = {
    {"Using ", NUMBER_AS(count) " workers of \\d++ for (?:evacuation|full compaction)",
     apply_g1_workers, .where = WITH_ID, .sample = "GC(7) Using 4 workers of 8 for evacuation"},
    {"Using ", NUMBER_AS(count) " of \\d++ workers for ", apply_shenandoah_workers,
     .where = WITH_ID, .sample = "GC(7) Using 4 of 8 workers for init marking"},
    {"Using ", "\\d", .where = WITH_ID, .sample = "GC(7) Using 1 workers of 2 for marking"},
    {"",
     "(?:Phase \\d: )?+(?<name>(?:Reference|Weak) Processing|Class Unloading(?: and Cleanup)?+|"
     "Scavenge|Par Mark|Purge Metaspace|Finalize Marking|Rescan \\([a-z-]++\\)|Scrub \\w++ Table|"
     "(?:Select For Rebuild and )?+Reclaim Empty Regions|Update Remembered Set Tracking \\w++ "
     "Rebuild|Finalize Concurrent Mark Cleanup):?" TIME,
     apply_inner_phase, .where = DETAIL, .sample = "GC(7) Phase 1: Weak Processing 0.144ms"},
    /* These stand deeper than the phases that are kept, but name a cause of long pauses. */
    {"",
     "(?<name>(?:Notify|Reconsider) [^:]++|Remove Self Forwards|Restore (?:Retained|Evacuation "
     "Failed) Regions)" TIME_OR_MEAN,
     apply_indented_phase, .where = DETAIL,
     .sample = "GC(7)       Notify and keep alive finalizable: 0.3ms"},
    /* Sums, and details of details. Without the level decorator they would pass for phases. */
    {"",
     "(?:GC Worker Total|Total|(?:Soft|Weak|Final|Phantom)Ref)(?: \\(ms\\))?:|Balance queues|"
     "ClassLoaderData|ProtectionDomainCacheTable|ResolvedMethodTable|"
     "G\\d Complete Cleaning|Purge (?:Unlinked|Class Loader)|Unregister NMethods|Free Code Blobs|"
     "Preclean \\w++ \\d|Pre Compact|Report Object Count|(?:Phase \\d: )?Flush (?:Mark|Task)|"
     "Phase \\d: (?:Determine work|Prepare (?:parallel|serial|humongous))",
     .where = DETAIL, .sample = "GC(7) ClassLoaderData 0.004ms"},
    {"", "(?<name>[A-Z][^:(]*[^:( ](?: \\((?!ms)[^:]*?\\))?)" TIME_OR_MEAN, apply_g1_phase,
     .where = DETAIL | NESTED,
     .sample = "GC(7)     Object Copy (ms):   Min:  1.2, Avg:  1.6, Max:  2.0, Diff:  0.8"},
    /* Any other line of a name and a time, so that a new phase needs no new rule. */
    {"", "(?<name>[A-Z][^ ]*+(?: (?:[^ \\d][^ ]*+|\\d:))*+)" TIME, apply_outer_phase,
     .where = WITH_ID, .sample = "GC(7) Phase 2: Prepare compaction 0.428ms"},
    {"",
     "Phase \\d|(?:Marking|Summary|Compaction) Phase|Adjust (?:Roots|Pointers)$|Post "
     "Compact$|Forward$|Heap Dump \\((?:before|after) full gc\\)$",
     .where = WITH_ID, .sample = "GC(7) Phase 1: Mark live objects"},
};

const struct rule_table phase_rules = {rules, COUNT_OF(rules)};
