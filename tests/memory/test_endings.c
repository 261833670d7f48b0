/* How memory runs out, and what only looks like it. */
#include "memory/feed.h"

#define HEAP (1000 * MIB)

static gclog_pool mib(int64_t before, int64_t after)
{
    return (gclog_pool){before * MIB, after * MIB, HEAP};
}

/* One collection a second, after each of which `step` MiB more remain. Returns the time after. */
static double collect(struct feed *feed, double from_s, int count, gclog_pause_kind kind,
                      int64_t after, int64_t step)
{
    for (int i = 0; i < count; i++, after += step)
        feed_pause(feed, from_s + i, kind, "Allocation Failure",
                   mib(min_i64(after + 300, 999), after));
    return from_s + count;
}

/* Two full collections for one request. The first leaves `first` MiB, the second `second`. */
static void retry(struct feed *feed, double time_s, const char *cause, int64_t first,
                  int64_t second, int64_t humongous_bytes)
{
    feed_pause(feed, time_s, GCLOG_PAUSE_FULL, cause, mib(first + 9, first));
    gclog_event event = pause_event(GCLOG_PAUSE_FULL, cause, mib(first, second));
    event.pause.humongous.after = humongous_bytes;
    feed_event(feed, time_s + 0.011, &event);
}

static void notice(struct feed *feed, double time_s, gclog_notice_kind kind)
{
    gclog_event event;
    gclog_event_init(&event, GCLOG_EVENT_NOTICE);
    event.notice.kind = kind;
    feed_event(feed, time_s, &event);
}

static void assert_stages(const json_t *oom, const char *const *names, size_t count)
{
    const json_t *stages = json_object_get(oom, "stages");
    assert_int_equal(json_array_size(stages), count);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(text_in(json_array_get(stages, i), "stage"), names[i]);
}

static void a_death_in_the_middle_of_a_log_is_told_stage_by_stage(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    double now = collect(&feed, 0, 89, GCLOG_PAUSE_FULL, 100, 10);
    retry(&feed, now, "Allocation Failure", 990, 990, GCLOG_UNKNOWN);
    notice(&feed, now + 0.1, GCLOG_NOTICE_HEAP_OOM);
    collect(&feed, now + 1, 50000, GCLOG_PAUSE_YOUNG, 100, 0);

    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "exhausted");
    assert_says(oom, "pattern", "leak");
    assert_true(json_is_true(json_object_get(oom, "proved")));
    assert_near(number_in(oom, "growth_bytes_per_s"), 10.0 * MIB, 0.1 * MIB);
    assert_near(number_in(json_object_get(oom, "exhausted_at"), "line"), 91, 0);
    assert_unknown(oom, "remaining_s");
    static const char *const stages[] = {"floor-rises", "poor-reclaim", "last-resort", "error",
                                         "recovered"};
    assert_stages(oom, stages, COUNT_OF(stages));
    assert_says(member(oom, "afterwards"), "verdict", "stable");

    collect(&feed, now + 50001, 51, GCLOG_PAUSE_FULL, 100, 10);
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "exhausted");
    assert_says(member(oom, "afterwards"), "verdict", "leaking");
    assert_near(figure(oom, "afterwards.remaining_s"), 39, 3);
    feed_end(&feed);
}

static void a_spike_is_not_a_leak(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    double now = collect(&feed, 0, 500, GCLOG_PAUSE_YOUNG, 100, 0);
    now = collect(&feed, now, 8, GCLOG_PAUSE_YOUNG, 200, 100);
    retry(&feed, now, "Allocation Failure", 990, 990, GCLOG_UNKNOWN);
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "pattern", "spike");
    assert_true(json_is_false(json_object_get(oom, "proved")));
    feed_end(&feed);
}

static void a_heap_that_was_always_full_is_too_small(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    double now = collect(&feed, 0, 200, GCLOG_PAUSE_FULL, 940, 0);
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "stable");
    assert_says(oom, "pattern", "heap-too-small");
    retry(&feed, now, "Allocation Failure", 960, 960, GCLOG_UNKNOWN);
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "exhausted");
    assert_says(oom, "pattern", "heap-too-small");
    feed_end(&feed);
}

