/* One stream of objects: what is due, what of it must exist, and when it dies. */
#include "simulator/heap/random.h"
#include "simulator/workload/program.h"

#include <math.h>

enum {
    /* Objects born within this fraction of their lifetime may share a crowd. */
    SLICES_PER_LIFE = 16,
    /* With this many objects in one go, the mean stands for a range of sizes. */
    MANY_OBJECTS = 8
};

static bool lives_forever(const struct allocation_flow *flow)
{
    return flow->life_ns == GCLOG_FOREVER && !flow->cached;
}

/* A leak follows the wall clock, as timers and clients do, however long the program was paused. */
static int64_t flow_now_ns(const struct program *program, const struct allocation_flow *flow)
{
    return lives_forever(flow) ? gclog_heap_uptime_ns(program->heap) : program->now_ns;
}

static int64_t aligned(int64_t size)
{
    return (size + SIZE_UNIT - 1) / SIZE_UNIT * SIZE_UNIT;
}

static void draw_next_size(struct program *program, struct allocation_flow *flow)
{
    flow->next_size = aligned(random_between(&program->random, flow->min_size, flow->max_size));
}

static void enqueue(gclog_heap *heap, const struct crowd_queue *queue, gclog_object *crowd,
                    int64_t expiry_ns)
{
    gclog_object *tail = gclog_handle_get(heap, queue->tail);
    gclog_object_set(heap, crowd, GCLOG_CROWD_NOTE, (uint64_t)expiry_ns);
    if (tail)
        gclog_object_store(heap, tail, GCLOG_CROWD_LINK, crowd);
    else
        gclog_handle_set(heap, queue->head, crowd);
    gclog_handle_set(heap, queue->tail, crowd);
}

/* What never expires needs no queue: it is one crowd that grows, held by the head. */
static void hold(struct program *program, const struct crowd_queue *queue, int type, int64_t size,
                 int64_t count, int64_t expiry_ns)
{
    gclog_heap *heap = program->heap;
    for (int64_t made; count > 0 && !program->dead; count -= made) {
        made = count;
        gclog_object *crowd = gclog_heap_allocate_crowd(heap, type, size, &made);
        program->dead = !crowd;
        program->crowd_count++;
        if (crowd && expiry_ns != GCLOG_FOREVER) {
            enqueue(heap, queue, crowd, expiry_ns);
        } else if (crowd) {
            gclog_crowd_absorb(heap, crowd, gclog_handle_get(heap, queue->head));
            gclog_handle_set(heap, queue->head, crowd);
        }
    }
}

void program_keep(struct program *program, int type, int64_t size, int64_t count)
{
    hold(program, &program->kept, type, size, count, GCLOG_FOREVER);
}

/* In parts no larger than a segment, so that the cache can evict as it goes. */
static void put_in_cache(struct program *program, struct allocation_flow *flow, int64_t size,
                         int64_t count, int64_t born_ns)
{
    for (int64_t made; count > 0 && !program->dead; count -= made) {
        made = min_i64(count, flow->cache.segment_bytes / size + 1);
        gclog_object *crowd = gclog_heap_allocate_crowd(program->heap, flow->type, size, &made);
        program->out_of_memory =
            crowd && !cache_add(&flow->cache, program->heap, crowd, made * size, born_ns);
        program->dead = !crowd || program->out_of_memory;
    }
}

static void retain(struct program *program, struct allocation_flow *flow, int64_t size,
                   int64_t count, double born_ns)
{
    if (flow->cached) {
        put_in_cache(program, flow, size, count, (int64_t)born_ns);
        return;
    }
    int64_t expiry_ns = lives_forever(flow) ? GCLOG_FOREVER : (int64_t)born_ns + flow->life_ns;
    flow->first_expiry_ns = min_i64(flow->first_expiry_ns, expiry_ns);
    hold(program, &flow->queue, flow->type, size, count, expiry_ns);
}

