/* ZGC: collections, the tables that describe them, and stalls. */
#include "parse/unified/unified.h"

enum row {
    CAPACITY,
    USED,
    LIVE,
    ALLOCATED,
    RECLAIMED,
    PROMOTED
};

/* A minor collection can run, and print, in the middle of the old generation's. */
static struct open_cycle *slot_of_line(struct unified *unified)
{
    return unified->generation == GCLOG_OLD_GENERATION ? &unified->old_cycle
                                                       : &unified->young_cycle;
}

static struct open_cycle *cycle_of_line(struct unified *unified)
{
    struct open_cycle *open = slot_of_line(unified);
    if (!open->open || open->event.gc_id != unified->gc_id) {
        open->open = true;
        open->in_generation_table = false;
        event_here(unified, &open->event, GCLOG_EVENT_CYCLE);
        open->event.clock_ns = GCLOG_UNKNOWN;
    }
    return open;
}

static enum line_fate apply_generation_table(struct unified *unified, const struct match *match)
{
    (void)match;
    cycle_of_line(unified)->in_generation_table = true;
    return LINE_PARSED;
}

static enum line_fate apply_row(struct unified *unified, const struct match *match)
{
    struct open_cycle *open = cycle_of_line(unified);
    gclog_cycle *cycle = &open->event.cycle;
    int64_t *const figures[] = {
        [CAPACITY] = &cycle->heap.capacity,
        /* The heap's own row repeats what the closing line says. */
        [USED] = open->in_generation_table ? &cycle->generation_after_bytes : &cycle->heap.after,
        [LIVE] = &cycle->live_bytes,
        [ALLOCATED] = &cycle->allocated_bytes,
        [RECLAIMED] = &cycle->reclaimed_bytes,
        [PROMOTED] = &cycle->promoted_bytes,
    };
    *figures[match->rule->argument] = size_of(match, FIELD_SIZE);
    return LINE_PARSED;
}

static enum line_fate apply_metaspace(struct unified *unified, const struct match *match)
{
    gclog_cycle *cycle = &cycle_of_line(unified)->event.cycle;
    cycle->metaspace_bytes = size_of(match, FIELD_SIZE);
    cycle->metaspace_committed_bytes = size_of(match, FIELD_CAPACITY);
    return LINE_PARSED;
}

static enum line_fate apply_threshold(struct unified *unified, const struct match *match)
{
    cycle_of_line(unified)->event.cycle.tenuring_threshold = number_of(match, FIELD_COUNT, 1);
    return LINE_PARSED;
}

static enum line_fate apply_max_capacity(struct unified *unified, const struct match *match)
{
    unified->context->jvm.heap_max_bytes = size_of(match, FIELD_SIZE);
    return LINE_PARSED;
}

/* Without generations no line gives a collection's duration, but its first line has a stamp. */
static enum line_fate apply_collection_start(struct unified *unified, const struct match *match)
{
    (void)match;
    unified->young_cycle.open = false;
    close_pause(unified);
    settle_if_idle(unified);
    cycle_of_line(unified)->event.clock_ns = unified->clock_ns;
    return LINE_PARSED;
}

static enum line_fate raise_cycle(struct unified *unified, const struct match *match,
                                  gclog_event *event)
{
    char cause[MAX_NAME];
    gclog_cycle *cycle = &event->cycle;
    cycle->name = match->rule->starts;
    cycle->cause = COPY_SPAN(cause, text_of(match, FIELD_TEXT));
    cycle->flags = (unsigned)match->rule->argument;
    cycle->within_collection = unified->generation != 0;
    cycle->aborted = !text_of(match, FIELD_BEFORE).text;
    cycle->heap.before = size_of(match, FIELD_BEFORE);
    cycle->heap.after = size_of(match, FIELD_AFTER);
    cycle->heap_before_percent = number_of(match, FIELD_COUNT, 1);
    cycle->duration_ns = known_or(number_of(match, FIELD_TIME, NS_PER_S),
                                  known_difference(unified->clock_ns, event->clock_ns));
    event->clock_ns = unified->clock_ns;
    event->epoch_ms = unified->epoch_ms;
    event->utc_offset_s = unified->context->jvm.utc_offset_s;
    move_to_start(event, cycle->duration_ns);
    return raise_event(unified, event);
}

static enum line_fate apply_end_with_tables(struct unified *unified, const struct match *match)
{
    struct open_cycle *open = cycle_of_line(unified);
    gclog_event event = open->event;
    open->open = false;
    return raise_cycle(unified, match, &event);
}

static enum line_fate apply_collection_end(struct unified *unified, const struct match *match)
{
    /* A generation that was aborted prints no closing line of its own. */
    struct open_cycle *slots[] = {&unified->young_cycle, &unified->old_cycle};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        slots[i]->open &= slots[i]->event.gc_id != unified->gc_id;
    unified->context->jvm.generational = true;
    settle_if_idle(unified);
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_CYCLE);
    event.clock_ns = GCLOG_UNKNOWN;
    return raise_cycle(unified, match, &event);
}

