/* The property tests rely on the verifier, so it must notice a heap that is damaged. */
#include "support/support.h"

#include "simulator/heap/heap.h"

#include <string.h>

static void assert_broken(gclog_heap *heap, const char *message)
{
    gclog_error error;
    assert_int_equal(gclog_heap_verify(heap, &error), GCLOG_EFORMAT);
    assert_contains(error.message, message);
}

static void each_kind_of_damage_is_named(void **state)
{
    gclog_heap *heap;
    gclog_heap_config config;
    gclog_heap_config_init(&config, 21);
    assert_int_equal(gclog_heap_new(&heap, &config, NULL, NULL, NULL), GCLOG_OK);
    int type = gclog_heap_define_array(heap, "[Ljava.lang.Object;", GCLOG_FIELD_REFERENCE);
    int handle = gclog_handle_new(heap);
    gclog_handle_set(heap, handle, gclog_heap_allocate(heap, type, 1));
    gclog_heap_system_gc(heap);
    gclog_object *young = gclog_heap_allocate(heap, type, 1);
    gclog_object *neighbour = gclog_heap_allocate(heap, type, 1);
    gclog_object *old = gclog_handle_get(heap, handle), outside = {0};

    old->references[0] = young;
    assert_broken(heap, "not remembered");
    old->references[0] = &outside;
    assert_broken(heap, "freed object");
    gclog_object_store(heap, old, 0, young);
    assert_int_equal(gclog_heap_verify(heap, NULL), GCLOG_OK);

    neighbour->address -= OBJECT_ALIGNMENT;
    assert_broken(heap, "overlap");
    neighbour->address += OBJECT_ALIGNMENT;
    old->space->used += OBJECT_ALIGNMENT;
    assert_broken(heap, "add up");
    gclog_heap_free(heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
