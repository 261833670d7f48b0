/* The key figures of a run: the columns of its CSV, its metrics, and what `compare` compares. */
#ifndef CLI_REPORT_FIGURES_H
#define CLI_REPORT_FIGURES_H

#include "render/screen.h"
#include "render/values.h"

enum preference {
    EITHER, /* Such as a total, which depends on the length of the log. */
    LOWER,
    HIGHER
};

struct key_figure {
    const char *name; /* Ends in its unit. */
    const char *label;
    const char *path;
    enum unit unit;
    enum preference better;
};

/* Ends with one without a name. */
extern const struct key_figure key_figures[];

void write_figures_csv(const struct screen *screen, json_t *document);
/* Gauges only: a count falls when rotation drops a file, and would be taken for a restart. */
void write_prometheus(const struct screen *screen, json_t *document);
/* Those and counters, of a watch's report that has pauses in depth. */
void write_live_metrics(const struct screen *screen, json_t *document);

#endif
