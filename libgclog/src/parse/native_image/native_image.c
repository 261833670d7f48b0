/* What both forms of the log have in common. */
#include "parse/native_image/native_image.h"

#include "input/wrapping/opening.h"
#include "parse/reader.h"

#include <stdlib.h>

static void forget_collection(struct native_image *log)
{
    log->started = false;
    log->cause[0] = '\0';
    log->eden = (gclog_pool){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    gclog_event_init(&log->event, GCLOG_EVENT_PAUSE);
}

void native_begin(struct native_image *log, const struct stamp *stamp, int64_t gc_id)
{
    int64_t clock_ns = context_stamp(log->context, stamp);
    if (gclog_known(gc_id))
        context_gc_id(log->context, gc_id);
    forget_collection(log);
    context_settle(log->context);
    log->in_header = false;
    log->event.clock_ns = clock_ns;
    log->event.gc_id = gc_id;
}

void native_set_kind(struct native_image *log, bool full)
{
    log->event.pause.kind = full ? GCLOG_PAUSE_FULL : GCLOG_PAUSE_YOUNG;
    log->event.pause.name = full ? "Full GC" : "Incremental GC";
}

bool native_take_change(struct text *text, gclog_pool *pool)
{
    *pool = (gclog_pool){take_size(text), GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    if (take(text, "->"))
        pool->after = take_size(text);
    return gclog_known(pool->before) && gclog_known(pool->after) && *text->at != '(';
}

bool native_take_summary(struct text *text, bool *full, struct text *cause, gclog_pool *heap)
{
    *full = take(text, "Full GC (");
    if (!*full && !take(text, "Incremental GC ("))
        return false;
    cause->at = text->at;
    /* A cause may hold parentheses of its own: "(java.lang.System.gc()) 9K". */
    while (skip_past(text, ") ")) {
        cause->end = text->at - strlen(") ");
        if (is_digit(*text->at))
            return native_take_change(text, heap);
    }
    return false;
}

void native_raise(struct native_image *log, int64_t duration_ns)
{
    gclog_pause *pause = &log->event.pause;
    pause->duration_ns = duration_ns;
    pause->cause = log->cause[0] ? log->cause : NULL;
    pause->workers = 1;
    pause->young.before = known_sum(log->eden.before, pause->survivor.before);
    pause->young.after = known_sum(log->eden.after, pause->survivor.after);
    if (!log->started)
        move_to_start(&log->event, duration_ns);
    if (pause->name && gclog_known(duration_ns))
        context_emit(log->context, &log->event);
    forget_collection(log);
}

bool native_read_setting(struct native_image *log, struct text text)
{
    gclog_jvm *jvm = &log->context->jvm;
    char name[64], value[128];
    struct text rest = text;
    if (!skip_past(&rest, ": "))
        return false;
    copy_text(name, sizeof name, (struct text){text.at, rest.at - strlen(": ")});
    rest.end -= rest.end > rest.at && rest.end[-1] == ']';
    copy_text(value, sizeof value, rest);
    if (strcmp(name, "Maximum heap size") == 0 || strcmp(name, "MaximumHeapSize") == 0)
        jvm->heap_max_bytes = take_size(&rest);
    else if (strcmp(name, "Memory") == 0)
        jvm->memory_bytes = take_size(&rest);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_SETTING);
    context_last_stamp(log->context, &event);
    event.setting = (gclog_setting){name, value};
    context_emit(log->context, &event);
    return true;
}

static enum line_fate feed(void *state)
{
    struct native_image *log = state;
    struct text line = text_of_line(log->context->line);
    enum line_fate fate = read_numbered_line(log, line);
    if (fate == LINE_FOREIGN)
        fate = read_bracketed_line(log, line);
    if (fate != LINE_FOREIGN)
        log->context->jvm.collector = GCLOG_NATIVE_SERIAL;
    return fate;
}

/* HotSpot's readers recognize the rest, which opens as their lines do. */
static bool recognize(const char *at, const char *end)
{
    static const char *const openings[] = {
        "[Incremental GC (", "[9 msec: Incremental GC (", "[9 msec: Full GC (",
        "[[9 GC: before",    "[[9 msec:  GC: before",     "[Heap policy parameters",
    };
    return MATCHES_ONE(at, end, openings);
}

static bool glance_at(void *state, const struct line *line, struct glance *glance)
{
    (void)state;
    struct text text = text_of_line(line);
    if (!recognize(text.at, text.end))
        return false;
    while (take(&text, "["))
        continue;
    int64_t reading = take_integer(&text);
    glance->uptime_ns = in_units(reading, 0, starts_with(text, " msec") ? NS_PER_MS : 1);
    if (gclog_known(reading))
        glance->weight = contains(text, " secs]") ? WEIGHT_UNIQUE : WEIGHT_NUMBERED;
    return true;
}

static void resume(void *state)
{
    struct native_image *log = state;
    log->in_header = false;
    forget_collection(log);
}

static void *create(struct parse_context *context)
{
    struct native_image *log = malloc(sizeof *log);
    if (log) {
        log->context = context;
        resume(log);
    }
    return log;
}

const struct log_reader native_image_reader = {
    .format = GCLOG_FORMAT_NATIVE_IMAGE,
    .create = create,
    .destroy = free,
    .recognize = recognize,
    .glance = glance_at,
    .feed = feed,
    .resume = resume,
};
