/* An analysis can be asked at any moment, and need not know where its run will end. */
#include "analyze/analysis.h"
#include "serialize/parts.h"
#include "support/reports.h"

#include <stdlib.h>

enum {
    EVENTS_BETWEEN_QUESTIONS = 97
};

struct growing_run {
    gclog_run run;
    struct analysis *analysis;
    int64_t events;
    int64_t pauses;
};

static bool feed_and_ask(void *context, const gclog_event *event)
{
    struct growing_run *growing = context;
    growing->run.last_ns = max_i64(growing->run.last_ns, event->clock_ns);
    growing->pauses += event->type == GCLOG_EVENT_PAUSE;
    analysis_feed(growing->analysis, event);
    if (++growing->events % EVENTS_BETWEEN_QUESTIONS == 0) {
        const struct summary *so_far = analysis_summary(growing->analysis);
        assert_int_equal(so_far->pauses.all.count, growing->pauses);
        assert_int_equal(so_far->to_ns, growing->run.last_ns);
    }
    return true;
}

static void assert_ends_as_the_report(const char *path)
{
    const gclog_analysis_options options = {.in_depth = GCLOG_TOPIC_ALL};
    gclog_db *db;
    const gclog_run *runs;
    size_t count;
    assert_int_equal(gclog_db_load(&db, &path, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_runs(&runs, &count, db, NULL), GCLOG_OK);
    struct growing_run growing = {.run = *runs};
    growing.run.last_ns = runs->first_ns;
    growing.analysis = analysis_new(&growing.run, WHOLE_RUN, &options);
    assert_int_equal(
        gclog_db_replay(db, runs, analysis_wants(growing.analysis), feed_and_ask, &growing, NULL),
        GCLOG_OK);
    assert_true(growing.events > EVENTS_BETWEEN_QUESTIONS);
    growing.run.last_ns = runs->last_ns;

    json_t *got = json_run(analysis_summary(growing.analysis)), *document;
    assert_int_equal(gclog_analyze_tree(&document, db, &options, NULL), GCLOG_OK);
    json_t *expected = member(document, "runs.0"), *value;
    const char *key;
    /* These take the other runs. */
    json_object_del(expected, "urgency");
    json_object_del(expected, "service");
    json_object_foreach (expected, key, value)
        if (!json_equal(value, json_object_get(got, key)))
            fail_msg("%s differs for %s", key, path);
    json_decref(got);
    json_decref(document);
    analysis_free(growing.analysis);
    gclog_db_close(db);
}

static void asking_on_the_way_changes_no_answer(void **state)
{
    assert_ends_as_the_report(FIXTURE("jdk17-g1-leak.log"));
    assert_ends_as_the_report(FIXTURE("jdk11-cms-sawtooth.log.xz"));
    assert_ends_as_the_report(FIXTURE("jdk21-genzgc-sawtooth.log.xz"));
    assert_ends_as_the_report(FIXTURE("jdk21-shenandoah-leak.log.xz"));
}

static void a_series_of_a_month_keeps_its_peaks_and_rates(void **state)
{
    const int64_t day_ns = 86400 * NS_PER_S;
    struct time_series peaks, rates;
    assert_true(time_series_init(&peaks, SERIES_OF_MOST, 0, 30));
    assert_true(time_series_init(&rates, SERIES_OF_RATES, 0, 30));
    for (int64_t minute = 0; minute < 30 * 1440; minute++) {
        int64_t now_ns = minute * MINUTE_NS, day = minute / 1440;
        time_series_offer(&peaks, now_ns, minute % 1440 == 720 ? 1000 + day : 1);
        time_series_spread(&rates, now_ns, now_ns + MINUTE_NS, day < 15 ? 6000 : 12000);
    }
    struct series_steps most = time_series_steps(&peaks, 30 * day_ns);
    struct series_steps per_s = time_series_steps(&rates, 30 * day_ns);
    assert_int_equal(most.count, 30);
    for (int day = 0; day < 30; day++) {
        assert_near(step_value(&most.steps[day]), 1000 + day, 0);
        /* One cell holds the change of rate, and a cell is a sixteenth of a step at most. */
        double margin = day == 14 || day == 15 ? 100.0 / 16 : 1e-6;
        assert_near(step_value(&per_s.steps[day]), day < 15 ? 100 : 200, margin);
    }
    time_series_free(&peaks);
    time_series_free(&rates);
}

static void a_pause_on_the_boundary_lies_in_one_window(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 1; i <= 9; i++)
        log_g1_pause(log, i, (struct g1_pause){.start_s = i, .ms = 10, .eden = 100});
    fclose(log);
    json_t *before = run_in("gc.log", &(gclog_analysis_options){.to = "5s"});
    json_t *after = run_in("gc.log", &(gclog_analysis_options){.from = "5s"});
    assert_figure(before, "pauses.count", 4);
    assert_figure(after, "pauses.count", 5);
    assert_figure(before, "allocation.bytes", 400 * MB);
    assert_figure(after, "allocation.bytes", 500 * MB);
    json_decref(before);
    json_decref(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(asking_on_the_way_changes_no_answer),
        scratch_test(a_series_of_a_month_keeps_its_peaks_and_rates),
        scratch_test(a_pause_on_the_boundary_lies_in_one_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
