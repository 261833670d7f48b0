#include "parse/streams/direction.h"

#include "base/common.h"

enum {
    /* A restart is a step down, and so is a thread that took its stamp before another wrote. */
    TELLING_STEPS = 3,
    MOST_LINES_WITHOUT_PLACE = 64
};

static int64_t step_between(const struct glance *from, const struct glance *to)
{
    int64_t by_date = known_difference(to->epoch_ms, from->epoch_ms);
    int64_t by_uptime = known_difference(to->uptime_ns, from->uptime_ns);
    int64_t by_id = known_difference(to->gc_id, from->gc_id);
    int64_t step = known_or(by_date, known_or(by_uptime, by_id));
    return step < 0 && by_id > 0 ? 0 : step;
}

void direction_note(struct direction *direction, const struct line *line,
                    const struct glance *glance)
{
    direction->record_counts &= line->within_record;
    if (!glance || direction->record_counts)
        return;
    if (!gclog_known(step_between(glance, glance))) {
        if (!direction->has_last && ++direction->lines > MOST_LINES_WITHOUT_PLACE)
            direction->order = OLDEST_FIRST;
        return;
    }
    int64_t step = direction->has_last ? known_or(step_between(&direction->last, glance), 0) : 0;
    direction->ups += step > 0;
    direction->downs += step < 0;
    direction->last = *glance;
    direction->has_last = direction->record_counts = true;
    if (direction->ups - direction->downs >= TELLING_STEPS)
        direction->order = OLDEST_FIRST;
    if (direction->downs - direction->ups >= TELLING_STEPS)
        direction->order = NEWEST_FIRST;
}

enum line_order direction_guess(const struct direction *direction)
{
    if (direction->order)
        return direction->order;
    return direction->downs > direction->ups + 1 ? NEWEST_FIRST : OLDEST_FIRST;
}
