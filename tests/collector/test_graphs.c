/*
 * Random object graphs on every collector. A model of the graph is kept outside the heap: whatever
 * it reaches must be in the heap unchanged, and after a full collection nothing else may be.
 */
#include "support/support.h"

#include "base/common.h"
#include "simulator/heap/random.h"

#include <gclog/collector.h>

#include <stdlib.h>
#include <string.h>

enum {
    ROOTS = 24,
    MAX_LINKS = 3,
    MAX_NODES = 6000,
    NONE = -1,
    GARBAGE_BYTES = 4000,
    SMALL_ARRAY = 2000,
    LARGE_ARRAY = 700000
};

enum shape {
    INSTANCE,
    REFERENCE_ARRAY,
    LONG_ARRAY,
    CROWD,
    SHAPE_COUNT
};

/* An instance has its links in fields 0 to 2, and then its mark. */
static const gclog_field_kind instance_fields[] = {GCLOG_FIELD_REFERENCE, GCLOG_FIELD_REFERENCE,
                                                   GCLOG_FIELD_REFERENCE, GCLOG_FIELD_LONG};
static const size_t link_count[SHAPE_COUNT] = {MAX_LINKS, MAX_LINKS, 0, 1};

struct node {
    enum shape shape;
    uint32_t length;
    uint32_t hash;
    bool locked;
    int64_t bytes;
    int links[MAX_LINKS];
    int visit;
    const gclog_object *found;
};

struct world {
    gclog_heap *heap;
    uint64_t random;
    int types[SHAPE_COUNT];
    int handles[ROOTS];
    int roots[ROOTS];
    struct node nodes[MAX_NODES];
    int node_count;
    int visit;
    unsigned seen_flags;
    unsigned seen_kinds;
};

static int draw(struct world *world, int count)
{
    return (int)random_between(&world->random, 0, count - 1);
}

static bool verify_after_pause(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct world *world = context;
    gclog_error error;
    if (event->type != GCLOG_HEAP_COLLECTED)
        return true;
    world->seen_flags |= event->collection->flags;
    world->seen_kinds |= 1U << event->collection->kind;
    if (gclog_heap_verify(heap, &error) != GCLOG_OK)
        fail_msg("after collection %d: %s", (int)event->gc_id, error.message);
    return true;
}

/* Where a node keeps its own number, which a reference array cannot. */
static size_t mark_field(const struct node *node)
{
    return node->shape == INSTANCE ? MAX_LINKS
           : node->shape == CROWD  ? GCLOG_CROWD_NOTE
                                   : node->length - 1;
}

/* Returns the bytes of the nodes that it is the first to visit. */
static int64_t compare(struct world *world, int id, gclog_object *object)
{
    assert_true((id == NONE) == (object == NULL));
    if (id == NONE)
        return 0;
    struct node *node = &world->nodes[id];
    if (node->visit == world->visit) {
        assert_ptr_equal(node->found, object);
        return 0;
    }
    node->visit = world->visit;
    node->found = object;
    gclog_object_info info = gclog_object_describe(object);
    assert_int_equal(info.type, world->types[node->shape]);
    assert_int_equal(info.length, node->length);
    assert_int_equal(info.locked, node->locked);
    assert_int_equal(gclog_object_hash(world->heap, object), node->hash);
    if (node->shape != REFERENCE_ARRAY)
        assert_int_equal(gclog_object_get(world->heap, object, mark_field(node)), id);
    int64_t bytes = node->bytes;
    for (size_t i = 0; i < link_count[node->shape]; i++)
        bytes += compare(world, node->links[i], gclog_object_load(world->heap, object, i));
    return bytes;
}

static void compare_all(struct world *world, bool nothing_else)
{
    int64_t reachable = 0, live = 0, present = 0;
    world->visit++;
    for (int i = 0; i < ROOTS; i++)
        reachable +=
            compare(world, world->roots[i], gclog_handle_get(world->heap, world->handles[i]));
    size_t count;
    const gclog_type_census *rows = gclog_heap_census(world->heap, &count);
    for (size_t i = 0; i < count; i++) {
        live += rows[i].live.bytes;
        present += rows[i].created.bytes - rows[i].freed.bytes;
    }
    assert_int_equal(live, reachable);
    if (nothing_else)
        assert_int_equal(present, reachable);
}

static void set_root(struct world *world, int root, int id, gclog_object *object)
{
    world->roots[root] = id;
    gclog_handle_set(world->heap, world->handles[root], object);
}

