/* What rules of every collector build their events with. */
#include "parse/unified/unified.h"

const char *copy_span(char *buffer, size_t size, struct decorator_span span)
{
    if (!span.text)
        return NULL;
    size_t length = span.length < size ? span.length : size - 1;
    memcpy(buffer, span.text, length);
    buffer[length] = '\0';
    return buffer;
}

void event_here(const struct unified *unified, gclog_event *event, gclog_event_type type)
{
    gclog_event_init(event, type);
    event->gc_id = unified->gc_id;
    event->clock_ns = unified->clock_ns;
    event->epoch_ms = unified->epoch_ms;
    event->utc_offset_s = unified->context->jvm.utc_offset_s;
}

void settle_if_idle(struct unified *unified)
{
    if (!unified->pause.open && !unified->young_cycle.open && !unified->old_cycle.open &&
        !unified->safepoint_operation[0])
        context_settle(unified->context);
}

enum line_fate raise_event(struct unified *unified, gclog_event *event)
{
    context_emit(unified->context, event);
    return LINE_PARSED;
}

enum line_fate raise_sample(struct unified *unified, gclog_measure measure, int64_t bytes)
{
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_SAMPLE);
    event.sample = (gclog_sample){measure, bytes};
    return raise_event(unified, &event);
}

void suggest_collector(struct unified *unified, gclog_collector collector)
{
    gclog_collector *known = &unified->context->jvm.collector;
    if (!*known)
        *known = collector;
}

enum line_fate apply_sample(struct unified *unified, const struct match *match)
{
    return raise_sample(unified, (gclog_measure)match->rule->argument, size_of(match, FIELD_SIZE));
}

enum line_fate apply_notice(struct unified *unified, const struct match *match)
{
    enum {
        WORD_BYTES = 8
    };
    char text[256];
    gclog_event event;
    event_here(unified, &event, GCLOG_EVENT_NOTICE);
    event.notice = (gclog_notice){
        .kind = (gclog_notice_kind)match->rule->argument,
        .text = COPY_SPAN(text, match->message),
        .bytes = known_or(size_of(match, FIELD_SIZE), number_of(match, FIELD_COUNT, WORD_BYTES)),
    };
    return raise_event(unified, &event);
}
