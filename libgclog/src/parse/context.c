/* Keeps the time, tells one JVM's lines from the next one's, and passes events on. */
#include "parse/stream_parser.h"

#include "base/bounds.h"
#include "base/common.h"
#include "base/event_copy.h"

#include <stdlib.h>

enum {
    /* Cycles take their ids before they print, so ids run a little out of order. */
    LARGEST_ID_STEP = 8,
    MOST_IDS_COUNTED_DOWN = 8,
    MAX_RESTARTS = 10000
};

/* Threads take their stamps before they write, so a clock may seem to step back this far. */
static const int64_t STAMP_DISORDER_NS = 5 * NS_PER_S;
static const int64_t SHORTEST_RUN_NS = 200 * NS_PER_MS;
static const int64_t SAME_LAUNCH_MS = 100;
/* A lone nanosecond clock that starts below this at launch is uptime, not time since boot. */
static const int64_t LONGEST_LAUNCH_NS = 5 * NS_PER_S;

void context_refuse(struct parse_context *context, gclog_status status, const char *message)
{
    struct stream_parser *parser = context->parser;
    int64_t line = context->line ? context->line->number : parser->stretch.last_line;
    stream_parser_refuse(parser, line, status, message);
}

void context_not_a_log(struct parse_context *context, const char *message)
{
    context->parser->not_a_log = message;
}

static void refuse_mixture(struct parse_context *context)
{
    context_refuse(context, GCLOG_EFORMAT,
                   "the lines of several JVMs alternate here, or one JVM's are out of order, and "
                   "nothing on them says whose they are. Export them oldest first with the name of "
                   "their pod or host, or save each JVM's in a file of its own");
}

void context_emit(struct parse_context *context, gclog_event *event)
{
    struct stream_parser *parser = context->parser;
    if (parser->status != GCLOG_OK)
        return;
    event->file = parser->name;
    if (!gclog_known(event->line))
        event->line = context->line->number;
    event->utc_offset_s = known_or(event->utc_offset_s, context->jvm.utc_offset_s);
    gclog_event bounded_event;
    event_copy(&bounded_event, event);
    struct pause_arrays arrays;
    event = &bounded_event;
    if (!bound_event(event, &arrays)) {
        event->type = GCLOG_EVENT_UNRECOGNIZED;
        event->unrecognized = "(a record with a figure that no JVM could print)";
    }
    if (event->type == GCLOG_EVENT_PAUSE &&
        mixture_note_pause(&parser->mixture, &context->jvm, event))
        refuse_mixture(context);
    parser->collections += event->type == GCLOG_EVENT_PAUSE || event->type == GCLOG_EVENT_CYCLE;
    parser->has_events |=
        event->type != GCLOG_EVENT_SETTING && event->type != GCLOG_EVENT_UNRECOGNIZED;
    if (!parser->sink.event(parser->sink.context, event))
        context_refuse(context, GCLOG_STOPPED, "stopped");
}

static void end_head(struct stream_parser *parser, const struct line *line)
{
    parser->stretch.head_end_line = line->number;
    parser->edges.head_end_line = known_or(parser->edges.head_end_line, line->number);
}

void context_settle(struct parse_context *context)
{
    struct stream_parser *parser = context->parser;
    struct stretch *stretch = &parser->stretch;
    /* A line that has been cut short may only look like the start of a record. */
    if (context->line->text[context->line->length] == '\0')
        return;
    if (!gclog_known(stretch->head_end_line)) {
        if (parser->collections < HEAD_COLLECTIONS)
            return;
        end_head(parser, context->line);
    }
    bool is_junction = context->line->number > stretch->resume_line;
    stretch->resume_line = context->line->number;
    stretch->resume_offset = context->line->offset;
    stretch->resume_ignored_lines = stretch->ignored_lines;
    if (is_junction && parser->at_junction && parser->status == GCLOG_OK)
        parser->at_junction(parser->junction_context);
}

void context_restart(struct parse_context *context)
{
    struct stream_parser *parser = context->parser;
    if (!gclog_known(parser->stretch.head_end_line))
        end_head(parser, context->line);
    stream_parser_cut(parser);
    if (parser->stretch_count > MAX_RESTARTS)
        context_refuse(context, GCLOG_ELIMIT,
                       "the JVM restarts more than 10,000 times in this file. If several JVMs "
                       "wrote to it at once, split it by process first");
}

/* Whether the stretch has more than a header. Its first pause may still be open. */
static bool has_begun(const struct stream_parser *parser)
{
    return parser->has_events || gclog_known(parser->stretch.first_gc_id);
}

void context_launch(struct parse_context *context)
{
    if (has_begun(context->parser) && context->parser->stretch.collector_lines > 0)
        context_restart(context);
    context->jvm.starts_at_launch = true;
}

bool context_change_pid(struct parse_context *context, int64_t pid)
{
    struct stream_parser *parser = context->parser;
    bool restarts = has_begun(parser);
    if (restarts && pid == parser->previous_pid)
        refuse_mixture(context);
    if (restarts)
        context_restart(context);
    context->jvm.pid = pid;
    return restarts;
}