void flow_expire(struct program *program, struct allocation_flow *flow)
{
    gclog_heap *heap = program->heap;
    if (flow->cached)
        cache_expire(&flow->cache, heap, program->now_ns);
    while (flow->first_expiry_ns <= program->now_ns) {
        gclog_object *oldest = gclog_handle_get(heap, flow->queue.head);
        gclog_object *next = gclog_object_load(heap, oldest, GCLOG_CROWD_LINK);
        /* Left linked, a dead entry in the old generation would keep the young ones alive. */
        gclog_object_store(heap, oldest, GCLOG_CROWD_LINK, NULL);
        gclog_handle_set(heap, flow->queue.head, next);
        if (!next)
            gclog_handle_set(heap, flow->queue.tail, NULL);
        flow->first_expiry_ns =
            next ? (int64_t)gclog_object_get(heap, next, GCLOG_CROWD_NOTE) : GCLOG_FOREVER;
        program->crowd_count--;
    }
}

static void take_up_load(const struct program *program, struct allocation_flow *flow, int64_t at_ns)
{
    const gclog_workload *workload = program->workload;
    const gclog_stream *stream = flow->stream;
    uint64_t seed = gclog_heap_resolved_config(program->heap)->seed * MAX_LOADS;
    flow->load = (struct load_span){1, GCLOG_FOREVER};
    for (size_t i = 0; i < workload->load_count && !stream->ignores_load; i++)
        load_apply(&flow->load, &workload->loads[i], seed + i, at_ns);
    if (stream->lasting_ns > 0) {
        /* A stream that runs for a part of each period is stopped for the rest. */
        int64_t phase_ns = (at_ns - stream->from_ns) % stream->period_ns;
        bool runs = phase_ns < stream->lasting_ns;
        int64_t left_ns = (runs ? stream->lasting_ns : stream->period_ns) - phase_ns;
        flow->load.level *= runs;
        flow->load.until_ns =
            min_i64(flow->load.until_ns, at_ns + min_i64(left_ns, LONGEST_RUN_NS));
    }
}

void flow_start(struct program *program, struct allocation_flow *flow)
{
    flow->queue =
        (struct crowd_queue){gclog_handle_new(program->heap), gclog_handle_new(program->heap)};
    flow->first_expiry_ns = GCLOG_FOREVER;
    take_up_load(program, flow, flow->from_ns);
    draw_next_size(program, flow);
}

bool flow_is_over(struct program *program, const struct allocation_flow *flow)
{
    if (flow->done_ns < (double)flow->until_ns || flow->first_expiry_ns != GCLOG_FOREVER ||
        flow->cache.segment_count > 0)
        return false;
    if (!lives_forever(flow))
        gclog_handle_free(program->heap, flow->queue.head);
    gclog_handle_free(program->heap, flow->queue.tail);
    return true;
}

static double pace_at(const struct allocation_flow *flow, double at_ns)
{
    const gclog_stream *stream = flow->stream;
    double pace = flow->bytes_per_ns * flow->load.level * cache_miss_share(&flow->cache);
    if (stream->swing == 0)
        return pace;
    return pace * (1 - stream->swing * cos(2 * M_PI * at_ns / (double)stream->period_ns));
}

double flow_pace(const struct allocation_flow *flow)
{
    if (flow->done_ns >= (double)flow->until_ns)
        return 0;
    return pace_at(flow, flow->done_ns);
}

int64_t flow_least_bytes(const struct program *program, const struct allocation_flow *flow)
{
    bool held_back = flow->life_ns > 0 && !flow->cached &&
                     program->crowd_count > program->cheap_crowds &&
                     (double)flow->life_ns * flow->bytes_per_ns > (double)program->grain &&
                     flow->done_ns < (double)flow->until_ns;
    return held_back ? max_i64(program->grain, flow->next_size) : flow->next_size;
}

/* Large objects come at even intervals, whatever their sizes. */
static double mean_size(const struct allocation_flow *flow)
{
    return (double)(flow->min_size + flow->max_size) / 2;
}

