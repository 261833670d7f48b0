/* The events that are kept for charts. */
#include "support/reports.h"

#include <stdlib.h>

enum {
    POINTS = 32,
    LONG_RUN = 5000
};

static const gclog_analysis_options charted = {.in_depth = GCLOG_TOPIC_TIMELINE,
                                               .series_points = POINTS};

/* The row of the event with that id, or -1. */
static int row_of(json_t *run, int gc_id)
{
    json_t *ids = member(run, "timeline.events.gc_id");
    for (size_t row = 0; row < json_array_size(ids); row++)
        if (json_integer_value(json_array_get(ids, row)) == gc_id)
            return (int)row;
    return -1;
}

static void a_short_run_keeps_every_event_with_its_line(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    struct g1_pause pause = {1, 4, NULL, 50, {0, 3}, {10, 12}, {7, 5}};
    log_g1_pause(log, 0, pause);
    pause.start_s = 2;
    pause.title = "Full (System.gc())";
    log_g1_pause(log, 1, pause);
    fclose(log);
    json_t *run = run_in("gc.log", &charted), *events = member(run, "timeline.events");
    assert_true(json_is_false(member(run, "timeline.thinned")));
    assert_figure(run, "timeline.event_count", 2);
    assert_figure(events, "time_s.1", 2);
    assert_figure(events, "duration_ms.1", 4);
    assert_figure(events, "line.1", 17);
    assert_figure(events, "title.1", 1);
    assert_string_equal(word(run, "timeline.titles.1.cause"), "System.gc()");
    assert_string_equal(word(run, "timeline.files.0"), "gc.log");
    assert_figure(events, "heap_before_bytes.0", 67 * MB);
    assert_figure(events, "heap_after_bytes.0", 20 * MB);
    assert_figure(events, "young_after_bytes.0", 3 * MB);
    assert_figure(events, "old_after_bytes.0", 12 * MB);
    assert_figure(events, "humongous_after_bytes.0", 5 * MB);
    assert_unknown(events, "metaspace_bytes");
    json_decref(run);
}

static struct g1_pause ordinary_pause(int id)
{
    return (struct g1_pause){id + 1, 5 + id % 3, NULL, 100, {0, 0}, {300, 300}, {1, 1}};
}

static void a_long_run_keeps_what_stands_out(void **state)
{
    enum {
        SLOW = 1001, /* The next one is too. */
        LOW = 2002,
        HIGH = 2503,
        HUMONGOUS = 3004,
        STORM = 4001,
        STORM_LENGTH = 40
    };
    FILE *log = start_log("gc.log", "G1", 21);
    for (int id = 0; id < LONG_RUN; id++) {
        struct g1_pause pause = ordinary_pause(id);
        if (id == SLOW || id == SLOW + 1)
            pause.ms = 300;
        if (id == LOW || id == HIGH)
            pause.old[1] = id == LOW ? 50 : 390;
        if (id == HUMONGOUS) {
            pause.humongous[0] = 60;
            pause.eden = 10;
        }
        if (id >= STORM && id < STORM + STORM_LENGTH)
            pause.title = "Full (G1 Compaction Pause)";
        log_g1_pause(log, id, pause);
    }
    fclose(log);
    json_t *run = run_in("gc.log", &charted);
    assert_true(json_is_true(member(run, "timeline.thinned")));
    assert_figure(run, "timeline.event_count", LONG_RUN);
    assert_in_range(json_array_size(member(run, "timeline.events.number")), POINTS, 16 * POINTS);
    const int wanted[] = {SLOW, SLOW + 1, LOW, HIGH, HUMONGOUS};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_int_not_equal(row_of(run, wanted[i]), -1);
    assert_int_equal(row_of(run, STORM + STORM_LENGTH - 1) - row_of(run, STORM), STORM_LENGTH - 1);
    assert_int_equal(row_of(run, LONG_RUN - 1) - row_of(run, LONG_RUN - 1 - POINTS), POINTS);
    json_decref(run);
}

