/* What each collection says about the sizes of the spaces, survival by age and pause costs. */
#include "base/common.h"
#include "base/jvm.h"
#include "whatif/fit/collector_fit.h"

#include <math.h>

/* Of user and system time together. */
#define CPU_TIME_ROUNDING_NS (20 * NS_PER_MS)

enum {
    FEWEST_TO_TRIM = 5
};

void trimmed_add(struct trimmed_mean *trimmed, double value)
{
    trimmed->count++;
    trimmed->sum += value;
    trimmed->largest[1] = fmax(trimmed->largest[1], fmin(trimmed->largest[0], value));
    trimmed->largest[0] = fmax(trimmed->largest[0], value);
}

double trimmed_mean(const struct trimmed_mean *trimmed)
{
    if (trimmed->count < FEWEST_TO_TRIM)
        return trimmed->sum / fmax(trimmed->count, 1);
    return (trimmed->sum - trimmed->largest[0] - trimmed->largest[1]) / (trimmed->count - 2);
}

void cost_sums_add(struct cost_sums *sums, int64_t bytes, int64_t ns)
{
    sums->count++;
    sums->bytes += (double)bytes;
    sums->ns += (double)ns;
    sums->bytes_squared += (double)bytes * (double)bytes;
    sums->bytes_ns += (double)bytes * (double)ns;
    sums->ns_squared += (double)ns * (double)ns;
}

static void note_young_capacity(struct heap_geometry *geometry, int64_t young, int64_t heap)
{
    if (young > geometry->largest_young) {
        geometry->largest_young = young;
        geometry->at_largest_young = 0;
    }
    if (young == geometry->largest_young) {
        geometry->at_largest_young++;
        geometry->capacity_at_largest_young = heap;
    }
}

static void note_geometry(struct heap_geometry *geometry, const gclog_pause *pause)
{
    int64_t capacity = max_i64(pause->heap.capacity, 0);
    if (geometry->first_capacity == 0)
        geometry->first_capacity = capacity;
    geometry->largest_capacity = max_i64(geometry->largest_capacity, capacity);
    if (pause->young.capacity > 0)
        geometry->largest_old = max_i64(geometry->largest_old, capacity - pause->young.capacity);
    if (pause->young.capacity > 0 && pause->kind == GCLOG_PAUSE_YOUNG)
        note_young_capacity(geometry, pause->young.capacity, capacity);
}

static void note_metaspace(struct heap_geometry *geometry, const struct collection *collection)
{
    int64_t used = collection->metaspace_bytes;
    int64_t committed = known_or(collection->metaspace_committed_bytes, used);
    if (used > 0 && committed >= geometry->metaspace_committed) {
        geometry->metaspace_used = used;
        geometry->metaspace_committed = committed;
    }
}

/* What a program builds as it starts is in the survivor space for up to so many collections. */
static bool has_settled(const struct survey *survey)
{
    int64_t start_up = min_i64(GCLOG_MAX_AGE + 1, 2 * survey->expected_young_count / 3);
    return !survey->from_launch || survey->young.count > start_up;
}

static void note_survival(struct survey *survey, const gclog_pause *pause,
                          const struct collection *collection, struct collection_interval lapse)
{
    struct young_survey *young = &survey->young;
    trimmed_add(&young->interval_s, lapse.seconds);
    trimmed_add(&young->eden, lapse.allocated);
    if (gclog_known(pause->tenuring_threshold))
        trimmed_add(&young->thresholds, (double)pause->tenuring_threshold);
    if (gclog_known(pause->young.after))
        trimmed_add(&young->survivors, (double)pause->young.after);
    /* A collector that sizes its survivor spaces as it goes makes them as large as it desires. */
    int64_t capacity = known_or(collection->survivor_capacity_bytes, pause->desired_survivor_bytes);
    if (capacity > 0)
        trimmed_add(&young->survivor_capacity, (double)capacity);
    if (capacity > 0 && pause->young.capacity > capacity)
        trimmed_add(&young->survivor_share, (double)capacity / (double)pause->young.capacity);
    if (pause->age_count == 0)
        return;
    int64_t threshold =
        survey->collector->logs_used_threshold ? pause->tenuring_threshold : young->threshold;
    for (size_t i = 0; i < GCLOG_MAX_AGE && (i < pause->age_count || (int64_t)i < threshold); i++)
        trimmed_add(&young->ages[i],
                    i < pause->age_count ? (double)known_or(pause->age_bytes[i], 0) : 0);
}

static void note_usual_sizes(struct heap_geometry *geometry, const gclog_pause *pause,
                             struct collection_interval lapse)
{
    if (lapse.allocated > 0)
        trimmed_add(&geometry->eden, lapse.allocated);
    if (geometry->eden.count <= EARLY_COLLECTIONS)
        geometry->early_eden = geometry->eden;
    if (pause->heap.capacity > 0)
        trimmed_add(&geometry->capacity, (double)pause->heap.capacity);
    if (pause->young.capacity > 0)
        trimmed_add(&geometry->young_capacity, (double)pause->young.capacity);
}

static void note_full(struct survey *survey, const gclog_pause *pause,
                      const struct collection *collection)
{
    if (!gclog_known(pause->duration_ns))
        return;
    cost_sums_add(&survey->full_cost, collection->after.total, pause->duration_ns);
    /* One that frees little finds most objects where they belong. */
    int64_t freed = max_i64(collection->before.total - collection->after.total, 0);
    survey->full_moved_bytes += (double)min_i64(collection->after.total, freed);
}

static void note_workers(struct worker_survey *workers, const gclog_pause *pause)
{
    workers->most = max_i64(workers->most, pause->workers);
    int64_t cpu_ns = known_sum(pause->user_ns, pause->sys_ns);
    if (cpu_ns >= 0 && pause->duration_ns > 0) {
        workers->cpu_s += (double)cpu_ns / NS_PER_S;
        workers->real_s += (double)pause->duration_ns / NS_PER_S;
        trimmed_add(&workers->busy,
                    (double)(cpu_ns - CPU_TIME_ROUNDING_NS) / (double)pause->duration_ns);
    }
}

static void note_young(struct survey *survey, const gclog_pause *pause,
                       const struct collection *collection, struct collection_interval lapse)
{
    struct young_survey *young = &survey->young;
    young->count++;
    note_usual_sizes(&survey->geometry, pause, lapse);
    note_workers(&survey->workers, pause);
    if (has_settled(survey) && lapse.allocated > 0)
        note_survival(survey, pause, collection, lapse);
    young->threshold = pause->tenuring_threshold;
    young->max_threshold = known_or(pause->max_tenuring_threshold, young->max_threshold);

    int64_t copied = known_sum(collection->after.young, known_or(collection->promoted_bytes, 0));
    if (gclog_known(pause->duration_ns))
        cost_sums_add(&survey->young_cost, max_i64(copied, 0), pause->duration_ns);
}

void survey_shape(struct survey *survey, const gclog_pause *pause,
                  const struct collection *collection, struct collection_interval lapse)
{
    note_geometry(&survey->geometry, pause);
    if (has_metaspace(&survey->run->jvm))
        note_metaspace(&survey->geometry, collection);
    if (is_plain_young(collection))
        note_young(survey, pause, collection, lapse);
    else if (collection->scope == SCOPE_FULL)
        note_full(survey, pause, collection);
}
