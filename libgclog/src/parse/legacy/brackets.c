/* Walks the brackets of a record, over as many lines as it takes. */
#include "parse/legacy/legacy.h"

#include <stdio.h>

/* Without its closing bracket a pause has no duration. It is listed, so as not to vanish. */
static void report_broken_pause(struct legacy *legacy)
{
    char text[2 * NAME_SIZE];
    snprintf(text, sizeof text, "[%s ... (the record breaks off)", legacy->pause.name);
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_UNRECOGNIZED);
    event.line = legacy->pause.event.line;
    event.unrecognized = text;
    context_emit(legacy->context, &event);
    legacy->pause.stage = PAUSE_NONE;
    legacy->has_before = legacy->has_after = false;
}

void record_end(struct legacy *legacy)
{
    if (legacy->pause.stage == PAUSE_OPEN)
        report_broken_pause(legacy);
    pause_finish(legacy);
    legacy->depth = 0;
}

void record_settle(struct legacy *legacy)
{
    if (legacy->may_settle && legacy->depth == 0 && legacy->pause.stage == PAUSE_NONE &&
        !legacy->has_before) {
        /* One that has lost its pause would mean nothing to a parser that started here. */
        if (legacy->block == BLOCK_AFTER)
            legacy->block = BLOCK_NONE;
        context_settle(legacy->context);
    }
    legacy->may_settle = false;
}

