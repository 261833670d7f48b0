/* --format html: the report's JSON inside a page that draws it. docs/reports.md. */
#ifndef CLI_HTML_PAGE_H
#define CLI_HTML_PAGE_H

#include "report/frame.h"

enum {
    PAGE_POINTS = 800 /* About the width of a chart, in pixels. */
};

/* Whichever command writes it, the page has every topic; it opens with that of the command. */
#define HTML_FORMAT                                                                                \
    {                                                                                              \
        .name = "html", .write = write_html, .in_depth = GCLOG_TOPIC_ALL,                          \
        .series_points = PAGE_POINTS, .needs_file = true                                           \
    }

void write_html(const struct screen *screen, json_t *document);

#endif
