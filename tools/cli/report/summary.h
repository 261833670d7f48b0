/* The text of `gclog report`. */
#ifndef CLI_REPORT_SUMMARY_H
#define CLI_REPORT_SUMMARY_H

#include "render/screen.h"

#include <jansson.h>

void write_summary(const struct screen *screen, json_t *document);

#endif
