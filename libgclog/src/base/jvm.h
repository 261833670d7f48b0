/* What follows from a JVM's configuration, for every layer that reads one. */
#ifndef BASE_JVM_H
#define BASE_JVM_H

#include "base/common.h"

#include <gclog/events.h>

#define FIRST_JDK_WITH_METASPACE 8
#define RESERVED_CLASS_SPACE GIB

/* Both are false for an old log that does not show its JDK. */
static inline bool has_metaspace(const gclog_jvm *jvm)
{
    return jvm->format == GCLOG_FORMAT_UNIFIED || jvm->jdk >= FIRST_JDK_WITH_METASPACE;
}

static inline bool has_permanent_generation(const gclog_jvm *jvm)
{
    return gclog_known(jvm->jdk) && jvm->jdk < FIRST_JDK_WITH_METASPACE;
}

/* Up to JDK 11 the bracket after metaspace may hold what is reserved, which is far more. */
static inline bool is_committed_metaspace(int64_t used, int64_t capacity)
{
    return used > 0 && capacity >= used && capacity - used < RESERVED_CLASS_SPACE / 2;
}

/* G1's, as logged or else as inferred. It may be unknown. */
static inline int64_t region_size(const gclog_jvm *jvm)
{
    return known_or(jvm->region_bytes, jvm->inferred_region_bytes);
}

#endif
