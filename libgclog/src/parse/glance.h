/* What a line shows without being parsed: enough to tell whose it is, and where it belongs. */
#ifndef PARSE_GLANCE_H
#define PARSE_GLANCE_H

#include "input/lines/line.h"

/* How unlikely it is that one JVM writes the same line twice. The weights of lines add up. */
enum repeat_weight {
    WEIGHT_STAMPED = 1,  /* It may, within one tick of the clock. */
    WEIGHT_NUMBERED = 8, /* It names its collection. */
    WEIGHT_HEADER,       /* It does not, but the next JVM is likely to write it too. */
    WEIGHT_UNIQUE        /* It has a collection's own figures. */
};

/* Each number may be GCLOG_UNKNOWN. */
struct glance {
    int64_t epoch_ms;
    int64_t uptime_ns;
    int64_t gc_id;
    int weight;
    bool is_launch;   /* One of the first lines that a JVM prints. */
    bool is_trailer;  /* It follows the figures of its collection. */
    bool is_pause;    /* It starts or ends one. */
    bool stops_world; /* The same, and only the JVM's one VM thread writes it. */

    /* The pid, or a lone id, which may be a thread's. */
    int64_t writer;
    bool is_process;
    size_t writer_start, writer_length; /* In the line, with its brackets. */
};

#endif
