/* The limits of `gclog check`. One that the log cannot settle is not met. */
#ifndef CLI_REPORT_LIMITS_H
#define CLI_REPORT_LIMITS_H

#include "command.h"

#include <gclog/check.h>

#include <jansson.h>

enum {
    MAX_LIMITS = 32
};

/* Starts zeroed. */
struct limits {
    gclog_limit limits[MAX_LIMITS];
    const char *typed[MAX_LIMITS];
    size_t count;
};

extern const struct option_spec limit_options[];

/* Both report their failures. */
enum exit_status read_limits(struct limits *limits, const struct arguments *arguments);
/* {"passed", "checks"}, which the caller releases. *judgement starts as NULL. */
enum exit_status judge_limits(json_t **judgement, const struct limits *limits,
                              const struct arguments *arguments,
                              const gclog_analysis_options *options);

#endif
