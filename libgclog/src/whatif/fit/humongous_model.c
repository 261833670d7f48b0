/* G1's humongous objects, of which a log shows only the regions. */
#include "base/common.h"
#include "whatif/fit/fit.h"

/* An object of unknown size is taken to leave this share of its last region unused. */
#define UNUSED_OF_REGION 0.25

void model_humongous(struct program_model *model, const struct survey *survey,
                     const struct humongous_summary *humongous)
{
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

    if (humongous->growing)
        model->humongous_growth_per_s = humongous->growth_bytes_per_s;
    double lasting = curve_mean(&model->humongous_live);
    /* Little's law: what is there at any time is the rate times the life. */
    model->humongous_per_s = fmax(model->humongous_per_s - model->humongous_growth_per_s, 0);
    if (model->humongous_growth_per_s == 0 && model->humongous_per_s > 0)
        model->humongous_life_s =
            fmax(trimmed_mean(&survey->humongous_left) - lasting, 0) / model->humongous_per_s;
}
