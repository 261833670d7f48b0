/*
 * The newer form, whose every line has an uptime and an id. VerboseGC adds all but the last:
 *
 *     [1.496s] GC(0) Using Serial GC
 *     [1.496s] GC(0)   Maximum heap size: 3277M
 *     [1.496s] GC(0) Collect on allocation
 *     [1.500s] GC(0)   Eden: 40.00M->0.00M
 *     [1.500s] GC(0) Pause Incremental GC (Collect on allocation) 50.00M->20.50M 4.100ms
 */
#include "parse/native_image/native_image.h"

/* Only these show a log to be a native image's. Within one, any such line is a cause. */
static const char *const common_causes[] = {"Collect on allocation", "java.lang.System.gc()",
                                            "Hinted GC", "Hint"};

static bool take_prefix(struct text *text, struct stamp *stamp, int64_t *gc_id)
{
    if (!take(text, "[") || !is_digit(*text->at))
        return false;
    *stamp = (struct stamp){take_decimal(text, NS_PER_S), GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    if (!take(text, "s] GC("))
        return false;
    *gc_id = take_integer(text);
    return gclog_known(*gc_id) && take(text, ") ");
}

/* Joins the announced collection, or else starts on one. */
static void join(struct native_image *log, const struct stamp *stamp, int64_t gc_id)
{
    if (log->event.gc_id == gc_id) {
        int64_t clock_ns = context_stamp(log->context, stamp);
        if (!log->started)
            log->event.clock_ns = clock_ns;
        return;
    }
    if (gc_id == 0 && !log->in_header)
        context_launch(log->context);
    native_begin(log, stamp, gc_id);
}

static bool read_summary(struct native_image *log, struct text text, const struct stamp *stamp,
                         int64_t gc_id)
{
    bool full;
    struct text cause;
    gclog_pool heap;
    take(&text, "Pause ");
    if (!native_take_summary(&text, &full, &cause, &heap))
        return false;
    int64_t duration_ns = take_decimal(&text, NS_PER_MS);
    if (!take(&text, "ms"))
        return false;
    join(log, stamp, gc_id);
    native_set_kind(log, full);
    copy_text(log->cause, sizeof log->cause, cause);
    log->event.pause.heap = heap;
    native_raise(log, duration_ns);
    return true;
}

static bool read_space(struct native_image *log, struct text text, const struct stamp *stamp,
                       int64_t gc_id)
{
    gclog_pool sizes, unused_chunks;
    gclog_pool *space = take(&text, "  Eden:")       ? &log->eden
                        : take(&text, "  Survivor:") ? &log->event.pause.survivor
                        : take(&text, "  Old:")      ? &log->event.pause.old
                        : take(&text, "  Free:")     ? &unused_chunks
                                                     : NULL;
    if (!space || !native_take_change(&text, &sizes))
        return false;
    join(log, stamp, gc_id);
    *space = sizes;
    return true;
}

static bool is_cause(const struct native_image *log, struct text text)
{
    if (is_native_image(log))
        return text.at < text.end && *text.at != ' ' && !contains(text, "->") &&
               !starts_with(text, "Verifying ");
    for (size_t i = 0; i < COUNT_OF(common_causes); i++)
        if (starts_with(text, common_causes[i]))
            return true;
    return false;
}

enum line_fate read_numbered_line(struct native_image *log, struct text line)
{
    struct stamp stamp;
    int64_t gc_id;
    if (!take_prefix(&line, &stamp, &gc_id))
        return LINE_FOREIGN;
    if (read_summary(log, line, &stamp, gc_id) || read_space(log, line, &stamp, gc_id))
        return LINE_PARSED;
    if (starts_with(line, "Using Serial GC")) {
        context_launch(log->context);
        context_stamp(log->context, &stamp);
        log->in_header = true;
        return LINE_PARSED;
    }
    if (is_cause(log, line)) {
        join(log, &stamp, gc_id);
        log->started = true;
        return LINE_PARSED;
    }
    if (!is_native_image(log))
        return LINE_FOREIGN;
    if (log->in_header && take(&line, "  ") && native_read_setting(log, line))
        return LINE_PARSED;
    return *line.at == ' ' || starts_with(line, "Verifying ") ? LINE_IGNORED : LINE_UNRECOGNIZED;
}
