/*
 * The older form. PrintGC writes the line with the sizes, and VerboseGC the others:
 *
 *     [Heap policy parameters:
 *           MaximumHeapSize: 3436183552
 *     [[8163541200 GC: before  epoch: 1  cause: CollectOnAllocation]
 *     [Incremental GC (CollectOnAllocation) 51200K->20992K, 0.0041000 secs]
 *      [8167641200 GC: after   epoch: 1  cause: CollectOnAllocation  policy: ...  type: incremental
 *       collection time: 4100000 nanoSeconds]]
 *
 * Under PrintGCTimeStamps, "1500 msec: " stands in place of the nanoseconds, and on PrintGC's line.
 */
#include "parse/native_image/native_image.h"

static struct stamp take_stamp(struct text *text)
{
    struct stamp stamp = {GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    if (!is_digit(*text->at))
        return stamp;
    int64_t number = take_integer(text);
    if (take(text, " msec: "))
        stamp.uptime_ns = in_units(number, 0, NS_PER_MS);
    else
        stamp.monotonic_ns = in_units(number, 0, 1);
    return stamp;
}

static bool read_summary(struct native_image *log, struct text text, const struct stamp *stamp)
{
    bool full;
    struct text cause;
    gclog_pool heap;
    if (!native_take_summary(&text, &full, &cause, &heap) || !take(&text, ","))
        return false;
    int64_t duration_ns = take_decimal(&text, NS_PER_S);
    if (!take(&text, " secs]"))
        return false;
    if (log->started)
        context_stamp(log->context, stamp);
    else
        native_begin(log, stamp, GCLOG_UNKNOWN);
    native_set_kind(log, full);
    copy_text(log->cause, sizeof log->cause, cause);
    log->event.pause.heap = heap;
    native_raise(log, duration_ns);
    return true;
}

static bool read_before(struct native_image *log, struct text text, const struct stamp *stamp)
{
    if (!take(&text, " GC: before  epoch:"))
        return false;
    int64_t epoch = take_integer(&text);
    if (!take(&text, "  cause: "))
        return false;
    native_begin(log, stamp, epoch);
    log->started = true;
    text.end -= text.end > text.at && text.end[-1] == ']';
    copy_text(log->cause, sizeof log->cause, text);
    return true;
}

/* If PrintGC's line has come, the collection has been raised, and these lines repeat it. */
static bool read_after(struct native_image *log, struct text text, const struct stamp *stamp)
{
    if (!take(&text, " GC: after "))
        return false;
    context_stamp(log->context, stamp);
    if (log->started)
        native_set_kind(log, contains(text, "type: complete"));
    return true;
}

static enum line_fate read_indented(struct native_image *log, struct text text)
{
    /* The second wording is that of PrintGCTimes. */
    if (log->started && (take(&text, "collection time:") || take(&text, "collection:"))) {
        native_raise(log, take_integer(&text));
        return LINE_PARSED;
    }
    if (!log->in_header)
        return LINE_FOREIGN;
    const char *colon = memchr(text.at, ':', text_length(text));
    bool is_size = colon && colon[1] == ' ' && is_digit(colon[2]) &&
                   !memchr(text.at, ' ', (size_t)(colon - text.at));
    return is_size && native_read_setting(log, text) ? LINE_PARSED : LINE_FOREIGN;
}

enum line_fate read_bracketed_line(struct native_image *log, struct text line)
{
    bool indented = *line.at == ' ';
    skip_spaces(&line);
    if (!take(&line, "["))
        return indented ? read_indented(log, line) : LINE_FOREIGN;
    if (starts_with(line, "Heap policy parameters:")) {
        context_launch(log->context);
        log->in_header = true;
        return LINE_PARSED;
    }
    take(&line, "[");
    struct stamp stamp = take_stamp(&line);
    if (read_summary(log, line, &stamp) || read_before(log, line, &stamp) ||
        read_after(log, line, &stamp))
        return LINE_PARSED;
    bool is_summary = starts_with(line, "Incremental GC (") || starts_with(line, "Full GC (");
    return is_summary && is_native_image(log) ? LINE_UNRECOGNIZED : LINE_FOREIGN;
}
