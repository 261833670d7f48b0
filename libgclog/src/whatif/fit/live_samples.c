#include "whatif/fit/live_samples.h"

#include "whatif/fit/collector_fit.h"

enum {
    /* So many full collections in a row may leave dead space. */
    DEAD_SPACE_RUN = 3,
    /* A concurrent cycle has freed what it will within so many collections of its remark. */
    COLLECTIONS_TO_RECLAIM = 3
};

/* Of samples close together, a full collection's peak counts, and a concurrent cycle's low. */
static void add_sample(struct live_sampler *sampler, struct curve_point sample, bool of_full)
{
    struct curve *samples = &sampler->survey->live_samples;
    struct curve_point last = curve_last(samples);
    double step_s = LONGEST_SLICE * survey_span_s(sampler->survey);
    if (samples->count == 0 || floor(sample.at / step_s) > floor(last.at / step_s))
        curve_add(samples, sample.at, sample.bytes);
    else if (of_full == (sample.bytes > last.bytes))
        samples->points[samples->count - 1] =
            (struct curve_point){fmax(sample.at, last.at), sample.bytes};
    else
        return;
    sampler->of_full[samples->count - 1] = of_full;
}

static double live_at_marking(const struct survey *survey, const struct logged_cycle *marking)
{
    double live = marking->lowest - fmax(marking->kept_at_lowest, 0);
    if (survey->collector->left_by_cycle)
        live -= survey->collector->left_by_cycle(survey, marking->began.bytes, live);
    return fmax(live, marking->lowest / 2);
}

static void end_marking(struct live_sampler *sampler, int fewest_collections)
{
    const struct logged_cycle *marking = &sampler->marking;
    if (marking->collections_since_remark >= fewest_collections)
        add_sample(
            sampler,
            (struct curve_point){marking->began.at, live_at_marking(sampler->survey, marking)},
            false);
    sampler_break(sampler);
}

void sampler_add_collection(struct live_sampler *sampler, bool examined_old,
                            struct curve_point level, double kept)
{
    struct logged_cycle *marking = &sampler->marking;
    sampler->level = level;
    if (examined_old) {
        end_marking(sampler, COLLECTIONS_TO_RECLAIM);
        add_sample(sampler, level, true);
    }
    marking->kept += kept;
    if (marking->remarked &&
        (marking->collections_since_remark++ == 0 || level.bytes < marking->lowest)) {
        marking->lowest = level.bytes;
        marking->kept_at_lowest = marking->kept;
    }
}

void sampler_add_pause(struct live_sampler *sampler, const gclog_pause *pause)
{
    if (pause->kind == GCLOG_PAUSE_INITIAL_MARK || pause->flags & GCLOG_STARTS_MARKING) {
        end_marking(sampler, 1);
        sampler->marking = (struct logged_cycle){.running = true, .began = sampler->level};
    } else if (pause->kind == GCLOG_PAUSE_REMARK) {
        sampler->marking.remarked = sampler->marking.running;
    }
}

void sampler_break(struct live_sampler *sampler)
{
    sampler->marking = (struct logged_cycle){0};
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
void sampler_finish(struct live_sampler *sampler)
{
    end_marking(sampler, COLLECTIONS_TO_RECLAIM);
    struct survey *survey = sampler->survey;
    const struct curve found = survey->live_samples;
    double dead_space = survey->collector->dead_space_share * (double)survey->geometry.largest_old;
    for (size_t i = 1; i + 1 < found.count; i++) {
        const struct curve_point *sample = &found.points[i];
        survey->live_samples.points[i].bytes =
            sampler->of_full[i] ? fmax(lowest_chord(&found, i), sample->bytes - dead_space)
                                : fmin(sample->bytes, fmax(sample[-1].bytes, sample[1].bytes));
    }
}
