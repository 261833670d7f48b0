/* G1's humongous objects, of which a log shows only the regions. */
#include "analyze/json.h"
#include "base/common.h"
#include "whatif/fit/fit.h"

/* An object of unknown size is taken to leave this share of its last region unused. */
#define UNUSED_OF_REGION 0.25

void model_large(struct model *model, const struct survey *survey, const json_t *humongous)
{
    if (!survey->shows_large)
        return;
    for (size_t i = 0; i < survey->slice_count; i++)
        curve_add(&model->large_live, survey->slices[i].large_low.at,
                  survey->slices[i].large_low.bytes);
    curve_keep_lasting(&model->large_live);

    double region = (double)region_of(&survey->run->jvm);
    double logged_size = number_in(json_object_get(humongous, "sizes"), "median_bytes");
    double space = isnan(logged_size) ? (double)survey->smallest_large_step : logged_size;
    model->large_space = region * fmax(ceil(space / region), 1);
    model->large_size =
        isnan(logged_size) ? model->large_space - UNUSED_OF_REGION * region : logged_size;

    if (json_is_true(json_object_get(humongous, "growing")))
        model->large_growth_per_s = number_in(humongous, "growth_bytes_per_s");
    double lasting = curve_mean(&model->large_live);
    /* Little's law: what is there at any time is the rate times the life. */
    model->large_per_s = fmax(model->large_per_s - model->large_growth_per_s, 0);
    if (model->large_growth_per_s == 0 && model->large_per_s > 0)
        model->large_life_s =
            fmax(trimmed_mean(&survey->large_left) - lasting, 0) / model->large_per_s;
}
