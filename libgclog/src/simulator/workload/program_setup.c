/* From a workload to a program that is ready to run: its types, its flows and its live set. */
#include "base/ascii.h"
#include "simulator/heap/heap_policy.h"
#include "simulator/simulated.h"
#include "simulator/workload/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GRAINS_PER_HEAP = 16384,
    COARSENESS = 8,
    DEFAULT_LIVE_OBJECT_BYTES = 128,
    LIVE_SET_STEPS = 256,
    /* An object that "dies at once" is still in use while the next few are made. */
    OBJECTS_IN_USE = 16,
    MOST_BYTES_IN_USE = 64 * 1024,
    MAX_TYPES = 256
};

static const int64_t boot_ns = 45 * NS_PER_MS;
static const double live_set_bytes_per_ns = 1;

/* What a JVM has made before main() begins, so that the first pause has something to copy. */
static const struct {
    const char *type;
    int64_t size, kept, dropped;
} boot_objects[] = {
    {"[B", 56, 3900, 2800},
    {"java.lang.String", 24, 3700, 1700},
    {"java.lang.Class", 120, 1100, 0},
    {"[Ljava.lang.Object;", 72, 1150, 640},
    {"java.util.HashMap$Node", 32, 1230, 410},
    {"java.util.concurrent.ConcurrentHashMap$Node", 32, 1560, 90},
    {"[I", 416, 110, 260},
};

struct type_table {
    const char *names[MAX_TYPES];
    size_t count;
};

/* Starts out with the types that the heap already has, so that no name is defined twice. */
static gclog_status find_type(struct program *program, struct type_table *table, const char *name,
                              int *type, gclog_error *error)
{
    for (*type = 0; *type < (int)table->count; ++*type)
        if (strcmp(table->names[*type], name) == 0)
            return GCLOG_OK;
    if (table->count == MAX_TYPES)
        return FAIL(error, GCLOG_ELIMIT, "a workload has at most %d types", MAX_TYPES);
    table->names[table->count++] = name;
    if (name[0] == '[' || has_prefix(name, "NATIVE_ARRAY[")) {
        bool references = name[1] == 'L' || name[1] == '[';
        *type = gclog_heap_define_array(program->heap, name,
                                        references ? GCLOG_FIELD_REFERENCE : GCLOG_FIELD_BYTE);
    } else {
        *type = gclog_heap_define_class(program->heap, name, NULL, 0);
    }
    return *type < 0 ? FAIL_NO_MEMORY(error) : GCLOG_OK;
}

static bool is_jvm(const struct program *program)
{
    return simulated_collector(gclog_heap_resolved_config(program->heap)->collector)->heap->is_jvm;
}

static const char *default_type(const struct program *program)
{
    return is_jvm(program) ? "[B" : "NATIVE_ARRAY[CHARACTER]";
}

static gclog_status boot(struct program *program, struct type_table *types, gclog_error *error)
{
    gclog_heap_run(program->heap, boot_ns);
    for (size_t i = 0; i < COUNT_OF(boot_objects); i++) {
        int type;
        TRY(find_type(program, types, boot_objects[i].type, &type, error));
        gclog_heap_allocate_garbage(program->heap, type, boot_objects[i].size,
                                    boot_objects[i].dropped);
        program_keep(program, type, boot_objects[i].size, boot_objects[i].kept);
    }
    if (!gclog_heap_load_classes(program->heap, program->workload->metaspace_bytes))
        program->dead = true;
    return GCLOG_OK;
}

static void build_live_set(struct program *program, int type)
{
    const gclog_workload *workload = program->workload;
    int64_t size =
        workload->live_object_bytes ? workload->live_object_bytes : DEFAULT_LIVE_OBJECT_BYTES;
    int64_t left = workload->live_bytes / size;
    int64_t per_step =
        min_i64(left, gclog_heap_resolved_config(program->heap)->heap_max_bytes / size) /
            LIVE_SET_STEPS +
        1;
    for (; left > 0 && !program->dead; left -= per_step) {
        int64_t count = min_i64(left, per_step);
        gclog_heap_run(program->heap, llround((double)(count * size) / live_set_bytes_per_ns));
        program_keep(program, type, size, count);
    }
}

