/* Finds the tags on a line, and hands each to its row. */
#include "parse/openj9/openj9.h"

#include "input/wrapping/opening.h"
#include "parse/reader.h"

#include <stdlib.h>

enum {
    /* Threads take their ids before they write, so ids run a little out of order. */
    ID_DISORDER = 64,
    HOUR_S = 3600,
    CLOCK_SLACK_MS = 2000
};

enum element_role {
    INNER,   /* Its name is common enough for an application to print. */
    STANZA,  /* It has an id, and nothing but OpenJ9 prints it. */
    WRAPPER, /* The same without an id. */
};

struct element_row {
    struct literal name;
    enum element_role role;
    element_fn *read; /* NULL: only its id counts. */
};

/* Those of every scavenge come first. Any other inner element says nothing that is kept. */
static const struct element_row elements[] = {
    {LITERAL("mem"), INNER, read_mem},
    {LITERAL("mem-info"), STANZA, read_mem_info},
    {LITERAL("exclusive-start"), STANZA, read_exclusive_start},
    {LITERAL("exclusive-end"), STANZA, read_exclusive_end},
    {LITERAL("response-info"), INNER, read_response_info},
    {LITERAL("af-start"), STANZA, read_af_start},
    {LITERAL("af-end"), STANZA, NULL},
    {LITERAL("cycle-start"), STANZA, read_cycle_start},
    {LITERAL("cycle-end"), STANZA, read_cycle_end},
    {LITERAL("gc-start"), STANZA, read_gc_start},
    {LITERAL("gc-op"), STANZA, read_gc_op},
    {LITERAL("gc-end"), STANZA, read_gc_end},
    {LITERAL("scavenger-info"), INNER, read_scavenger_info},
    {LITERAL("allocation-satisfied"), STANZA, NULL},

    {LITERAL("allocation-unsatisfied"), STANZA, read_unsatisfied},
    {LITERAL("allocation-taxation"), STANZA, read_taxation},
    {LITERAL("sys-start"), STANZA, read_sys_start},
    {LITERAL("sys-end"), STANZA, NULL},
    {LITERAL("percolate-collect"), STANZA, read_percolation},
    {LITERAL("cycle-continue"), STANZA, NULL},
    {LITERAL("concurrent-kickoff"), STANZA, NULL},
    {LITERAL("concurrent-start"), STANZA, NULL},
    {LITERAL("concurrent-end"), STANZA, read_concurrent_end},
    {LITERAL("concurrent-halted"), STANZA, NULL},
    {LITERAL("halted"), INNER, read_halted},
    {LITERAL("concurrent-aborted"), STANZA, read_concurrent_aborted},
    {LITERAL("concurrent-global-final"), STANZA, read_concurrent_final},
    {LITERAL("concurrent-collection-start"), STANZA, read_concurrent_final}, /* Its older name. */
    {LITERAL("concurrent-collection-end"), STANZA, NULL},
    {LITERAL("heap-resize"), INNER, NULL},
    {LITERAL("heap-fixup"), INNER, NULL},
    {LITERAL("event"), INNER, NULL},
    {LITERAL("warning"), INNER, read_warning},

    {LITERAL("trigger-start"), STANZA, read_trigger},
    {LITERAL("trigger-end"), STANZA, read_trigger},
    {LITERAL("quanta"), INNER, read_quanta},
    {LITERAL("free-mem"), INNER, read_free_mem},
    {LITERAL("syncgc-info"), INNER, read_syncgc_info},
    {LITERAL("free-mem-delta"), INNER, read_free_mem_delta},
    {LITERAL("out-of-memory"), INNER, read_out_of_memory},
    {LITERAL("non-monotonic-time"), INNER, NULL},
    {LITERAL("utilization-tracker-overflow"), INNER, NULL},

    {LITERAL("verbosegc"), WRAPPER, read_verbosegc},
    {LITERAL("initialized"), STANZA, read_initialized},
    {LITERAL("attribute"), INNER, read_attribute},
    {LITERAL("vmarg"), INNER, read_vmarg},
};

static const struct element_row *find_element(const char *name, const char *end)
{
    const char *space = memchr(name, ' ', (size_t)(end - name));
    size_t length = space ? (size_t)(space - name) : 0;
    for (const struct element_row *row = elements; row < elements + COUNT_OF(elements); row++)
        if (row->name.length == length && *name == *row->name.bytes &&
            memcmp(name, row->name.bytes, length) == 0)
            return row;
    return NULL;
}

static bool is_active(const struct openj9 *log)
{
    return log->context->jvm.format == GCLOG_FORMAT_OPENJ9;
}

/* The log has local time, and no zone. It is read as UTC, and summer time as an offset from that.
 */
