/* A picture of the heap after a collection. */
#include "simulator/emit/collector_log.h"

#include <inttypes.h>

void write_heap_map(gclog_writer *writer, const gclog_heap *heap, int64_t gc_id,
                    const gclog_heap_state *state)
{
    FILE *out = writer->options.heap_map;
    fprintf(out, "Heap after collection %" PRId64 " at %ss:\n", gc_id,
            log_decimal(writer->now_ns, NS_PER_S, 3).text);
    writer->log->draw_heap(out, heap, state);
    if (ferror(out) || (writer->options.realtime && fflush(out) != 0))
        writer_fail(writer, "the heap map");
}
