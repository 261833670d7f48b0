/* What really happened in a simulated run, to check an analyzer against. */
#ifndef CLI_GENERATE_TRUTH_H
#define CLI_GENERATE_TRUTH_H

#include <gclog/collector.h>

#include <stdio.h>

/* The message of the OutOfMemoryError. */
const char *error_message_for(const gclog_heap_totals *totals);
/* As JSON. False without memory. */
bool write_truth(FILE *out, gclog_heap *heap);

#endif
