/* Dates in a report are those of the log's lines, also where its zone or its clock changes. */
#include "support/reports.h"

/* A pause each minute from 01:30 +01:00. The change comes at 02:00, between two long ones. */
static void write_log(int later_hour, const char *later_zone)
{
    FILE *log = start_log("gc.log", NULL, 0);
    for (int i = 0; i < 60; i++)
        fprintf(log,
                "[2027-03-28T%02d:%02d:00.500%s][%d.500s][info][gc] GC(%d) Pause Young (Normal) "
                "(G1 Evacuation Pause) 70M->10M(99M) %d.000ms\n",
                i < 30 ? 1 : later_hour, (30 + i) % 60, i < 30 ? "+0100" : later_zone, 60 * (i + 1),
                i,
                i == 10   ? 400
                : i == 40 ? 500
                          : 100);
    fclose(log);
}

static void assert_window(const char *from, const char *to, int count, const char *longest_at)
{
    json_t *run = run_in("gc.log", &(gclog_analysis_options){.from = from, .to = to});
    assert_figure(run, "pauses.count", count);
    assert_string_equal(word(run, "pauses.worst.0.date"), longest_at);
    json_decref(run);
}

static void summer_time(void **state)
{
    write_log(3, "+0200");
    json_t *run = run_in("gc.log", NULL);
    assert_string_equal(word(run, "start_date"), "2027-03-28T01:30:00.500+01:00");
    assert_string_equal(word(run, "end_date"), "2027-03-28T03:29:00.500+02:00");
    json_decref(run);
    assert_window("2027-03-28T01:35", "2027-03-28T01:45", 10, "2027-03-28T01:40:00.100+01:00");
    assert_window("2027-03-28T03:05", "2027-03-28T03:15", 10, "2027-03-28T03:10:00.000+02:00");
    assert_window("2027-03-28T01:05Z", NULL, 25, "2027-03-28T03:10:00.000+02:00");
    /* That hour never was. */
    assert_window("2027-03-28T02:30", NULL, 30, "2027-03-28T03:10:00.000+02:00");
    assert_tells("gclog pauses gc.log", 0, "2027-03-28 03:10:00");
}

static void a_clock_that_is_set_ahead(void **state)
{
    write_log(7, "+0100");
    assert_window(NULL, "2027-03-28T01:45", 15, "2027-03-28T01:40:00.100+01:00");
    assert_window("2027-03-28T07:05", NULL, 25, "2027-03-28T07:10:00.000+01:00");
    assert_tells("gclog pauses gc.log", 0, "2027-03-28 01:40:00");
}

static void a_clock_that_is_set_back(void **state)
{
    write_log(0, "+0100");
    assert_window(NULL, "1830s", 30, "2027-03-28T01:40:00.100+01:00");
    assert_window(NULL, NULL, 60, "2027-03-28T00:10:00.000+01:00");
    assert_window("2027-03-28T00:05", "2027-03-28T00:15", 10, "2027-03-28T00:10:00.000+01:00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(summer_time),
        scratch_test(a_clock_that_is_set_ahead),
        scratch_test(a_clock_that_is_set_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
