/* The concurrent phases of every collector. */
#include "parse/unified/unified.h"

/* Generational Shenandoah says in parentheses which generation a phase works on. */
static unsigned generation_in(struct decorator_span name)
{
    if (name.text[name.length - 1] != ')')
        return 0;
    if (memmem(name.text, name.length, "(Young)", 7))
        return GCLOG_YOUNG_GENERATION;
    return memmem(name.text, name.length, "(Old)", 5) ? GCLOG_OLD_GENERATION : 0;
}

enum line_fate apply_concurrent_phase(struct unified *unified, const struct match *match)
{
    int64_t duration_ns = number_of(match, FIELD_TIME, NS_PER_MS);
    if (!gclog_known(duration_ns))
        return LINE_IGNORED; /* Its start. The line that ends it says it all. */
    char buffer[MAX_NAME];
    struct decorator_span name = name_from_start(match);
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_CONCURRENT_PHASE);
    event.concurrent_phase = (gclog_concurrent_phase){
        .name = COPY_SPAN(buffer, name),
        .flags = unified->generation | generation_in(name),
        .duration_ns = duration_ns,
        .heap = pool_of(match),
    };
    move_to_start(&event, duration_ns);
    return raise_event(unified, &event);
}

static const struct rule rules[] = {
    {"Concurrent ", TITLE "(?: " HEAP_CHANGE ")?+(?:.*? " NUMBER_AS(time) "ms$)?",
     apply_concurrent_phase, .where = WITH_ID,
     .sample = "GC(16) Concurrent cleanup (Young) 114M->98M(256M) 0.022ms"},
    {"Concurrent uncommit", .sample = "Concurrent uncommit 3840K (156M) 0.477ms"},
};

const struct rule_table concurrent_rules = {rules, COUNT_OF(rules)};