static void a_log_that_begins_with_a_full_heap_cannot_tell_why(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    feed.run.jvm.starts_at_launch = false;
    double now = collect(&feed, 86400, 200, GCLOG_PAUSE_FULL, 940, 0);
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "unknown");
    assert_contains(text_in(oom, "advice"), "rotated files");
    retry(&feed, now, "Allocation Failure", 960, 960, GCLOG_UNKNOWN);
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "exhausted");
    assert_unknown(oom, "pattern");
    feed_end(&feed);
}

static void a_failure_with_room_to_spare_is_fragmentation_or_one_request(void **state)
{
    static const struct {
        int64_t humongous_bytes;
        const char *pattern;
    } cases[] = {{150 * MIB, "fragmentation"}, {0, "oversized-request"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct feed feed;
        feed_begin(&feed, GCLOG_G1, HEAP);
        double now = collect(&feed, 0, 50, GCLOG_PAUSE_YOUNG, 300, 0);
        retry(&feed, now, "G1 Compaction Pause", 300, 300, cases[i].humongous_bytes);
        json_t *oom = feed_answer(&feed);
        assert_says(oom, "verdict", "exhausted");
        assert_says(oom, "pattern", cases[i].pattern);
        feed_end(&feed);
    }
}

static void a_retry_is_known_by_its_cause_however_late_it_comes(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    double now = collect(&feed, 0, 50, GCLOG_PAUSE_YOUNG, 300, 0);
    feed_pause(&feed, now, GCLOG_PAUSE_FULL, "Allocation Failure", mib(320, 300));
    feed_pause(&feed, now + 0.1, GCLOG_PAUSE_FULL, "Allocation Failure", mib(300, 300));
    assert_says(feed_answer(&feed), "pattern", "oversized-request");
    feed_end(&feed);
}

static void shenandoah_fails_a_request_larger_than_what_is_free(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SHENANDOAH, HEAP);
    for (int64_t request = 600; request <= 800; request += 200) {
        double now = collect(&feed, (double)request, 200, GCLOG_PAUSE_DEGENERATED, 300, 0);
        gclog_event event;
        gclog_event_init(&event, GCLOG_EVENT_NOTICE);
        event.notice = (gclog_notice){GCLOG_NOTICE_ALLOCATION_FAILED, "", request * MIB};
        feed_event(&feed, now, &event);
        feed_pause(&feed, now, GCLOG_PAUSE_FULL, NULL, mib(300, 300));
        assert_says(feed_answer(&feed), "pattern", request > 700 ? "oversized-request" : "level");
    }
    feed_end(&feed);
}

static void a_last_resort_that_works_is_no_death(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, HEAP);
    feed.run.jvm.jdk = 21;
    double now = collect(&feed, 0, 50, GCLOG_PAUSE_YOUNG, 300, 0);
    retry(&feed, now, "G1 Compaction Pause", 990, 300, 0); /* Soft references go. */
    now = collect(&feed, now + 1, 50, GCLOG_PAUSE_YOUNG, 300, 0);
    retry(&feed, now, "G1 Compaction Pause", 300, 300, 150 * MIB); /* Humongous objects move. */
    gclog_event next = pause_event(GCLOG_PAUSE_YOUNG, NULL, mib(900, 300));
    next.pause.humongous.before = 450 * MIB;
    feed_event(&feed, now + 1, &next);
    collect(&feed, now + 2, 50, GCLOG_PAUSE_YOUNG, 300, 0);
    assert_says(feed_answer(&feed), "verdict", "stable");
    feed_end(&feed);
}

static void a_squeezed_heap_that_still_serves_requests_has_not_run_out(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, HEAP);
    double now = collect(&feed, 0, 89, GCLOG_PAUSE_FULL, 100, 10);
    for (int i = 0; i < 20; i++)
        feed_pause(&feed, now + 0.015 * i, GCLOG_PAUSE_FULL, "G1 Compaction Pause", mib(999, 995));
    assert_says(feed_answer(&feed), "verdict", "leaking");
    feed_end(&feed);
}

