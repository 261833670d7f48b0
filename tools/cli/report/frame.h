/* What all report commands share: their options, and the way from inputs to JSON to output. */
#ifndef CLI_REPORT_FRAME_H
#define CLI_REPORT_FRAME_H

#include "render/screen.h"

#include <gclog/analyze.h>

#include <jansson.h>

/* A list of formats starts with the default, and ends with one without a name. */
struct report_format {
    const char *name;
    void (*write)(const struct screen *screen, json_t *document);
    unsigned in_depth;    /* GCLOG_TOPIC bits. */
    size_t series_points; /* 0 for the library's default. */
    bool needs_file;      /* It is of no use on a terminal. */
    bool holds_all_runs;  /* It cannot take them one at a time from the shelf. */
};

extern const struct option_spec format_option[];  /* --format text, json, csv or html. */
extern const struct option_spec report_options[]; /* --pid, -o, --from, --to, --run, the limits. */

/* All of a command that analyzes its operands and writes the result. */
enum exit_status run_report(const struct arguments *arguments, const struct report_format *formats);

/* The steps of run_report(), for a command that does more between them. Failures are reported. */
struct report_plan {
    const struct report_format *format;
    gclog_analysis_options options;
};
enum exit_status plan_report(struct report_plan *plan, const struct arguments *arguments,
                             const struct report_format *formats);
/* The caller releases *document. */
enum exit_status analyze_inputs(json_t **document, const struct report_plan *plan,
                                const struct command *command, const char *const *inputs,
                                size_t count);
enum exit_status write_report(const struct report_plan *plan, const struct arguments *arguments,
                              json_t *document);

/* The `write` of every JSON format. */
void write_json(const struct screen *screen, json_t *document);

#endif
