#include "whatif/fit/floor.h"

#include "whatif/fit/collector_fit.h"

enum {
    /* So many full collections in a row may leave dead space. */
    DEAD_SPACE_RUN = 3,
    /* A concurrent cycle has freed what it will within so many collections of its remark. */
    COLLECTIONS_TO_RECLAIM = 3
};

/* Of samples close together, a full collection's peak counts, and a concurrent cycle's low. */
static void add_sample(struct floor_finder *finder, struct curve_point sample, bool of_full)
{
    struct curve *samples = &finder->survey->live_samples;
    struct curve_point last = curve_last(samples);
    double step_s = LONGEST_SLICE * survey_span_s(finder->survey);
    if (samples->count == 0 || floor(sample.at / step_s) > floor(last.at / step_s))
        curve_add(samples, sample.at, sample.bytes);
    else if (of_full == (sample.bytes > last.bytes))
        samples->points[samples->count - 1] =
            (struct curve_point){fmax(sample.at, last.at), sample.bytes};
    else
        return;
    finder->of_full[samples->count - 1] = of_full;
}

static double live_at_marking(const struct survey *survey, const struct logged_cycle *marking)
{
    double live = marking->lowest - fmax(marking->kept_at_lowest, 0);
    if (survey->collector->left_by_cycle)
        live -= survey->collector->left_by_cycle(survey, marking->began.bytes, live);
    return fmax(live, marking->lowest / 2);
}

static void end_marking(struct floor_finder *finder, int fewest_collections)
{
    const struct logged_cycle *marking = &finder->marking;
    if (marking->collections_since_remark >= fewest_collections)
        add_sample(
            finder,
            (struct curve_point){marking->began.at, live_at_marking(finder->survey, marking)},
            false);
    floor_break(finder);
}

void floor_add_collection(struct floor_finder *finder, bool examined_old, struct curve_point level,
                          double kept)
{
    struct logged_cycle *marking = &finder->marking;
    finder->level = level;
    if (examined_old) {
        end_marking(finder, COLLECTIONS_TO_RECLAIM);
        add_sample(finder, level, true);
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
        finder->marking = (struct logged_cycle){.running = true, .began = finder->level};
    } else if (pause->kind == GCLOG_PAUSE_REMARK) {
        finder->marking.remarked = finder->marking.running;
    }
}

void floor_break(struct floor_finder *finder)
{
    finder->marking = (struct logged_cycle){0};
}

/* The lowest line from one of the few samples before this one to one of the few after it. */
static double lowest_chord(const struct curve *samples, size_t place)
{
    const struct curve_point *points = samples->points;
    double lowest = points[place].bytes;
    for (size_t from = place > DEAD_SPACE_RUN ? place - DEAD_SPACE_RUN : 0; from < place; from++)
        for (size_t to = place + 1; to < samples->count && to <= from + DEAD_SPACE_RUN + 1; to++)
            lowest = fmin(lowest, line_between(points[from], points[to], points[place].at));
    return lowest;
}

/* A sample that stands above those around it has missed garbage, if its collector may. */
void floor_finish(struct floor_finder *finder)
{
    end_marking(finder, COLLECTIONS_TO_RECLAIM);
    struct survey *survey = finder->survey;
    const struct curve found = survey->live_samples;
    double dead_space = survey->collector->dead_space_share * (double)survey->geometry.largest_old;
    for (size_t i = 1; i + 1 < found.count; i++) {
        const struct curve_point *sample = &found.points[i];
        survey->live_samples.points[i].bytes =
            finder->of_full[i] ? fmax(lowest_chord(&found, i), sample->bytes - dead_space)
                               : fmin(sample->bytes, fmax(sample[-1].bytes, sample[1].bytes));
    }
}
