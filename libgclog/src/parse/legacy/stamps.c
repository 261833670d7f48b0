/* The date, uptime and GC id in front of a record, and the events that they place in time. */
#include "parse/legacy/legacy.h"

static bool take_date(struct legacy *legacy, struct text *text)
{
    if (text_length(*text) < DATE_LENGTH || text->at[4] != '-')
        return false;
    int64_t epoch_ms = scan_date(&legacy->dates, text->at);
    if (!gclog_known(epoch_ms))
        return false;
    legacy->stamp.epoch_ms = epoch_ms;
    text->at += DATE_LENGTH;
    return true;
}

/* "12.345". It always has three decimals, which tells it from a stamp that follows at once. */
static const char *uptime_end(const char *at)
{
    const char *start = at;
    while (is_digit(*at))
        at++;
    bool has_decimals = at > start && (*at == '.' || *at == ',') && is_digit(at[1]) &&
                        is_digit(at[2]) && is_digit(at[3]);
    return has_decimals ? at + 4 : NULL;
}

static bool take_uptime(struct legacy *legacy, struct text *text)
{
    const char *end = uptime_end(text->at);
    if (!end || *end == ' ' || *end == '/')
        return false;
    bool next_is_date = text->end - end >= DATE_LENGTH && end[4] == '-';
    if (is_digit(*end) && !uptime_end(end) && !next_is_date)
        return false;
    int64_t seconds, milliseconds = (end[-3] - '0') * 100 + (end[-2] - '0') * 10 + (end[-1] - '0');
    scan_integer(text->at, &seconds);
    legacy->stamp.uptime_ns = in_units(seconds, milliseconds * NS_PER_MS, NS_PER_S);
    text->at = end;
    return true;
}

static bool take_gc_id(struct legacy *legacy, struct text *text)
{
    if (*text->at != '#' || !is_digit(text->at[1]))
        return false;
    text->at = scan_integer(text->at + 1, &legacy->gc_id);
    return true;
}

/*
 * A stamp and the ": " after it are separate writes, so two threads can shuffle theirs:
 * "7.837: 7.837Total time ...\n: [GC concurrent-mark-start]". Any order is taken, and a colon
 * without its stamp stands for the last one seen.
 */
bool stamps_read(struct legacy *legacy, struct text *text)
{
    bool stamped = false, colon_is_due = false;
    for (;;) {
        if (is_digit(*text->at) ? take_date(legacy, text) || take_uptime(legacy, text)
                                : take_gc_id(legacy, text)) {
            stamped = colon_is_due = true;
        } else if (take(text, ": ")) {
            if (!colon_is_due) {
                struct stamp *stamp = &legacy->stamp;
                stamp->uptime_ns = known_or(stamp->uptime_ns, legacy->last_stamp.uptime_ns);
                stamp->epoch_ms = known_or(stamp->epoch_ms, legacy->last_stamp.epoch_ms);
            }
            colon_is_due = false;
        } else {
            return stamped;
        }
    }
}

void stamps_forget(struct legacy *legacy)
{
    legacy->stamp = (struct stamp){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    legacy->gc_id = GCLOG_UNKNOWN;
}

struct legacy_moment record_begin(struct legacy *legacy)
{
    struct parse_context *context = legacy->context;
    struct stamp stamp = legacy->stamp;
    struct legacy_moment moment = {GCLOG_UNKNOWN, stamp.epoch_ms, legacy->gc_id,
                                   context->line->number};
    if (gclog_known(stamp.uptime_ns) || gclog_known(stamp.epoch_ms)) {
        moment.clock_ns = context_stamp(context, &stamp);
        legacy->last_stamp = stamp;
    }
    if (gclog_known(stamp.epoch_ms))
        context->jvm.utc_offset_s = legacy->dates.utc_offset_s;
    moment.utc_offset_s = context->jvm.utc_offset_s;
    legacy->rotated = false;
    legacy->active = true;
    stamps_forget(legacy);
    return moment;
}

void event_at(gclog_event *event, gclog_event_type type, const struct legacy_moment *moment)
{
    gclog_event_init(event, type);
    event->clock_ns = moment->clock_ns;
    event->epoch_ms = moment->epoch_ms;
    event->utc_offset_s = moment->utc_offset_s;
    event->gc_id = moment->gc_id;
    event->line = moment->line;
}

void legacy_raise_notice(struct legacy *legacy, gclog_notice_kind kind, const char *text,
                         int64_t bytes)
{
    struct legacy_moment moment = record_begin(legacy);
    gclog_event event;
    event_at(&event, GCLOG_EVENT_NOTICE, &moment);
    if (!gclog_known(moment.clock_ns))
        context_last_stamp(legacy->context, &event);
    event.notice = (gclog_notice){kind, text, bytes};
    context_emit(legacy->context, &event);
}

void legacy_raise_sample(struct legacy *legacy, const struct legacy_moment *moment,
                         gclog_measure measure, int64_t bytes)
{
    if (!gclog_known(bytes))
        return;
    gclog_event event;
    event_at(&event, GCLOG_EVENT_SAMPLE, moment);
    event.line = legacy->context->line->number;
    event.sample = (gclog_sample){measure, bytes};
    context_emit(legacy->context, &event);
}