static struct bracket *push(struct legacy *legacy, const struct bracket_name *type)
{
    if (legacy->depth == MAX_NESTING)
        record_end(legacy);
    struct bracket *bracket = &legacy->brackets[legacy->depth++];
    bracket->type = type;
    bracket->name[0] = '\0';
    bracket->sizes = (gclog_pool){GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    bracket->announced = false;
    bracket->first_phase = legacy->pause.phases.count;
    return bracket;
}

/* A name ends at punctuation, or at the figure or stamp that follows it. */
static void take_name(struct text *text, char name[NAME_SIZE])
{
    const char *end = text->at;
    while (end < text->end && !is_digit(*end) && !strchr(",:[]{", *end))
        end++;
    copy_text(name, NAME_SIZE, (struct text){text->at, end});
    text->at = end;
}

static bool resumes_announced(struct legacy *legacy, const struct bracket_name *type)
{
    struct bracket *open = innermost(legacy);
    if (!open || !open->announced || open->type != type)
        return false;
    open->announced = false;
    return true;
}

/* CMS can scavenge within its remark. Otherwise, a pause within a pause means lost text. */
static bool may_nest_pause(const struct legacy *legacy)
{
    const gclog_event *outer = &legacy->pause.event;
    return legacy->pause.stage == PAUSE_OPEN && legacy->depth == 1 &&
           legacy->context->jvm.collector != GCLOG_G1 &&
           (outer->pause.kind == GCLOG_PAUSE_REMARK ||
            outer->line == legacy->context->line->number);
}

static void open_pause(struct legacy *legacy, const struct bracket_name *type, struct text *text)
{
    char name[NAME_SIZE];
    if (type->collector == GCLOG_SHENANDOAH) {
        take(text, "Pause ");
        take_name(text, name);
    } else {
        memcpy(name, type->text.bytes, type->text.length + 1);
        text->at += type->text.length;
    }
    struct legacy_moment moment = record_begin(legacy);
    if (resumes_announced(legacy, type))
        return;
    if (may_nest_pause(legacy)) {
        if (type->kind == GCLOG_PAUSE_FULL)
            pause_becomes(&legacy->pause.event.pause, GCLOG_PAUSE_FULL);
    } else {
        record_end(legacy);
        record_settle(legacy);
        pause_open(legacy, type, name, &moment);
    }
    push(legacy, type);
}

static bool remove_suffix(char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    if (length < suffix_length || strcmp(name + length - suffix_length, suffix) != 0)
        return false;
    name[length - suffix_length] = '\0';
    return true;
}

static void open_concurrent(struct legacy *legacy, const struct bracket_name *type,
                            struct text *text)
{
    char name[NAME_SIZE];
    take(text, "GC ");
    take_name(text, name);
    if (strcmp(name, "concurrent-mark-abort") == 0) {
        legacy_raise_notice(legacy, GCLOG_NOTICE_MARKING_ABORTED, name, GCLOG_UNKNOWN);
        push(legacy, type);
        return;
    }
    struct legacy_moment moment = record_begin(legacy);
    if (resumes_announced(legacy, type))
        return;
    if (type->collector == GCLOG_SHENANDOAH)
        record_end(legacy);
    record_settle(legacy);
    struct bracket *bracket = push(legacy, type);
    remove_suffix(name, "-end");
    memcpy(bracket->name, name, sizeof name);
    bracket->opened = moment;
}

static void close_concurrent(struct legacy *legacy, const struct bracket *bracket,
                             int64_t duration_ns)
{
    gclog_collector collector = bracket->type->collector;
    if (!gclog_known(duration_ns) || !bracket->name[0])
        return;
    legacy->context->jvm.collector = collector;
    gclog_event event;
    event_at(&event, GCLOG_EVENT_CONCURRENT_PHASE, &bracket->opened);
    event.concurrent_phase.name = bracket->name;
    event.concurrent_phase.duration_ns = duration_ns;
    if (collector == GCLOG_SHENANDOAH)
        event.concurrent_phase.heap = bracket->sizes;
    else
        move_to_start(&event, duration_ns);
    legacy->times_are_concurrent = collector == GCLOG_CMS;
    context_emit(legacy->context, &event);
}

static void open_histogram(struct legacy *legacy, const struct bracket_name *type,
                           struct text *text)
{
    struct legacy_moment moment = record_begin(legacy);
    record_settle(legacy);
    struct bracket *bracket = push(legacy, type);
    take_name(text, bracket->name);
    bracket->opened = moment;
}

static void open_bracket(struct legacy *legacy, struct text *text)
{
    text->at++;
    const struct bracket_name *type = bracket_name_find(*text);
    if (!type)
        type = &unknown_bracket;
    switch (type->role) {
    case ROLE_PAUSE:
        open_pause(legacy, type, text);
        break;
    case ROLE_CONCURRENT:
        open_concurrent(legacy, type, text);
        break;
    case ROLE_HISTOGRAM:
        open_histogram(legacy, type, text);
        break;
    case ROLE_TIMES:
        pause_read_times(legacy, text);
        break;
    case ROLE_G1_SIZES:
        g1_read_sizes(legacy, text);
        break;
    case ROLE_G1_ERGONOMICS:
        g1_read_ergonomics(legacy, text);
        break;
    case ROLE_PHASE:
    case ROLE_G1_DETAIL:
        take_name(text, push(legacy, type)->name);
        break;
    default:
        /* Without PrintGCDetails, JDK 5 writes a young pause as "[ParNew 9K->1K(64K), ...". */
        if (legacy->depth == 0 && starts_with(*text, "ParNew ") &&
            is_digit(text->at[strlen("ParNew ")])) {
            open_pause(legacy, &bare_young_pause, text);
            break;
        }
        push(legacy, type);
        text->at += type->text.length;
    }
    stamps_forget(legacy);
}

/*
 * CMS's thread can finish a bracket of its own in the middle of a pause: "[CMS, 0.0001 secs]".
 * So a bracket that always has sizes or a duration stays open until it has them.
 */
static bool may_close(const struct bracket *bracket, int64_t duration_ns)
{
    switch (bracket->type->role) {
    case ROLE_PAUSE:
        return gclog_known(duration_ns) && (gclog_known(bracket->sizes.after) ||
                                            bracket->type->collector != GCLOG_COLLECTOR_UNKNOWN);
    case ROLE_YOUNG:
    case ROLE_OLD:
        return gclog_known(bracket->sizes.after);
    default:
        return true;
    }
}

static void close_bracket(struct legacy *legacy, int64_t duration_ns)
{
    struct bracket *bracket = innermost(legacy);
    if (!bracket || !may_close(bracket, duration_ns))
        return;
    legacy->depth--;
    if (bracket->type->role == ROLE_CONCURRENT)
        close_concurrent(legacy, bracket, duration_ns);
    else
        pause_take(legacy, bracket, duration_ns);
}

/* "0.0123 secs]", "1.5 ms]", or CMS's "0.1/0.2 secs]", of which the second is the wall time. */
static bool read_duration(struct legacy *legacy, struct text *text)
{
    int64_t whole, billionths;
    struct text rest = {scan_billionths(text->at, &whole, &billionths), text->end};
    if (take(&rest, "/"))
        rest.at = scan_billionths(rest.at, &whole, &billionths);
    int64_t unit = take(&rest, " secs]") || take(&rest, " sec]") ? NS_PER_S
                   : take(&rest, " ms]")                         ? NS_PER_MS
                                                                 : 0;
    if (!unit)
        return false;
    *text = rest;
    close_bracket(legacy, in_units(whole, billionths, unit));
    return true;
}

/* "9K->1K(64K)", "9K(64K)" or "9 K (64 K)". */
static bool read_sizes(struct legacy *legacy, struct text *text)
{
    struct text rest = *text;
    gclog_pool sizes;
    sizes.before = sizes.after = take_size(&rest);
    if (is_digit(rest.at[-1]))
        return false;
    bool changes = take(&rest, "->");
    if (changes)
        sizes.after = take_size(&rest);
    if (!take(&rest, "(") && !take(&rest, " ("))
        return false;
    sizes.capacity = take_size(&rest);
    if (!take(&rest, ")"))
        return false;
    *text = rest;
    struct bracket *bracket = innermost(legacy);
    if (bracket) {
        bracket->sizes = sizes;
        bracket->sizes_change = changes;
    }
    return true;
}

static void read_figure(struct legacy *legacy, struct text *text)
{
    if (read_sizes(legacy, text) || read_duration(legacy, text) || stamps_read(legacy, text))
        return;
    while (is_digit(*text->at) || *text->at == '.')
        text->at++;
}

/* Parentheses can nest, as in "(System.gc())". */
static void read_note(struct legacy *legacy, struct text *text)
{
    const char *start = ++text->at, *end = start;
    const char *limit = text_length(*text) < NAME_SIZE ? text->end : start + NAME_SIZE;
    for (int depth = 1; end < limit; end++) {
        if (*end == '[' || *end == ']')
            return;
        depth += (*end == '(') - (*end == ')');
        if (depth == 0)
            break;
    }
    if (end == limit)
        return;
    text->at = end + 1;
    if (legacy->pause.stage == PAUSE_OPEN)
        pause_note(legacy, (struct text){start, end}, legacy->depth == 1);
}

static void read_word(struct legacy *legacy, struct text *text)
{
    struct bracket *bracket = innermost(legacy);
    if (bracket && take(text, "start]")) {
        bracket->announced = true;
    } else if (legacy->pause.stage == PAUSE_OPEN && legacy->depth == 1 &&
               !starts_with(*text, "---") && take(text, "--")) {
        /* Parallel's way of saying it, and G1's without details. */
        legacy->pause.event.pause.flags |=
            legacy->pause.is_g1 ? GCLOG_EVACUATION_FAILED : GCLOG_PROMOTION_FAILED;
    } else if (message_read(legacy, text) == LINE_FOREIGN) {
        do
            text->at++;
        while (text->at < text->end && !is_digit(*text->at) && !strchr(" ,[]{", *text->at));
    }
}

void brackets_read(struct legacy *legacy, struct text *text)
{
    while (text->at < text->end) {
        switch (*text->at) {
        case ' ':
        case ',':
        case ':':
            text->at++;
            break;
        case '[':
            open_bracket(legacy, text);
            legacy->may_settle = false;
            break;
        case ']':
            text->at++;
            close_bracket(legacy, GCLOG_UNKNOWN);
            break;
        case '(':
            read_note(legacy, text);
            break;
        default:
            if (is_digit(*text->at))
                read_figure(legacy, text);
            else
                read_word(legacy, text);
        }
    }
}
