#include "store/collections/checkpoint.h"

#include "base/common.h"
#include "base/hash.h"

#include <gclog/store.h>

#include <string.h>

int64_t hash_of_jvm(const gclog_jvm *jvm)
{
    const int64_t facts[] = {
        jvm->collector,        jvm->format,         jvm->generational, jvm->jdk,
        jvm->starts_at_launch, jvm->heap_max_bytes, jvm->region_bytes, jvm->inferred_region_bytes};
    int64_t hash = hash_bytes(EMPTY_HASH, gclog_version(), strlen(gclog_version()));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        hash = hash_integer(hash, facts[i]);
    return hash;
}

unsigned events_to_interpret(const struct interpreter *interpreter)
{
    return interpreter->traits.read_other
               ? INTERPRETED_EVENTS
               : GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_GAP);
}
