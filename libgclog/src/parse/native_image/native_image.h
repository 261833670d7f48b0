/*
 * What the serial collector of a GraalVM native image prints under -XX:+PrintGC or -XX:+VerboseGC.
 * Each release's form resembles one of HotSpot's, so this reader is asked before theirs.
 */
#ifndef NATIVE_IMAGE_NATIVE_IMAGE_H
#define NATIVE_IMAGE_NATIVE_IMAGE_H

#include "parse/context.h"
#include "parse/line_text.h"

struct native_image {
    struct parse_context *context;
    bool started; /* VerboseGC has announced the collection whose lines are coming. */
    bool in_header;
    gclog_event event;
    gclog_pool eden;
    char cause[64];
};

static inline bool is_native_image(const struct native_image *log)
{
    return log->context->jvm.format == GCLOG_FORMAT_NATIVE_IMAGE;
}

/* numbered_lines.c: "[1.500s] GC(0) Pause Full GC (Collect on allocation) 50.00M->20.50M 4.1ms" */
enum line_fate read_numbered_line(struct native_image *log, struct text line);
/* bracketed_lines.c: "[Full GC (CollectOnAllocation) 51200K->20992K, 0.0041000 secs]" */
enum line_fate read_bracketed_line(struct native_image *log, struct text line);

/* native_image.c */
/* Starts on a collection, which a fresh parser could too. */
void native_begin(struct native_image *log, const struct stamp *stamp, int64_t gc_id);
void native_set_kind(struct native_image *log, bool full);
/*
 * Takes "Full GC (cause) 50.00M->20.50M". False if it is not that, as when a capacity follows: the
 * line is then HotSpot's.
 */
bool native_take_summary(struct text *text, bool *full, struct text *cause, gclog_pool *heap);
bool native_take_change(struct text *text, gclog_pool *pool);
/* Raises the collection, whose stamp is that of its end unless it was announced. */
void native_raise(struct native_image *log, int64_t duration_ns);
/* "Maximum heap size: 3277M". False if it is no name and value. */
bool native_read_setting(struct native_image *log, struct text text);

#endif
