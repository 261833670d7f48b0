/*
 * What a stream keeps in a cache. Objects that came at about the same time form a segment, which
 * has a handle of its own, and which is evicted, expires or is cleared as a whole.
 */
#ifndef SIMULATOR_WORKLOAD_OBJECT_CACHE_H
#define SIMULATOR_WORKLOAD_OBJECT_CACHE_H

#include <gclog/generate.h>

struct cache_segment {
    int handle;
    int64_t bytes;
    int64_t born_ns;
};

struct object_cache {
    int64_t capacity_bytes, keyspace_bytes; /* 0 for no limit. */
    int64_t life_ns;
    bool soft;
    int64_t segment_bytes;

    struct cache_segment *segments; /* The oldest first. */
    size_t segment_count, segment_capacity;
    int64_t held_bytes;
    int64_t pauses_seen;
};

/* For this share of the stream's bytes. The caller frees `segments`. */
struct object_cache cache_for(const gclog_heap *heap, const gclog_stream *stream, double share);
/* Takes a crowd that was allocated last. False if this process has no memory. */
bool cache_add(struct object_cache *cache, gclog_heap *heap, gclog_object *crowd, int64_t bytes,
               int64_t now_ns);
/* Lets go of what has expired, and learns what the collector has cleared. */
void cache_expire(struct object_cache *cache, gclog_heap *heap, int64_t now_ns);
/* The share of the lookups that allocate. */
double cache_miss_share(const struct object_cache *cache);

#endif
