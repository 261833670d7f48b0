/* Gathers what the brackets of one pause say, and raises it once nothing more can follow. */
#include "parse/legacy/legacy.h"

static void learn_collector(struct legacy *legacy, gclog_collector collector)
{
    if (collector != GCLOG_COLLECTOR_UNKNOWN)
        legacy->context->jvm.collector = collector;
}

void pause_open(struct legacy *legacy, const struct bracket_name *type, const char *name,
                const struct legacy_moment *moment)
{
    struct pause_record *record = &legacy->pause;
    event_at(&record->event, GCLOG_EVENT_PAUSE, moment);
    gclog_pause *pause = &record->event.pause;
    memcpy(record->name, name, NAME_SIZE);
    pause->name = record->name;
    pause->kind = type->kind;
    pause->age_bytes = record->ages;
    phase_list_clear(&record->phases);
    record->stage = PAUSE_OPEN;
    record->is_g1 = type->collector == GCLOG_G1;
    record->detail_count = 0;
    legacy->block = BLOCK_NONE;
    learn_collector(legacy, type->collector);
    /* A thread dump ends in the same summary as the JVM's exit. */
    legacy->context->jvm.exited = false;
}

void pause_becomes(gclog_pause *pause, gclog_pause_kind kind)
{
    if (kind == GCLOG_PAUSE_FULL && pause->kind != GCLOG_PAUSE_FULL)
        pause->flags |= GCLOG_ESCALATED;
    if (pause->kind != GCLOG_PAUSE_FULL)
        pause->kind = kind;
}

static void append_to_name(struct pause_record *record, struct literal note)
{
    size_t length = strlen(record->name);
    if (length + note.length + sizeof " ()" > NAME_SIZE)
        return;
    char *end = mempcpy(record->name + length, " (", 2);
    end = mempcpy(end, note.bytes, note.length);
    memcpy(end, ")", sizeof ")");
}

void pause_note(struct legacy *legacy, struct text text, bool may_be_cause)
{
    struct pause_record *record = &legacy->pause;
    gclog_pause *pause = &record->event.pause;
    const struct note *note = note_find(text);
    if (note) {
        pause->flags |= note->flags;
        if (note->kind != GCLOG_PAUSE_YOUNG)
            pause_becomes(pause, note->kind);
        learn_collector(legacy, note->collector);
        if (note->use == NOTE_IN_NAME)
            append_to_name(record, note->text);
    }
    if ((note && note->use != NOTE_CAUSE) || !may_be_cause || pause->cause || is_digit(*text.at))
        return;
    copy_text(record->cause, NAME_SIZE, text);
    /* JDK 6 and 7 shorten it. */
    pause->cause = strcmp(record->cause, "System") == 0 ? "System.gc()" : record->cause;
}

static void take_phase(struct legacy *legacy, const struct bracket *bracket, int64_t duration_ns)
{
    struct phase_list *phases = &legacy->pause.phases;
    const struct bracket *outer = innermost(legacy);
    if (!bracket->name[0])
        return;
    /* A young and a full collection in one pause each have their own reference phases. */
    if (phases->count <= bracket->first_phase)
        phase_list_add_up(phases, outer && outer->type->role == ROLE_PHASE ? outer->first_phase : 0,
                          bracket->name, duration_ns);
    else if (phase_list_add(phases, NULL, bracket->name, strlen(bracket->name), duration_ns))
        phase_list_enclose(phases, bracket->first_phase);
}

/* The first figure for `before` and the last for the rest span a pause with several steps. */
static void extend(gclog_pool *pool, const gclog_pool *step)
{
    pool->before = known_or(pool->before, step->before);
    pool->after = known_or(step->after, pool->after);
    pool->capacity = known_or(step->capacity, pool->capacity);
}

static void close_pause(struct legacy *legacy, const struct bracket *bracket, int64_t duration_ns)
{
    gclog_pause *pause = &legacy->pause.event.pause;
    extend(&pause->heap, &bracket->sizes);
    if (legacy->depth > 0)
        return;
    /* CMS's two pauses collect nothing. Without details or a cause they look alike. */
    if (pause->kind == GCLOG_PAUSE_YOUNG && gclog_known(bracket->sizes.after) &&
        !bracket->sizes_change) {
        pause->kind = GCLOG_PAUSE_OTHER;
        learn_collector(legacy, GCLOG_CMS);
    }
    pause->duration_ns = duration_ns;
    legacy->pause.stage = PAUSE_CLOSED;
    legacy->times_are_concurrent = false;
}

