/* Unified logging (-Xlog, JDK 9 on): takes a line apart, and hands its message to a rule. */
#include "parse/unified/unified.h"

#include "parse/reader.h"
#include "parse/unified/matcher.h"

#include <stdlib.h>

/* Tags whose lines explain a collector's reasoning or repeat what other lines have said. */
static const char *const ignored_topics[] = {
    "gc,alloc",        "gc,cds",         "gc,ergo",    "gc,exit",
    "gc,free",         "gc,heap,coops",  "gc,init",    "gc,heap,exit",
    "gc,heap,numa",    "gc,load",        "gc,marking", "gc,metaspace,freelist",
    "gc,mmu",          "gc,nmethod",     "gc,ref",     "gc,reloc",
    "gc,stats",        "gc,stringtable", "gc,task",    "gc,thread",
    "gc,phases,start", "gc,stringdedup", "gc,verify",  "safepoint",
};

static void resume(void *state)
{
    struct unified *unified = state;
    unified->noted_id = GCLOG_UNKNOWN;
    unified->decorated = unified->undecorated = unified->past_header = false;
    unified->pause.open = unified->young_cycle.open = unified->old_cycle.open = false;
    unified->histogram = (struct open_histogram){.gc_id = GCLOG_UNKNOWN};
    unified->safepoint_operation[0] = '\0';
    unified->decorators.new_stamp = true;
    unified->decorators.leading_length = 0;
}

static void finish(void *state)
{
    close_pause(state);
}

static void *create(struct parse_context *context)
{
    struct unified *unified = calloc(1, sizeof *unified);
    if (!unified || !(unified->matcher = matcher_new())) {
        free(unified);
        return NULL;
    }
    unified->context = context;
    return unified;
}

static void destroy(void *state)
{
    struct unified *unified = state;
    matcher_free(unified->matcher);
    free(unified);
}

