/* What the JVM logs when metaspace refuses an allocation. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

#define report(writer, ...) log_info(writer, TAGS_METASPACE_OOM, __VA_ARGS__)

static gclog_figure megabytes(int64_t bytes)
{
    return log_decimal(bytes * 100 / (MIB / 10), 1000, 2);
}

static void write_blank(gclog_writer *writer)
{
    report(writer, "%s", "");
}

static void write_virtual_space(gclog_writer *writer, const char *name, int64_t reserved,
                                int64_t committed, const char *ending)
{
    report(writer, "%17s: %11s MB reserved, %10s MB (%3d%%) committed%s", name,
           megabytes(reserved).text, megabytes(committed).text, (int)(committed * 100 / reserved),
           ending);
}

/* JDK 11 sets what is used against the rest of its chunks. */
static void write_used(gclog_writer *writer, const char *name, gclog_usage usage)
{
    int64_t free_bytes = usage.capacity - usage.used;
    if (writer->config->jdk > FIRST_UNIFIED_JDK)
        report(writer, "%11s: %9s MB used.", name, megabytes(usage.used).text);
    else
        report(writer,
               "%11s: %9s MB capacity, %8s MB (%3d%%) used, %8s MB (%3d%%) free+waste,   0 bytes "
               "(  0%%) overhead. ",
               name, megabytes(usage.capacity).text, megabytes(usage.used).text,
               (int)(usage.used * 100 / usage.capacity), megabytes(free_bytes).text,
               (int)(free_bytes * 100 / usage.capacity));
}

static void write_usage(gclog_writer *writer, const gclog_heap_state *state)
{
    const gclog_usage *all = &state->metaspace, *classes = &state->class_space;
    int64_t reserved = reserved_for_metadata(writer, state),
            class_space = writer->config->class_space_bytes;
    report(writer, "Usage:");
    write_used(writer, "Non-class", usage_combined(*all, -1, *classes));
    write_used(writer, "Class", *classes);
    write_used(writer, "Both", *all);
    write_blank(writer);
    bool with_nodes = writer->config->jdk > FIRST_UNIFIED_JDK;
    char nodes[32];
    snprintf(nodes, sizeof nodes, ",  %" PRId64 " nodes.", reserved / (64 * MIB));
    report(writer, "Virtual space:");
    write_virtual_space(writer, "Non-class space", reserved, all->capacity - classes->capacity,
                        with_nodes ? nodes : " ");
    write_virtual_space(writer, "Class space", class_space, classes->capacity,
                        with_nodes ? ",  1 nodes." : " ");
    write_virtual_space(writer, "Both", reserved + class_space, all->capacity,
                        with_nodes ? ". " : " ");
    write_blank(writer);
}

/* The JVM goes on with its allocator's free lists and counters, which are not simulated. */
void write_metaspace_failure(gclog_writer *writer, const gclog_heap_state *state,
                             gclog_memory_area area)
{
    const gclog_heap_config *config = writer->config;
    bool class_space = area == GCLOG_MEMORY_CLASS_SPACE;
    report(writer, "Metaspace (%s) allocation failed for size %d", class_space ? "class" : "data",
           class_space ? 65 : 1507);
    write_blank(writer);
    write_usage(writer, state);
    if (config->metaspace_max_bytes)
        report(writer, "MaxMetaspaceSize: %s MB", megabytes(config->metaspace_max_bytes).text);
    else
        report(writer, "MaxMetaspaceSize: unlimited");
    report(writer, "CompressedClassSpaceSize: %s MB", megabytes(config->class_space_bytes).text);
    report(writer, "Initial GC threshold: %s MB",
           megabytes(config->metaspace_threshold_bytes).text);
    report(writer, "Current GC threshold: %s MB", megabytes(state->metaspace_threshold).text);
    report(writer, "CDS: %s", config->archived_objects ? "on" : "off");
    if (config->jdk >= 25)
        write_class_encoding(writer, TAGS_METASPACE_OOM);
}
