/* A line for each change of a verdict or a finding, for output that is no terminal. */
#ifndef CLI_WATCH_CHANGE_LINES_H
#define CLI_WATCH_CHANGE_LINES_H

#include <jansson.h>
#include <stdio.h>

/* Both reports have the past runs too. `before` is NULL the first time. */
void write_changes(FILE *out, json_t *before, json_t *now);

#endif