static void collections_on_request_are_no_pressure(void **state)
{
    static const char *const causes[] = {"System.gc()", "Heap Dump Initiated GC", NULL};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        struct feed feed;
        feed_begin(&feed, GCLOG_SERIAL, HEAP);
        double now = collect(&feed, 0, 50, GCLOG_PAUSE_YOUNG, 300, 0);
        retry(&feed, now, causes[i], 300, 300, GCLOG_UNKNOWN);
        assert_says(feed_answer(&feed), "verdict", "stable");
        feed_end(&feed);
    }
}

static void an_untested_climb_is_rising_and_one_test_settles_nothing(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, HEAP);
    double now = collect(&feed, 0, 51, GCLOG_PAUSE_YOUNG, 100, 10);
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "rising");
    assert_near(number_in(oom, "remaining_s"), 40, 4);

    now = collect(&feed, now, 1, GCLOG_PAUSE_FULL, 300, 0);
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "unknown");
    assert_contains(text_in(oom, "advice"), "jcmd");

    now = collect(&feed, now, 1, GCLOG_PAUSE_YOUNG, 300, 0);
    for (int tooth = 0; tooth < 3; tooth++) {
        now = collect(&feed, now, 45, GCLOG_PAUSE_YOUNG, 310, 10);
        now = collect(&feed, now, 1, GCLOG_PAUSE_FULL, 300 + tooth % 2, 0);
    }
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "stable");
    assert_says(oom, "pattern", "sawtooth");
    feed_end(&feed);
}

static void a_ragged_rise_is_not_called_stable(void **state)
{
    static const int64_t sizes[] = {180, 210, 320, 290, 340, 400, 510, 650, 490};
    struct feed feed;
    feed_begin(&feed, GCLOG_SHENANDOAH, HEAP);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        collect(&feed, (double)i, 1, GCLOG_PAUSE_DEGENERATED, sizes[i], 0);
    assert_false(text_is(feed_answer(&feed), "verdict", "stable"));
    feed_end(&feed);
}

static void a_log_without_sizes_is_unknown(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, GCLOG_UNKNOWN);
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "unknown");
    assert_contains(text_in(oom, "advice"), "-Xlog:gc*");
    assert_unknown(oom, "live_bytes");
    assert_unknown(oom, "limit_bytes");
    feed_end(&feed);
}

static void metaspace_is_forecast_by_what_it_commits(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    for (int i = 1; i <= 60; i++) {
        bool full = i % 20 == 0;
        gclog_event event = pause_event(full ? GCLOG_PAUSE_FULL : GCLOG_PAUSE_YOUNG,
                                        full ? "Metadata GC Threshold" : NULL, mib(400, 100));
        event.pause.metaspace = (gclog_pool){i * MIB, i * MIB, 2 * i * MIB};
        feed_event(&feed, i, &event);
    }
    /* Without a limit, 60 MiB of classes in a minute may be a start-up. */
    json_t *oom = feed_answer(&feed);
    assert_says(oom, "verdict", "rising");
    assert_says(oom, "area", "metaspace");
    assert_says(json_object_get(oom, "heap"), "verdict", "stable");
    assert_contains(text_in(oom, "advice"), "--max-metaspace");

    feed.run.jvm.metaspace_max_bytes = 200 * MIB;
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "leaking");
    assert_near(number_in(oom, "remaining_s"), 40, 0.5);

    feed_pause(&feed, 100, GCLOG_PAUSE_FULL, "Metadata GC Clear Soft References", mib(100, 100));
    oom = feed_answer(&feed);
    assert_says(oom, "verdict", "exhausted");
    assert_says(oom, "area", "metaspace");
    feed_end(&feed);
}