static void take_old(struct legacy *legacy, const struct bracket *bracket)
{
    gclog_pause *pause = &legacy->pause.event.pause;
    pause_becomes(pause, GCLOG_PAUSE_FULL);
    learn_collector(legacy, bracket->type->collector);
    pause->old = bracket->sizes;
    /* These were read between the young collection and the full one, not around the pause. */
    if (gclog_known(pause->young.before) && (pause->flags & GCLOG_ESCALATED))
        pause->old.before = pause->young.after = GCLOG_UNKNOWN;
}

static void take_metaspace(struct legacy *legacy, const struct bracket *bracket)
{
    gclog_jvm *jvm = &legacy->context->jvm;
    jvm->jdk = known_or(jvm->jdk, FIRST_JDK_WITH_METASPACE);
    if (legacy->pause.stage == PAUSE_NONE)
        return;
    gclog_pool *metaspace = &legacy->pause.event.pause.metaspace;
    *metaspace = bracket->sizes;
    metaspace->capacity = GCLOG_UNKNOWN; /* What is printed is reserved, not committed. */
}

void pause_take(struct legacy *legacy, const struct bracket *bracket, int64_t duration_ns)
{
    gclog_pause *pause = &legacy->pause.event.pause;
    const struct bracket_name *type = bracket->type;
    if (type->role == ROLE_METASPACE)
        take_metaspace(legacy, bracket);
    if (type->role == ROLE_PERM && legacy->pause.stage != PAUSE_NONE)
        pause->metaspace = bracket->sizes;
    if (legacy->pause.stage != PAUSE_OPEN)
        return;
    switch (type->role) {
    case ROLE_PAUSE:
        close_pause(legacy, bracket, duration_ns);
        break;
    case ROLE_YOUNG:
        extend(&pause->young, &bracket->sizes);
        /* Either young collector goes with either old one, so the old one has the last word. */
        if (legacy->context->jvm.collector == GCLOG_COLLECTOR_UNKNOWN)
            learn_collector(legacy, type->collector);
        break;
    case ROLE_OLD:
        take_old(legacy, bracket);
        break;
    case ROLE_CMS_MARK:
        pause->old = bracket->sizes;
        if (gclog_known(pause->young.before))
            pause->old.before = GCLOG_UNKNOWN; /* A scavenge may have promoted since. */
        pause_becomes(pause, type->kind);
        learn_collector(legacy, type->collector);
        break;
    case ROLE_YOUNG_OCCUPANCY:
        pause_becomes(pause, type->kind);
        break;
    case ROLE_PHASE:
    case ROLE_HISTOGRAM:
        take_phase(legacy, bracket, duration_ns);
        break;
    default:
        break;
    }
}

static int64_t take_seconds(struct text *text, const char *label)
{
    return take(text, label) ? take_decimal(text, NS_PER_S) : GCLOG_UNKNOWN;
}

void pause_read_times(struct legacy *legacy, struct text *text)
{
    int64_t user_ns = take_seconds(text, "Times: user=");
    int64_t sys_ns = take_seconds(text, " sys=");
    int64_t real_ns = take_seconds(text, ", real=");
    bool whole = take(text, " secs]");
    bool is_pauses = legacy->pause.stage == PAUSE_CLOSED && !legacy->times_are_concurrent;
    legacy->times_are_concurrent = false;
    if (!whole || !is_pauses)
        return;
    gclog_pause *pause = &legacy->pause.event.pause;
    pause->user_ns = user_ns;
    pause->sys_ns = sys_ns;
    pause->real_ns = real_ns;
    if (!legacy->has_before || legacy->has_after)
        pause_finish(legacy);
}

/* Sizes are rounded, G1's young ones up to whole regions, so a difference can dip below zero. */
static void fill_remainder(int64_t *part, int64_t whole, int64_t other_part)
{
    if (!gclog_known(*part) && gclog_known(whole) && gclog_known(other_part))
        *part = max_i64(0, whole - other_part);
}

static void fill_generation(gclog_pool *generation, const gclog_pool *heap, const gclog_pool *other)
{
    fill_remainder(&generation->before, heap->before, other->before);
    fill_remainder(&generation->after, heap->after, other->after);
    fill_remainder(&generation->capacity, heap->capacity, other->capacity);
}

void pause_finish(struct legacy *legacy)
{
    if (legacy->pause.stage != PAUSE_CLOSED)
        return;
    gclog_pause *pause = &legacy->pause.event.pause;
    phase_list_give(&legacy->pause.phases, pause);
    heap_block_fill(legacy, pause);
    fill_generation(&pause->old, &pause->heap, &pause->young);
    fill_generation(&pause->young, &pause->heap, &pause->old);
    /* G1's young capacity is a target, which the old regions can leave no room for. */
    if (legacy->context->jvm.collector == GCLOG_G1)
        pause->old.capacity = GCLOG_UNKNOWN;
    legacy->pause.stage = PAUSE_NONE;
    legacy->has_before = legacy->has_after = false;
    context_emit(legacy->context, &legacy->pause.event);
}
