/* The lines with which a JVM starts, and its summary of the heap. */
#include "simulator/emit/log_writer.h"

#include <inttypes.h>

#define ADDRESS "0x%016" PRIx64

enum {
    PROTECTION_ZONE = 4096
};

static const int64_t class_archive_reserved = 16 * MIB, metadata_node_bytes = 64 * MIB;

static const struct release {
    const char *version;
    int64_t class_archive_bytes;
} releases[] = {{"17.0.15+6", 12349440}, {"21.0.10+7", 13221888}, {"25.0.2+10", 14209024}};

static const struct release *release_of(const gclog_writer *writer)
{
    return &releases[(writer->config->jdk > 17) + (writer->config->jdk > 21)];
}

const char *jdk_version(const gclog_writer *writer)
{
    return release_of(writer)->version;
}

static gclog_figure logged_size(int64_t bytes)
{
    static const char *const suffixes[] = {"B", "K", "M", "G"};
    return exact_size(bytes, suffixes);
}

static const char *reference_mode(const gclog_heap_config *config, int64_t heap_address)
{
    int64_t end = heap_address + config->heap_max_bytes;
    if (!config->compressed_references)
        return "Disabled";
    return end <= 4 * GIB    ? "Enabled (32-bit)"
           : end <= 32 * GIB ? "Enabled (Zero based)"
                             : "Enabled (Non-zero disjoint base)";
}

void write_class_encoding(gclog_writer *writer, enum tag_set tags)
{
    bool compact = writer->config->compact_headers;
    uint64_t base = writer->class_base, range = 4 * GIB;
    uint64_t size = (uint64_t)(class_archive_reserved + writer->config->class_space_bytes);
    log_info(writer, tags, "UseCompressedClassPointers 1, UseCompactObjectHeaders %d", compact);
    log_info(writer, tags, "Narrow klass pointer bits %d, Max shift %d", compact ? 22 : 32,
             compact ? 10 : 3);
    log_info(writer, tags, "Narrow klass base: " ADDRESS ", Narrow klass shift: %d", base,
             compact ? 10 : 0);
    log_info(writer, tags, "Encoding Range: [" ADDRESS " - " ADDRESS "), (%" PRIu64 " bytes)", base,
             base + range, range);
    log_info(writer, tags, "Klass Range:    [" ADDRESS " - " ADDRESS "), (%" PRIu64 " bytes)",
             base + PROTECTION_ZONE, base + size, size - PROTECTION_ZONE);
    uint64_t first_id = compact ? 4 : PROTECTION_ZONE, end_id = compact ? size >> 10 : size - 7;
    log_info(writer, tags, "Klass ID Range:  [%" PRIu64 " - %" PRIu64 ") (%" PRIu64 ")", first_id,
             end_id, end_id - first_id);
    log_info(writer, tags, "Protection zone: [" ADDRESS " - " ADDRESS "), (%d bytes)", base,
             base + PROTECTION_ZONE, PROTECTION_ZONE);
}

static void write_class_space(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    uint64_t base = writer->class_base, classes = base + (uint64_t)class_archive_reserved;
    uint64_t archive_bytes = (uint64_t)release_of(writer)->class_archive_bytes;
    if (config->archived_objects)
        log_info(writer, TAGS_METASPACE,
                 "CDS archive(s) mapped at: [" ADDRESS "-" ADDRESS "-" ADDRESS "), size %" PRIu64
                 ", SharedBaseAddress: " ADDRESS ", ArchiveRelocationMode: 1.",
                 base, base + archive_bytes, base + archive_bytes, archive_bytes, base);
    else
        log_info(writer, TAGS_METASPACE, "CDS archive(s) not mapped");
    log_info(writer, TAGS_METASPACE,
             "Compressed class space mapped at: " ADDRESS "-" ADDRESS ", reserved size: %" PRId64,
             classes, classes + (uint64_t)config->class_space_bytes, config->class_space_bytes);
    if (config->jdk >= 25)
        write_class_encoding(writer, TAGS_METASPACE);
    else
        log_info(writer, TAGS_METASPACE,
                 "Narrow klass base: " ADDRESS
                 ", Narrow klass shift: 0, Narrow klass range: 0x100000000",
                 base);
}

void write_start(gclog_writer *writer, const gclog_heap_state *state)
{
    const gclog_heap_config *config = writer->config;
    if (config->jdk > 17)
        log_info(writer, TAGS_INIT, "CardTable entry size: 512");
    log_at(writer, LOG_DEBUG, TAGS_HEAP,
           "Minimum heap %" PRId64 "  Initial heap %" PRId64 "  Maximum heap %" PRId64,
           config->heap_min_bytes, config->heap_initial_bytes, config->heap_max_bytes);
    log_info(writer, TAGS_GC, "Using %s", writes_g1(writer) ? "G1" : "Serial");
    log_info(writer, TAGS_INIT, "Version: %s (release)", jdk_version(writer));
    log_info(writer, TAGS_INIT, "CPUs: %" PRId64 " total, %" PRId64 " available", config->cpus,
             config->cpus);
    log_info(
        writer, TAGS_INIT, "Memory: %lldM",
        in_m(max_i64(config->memory_bytes, config->heap_max_bytes + config->heap_max_bytes / 4)));
    log_info(writer, TAGS_INIT, "Large Page Support: Disabled");
    log_info(writer, TAGS_INIT, "NUMA Support: Disabled");
    log_info(writer, TAGS_INIT, "Compressed Oops: %s", reference_mode(config, state->heap.address));
    if (writes_g1(writer))
        log_info(writer, TAGS_INIT, "Heap Region Size: %lldM", in_m(config->region_bytes));
    log_info(writer, TAGS_INIT, "Heap Min Capacity: %s", logged_size(config->heap_min_bytes).text);
    log_info(writer, TAGS_INIT, "Heap Initial Capacity: %s",
             logged_size(config->heap_initial_bytes).text);
    log_info(writer, TAGS_INIT, "Heap Max Capacity: %s", logged_size(config->heap_max_bytes).text);
    log_info(writer, TAGS_INIT, "Pre-touch: Disabled");
    if (writes_g1(writer)) {
        log_info(writer, TAGS_INIT, "Parallel Workers: %" PRId64, config->parallel_workers);
        log_info(writer, TAGS_INIT, "Concurrent Workers: %" PRId64, config->concurrent_workers);
        log_info(writer, TAGS_INIT, "Concurrent Refinement Workers: %" PRId64,
                 config->parallel_workers);
        log_info(writer, TAGS_INIT, "Periodic GC: Disabled");
    }
    write_class_space(writer);
}

