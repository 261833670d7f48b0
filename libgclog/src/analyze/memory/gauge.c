#include "analyze/memory/gauge.h"

#include "base/common.h"

#include <string.h>

/* A concurrent test has done its work once this many readings have not gone lower. */
#define SETTLED_READINGS 3
#define FEW_TESTS 3
/* A test bears out the climb before it if it is no lower than this share of its readings. */
#define BORNE_OUT_SHARE 0.75
#define SAME_SIZE 0.02
/* The climb since the last test is just another tooth unless it outdoes all others by this much. */
#define UNUSUAL_TOOTH_LENGTH 2.0
#define UNUSUAL_TOOTH_HEIGHT 1.5

static void add_test(struct gauge *gauge, const struct reading *reading)
{
    series_add(&gauge->tested, reading);
    swing_add(&gauge->tested_swing, reading->bytes);
    gauge->test_count++;
}

static void end_test(struct gauge *gauge)
{
    if (gauge->readings_since_lowest > 0) {
        add_test(gauge, &gauge->lowest);
        gauge->concurrent_test_count++;
    }
    gauge->testing = false;
    gauge->readings_since_lowest = 0;
}

void gauge_begin_test(struct gauge *gauge)
{
    end_test(gauge);
    gauge->testing = true;
}

void gauge_add(struct gauge *gauge, const struct reading *reading)
{
    gauge->size_bits |= (uint64_t)reading->bytes;
    swing_add(&gauge->swing, reading->bytes);
    if (reading->tested) {
        end_test(gauge);
        add_test(gauge, reading);
        return;
    }
    series_add(&gauge->untested, reading);
    if (!gauge->testing)
        return;
    if (gauge->readings_since_lowest == 0 || reading->bytes < gauge->lowest.bytes) {
        gauge->lowest = *reading;
        gauge->lowest.tested = true;
        gauge->readings_since_lowest = 1;
    } else if (gauge->readings_since_lowest < SETTLED_READINGS) {
        gauge->readings_since_lowest++;
    }
}

double gauge_resolution(const struct gauge *gauge)
{
    uint64_t lowest_bit = gauge->size_bits & (~gauge->size_bits + 1);
    /* No log rounds to more than a page of 2 MiB; a constant size is not a coarse one. */
    return fmin((double)lowest_bit, 2.0 * MIB);
}

static double about(double bytes, const struct gauge *gauge)
{
    return bytes + fmax(gauge_resolution(gauge), SAME_SIZE * bytes);
}

/* Keeps the climb that `test` ends if the test bears it out, and then the test. */
static void keep_tooth(struct floor *floor, struct span tooth, const struct reading *test,
                       const struct gauge *gauge)
{
    double survived = about(test->bytes, gauge);
    /* With few tests to go by, occupancy that had stopped climbing is worth keeping too. */
    if (gauge->test_count < FEW_TESTS && tooth.count >= SETTLED_READINGS &&
        span_last(tooth)->bytes <= about(tooth.readings[tooth.count / 2].bytes, gauge))
        survived = fmax(survived, about(span_last(tooth)->bytes, gauge));
    size_t start = floor->count;
    for (size_t i = 0; i < tooth.count; i++)
        if (tooth.readings[i].bytes <= survived)
            floor->readings[floor->count++] = tooth.readings[i];
    if ((double)(floor->count - start) < BORNE_OUT_SHARE * (double)tooth.count) {
        floor->count = start;
        floor->sawtooth = true;
    }
    floor->readings[floor->count++] = *test;
}

static bool is_unusual(struct span tail, const struct reading *test, double longest_tooth,
                       const struct gauge *gauge)
{
    const struct reading *last = span_last(tail);
    return last->at - test->at > UNUSUAL_TOOTH_LENGTH * longest_tooth ||
           last->bytes - test->bytes > UNUSUAL_TOOTH_HEIGHT * gauge->swing.bytes;
}

void gauge_floor(struct floor *floor, const struct gauge *gauge, double from, double to)
{
    struct span untested = span_between(span_of(&gauge->untested), from, to);
    struct span tests = span_between(span_of(&gauge->tested), from, to);
    bool with_latest = gauge->readings_since_lowest >= SETTLED_READINGS &&
                       gauge->lowest.at >= from && gauge->lowest.at <= to;
    floor->count = 0;
    floor->sawtooth = false;

    const struct reading *test = NULL;
    double longest_tooth = 0;
    for (size_t i = 0; i < tests.count + with_latest; i++) {
        test = i < tests.count ? &tests.readings[i] : &gauge->lowest;
        struct span tooth = span_take(&untested, test->at);
        if (tooth.count)
            longest_tooth = fmax(longest_tooth, test->at - tooth.readings[0].at);
        /* A concurrent test's own reading is in both series. */
        if (tooth.count && span_last(tooth)->at == test->at)
            tooth.count--;
        keep_tooth(floor, tooth, test, gauge);
    }
    if (untested.count && (!test || is_unusual(untested, test, longest_tooth, gauge))) {
        memcpy(floor->readings + floor->count, untested.readings,
               untested.count * sizeof *untested.readings);
        floor->count += untested.count;
    }
}
