/* What the program allocates and keeps over time, and how much of it is alive. */
#include "analyze/heap/lows.h"
#include "base/common.h"
#include "whatif/fit/fit.h"

/* Rates are taken after this share of the log, which the start-up may take. */
#define START_UP_SHARE 0.125
/* A JVM that is paused for this share of the time allocates less than its program would. */
#define STRUGGLING_SHARE (1.0 / 3)

/* How many slices come before the struggle in which a JVM died. */
static size_t healthy_slices(const struct survey *survey, bool died)
{
    size_t count = survey->slice_count;
    while (died && count > survey->slice_count / 2 &&
           survey->slices[count - 1].paused_s >
               STRUGGLING_SHARE * survey->slices[count - 1].covered_s)
        count--;
    return count;
}

static struct survey_slice sum_from(const struct survey *survey, double from_s, size_t count)
{
    struct survey_slice sum = {0};
    for (const struct survey_slice *slice = survey->slices + 1; slice < survey->slices + count;
         slice++) {
        if (slice[-1].end_s < from_s)
            continue;
        sum.covered_s += slice->covered_s;
        sum.allocated += slice->allocated;
        sum.humongous_allocated += slice->humongous_allocated;
        sum.measured += slice->measured;
        sum.kept += slice->kept;
    }
    return sum;
}

void model_flow(struct program_model *model, const struct survey *survey, bool died)
{
    model->span_s = survey_span_s(survey);
    size_t healthy = healthy_slices(survey, died);
    struct survey_slice steady = sum_from(survey, START_UP_SHARE * model->span_s, healthy);
    if (steady.measured == 0)
        steady = sum_from(survey, 0, healthy);
    double kept_share = model->kept_share = fmax(ratio(steady.kept, steady.measured), 0);
    model->allocated_per_s = fmax(ratio(steady.allocated, steady.covered_s), 0);
    model->humongous_per_s = fmax(ratio(steady.humongous_allocated, steady.covered_s), 0);

    /* Garbage comes only with the steady work, so that of the first slice tells when it began. */
    const struct survey_slice *first = survey->slices;
    double garbage_s =
        ratio(first->allocated - first->low.bytes, model->allocated_per_s * (1 - kept_share));
    model->start_s = survey->from_launch ? fmax(first->end_s - fmax(garbage_s, 0), 0) : 0;

    double allocated = first->allocated, kept = first->low.bytes;
    for (size_t i = 0; i < survey->slice_count; i++) {
        const struct survey_slice *slice = &survey->slices[i];
        if (i > 0) {
            double length_s = slice->end_s - slice[-1].end_s;
            double unseen_s = i < healthy ? length_s - slice->covered_s : length_s;
            double seen = i < healthy ? slice->allocated : 0;
            double bytes = seen + model->allocated_per_s * fmax(unseen_s, 0);
            allocated += bytes;
            kept += slice->kept + kept_share * (bytes - slice->measured);
        }
        curve_add(&model->allocated, slice->end_s, allocated);
        curve_add(&model->kept, slice->end_s, kept);
    }
}

/* The climb that the analysis found, if any. */
struct live_growth {
    double began_s;
    double per_s;
};

static double climbed(struct live_growth climb, double at)
{
    return climb.per_s * fmax(at - climb.began_s, 0);
}

/* What the samples allow to be alive, carried along the climb to before and after them. */
static double sampled_at(const struct survey *survey, struct live_growth climb, double at)
{
    const struct curve *samples = &survey->live_samples;
    if (samples->count == 0)
        return INFINITY;
    struct curve_point first = samples->points[0];
    double nearest = fmin(fmax(at, first.at), curve_last(samples).at);
    double bytes = curve_at(samples, at) + climbed(climb, at) - climbed(climb, nearest);
    return at < first.at ? fmax(bytes, fmin(first.bytes, survey->slices[0].low.bytes)) : bytes;
}

static void trace_live(struct curve *live, const struct survey *survey, struct live_growth climb)
{
    live->count = 0;
    for (size_t i = 0; i < survey->slice_count; i++) {
        struct curve_point low = survey->slices[i].low;
        curve_add(live, low.at, fmin(low.bytes, sampled_at(survey, climb, low.at)));
    }
}

/* False without memory. */
static bool slope_since(double *slope, const struct curve *curve, double from_s)
{
    struct time_series lows;
    if (!time_series_init(&lows, SERIES_OF_LEAST, llround(from_s * NS_PER_S), LOW_COUNT))
        return false;
    for (const struct curve_point *point = curve->points; point < curve->points + curve->count;
         point++)
        if (point->at >= from_s)
            time_series_offer(&lows, llround(point->at * NS_PER_S), llround(point->bytes));
    *slope = slope_of_lows(time_series_steps(&lows, llround(curve_last(curve).at * NS_PER_S)))
                 .bytes_per_s;
    time_series_free(&lows);
    return true;
}

bool model_live(struct program_model *model, const struct survey *survey,
                const struct area_summary *heap, double origin_s)
{
    struct live_growth climb = {seconds_of(heap->began.clock_ns) - origin_s, 0};
    if (isnan(climb.began_s)) {
        trace_live(&model->live, survey, climb);
        return true;
    }
    /* The verdict's rate is of all objects, and of a floor that still holds some garbage. */
    climb.per_s = fmax(heap->growth_bytes_per_s - model->humongous_growth_per_s, 0);
    trace_live(&model->live, survey, climb);
    double slope;
    if (!slope_since(&slope, &model->live, climb.began_s))
        return false;
    if (!isnan(slope))
        climb.per_s = fmax(slope, 0);
    trace_live(&model->live, survey, climb);
    model->growth_per_s = climb.per_s;
    return true;
}
