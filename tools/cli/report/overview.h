/* The text of `gclog report`. */
#ifndef CLI_REPORT_OVERVIEW_H
#define CLI_REPORT_OVERVIEW_H

#include "render/screen.h"

#include <jansson.h>

void write_overview(const struct screen *screen, json_t *document);

#endif
