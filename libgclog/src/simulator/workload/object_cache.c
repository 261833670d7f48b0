#include "simulator/workload/object_cache.h"
#include "base/common.h"

#include <string.h>

enum {
    SEGMENTS_PER_CACHE = 64,
    SEGMENTS_PER_HEAP = 256,
    SEGMENTS_PER_LIFE = 32
};

struct object_cache cache_for(const gclog_heap *heap, const gclog_stream *stream, double share)
{
    double most = (double)gclog_heap_resolved_config(heap)->heap_max_bytes;
    double capacity = ceil(fmin(share * (double)stream->cache_bytes, 2 * most));
    double keyspace = ceil(fmin(share * (double)stream->keyspace_bytes, 0x1p62));
    double segment = most / SEGMENTS_PER_HEAP;
    if (capacity > 0)
        segment = fmin(segment, capacity / SEGMENTS_PER_CACHE);
    if (keyspace > 0)
        segment = fmin(segment, keyspace / SEGMENTS_PER_CACHE);
    return (struct object_cache){
        .capacity_bytes = (int64_t)capacity,
        .keyspace_bytes = (int64_t)keyspace,
        .life_ns = stream->life_ns,
        .soft = stream->soft,
        .segment_bytes = (int64_t)ceil(segment),
    };
}

static void drop_segment(struct object_cache *cache, gclog_heap *heap, size_t place)
{
    struct cache_segment *segment = &cache->segments[place];
    gclog_handle_free(heap, segment->handle);
    cache->held_bytes -= segment->bytes;
    memmove(segment, segment + 1, (--cache->segment_count - place) * sizeof *segment);
}

static bool newest_has_room(const struct object_cache *cache, gclog_heap *heap, int64_t now_ns)
{
    if (cache->segment_count == 0)
        return false;
    const struct cache_segment *newest = &cache->segments[cache->segment_count - 1];
    return newest->bytes < cache->segment_bytes && gclog_handle_get(heap, newest->handle) &&
           now_ns - newest->born_ns < cache->life_ns / SEGMENTS_PER_LIFE;
}

bool cache_add(struct object_cache *cache, gclog_heap *heap, gclog_object *crowd, int64_t bytes,
               int64_t now_ns)
{
    if (!newest_has_room(cache, heap, now_ns)) {
        int handle = gclog_handle_new(heap);
        if (handle < 0 ||
            !RESERVE(cache->segments, cache->segment_capacity, cache->segment_count + 1))
            return false;
        cache->segments[cache->segment_count++] = (struct cache_segment){handle, 0, now_ns};
    }
    struct cache_segment *newest = &cache->segments[cache->segment_count - 1];
    gclog_crowd_absorb(heap, crowd, gclog_handle_get(heap, newest->handle));
    gclog_handle_set(heap, newest->handle, crowd);
    if (cache->soft)
        gclog_handle_use_softly(heap, newest->handle);
    newest->bytes += bytes;
    cache->held_bytes += bytes;
    while (cache->capacity_bytes > 0 && cache->held_bytes > cache->capacity_bytes &&
           cache->segment_count > 1)
        drop_segment(cache, heap, 0);
    return true;
}

void cache_expire(struct object_cache *cache, gclog_heap *heap, int64_t now_ns)
{
    while (cache->segment_count > 0 && now_ns - cache->segments[0].born_ns >= cache->life_ns)
        drop_segment(cache, heap, 0);
    int64_t pauses = gclog_heap_running_totals(heap)->pause_count;
    for (size_t i = cache->soft && pauses != cache->pauses_seen ? cache->segment_count : 0;
         i-- > 0;)
        if (!gclog_handle_get(heap, cache->segments[i].handle))
            drop_segment(cache, heap, i);
    cache->pauses_seen = pauses;
}

double cache_miss_share(const struct object_cache *cache)
{
    if (cache->keyspace_bytes == 0)
        return 1;
    return fmax(1 - (double)cache->held_bytes / (double)cache->keyspace_bytes, 0);
}
