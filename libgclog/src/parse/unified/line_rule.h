/* A rule is one shape of message. To teach the parser a new line, add a row to a rule table. */
#ifndef UNIFIED_RULE_H
#define UNIFIED_RULE_H

#include "parse/unified/decorators.h"

/* The names that a pattern may give its captures; matcher.c spells them in lower case. */
enum rule_field {
    FIELD_NAME,
    FIELD_TEXT,
    FIELD_BEFORE,
    FIELD_AFTER,
    FIELD_CAPACITY,
    FIELD_FROM_BEFORE,
    FIELD_FROM_AFTER,
    FIELD_FROM_CAPACITY,
    FIELD_SIZE,
    FIELD_COUNT,
    FIELD_LIMIT,
    FIELD_TIME,
    FIELD_USER,
    FIELD_SYS,
    FIELD_REACH,
    FIELDS
};

/* Pieces of patterns. Either decimal mark will do. */
#define NUMBER "\\d++(?:[.,]\\d++)?+"
#define NUMBER_AS(field) "(?<" #field ">" NUMBER ")"
#define SIZE_AS(field) "(?<" #field ">" NUMBER "[BKMG])"
#define ANY_SIZE NUMBER "[BKMG]"
#define HEAP_CHANGE SIZE_AS(before) "->" SIZE_AS(after) "\\(" SIZE_AS(capacity) "\\)"
/* Words up to the first figure, such as "Young (Normal) (G1 Evacuation Pause)". */
#define TITLE "(?<name>[^ ]++(?: (?!\\(?\\d)[^ ]++)*+)"

/* Where a rule applies. */
enum {
    WITH_ID = 1 << 0, /* Only after "GC(n)". */
    WITHOUT_ID = 1 << 1,
    ANY_LEVEL = 1 << 2,    /* Also at debug and trace level. */
    AT_LAUNCH = 1 << 3,    /* A JVM may begin its log with it. */
    UNMISTAKABLE = 1 << 4, /* No application or older JDK prints it, so it needs no decorators. */
    OF_PHASES = 1 << 5,    /* At debug level, only under the tags gc,phases. */
    NESTED = 1 << 6,       /* Only if indented further than OUTER_INDENT. */
};

enum {
    OUTER_INDENT = 2 /* Of the outermost phases of G1's young pause. */
};

struct unified;
struct match;

struct rule {
    /* The message's literal start, after any id and indentation. Rules are looked up by it. */
    const char *starts;
    const char *pattern; /* Must match right after `starts`, and any digit alike (see shape.h).
                            NULL: `starts` will do. */
    /* NULL ignores the line. Returning LINE_FOREIGN passes it on to later rules. */
    enum line_fate (*apply)(struct unified *unified, const struct match *match);
    int argument; /* For `apply`. */
    unsigned where;
    gclog_collector collector; /* The one that prints it, if only one does. */
    const char *sample;        /* A real message, which a test sends through the dispatcher. */
};

struct rule_table {
    const struct rule *rules;
    size_t count;
};

/* In the order in which they are tried, and then NULL. */
extern const struct rule_table *const rule_tables[];

extern const struct rule_table pause_rules, phase_rules, generation_rules, g1_rules, zgc_rules,
    shenandoah_rules, concurrent_rules, safepoint_rules, memory_rules, jvm_rules, histogram_rules;

struct match {
    const struct rule *rule;
    struct decorator_span message; /* From `starts` on. */
    const size_t *offsets;
    const unsigned char *group_of; /* For each field; 0 if the pattern has no such capture. */
    unsigned groups;               /* How many of the first groups have their offsets set. */
};

/* A field that was not captured has NULL text, or an unknown value. */
static inline struct decorator_span text_of(const struct match *match, enum rule_field field)
{
    size_t group = match->group_of[field];
    if (group == 0 || group >= match->groups || match->offsets[2 * group] == SIZE_MAX)
        return (struct decorator_span){NULL, 0};
    const size_t *offsets = &match->offsets[2 * group];
    return (struct decorator_span){match->message.text + offsets[0], offsets[1] - offsets[0]};
}

/* The `name` capture together with the rule's literal start. */
static inline struct decorator_span name_from_start(const struct match *match)
{
    struct decorator_span name = text_of(match, FIELD_NAME);
    return (struct decorator_span){match->message.text,
                                   (size_t)(name.text - match->message.text) + name.length};
}

static inline int64_t number_of(const struct match *match, enum rule_field field, int64_t unit)
{
    int64_t value = GCLOG_UNKNOWN;
    const char *text = text_of(match, field).text;
    if (text)
        scan_decimal(text, unit, &value);
    return value;
}

static inline int64_t size_of(const struct match *match, enum rule_field field)
{
    int64_t bytes = GCLOG_UNKNOWN;
    const char *text = text_of(match, field).text;
    if (text)
        scan_size(text, &bytes);
    return bytes;
}

static inline gclog_pool pool_of(const struct match *match)
{
    return (gclog_pool){size_of(match, FIELD_BEFORE), size_of(match, FIELD_AFTER),
                        size_of(match, FIELD_CAPACITY)};
}

#endif
