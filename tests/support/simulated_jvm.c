#include "support/simulated_jvm.h"

#include <stdio.h>
#include <string.h>

static bool note_pause(void *context, gclog_heap *heap, const gclog_heap_event *event)
{
    struct jvm *jvm = context;
    if (event->type == GCLOG_HEAP_COLLECTED)
        jvm->pauses[jvm->pause_count++ % MAX_PAUSES] = *event->collection;
    return true;
}

gclog_status configure(gclog_heap_config *config, int64_t jdk, const char *flags,
                       gclog_error *error)
{
    char copy[256], *rest = copy;
    bool modelled;
    snprintf(copy, sizeof copy, "%s", flags);
    gclog_heap_config_init(config, jdk);
    for (const char *flag; (flag = strsep(&rest, " "));)
        TRY(gclog_heap_config_apply(config, flag, &modelled, error));
    return gclog_heap_config_resolve(config, error);
}

void launch(struct jvm *jvm, int64_t jdk, const char *flags)
{
    gclog_heap_config config;
    assert_int_equal(configure(&config, jdk, flags, NULL), GCLOG_OK);
    launch_with(jvm, config);
}

void launch_with(struct jvm *jvm, gclog_heap_config config)
{
    config.archived_objects = false;
    jvm->pause_count = 0;
    assert_int_equal(gclog_heap_new(&jvm->heap, &config, note_pause, jvm, NULL), GCLOG_OK);
    jvm->bytes = gclog_heap_define_array(jvm->heap, "[B", GCLOG_FIELD_BYTE);
}

void quit(struct jvm *jvm)
{
    assert_int_equal(gclog_heap_verify(jvm->heap, NULL), GCLOG_OK);
    gclog_heap_free(jvm->heap);
}

int keep(struct jvm *jvm, int64_t size)
{
    int64_t count = 1;
    gclog_object *object = gclog_heap_allocate_crowd(jvm->heap, jvm->bytes, size, &count);
    int handle = object ? gclog_handle_new(jvm->heap) : -1;
    if (object)
        gclog_handle_set(jvm->heap, handle, object);
    return handle;
}

const gclog_collection *from_last(const struct jvm *jvm, size_t back)
{
    return &jvm->pauses[(jvm->pause_count - 1 - back) % MAX_PAUSES];
}

const gclog_collection *churn_until_pause(struct jvm *jvm)
{
    for (size_t before = jvm->pause_count; jvm->pause_count == before;)
        gclog_heap_allocate_garbage(jvm->heap, jvm->bytes, KIB, 64);
    return from_last(jvm, 0);
}
