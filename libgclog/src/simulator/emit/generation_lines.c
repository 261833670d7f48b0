/* What the logs of Serial and Parallel have in common. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

gclog_usage young_of(const gclog_heap_state *state)
{
    gclog_usage young = usage_combined(state->eden, 1, state->survivor);
    young.address = state->eden.address;
    return young;
}

void write_generation_changes(gclog_writer *writer, const char *young_name, const char *old_name,
                              const gclog_heap_state *before, const gclog_heap_state *after)
{
    bool brief = writer->config->jdk == FIRST_UNIFIED_JDK;
    if (brief)
        log_info(writer, TAGS_HEAP, "%s: %s", young_name,
                 brief_change_of(young_of(before), young_of(after)).text);
    else
        log_info(writer, TAGS_HEAP, "%s: %s Eden: %s From: %s", young_name,
                 change_of(young_of(before), young_of(after)).text,
                 change_of(before->eden, after->eden).text,
                 change_of(before->survivor, after->survivor).text);
    log_info(writer, TAGS_HEAP, "%s: %s", old_name,
             (brief ? brief_change_of : change_of)(before->old, after->old).text);
    write_metaspace(writer, before, after);
}

void write_promotion_failure(gclog_writer *writer)
{
    int64_t gc_id = writer->gc_id;
    if (writer->config->jdk == FIRST_UNIFIED_JDK)
        writer->gc_id = NO_GC_ID;
    log_info(writer, TAGS_PROMOTION, "Promotion failed");
    writer->gc_id = gc_id;
}

static void write_generation(const struct summary_target *to, const char *name, gclog_usage usage,
                             int64_t committed, int64_t reserved)
{
    log_summary(to, " %s total %lldK, used %lldK [" ADDRESS ", " ADDRESS ", " ADDRESS ")", name,
                in_k(usage.capacity), in_k(usage.used), usage.address, usage.address + committed,
                usage.address + reserved);
}

void write_young_summary(const struct summary_target *to, const char *name,
                         const gclog_heap_state *state)
{
    write_generation(to, name, young_of(state), state->young_committed,
                     to->writer->config->young_max_bytes);
}

void write_old_summary(const struct summary_target *to, const char *name,
                       const gclog_heap_state *state)
{
    const gclog_heap_config *config = to->writer->config;
    write_generation(to, name, state->old, state->old.capacity,
                     config->heap_max_bytes - config->young_max_bytes);
}

static void draw_space(FILE *out, const char *name, char letter, const gclog_usage *space)
{
    int64_t filled = (space->used * MAP_WIDTH + space->capacity - 1) / space->capacity;
    fprintf(out, "  %5s ", name);
    for (int64_t i = 0; i < MAP_WIDTH; i++)
        fputc(i < filled ? letter : '.', out);
    fprintf(out, " %lldK of %lldK\n", in_k(space->used), in_k(space->capacity));
}

void draw_generations(FILE *out, const gclog_heap *heap, const gclog_heap_state *state)
{
    (void)heap;
    draw_space(out, "eden", 'E', &state->eden);
    draw_space(out, "from", 'S', &state->survivor);
    draw_space(out, "to", 'S', &state->spare_survivor);
    draw_space(out, "old", 'O', &state->old);
}
