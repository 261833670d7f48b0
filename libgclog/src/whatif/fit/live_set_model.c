/* What the program allocates and keeps over time, and how much of it is alive. */
#include "base/common.h"
#include "whatif/fit/fit.h"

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

/* The leak that the analysis confirmed, if any. */
struct live_growth {
    double began_s;
    double per_s;
};

static double climbed(struct live_growth climb, double at)
{
    return climb.per_s * fmax(at - climb.began_s, 0);
}

/* The floor, carried along the climb to before its first point and after its last. */
static double floor_at(const gclog_fit *fit, struct live_growth climb, double at)
{
    const struct curve *floor = &fit->floor.all;
    if (floor->count == 0)
        return INFINITY;
    struct curve_point first = floor->points[0];
    double nearest = fmin(fmax(at, first.at), curve_last(floor).at);
    double bytes = curve_at(floor, at) + climbed(climb, at) - climbed(climb, nearest);
    return at < first.at ? fmax(bytes, fmin(first.bytes, fit->survey.slices[0].low.bytes)) : bytes;
}

void model_live(struct program_model *model, const gclog_fit *fit)
{
    const struct area_summary *heap = &fit->memory.areas[AREA_HEAP];
    struct live_growth climb = {0};
    if (is_confirmed_leak(heap))
        climb = (struct live_growth){seconds_of(heap->began.clock_ns) - fit->origin_s,
                                     fmax(heap->growth_bytes_per_s, 0)};
    model->growth_per_s = fmax(climb.per_s - model->humongous_growth_per_s, 0);
    for (size_t i = 0; i < fit->survey.slice_count; i++) {
        struct curve_point low = fit->survey.slices[i].low;
        double small = floor_at(fit, climb, low.at) - curve_at(&model->humongous_live, low.at);
        curve_add(&model->live, low.at, fmin(low.bytes, fmax(small, 0)));
    }
}
