/* What a simulated collector does to the heap. */
#ifndef SIMULATOR_HEAP_HEAP_POLICY_H
#define SIMULATOR_HEAP_HEAP_POLICY_H

#include "simulator/heap/space.h"

struct heap_policy {
    /* Aligns the heap, and makes the choices that are this collector's own. */
    gclog_status (*resolve)(gclog_heap_config *config, gclog_error *error);
    bool (*open)(gclog_heap *heap);
    void (*close)(gclog_heap *heap);
    /* Collects if it must. False when the last resort has failed. */
    bool (*claim)(gclog_heap *heap, const struct allocation_request *request,
                  struct allocation_grant *grant);
    /* What `stress` does before each allocation. */
    void (*collect_some)(gclog_heap *heap);
    void (*collect_fully)(gclog_heap *heap, gclog_cause cause);
    void (*measure)(const gclog_heap *heap, gclog_heap_state *state);
    void (*look_ahead)(const gclog_heap *heap, gclog_heap_outlook *outlook);
    /* The rest may be NULL. */
    /* Before the usual defaults. `heap_guessed` if no flag gave the heap's size. */
    void (*choose_defaults)(gclog_heap_config *config, bool heap_guessed);
    bool (*claim_old)(gclog_heap *heap, const struct allocation_request *request,
                      struct allocation_grant *grant);
    void (*start_marking)(gclog_heap *heap, gclog_cause cause);
    void (*run)(gclog_heap *heap, int64_t ns);
    void (*leave_safepoint)(gclog_heap *heap);
    bool is_jvm; /* It has allocation buffers, and a JVM's own objects at the start. */
    /* collect_fully() needs no safepoint, and at metaspace's threshold does not wait for the end.
     */
    bool is_concurrent;
    bool collects_at_exit;
};

#endif
