#include "watch/runs/unsettled_tail.h"

#include "base/common.h"

#include <gclog/watch.h>

#include <stdlib.h>

enum {
    /* A JVM writes the lines that end a record within a millisecond. This is one poll. */
    RIPE_MS = GCLOG_WATCH_POLL_MS * 3 / 4,
    /* For a figure that seems to be still missing, as when the writer is held up. */
    PATIENCE_MS = 10000,
    /* The time of a file may be coarse, or come from another machine. */
    LONG_WRITTEN_MS = 3000
};

struct released_event {
    size_t line;
    gclog_event_type type;
};

static int compare_released(const void *left, const void *right)
{
    const struct released_event *a = left, *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (int)a->type - (int)b->type;
}

bool tail_replace(struct unsettled_tail *tail, struct event_queue *raised)
{
    queue_clear(&tail->held);
    queue_sort(raised);
    if (tail->released_count > 1)
        qsort(tail->released, tail->released_count, sizeof *tail->released, compare_released);
    size_t next = 0;
    for (struct packed_event *packed; (packed = queue_pop(raised));) {
        struct released_event key = {packed->tag, packed->event.type};
        while (next < tail->released_count && compare_released(&tail->released[next], &key) < 0)
            next++;
        if (next < tail->released_count && compare_released(&tail->released[next], &key) == 0) {
            next++;
            free(packed);
        } else if (!queue_push(&tail->held, packed)) {
            return false;
        }
    }
    return true;
}

enum {
    CPU_TIMES = 1
};

/* A bit for each figure that may come on a line after the one that ends a pause. */
static unsigned figures_of(const gclog_pause *pause)
{
    const int64_t figures[] = {pause->real_ns,           pause->heap.after, pause->young.after,
                               pause->survivor.capacity, pause->old.after,  pause->metaspace.after};
    unsigned bits = 0;
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        bits |= (unsigned)gclog_known(figures[i]) << i;
    return bits;
}

static bool release_front(struct unsettled_tail *tail, bool comes_again, struct event_queue *out)
{
    const struct packed_event *packed = queue_front(&tail->held);
    if (packed->event.type == GCLOG_EVENT_PAUSE)
        tail->last_figures = tail->figures_by_kind[packed->event.pause.kind] =
            figures_of(&packed->event.pause);
    if (comes_again) {
        if (!RESERVE(tail->released, tail->released_capacity, tail->released_count + 1))
            return false;
        tail->released[tail->released_count++] =
            (struct released_event){packed->tag, packed->event.type};
    }
    return queue_push(out, queue_pop(&tail->held));
}

bool tail_settle(struct unsettled_tail *tail, size_t resume_line, struct event_queue *out)
{
    /* The notice of lines that are missing stands on the line before the one that shows it. */
    size_t first_again = resume_line - 1, kept = 0;
    for (size_t i = 0; i < tail->released_count; i++)
        if (tail->released[i].line >= first_again)
            tail->released[kept++] = tail->released[i];
    tail->released_count = kept;
    for (const struct packed_event *next;
         (next = queue_front(&tail->held)) && next->tag < resume_line;)
        if (!release_front(tail, next->tag >= first_again, out))
            return false;
    return true;
}

static bool lacks_usual_figures(const struct unsettled_tail *tail, const gclog_event *event)
{
    if (event->type != GCLOG_EVENT_PAUSE)
        return false;
    unsigned usual = tail->figures_by_kind[event->pause.kind] | (tail->last_figures & CPU_TIMES);
    return usual & ~figures_of(&event->pause);
}

static bool is_collection(gclog_event_type type)
{
    return type == GCLOG_EVENT_PAUSE || type == GCLOG_EVENT_CYCLE;
}

/* A tail starts where a collection does. OpenJ9's pause then takes its place before its notices. */
static bool is_within_open_collection(const struct unsettled_tail *tail, const gclog_event *event)
{
    bool is_open = event->type == GCLOG_EVENT_NOTICE;
    for (size_t i = 0; is_open && i < tail->released_count; i++)
        is_open = !is_collection(tail->released[i].type);
    for (size_t i = tail->held.first; is_open && i < tail->held.end; i++)
        is_open = !is_collection(tail->held.items[i]->event.type);
    return is_open;
}

bool tail_ripen(struct unsettled_tail *tail, size_t last_line, int64_t age_ms, int64_t now_ms,
                struct event_queue *out)
{
    if (!tail->marked_line && age_ms > LONG_WRITTEN_MS) {
        tail->marked_line = last_line;
        tail->marked_ms = now_ms - RIPE_MS;
    }
    int64_t waited_ms = now_ms - tail->marked_ms;
    if (tail->marked_line && waited_ms < RIPE_MS)
        return true;
    for (const struct packed_event *next;
         (next = queue_front(&tail->held)) && next->tag <= tail->marked_line;) {
        if (waited_ms < PATIENCE_MS && (lacks_usual_figures(tail, &next->event) ||
                                        is_within_open_collection(tail, &next->event)))
            return true;
        if (!release_front(tail, true, out))
            return false;
    }
    tail->marked_line = queue_length(&tail->held) > 0 ? last_line : 0;
    tail->marked_ms = now_ms;
    return true;
}

bool tail_release(struct unsettled_tail *tail, struct event_queue *out)
{
    while (queue_length(&tail->held) > 0)
        if (!release_front(tail, true, out))
            return false;
    return true;
}

size_t tail_last_released_line(const struct unsettled_tail *tail)
{
    return tail->released_count > 0 ? tail->released[tail->released_count - 1].line : 0;
}

void tail_clear(struct unsettled_tail *tail)
{
    queue_clear(&tail->held);
    free(tail->released);
    *tail = (struct unsettled_tail){0};
}
