#include "parse/unified/title.h"

#include <stdio.h>

static const struct {
    const char *starts;
    gclog_pause_kind kind;
    gclog_collector collector;
} kinds[] = {
    {"Young", GCLOG_PAUSE_YOUNG, GCLOG_COLLECTOR_UNKNOWN},
    {"Full", GCLOG_PAUSE_FULL, GCLOG_COLLECTOR_UNKNOWN},
    {"Remark", GCLOG_PAUSE_REMARK, GCLOG_COLLECTOR_UNKNOWN},
    {"Mixed", GCLOG_PAUSE_MIXED, GCLOG_G1},
    {"Cleanup", GCLOG_PAUSE_CLEANUP, GCLOG_G1},
    {"Initial Mark", GCLOG_PAUSE_INITIAL_MARK, GCLOG_CMS},
    {"Mark Start", GCLOG_PAUSE_INITIAL_MARK, GCLOG_ZGC},
    {"Mark End", GCLOG_PAUSE_REMARK, GCLOG_ZGC},
    {"Relocate Start", GCLOG_PAUSE_RELOCATE, GCLOG_ZGC},
    {"Init Mark", GCLOG_PAUSE_INITIAL_MARK, GCLOG_SHENANDOAH},
    {"Final Mark", GCLOG_PAUSE_REMARK, GCLOG_SHENANDOAH},
    {"Init Update Refs", GCLOG_PAUSE_RELOCATE, GCLOG_SHENANDOAH},
    {"Final Update Refs", GCLOG_PAUSE_RELOCATE, GCLOG_SHENANDOAH},
    {"Degenerated", GCLOG_PAUSE_DEGENERATED, GCLOG_SHENANDOAH},
};

/* Words in parentheses that say what kind of pause it is, rather than what caused it. */
static const struct qualifier {
    const char *text;
    unsigned flags;
    gclog_collector collector;
} qualifiers[] = {
    {"Normal", 0, GCLOG_G1},
    {"Mixed", 0, GCLOG_G1},
    {"Concurrent Start", GCLOG_STARTS_MARKING, GCLOG_G1},
    {"Prepare Mixed", GCLOG_PREPARES_MIXED, GCLOG_G1},
    {"Concurrent End", GCLOG_PREPARES_MIXED, GCLOG_G1},
    {"Young", GCLOG_YOUNG_GENERATION, GCLOG_SHENANDOAH},
    {"Old", GCLOG_OLD_GENERATION, GCLOG_SHENANDOAH},
};

static const struct qualifier *qualifier_named(struct decorator_span group)
{
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (span_is(group, qualifiers[i].text))
            return &qualifiers[i];
    return NULL;
}

static void add_to_name(struct pause_title *title, const char *group, size_t length)
{
    size_t used = strlen(title->name);
    snprintf(title->name + used, sizeof title->name - used, " (%.*s)", (int)length, group);
}

static unsigned evacuation_failure_flags(struct decorator_span group)
{
    bool pinned = memmem(group.text, group.length, "Pinned", 6);
    bool allocation = !pinned || memmem(group.text, group.length, "Allocation", 10);
    return (pinned ? GCLOG_EVACUATION_PINNED : 0u) | (allocation ? GCLOG_EVACUATION_FAILED : 0u);
}

static void read_cause(struct pause_title *title, struct decorator_span group)
{
    /* Of two candidates, the one that G1 names after itself is the cause; otherwise the first. */
    if (title->cause[0] && !span_starts(group, "G1 ")) {
        add_to_name(title, group.text, group.length);
        return;
    }
    if (title->cause[0]) {
        struct pause_title earlier = *title;
        add_to_name(title, earlier.cause, strlen(earlier.cause));
    }
    snprintf(title->cause, sizeof title->cause, "%.*s", (int)group.length, group.text);
    if (span_starts(group, "G1 "))
        title->collector = GCLOG_G1;
    else if (span_is(group, "Ergonomics"))
        title->collector = GCLOG_PARALLEL;
}

static void read_group(struct pause_title *title, struct decorator_span group)
{
    /* On JDK 9 and 10, G1 calls the young pause that starts marking "Initial Mark (cause)". */
    if (title->collector == GCLOG_CMS) {
        title->kind = GCLOG_PAUSE_YOUNG;
        title->flags |= GCLOG_STARTS_MARKING;
        title->collector = GCLOG_G1;
    }
    const struct qualifier *qualifier = qualifier_named(group);
    if (qualifier) {
        title->flags |= qualifier->flags;
        title->collector = qualifier->collector;
        if (span_is(group, "Mixed"))
            title->kind = GCLOG_PAUSE_MIXED;
        add_to_name(title, group.text, group.length);
    } else if (span_starts(group, "Evacuation Failure")) {
        title->flags |= evacuation_failure_flags(group);
    } else if (title->collector == GCLOG_SHENANDOAH || title->collector == GCLOG_ZGC) {
        add_to_name(title, group.text, group.length);
    } else {
        read_cause(title, group);
    }
}

/* A group may hold parentheses of its own: "(System.gc())". */
static const char *end_of_group(const char *open, const char *end)
{
    int depth = 0;
    for (const char *at = open; at < end; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0)
            return at;
    }
    return end;
}

static void interpret(struct pause_title *title, struct decorator_span text)
{
    const char *end = text.text + text.length;
    const char *open = memmem(text.text, text.length, " (", 2);
    *title = (struct pause_title){.kind = GCLOG_PAUSE_OTHER};
    snprintf(title->name, sizeof title->name, "%.*s", (int)((open ? open : end) - text.text),
             text.text);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (span_starts(text, kinds[i].starts)) {
            title->kind = kinds[i].kind;
            title->collector = kinds[i].collector;
        }
    }
    while (open) {
        const char *close = end_of_group(open + 1, end);
        read_group(title, (struct decorator_span){open + 2, (size_t)(close - open - 2)});
        open = memmem(close, (size_t)(end - close), " (", 2);
    }
}

const struct pause_title *title_read(struct title_cache *cache, struct decorator_span text)
{
    if (text.length > sizeof cache->entries[0].text)
        text.length = sizeof cache->entries[0].text;
    for (size_t i = 0; i < CACHED_TITLES; i++) {
        const struct cached_title *entry = &cache->entries[i];
        if (entry->length == text.length && memcmp(entry->text, text.text, text.length) == 0)
            return &entry->title;
    }
    struct cached_title *entry = &cache->entries[cache->next++ % CACHED_TITLES];
    entry->length = text.length;
    memcpy(entry->text, text.text, text.length);
    interpret(&entry->title, text);
    return &entry->title;
}