double flow_next_event_ns(const struct program *program, const struct allocation_flow *flow)
{
    double now_ns = (double)flow_now_ns(program, flow);
    if (flow->done_ns >= (double)flow->until_ns)
        return INFINITY;
    if (flow->done_ns > now_ns)
        return flow->done_ns - now_ns;
    double at_ns = (double)min_i64(flow->until_ns, flow->load.until_ns);
    /* The share of misses changes as a cache fills, and as its objects expire. */
    if (flow->cache.keyspace_bytes > 0) {
        double filling_ns = (double)flow->cache.segment_bytes / flow_pace(flow);
        at_ns = fmin(at_ns, now_ns + fmin(filling_ns, (double)flow->life_ns / SLICES_PER_LIFE));
    }
    if (flow->stream->swing > 0)
        at_ns = fmin(at_ns, now_ns + (double)flow->stream->period_ns / STEPS_PER_PERIOD);
    if (flow->one_by_one && flow_pace(flow) > 0)
        at_ns = fmin(at_ns, flow->done_ns + (mean_size(flow) - flow->owed) / flow_pace(flow));
    return fmax(at_ns - now_ns, 0);
}

/* Takes whole objects out of what is owed. Returns how many, and their size. */
static int64_t take_objects(struct program *program, struct allocation_flow *flow, double *owed,
                            int64_t *size)
{
    int64_t count = 1;
    *size = flow->next_size;
    if (*owed < (double)*size)
        return 0;
    if (flow->min_size == flow->max_size || *owed >= (double)(MANY_OBJECTS * flow->max_size)) {
        *size = aligned((int64_t)mean_size(flow));
        count = (int64_t)(*owed / (double)*size);
    } else {
        draw_next_size(program, flow);
    }
    *owed -= (double)(count * *size);
    return count;
}

static void allocate_large(struct program *program, struct allocation_flow *flow)
{
    while (flow->owed >= mean_size(flow) && !program->dead) {
        flow->owed -= mean_size(flow);
        if (flow->life_ns > 0)
            retain(program, flow, flow->next_size, 1, flow->done_ns);
        else if (!gclog_heap_allocate_garbage(program->heap, flow->type, flow->next_size, 1))
            program->dead = true;
        draw_next_size(program, flow);
    }
}

/* Allocates what was born between these times, in crowds that die one after the other. */
static void allocate_slices(struct program *program, struct allocation_flow *flow, double pace,
                            double from_ns, double until_ns)
{
    double span_ns = until_ns - from_ns;
    double slices = ceil(fmin(SLICES_PER_LIFE * span_ns / (double)flow->life_ns,
                              pace * span_ns / (double)program->grain));
    for (int slice = 0; slice < (int)slices; slice++) {
        flow->owed += pace * span_ns / slices;
        if (flow->owed < (double)flow_least_bytes(program, flow))
            continue;
        double born_ns = from_ns + (slice + 0.5) * span_ns / slices;
        for (int64_t size, count; (count = take_objects(program, flow, &flow->owed, &size));)
            retain(program, flow, size, count, born_ns);
    }
}

/* The load is even until then. */
static void allocate_until(struct program *program, struct allocation_flow *flow, double until_ns,
                           double horizon_ns)
{
    double from_ns = flow->done_ns;
    if (until_ns <= from_ns)
        return;
    /* Time that the program has lost for good is not made up. */
    if (!lives_forever(flow))
        from_ns = fmin(fmax(from_ns, (double)program->resumed_ns), until_ns);
    double pace = pace_at(flow, (from_ns + until_ns) / 2);
    flow->done_ns = until_ns;
    if (flow->one_by_one) {
        flow->owed += pace * (until_ns - from_ns);
        allocate_large(program, flow);
        return;
    }
    double survives_from_ns = fmin(fmax(horizon_ns - (double)flow->life_ns, from_ns), until_ns);
    flow->doomed += pace * (survives_from_ns - from_ns);
    if (survives_from_ns < until_ns)
        allocate_slices(program, flow, pace, survives_from_ns, until_ns);
}

void flow_allocate_survivors(struct program *program, struct allocation_flow *flow,
                             double horizon_ns)
{
    int64_t until_ns = min_i64(flow_now_ns(program, flow), flow->until_ns);
    while (flow->load.until_ns <= until_ns) {
        allocate_until(program, flow, (double)flow->load.until_ns, horizon_ns);
        take_up_load(program, flow, flow->load.until_ns);
    }
    allocate_until(program, flow, (double)until_ns, horizon_ns);
}

void flow_allocate_doomed(struct program *program, struct allocation_flow *flow)
{
    int64_t size, count;
    while (!program->dead && (count = take_objects(program, flow, &flow->doomed, &size)))
        program->dead = gclog_heap_allocate_garbage(program->heap, flow->type, size, count) < count;
}
