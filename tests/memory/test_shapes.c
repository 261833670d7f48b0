/* Each shape of a live set gets its verdict, under each way of collecting and at any scale. */
#include "memory/feed.h"

#define TURN 6.283185307179586

/* The share of the heap that is live, as `x` goes from 0 to 1 over the log. */
typedef double (*shape_fn)(double x);

struct scale {
    double seconds;
    int64_t heap_bytes;
    int collections;
};

static const struct scale scales[] = {
    {20, 256 * MIB, 600},
    {21 * 86400, 32 * GIB, 20000},
};

static const gclog_collector collectors[] = {GCLOG_PARALLEL, GCLOG_G1, GCLOG_ZGC};

/* Shares of the heap. */
#define EDEN 0.1
#define SURVIVOR_NOISE 0.01
#define FLOATING_GARBAGE 0.04
/* How many times over the log promoted garbage would fill the heap. */
#define GARBAGE_TURNOVER 40

struct model {
    struct feed feed;
    struct scale scale;
    uint64_t random;
    double start_s;
    double garbage;
    double previous_live;
};

static double noise(struct model *model, double most)
{
    return most * next_random(&model->random);
}

static gclog_pool pool(const struct model *model, double before, double after)
{
    double mib = (double)model->scale.heap_bytes / MIB;
    return (gclog_pool){(int64_t)(before * mib) * MIB, (int64_t)(after * mib) * MIB,
                        model->scale.heap_bytes};
}

static void collect(struct model *model, double time_s, double live)
{
    struct feed *feed = &model->feed;
    if (feed->run.jvm.collector == GCLOG_ZGC) {
        gclog_event event;
        gclog_event_init(&event, GCLOG_EVENT_CYCLE);
        event.cycle.heap = pool(model, live + 2 * EDEN, live + noise(model, FLOATING_GARBAGE));
        feed_event(feed, time_s, &event);
        return;
    }
    /* What dies stays where it is until the old generation is collected. */
    model->garbage += fmax(model->previous_live - live, 0) +
                      noise(model, 2.0 * GARBAGE_TURNOVER / fmax(model->scale.collections, 2000));
    model->previous_live = live;
    double used = live + model->garbage + noise(model, SURVIVOR_NOISE);
    feed_pause(feed, time_s, GCLOG_PAUSE_YOUNG, NULL, pool(model, used + EDEN, used));
    if (feed->run.jvm.collector == GCLOG_PARALLEL && used > 0.75) {
        model->garbage = 0;
        feed_pause(feed, time_s, GCLOG_PAUSE_FULL, "Ergonomics", pool(model, used, live));
    } else if (feed->run.jvm.collector == GCLOG_G1 && model->garbage > 0.2) {
        model->garbage = noise(model, FLOATING_GARBAGE);
        feed_pause(feed, time_s, GCLOG_PAUSE_REMARK, NULL, pool(model, used, used));
        feed_pause(feed, time_s, GCLOG_PAUSE_MIXED, NULL, pool(model, used, live + model->garbage));
    }
}

static void play(struct model *model, shape_fn shape, double from, double to)
{
    int steps = model->scale.collections;
    for (int i = (int)(from * steps) + 1; i <= (int)(to * steps); i++) {
        double x = (double)i / steps;
        collect(model, model->start_s + x * model->scale.seconds, shape(x));
    }
}

static void begin(struct model *model, size_t variant)
{
    *model = (struct model){.scale = scales[variant % COUNT_OF(scales)], .random = variant};
    feed_begin(&model->feed, collectors[variant / COUNT_OF(scales) % COUNT_OF(collectors)],
               model->scale.heap_bytes);
}

/* Every scale with every collector, under several seeds. */
#define VARIANTS (3 * COUNT_OF(scales) * COUNT_OF(collectors))

static void expect(shape_fn shape, const char *verdict)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        play(&model, shape, 0, 1);
        assert_says(feed_answer(&model.feed), "verdict", verdict);
        feed_end(&model.feed);
    }
}

/* `slope` and `onset` are those of the shape; `tolerance` is a share of the rate and of the log. */
static void expect_leak(shape_fn shape, double slope, double onset, double tolerance)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        play(&model, shape, 0, 1);
        json_t *oom = feed_answer(&model.feed);
        double seconds = model.scale.seconds;
        double rate = slope * (double)model.scale.heap_bytes / seconds;
        assert_says(oom, "verdict", "leaking");
        assert_near(number_in(oom, "growth_bytes_per_s"), rate, tolerance * rate);
        assert_near(number_in(json_object_get(oom, "began"), "time_s"), onset * seconds,
                    tolerance * seconds);
        feed_end(&model.feed);
    }
}

static double level(double x)
{
    (void)x;
    return 0.3;
}

static double leak(double x)
{
    return 0.1 + 0.5 * x;
}

static double warm_up(double x)
{
    return fmin(0.1 + x, 0.5);
}

static double slowing_warm_up(double x)
{
    return 0.5 - 0.4 * exp(-8 * x);
}

static double step(double x)
{
    return x < 0.6 ? 0.2 : 0.45;
}

static double days(double x, double count)
{
    return 0.08 * (1 - cos(TURN * count * x));
}

/* Ends on a morning, with the load still going up. */
static double daily(double x)
{
    return 0.25 + days(x, 7.45);
}

static double daily_leak(double x)
{
    return 0.1 + 0.35 * x + days(x, 7.45);
}

static double late_leak(double x)
{
    return 0.2 + 1.5 * fmax(x - 0.7, 0);
}

static double leak_after_warm_up(double x)
{
    return fmin(0.05 + 3 * x, 0.3 + 0.3 * x);
}

static double released(double x)
{
    return x > 0.4 && x < 0.5 ? 0.6 : 0.2;
}

