#include "whatif/fit/floor.h"

#include <math.h>

/* The garbage that G1 leaves as too dear to get is put at the least of these shares. */
#define G1_WASTE_OF_HEAP 0.025
#define G1_WASTE_OF_FREED (1.0 / 3)
#define G1_WASTE_OF_LIVE 0.1
/* Three of Serial's four full collections may leave this share of the old generation dead. */
#define DEAD_SPACE_SHARE 0.05

enum {
    DEAD_SPACE_RUN = 3,
    /* A concurrent cycle has freed what it will within so many collections of its remark. */
    COLLECTIONS_TO_RECLAIM = 3
};

/* Of tests close together, a full collection's peak counts, and a concurrent cycle's low. */
static void add_test(struct floor_finder *finder, struct point test, bool of_full)
{
    struct curve *tests = &finder->survey->tests;
    struct point last = curve_last(tests);
    double step_s = LONGEST_SLICE * survey_span_s(finder->survey);
    if (tests->count == 0 || floor(test.at / step_s) > floor(last.at / step_s))
        curve_add(tests, test.at, test.bytes);
    else if (of_full == (test.bytes > last.bytes))
        tests->points[tests->count - 1] = (struct point){fmax(test.at, last.at), test.bytes};
    else
        return;
    finder->of_full[tests->count - 1] = of_full;
}

static double live_at_marking(const struct survey *survey, const struct marking *marking)
{
    double live = marking->lowest - fmax(marking->kept_at_lowest, 0);
    if (survey->run->jvm.collector == GCLOG_G1) {
        double waste = fmin(G1_WASTE_OF_HEAP * (double)survey->geometry.largest_capacity,
                            G1_WASTE_OF_LIVE * live);
        live -= fmin(waste, G1_WASTE_OF_FREED * fmax(marking->began.bytes - live, 0));
    }
    return fmax(live, marking->lowest / 2);
}

static void end_marking(struct floor_finder *finder, int fewest_collections)
{
    const struct marking *marking = &finder->marking;
    if (marking->collections_since_remark >= fewest_collections)
        add_test(finder,
                 (struct point){marking->began.at, live_at_marking(finder->survey, marking)},
                 false);
    floor_break(finder);
}

void floor_add_collection(struct floor_finder *finder, gclog_pause_kind kind, struct point level,
                          double kept)
{
    struct marking *marking = &finder->marking;
    finder->level = level;
    if (kind == GCLOG_PAUSE_FULL) {
        end_marking(finder, COLLECTIONS_TO_RECLAIM);
        add_test(finder, level, true);
    }
    marking->kept += kept;
    if (marking->remarked &&
        (marking->collections_since_remark++ == 0 || level.bytes < marking->lowest)) {
        marking->lowest = level.bytes;
        marking->kept_at_lowest = marking->kept;
    }
}

void floor_add_pause(struct floor_finder *finder, const gclog_pause *pause)
{
    if (pause->kind == GCLOG_PAUSE_INITIAL_MARK || pause->flags & GCLOG_STARTS_MARKING) {
        end_marking(finder, 1);
        finder->marking = (struct marking){.running = true, .began = finder->level};
    } else if (pause->kind == GCLOG_PAUSE_REMARK) {
        finder->marking.remarked = finder->marking.running;
    }
}

void floor_break(struct floor_finder *finder)
{
    finder->marking = (struct marking){0};
}

/* The lowest line from one of the few tests before this one to one of the few after it. */
static double lowest_chord(const struct curve *tests, size_t place)
{
    const struct point *points = tests->points;
    double lowest = points[place].bytes;
    for (size_t from = place > DEAD_SPACE_RUN ? place - DEAD_SPACE_RUN : 0; from < place; from++)
        for (size_t to = place + 1; to < tests->count && to <= from + DEAD_SPACE_RUN + 1; to++)
            lowest = fmin(lowest, line_between(points[from], points[to], points[place].at));
    return lowest;
}

/* A test that stands above those around it has missed garbage, if its collector may. */
void floor_finish(struct floor_finder *finder)
{
    end_marking(finder, COLLECTIONS_TO_RECLAIM);
    struct survey *survey = finder->survey;
    const struct curve found = survey->tests;
    double dead_space = survey->run->jvm.collector == GCLOG_SERIAL
                            ? DEAD_SPACE_SHARE * (double)survey->geometry.largest_old
                            : 0;
    for (size_t i = 1; i + 1 < found.count; i++) {
        const struct point *test = &found.points[i];
        survey->tests.points[i].bytes =
            finder->of_full[i] ? fmax(lowest_chord(&found, i), test->bytes - dead_space)
                               : fmin(test->bytes, fmax(test[-1].bytes, test[1].bytes));
    }
}