/* Reads "GC(12) ", ZGC's "y: " and the indentation, and returns what follows. */
static struct decorator_span read_message(struct unified *unified, const char *at, const char *end)
{
    unified->gc_id = GCLOG_UNKNOWN;
    unified->generation = 0;
    if (end - at > 4 && memcmp(at, "GC(", 3) == 0) {
        int64_t id;
        const char *close = scan_integer(at + 3, &id);
        if (*close == ')' && (close + 1 == end || close[1] == ' ')) {
            unified->gc_id = id;
            at = close + 1 == end ? end : close + 2;
        }
        if (end - at > 2 && at[1] == ':' && (*at == 'y' || *at == 'Y' || *at == 'O')) {
            unified->generation = *at == 'O' ? GCLOG_OLD_GENERATION : GCLOG_YOUNG_GENERATION;
            at += 3;
        }
    }
    const char *start = at;
    while (*at == ' ')
        at++;
    unified->indent = (size_t)(at - start);
    while (end > at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (struct decorator_span){at, (size_t)(end - at)};
}

static void note_stamp(struct unified *unified)
{
    struct decorators *decorators = &unified->decorators;
    gclog_jvm *jvm = &unified->context->jvm;
    unified->clock_ns = context_stamp(unified->context, &decorators->stamp);
    if (known_to_differ(jvm->pid, decorators->pid) &&
        context_change_pid(unified->context, decorators->pid))
        unified->clock_ns = context_stamp(unified->context, &decorators->stamp);
    unified->epoch_ms = decorators->stamp.epoch_ms;
    decorators->new_stamp = false;
    if (decorators->has_zone)
        jvm->utc_offset_s = decorators->dates.utc_offset_s;
    jvm->pid = known_or(jvm->pid, decorators->pid);
    if (decorators->host[0] && !jvm->host[0])
        memcpy(jvm->host, decorators->host, sizeof jvm->host);
}

/* The line is the collector's: its stamp and id now count. */
static void accept_line(struct unified *unified, bool decorated)
{
    if (!decorated)
        unified->clock_ns = unified->epoch_ms = GCLOG_UNKNOWN;
    else if (unified->decorators.new_stamp)
        note_stamp(unified);
    if (unified->gc_id > unified->noted_id) {
        unified->noted_id = unified->gc_id;
        unified->past_header = true;
        context_gc_id(unified->context, unified->gc_id);
    }
    if (unified->gc_id < unified->context->lowest_gc_id && gclog_known(unified->gc_id))
        context_lowest_gc_id(unified->context, unified->gc_id);
    unified->decorated |= decorated;
    unified->undecorated |= !decorated;
    unified->context->jvm.generational |= unified->generation != 0;
}

/* For a line of the collector's that no rule took. */
static enum line_fate fate_without_rule(const struct unified *unified,
                                        struct decorator_span message, enum log_level level)
{
    struct decorator_span tags = unified->decorators.tags;
    if (level == LEVEL_DETAIL || message.length == 0)
        return LINE_IGNORED;
    for (size_t i = 0; tags.text && i < COUNT_OF(ignored_topics); i++)
        if (tags_start(tags, ignored_topics[i]))
            return LINE_IGNORED;
    if (level == LEVEL_INFO && tags.text)
        return LINE_UNRECOGNIZED;
    /* The decorators do not say that it is the collector's, or not that it is more than detail. */
    bool prominent = gclog_known(unified->gc_id) && unified->indent == 0;
    return prominent && (!tags.text || tags_are(tags, "gc")) ? LINE_UNRECOGNIZED : LINE_IGNORED;
}

/* Which rules may take the line, given how sure its frame makes us that it is the collector's. */
static struct rule_search search_for(const struct unified *unified, struct decorator_span message,
                                     enum log_level level, bool trusted)
{
    struct decorator_span tags = unified->decorators.tags;
    bool other_detail = level == LEVEL_DETAIL && tags.text && !tags_start(tags, "gc,phases");
    return (struct rule_search){
        .message = message,
        .required = (level == LEVEL_DETAIL ? ANY_LEVEL : 0u) | (trusted ? 0u : UNMISTAKABLE),
        .excluded = (gclog_known(unified->gc_id) ? WITHOUT_ID : WITH_ID) |
                    (other_detail ? OF_PHASES : 0u) |
                    (unified->indent <= OUTER_INDENT ? NESTED : 0u),
    };
}

static enum line_fate apply_rules(struct unified *unified, struct rule_search *search,
                                  bool decorated)
{
    struct match match;
    while (matcher_next(unified->matcher, search, &match)) {
        const struct rule *rule = match.rule;
        if (rule->where & AT_LAUNCH)
            context_launch(unified->context);
        accept_line(unified, decorated);
        if (rule->collector)
            suggest_collector(unified, rule->collector);
        enum line_fate fate = rule->apply ? rule->apply(unified, &match) : LINE_IGNORED;
        if (fate != LINE_FOREIGN) {
            unified->rule = rule;
            return fate;
        }
    }
    if (search->failed)
        context_refuse(unified->context, GCLOG_ENOMEM, "out of memory");
    return LINE_FOREIGN;
}

static bool has_clock_or_level(const struct decorators *decorators)
{
    const struct stamp *stamp = &decorators->stamp;
    return decorators->level || gclog_known(stamp->uptime_ns) || gclog_known(stamp->epoch_ms) ||
           gclog_known(stamp->monotonic_ns);
}

static enum line_fate feed(void *state)
{
    struct unified *unified = state;
    const struct line *line = unified->context->line;
    struct decorators *decorators = &unified->decorators;
    const char *start = decorators_read(decorators, line);
    bool decorated = start;
    struct decorator_span message =
        read_message(unified, decorated ? start : line->text, line->text + line->length);
    unified->rule = NULL;

    bool certain = gclog_known(unified->gc_id);
    bool trusted = certain;
    if (!certain && decorated && decorators->tags.text) {
        certain = trusted =
            tags_start(decorators->tags, "gc") || tags_start(decorators->tags, "safepoint");
    } else if (!certain) {
        /* Without tags, a line counts as the collector's if it is dressed like the others. */
        trusted =
            decorated ? unified->decorated && has_clock_or_level(decorators) : unified->undecorated;
    }
    /* Amid a decorated log, a bare line is the application's whatever it says. */
    if (!decorated && unified->decorated && !certain)
        return LINE_FOREIGN;

    enum log_level level = decorated ? decorators->level : LEVEL_UNKNOWN;
    struct rule_search search = search_for(unified, message, level, trusted);
    enum line_fate fate = apply_rules(unified, &search, decorated);
    if (fate != LINE_FOREIGN || !certain)
        return fate;
    accept_line(unified, decorated);
    return fate_without_rule(unified, message, level);
}

const struct log_reader unified_reader = {
    .format = GCLOG_FORMAT_UNIFIED,
    .create = create,
    .destroy = destroy,
    .recognize = recognize_unified,
    .glance = glance_at_unified,
    .feed = feed,
    .finish = finish,
    .resume = resume,
};
