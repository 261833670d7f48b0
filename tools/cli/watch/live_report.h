/* What `gclog watch` shows on a terminal: the report, and a line on how the log is going. */
#ifndef CLI_WATCH_LIVE_REPORT_H
#define CLI_WATCH_LIVE_REPORT_H

#include "command.h"
#include "watch/full_screen.h"

#include <jansson.h>

/* `remark` stands in the status line, and may be NULL. False without memory. */
bool draw_live_report(struct full_screen *terminal, const struct arguments *arguments,
                      json_t *document, const char *remark);

#endif
