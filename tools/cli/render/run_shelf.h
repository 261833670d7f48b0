/*
 * Keeps the runs of a fleet's report in a temporary file. In the document, each past the first few
 * is then only a ticket, with the run's `service`, `severity` and `urgency`. A process has one.
 */
#ifndef CLI_RENDER_RUN_SHELF_H
#define CLI_RENDER_RUN_SHELF_H

#include <jansson.h>
#include <stdbool.h>

/* The `set_run_aside` of an analysis. */
json_t *shelve_run(void *context, json_t *run);
/* Why a run could not be put there or got back, or NULL. */
const char *shelf_failure(void);
/* The tickets are void after this. */
void close_shelf(void);

/* A new reference to a ticket's run, or to any other value as it is. NULL after a failure. */
json_t *run_in_full(json_t *entry);

/* For EACH_FULL_RUN: releases `last`, and gives the run at that place in full. NULL past the end.
 */
json_t *next_run(json_t *runs, size_t place, json_t *last);
/* The loop must not be left early. */
#define EACH_FULL_RUN(runs, place, run)                                                            \
    for ((place) = 0, (run) = NULL; ((run) = next_run(runs, place, run)); (place)++)

/* As json_dump_callback(), with each run in full. `indent` is 0 for compact text. */
void dump_report(json_t *document, json_dump_callback_t put, void *context, int indent);

#endif
