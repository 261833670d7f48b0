/* Blank events, and the names of the codes in them. */
#include "base/event_copy.h"

#include "base/bounds.h"
#include "base/common.h"

#include <string.h>

#define U GCLOG_UNKNOWN
/* clang-format off */
#define UNKNOWN_POOL {U, U, U}
/* clang-format on */

/* The member of an event's union that its type uses, with everything unknown. */
struct blank_member {
    const void *bytes;
    size_t size;
};

#define BLANK(type, ...) &(const type){__VA_ARGS__}, sizeof(type)

static const struct blank_member blanks[] = {
    [GCLOG_EVENT_PAUSE] = {BLANK(gclog_pause, .kind = GCLOG_PAUSE_OTHER, .duration_ns = U,
                                 .heap = UNKNOWN_POOL, .young = UNKNOWN_POOL,
                                 .survivor = UNKNOWN_POOL, .old = UNKNOWN_POOL,
                                 .humongous = UNKNOWN_POOL, .metaspace = UNKNOWN_POOL, .user_ns = U,
                                 .sys_ns = U, .real_ns = U, .workers = U, .tenuring_threshold = U,
                                 .max_tenuring_threshold = U, .desired_survivor_bytes = U)},
    [GCLOG_EVENT_CYCLE] = {BLANK(gclog_cycle, .duration_ns = U, .heap = UNKNOWN_POOL,
                                 .heap_before_percent = U, .live_bytes = U, .allocated_bytes = U,
                                 .reclaimed_bytes = U, .promoted_bytes = U,
                                 .generation_after_bytes = U, .metaspace_bytes = U,
                                 .metaspace_committed_bytes = U, .tenuring_threshold = U)},
    [GCLOG_EVENT_CONCURRENT_PHASE] = {BLANK(gclog_concurrent_phase, .duration_ns = U,
                                            .heap = UNKNOWN_POOL)},
    [GCLOG_EVENT_SAFEPOINT] = {BLANK(gclog_safepoint, .reach_ns = U, .total_ns = U)},
    [GCLOG_EVENT_STALL] = {BLANK(gclog_stall, .duration_ns = U)},
    [GCLOG_EVENT_NOTICE] = {BLANK(gclog_notice, .bytes = U)},
    [GCLOG_EVENT_SAMPLE] = {BLANK(gclog_sample, .bytes = U)},
    [GCLOG_EVENT_CLASS_COUNT] = {BLANK(gclog_class_count, .rank = U, .instances = U, .bytes = U,
                                       .store_left = U, .freed_instances = U, .freed_bytes = U)},
    [GCLOG_EVENT_SETTING] = {BLANK(gclog_setting, 0)},
    [GCLOG_EVENT_UNRECOGNIZED] = {BLANK(gclog_setting, 0)},
    [GCLOG_EVENT_GAP] = {BLANK(gclog_setting, 0)},
};

void gclog_event_init(gclog_event *event, gclog_event_type type)
{
    event->type = type;
    event->file = NULL;
    event->line = event->gc_id = event->clock_ns = event->epoch_ms = event->utc_offset_s = U;
    if ((size_t)type < COUNT_OF(blanks))
        memcpy(&event->pause, blanks[type].bytes, blanks[type].size);
}

void event_copy(gclog_event *copy, const gclog_event *event)
{
    memcpy(copy, event, offsetof(gclog_event, pause) + blanks[event->type].size);
}

static void scale(int64_t *regions, int64_t region_bytes)
{
    if (!gclog_known(*regions) || !gclog_known(region_bytes) ||
        __builtin_mul_overflow(*regions, region_bytes, regions))
        *regions = U;
    *regions = bounded(*regions, LARGEST_SIZE);
}

void gclog_pause_regions_to_bytes(gclog_pause *pause, int64_t region_bytes)
{
    if (!(pause->flags & GCLOG_IN_REGIONS))
        return;
    gclog_pool *pools[] = {&pause->young, &pause->survivor, &pause->old, &pause->humongous};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        scale(&pools[i]->before, region_bytes);
        scale(&pools[i]->after, region_bytes);
        scale(&pools[i]->capacity, region_bytes);
    }
    pause->flags &= ~(unsigned)GCLOG_IN_REGIONS;
}

#define NAME_OF(code, names) ((size_t)(code) < COUNT_OF(names) ? (names)[code] : NULL)

const char *gclog_collector_name(gclog_collector collector)
{
    static const char *const names[] = {NULL,          "serial",    "parallel",     "cms",
                                        "g1",          "zgc",       "shenandoah",   "epsilon",
                                        "chunk",       "gencon",    "balanced",     "optthruput",
                                        "optavgpause", "metronome", "native-serial"};
    return NAME_OF(collector, names);
}

const char *gclog_clock_name(gclog_clock clock)
{
    static const char *const names[] = {NULL, "uptime", "wall", "monotonic"};
    return NAME_OF(clock, names);
}

const char *gclog_format_name(gclog_format format)
{
    static const char *const names[] = {"legacy", "unified", "openj9", "native-image"};
    return NAME_OF(format, names);
}

const char *gclog_pause_kind_name(gclog_pause_kind kind)
{
    static const char *const names[] = {"young",       "mixed",        "full",
                                        "degenerated", "initial-mark", "remark",
                                        "cleanup",     "relocate",     "other"};
    return NAME_OF(kind, names);
}

const char *gclog_notice_kind_name(gclog_notice_kind kind)
{
    static const char *const names[] = {"heap-oom",        "metaspace-oom",     "other-oom",
                                        "overhead-limit",  "allocation-failed", "gc-locker",
                                        "marking-aborted", "heap-dump",         "messages-dropped",
                                        "lines-missing",   "gc-requested"};
    return NAME_OF(kind, names);
}

const char *gclog_measure_name(gclog_measure measure)
{
    static const char *const names[] = {
        "heap-used",        "young-used",          "old-used",
        "metaspace-used",   "metaspace-committed", "humongous-request",
        "humongous-object", "immediate-garbage",   "collection-set-garbage",
        "heap-limit"};
    return NAME_OF(measure, names);
}

const char *gclog_histogram_kind_name(gclog_histogram_kind kind)
{
    static const char *const names[] = {"saved", "before-full", "after-full", "cumulative"};
    return NAME_OF(kind, names);
}