static int64_t read_timestamp(struct openj9 *log, xml_attributes attributes)
{
    static const char zone[] = "+0000";
    const size_t length = DATE_LENGTH - strlen(zone);
    const char *timestamp = xml_text(attributes, "timestamp");
    char date[DATE_LENGTH + 1];
    if (strlen(timestamp) < length)
        return GCLOG_UNKNOWN;
    memcpy(mempcpy(date, timestamp, length), zone, sizeof zone);
    return known_difference(scan_date(&log->dates, date),
                            known_or(log->context->jvm.utc_offset_s, 0) * 1000);
}

void openj9_check_interval(struct openj9 *log, xml_attributes attributes)
{
    int64_t now_ms = read_timestamp(log, attributes);
    int64_t due_ms = known_sum(log->interval_start_ms, xml_number(attributes, "intervalms", 1));
    int64_t step_ms = known_difference(now_ms, due_ms);
    if (gclog_known(step_ms) && llabs(llabs(step_ms) - (int64_t)HOUR_S * 1000) < CLOCK_SLACK_MS) {
        int64_t *offset_s = &log->context->jvm.utc_offset_s;
        *offset_s = known_or(*offset_s, 0) + (step_ms > 0 ? HOUR_S : -HOUR_S);
        now_ms = read_timestamp(log, attributes);
    }
    log->interval_start_ms = now_ms;
}

void openj9_event_at(struct openj9 *log, gclog_event *event, gclog_event_type type,
                     xml_attributes attributes, bool advance)
{
    struct stamp stamp = {GCLOG_UNKNOWN, read_timestamp(log, attributes), GCLOG_UNKNOWN};
    int64_t clock_ns = advance              ? context_stamp(log->context, &stamp)
                       : stamp.epoch_ms > 0 ? in_units(stamp.epoch_ms, 0, 1) * NS_PER_MS
                                            : GCLOG_UNKNOWN;
    gclog_event_init(event, type);
    event->clock_ns = clock_ns;
    event->epoch_ms = stamp.epoch_ms;
    event->gc_id = xml_number(attributes, "id", 1);
    event->line = log->context->line->number;
}

void openj9_raise_notice(struct openj9 *log, gclog_notice_kind kind, const char *text,
                         int64_t bytes)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_NOTICE);
    context_last_stamp(log->context, &event);
    event.gc_id = log->access.event.gc_id;
    event.notice = (gclog_notice){kind, text, bytes};
    context_emit(log->context, &event);
}

void openj9_suggest_policy(struct openj9 *log, gclog_collector collector)
{
    gclog_collector *known = &log->context->jvm.collector;
    /* Optthruput has only what the others have too, and optavgpause only what gencon has. */
    if (!*known || *known == GCLOG_OPTTHRUPUT ||
        (*known == GCLOG_OPTAVGPAUSE && collector == GCLOG_GENCON))
        *known = collector;
}

static void note_id(struct openj9 *log, int64_t id)
{
    bool is_header = log->row->read == read_initialized;
    if (is_header && id == 1)
        context_launch(log->context);
    else if (id + (is_header ? 0 : ID_DISORDER) < log->highest_id)
        context_restart(log->context);
    if (is_header || id > log->highest_id) {
        log->highest_id = id;
        context_gc_id(log->context, id);
    }
}

/* Tags that give nothing else are not worth parsing for it. */
static int64_t id_in(struct text tag)
{
    return skip_past(&tag, " id=\"") ? take_integer(&tag) : GCLOG_UNKNOWN;
}

/* What an application prints must not end the run, so only a stanza's id may step back. */
static void begin_element(struct openj9 *log, int64_t id)
{
    if (log->row->role == STANZA) {
        end_header(log);
        note_id(log, id);
        if (log->row->read != read_gc_op)
            log->concurrent_name[0] = '\0';
    } else if (id == log->highest_id + 1) {
        note_id(log, id);
    }
}

static void take_tag(void *state, xml_attributes attributes)
{
    struct openj9 *log = state;
    const struct element_row *row = log->row;
    int64_t id = row->role == STANZA ? xml_number(attributes, "id", 1) : GCLOG_UNKNOWN;
    /* The format before this one has the same wrapper, but no namespace. */
    log->refused = row->role == WRAPPER ? !xml_text(attributes, "xmlns")[0]
                                        : row->role == STANZA && !gclog_known(id);
    if (log->refused)
        return;
    begin_element(log, id);
    row->read(log, attributes);
}

/* Most tags are spaces whose sizes follow from the others, and parsing takes most of the time. */
static bool is_redundant_space(struct text tag)
{
    return take(&tag, "<mem type=\"") && !starts_with(tag, "nursery") &&
           !starts_with(tag, "survivor") && !starts_with(tag, "eden");
}

/* For a tag without a row. */
static enum line_fate fate_of_other_tag(struct openj9 *log, struct text tag)
{
    if (!is_active(log))
        return LINE_FOREIGN;
    if (starts_with(tag, "</initialized"))
        end_header(log);
    else if (starts_with(tag, "</verbosegc"))
        end_file(log);
    else if (id_in(tag) == log->highest_id + 1 && contains(tag, " timestamp=\""))
        return LINE_UNRECOGNIZED;
    return LINE_IGNORED;
}

