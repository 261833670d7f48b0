/* Every report is what docs/report.schema.json says, brief and in depth. */
#include "support/reports.h"

#include <glob.h>
#include <stdlib.h>

/* Debian's python3-jsonschema is installed for Debian's Python, which PATH may not lead to. */
#define VALIDATE "/usr/bin/python3 -m jsonschema '" SOURCE_DIR "/docs/report.schema.json'"

static void save_report(const char *const *inputs, size_t count, unsigned in_depth)
{
    static int number;
    static const double percentiles[] = {95};
    gclog_analysis_options options = {.in_depth = in_depth,
                                      .series_points = 2,
                                      .percentiles = percentiles,
                                      .percentile_count = in_depth > 0};
    gclog_db *db;
    char *json, path[32];
    assert_int_equal(gclog_db_load(&db, inputs, count, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_analyze(&json, db, &options, NULL), GCLOG_OK);
    snprintf(path, sizeof path, "%d.json", ++number);
    write_text(path, json);
    free(json);
    gclog_db_close(db);
}

static void reports_on_all_fixtures_follow_the_schema(void **state)
{
    glob_t logs, histograms;
    assert_int_equal(glob(FIXTURE("{,*/}*.log*"), GLOB_BRACE, NULL, &logs), 0);
    for (size_t i = 0; i < logs.gl_pathc; i++)
        save_report((const char *const *)&logs.gl_pathv[i], 1, i % 4 == 0 ? 0 : GCLOG_TOPIC_ALL);
    assert_int_equal(glob(FIXTURE("classes/*.txt*"), 0, NULL, &histograms), 0);
    save_report((const char *const *)histograms.gl_pathv, histograms.gl_pathc, GCLOG_TOPIC_ALL);
    globfree(&logs);
    globfree(&histograms);
    assert_tells(VALIDATE " $(printf -- '-i %s ' *.json)", 0, "");
}

static void the_schema_refuses_a_key_that_it_lacks(void **state)
{
    assert_tells(
        "gclog --format json '" FIXTURE(
            "jdk17-g1-leak.log") "'"
                                 " | sed 's/\"peak_bytes\"/\"top_bytes\": 1, &/' | " VALIDATE,
        1, "top_bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(reports_on_all_fixtures_follow_the_schema),
        scratch_test(the_schema_refuses_a_key_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
