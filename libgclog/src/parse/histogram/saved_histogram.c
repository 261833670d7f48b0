/* Histograms on their own: the output of jcmd GC.class_histogram or jmap -histo, whole or cut. */
#include "parse/histogram/row.h"
#include "parse/reader.h"

#include <stdlib.h>

struct saved {
    struct parse_context *context;
    bool in_table;
    int64_t pid;      /* jcmd starts with "4411:", which says nothing until a heading follows. */
    int64_t pid_line; /* 0 if there was none. */
};

static void *create(struct parse_context *context)
{
    struct saved *saved = calloc(1, sizeof *saved);
    if (saved)
        saved->context = context;
    return saved;
}

static void resume(void *state)
{
    struct saved *saved = state;
    saved->in_table = false;
    saved->pid_line = 0;
}

static void open_table(struct saved *saved)
{
    struct parse_context *context = saved->context;
    const int64_t farthest_heading = 2; /* JDK 8 puts a blank line between them. */
    if (saved->pid_line > 0 && context->line->number - saved->pid_line <= farthest_heading) {
        if (gclog_known(context->jvm.pid) && context->jvm.pid != saved->pid)
            context_launch(context);
        context->jvm.pid = saved->pid;
    }
    saved->in_table = true;
}

static void note_pid(struct saved *saved, struct text text)
{
    int64_t pid = take_integer(&text);
    if (gclog_known(pid) && take(&text, ":") && text.at == text.end) {
        saved->pid = pid;
        saved->pid_line = saved->context->line->number;
    }
}

static enum line_fate feed(void *state)
{
    struct saved *saved = state;
    struct text text = text_of_line(saved->context->line);
    if (is_histogram_heading(text)) {
        open_table(saved);
        return LINE_PARSED;
    }
    note_pid(saved, text);
    if (!saved->in_table)
        return LINE_FOREIGN;
    if (starts_with(text, "Total")) {
        saved->in_table = false;
        return LINE_IGNORED;
    }
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_CLASS_COUNT);
    /* PrintClassHistogram writes one into the log on SIGQUIT, right after a full collection. */
    context_last_stamp(saved->context, &event);
    event.class_count.kind = GCLOG_HISTOGRAM_SAVED;
    return histogram_read_row(saved->context, &event, text) ? LINE_PARSED : LINE_FOREIGN;
}

const struct log_reader saved_histogram_reader = {
    .create = create,
    .destroy = free,
    .feed = feed,
    .resume = resume,
};