static gclog_clock best_clock(const gclog_jvm *jvm, const struct stamp *stamp)
{
    if (gclog_known(stamp->uptime_ns))
        return GCLOG_CLOCK_UPTIME;
    if (gclog_known(stamp->monotonic_ns))
        return jvm->starts_at_launch && stamp->monotonic_ns < LONGEST_LAUNCH_NS
                   ? GCLOG_CLOCK_UPTIME
                   : GCLOG_CLOCK_MONOTONIC;
    return gclog_known(stamp->epoch_ms) ? GCLOG_CLOCK_WALL : GCLOG_CLOCK_NONE;
}

static int64_t reading_of(struct parse_context *context, const struct stamp *stamp)
{
    if (!context->jvm.clock)
        context->jvm.clock = best_clock(&context->jvm, stamp);
    int64_t reading = known_or(stamp->uptime_ns, stamp->monotonic_ns);
    if (context->jvm.clock != GCLOG_CLOCK_WALL && gclog_known(reading))
        return reading;
    int64_t origin_ms =
        context->jvm.clock == GCLOG_CLOCK_WALL ? 0 : context->parser->stretch.last_origin_ms;
    int64_t since_ms = known_difference(stamp->epoch_ms, origin_ms);
    return since_ms >= 0 && since_ms < INT64_MAX / 2 / NS_PER_MS ? since_ms * NS_PER_MS
                                                                 : GCLOG_UNKNOWN;
}

static int64_t origin_of(const struct stamp *stamp, int64_t reading)
{
    return known_difference(stamp->epoch_ms, reading / NS_PER_MS);
}

static bool is_restart(const struct parse_context *context, const struct stamp *stamp,
                       int64_t reading)
{
    const struct stretch *stretch = &context->parser->stretch;
    int64_t back = stretch->last_ns - reading;
    if (back > STAMP_DISORDER_NS)
        return true;
    int64_t moved_ms = known_difference(origin_of(stamp, reading), stretch->last_origin_ms);
    if (gclog_known(moved_ms) && llabs(moved_ms) < SAME_LAUNCH_MS)
        return false;
    return back > SHORTEST_RUN_NS && back > reading;
}

int64_t context_stamp(struct parse_context *context, const struct stamp *stamp)
{
    struct stretch *stretch = &context->parser->stretch;
    int64_t reading = reading_of(context, stamp);
    if (gclog_known(reading) && reading < stretch->last_ns && is_restart(context, stamp, reading)) {
        if (mixture_note_fall(&context->parser->mixture, reading))
            refuse_mixture(context);
        context_restart(context);
        reading = reading_of(context, stamp);
    }
    if (!gclog_known(reading))
        return reading;
    if (reading < stretch->last_ns)
        context->parser->lowest_fall_ns = min_i64(context->parser->lowest_fall_ns, reading);
    if (gclog_known(stretch->last_ns) && reading - stretch->last_ns > stretch->longest_silence_ns) {
        stretch->longest_silence_ns = reading - stretch->last_ns;
        mixture_note_silence(&context->parser->mixture, stretch->last_ns, reading);
    }
    stretch->first_ns = known_or(stretch->first_ns, reading);
    stretch->last_ns = max_i64(stretch->last_ns, reading);
    if (gclog_known(stamp->epoch_ms)) {
        stretch->last_origin_ms = origin_of(stamp, reading);
        stretch->first_origin_ms = known_or(stretch->first_origin_ms, stretch->last_origin_ms);
        context->parser->last_epoch_ms = stamp->epoch_ms;
    }
    return reading;
}

void context_last_stamp(const struct parse_context *context, gclog_event *event)
{
    event->clock_ns = context->parser->stretch.last_ns;
    event->epoch_ms = context->parser->last_epoch_ms;
}

void move_to_start(gclog_event *event, int64_t duration_ns)
{
    if (!gclog_known(duration_ns))
        return;
    if (gclog_known(event->clock_ns))
        event->clock_ns = max_i64(event->clock_ns - duration_ns, 0);
    if (gclog_known(event->epoch_ms))
        event->epoch_ms -= duration_ns / NS_PER_MS;
}

void context_gc_id(struct parse_context *context, int64_t gc_id)
{
    struct stretch *stretch = &context->parser->stretch;
    /* A file may open with a line of a cycle that took its id long ago. */
    if (stretch->highest_gc_id > stretch->first_gc_id &&
        gc_id > stretch->highest_gc_id + LARGEST_ID_STEP) {
        gclog_event event;
        gclog_event_init(&event, GCLOG_EVENT_NOTICE);
        context_last_stamp(context, &event);
        /* On the line before, so that it stands if parsing is resumed at this one. */
        event.line = context->line->number - 1;
        event.notice.kind = GCLOG_NOTICE_LINES_MISSING;
        event.notice.text = "the GC ids jump ahead";
        context_emit(context, &event);
    }
    stretch->first_gc_id = known_or(stretch->first_gc_id, gc_id);
    stretch->highest_gc_id = max_i64(stretch->highest_gc_id, gc_id);
}

void context_lowest_gc_id(struct parse_context *context, int64_t gc_id)
{
    /* Files that were joined in the wrong order step down too, but by many ids at once. */
    if (context->lowest_gc_id - gc_id <= 2 &&
        ++context->parser->ids_counted_down > MOST_IDS_COUNTED_DOWN)
        context_refuse(context, GCLOG_EFORMAT,
                       "from here on the newest lines come first, but not before; save the two "
                       "parts as two files");
    context->lowest_gc_id = gc_id;
}
