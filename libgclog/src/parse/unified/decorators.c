#include "parse/unified/decorators.h"

#include <stdio.h>

/* September 2001 as a date, and 31 years as an uptime. */
static const int64_t EARLIEST_EPOCH_MS = INT64_C(1000000000000);

bool tags_start(struct decorator_span tags, const char *names)
{
    return span_starts(tags, names) && strchr(", ]", tags.text[strlen(names)]);
}

bool tags_are(struct decorator_span tags, const char *names)
{
    return tags_start(tags, names) && tags.text[strlen(names)] != ',';
}

static bool read_date(struct decorators *decorators, struct decorator_span field)
{
    if (field.length < DATE_LENGTH || field.text[4] != '-')
        return false;
    /* Of `time` and `utctime`, the first has the zone. */
    if (gclog_known(decorators->stamp.epoch_ms))
        return true;
    decorators->stamp.epoch_ms = scan_date(&decorators->dates, field.text);
    decorators->has_zone = gclog_known(decorators->stamp.epoch_ms);
    return decorators->has_zone;
}

static bool read_number(struct decorators *decorators, struct decorator_span field)
{
    struct stamp *stamp = &decorators->stamp;
    int64_t whole, billionths;
    const char *unit = scan_billionths(field.text, &whole, &billionths);
    if (unit[0] == 's') {
        stamp->uptime_ns = in_units(whole, billionths, NS_PER_S);
    } else if (unit[0] == 'm' && unit[1] == 's') {
        if (whole >= EARLIEST_EPOCH_MS && whole < 5 * EARLIEST_EPOCH_MS)
            stamp->epoch_ms = known_or(stamp->epoch_ms, whole);
        else
            stamp->uptime_ns = known_or(stamp->uptime_ns, in_units(whole, 0, NS_PER_MS));
    } else if (unit[0] == 'n' && unit[1] == 's') {
        /* Of two, the second is uptime. */
        if (gclog_known(stamp->monotonic_ns))
            stamp->uptime_ns = known_or(stamp->uptime_ns, whole);
        else
            stamp->monotonic_ns = whole;
    } else {
        return false;
    }
    return true;
}

static enum log_level level_of(struct decorator_span field)
{
    if (tags_are(field, "info") || tags_are(field, "warning") || tags_are(field, "error"))
        return LEVEL_INFO;
    return tags_are(field, "debug") || tags_are(field, "trace") ? LEVEL_DETAIL : LEVEL_UNKNOWN;
}

/* Without a level before them, tags differ from a host name only in what they say. */
static bool looks_like_tags(struct decorator_span field)
{
    return tags_start(field, "gc") || tags_start(field, "safepoint") || field.text[0] == ' ' ||
           memchr(field.text, ',', field.length);
}

static bool is_integer(struct decorator_span field, int64_t *value)
{
    const char *end = scan_integer(field.text, value);
    return gclog_known(*value) && (*end == ']' || *end == ' ');
}

static bool next_field(struct decorator_span *field, const char *at, const char *end)
{
    const char *close = *at == '[' ? memchr(at, ']', (size_t)(end - at)) : NULL;
    if (close)
        *field = (struct decorator_span){at + 1, (size_t)(close - at - 1)};
    return close;
}

/* Reads up to the tags, and returns where they or the message start. */
static const char *read_leading(struct decorators *decorators, const char *at, const char *end)
{
    decorators->stamp = (struct stamp){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    decorators->pid = decorators->first_id = GCLOG_UNKNOWN;
    decorators->level = LEVEL_UNKNOWN;
    decorators->has_zone = false;
    decorators->host[0] = '\0';
    const char *start = at;
    int64_t id;
    struct decorator_span field;
    for (; !decorators->level && next_field(&field, at, end); at = field.text + field.length + 1) {
        if (is_digit(*field.text) &&
            (read_date(decorators, field) || read_number(decorators, field)))
            continue;
        if (is_integer(field, &id)) {
            /* A lone id may be a thread's; of two, the first is the process's. */
            decorators->pid = decorators->first_id;
            if (gclog_known(decorators->pid))
                continue;
            decorators->first_id = id;
            decorators->first_id_start = (size_t)(at - start);
            decorators->first_id_length = field.length + 2;
        } else if (!(decorators->level = level_of(field))) {
            if (looks_like_tags(field))
                break;
            size_t length = strcspn(field.text, " ]");
            snprintf(decorators->host, sizeof decorators->host, "%.*s", (int)length, field.text);
        }
    }
    return at;
}

const char *decorators_read(struct decorators *decorators, const struct line *line)
{
    const char *at = line->text, *end = at + line->length;
    decorators->tags.text = NULL;
    decorators->tags.length = 0;
    if (*at != '[')
        return NULL;
    size_t known = decorators->leading_length;
    if (known > 0 && known < line->length && memcmp(at, decorators->leading, known) == 0) {
        at += known;
    } else {
        at = read_leading(decorators, at, end);
        size_t length = (size_t)(at - line->text);
        decorators->leading_length = length <= sizeof decorators->leading ? length : 0;
        memcpy(decorators->leading, line->text, decorators->leading_length);
        decorators->new_stamp = true;
    }
    if (next_field(&decorators->tags, at, end))
        at += decorators->tags.length + 2;
    if (at == line->text || (at < end && *at != ' '))
        return NULL;
    return at < end ? at + 1 : at;
}