/* The summary goes to the exit block, and to gc+heap=debug. */
struct summary {
    gclog_writer *writer;
    enum log_level level;
    enum tag_set tags;
};

#define log_summary(to, ...) log_at((to)->writer, (to)->level, (to)->tags, __VA_ARGS__)

static void write_g1_summary(const struct summary *to, const gclog_heap_state *state)
{
    const gclog_heap_config *config = to->writer->config;
    char total[64];
    if (config->jdk >= 25)
        snprintf(total, sizeof total, "reserved %lldK, committed %lldK",
                 in_k(config->heap_max_bytes), in_k(state->heap.capacity));
    else
        snprintf(total, sizeof total, "%lldK", in_k(state->heap.capacity));
    log_summary(to, " garbage-first heap   total %s, used %lldK [" ADDRESS ", " ADDRESS ")", total,
                in_k(state->heap.used), state->heap.address,
                state->heap.address + config->heap_max_bytes);
    int64_t survivors = state->survivor.regions, young = state->eden.regions + survivors;
    log_summary(to, "  region size %lldK, %" PRId64 " young (%lldK), %" PRId64 " survivors (%lldK)",
                in_k(config->region_bytes), young, in_k(young * config->region_bytes), survivors,
                in_k(survivors * config->region_bytes));
}

static void write_space(const struct summary *to, const char *name, const gclog_usage *space,
                        bool with_card_boundary)
{
    static const int64_t card_bytes = 512;
    int64_t top = space->address + space->used;
    char boundary[32] = "";
    if (with_card_boundary)
        snprintf(boundary, sizeof boundary, ADDRESS ", ", (top + card_bytes - 1) & -card_bytes);
    log_summary(to, "  %s space %lldK, %3d%% used [" ADDRESS ", " ADDRESS ", %s" ADDRESS ")", name,
                in_k(space->capacity), (int)(space->used * 100 / space->capacity), space->address,
                top, boundary, space->address + space->capacity);
}

static void write_generation(const struct summary *to, const char *name, gclog_usage usage,
                             int64_t committed_end, int64_t reserved_end)
{
    log_summary(to, " %s total %lldK, used %lldK [" ADDRESS ", " ADDRESS ", " ADDRESS ")", name,
                in_k(usage.capacity), in_k(usage.used), usage.address, committed_end, reserved_end);
}

static void write_serial_summary(const struct summary *to, const gclog_heap_state *state)
{
    const gclog_heap_config *config = to->writer->config;
    bool modern = config->jdk >= 25;
    gclog_usage young = state->eden;
    young.used += state->survivor.used;
    young.capacity += state->survivor.capacity;
    write_generation(to, modern ? "DefNew    " : "def new generation  ", young,
                     young.address + young.capacity + state->spare_survivor.capacity,
                     state->old.address);
    write_space(to, "eden", &state->eden, false);
    write_space(to, "from", &state->survivor, false);
    write_space(to, "to  ", &state->spare_survivor, false);
    write_generation(to, modern ? "Tenured   " : "tenured generation  ", state->old,
                     state->old.address + state->old.capacity,
                     state->heap.address + config->heap_max_bytes);
    write_space(to, modern ? "the " : " the", &state->old, !modern);
}

int64_t reserved_for_metadata(const gclog_heap_state *state)
{
    int64_t committed = state->metaspace.capacity - state->class_space.capacity;
    return (committed / metadata_node_bytes + 1) * metadata_node_bytes;
}

void write_heap_summary(gclog_writer *writer, enum log_level level, enum tag_set tags,
                        const gclog_heap_state *state)
{
    struct summary to = {writer, level, tags};
    int64_t class_space = writer->config->class_space_bytes;
    if (writes_g1(writer))
        write_g1_summary(&to, state);
    else
        write_serial_summary(&to, state);
    if (tags == TAGS_HEAP && writer->config->jdk >= 25)
        return;
    log_summary(&to, " Metaspace       used %lldK, committed %lldK, reserved %lldK",
                in_k(state->metaspace.used), in_k(state->metaspace.capacity),
                in_k(reserved_for_metadata(state) + class_space));
    log_summary(&to, "  class space    used %lldK, committed %lldK, reserved %lldK",
                in_k(state->class_space.used), in_k(state->class_space.capacity),
                in_k(class_space));
}
