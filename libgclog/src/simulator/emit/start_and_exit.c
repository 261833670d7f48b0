/* The lines with which a JVM starts, and its summary of the heap. */
#include "simulator/emit/collector_log.h"
#include "simulator/simulated.h"

#include <inttypes.h>

enum {
    PROTECTION_ZONE = 4096
};

static const int64_t class_archive_reserved = 16 * MIB, metadata_node_bytes = 64 * MIB;

static const struct jdk_release {
    const char *version;
    int64_t class_archive_bytes;
} releases[] = {{"17.0.15+6", 12349440}, {"21.0.10+7", 13221888}, {"25.0.2+10", 14209024}};

static const struct jdk_release *release_of(const gclog_writer *writer)
{
    return &releases[(writer->config->jdk > 17) + (writer->config->jdk > 21)];
}

const char *jdk_version(const gclog_writer *writer)
{
    return release_of(writer)->version;
}

gclog_figure logged_size(int64_t bytes)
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

void write_machine(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    log_info(writer, TAGS_INIT, "CPUs: %" PRId64 " total, %" PRId64 " available", config->cpus,
             config->cpus);
    log_info(
        writer, TAGS_INIT, "Memory: %lldM",
        in_m(max_i64(config->memory_bytes, config->heap_max_bytes + config->heap_max_bytes / 4)));
    log_info(writer, TAGS_INIT, "Large Page Support: Disabled");
}

static void write_usual_header(gclog_writer *writer, const gclog_heap_state *state)
{
    const gclog_heap_config *config = writer->config;
    if (config->jdk > 17)
        log_info(writer, TAGS_INIT, "CardTable entry size: 512");
    log_at(writer, LOG_DEBUG, TAGS_HEAP,
           "Minimum heap %" PRId64 "  Initial heap %" PRId64 "  Maximum heap %" PRId64,
           config->heap_min_bytes, config->heap_initial_bytes, config->heap_max_bytes);
    log_info(writer, TAGS_GC, "Using %s", simulated_collector(config->collector)->name);
    log_info(writer, TAGS_INIT, "Version: %s (release)", jdk_version(writer));
    write_machine(writer);
    log_info(writer, TAGS_INIT, "NUMA Support: Disabled");
    log_info(writer, TAGS_INIT, "Compressed Oops: %s", reference_mode(config, state->heap.address));
    if (writer->log->write_layout)
        writer->log->write_layout(writer);
    log_info(writer, TAGS_INIT, "Heap Min Capacity: %s", logged_size(config->heap_min_bytes).text);
    log_info(writer, TAGS_INIT, "Heap Initial Capacity: %s",
             logged_size(config->heap_initial_bytes).text);
    log_info(writer, TAGS_INIT, "Heap Max Capacity: %s", logged_size(config->heap_max_bytes).text);
    log_info(writer, TAGS_INIT, "Pre-touch: Disabled");
    if (writer->log->write_threads)
        writer->log->write_threads(writer);
}

void write_start(gclog_writer *writer, const gclog_heap_state *state)
{
    if (writer->log->write_header)
        writer->log->write_header(writer);
    else
        write_usual_header(writer, state);
    write_class_space(writer);
}

int64_t reserved_for_metadata(const gclog_heap_state *state)
{
    int64_t committed = state->metaspace.capacity - state->class_space.capacity;
    return (committed / metadata_node_bytes + 1) * metadata_node_bytes;
}

void write_heap_summary(gclog_writer *writer, enum xlog_level level, enum tag_set tags,
                        const gclog_heap_state *state)
{
    struct summary_target to = {writer, level, tags};
    int64_t class_space = writer->config->class_space_bytes;
    writer->log->write_summary(&to, state);
    if (tags == TAGS_HEAP && writer->config->jdk >= 25)
        return;
    log_summary(&to, " Metaspace       used %lldK, committed %lldK, reserved %lldK",
                in_k(state->metaspace.used), in_k(state->metaspace.capacity),
                in_k(reserved_for_metadata(state) + class_space));
    log_summary(&to, "  class space    used %lldK, committed %lldK, reserved %lldK",
                in_k(state->class_space.used), in_k(state->class_space.capacity),
                in_k(class_space));
}
