/* G1's humongous objects, of which a log shows only the regions. */
#include "base/common.h"
#include "whatif/fit/fit.h"

/* An object of unknown size is taken to leave this share of its last region unused. */
#define UNUSED_OF_REGION 0.25

static void trace_passing(struct program_model *model, const struct survey *survey,
                          double growth_per_s)
{
    double total = 0, from_s = 0;
    curve_add(&model->humongous_passing, 0, 0);
    for (size_t i = 0; i < survey->slice_count; i++) {
        const struct survey_slice *slice = &survey->slices[i];
        double unseen_s = fmax(slice->end_s - from_s - slice->covered_s, 0);
        total += slice->humongous_allocated - growth_per_s * slice->covered_s +
                 model->humongous_per_s * unseen_s;
        curve_add(&model->humongous_passing, from_s = slice->end_s, total);
    }
}

void model_humongous(struct program_model *model, const gclog_fit *fit)
{
    const struct survey *survey = &fit->survey;
    const struct humongous_summary *humongous = &fit->report.humongous;
    if (!survey->shows_humongous)
        return;
    for (size_t i = 0; i < survey->slice_count; i++)
        curve_add(&model->humongous_live, survey->slices[i].humongous_low.at,
                  survey->slices[i].humongous_low.bytes);
    curve_keep_lasting(&model->humongous_live);

    double region = (double)region_of(survey);
    double logged_size = humongous->sizes.median_bytes;
    double space = isnan(logged_size) ? (double)survey->smallest_humongous_step : logged_size;
    model->humongous_space = region * fmax(ceil(space / region), 1);
    model->humongous_size =
        isnan(logged_size) ? model->humongous_space - UNUSED_OF_REGION * region : logged_size;

    double growth_per_s = humongous->growing ? humongous->growth_bytes_per_s : 0;
    if (is_confirmed_leak(&fit->memory.areas[AREA_HEAP]))
        model->humongous_growth_per_s = growth_per_s;
    double lasting = curve_mean(&model->humongous_live);
    /* Little's law: what is there at any time is the rate times the life. */
    model->humongous_per_s = fmax(model->humongous_per_s - model->humongous_growth_per_s, 0);
    trace_passing(model, survey, growth_per_s);
    if (growth_per_s == 0 && model->humongous_per_s > 0)
        model->humongous_life_s =
            fmax(trimmed_mean(&survey->humongous_left) - lasting, 0) / model->humongous_per_s;
}
