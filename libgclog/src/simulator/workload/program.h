/*
 * The simulated program. It keeps what it allocates in queues in the heap, oldest first, and
 * unlinks each entry when its life is over: the collector learns of a death only by tracing.
 */
#ifndef SIMULATOR_WORKLOAD_PROGRAM_H
#define SIMULATOR_WORKLOAD_PROGRAM_H

#include "simulator/workload/load_shapes.h"
#include "simulator/workload/object_cache.h"
#include "simulator/workload/workload_limits.h"

#include <gclog/generate.h>

/* Handles to both ends of a list of crowds, each of which notes when it expires. */
struct crowd_queue {
    int head;
    int tail;
};

/* A stream as it runs. One whose sizes are both small and large runs as two. */
struct allocation_flow {
    const gclog_stream *stream;
    int type;
    int64_t min_size, max_size;
    double bytes_per_ns;
    bool one_by_one; /* Large objects, each at its own moment. Small ones go in crowds. */
    int64_t life_ns;
    int64_t from_ns, until_ns;

    bool cached; /* Its objects go to `cache`, and not to `queue`. */
    struct object_cache cache;
    struct crowd_queue queue;
    int64_t first_expiry_ns;
    double done_ns;        /* How far it has got. */
    struct load_span load; /* From there on. */
    double owed;           /* Bytes that were due by then, but too few to allocate. */
    int64_t next_size;
    double doomed; /* Bytes of this step that no collection will see alive. */
};

struct program {
    gclog_heap *heap;
    const gclog_workload *workload;
    uint64_t random;
    bool dead;
    bool out_of_memory; /* This process, not the simulated one. */

    struct allocation_flow *flows; /* In the order in which they start. */
    size_t flow_count, started_count;
    struct allocation_flow **running;
    size_t running_count;
    struct crowd_queue kept; /* The live set. */
    int64_t crowd_count;
    int64_t grain;        /* Splitting a stream into crowds smaller than this is not worth it. */
    int64_t cheap_crowds; /* Up to so many crowds, none is held back to let it grow to the grain. */
    size_t turn;

    /* The program's own time, which falls behind the uptime in a pause and then catches up. */
    int64_t now_ns;
    int64_t resumed_ns; /* Where it last skipped to, when it was too far behind. */
    int64_t next_system_gc_ns;
    int64_t classes_since_ns;
    int64_t class_bytes;
};

/* object_stream.c */
gclog_status stream_check(const gclog_stream *stream, gclog_error *error);
bool stream_is_cache(const gclog_stream *stream);
double stream_bytes_per_ns(const gclog_stream *stream);

/* program_setup.c */
gclog_status program_open(struct program *program, gclog_error *error);
void program_close(struct program *program);

/* allocation_flow.c */
void program_keep(struct program *program, int type, int64_t size, int64_t count);
void flow_start(struct program *program, struct allocation_flow *flow);
bool flow_is_over(struct program *program, const struct allocation_flow *flow);
/* Bytes a nanosecond at present. */
double flow_pace(const struct allocation_flow *flow);
/* The fewest bytes that it will allocate in one go. */
int64_t flow_least_bytes(const struct program *program, const struct allocation_flow *flow);
/* How long until it starts, stops, changes its pace or allocates a large object. */
double flow_next_event_ns(const struct program *program, const struct allocation_flow *flow);
void flow_expire(struct program *program, struct allocation_flow *flow);
/* Allocates what is due and will be alive at `horizon_ns`, and sets the rest aside as doomed. */
void flow_allocate_survivors(struct program *program, struct allocation_flow *flow,
                             double horizon_ns);
void flow_allocate_doomed(struct program *program, struct allocation_flow *flow);

#endif