static void errors_that_recur_are_no_recovery(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    double now = 0;
    for (int round = 0; round < 4; round++) {
        now = collect(&feed, now + 1, 9, GCLOG_PAUSE_FULL, 100, 110);
        notice(&feed, now, GCLOG_NOTICE_HEAP_OOM);
    }
    collect(&feed, now + 1, 20, GCLOG_PAUSE_FULL, 100, 0);
    json_t *afterwards = member(feed_answer(&feed), "afterwards");
    assert_says(afterwards, "verdict", "exhausted");
    assert_contains(text_in(afterwards, "summary"), "again 3 times");
    assert_near(figure(afterwards, "exhausted_at.time_s"), now, 0);
    feed_end(&feed);
}

static void an_endless_map_is_a_leak_however_fast_it_fills(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_G1, HEAP);
    for (int64_t used = 50; used < 1000; used += 50)
        feed_pause(&feed, (double)used / 500, GCLOG_PAUSE_YOUNG, NULL, mib(used, used));
    retry(&feed, 2, "G1 Compaction Pause", 995, 995, 0);
    assert_says(feed_answer(&feed), "pattern", "leak");
    feed_end(&feed);
}

static void a_climb_of_hours_is_a_leak_also_after_weeks_of_calm(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_SERIAL, HEAP);
    for (int hour = 0; hour < 500; hour++)
        collect(&feed, hour * 3600.0, 1, GCLOG_PAUSE_YOUNG, 100, 0);
    for (int hour = 0; hour < 12; hour++)
        collect(&feed, (500 + hour) * 3600.0, 1, GCLOG_PAUSE_FULL, 170 + 70 * hour, 0);
    retry(&feed, 512 * 3600.0, "Allocation Failure", 990, 990, GCLOG_UNKNOWN);
    assert_says(feed_answer(&feed), "pattern", "leak");
    feed_end(&feed);
}

static void a_full_old_generation_past_the_time_limit_is_exhausted(void **state)
{
    struct feed feed;
    feed_begin(&feed, GCLOG_PARALLEL, HEAP);
    for (int i = 0; i < 3; i++) {
        gclog_event event = pause_event(GCLOG_PAUSE_FULL, NULL, mib(980, 970));
        event.pause.duration_ns = 5 * NS_PER_S;
        event.pause.old = (gclog_pool){860 * MIB, 860 * MIB, 860 * MIB};
        feed_event(&feed, 7000 + 5.05 * i, &event);
        assert_int_equal(text_is(feed_answer(&feed), "verdict", "exhausted"), i == 2);
    }
    feed_end(&feed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_death_in_the_middle_of_a_log_is_told_stage_by_stage),
        cmocka_unit_test(errors_that_recur_are_no_recovery),
        cmocka_unit_test(a_spike_is_not_a_leak),
        cmocka_unit_test(an_endless_map_is_a_leak_however_fast_it_fills),
        cmocka_unit_test(a_climb_of_hours_is_a_leak_also_after_weeks_of_calm),
        cmocka_unit_test(a_full_old_generation_past_the_time_limit_is_exhausted),
        cmocka_unit_test(a_heap_that_was_always_full_is_too_small),
        cmocka_unit_test(a_log_that_begins_with_a_full_heap_cannot_tell_why),
        cmocka_unit_test(a_failure_with_room_to_spare_is_fragmentation_or_one_request),
        cmocka_unit_test(a_retry_is_known_by_its_cause_however_late_it_comes),
        cmocka_unit_test(shenandoah_fails_a_request_larger_than_what_is_free),
        cmocka_unit_test(a_last_resort_that_works_is_no_death),
        cmocka_unit_test(a_squeezed_heap_that_still_serves_requests_has_not_run_out),
        cmocka_unit_test(collections_on_request_are_no_pressure),
        cmocka_unit_test(an_untested_climb_is_rising_and_one_test_settles_nothing),
        cmocka_unit_test(a_ragged_rise_is_not_called_stable),
        cmocka_unit_test(a_log_without_sizes_is_unknown),
        cmocka_unit_test(metaspace_is_forecast_by_what_it_commits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
