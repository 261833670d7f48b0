#include "store/ingest/event_spool.h"

#include "base/common.h"

#include <string.h>

enum {
    MAX_WORDS = GCLOG_MAX_PHASES + 2
};

/* It is followed by a pause's phases and ages, and then by each of its words that is not NULL. */
struct spooled_event {
    size_t size;
    size_t part_index;
    gclog_event event;
};

static size_t list_two(const char ***words, const char **first, const char **second)
{
    words[0] = first;
    words[1] = second;
    return second ? 2 : 1;
}

/* Lists where the event points to text. `phases` are those of a pause. */
static size_t list_words(const char ***words, gclog_event *event, gclog_pause_phase *phases)
{
    switch (event->type) {
    case GCLOG_EVENT_PAUSE: {
        size_t count = list_two(words, &event->pause.name, &event->pause.cause);
        for (size_t i = 0; i < event->pause.phase_count; i++)
            words[count++] = &phases[i].name;
        return count;
    }
    case GCLOG_EVENT_CYCLE:
        return list_two(words, &event->cycle.name, &event->cycle.cause);
    case GCLOG_EVENT_CONCURRENT_PHASE:
        return list_two(words, &event->concurrent_phase.name, NULL);
    case GCLOG_EVENT_SAFEPOINT:
        return list_two(words, &event->safepoint.operation, NULL);
    case GCLOG_EVENT_STALL:
        return list_two(words, &event->stall.kind, &event->stall.thread);
    case GCLOG_EVENT_NOTICE:
        return list_two(words, &event->notice.text, NULL);
    case GCLOG_EVENT_SETTING:
        return list_two(words, &event->setting.name, &event->setting.value);
    case GCLOG_EVENT_CLASS_COUNT:
        return list_two(words, &event->class_count.name, NULL);
    case GCLOG_EVENT_UNRECOGNIZED:
        return list_two(words, &event->unrecognized, NULL);
    case GCLOG_EVENT_SAMPLE:
    case GCLOG_EVENT_GAP:
        break;
    }
    return 0;
}

static size_t phase_bytes(const gclog_event *event)
{
    return event->type == GCLOG_EVENT_PAUSE ? event->pause.phase_count * sizeof(gclog_pause_phase)
                                            : 0;
}

static size_t age_bytes(const gclog_event *event)
{
    return event->type == GCLOG_EVENT_PAUSE ? event->pause.age_count * sizeof(int64_t) : 0;
}

static char *put_bytes(char *at, const void *bytes, size_t length)
{
    return length > 0 ? mempcpy(at, bytes, length) : at;
}

gclog_status event_spool_add(struct spool *spool, size_t part_index, const gclog_event *event,
                             gclog_error *error)
{
    struct spooled_event head = {sizeof head + phase_bytes(event) + age_bytes(event), part_index,
                                 *event};
    gclog_pause_phase phases[GCLOG_MAX_PHASES];
    put_bytes((char *)phases, event->pause.phases, phase_bytes(event));
    const char **words[MAX_WORDS];
    size_t count = list_words(words, &head.event, phases);
    for (size_t i = 0; i < count; i++)
        head.size += *words[i] ? strlen(*words[i]) + 1 : 0;

    void *record;
    TRY(spool_append(&record, spool, head.size, event->line, error));
    char *at = put_bytes(record, &head, sizeof head);
    at = put_bytes(at, phases, phase_bytes(event));
    at = put_bytes(at, event->pause.age_bytes, age_bytes(event));
    for (size_t i = 0; i < count; i++)
        if (*words[i])
            at = stpcpy(at, *words[i]) + 1;
    return GCLOG_OK;
}

/* Points the event at the copies behind it. */
static void revive(struct spooled_event *head)
{
    gclog_event *event = &head->event;
    gclog_pause_phase *phases = (gclog_pause_phase *)(head + 1);
    const char *at = (char *)phases + phase_bytes(event);
    if (event->type == GCLOG_EVENT_PAUSE) {
        event->pause.phases = phases;
        event->pause.age_bytes = (const int64_t *)(phases + event->pause.phase_count);
    }
    at += age_bytes(event);
    const char **words[MAX_WORDS];
    for (size_t i = 0, count = list_words(words, event, phases); i < count; i++) {
        if (*words[i]) {
            *words[i] = at;
            at += strlen(at) + 1;
        }
    }
}

gclog_status event_spool_drain(struct spool *spool, part_event_fn take, void *context,
                               gclog_error *error)
{
    for (size_t i = 0; i < spool->count; i++) {
        char *records;
        TRY(spool_load(&records, spool, i, error));
        for (size_t at = 0; at < spool->chunks[i].length;) {
            struct spooled_event *head = (void *)(records + at);
            revive(head);
            TRY(take(context, head->part_index, &head->event, error));
            at += spooled_size(head->size);
        }
    }
    spool_clear(spool);
    return GCLOG_OK;
}
