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

static size_t size_of_packed(const gclog_event *event, bool with_phase_names)
{
    gclog_event copy;
    event_copy(&copy, event);
    size_t size = sizeof(struct packed_event) + age_count(event) * sizeof(int64_t);
    const char **words[MAX_WORDS];
    for (size_t i = 0, count = list_words(words, &copy); i < count; i++)
        size += *words[i] ? strlen(*words[i]) + 1 : 0;
    for (size_t i = 0; with_phase_names && i < phase_count(event); i++)
        size += strlen(event->pause.phases[i].name) + 1;
    return aligned(size + phase_count(event) * sizeof(gclog_pause_phase));
}

size_t packed_size(const gclog_event *event)
{
    return size_of_packed(event, true);
}

/* Points the event at its arrays, and each word at its place. `place` returns the next's. */
static inline char *lay_out(struct packed_event *packed, size_t phase_names,
                            char *(*place)(char *, const char *))
{
    gclog_event *event = &packed->event;
    if (event->type == GCLOG_EVENT_PAUSE) {
        event->pause.phases = phases_of(packed);
        event->pause.age_bytes = ages_of(packed);
    }
    char *at = (char *)(ages_of(packed) + age_count(event));
    const char **words[MAX_WORDS];
    for (size_t i = 0, count = list_words(words, event); i < count + phase_names; i++) {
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

/* `twin` is NULL, or a pause whose names of phases will do. */
static void pack_beside(struct packed_event *packed, const gclog_event *event,
                        const gclog_event *twin)
{
    event_copy(&packed->event, event);
    for (size_t i = 0; i < phase_count(event); i++)
        phases_of(packed)[i] = (gclog_pause_phase){(twin ? twin : event)->pause.phases[i].name,
                                                   event->pause.phases[i].duration_ns};
    for (size_t i = 0; i < age_count(event); i++)
        ages_of(packed)[i] = event->pause.age_bytes[i];
    char *end = lay_out(packed, twin ? 0 : phase_count(event), copy_word);
    packed->size = aligned((size_t)(end - (char *)packed));
}

void pack_event(struct packed_event *packed, const gclog_event *event)
{
    pack_beside(packed, event, NULL);
}

static bool has_same_phases(const gclog_event *event, const gclog_event *other)
{
    bool same = other && phase_count(event) == phase_count(other);
    for (size_t i = 0; same && i < phase_count(event); i++)
        same = strcmp(event->pause.phases[i].name, other->pause.phases[i].name) == 0;
    return same;
}

bool event_pack_add(struct event_pack *pack, const gclog_event *event)
{
    const gclog_event *twin = has_same_phases(event, pack->with_phases) ? pack->with_phases : NULL;
    if (size_of_packed(event, !twin) > pack->capacity - pack->length)
        return false;
    struct packed_event *packed = (void *)(pack->bytes + pack->length);
    pack_beside(packed, event, twin);
    pack->length += packed->size;
    if (!twin && phase_count(event) > 0)
        pack->with_phases = &packed->event;
    return true;
}

void repoint_event(struct packed_event *packed)
{
    lay_out(packed, phase_count(&packed->event), pass_word);
}
