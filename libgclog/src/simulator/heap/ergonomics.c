#include "simulator/heap/ergonomics.h"
#include "simulator/heap/heap.h"
#include "simulator/heap/pause_cost.h"
#include "simulator/simulated.h"

enum {
    YOUNG_SPACES = 3,
    HEAP_BYTES_PER_WORKER = 42 * 1024 * 1024,
    DEFAULT_YOUNG = 1344 * 1024,
    DEFAULT_NEW_RATIO = 2,
    DEFAULT_MAX_RAM_PERCENT = 25,
    CPUS_WITH_A_WORKER_EACH = 8
};

static const int64_t heap_alignment = 2 * MIB, smallest_heap = 4 * MIB, default_min_heap = 8 * MIB;
static const int64_t server_memory = 1792 * MIB, compressible_heap = 32 * GIB - 32 * MIB;
static const int64_t smallest_metaspace = 2 * MIB, class_space_alignment = 16 * MIB;
static const int64_t boot_metaspace_reserved = 8 * MIB; /* Up to JDK 11. */

void gclog_heap_config_init(gclog_heap_config *config, int64_t jdk)
{
    *config = (gclog_heap_config){
        .jdk = jdk,
        .costs = default_costs(),
        .cpus = 4,
        .memory_bytes = 16 * GIB,
        .max_ram_percent = DEFAULT_MAX_RAM_PERCENT,
        .initial_ram_percent = 1.5625,
        .survivor_ratio = 8,
        .target_survivor_percent = 50,
        .max_tenuring_threshold = 15,
        .min_free_percent = 40,
        .max_free_percent = 70,
        .sizing = {.enabled = true,
                   .scavenge_before_full = true,
                   .overhead_limit = true,
                   .time_limit_percent = 98,
                   .free_limit_percent = 2,
                   .weight_percent = 10,
                   .max_free_percent = 100,
                   .initial_tenuring_threshold = -1},
        .metaspace_threshold_bytes = jdk > 11 ? 21 * MIB : 21296 * KIB,
        .soft_ms_per_free_mib = 1000,
        .class_space_bytes = GIB,
        .pause_goal_ms = 200,
        .ihop_percent = 45,
        .reserve_percent = 10,
        .young_min_percent = 5,
        .young_max_percent = 60,
        .heap_waste_percent = 5,
        .mixed_count_target = 8,
        .mixed_live_percent = 85,
        .expand_percent = 20,
        .periodic_gc_concurrent = true,
        .adaptive_ihop = jdk > 8,
        .eager_reclaim = true,
        .uncommit_delay_s = 300,
        .spike_tolerance = 2,
        .young_fragmentation_percent = 25,
        .old_fragmentation_percent = 5,
        .generational = jdk > 22,
        .proactive = true,
        .uncommit = true,
        .compressed_references = true,
        .archived_objects = jdk > 11,
    };
}

static int64_t share_of_memory(const gclog_heap_config *config, double percent)
{
    return (int64_t)((double)config->memory_bytes * percent / 100);
}

static gclog_status size_heap(gclog_heap_config *config, gclog_error *error)
{
    int64_t asked_at_start = max_i64(config->heap_initial_bytes, config->heap_min_bytes);
    if (config->heap_max_bytes == 0)
        config->heap_max_bytes =
            max_i64(max_i64(share_of_memory(config, config->max_ram_percent), asked_at_start),
                    default_min_heap);
    if (config->heap_max_bytes < smallest_heap)
        return FAIL(error, GCLOG_EARGUMENT, "too small maximum heap: the JVM needs 4m to start");
    if (asked_at_start > config->heap_max_bytes)
        return FAIL(error, GCLOG_EARGUMENT,
                    "the initial heap size (-Xms) is larger than the maximum heap size (-Xmx)");
    if (asked_at_start > 0 && asked_at_start < MIB)
        return FAIL(error, GCLOG_EARGUMENT, "too small initial heap: the JVM needs 1m");
    if (config->heap_initial_bytes == 0) {
        int64_t least = max_i64(max_i64(asked_at_start, default_min_heap),
                                config->young_initial_bytes + heap_alignment);
        config->heap_initial_bytes =
            min_i64(max_i64(share_of_memory(config, config->initial_ram_percent), least),
                    config->heap_max_bytes);
    }
    if (config->heap_min_bytes == 0)
        config->heap_min_bytes = min_i64(default_min_heap, config->heap_initial_bytes);
    return GCLOG_OK;
}