/* In one to three parts, which the collector may divide and join as it likes. */
static gclog_object *allocate_crowd(struct world *world, struct node *node)
{
    int64_t size = 24 + 8 * draw(world, 40);
    int handle = gclog_handle_new(world->heap);
    gclog_object *crowd = NULL;
    for (int parts = 1 + draw(world, 3); parts > 0; parts--) {
        int64_t count = 1 + draw(world, 1500);
        crowd = gclog_heap_allocate_crowd(world->heap, world->types[CROWD], size, &count);
        if (!crowd)
            break;
        gclog_crowd_absorb(world->heap, crowd, gclog_handle_get(world->heap, handle));
        gclog_handle_set(world->heap, handle, crowd);
        node->bytes += count * size;
    }
    gclog_handle_free(world->heap, handle);
    return crowd;
}

static gclog_object *allocate(struct world *world, struct node *node)
{
    if (node->shape == CROWD)
        return allocate_crowd(world, node);
    int64_t bytes = draw(world, 16) ? draw(world, SMALL_ARRAY) : draw(world, LARGE_ARRAY);
    if (node->shape != INSTANCE)
        node->length = (uint32_t)(MAX_LINKS + bytes / (node->shape == LONG_ARRAY ? 4 : 64));
    gclog_object *object =
        gclog_heap_allocate(world->heap, world->types[node->shape], node->length);
    node->bytes = object ? gclog_object_describe(object).size : 0;
    return object;
}

/* The new node takes a root's place, and mostly keeps what was there. */
static void add_node(struct world *world)
{
    int id = world->node_count, root = draw(world, ROOTS);
    struct node *node = &world->nodes[id];
    *node =
        (struct node){.shape = (enum shape)draw(world, SHAPE_COUNT), .links = {NONE, NONE, NONE}};
    gclog_heap_switch_thread(world->heap, (size_t)draw(world, 3));
    gclog_object *object = allocate(world, node);
    if (!object) {
        compare_all(world, node->shape != CROWD); /* Its first parts have just died. */
        for (int i = 0; i < ROOTS * 3 / 4; i++)
            set_root(world, draw(world, ROOTS), NONE, NULL);
        return;
    }
    world->node_count++;
    node->hash = gclog_object_hash(world->heap, object);
    node->locked = draw(world, 8) == 0;
    gclog_object_set_locked(object, node->locked);
    if (node->shape != REFERENCE_ARRAY)
        gclog_object_set(world->heap, object, mark_field(node), (uint64_t)id);
    for (size_t i = 0; i < link_count[node->shape]; i++) {
        int source = i == 0 ? root : draw(world, ROOTS);
        node->links[i] = world->roots[source];
        gclog_object_store(world->heap, object, i,
                           gclog_handle_get(world->heap, world->handles[source]));
    }
    set_root(world, root, id, object);
}

/* A random walk from a root. */
static int wander(struct world *world, gclog_object **object)
{
    int root = draw(world, ROOTS), id = world->roots[root];
    *object = gclog_handle_get(world->heap, world->handles[root]);
    for (int steps = draw(world, 12); steps > 0 && id != NONE; steps--) {
        const struct node *node = &world->nodes[id];
        size_t link = (size_t)draw(world, MAX_LINKS);
        if (link < link_count[node->shape] && node->links[link] != NONE) {
            id = node->links[link];
            *object = gclog_object_load(world->heap, *object, link);
        }
    }
    return id;
}

/* Makes cycles, and references from old objects to young ones. */
static void relink(struct world *world)
{
    gclog_object *source, *target;
    int from = wander(world, &source), to = wander(world, &target);
    size_t link = (size_t)draw(world, MAX_LINKS);
    if (from == NONE || link >= link_count[world->nodes[from].shape])
        return;
    world->nodes[from].links[link] = to;
    gclog_object_store(world->heap, source, link, target);
}

static void act(struct world *world)
{
    int choice = draw(world, 1000);
    if (choice < 450) {
        add_node(world);
    } else if (choice < 750) {
        relink(world);
    } else if (choice < 850) {
        gclog_heap_allocate_garbage(world->heap, world->types[CROWD], GARBAGE_BYTES,
                                    draw(world, 128));
    } else if (choice < 970) {
        gclog_heap_run(world->heap, draw(world, 1500000));
    } else if (choice < 999) {
        compare_all(world, false);
    } else {
        gclog_heap_system_gc(world->heap);
        compare_all(world, true);
    }
}

struct coverage {
    unsigned flags;
    unsigned kinds;
    bool exhausted;
};