static void healthy_shapes_are_stable(void **state)
{
    static const shape_fn shapes[] = {level, warm_up, slowing_warm_up, step, daily, released};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect(shapes[i], "stable");
}

static void a_leak_has_its_rate_and_onset(void **state)
{
    expect_leak(leak, 0.5, 0, 0.1);
}

static void a_leak_shows_through_a_daily_cycle(void **state)
{
    expect_leak(daily_leak, 0.35, 0, 0.3);
}

static void a_daily_peak_brings_the_end_nearer(void **state)
{
    struct model model = {.scale = scales[1]};
    feed_begin(&model.feed, GCLOG_ZGC, model.scale.heap_bytes);
    play(&model, daily_leak, 0, 1);
    double full = 1;
    while (daily_leak(full) < 0.98)
        full += 0.001;
    double truth = (full - 1) * model.scale.seconds;
    assert_near(number_in(feed_answer(&model.feed), "remaining_s"), truth, 0.15 * truth);
    feed_end(&model.feed);
}

static void a_leak_may_start_late(void **state)
{
    expect_leak(late_leak, 1.5, 0.7, 0.15);
}

static void a_warm_up_does_not_count_towards_the_rate(void **state)
{
    expect_leak(leak_after_warm_up, 0.3, 0.05, 0.2);
}

static void a_daily_cycle_is_no_leak_at_any_hour(void **state)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        play(&model, daily, 0, 0.5);
        for (int percent = 50; percent < 100; percent += 2) {
            play(&model, daily, percent / 100.0, (percent + 2) / 100.0);
            assert_false(text_is(feed_answer(&model.feed), "verdict", "leaking"));
        }
        feed_end(&model.feed);
    }
}

static void the_interval_holds_the_true_time_in_a_log_that_starts_mid_run(void **state)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        model.feed.run.jvm.starts_at_launch = false;
        model.start_s = 50 * model.scale.seconds;
        play(&model, leak, 0.3, 1);
        json_t *oom = feed_answer(&model.feed);
        double truth = (0.95 - leak(1)) / 0.5 * model.scale.seconds;
        assert_near(number_in(oom, "remaining_s"), truth, 0.2 * truth);
        assert_true(number_in(oom, "remaining_low_s") < truth);
        assert_true(number_in(oom, "remaining_high_s") > truth);
        feed_end(&model.feed);
    }
}

static void a_log_with_no_clock_has_a_verdict_but_no_rate(void **state)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        model.feed.run.jvm.clock = GCLOG_CLOCK_NONE;
        play(&model, leak, 0, 1);
        json_t *oom = feed_answer(&model.feed);
        assert_says(oom, "verdict", "leaking");
        assert_unknown(oom, "growth_bytes_per_s");
        assert_unknown(oom, "remaining_s");
        assert_contains(text_in(oom, "advice"), "uptime");
        feed_end(&model.feed);
    }
}

static void a_gap_hides_no_climb(void **state)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        play(&model, leak, 0, 0.6);
        gclog_event gap;
        gclog_event_init(&gap, GCLOG_EVENT_GAP);
        feed_event(&model.feed, 0.85 * model.scale.seconds, &gap);
        play(&model, leak, 0.85, 1);
        json_t *oom = feed_answer(&model.feed);
        double rate = 0.5 * (double)model.scale.heap_bytes / model.scale.seconds;
        assert_says(oom, "verdict", "leaking");
        assert_near(number_in(oom, "growth_bytes_per_s"), rate, 0.1 * rate);
        feed_end(&model.feed);
    }
}

static double staircase(double x)
{
    return 0.1 + 0.08 * floor(7.9 * x);
}

static void a_step_of_a_staircase_is_no_plateau(void **state)
{
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        struct model model;
        begin(&model, variant);
        play(&model, staircase, 0, 0.4);
        for (int percent = 40; percent < 100; percent += 5) {
            play(&model, staircase, percent / 100.0, (percent + 5) / 100.0);
            assert_false(text_is(feed_answer(&model.feed), "verdict", "stable"));
        }
        assert_says(feed_answer(&model.feed), "verdict", "leaking");
        feed_end(&model.feed);
    }
}

static double last_hours(double x)
{
    return 0.2 + 100 * fmax(x - 0.995, 0);
}

static void the_last_hours_of_three_weeks_are_seen_in_detail(void **state)
{
    struct model model = {.scale = {21 * 86400, 32 * GIB, 200000}};
    feed_begin(&model.feed, GCLOG_ZGC, model.scale.heap_bytes);
    play(&model, last_hours, 0, 1);
    json_t *oom = feed_answer(&model.feed);
    assert_says(oom, "verdict", "leaking");
    assert_near(number_in(oom, "remaining_s"), 0.0028 * model.scale.seconds, 600);
    feed_end(&model.feed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_shapes_are_stable),
        cmocka_unit_test(a_leak_has_its_rate_and_onset),
        cmocka_unit_test(a_leak_shows_through_a_daily_cycle),
        cmocka_unit_test(a_daily_peak_brings_the_end_nearer),
        cmocka_unit_test(a_leak_may_start_late),
        cmocka_unit_test(a_warm_up_does_not_count_towards_the_rate),
        cmocka_unit_test(a_daily_cycle_is_no_leak_at_any_hour),
        cmocka_unit_test(the_interval_holds_the_true_time_in_a_log_that_starts_mid_run),
        cmocka_unit_test(a_log_with_no_clock_has_a_verdict_but_no_rate),
        cmocka_unit_test(a_gap_hides_no_climb),
        cmocka_unit_test(a_step_of_a_staircase_is_no_plateau),
        cmocka_unit_test(the_last_hours_of_three_weeks_are_seen_in_detail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
