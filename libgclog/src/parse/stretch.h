/* A stretch is the lines of one file that one JVM wrote. The store joins stretches into runs. */
#ifndef PARSE_STRETCH_H
#define PARSE_STRETCH_H

#include <gclog/events.h>

enum {
    /* Enough pauses and cycles to finish whatever the previous file left open: ZGC needs four. */
    HEAD_COLLECTIONS = 4
};

struct stretch {
    gclog_jvm jvm;
    int64_t first_line;
    int64_t last_line;
    int64_t collector_lines; /* All but the application's. */
    int64_t ignored_lines;
    int64_t first_ns;
    int64_t last_ns;
    /* The date at which the clock read zero, by the first stamp and the last: clocks drift. */
    int64_t first_origin_ms;
    int64_t last_origin_ms;
    int64_t longest_silence_ns;
    int64_t first_gc_id;
    int64_t highest_gc_id;
    /* Lines before this one may belong to a record that began in the previous file. */
    int64_t head_end_line;
    /* From here on, a record may be unfinished: where to parse again if the file grows. */
    int64_t resume_line;
    int64_t resume_offset;
    int64_t resume_ignored_lines;
};

/* Whether it is past its head, so that parsing can go on without starting it again. */
static inline bool stretch_is_settled(const struct stretch *stretch)
{
    return stretch->resume_line > stretch->first_line;
}

void stretch_start(struct stretch *stretch, int64_t line, int64_t offset);

/* Nothing is known of it. */
void jvm_init(gclog_jvm *jvm);
bool same_jvm(const gclog_jvm *a, const gclog_jvm *b);
/* Adds what a later stretch of the same JVM tells. */
void jvm_merge(gclog_jvm *jvm, const gclog_jvm *later);

#endif