static enum line_fate apply_stall(struct unified *unified, const struct match *match)
{
    char thread[MAX_NAME];
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_STALL);
    event.stall = (gclog_stall){match->rule->starts, COPY_SPAN(thread, text_of(match, FIELD_NAME)),
                                number_of(match, FIELD_TIME, NS_PER_MS)};
    move_to_start(&event, event.stall.duration_ns);
    return raise_event(unified, &event);
}

#define CAUSE "(?: \\((?<text>(?:[^()]++|\\(\\))++)\\))?+"
#define ENDS                                                                                       \
    CAUSE " (?:Aborted|" SIZE_AS(before) "\\(" NUMBER_AS(count) "%\\)->" SIZE_AS(                  \
        after) "\\(\\d+%\\)(?: " NUMBER_AS(time) "s)?$)"
/* The columns are Mark Start, Mark End, Relocate Start and Relocate End. */
#define CELL " ++(?:-?\\d++M \\(-?\\d++%\\)|-)"
#define AT_MARK_END CELL " ++" SIZE_AS(size)
#define AT_RELOCATE_END CELL CELL CELL " ++" SIZE_AS(size)
#define STALL " \\((?<name>.*)\\) " NUMBER_AS(time) "ms"
/* The rest of its statistics. */
#define UNUSED(start, rest)                                                                        \
    {                                                                                              \
        start, .where = WITH_ID, .sample = "GC(9) y: " start rest                                  \
    }

