/* The lines with which a JVM starts and ends, and its summary of the heap. */
#include "simulator/emit/collector_log.h"
#include "simulator/simulated.h"

#include <inttypes.h>

enum {
    PROTECTION_ZONE = 4096,
    SPARE_METADATA = 378 * 1024,
    SPARE_CLASS_METADATA = 126 * 1024
};

static const int64_t class_archive_reserved = 16 * MIB;

static const struct jdk_release {
    int64_t jdk;
    const char *version;
    int64_t class_archive_bytes;
} releases[] = {{8, "1.8.0_472-b08", 0},
                {11, "11.0.30+7", 0},
                {17, "17.0.15+6", 12349440},
                {21, "21.0.10+7", 13221888},
                {25, "25.0.2+10", 14209024}};

static const struct jdk_release *release_of(const gclog_writer *writer)
{
    const struct jdk_release *release = releases;
    while (release->jdk < writer->config->jdk)
        release++;
    return release;
}

int64_t machine_memory(const gclog_heap_config *config)
{
    return max_i64(config->memory_bytes, config->heap_max_bytes + config->heap_max_bytes / 4);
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
    return end <= 4 * GIB ? "32-bit" : end <= 32 * GIB ? "Zero based" : "Non-zero disjoint base";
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
    log_info(writer, TAGS_INIT, "Memory: %lldM", in_m(machine_memory(config)));
    log_info(writer, TAGS_INIT, "Large Page Support: Disabled");
}

static void write_collector(gclog_writer *writer)
{
    const gclog_heap_config *config = writer->config;
    log_at(writer, LOG_DEBUG, TAGS_HEAP,
           "Minimum heap %" PRId64 "  Initial heap %" PRId64 "  Maximum heap %" PRId64,
           config->heap_min_bytes, config->heap_initial_bytes, config->heap_max_bytes);
    log_info(writer, TAGS_GC, "Using %s", simulated_collector(config->collector)->name);
}

/* JDK 11 has no gc+init. */
static void write_brief_start(gclog_writer *writer, int64_t address)
{
    const gclog_heap_config *config = writer->config;
    int64_t end = address + config->heap_max_bytes;
    char base[32] = "";
    if (writer->log->write_brief_layout)
        writer->log->write_brief_layout(writer);
    write_collector(writer);
    if (end > 32 * GIB)
        snprintf(base, sizeof base, ": " ADDRESS, address);
    if (config->compressed_references)
        log_info(writer, TAGS_COOPS,
                 "Heap address: " ADDRESS ", size: %lld MB, Compressed Oops mode: %s%s%s", address,
                 in_m(config->heap_max_bytes), reference_mode(config, address), base,
                 end > 4 * GIB ? ", Oop shift amount: 3" : "");
}

static void write_usual_header(gclog_writer *writer, const gclog_heap_state *state)
{
    const gclog_heap_config *config = writer->config;
    if (config->jdk > 17)
        log_info(writer, TAGS_INIT, "CardTable entry size: 512");
    write_collector(writer);
    log_info(writer, TAGS_INIT, "Version: %s (release)", jdk_version(writer));
    write_machine(writer);
    log_info(writer, TAGS_INIT, "NUMA Support: Disabled");
    if (config->compressed_references)
        log_info(writer, TAGS_INIT, "Compressed Oops: Enabled (%s)",
                 reference_mode(config, state->heap.address));
    else
        log_info(writer, TAGS_INIT, "Compressed Oops: Disabled");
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
    if (writer->config->jdk <= FIRST_UNIFIED_JDK) {
        write_brief_start(writer, state->heap.address);
        return;
    }
    if (writer->log->write_header)
        writer->log->write_header(writer);
    else
        write_usual_header(writer, state);
    write_class_space(writer);
}

int64_t reserved_for_metadata(const gclog_writer *writer, const gclog_heap_state *state)
{
    int64_t committed = state->metaspace.capacity - state->class_space.capacity;
    bool early = writer->config->jdk <= FIRST_UNIFIED_JDK;
    int64_t node = early ? 2 * MIB : 64 * MIB, first_node = early ? 8 * MIB : node;
    return max_i64((committed / node + 1) * node, first_node);
}

void log_summary(const struct summary_target *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (to->writer->config->jdk == LEGACY_JDK) {
        log_print_list(to->writer, format, arguments);
        log_print(to->writer, "\n");
    } else {
        log_list_at(to->writer, to->level, to->tags, to->lead ? to->lead : "", format, arguments);
    }
    va_end(arguments);
    if (to->lead)
        *to->lead = '\0';
}

/* Up to JDK 11 it also has a capacity: what is committed, less the chunks that no loader has. */
static void write_metadata_summary(const struct summary_target *to, const char *name,
                                   gclog_usage usage, int64_t spare, int64_t reserved)
{
    char capacity[40] = "";
    if (to->writer->config->jdk <= FIRST_UNIFIED_JDK)
        snprintf(capacity, sizeof capacity, "capacity %lldK, ", in_k(usage.capacity - spare));
    log_summary(to, "%-17sused %lldK, %scommitted %lldK, reserved %lldK", name, in_k(usage.used),
                capacity, in_k(usage.capacity), in_k(reserved));
}

void write_heap_summary(const struct summary_target *to, const gclog_heap_state *state)
{
    const gclog_writer *writer = to->writer;
    int64_t class_space = writer->config->class_space_bytes;
    writer->log->write_summary(to, state);
    if (to->tags == TAGS_HEAP && writer->config->jdk >= 25)
        return;
    write_metadata_summary(to, " Metaspace", state->metaspace, SPARE_METADATA,
                           reserved_for_metadata(writer, state) + class_space);
    write_metadata_summary(to, "  class space", state->class_space, SPARE_CLASS_METADATA,
                           class_space);
}

void write_exit_summary(gclog_writer *writer, const gclog_heap_state *state)
{
    enum tag_set tags = writer->config->jdk >= 25 ? TAGS_EXIT : TAGS_HEAP_EXIT;
    log_info(writer, tags, "Heap");
    write_heap_summary(&(struct summary_target){writer, LOG_INFO, tags, NULL}, state);
}
