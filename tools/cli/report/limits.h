/* The limits of `gclog check`. One that the log cannot settle is not met. */
#ifndef CLI_REPORT_LIMITS_H
#define CLI_REPORT_LIMITS_H

#include "command.h"

#include <jansson.h>

enum {
    MAX_LIMITS = 32
};

struct limit {
    const struct limit_kind *kind;
    const char *typed;
    double bound;      /* In the unit of its kind. */
    size_t percentile; /* Its place among the percentiles asked for. */
};

/* Starts zeroed. */
struct limits {
    struct limit limits[MAX_LIMITS];
    size_t count;
    double percentiles[MAX_LIMITS];
    size_t percentile_count;
};

extern const struct option_spec limit_options[];

/* A failure has been reported. */
enum exit_status read_limits(struct limits *limits, const struct arguments *arguments);
/* {"passed", "checks"}, or NULL without memory. The report needs `limits->percentiles`. */
json_t *judge_limits(const struct limits *limits, json_t *document);

#endif
