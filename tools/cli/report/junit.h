/* What `gclog check` has judged, as the JUnit XML that CI servers show. */
#ifndef CLI_REPORT_JUNIT_H
#define CLI_REPORT_JUNIT_H

#include "render/screen.h"

#include <jansson.h>

void write_junit(const struct screen *screen, json_t *judgement);

#endif
