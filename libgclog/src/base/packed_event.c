#include "base/packed_event.h"

#include "base/event_copy.h"

#include <stdalign.h>
#include <string.h>

enum {
    MAX_WORDS = 2 /* Beside the names of a pause's phases. */
};

static size_t list_two(const char ***words, const char **first, const char **second)
{
    words[0] = first;
    words[1] = second;
    return second ? 2 : 1;
}

/* Lists where the event points to text. */
static size_t list_words(const char ***words, gclog_event *event)
{
    switch (event->type) {
    case GCLOG_EVENT_PAUSE:
        return list_two(words, &event->pause.name, &event->pause.cause);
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

static size_t phase_count(const gclog_event *event)
{
    return event->type == GCLOG_EVENT_PAUSE ? event->pause.phase_count : 0;
}

static size_t age_count(const gclog_event *event)
{
    return event->type == GCLOG_EVENT_PAUSE ? event->pause.age_count : 0;
}

static gclog_pause_phase *phases_of(struct packed_event *packed)
{
    return (gclog_pause_phase *)(packed + 1);
}

static int64_t *ages_of(struct packed_event *packed)
{
    return (int64_t *)(phases_of(packed) + phase_count(&packed->event));
}

static size_t aligned(size_t size)
{
    return (size + alignof(struct packed_event) - 1) & ~(alignof(struct packed_event) - 1);
}

size_t packed_size(const gclog_event *event)
{
    gclog_event copy;
    event_copy(&copy, event);
    size_t size = sizeof(struct packed_event) + age_count(event) * sizeof(int64_t);
    const char **words[MAX_WORDS];
    for (size_t i = 0, count = list_words(words, &copy); i < count; i++)
        size += *words[i] ? strlen(*words[i]) + 1 : 0;
    for (size_t i = 0; i < phase_count(event); i++)
        size += sizeof(gclog_pause_phase) + strlen(event->pause.phases[i].name) + 1;
    return aligned(size);
}

/* Points the event at its arrays, and each word at its place. `place` returns the next's. */
static inline char *lay_out(struct packed_event *packed, char *(*place)(char *, const char *))
{
    gclog_event *event = &packed->event;
    if (event->type == GCLOG_EVENT_PAUSE) {
        event->pause.phases = phases_of(packed);
        event->pause.age_bytes = ages_of(packed);
    }
    char *at = (char *)(ages_of(packed) + age_count(event));
    const char **words[MAX_WORDS];
    for (size_t i = 0, count = list_words(words, event); i < count + phase_count(event); i++) {
        const char **word = i < count ? words[i] : &phases_of(packed)[i - count].name;
        if (*word) {
            char *next = place(at, *word);
            *word = at;
            at = next;
        }
    }
    return at;
}

static char *copy_word(char *at, const char *word)
{
    return stpcpy(at, word) + 1;
}

static char *pass_word(char *at, const char *word)
{
    (void)word;
    return at + strlen(at) + 1;
}

void pack_event(struct packed_event *packed, const gclog_event *event)
{
    event_copy(&packed->event, event);
    for (size_t i = 0; i < phase_count(event); i++)
        phases_of(packed)[i] = event->pause.phases[i];
    for (size_t i = 0; i < age_count(event); i++)
        ages_of(packed)[i] = event->pause.age_bytes[i];
    packed->size = aligned((size_t)(lay_out(packed, copy_word) - (char *)packed));
}

void repoint_event(struct packed_event *packed)
{
    lay_out(packed, pass_word);
}
