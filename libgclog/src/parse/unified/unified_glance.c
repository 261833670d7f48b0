#include "parse/unified/unified.h"

#include "parse/line_text.h"

static bool has_own_figures(struct text message)
{
    if (message.at == message.end || message.end[-1] != 's' || !contains(message, "->"))
        return false;
    /* Shenandoah cleans up twice in a cycle, which may free nothing both times. */
    if (!take(&message, "Concurrent cleanup"))
        return true;
    while (message.at < message.end && !is_digit(*message.at))
        message.at++;
    int64_t before = take_size(&message);
    return before != size_after(&message, "->");
}

static void glance_at_collection(struct text message, struct glance *glance)
{
    /* ZGC names the generation first. */
    if (text_length(message) > 3 && message.at[1] == ':')
        message.at += 3;
    glance->is_pause = starts_with(message, "Pause ");
    glance->stops_world = starts_with(message, "Pause Young") || starts_with(message, "Pause Full");
    glance->is_trailer = starts_with(message, "User=");
    /* ZGC's workers repeat their steps, and may take as long again. */
    glance->weight = has_own_figures(message)             ? WEIGHT_UNIQUE
                     : starts_with(message, "Concurrent") ? WEIGHT_STAMPED
                                                          : WEIGHT_NUMBERED;
}

bool glance_at_unified(void *state, const struct line *line, struct glance *glance)
{
    struct decorators *decorators = &((struct unified *)state)->glanced;
    struct text message = text_of_line(line);
    if (!recognize_unified(message.at, message.end))
        return false;
    decorators->leading_length = 0; /* The last line was perhaps another JVM's. */
    const char *start = decorators_read(decorators, line);
    if (start) {
        message.at = start;
        glance->epoch_ms = decorators->stamp.epoch_ms;
        glance->uptime_ns = known_or(decorators->stamp.uptime_ns, decorators->stamp.monotonic_ns);
        glance->writer = decorators->first_id;
        glance->is_process = gclog_known(decorators->pid);
        glance->writer_start = decorators->first_id_start;
        glance->writer_length = decorators->first_id_length;
    }
    if (take(&message, "GC(")) {
        glance->gc_id = take_integer(&message);
        take(&message, ") ");
        glance_at_collection(message, glance);
        return true;
    }
    glance->is_launch = tags_start(decorators->tags, "gc,init") || starts_with(message, "Using ") ||
                        starts_with(message, "Min heap equals") ||
                        starts_with(message, "Heuristics ergonomically");
    bool is_stamped = gclog_known(glance->epoch_ms) || gclog_known(glance->uptime_ns);
    glance->weight = glance->is_launch ? WEIGHT_HEADER : is_stamped ? WEIGHT_STAMPED : 0;
    return true;
}
