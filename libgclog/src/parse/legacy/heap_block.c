/* The description of the heap that PrintHeapAtGC puts around a pause, and the JVM at its exit. */
#include "parse/legacy/legacy.h"

#include <ctype.h>
#include <stdlib.h>

enum heap_area {
    AREA_HEAP,
    AREA_YOUNG,
    AREA_OLD,
    AREA_PERM,
    AREA_METASPACE,
    AREA_SURVIVOR,
    AREA_REGIONS,
    AREA_NOT_KEPT
};

static const struct area_name {
    struct literal text;
    enum heap_area area;
    gclog_collector collector;
} area_names[] = {
    {LITERAL("garbage-first heap "), AREA_HEAP, GCLOG_G1},
    {LITERAL("region size "), AREA_REGIONS, GCLOG_G1},
    {LITERAL("PSYoungGen "), AREA_YOUNG, GCLOG_PARALLEL},
    {LITERAL("def new generation "), AREA_YOUNG, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("par new generation "), AREA_YOUNG, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("ParOldGen "), AREA_OLD, GCLOG_PARALLEL},
    {LITERAL("PSOldGen "), AREA_OLD, GCLOG_PARALLEL},
    {LITERAL("tenured generation "), AREA_OLD, GCLOG_SERIAL},
    {LITERAL("concurrent mark-sweep generation "), AREA_OLD, GCLOG_CMS},
    {LITERAL("PSPermGen "), AREA_PERM, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("compacting perm gen "), AREA_PERM, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("concurrent-mark-sweep perm gen "), AREA_PERM, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("Metaspace "), AREA_METASPACE, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("from space "), AREA_SURVIVOR, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("Shenandoah Heap"), AREA_NOT_KEPT, GCLOG_SHENANDOAH},
    {LITERAL("eden space "), AREA_NOT_KEPT, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("to   space "), AREA_NOT_KEPT, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("the space "), AREA_NOT_KEPT, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("object space "), AREA_NOT_KEPT, GCLOG_COLLECTOR_UNKNOWN},
    {LITERAL("class space "), AREA_NOT_KEPT, GCLOG_COLLECTOR_UNKNOWN},
};

void heap_block_open(struct legacy *legacy, enum block_kind kind)
{
    static const struct usage unknown = {GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    legacy->block = kind;
    struct heap_block *block = kind == BLOCK_BEFORE ? &legacy->before : &legacy->after;
    *block = (struct heap_block){unknown, unknown, unknown, unknown, unknown};
    /* A collection that the GC locker puts off has both blocks, and nothing between them. */
    legacy->has_after = kind == BLOCK_AFTER && legacy->pause.stage != PAUSE_NONE;
    legacy->has_before = kind == BLOCK_BEFORE || (legacy->has_before && legacy->has_after);
}

static struct usage read_total_and_used(struct text text)
{
    int64_t capacity = size_after(&text, "total");
    return (struct usage){size_after(&text, "used"), capacity};
}

/* "1088K, 42% used [bottom, top, end)": the addresses are exact, where the share is not. */
static struct usage read_space(struct text text)
{
    struct usage usage = {GCLOG_UNKNOWN, take_size(&text)};
    struct text top = text;
    if (!skip_past(&text, "[0x") || !isxdigit((unsigned char)*text.at))
        return usage;
    top.at = text.at;
    if (!skip_past(&top, "0x") || !isxdigit((unsigned char)*top.at) || !contains(top, ","))
        return usage;
    uint64_t used = strtoull(top.at, NULL, 16) - strtoull(text.at, NULL, 16);
    if (gclog_known(usage.capacity) && used <= (uint64_t)usage.capacity)
        usage.used = (int64_t)used;
    return usage;
}

/* "1024K, 7 young (7168K), 1 survivors (1024K)" */
static void read_regions(gclog_jvm *jvm, struct heap_block *block, struct text text)
{
    int64_t region_bytes = take_size(&text);
    if (region_bytes > 0 && *text.at == ',')
        jvm->region_bytes = region_bytes;
    block->young.used = size_after(&text, "young (");
    block->survivor.used = size_after(&text, "survivors (");
}

static void read_area(gclog_jvm *jvm, struct heap_block *block, enum heap_area area,
                      struct text text)
{
    switch (area) {
    case AREA_HEAP:
        block->heap = read_total_and_used(text);
        break;
    case AREA_YOUNG:
        block->young = read_total_and_used(text);
        break;
    case AREA_OLD:
        block->old = read_total_and_used(text);
        block->heap.used = known_sum(block->young.used, block->old.used);
        block->heap.capacity = known_sum(block->young.capacity, block->old.capacity);
        break;
    case AREA_PERM:
        block->metaspace = read_total_and_used(text);
        break;
    case AREA_METASPACE:
        block->metaspace.used = size_after(&text, "used");
        block->metaspace.capacity = size_after(&text, "committed");
        jvm->jdk = known_or(jvm->jdk, FIRST_JDK_WITH_METASPACE);
        break;
    case AREA_SURVIVOR:
        block->survivor = read_space(text);
        break;
    case AREA_REGIONS:
        read_regions(jvm, block, text);
        break;
    case AREA_NOT_KEPT:
        break;
    }
}

static void raise_exit_samples(struct legacy *legacy, enum heap_area area)
{
    static const struct legacy_moment unstamped = {GCLOG_UNKNOWN, GCLOG_UNKNOWN, GCLOG_UNKNOWN,
                                                   GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    const struct heap_block *block = &legacy->after;
    legacy->context->jvm.exited = true;
    if (area == AREA_HEAP || area == AREA_OLD)
        legacy_raise_sample(legacy, &unstamped, GCLOG_HEAP_USED, block->heap.used);
    if (area == AREA_PERM || area == AREA_METASPACE) {
        legacy_raise_sample(legacy, &unstamped, GCLOG_METASPACE_USED, block->metaspace.used);
        legacy_raise_sample(legacy, &unstamped, GCLOG_METASPACE_COMMITTED,
                            block->metaspace.capacity);
    }
}

bool heap_block_read(struct legacy *legacy, struct text text)
{
    if (legacy->block == BLOCK_NONE)
        return false;
    for (const struct area_name *name = area_names; name < area_names + COUNT_OF(area_names);
         name++) {
        if (!starts_with_literal(text, name->text))
            continue;
        gclog_jvm *jvm = &legacy->context->jvm;
        text.at += name->text.length;
        read_area(jvm, legacy->block == BLOCK_BEFORE ? &legacy->before : &legacy->after, name->area,
                  text);
        if (name->collector != GCLOG_COLLECTOR_UNKNOWN)
            jvm->collector = name->collector;
        if (legacy->block == BLOCK_EXIT)
            raise_exit_samples(legacy, name->area);
        return true;
    }
    return false;
}

static void fill_pool(const struct legacy *legacy, gclog_pool *pool, struct usage before,
                      struct usage after)
{
    if (legacy->has_before)
        pool->before = known_or(pool->before, before.used);
    if (legacy->has_after) {
        pool->after = known_or(pool->after, after.used);
        pool->capacity = known_or(pool->capacity, after.capacity);
    }
}

void heap_block_fill(const struct legacy *legacy, gclog_pause *pause)
{
    const struct heap_block *before = &legacy->before, *after = &legacy->after;
    fill_pool(legacy, &pause->heap, before->heap, after->heap);
    fill_pool(legacy, &pause->young, before->young, after->young);
    fill_pool(legacy, &pause->survivor, before->survivor, after->survivor);
    fill_pool(legacy, &pause->old, before->old, after->old);
    fill_pool(legacy, &pause->metaspace, before->metaspace, after->metaspace);
}
