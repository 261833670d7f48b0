#include "whatif/object_sizes.h"

#include <stdlib.h>

/* The real pairs of runs allocate 1.0 to 1.5 times as much without compressed references. */
#define WIDE_REFERENCE_FACTOR 1.2

double object_size_factor(const gclog_fit *fit, const gclog_heap_config *config)
{
    if (config->compressed_references == fit->compressed_references)
        return 1;
    return fit->compressed_references ? WIDE_REFERENCE_FACTOR : 1 / WIDE_REFERENCE_FACTOR;
}

static void scale_curve(struct curve *curve, double factor)
{
    for (size_t i = 0; i < curve->count; i++)
        curve->points[i].bytes *= factor;
}

void resize_objects(struct program_model *model, double factor)
{
    scale_curve(&model->allocated, factor);
    scale_curve(&model->live, factor);
    scale_curve(&model->medium, factor);
    model->allocated_per_s *= factor;
    model->growth_per_s *= factor;
    model->medium_per_s *= factor;
    for (size_t i = 0; i < model->short_life_count; i++)
        model->short_lives[i].life_bytes *= factor;
}

gclog_status gclog_fit_changed_workload(gclog_workload **out, const gclog_fit *fit,
                                        const gclog_change *change, gclog_error *error)
{
    *out = NULL;
    gclog_heap_config config;
    TRY(gclog_fit_config(&config, fit, change, error));
    struct workload_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return FAIL_NO_MEMORY(error);
    struct program_model model = fit->model;
    resize_objects(&model, object_size_factor(fit, &config));
    plan_workload(plan, &model, fit);
    *out = &plan->workload;
    return GCLOG_OK;
}
