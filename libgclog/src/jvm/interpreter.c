#include "jvm/interpreter.h"

#include "base/common.h"
#include "base/jvm.h"

#define U GCLOG_UNKNOWN
#define FULL_PERMANENT_SHARE 0.998
#define ROOMY_OLD_SHARE 0.75

static void break_chain(struct interpreter_memory *memory)
{
    memory->last = (struct occupancy){U, U, U};
    memory->last_ns = U;
}

void interpreter_init(struct interpreter *interpreter, const gclog_jvm *jvm, int64_t start_ns)
{
    *interpreter = (struct interpreter){jvm, traits_of(jvm), .memory.last_ns = start_ns};
    if (!jvm->starts_at_launch)
        break_chain(&interpreter->memory);
}

static void begin_step(struct interpreter *interpreter, const gclog_event *event, const char *cause,
                       int64_t duration_ns, struct collection *collection)
{
    static const struct collection blank = {
        .before = {U, U, U},
        .after = {U, U, U},
        .capacity_bytes = U,
        .live_bytes = U,
        .metaspace_bytes = U,
        .metaspace_committed_bytes = U,
        .allocated = {U, U, U},
        .promoted_bytes = U,
        .survivor_bytes = U,
        .survivor_capacity_bytes = U,
        .tenuring_threshold = U,
    };
    const struct printed_cause *printed = find_cause(cause, &interpreter->cause_hint);
    *collection = blank;
    collection->cause = printed->cause;
    collection->names_request = printed->names_request;
    collection->last_resort = printed->last_resort;
    collection->end_ns = known_sum(event->clock_ns, known_or(duration_ns, 0));
}

static enum collection_scope scope_of_pause(const gclog_pause *pause)
{
    switch (pause->kind) {
    case GCLOG_PAUSE_YOUNG:
        return SCOPE_YOUNG;
    case GCLOG_PAUSE_MIXED:
        return SCOPE_MIXED;
    case GCLOG_PAUSE_FULL:
        return SCOPE_FULL;
    case GCLOG_PAUSE_DEGENERATED:
        return pause->flags & GCLOG_YOUNG_GENERATION ? SCOPE_YOUNG : SCOPE_FULL;
    case GCLOG_PAUSE_OTHER:
        return SCOPE_NONE;
    default:
        return pause->flags & GCLOG_YOUNG_GENERATION ? SCOPE_YOUNG : SCOPE_OLD;
    }
}

static unsigned failures_of(const gclog_pause *pause)
{
    return (pause->flags & GCLOG_EVACUATION_FAILED ? FAILED_EVACUATION : 0u) |
           (pause->flags & GCLOG_PROMOTION_FAILED ? FAILED_PROMOTION : 0u) |
           (pause->flags & GCLOG_CONCURRENT_MODE_FAILED ? FAILED_CONCURRENT_MODE : 0u) |
           (pause->kind == GCLOG_PAUSE_DEGENERATED ? FAILED_DEGENERATED : 0u);
}

/* Before JDK 8 the log does not name this cause, but the sizes show it. */
static bool fills_permanent_generation(const gclog_jvm *jvm, const gclog_pause *pause)
{
    const gclog_pool *permanent = &pause->metaspace;
    const gclog_pool *old = gclog_known(pause->old.capacity) ? &pause->old : &pause->heap;
    return pause->kind == GCLOG_PAUSE_FULL && jvm->format == GCLOG_FORMAT_LEGACY &&
           !has_metaspace(jvm) &&
           known_or_nan(permanent->before) >=
               FULL_PERMANENT_SHARE * known_or_nan(permanent->capacity) &&
           known_or_nan(old->before) < ROOMY_OLD_SHARE * known_or_nan(old->capacity);
}

/* What a pause means whichever collector made it. */
static void begin_pause(struct interpreter *interpreter, const gclog_event *event,
                        struct collection *collection)
{
    const gclog_pause *pause = &event->pause;
    begin_step(interpreter, event, pause->cause, pause->duration_ns, collection);
    collection->scope = scope_of_pause(pause);
    collection->failures = failures_of(pause);
    if (!pause->cause && (collection->failures || pause->flags & GCLOG_ESCALATED))
        collection->cause = CAUSE_ALLOCATION;
    collection->names_request |= (pause->flags & GCLOG_LAST_RESORT) != 0;
    collection->fills_permanent_generation = fills_permanent_generation(interpreter->jvm, pause);
    collection->principal = true;
    collection->examined_old = collection->scope == SCOPE_FULL;
    collection->metaspace_bytes = pause->metaspace.after;
    /* The permanent generation commits ahead of need, so its capacity is no sign of waste. */
    if (has_metaspace(interpreter->jvm) &&
        is_committed_metaspace(pause->metaspace.after, pause->metaspace.capacity))
        collection->metaspace_committed_bytes = pause->metaspace.capacity;
}

bool interpret(struct interpreter *interpreter, const gclog_event *event,
               struct collection *collection)
{
    const struct collector_traits *traits = &interpreter->traits;
    if (event->type == GCLOG_EVENT_PAUSE) {
        begin_pause(interpreter, event, collection);
        traits->read_pause(interpreter, &event->pause, collection);
        return true;
    }
    if (event->type == GCLOG_EVENT_GAP)
        break_chain(&interpreter->memory);
    if (!traits->read_other || !(INTERPRETED_EVENTS & 1u << event->type))
        return false;
    if (event->type == GCLOG_EVENT_CYCLE)
        begin_step(interpreter, event, event->cycle.cause, event->cycle.duration_ns, collection);
    else if (event->type == GCLOG_EVENT_CONCURRENT_PHASE)
        begin_step(interpreter, event, NULL, event->concurrent_phase.duration_ns, collection);
    else
        begin_step(interpreter, event, NULL, 0, collection);
    return traits->read_other(interpreter, event, collection);
}

const char *scope_name(enum collection_scope scope)
{
    static const char *const names[] = {
        [SCOPE_NONE] = NULL, [SCOPE_YOUNG] = "young", [SCOPE_MIXED] = "mixed",
        [SCOPE_OLD] = "old", [SCOPE_HEAP] = "heap",   [SCOPE_FULL] = "full",
    };
    return (size_t)scope < COUNT_OF(names) ? names[scope] : NULL;
}