static enum line_fate read_tag(struct openj9 *log, struct text tag, bool closed)
{
    const struct element_row *row = log->row = find_element(tag.at + 1, tag.end);
    if (!row)
        return fate_of_other_tag(log, tag);
    if (row->role == INNER && !is_active(log))
        return LINE_FOREIGN;
    if (is_redundant_space(tag))
        return LINE_IGNORED;
    if (!row->read) {
        int64_t id = id_in(tag);
        if (!gclog_known(id))
            return LINE_FOREIGN;
        begin_element(log, id);
        return LINE_IGNORED;
    }
    if (closed && xml_tag_read(log->tags, tag) && !log->refused)
        return LINE_PARSED;
    if (!is_active(log))
        return LINE_FOREIGN;
    bool cut_short = log->context->line->text[log->context->line->length] == '\0';
    return row->role == STANZA && !cut_short ? LINE_UNRECOGNIZED : LINE_IGNORED;
}

/* On the console, a stanza can start behind a line that the application has not ended. */
static const char *find_embedded_stanza(const struct openj9 *log, struct text line)
{
    const char *start = memrchr(line.at, '<', text_length(line));
    const struct element_row *row = start ? find_element(start + 1, line.end) : NULL;
    /* One that it merely quotes has an id that was seen before. */
    bool is_new =
        row && row->role == STANZA && id_in((struct text){start, line.end}) > log->highest_id;
    return is_new ? start : NULL;
}

static enum line_fate feed(void *state)
{
    struct openj9 *log = state;
    struct text line = text_of_line(log->context->line), rest = line;
    skip_spaces(&rest);
    if (*rest.at != '<' && !(is_active(log) && (rest.at = find_embedded_stanza(log, line))))
        return LINE_FOREIGN;
    enum line_fate fate = LINE_FOREIGN;
    while (rest.at < rest.end && *rest.at == '<') {
        const char *close = memchr(rest.at, '>', text_length(rest));
        enum line_fate of_tag =
            read_tag(log, (struct text){rest.at, close ? close : rest.end}, close != NULL);
        if (fate == LINE_FOREIGN || (fate == LINE_IGNORED && of_tag != LINE_FOREIGN))
            fate = of_tag;
        if (fate != LINE_FOREIGN)
            log->context->jvm.format = GCLOG_FORMAT_OPENJ9;
        rest.at = close ? close + 1 : rest.end;
        skip_spaces(&rest);
    }
    /* An unrecognized line is stored as it stands. */
    return fate == LINE_UNRECOGNIZED && contains(line, "vmarg") ? LINE_IGNORED : fate;
}

static bool recognize(const char *at, const char *end)
{
    static const char *const others[] = {
        "<attribute name=\"gcPolicy\"", "<verbosegc ",      "<vmarg name=", "<allocation-stats ",
        "<response-info timems=",       "<quanta quantumC",
    };
    if (*at != '<')
        return false;
    const struct element_row *row = find_element(at + 1, end);
    return (row && row->role == STANZA && memmem(at, (size_t)(end - at), " id=", 4)) ||
           MATCHES_ONE(at, end, others);
}

/* Its dates are local, and go back in autumn. Its ids do not. */
static bool glance_at(void *state, const struct line *line, struct glance *glance)
{
    (void)state;
    struct text text = text_of_line(line);
    if (!recognize(text.at, text.end))
        return false;
    glance->gc_id = id_in(text);
    if (gclog_known(glance->gc_id))
        glance->weight = contains(text, " timestamp=\"") ? WEIGHT_UNIQUE : WEIGHT_NUMBERED;
    return true;
}

static void resume(void *state)
{
    struct openj9 *log = state;
    log->highest_id = 0;
    log->interval_start_ms = GCLOG_UNKNOWN;
    log->header.open = log->scavenging = log->cycle.open = false;
    log->concurrent_name[0] = '\0';
    gclog_event_init(&log->operation, GCLOG_EVENT_PAUSE);
    forget_exclusive_access(log);
}

static void *create(struct parse_context *context)
{
    struct openj9 *log = calloc(1, sizeof *log);
    if (!log || !(log->tags = xml_tags_new(take_tag, log))) {
        free(log);
        return NULL;
    }
    log->context = context;
    resume(log);
    return log;
}

static void destroy(void *state)
{
    struct openj9 *log = state;
    xml_tags_free(log->tags);
    free(log);
}

const struct log_reader openj9_reader = {
    .format = GCLOG_FORMAT_OPENJ9,
    .create = create,
    .destroy = destroy,
    .recognize = recognize,
    .glance = glance_at,
    .feed = feed,
    .resume = resume,
    .redact = redact_vm_arguments,
};
