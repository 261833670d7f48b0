#include "analyze/memory/floor.h"

#include "analyze/memory/parameters.h"

#include <string.h>

/* No log rounds to more than a collector's small page; a constant size is not a coarse one. */
#define COARSEST_ROUNDING (2.0 * MIB)

double floor_resolution(const struct floor *floor)
{
    uint64_t lowest_bit = floor->size_bits & (~floor->size_bits + 1);
    return fmin((double)lowest_bit, COARSEST_ROUNDING);
}

/* Where the tooth began: at the latest test, or else with the log. */
static struct reading foot_of_tooth(const struct floor *floor)
{
    return floor->settled.count ? *span_last(span_of(&floor->settled)) : floor->tooth.readings[0];
}

/* Whether readings that rose by `rise` still tell of the live set, if `garbage` of it was dead. */
static bool is_borne_out(const struct floor *floor, double rise, double garbage)
{
    return garbage <= fmax(GARBAGE_SHARE * rise, floor_resolution(floor));
}

/* Garbage is taken to have piled up evenly with the work. */
static void settle_tooth(struct floor *floor, struct span tooth, const struct reading *test)
{
    struct reading foot = foot_of_tooth(floor);
    double work = test->allocated_bytes - foot.allocated_bytes;
    /* A concurrent test takes some readings to bring the tooth down. */
    while (tooth.count > 1 && span_last(tooth)[-1].bytes > span_last(tooth)->bytes)
        tooth.count--;
    double top = tooth.count ? span_last(tooth)->bytes : test->bytes;
    double garbage = fmax(top - test->bytes, 0);
    floor->most_garbage_bytes = fmax(floor->most_garbage_bytes, garbage);
    if (tooth.count && work > 0)
        floor->garbage_per_work = garbage / work;
    if (!is_borne_out(floor, top - foot.bytes, garbage))
        return;
    for (size_t i = 0; i < tooth.count; i++) {
        struct reading reading = tooth.readings[i];
        if (work > 0)
            reading.bytes -= garbage * (reading.allocated_bytes - foot.allocated_bytes) / work;
        series_add(&floor->settled, &reading);
    }
}

static void add_test(struct floor *floor, struct reading test)
{
    struct span rest = span_of(&floor->tooth);
    struct span tooth = span_take(&rest, test.at);
    /* A concurrent test's own reading is in the tooth too. */
    if (!test.tested && tooth.count && span_last(tooth)->at == test.at)
        tooth.count--;
    if (floor->settled.count || tooth.count)
        settle_tooth(floor, tooth, &test);
    test.tested = true;
    floor->highest_test_bytes = fmax(floor->highest_test_bytes, test.bytes);
    floor->most_released_bytes =
        fmax(floor->most_released_bytes, floor->highest_test_bytes - test.bytes);
    series_add(&floor->settled, &test);
    memmove(floor->tooth.readings, rest.readings, rest.count * sizeof *rest.readings);
    floor->tooth.count = rest.count;
    floor->testing = false;
    floor->readings_since_lowest = 0;
}

/* A concurrent test has shown enough once it goes no lower, or is as low as the test before. */
static bool has_test_result(const struct floor *floor)
{
    return floor->readings_since_lowest >= SETTLING_READINGS ||
           (floor->readings_since_lowest > 0 && floor->settled.count > 0 &&
            floor->lowest.bytes <= span_last(span_of(&floor->settled))->bytes);
}

void floor_begin_test(struct floor *floor)
{
    if (floor->readings_since_lowest > 0)
        add_test(floor, floor->lowest);
    floor->testing = true;
}

void floor_add(struct floor *floor, const struct reading *reading)
{
    /* The difference of two sizes, of which a damaged line has made the wrong one the larger. */
    if (reading->bytes < 0)
        return;
    floor->size_bits |= (uint64_t)reading->bytes;
    floor->reading_count++;
    if (reading->tested) {
        if (floor->readings_since_lowest >= SETTLING_READINGS)
            add_test(floor, floor->lowest);
        add_test(floor, *reading);
        return;
    }
    series_add(&floor->tooth, reading);
    if (!floor->testing)
        return;
    if (floor->readings_since_lowest == 0 || reading->bytes < floor->lowest.bytes) {
        floor->lowest = *reading;
        floor->readings_since_lowest = 1;
    } else if (floor->readings_since_lowest < SETTLING_READINGS) {
        floor->readings_since_lowest++;
    }
}

struct span floor_so_far(const struct floor *floor, struct floor *scratch)
{
    *scratch = *floor;
    if (has_test_result(floor))
        add_test(scratch, floor->lowest);
    if (scratch->tooth.count == 0)
        return span_of(&scratch->settled);

    /* The open tooth is taken to gather garbage as the last one did, up to the most ever found. */
    struct reading foot = foot_of_tooth(scratch);
    /* One that has hardly grown in a good while shows that nothing else has, either. */
    const struct reading *last = span_last(span_of(&scratch->tooth));
    if (last->bytes - foot.bytes <= SMALL_PART * foot.bytes &&
        last->at - foot.at > LATE_SHARE * span_length(span_of(&scratch->settled)))
        scratch->garbage_per_work = 0;
    for (size_t i = 0; i < scratch->tooth.count; i++) {
        struct reading reading = scratch->tooth.readings[i];
        double work = reading.allocated_bytes - foot.allocated_bytes;
        double garbage = fmin(scratch->garbage_per_work * work, scratch->most_garbage_bytes);
        bool borne_out = is_borne_out(scratch, reading.bytes - foot.bytes, garbage);
        reading.bytes = fmax(reading.bytes - garbage, 0);
        if (borne_out)
            series_add(&scratch->settled, &reading);
    }
    return span_of(&scratch->settled);
}