/* The promise to a reader: wherever a pause was left out, one as long is drawn close by. */
static void no_pause_is_longer_than_all_that_are_kept_near_it(void **state)
{
    unsigned seed = 7;
    int ms[LONG_RUN];
    FILE *log = start_log("gc.log", "G1", 21);
    for (int id = 0; id < LONG_RUN; id++) {
        struct g1_pause pause = ordinary_pause(id);
        pause.ms = ms[id] = 1 + rand_r(&seed) % (1 + id / 10);
        log_g1_pause(log, id, pause);
    }
    fclose(log);
    json_t *run = run_in("gc.log", &charted), *ids = member(run, "timeline.events.gc_id");
    for (int id = 0; id < LONG_RUN; id++) {
        bool covered = false;
        for (size_t row = 0; row < json_array_size(ids); row++) {
            int kept = (int)json_integer_value(json_array_get(ids, row));
            covered |= abs(kept - id) <= LONG_RUN / POINTS && ms[kept] >= ms[id];
        }
        assert_true(covered);
    }
    json_decref(run);
}

static void a_gap_runs_from_one_event_to_the_next(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int id = 0; id < 100; id++)
        if (id < 30 || id >= 70)
            log_g1_pause(log, id, ordinary_pause(id));
    fclose(log);
    json_t *run = run_in("gc.log", &charted);
    assert_int_equal(json_array_size(member(run, "timeline.gaps")), 1);
    assert_near(figure(run, "timeline.gaps.0.from_s"), 30, 0.01);
    assert_near(figure(run, "timeline.gaps.0.to_s"), 71, 0.01);
    json_decref(run);
}

static double sum_of(json_t *run, const char *column)
{
    json_t *cells = json_object_get(member(run, "timeline.events"), column);
    double sum = 0;
    for (size_t row = 0; row < json_array_size(cells); row++)
        sum += json_number_value(json_array_get(cells, row));
    return sum;
}

static void the_kept_events_count_those_that_are_left_out(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int id = 0; id < LONG_RUN; id++) {
        struct g1_pause pause = ordinary_pause(id);
        if (id % 3 == 2)
            pause.title = "Young (Mixed) (G1 Evacuation Pause)";
        pause.old[0] += 2 * (id % 3);
        pause.old[1] += 2 * ((id + 1) % 3);
        log_g1_pause(log, id, pause);
    }
    fclose(log);
    json_t *run = run_in("gc.log", &charted);
    assert_true(json_is_true(member(run, "timeline.thinned")));
    assert_near(sum_of(run, "pause_count"), LONG_RUN, 0);
    assert_near(sum_of(run, "paused_ms"), figure(run, "pauses.total_ms"), 1e-6);
    assert_near(sum_of(run, "allocated_bytes"), figure(run, "allocation.bytes"), 0);
    /* A third of the collections hide what they promote. The rate is not a third lower for it. */
    assert_near(figure(run, "promotion.bytes_per_s"), 2 * MB, 0.001 * MB);
    assert_near(sum_of(run, "promoted_bytes") / sum_of(run, "promotion_s"), 2 * MB, 0.001 * MB);
    json_decref(run);
}

static void a_pause_keeps_its_longest_phases_and_its_cpu_times(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    log_line(log, 1, "gc,start", "GC(0) Pause Full (System.gc())");
    for (int phase = 1; phase <= 9; phase++)
        log_line(log, 1, "gc,phases", "GC(0) Phase %d: Step %d.000ms", phase, phase * 4 % 11);
    log_line(log, 1.06, "gc", "GC(0) Pause Full (System.gc()) 9M->5M(99M) 60.000ms");
    log_line(log, 1.06, "gc,cpu", "GC(0) User=0.11s Sys=0.02s Real=0.06s");
    fclose(log);
    json_t *run = run_in("gc.log", &charted), *phases = member(run, "timeline.events.phases.0");
    assert_int_equal(json_array_size(phases), 2 * 8);
    assert_string_equal(word(run, "timeline.phase_names.0"), "Phase 8: Step");
    assert_figure(phases, "1", 10);
    assert_figure(phases, "15", 2);
    assert_figure(run, "timeline.events.user_ms.0", 110);
    assert_figure(run, "timeline.events.sys_ms.0", 20);
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_short_run_keeps_every_event_with_its_line),
        scratch_test(a_long_run_keeps_what_stands_out),
        scratch_test(no_pause_is_longer_than_all_that_are_kept_near_it),
        scratch_test(the_kept_events_count_those_that_are_left_out),
        scratch_test(a_pause_keeps_its_longest_phases_and_its_cpu_times),
        scratch_test(a_gap_runs_from_one_event_to_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
