/* For tests of the analysis: writing small logs, and reading the report on them. */
#ifndef TESTS_REPORTS_H
#define TESTS_REPORTS_H

#include "support/support.h"

#include <gclog/analyze.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MB (1024.0 * 1024.0)

/* The whole document, which the caller releases. `options` may be NULL. */
json_t *report_on(const char *path, const gclog_analysis_options *options);
/* The object of the only run. */
json_t *run_in(const char *path, const gclog_analysis_options *options);

/* A path is keys and array places with dots between. These fail the test if there is none such. */
json_t *member(json_t *root, const char *path);
double figure(json_t *root, const char *path);
const char *word(json_t *root, const char *path);

/* These give NAN, NULL or false if the object has no such number or text. */
double number_in(const json_t *object, const char *key);
const char *text_in(const json_t *object, const char *key);
bool text_is(const json_t *object, const char *key, const char *expected);

#define assert_near(got, want, margin)                                                             \
    do {                                                                                           \
        if (!(fabs((double)(got) - (want)) <= (margin)))                                           \
            fail_msg("%s is %.12g, not %.12g", #got, (double)(got), (double)(want));               \
    } while (0)
#define assert_figure(root, path, want) assert_near(figure(root, path), want, 1e-6)
#define assert_unknown(root, path) assert_true(json_is_null(member(root, path)))

/* The run's finding with that id, or NULL. */
json_t *finding_in(json_t *run, const char *id);

/* Starts a unified log. `collector` is as the JVM names it, such as "G1"; NULL starts mid-run. */
FILE *start_log(const char *path, const char *collector, int jdk);
void log_line(FILE *log, double uptime_s, const char *tags, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* A pause of G1 in a heap of 1000 regions of 1 MiB. Pairs are before and after. */
struct g1_pause {
    double start_s;
    double ms;
    const char *title; /* Default: "Young (Normal) (G1 Evacuation Pause)". */
    int eden;
    int survivor[2]; /* Of at most 10. */
    int old[2];
    int humongous[2];
    const char *cpu; /* Default: one busy thread. */
};

void log_g1_pause(FILE *log, int id, struct g1_pause pause);

#endif
