/* The lines that frame a pause under every collector, and the assembly of one event from them. */
#include "parse/unified/unified.h"

void close_pause(struct unified *unified)
{
    struct open_pause *open = &unified->pause;
    gclog_pause *pause = &open->event.pause;
    /* A nested full collection counts even if the log ends before the pause around it does. */
    if (open->open && gclog_known(pause->duration_ns)) {
        pause->kind = pause->flags & GCLOG_ESCALATED ? GCLOG_PAUSE_FULL : open->title.kind;
        pause->flags |= open->title.flags;
        pause->name = open->title.name;
        pause->cause = open->title.cause[0] ? open->title.cause : NULL;
        phase_list_give(&open->phases, pause);
        if (pause->flags & GCLOG_IN_REGIONS)
            infer_region_size(unified, pause);
        context_emit(unified->context, &open->event);
    }
    open->open = false;
}

static void open_pause(struct unified *unified)
{
    struct open_pause *open = &unified->pause;
    close_pause(unified);
    settle_if_idle(unified);
    open->open = true;
    open->started = open->finished = false;
    open->inner_id = GCLOG_UNKNOWN;
    open->first_loose_phase = 0;
    phase_list_clear(&open->phases);
    event_here(unified, &open->event, GCLOG_EVENT_PAUSE);
    open->event.pause.age_bytes = open->ages;
}

/*
 * Up to JDK 13, Serial and CMS log a full collection inside the young pause that needed it. With
 * no start lines to show that, the young pause's lines follow the full one's, under a lower id.
 */
static bool encloses_open_pause(const struct unified *unified)
{
    const struct open_pause *open = &unified->pause;
    return open->finished && open->title.kind == GCLOG_PAUSE_FULL && gclog_known(unified->gc_id) &&
           unified->gc_id < open->event.gc_id && !gclog_known(open->event.pause.real_ns);
}

bool belongs_to_open_pause(const struct unified *unified)
{
    const struct open_pause *open = &unified->pause;
    int64_t id = unified->gc_id;
    return open->open && !open->finished &&
           (id == open->event.gc_id || !gclog_known(id) || !gclog_known(open->event.gc_id) ||
            id == open->inner_id);
}

gclog_pause *join_pause(struct unified *unified, bool may_enclose)
{
    struct open_pause *open = &unified->pause;
    if (belongs_to_open_pause(unified)) {
        open->event.gc_id = known_or(open->event.gc_id, unified->gc_id);
    } else if (may_enclose && open->open && encloses_open_pause(unified)) {
        open->inner_id = open->event.gc_id;
        open->event.gc_id = unified->gc_id;
        open->event.pause.flags |= GCLOG_ESCALATED;
        open->started = open->finished = false;
    } else {
        open_pause(unified);
    }
    return &open->event.pause;
}

gclog_pause *pause_of_line(struct unified *unified)
{
    return join_pause(unified, true);
}

static void start_pause(struct unified *unified, struct decorator_span title)
{
    struct open_pause *open = &unified->pause;
    bool in_progress = open->open && open->started && !open->finished;
    if (in_progress && unified->gc_id == open->event.gc_id + 1 && span_starts(title, "Full")) {
        open->inner_id = unified->gc_id;
        open->first_loose_phase = open->phases.count;
        open->event.pause.flags |= GCLOG_ESCALATED;
        return;
    }
    if (in_progress || !belongs_to_open_pause(unified))
        open_pause(unified);
    open->started = true;
    open->event.gc_id = unified->gc_id;
    open->event.clock_ns = unified->clock_ns;
    open->event.epoch_ms = unified->epoch_ms;
    open->event.utc_offset_s = unified->context->jvm.utc_offset_s;
}

static enum line_fate apply_pause(struct unified *unified, const struct match *match)
{
    struct open_pause *open = &unified->pause;
    int64_t duration_ns = number_of(match, FIELD_TIME, NS_PER_MS);
    if (!gclog_known(duration_ns)) {
        if (text_of(match, FIELD_BEFORE).text || text_of(match, FIELD_TIME).text)
            return LINE_UNRECOGNIZED;
        start_pause(unified, text_of(match, FIELD_NAME));
        return LINE_PARSED;
    }
    const struct pause_title *title = title_read(&unified->titles, text_of(match, FIELD_NAME));
    gclog_pause *pause = join_pause(unified, title->kind == GCLOG_PAUSE_YOUNG);
    open->title = *title;
    open->finished = unified->gc_id != open->inner_id;
    open->event.line = unified->context->line->number;
    pause->flags |= unified->generation;
    pause->duration_ns = duration_ns;
    pause->heap = pool_of(match);
    if (!open->started) {
        open->event.clock_ns = unified->clock_ns;
        open->event.epoch_ms = unified->epoch_ms;
        open->event.utc_offset_s = unified->context->jvm.utc_offset_s;
        move_to_start(&open->event, duration_ns);
    }
    suggest_collector(unified, title->collector);
    if (title->flags & (GCLOG_YOUNG_GENERATION | GCLOG_OLD_GENERATION))
        unified->context->jvm.generational = true;
    return LINE_PARSED;
}

static enum line_fate apply_cpu_times(struct unified *unified, const struct match *match)
{
    struct open_pause *open = &unified->pause;
    /* CMS prints such a line after each concurrent phase too, under the id of the pause before. */
    if (!open->open || open->event.gc_id != unified->gc_id ||
        gclog_known(open->event.pause.real_ns))
        return LINE_IGNORED;
    open->event.pause.user_ns = number_of(match, FIELD_USER, NS_PER_S);
    open->event.pause.sys_ns = number_of(match, FIELD_SYS, NS_PER_S);
    open->event.pause.real_ns = number_of(match, FIELD_TIME, NS_PER_S);
    return LINE_PARSED;
}

enum line_fate apply_pause_flags(struct unified *unified, const struct match *match)
{
    join_pause(unified, false)->flags |= (unsigned)match->rule->argument;
    return LINE_PARSED;
}

static const struct rule rules[] = {
    {"Pause ", TITLE "(?: " HEAP_CHANGE ")?+(?:$|.*? " NUMBER_AS(time) " ?ms\\b)", apply_pause,
     .where = WITH_ID,
     .sample = "GC(7) Pause Young (Normal) (G1 Evacuation Pause) 96M->12M(256M) 3.250ms"},
    {"User=", NUMBER_AS(user) "s Sys=" NUMBER_AS(sys) "s Real=" NUMBER_AS(time) "s",
     apply_cpu_times, .where = WITH_ID, .sample = "GC(7) User=0.01s Sys=0.00s Real=0.02s"},
};

const struct rule_table pause_rules = {rules, COUNT_OF(rules)};
