/* A picture of the heap after a collection. */
#include "simulator/emit/log_writer.h"

#include <inttypes.h>

enum {
    MAP_WIDTH = 64
};

static void draw_regions(FILE *out, const gclog_heap *heap)
{
    const gclog_heap_config *config = gclog_heap_resolved_config(heap);
    size_t count = (size_t)(config->heap_max_bytes / config->region_bytes);
    while (gclog_heap_region_letter(heap, count - 1) == ' ')
        count--;
    for (size_t region = 0; region < count; region++) {
        if (region % MAP_WIDTH == 0)
            fprintf(out, "  %5zu ", region);
        fputc(gclog_heap_region_letter(heap, region), out);
        if (region % MAP_WIDTH == MAP_WIDTH - 1 || region == count - 1)
            fputc('\n', out);
    }
}

static void draw_space(FILE *out, const char *name, char letter, const gclog_usage *space)
{
    int64_t filled = (space->used * MAP_WIDTH + space->capacity - 1) / space->capacity;
    fprintf(out, "  %5s ", name);
    for (int64_t i = 0; i < MAP_WIDTH; i++)
        fputc(i < filled ? letter : '.', out);
    fprintf(out, " %lldK of %lldK\n", in_k(space->used), in_k(space->capacity));
}

void write_heap_map(gclog_writer *writer, const gclog_heap *heap, const gclog_heap_event *event)
{
    FILE *out = writer->options.heap_map;
    const gclog_heap_state *state = &event->collection->after;
    fprintf(out, "Heap after collection %" PRId64 " at %ss:\n", event->gc_id,
            log_decimal(writer->now_ns, NS_PER_S, 3).text);
    if (writes_g1(writer)) {
        draw_regions(out, heap);
    } else {
        draw_space(out, "eden", 'E', &state->eden);
        draw_space(out, "from", 'S', &state->survivor);
        draw_space(out, "to", 'S', &state->spare_survivor);
        draw_space(out, "old", 'O', &state->old);
    }
    if (ferror(out) || (writer->options.realtime && fflush(out) != 0))
        writer_fail(writer, "the heap map");
}
