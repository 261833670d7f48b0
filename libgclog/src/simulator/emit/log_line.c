/* One line: its time, its decorators, and the outputs that want it. */
#include "simulator/emit/log_writer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_MESSAGE = 512,
    MAX_LINE = MAX_MESSAGE + DECORATOR_COUNT * (sizeof(gclog_figure) + 2) + 2,
    NS_PER_LINE = 311
};

gclog_figure log_decimal(int64_t value, int64_t unit, int decimals)
{
    for (int i = 0; i < decimals; i++)
        unit /= 10;
    /* By hand, as this is most of the work of writing a log. */
    char digits[sizeof(gclog_figure)];
    size_t count = 0, length = 0;
    for (int64_t left = (value + unit / 2) / unit; left > 0 || count <= (size_t)decimals;
         left /= 10)
        digits[count++] = (char)('0' + left % 10);
    gclog_figure figure;
    for (; count > 0; count--) {
        if (count == (size_t)decimals)
            figure.text[length++] = '.';
        figure.text[length++] = digits[count - 1];
    }
    figure.text[length] = '\0';
    return figure;
}

void writer_move_to(gclog_writer *writer, int64_t uptime_ns)
{
    writer->now_ns = max_i64(writer->now_ns, uptime_ns);
    if (!writer->options.realtime)
        return;
    int64_t ns = writer->launched.tv_nsec + writer->now_ns;
    struct timespec due = {writer->launched.tv_sec + ns / NS_PER_S, ns % NS_PER_S};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR)
        continue;
}

/* As gclog writes a date, but for the colon in the offset. */
static gclog_figure date_of(int64_t epoch_ms, int64_t utc_offset_s)
{
    gclog_figure figure = gclog_format_date(epoch_ms, utc_offset_s);
    char *colon = strrchr(figure.text, ':');
    if (colon)
        memmove(colon, colon + 1, strlen(colon));
    return figure;
}

gclog_figure log_local_time(const gclog_writer *writer, int64_t uptime_ns, const char *format)
{
    gclog_figure figure = {""};
    const gclog_writer_options *options = &writer->options;
    time_t local = (options->start_epoch_ms + uptime_ns / NS_PER_MS) / 1000 + options->utc_offset_s;
    struct tm fields;
    if (gmtime_r(&local, &fields))
        strftime(figure.text, sizeof figure.text, format, &fields);
    return figure;
}

static gclog_figure with_unit(gclog_figure figure, const char *unit)
{
    memcpy(strchr(figure.text, '\0'), unit, strlen(unit) + 1);
    return figure;
}

static gclog_figure decoration(const gclog_writer *writer, enum xlog_decorator decorator,
                               enum xlog_level level, enum tag_set tags)
{
    int64_t epoch_ms = writer->options.start_epoch_ms + writer->now_ns / NS_PER_MS;
    gclog_figure empty = {""};
    switch (decorator) {
    case DECORATOR_TIME:
        return date_of(epoch_ms, writer->options.utc_offset_s);
    case DECORATOR_UTCTIME:
        return date_of(epoch_ms, 0);
    case DECORATOR_UPTIME:
        return with_unit(log_decimal(writer->now_ns, NS_PER_S, 3), "s");
    case DECORATOR_TIMEMILLIS:
        return with_unit(log_decimal(epoch_ms, 1, 0), "ms");
    case DECORATOR_UPTIMEMILLIS:
        return with_unit(log_decimal(writer->now_ns / NS_PER_MS, 1, 0), "ms");
    case DECORATOR_TIMENANOS:
        return with_unit(log_decimal(writer->launch_monotonic_ns + writer->now_ns, 1, 0), "ns");
    case DECORATOR_UPTIMENANOS:
        return with_unit(log_decimal(writer->now_ns, 1, 0), "ns");
    case DECORATOR_HOSTNAME:
        return with_unit(empty, "localhost");
    case DECORATOR_PID:
        return log_decimal(writer->pid, 1, 0);
    case DECORATOR_TID:
        return log_decimal(writer->pid + writer->thread, 1, 0);
    case DECORATOR_LEVEL:
        return with_unit(empty, log_level_name(level));
    default:
        return with_unit(empty, tag_set_name(tags));
    }
}

/* Each decorator is as wide as it has ever been on that output. */
static char *decorate(char *at, const gclog_writer *writer, struct log_output *output,
                      enum xlog_level level, enum tag_set tags)
{
    const char *start = at;
    for (enum xlog_decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!output->decorators[decorator])
            continue;
        gclog_figure figure = decoration(writer, decorator, level, tags);
        size_t length = strlen(figure.text), *width = &output->widths[decorator];
        if (length > *width)
            *width = length;
        *at++ = '[';
        memset(mempcpy(at, figure.text, length), ' ', *width - length);
        at += *width;
        *at++ = ']';
    }
    if (at > start)
        *at++ = ' ';
    return at;
}

void log_list_at(gclog_writer *writer, enum xlog_level level, enum tag_set tags, const char *lead,
                 const char *format, va_list arguments)
{
    /* Whether or not it is wanted, so that a line's time does not depend on the selection. */
    writer->now_ns += NS_PER_LINE;
    if (writer->wanted[tags] < level)
        return;
    char message[MAX_MESSAGE] = "", *end = message;
    if (writer->gc_id != NO_GC_ID)
        end = stpcpy(stpcpy(stpcpy(end, "GC("), log_decimal(writer->gc_id, 1, 0).text), ") ");
    end = stpcpy(end, lead);
    vsnprintf(end, sizeof message - (size_t)(end - message), format, arguments);

    for (size_t i = 0; i < writer->output_count; i++) {
        struct log_output *output = &writer->outputs[i];
        if (output->levels[tags] < level)
            continue;
        char line[MAX_LINE];
        end = stpcpy(decorate(line, writer, output, level, tags), message);
        *end++ = '\n';
        log_write(writer, output, line, (size_t)(end - line));
    }
}

void log_at(gclog_writer *writer, enum xlog_level level, enum tag_set tags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_list_at(writer, level, tags, "", format, arguments);
    va_end(arguments);
}

void log_print_list(gclog_writer *writer, const char *format, va_list arguments)
{
    char text[MAX_MESSAGE + PATH_MAX];
    vsnprintf(text, sizeof text, format, arguments);
    log_write(writer, &writer->legacy.output, text, strlen(text));
}

void log_print(gclog_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_print_list(writer, format, arguments);
    va_end(arguments);
}

void log_print_stamps(gclog_writer *writer)
{
    if (writer->legacy.on[PRINT_DATES])
        log_print(writer, "%s: ", decoration(writer, DECORATOR_TIME, LOG_INFO, TAGS_GC).text);
    if (writer->legacy.on[PRINT_UPTIMES])
        log_print(writer, "%s: ", log_decimal(writer->now_ns, NS_PER_S, 3).text);
}
