#include "store/read/event_sorter.h"

#include "base/event_copy.h"
#include "base/spool.h"
#include "store/read/replay_form.h"

#include <stdlib.h>
#include <string.h>

struct sorted_place {
    int64_t line;
    gclog_event_type type;
    size_t offset;
};

/* It is followed by a pause's phases and ages, or by another event's free text. */
struct waiting_event {
    int64_t title;
    gclog_event event;
};

static const char **text_in(gclog_event *event)
{
    size_t offset = text_offset(&row_tables[event->type]);
    return offset ? (const char **)((char *)event + offset) : NULL;
}

static size_t detail_bytes(const gclog_event *event)
{
    if (event->type == GCLOG_EVENT_PAUSE)
        return event->pause.phase_count * sizeof(gclog_pause_phase) +
               event->pause.age_count * sizeof(int64_t);
    const char *text = free_text_of(event);
    return text ? strlen(text) + 1 : 0;
}

static void keep_detail(struct waiting_event *waiting, const gclog_event *event, size_t bytes)
{
    if (bytes == 0)
        return;
    if (event->type != GCLOG_EVENT_PAUSE) {
        memcpy(waiting + 1, free_text_of(event), bytes);
        return;
    }
    gclog_pause_phase *phases = (gclog_pause_phase *)(waiting + 1);
    round_phases(phases, &event->pause);
    int64_t *ages = (int64_t *)(phases + event->pause.phase_count);
    for (size_t i = 0; i < event->pause.age_count; i++)
        ages[i] = event->pause.age_bytes[i];
}

/* As rows are merged: those of one line come in the order of their tables. */
static bool comes_after(const struct sorted_place *place, const gclog_event *event)
{
    return place->line > event->line || (place->line == event->line && place->type > event->type);
}

gclog_status event_sorter_add(struct event_sorter *sorter, const gclog_event *event,
                              gclog_error *error)
{
    size_t detail = detail_bytes(event);
    size_t end = sorter->length + spooled_size(sizeof(struct waiting_event) + detail);
    if ((end > sorter->byte_capacity && !RESERVE(sorter->bytes, sorter->byte_capacity, end)) ||
        (sorter->count == sorter->capacity &&
         !RESERVE(sorter->places, sorter->capacity, sorter->count + 1)))
        return FAIL_NO_MEMORY(error);
    struct waiting_event *waiting = (void *)(sorter->bytes + sorter->length);
    TRY(titles_intern(&waiting->title, sorter->titles, event, error));
    event_copy(&waiting->event, event);
    keep_detail(waiting, event, detail);
    struct sorted_place *place = &sorter->places[sorter->count++];
    for (; place > sorter->places && comes_after(place - 1, event); place--)
        *place = place[-1];
    *place = (struct sorted_place){event->line, event->type, sorter->length};
    sorter->length = end;
    return GCLOG_OK;
}

struct line_range event_sorter_lines(const struct event_sorter *sorter)
{
    return (struct line_range){.first = sorter->places[0].line,
                               .end = sorter->places[sorter->count - 1].line + 1};
}

static void give_form(struct waiting_event *waiting, struct titles *titles,
                      const struct event_outlet *outlet)
{
    gclog_event *event = &waiting->event;
    gclog_pause_phase *phases = NULL;
    if (event->type == GCLOG_EVENT_PAUSE) {
        gclog_pause *pause = &event->pause;
        pause->phases = phases = (gclog_pause_phase *)(waiting + 1);
        pause->age_bytes = (const int64_t *)(phases + pause->phase_count);
        pause->phase_count = 0;
        pause->age_count = outlet->wanted & GCLOG_WANT_PAUSE_AGES ? pause->age_count : 0;
    } else if (free_text_of(event)) {
        *text_in(event) = (const char *)(waiting + 1);
    }
    titles_apply(titles, waiting->title, event,
                 outlet->wanted & GCLOG_WANT_PAUSE_PHASES ? phases : NULL);
    event->file = outlet->file;
    place_in_run(event, outlet->jvm, outlet->zero_ns);
}

static bool let_out(const struct event_outlet *outlet, const gclog_event *event)
{
    return !(outlet->wanted & GCLOG_WANT(event->type)) || outlet->receive(outlet->context, event);
}

bool event_sorter_flush(struct event_sorter *sorter, int64_t end_line,
                        const struct event_outlet *outlet)
{
    bool goes_on = true;
    for (size_t i = 0; i < sorter->count && sorter->places[i].line < end_line && goes_on; i++) {
        struct waiting_event *waiting = (void *)(sorter->bytes + sorter->places[i].offset);
        const gclog_event *event = &waiting->event;
        give_form(waiting, sorter->titles, outlet);
        if (shows_gap(event)) {
            gclog_event gap = gap_up_to(event->file, event->line, event->clock_ns);
            goes_on = let_out(outlet, &gap);
        }
        goes_on = goes_on && let_out(outlet, event);
    }
    sorter->count = sorter->length = 0;
    return goes_on;
}

void event_sorter_release(struct event_sorter *sorter)
{
    free(sorter->places);
    free(sorter->bytes);
    *sorter = (struct event_sorter){.titles = sorter->titles};
}
