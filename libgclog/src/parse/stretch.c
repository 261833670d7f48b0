#include "parse/stretch.h"

#include "base/common.h"

#include <string.h>

void jvm_init(gclog_jvm *jvm)
{
    *jvm = (gclog_jvm){
        .jdk = GCLOG_UNKNOWN,
        .pid = GCLOG_UNKNOWN,
        .cpus = GCLOG_UNKNOWN,
        .memory_bytes = GCLOG_UNKNOWN,
        .heap_initial_bytes = GCLOG_UNKNOWN,
        .heap_max_bytes = GCLOG_UNKNOWN,
        .metaspace_max_bytes = GCLOG_UNKNOWN,
        .region_bytes = GCLOG_UNKNOWN,
        .inferred_region_bytes = GCLOG_UNKNOWN,
        .utc_offset_s = GCLOG_UNKNOWN,
    };
}

bool same_jvm(const gclog_jvm *a, const gclog_jvm *b)
{
    const size_t figure_bytes = offsetof(gclog_jvm, version) - offsetof(gclog_jvm, jdk);
    return a->collector == b->collector && a->clock == b->clock && a->format == b->format &&
           a->generational == b->generational && a->starts_at_launch == b->starts_at_launch &&
           a->exited == b->exited &&
           memcmp((const char *)a + offsetof(gclog_jvm, jdk),
                  (const char *)b + offsetof(gclog_jvm, jdk), figure_bytes) == 0 &&
           strcmp(a->version, b->version) == 0 && strcmp(a->host, b->host) == 0 &&
           strcmp(a->source, b->source) == 0;
}

void jvm_merge(gclog_jvm *jvm, const gclog_jvm *later)
{
    /* CMS can run with Serial's young collector, and shows itself only in its first cycle. */
    if (!jvm->collector || (jvm->collector == GCLOG_SERIAL && later->collector == GCLOG_CMS))
        jvm->collector = later->collector;
    if (!jvm->clock)
        jvm->clock = later->clock;
    if (later->format != GCLOG_FORMAT_LEGACY)
        jvm->format = later->format;
    jvm->generational |= later->generational;
    jvm->exited = later->exited;
    jvm->jdk = known_or(jvm->jdk, later->jdk);
    jvm->pid = known_or(jvm->pid, later->pid);
    jvm->cpus = known_or(jvm->cpus, later->cpus);
    jvm->memory_bytes = known_or(jvm->memory_bytes, later->memory_bytes);
    jvm->heap_initial_bytes = known_or(jvm->heap_initial_bytes, later->heap_initial_bytes);
    jvm->heap_max_bytes = known_or(jvm->heap_max_bytes, later->heap_max_bytes);
    jvm->metaspace_max_bytes = known_or(jvm->metaspace_max_bytes, later->metaspace_max_bytes);
    jvm->region_bytes = known_or(jvm->region_bytes, later->region_bytes);
    jvm->inferred_region_bytes = max_i64(jvm->inferred_region_bytes, later->inferred_region_bytes);
    jvm->utc_offset_s = known_or(later->utc_offset_s, jvm->utc_offset_s);
    if (!jvm->version[0])
        memcpy(jvm->version, later->version, sizeof jvm->version);
    if (!jvm->host[0])
        memcpy(jvm->host, later->host, sizeof jvm->host);
    if (!jvm->source[0])
        memcpy(jvm->source, later->source, sizeof jvm->source);
}

void stretch_start(struct stretch *stretch, int64_t line, int64_t offset)
{
    *stretch = (struct stretch){
        .first_line = line,
        .last_line = line - 1,
        .first_ns = GCLOG_UNKNOWN,
        .last_ns = GCLOG_UNKNOWN,
        .first_origin_ms = GCLOG_UNKNOWN,
        .last_origin_ms = GCLOG_UNKNOWN,
        .first_gc_id = GCLOG_UNKNOWN,
        .highest_gc_id = GCLOG_UNKNOWN,
        .head_end_line = GCLOG_UNKNOWN,
        .resume_line = line,
        .resume_offset = offset,
    };
    jvm_init(&stretch->jvm);
}