static void run_world(struct coverage *coverage, gclog_collector collector, uint64_t seed,
                      bool stress)
{
    static const int64_t jdks[] = {8, 11, 17, 21, 25};
    gclog_heap_config config;
    int64_t jdk = jdks[seed % COUNT_OF(jdks)];
    gclog_heap_config_init(&config, collector == GCLOG_ZGC && jdk < 21 ? 25 : jdk);
    config.generational = true;
    config.collector = collector;
    config.seed = seed;
    config.stress = stress;
    config.archived_objects = false;
    config.heap_initial_bytes = 4 * MIB;
    config.heap_max_bytes = (seed % 2 ? 10 : 24) * MIB;
    config.heap_waste_percent = 1;
    config.max_tenuring_threshold = (int64_t)(seed % 4);

    struct world *world = calloc(1, sizeof *world);
    assert_non_null(world);
    world->random = seed;
    assert_int_equal(gclog_heap_new(&world->heap, &config, verify_after_pause, world, NULL), 0);
    gclog_heap *heap = world->heap;
    world->types[INSTANCE] =
        gclog_heap_define_class(heap, "Node", instance_fields, COUNT_OF(instance_fields));
    world->types[REFERENCE_ARRAY] = gclog_heap_define_array(heap, "[LNode;", GCLOG_FIELD_REFERENCE);
    world->types[LONG_ARRAY] = gclog_heap_define_array(heap, "[J", GCLOG_FIELD_LONG);
    world->types[CROWD] = gclog_heap_define_class(heap, "Crowd", NULL, 0);
    for (int i = 0; i < ROOTS; i++) {
        world->handles[i] = gclog_handle_new(heap);
        world->roots[i] = NONE;
    }

    for (int i = 0; i < (stress ? 400 : 3000); i++)
        act(world);
    gclog_heap_system_gc(heap);
    compare_all(world, true);
    assert_int_equal(gclog_heap_status(heap), GCLOG_OK);
    coverage->flags |= world->seen_flags;
    coverage->kinds |= world->seen_kinds;
    coverage->exhausted |= gclog_heap_running_totals(heap)->exhausted == GCLOG_MEMORY_HEAP;
    gclog_heap_free(heap);
    free(world);
}

/* GCLOG_TEST_SEEDS=1000 makes a longer search. */
static struct coverage run_worlds(gclog_collector collector)
{
    const char *asked = getenv("GCLOG_TEST_SEEDS");
    uint64_t seeds = asked ? strtoull(asked, NULL, 10) : 6;
    struct coverage coverage = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        run_world(&coverage, collector, seed, false);
        run_world(&coverage, collector, seed, true);
    }
    assert_true(coverage.exhausted);
    return coverage;
}

static void serial_keeps_exactly_what_is_reachable(void **state)
{
    struct coverage coverage = run_worlds(GCLOG_SERIAL);
    assert_true(coverage.flags & GCLOG_PROMOTION_FAILED);
    assert_true(coverage.flags & GCLOG_LAST_RESORT);
}

static void parallel_keeps_exactly_what_is_reachable(void **state)
{
    struct coverage coverage = run_worlds(GCLOG_PARALLEL);
    assert_true(coverage.flags & GCLOG_PROMOTION_FAILED);
    assert_true(coverage.flags & GCLOG_LAST_RESORT);
}

static void g1_keeps_exactly_what_is_reachable(void **state)
{
    struct coverage coverage = run_worlds(GCLOG_G1);
    assert_true(coverage.flags & GCLOG_EVACUATION_FAILED);
    assert_true(coverage.flags & GCLOG_LAST_RESORT);
    assert_true(coverage.kinds & 1U << GCLOG_PAUSE_REMARK);
    assert_true(coverage.kinds & 1U << GCLOG_PAUSE_MIXED);
}

static void zgc_keeps_exactly_what_is_reachable(void **state)
{
    struct coverage coverage = run_worlds(GCLOG_ZGC);
    assert_true(coverage.flags & GCLOG_YOUNG_GENERATION);
    assert_true(coverage.flags & GCLOG_OLD_GENERATION);
}

static void the_chunk_collector_keeps_exactly_what_is_reachable(void **state)
{
    assert_int_equal(run_worlds(GCLOG_CHUNK).kinds, 1U << GCLOG_PAUSE_FULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serial_keeps_exactly_what_is_reachable),
        cmocka_unit_test(parallel_keeps_exactly_what_is_reachable),
        cmocka_unit_test(g1_keeps_exactly_what_is_reachable),
        cmocka_unit_test(zgc_keeps_exactly_what_is_reachable),
        cmocka_unit_test(the_chunk_collector_keeps_exactly_what_is_reachable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