static const struct rule rules[] = {
    {"Garbage Collection", ENDS, apply_end_with_tables, 0, WITH_ID, GCLOG_ZGC,
     "GC(9) Garbage Collection (Allocation Stall) 124M(78%)->64M(40%)"},
    {"Garbage Collection", CAUSE "$", apply_collection_start, 0, WITH_ID, GCLOG_ZGC,
     "GC(9) Garbage Collection (System.gc())"},
    {"Minor Collection", ENDS, apply_collection_end, GCLOG_YOUNG_GENERATION, WITH_ID, GCLOG_ZGC,
     "GC(9) Minor Collection (Allocation Rate) 116M(91%)->64M(50%) 0.008s"},
    {"Major Collection", ENDS, apply_collection_end, GCLOG_OLD_GENERATION, WITH_ID, GCLOG_ZGC,
     "GC(9) Major Collection (Allocation Stall) Aborted"},
    {"Young Generation", ENDS, apply_end_with_tables, GCLOG_YOUNG_GENERATION, WITH_ID, GCLOG_ZGC,
     "GC(9) Y: Young Generation (Promote All) 256M(100%)->250M(98%) 0.011s"},
    {"Old Generation", ENDS, apply_end_with_tables, GCLOG_OLD_GENERATION, WITH_ID, GCLOG_ZGC,
     "GC(9) O: Old Generation 86M(67%)->56M(44%) 0.010s"},
    {"Young Generation Statistics:", NULL, apply_generation_table, .where = WITH_ID,
     .sample = "GC(9) y: Young Generation Statistics:"},
    {"Old Generation Statistics:", NULL, apply_generation_table, .where = WITH_ID,
     .sample = "GC(9) O: Old Generation Statistics:"},
    {"Capacity:", AT_RELOCATE_END, apply_row, CAPACITY, WITH_ID, GCLOG_ZGC,
     "GC(9) y:  Capacity:  128M (100%)  128M (100%)  128M (100%)  128M (100%)"},
    {"Used:", AT_RELOCATE_END, apply_row, USED, WITH_ID, GCLOG_ZGC,
     "GC(9) y:      Used:  76M (59%)  76M (59%)  72M (56%)  16M (12%)"},
    {"Live:", AT_MARK_END, apply_row, LIVE, WITH_ID, GCLOG_ZGC,
     "GC(9) y:      Live:  -  15M (12%)  10M (8%)  10M (8%)"},
    {"Allocated:", AT_RELOCATE_END, apply_row, ALLOCATED, WITH_ID, GCLOG_ZGC,
     "GC(9) y: Allocated:  -  0M (0%)  2M (2%)  5M (4%)"},
    {"Reclaimed:", AT_RELOCATE_END, apply_row, RECLAIMED, WITH_ID, GCLOG_ZGC,
     "GC(9) y: Reclaimed:  -  -  1M (1%)  60M (47%)"},
    {"Promoted:", AT_RELOCATE_END, apply_row, PROMOTED, WITH_ID, GCLOG_ZGC,
     "GC(9) y:  Promoted:  -  -  4M (4%)  5M (4%)"},
    {"Max Capacity: ", SIZE_AS(size), apply_max_capacity, 0, WITH_ID, GCLOG_ZGC,
     "GC(9) y: Max Capacity: 128M(100%)"},
    {"Using tenuring threshold: ", NUMBER_AS(count), apply_threshold, 0, WITH_ID, GCLOG_ZGC,
     "GC(9) y: Using tenuring threshold: 3 (Computed)"},
    {"Metaspace: ",
     SIZE_AS(size) " used, (?:" ANY_SIZE " capacity, )?" SIZE_AS(capacity) " committed",
     apply_metaspace, 0, WITH_ID, GCLOG_ZGC,
     "GC(9) Metaspace: 6M used, 7M committed, 1088M reserved"},
    {"Allocation Stall", STALL, apply_stall, 0, UNMISTAKABLE, GCLOG_ZGC,
     "Allocation Stall (main) 254.924ms"},
    {"Relocation Stall", STALL, apply_stall, 0, UNMISTAKABLE, GCLOG_ZGC,
     "GC(9) y: Relocation Stall (ZWorkerYoung#0) 0.359ms"},
    {"Out Of Memory (", NULL, apply_notice, GCLOG_NOTICE_HEAP_OOM, UNMISTAKABLE, GCLOG_ZGC,
     "Out Of Memory (main)"},
    /* Parts of a pause, at debug level. Without the level decorator, their thread tells. */
    {"Pause ", "[^(]*+\\((?:VM Thread|[XZ]Worker|[XZ]Driver)", .where = WITH_ID,
     .sample = "GC(9) Pause Retire TLABS (VM Thread) 0.001ms"},
    UNUSED("Pause Mark Try Complete", " 0.002ms"),
    {"Forced to lower max Java heap size ", "from [^ ]++ to " SIZE_AS(size), apply_sample,
     GCLOG_HEAP_LIMIT, UNMISTAKABLE, GCLOG_ZGC,
     "Forced to lower max Java heap size from 8192M(100%) to 3010M(37%)"},
    {"Forced to lower max partition ",
     .sample = "Forced to lower max partition (0) capacity from 4096M(50%) to 1024M(12%)"},
    {"Failed to commit memory ", .sample = "Failed to commit memory (Not enough space)"},
    {"Uncommitted: ", .sample = "Uncommitted: 52M(54%)"},
    {"Uncommitter (", .sample = "Uncommitter (0) Uncommitted: 52M(54%) in 4.210ms"},
    {"Page Cache Flushed: ", .sample = "Page Cache Flushed: 4M requested, 4M(10M->6M) flushed"},
    UNUSED("Minor Collection", " (Timer)"),
    UNUSED("Major Collection", " (Warmup)"),
    UNUSED("Young Generation", ""),
    UNUSED("Old Generation", ""),
    UNUSED("Mark Start ", "  Mark End   Relocate Start   Relocate End"),
    UNUSED("Mark Stack Usage:", " 32M"),
    UNUSED("Mark: ", "1 stripe(s), 1 proactive flush(es)"),
    UNUSED("Allocation Stalls:", "  0  1  0  0"),
    UNUSED("Load: ", "0.55 (28%) / 0.91 (45%) / 1.73 (86%)"),
    UNUSED("MMU: ", "2ms/97.6%, 5ms/98.8%"),
    UNUSED("NMethods: ", "148 registered, 14 unregistered"),
    UNUSED("Candidates ", "  Selected   In-Place"),
    UNUSED("Small Pages:", "  38  29  0  76M"),
    UNUSED("Medium Pages:", "  0  0  0  0M"),
    UNUSED("Large Pages:", "  0  0  0  0M"),
    UNUSED("Forwarding Usage:", " 0M"),
    UNUSED("Relocation: ", "Successful, 2M relocated"),
    UNUSED("Age Table:", ""),
    UNUSED("Live  ", "  Garbage   Small"),
    UNUSED("Eden  ", "  3M (3%)   54M (42%)"),
    UNUSED("Survivor ", "4   2M (2%)   1M (1%)"),
    UNUSED("Min Capacity:", " 128M(100%)"),
    UNUSED("Soft", " References:   45   0   0"),
    UNUSED("Weak:", " 252 encountered, 243 discovered"),
    UNUSED("Weak References:", "   161   111   0"),
    UNUSED("Final:", " 0 encountered, 0 discovered"),
    UNUSED("Final References:", "   0   0   0"),
    UNUSED("Phantom", " References:   2   1   0"),
    UNUSED("Encountered ", "  Discovered   Enqueued"),
    UNUSED("Heap Statistics:", ""),
    UNUSED("Free: ", "  12M (9%)   12M (9%)"),
    UNUSED("Reserve:", "  36M (22%)"),
    UNUSED("Garbage:", "  -   60M (47%)"),
    UNUSED("Compacted:", "  -  -  -  4M (3%)"),
    UNUSED("Allocated:", "  -  0M (0%)  2M (2%)  -2M (-2%)"),
    {"Clearing All Soft", .sample = "GC(9) Clearing All SoftReferences"},
};

const struct rule_table zgc_rules = {rules, COUNT_OF(rules)};
