/* CMS: a copying young generation, and an old one that is swept while the application runs. */
#include "base/common.h"
#include "jvm/advice.h"
#include "jvm/measure.h"

#include <string.h>

struct cms_memo {
    int64_t sweeps_logged; /* Then it is the sweep, not the remark, after which garbage is gone. */
};
ASSERT_FITS_MEMO(struct cms_memo);

/* A sweep shrinks the old generation between pauses, which would hide allocation. */
static void measure_allocation_by_generation(struct interpreter *interpreter,
                                             struct collection *collection)
{
    const struct occupancy *last = &interpreter->memory.last, *now = &collection->before;
    int64_t bytes = heap_growth(interpreter, collection);
    if (gclog_known(now->young) && gclog_known(last->young))
        bytes = max_i64(now->young - last->young, 0) + max_i64(now->old - last->old, 0);
    else
        collection->allocation_estimated = true;
    measure_allocation(interpreter, bytes, collection);
}

static void read_pause(struct interpreter *interpreter, const gclog_pause *pause,
                       struct collection *collection)
{
    measure_live(interpreter, pause, collection);
    collection->ends_marking &= !MEMO_OF(interpreter, struct cms_memo)->sweeps_logged;
    /* Its marking pauses free nothing, and have no generations to measure allocation by. */
    if (collection->scope == SCOPE_OLD)
        return;
    measure_generations(pause, collection);
    if (collection->has_sizes)
        measure_allocation_by_generation(interpreter, collection);
    measure_promotion(interpreter, pause, collection);
}

static bool read_sweep(struct interpreter *interpreter, const gclog_event *event,
                       struct collection *collection)
{
    if (event->type != GCLOG_EVENT_CONCURRENT_PHASE ||
        (strcmp(event->concurrent_phase.name, "Concurrent Sweep") != 0 &&
         strcmp(event->concurrent_phase.name, "CMS-concurrent-sweep") != 0))
        return false;
    MEMO_OF(interpreter, struct cms_memo)->sweeps_logged = true;
    collection->scope = SCOPE_OLD;
    collection->ends_marking = true;
    return true;
}

static const struct advice_row advice[] = {
    {ADVICE_HEADROOM, "A lower -XX:CMSInitiatingOccupancyFraction, with "
                      "-XX:+UseCMSInitiatingOccupancyOnly, starts a cycle sooner."},
    {ADVICE_SHORTER_REMARK,
     "A remark scans the young generation; -XX:+CMSScavengeBeforeRemark empties it first."},
    {ADVICE_FEWER_ROOTS,
     "An initial mark scans the young generation; -XX:+CMSParallelInitialMarkEnabled shares that "
     "among the workers.",
     .until_jdk = 7},
    {ADVICE_FEWER_ROOTS,
     "An initial mark scans the young generation, so it is short only just after a young "
     "collection. A higher -XX:CMSWaitDuration waits longer for one."},
    {ADVICE_FEWER_REFERENCES, PARALLEL_REFERENCES},
    {ADVICE_CONCURRENT_EXPLICIT, EXPLICIT_GC_CAN_BE_CONCURRENT},
    {ADVICE_END},
};

const struct collector_traits cms_traits = {
    .name = "CMS",
    .read_pause = read_pause,
    .read_other = read_sweep,
    .advice = advice,
    .avoids_full_collections = true,
    .fixed_generations = true,
    .old_fragments = true,
    .full_share = {0.94, SHARE_WITHOUT_A_SURVIVOR, 1.0},
    .always_logs_pauses = true,
};
