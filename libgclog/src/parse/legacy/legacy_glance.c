#include "parse/legacy/legacy.h"

/* A thrashing JVM pauses several times in one tick of its stamps, and may take as long again. */
static int weight_of_stamped(struct text text)
{
    if (!contains(text, "[GC") && !contains(text, "[Full GC"))
        return WEIGHT_STAMPED;
    if (!contains(text, " secs]"))
        return WEIGHT_NUMBERED;
    while (skip_past(&text, ", "))
        if (is_digit(*text.at) && take_decimal(&text, NS_PER_S) > NS_PER_MS &&
            take(&text, " secs]"))
            return WEIGHT_UNIQUE;
    return WEIGHT_STAMPED;
}

bool glance_at_legacy(void *state, const struct line *line, struct glance *glance)
{
    struct text text = text_of_line(line);
    if (!recognize_legacy(text.at, text.end))
        return false;
    if (text_length(text) > DATE_LENGTH && text.at[4] == '-') {
        glance->epoch_ms = scan_date(&((struct legacy *)state)->glanced_dates, text.at);
        text.at += DATE_LENGTH;
        take(&text, ": ");
    }
    if (is_digit(*text.at)) {
        int64_t uptime_ns = take_decimal(&text, NS_PER_S);
        if (take(&text, ": "))
            glance->uptime_ns = uptime_ns;
    }
    if (gclog_known(glance->epoch_ms) || gclog_known(glance->uptime_ns)) {
        glance->weight = weight_of_stamped(text);
    } else if (starts_with(text, "CommandLine flags") || contains(text, " VM (")) {
        glance->weight = WEIGHT_HEADER;
    }
    return true;
}