static void add_flow(struct program *program, const gclog_stream *stream, int type,
                     int64_t min_size, int64_t max_size, bool one_by_one)
{
    /* Its share of the stream's bytes: of the objects, times their relative size. */
    double share = (double)(max_size - min_size + 1) /
                   (double)(stream->max_size - stream->min_size + 1) *
                   (double)(min_size + max_size) / (double)(stream->min_size + stream->max_size);
    struct allocation_flow flow = {
        .stream = stream,
        .type = type,
        .min_size = min_size,
        .max_size = max_size,
        .bytes_per_ns = share * stream_bytes_per_ns(stream),
        .one_by_one = one_by_one,
        .life_ns = stream->life_ns >= LONGEST_RUN_NS ? GCLOG_FOREVER : stream->life_ns,
        .from_ns = max_i64(stream->from_ns, program->now_ns),
        .until_ns = stream->until_ns ? stream->until_ns : LONGEST_RUN_NS,
    };
    if (min_size > max_size || flow.bytes_per_ns <= 0)
        return;
    flow.cached = stream_is_cache(stream);
    if (flow.cached)
        flow.cache = cache_for(program->heap, stream, share);
    if (flow.life_ns == 0 && !one_by_one && stream->every_ns == 0) {
        int64_t in_use = min_i64(OBJECTS_IN_USE * (min_size + max_size) / 2, MOST_BYTES_IN_USE);
        flow.life_ns = llround(fmin((double)in_use / flow.bytes_per_ns, NS_PER_S));
    }
    flow.done_ns = (double)flow.from_ns;
    program->flows[program->flow_count++] = flow;
}

static int by_start(const void *left, const void *right)
{
    const struct allocation_flow *a = left, *b = right;
    if (a->from_ns != b->from_ns)
        return a->from_ns < b->from_ns ? -1 : 1;
    if (a->stream != b->stream)
        return a->stream < b->stream ? -1 : 1;
    return a->one_by_one - b->one_by_one;
}

static gclog_status add_flows(struct program *program, struct type_table *types, gclog_error *error)
{
    int64_t large = gclog_heap_look_ahead(program->heap).large_bytes;
    for (size_t i = 0; i < program->workload->stream_count; i++) {
        const gclog_stream *stream = &program->workload->streams[i];
        if (stream->soft && !is_jvm(program))
            return FAIL(error, GCLOG_ELIMIT, "only a JVM has soft references");
        int type;
        TRY(find_type(program, types, stream->type[0] ? stream->type : default_type(program), &type,
                      error));
        if (stream->min_size <= large)
            add_flow(program, stream, type, stream->min_size, min_i64(stream->max_size, large),
                     false);
        if (stream->max_size > large)
            add_flow(program, stream, type, max_i64(stream->min_size, large + 1), stream->max_size,
                     true);
    }
    qsort(program->flows, program->flow_count, sizeof *program->flows, by_start);
    return GCLOG_OK;
}

static gclog_status check_streams(const gclog_workload *workload, gclog_error *error)
{
    /* The totals count bytes in 63 bits. */
    static const double most_bytes = 0x1p62;
    if (workload->load_count > MAX_LOADS)
        return FAIL(error, GCLOG_ELIMIT, "a workload has at most %d loads", MAX_LOADS);
    double peak = 1, bytes = 0;
    for (size_t i = 0; i < workload->load_count; i++) {
        TRY(load_check(&workload->loads[i], error));
        peak *= load_peak(&workload->loads[i]);
    }
    for (size_t i = 0; i < workload->stream_count; i++) {
        const gclog_stream *stream = &workload->streams[i];
        TRY(stream_check(stream, error));
        double bytes_per_ns = stream_bytes_per_ns(stream) * (stream->ignores_load ? 1 : peak);
        if (!(bytes_per_ns * NS_PER_S <= (double)MAX_BYTES_PER_S))
            return FAIL(
                error, GCLOG_ELIMIT,
                "a stream allocates at most 64g a second, also with every load at its peak");
        int64_t until_ns = stream->until_ns ? stream->until_ns : workload->duration_ns;
        bytes += bytes_per_ns *
                 (double)max_i64(min_i64(until_ns, workload->duration_ns) - stream->from_ns, 0);
    }
    if (bytes > most_bytes)
        return FAIL(error, GCLOG_ELIMIT, "a workload allocates at most 4 EiB in all");
    return GCLOG_OK;
}