void align_heap(gclog_heap_config *config, int64_t unit)
{
    int64_t alignment = max_i64(unit, heap_alignment);
    config->heap_min_bytes = round_up(config->heap_min_bytes, alignment);
    config->heap_initial_bytes = round_up(config->heap_initial_bytes, alignment);
    config->heap_max_bytes = round_up(config->heap_max_bytes, alignment);
}

void size_generations(gclog_heap_config *config, int64_t alignment)
{
    align_heap(config, heap_alignment);
    if (config->new_ratio == 0)
        config->new_ratio = DEFAULT_NEW_RATIO;
    int64_t most = config->young_max_bytes, initial = config->young_initial_bytes;
    if (most == 0)
        most = max_i64(config->heap_max_bytes / (config->new_ratio + 1), DEFAULT_YOUNG);
    most = clamp_i64(max_i64(most, initial), YOUNG_SPACES * alignment,
                     config->heap_max_bytes - alignment);
    if (initial == 0 && config->heap_initial_bytes == config->heap_max_bytes)
        initial = most;
    if (initial == 0)
        initial = max_i64(config->heap_initial_bytes / (config->new_ratio + 1), DEFAULT_YOUNG);
    initial = clamp_i64(initial, YOUNG_SPACES * alignment,
                        min_i64(most, config->heap_initial_bytes - alignment));
    config->young_max_bytes = round_down(most, alignment);
    config->young_initial_bytes = round_down(initial, alignment);
}

static gclog_status size_metaspace(gclog_heap_config *config, gclog_error *error)
{
    int64_t most = config->metaspace_max_bytes;
    if (most == 0)
        return GCLOG_OK;
    if (most < smallest_metaspace + (config->jdk > 11 ? 0 : boot_metaspace_reserved))
        return FAIL(error, GCLOG_EARGUMENT, "MaxMetaspaceSize is too small for the JVM to start");
    config->metaspace_threshold_bytes = min_i64(config->metaspace_threshold_bytes, most);
    if (config->jdk > 11)
        most = round_up(percent_of(most, 80), class_space_alignment);
    else
        most -= boot_metaspace_reserved;
    /* JDK 8 lowers the flag, but only after it has reserved the space. */
    if (config->jdk > 8)
        config->class_space_bytes = min_i64(config->class_space_bytes, most);
    return GCLOG_OK;
}

static void count_workers(gclog_heap_config *config)
{
    int64_t spare_cpus = max_i64(config->cpus - CPUS_WITH_A_WORKER_EACH, 0);
    if (config->parallel_workers == 0)
        config->parallel_workers = config->cpus - spare_cpus + spare_cpus * 5 / 8;
    if (config->concurrent_workers == 0)
        config->concurrent_workers = max_i64((config->parallel_workers + 2) / 4, 1);
}

int64_t active_workers(const gclog_heap_config *config, int64_t committed_bytes)
{
    int64_t by_size = max_i64(committed_bytes / HEAP_BYTES_PER_WORKER, 2);
    return config->jdk > 8 ? min_i64(by_size, config->parallel_workers) : config->parallel_workers;
}

static gclog_collector default_collector(const gclog_heap_config *config)
{
    if (config->cpus < 2 || config->memory_bytes < server_memory)
        return GCLOG_SERIAL;
    return config->jdk == 8 ? GCLOG_PARALLEL : GCLOG_G1;
}

gclog_status gclog_heap_config_resolve(gclog_heap_config *config, gclog_error *error)
{
    int64_t jdk = config->jdk;
    if (jdk != 8 && jdk != 11 && jdk != 17 && jdk != 21 && jdk != 25)
        return FAIL(error, GCLOG_EARGUMENT, "only JDK 8, 11, 17, 21 and 25 are simulated");
    if (config->collector == GCLOG_COLLECTOR_UNKNOWN)
        config->collector = default_collector(config);
    const struct heap_policy *policy = simulated_collector(config->collector)->heap;
    if (!policy)
        return FAIL(error, GCLOG_EARGUMENT, "only %s and the chunk collector are simulated",
                    list_simulated_jvms(LIST_OPEN).text);
    bool heap_guessed =
        config->heap_max_bytes == 0 && config->max_ram_percent == DEFAULT_MAX_RAM_PERCENT;
    TRY(size_heap(config, error));
    TRY(size_metaspace(config, error));
    if (policy->choose_defaults)
        policy->choose_defaults(config, heap_guessed);
    count_workers(config);
    if (config->heap_max_bytes > compressible_heap)
        config->compressed_references = false;
    TRY(policy->resolve(config, error));
    if (config->min_free_percent > config->max_free_percent)
        return FAIL(error, GCLOG_EARGUMENT, "MinHeapFreeRatio is above MaxHeapFreeRatio");
    return GCLOG_OK;
}