gclog_status gclog_workload_check(const gclog_workload *workload, gclog_error *error)
{
    if (workload->duration_ns <= 0 || workload->duration_ns > LONGEST_RUN_NS)
        return FAIL(error, GCLOG_EARGUMENT, "the duration must be above 0, and at most 3650d");
    if (workload->threads < 0 || workload->threads > GCLOG_MAX_THREADS)
        return FAIL(error, GCLOG_EARGUMENT, "a workload has at most %d threads", GCLOG_MAX_THREADS);
    if (workload->live_bytes < 0 || workload->live_object_bytes < 0 ||
        workload->metaspace_bytes < 0 || !(workload->metaspace_bytes_per_s >= 0) ||
        workload->system_gc_every_ns < 0)
        return FAIL(error, GCLOG_EARGUMENT, "a workload's sizes and times cannot be negative");
    if (workload->metaspace_bytes > MAX_BYTES_PER_S || workload->metaspace_bytes_per_s > GIB)
        return FAIL(error, GCLOG_ELIMIT,
                    "metaspace starts at 64g at most, and grows by 1g a second");
    if (workload->live_object_bytes % SIZE_UNIT != 0 ||
        workload->live_object_bytes > LARGEST_OBJECT)
        return FAIL(error, GCLOG_EARGUMENT, "a live object's size is a multiple of 8, up to 16g");
    return check_streams(workload, error);
}

gclog_status program_open(struct program *program, gclog_error *error)
{
    gclog_heap *heap = program->heap;
    const gclog_heap_config *config = gclog_heap_resolved_config(heap);
    size_t most_flows = 2 * program->workload->stream_count + 1;
    program->flows = calloc(most_flows, sizeof *program->flows);
    program->running = calloc(most_flows, sizeof(struct allocation_flow *));
    program->kept = (struct crowd_queue){.head = gclog_handle_new(heap)};
    if (!program->flows || !program->running || gclog_heap_status(heap) == GCLOG_ENOMEM)
        return FAIL_NO_MEMORY(error);
    program->random = ~config->seed;
    int64_t grains = GRAINS_PER_HEAP / (program->workload->coarse ? COARSENESS : 1);
    program->grain = config->heap_max_bytes / grains;
    program->cheap_crowds = grains / 2;

    struct type_table types = {0};
    const gclog_type_census *known = gclog_heap_census(heap, &types.count);
    if (types.count > MAX_TYPES)
        return FAIL(error, GCLOG_ELIMIT, "a workload has at most %d types", MAX_TYPES);
    for (size_t i = 0; i < types.count; i++)
        types.names[i] = known[i].name;
    if (is_jvm(program))
        TRY(boot(program, &types, error));
    int type;
    TRY(find_type(program, &types, default_type(program), &type, error));
    build_live_set(program, type);

    program->classes_since_ns = program->now_ns = gclog_heap_uptime_ns(heap);
    program->next_system_gc_ns = program->now_ns + program->workload->system_gc_every_ns;
    return add_flows(program, &types, error);
}

void program_close(struct program *program)
{
    for (size_t i = 0; i < program->flow_count; i++)
        free(program->flows[i].cache.segments);
    free(program->flows);
    free(program->running);
}
