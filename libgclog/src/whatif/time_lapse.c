#include "whatif/time_lapse.h"

/* Medium-lived data has reached its level, and begun to die, after so many of its lives. */
#define LIVES_TO_SETTLE 1.25

enum {
    /* A window shows the collector's rhythm once it has this much work and so many old cycles. */
    WINDOW_WORK = 800,
    WINDOW_OLD_COLLECTIONS = 8,
    WINDOWS_IN_LAPSE = 4,
    LEAST_GAIN = 2
};

double lapsed_time(struct time_lapse lapse, double real_s)
{
    return fmin(real_s, lapse.from_s + (real_s - lapse.from_s) / (double)lapse.speed);
}

double real_time(struct time_lapse lapse, double lapsed_s)
{
    return fmax(lapsed_s, lapse.from_s + (lapsed_s - lapse.from_s) * (double)lapse.speed);
}

/* A level keeps its values. A total keeps its rates, so it rises less. */
static void lapse_curve(struct curve *curve, struct time_lapse lapse, bool is_total)
{
    const struct curve real = *curve;
    if (real.count == 0 || curve_last(&real).at <= lapse.from_s)
        return;
    double at_start = curve_at(&real, lapse.from_s), share = is_total ? 1 / (double)lapse.speed : 1;
    size_t kept = 0;
    while (real.points[kept].at < lapse.from_s)
        kept++;
    curve->count = kept;
    curve_add(curve, lapse.from_s, at_start);
    for (const struct curve_point *point = real.points + kept; point < real.points + real.count;
         point++)
        curve_add(curve, lapsed_time(lapse, point->at),
                  at_start + share * (point->bytes - at_start));
}

static void lapse_level(struct curve *level, double *growth_per_s, struct time_lapse lapse)
{
    struct curve_point last = curve_last(level);
    if (level->count > 0 && last.at < lapse.from_s)
        curve_add(level, lapse.from_s, last.bytes + *growth_per_s * (lapse.from_s - last.at));
    lapse_curve(level, lapse, false);
    *growth_per_s *= (double)lapse.speed;
}

void lapse_model(struct program_model *model, struct time_lapse lapse)
{
    lapse_curve(&model->allocated, lapse, true);
    lapse_curve(&model->medium, lapse, true);
    lapse_curve(&model->humongous_passing, lapse, true);
    lapse_level(&model->live, &model->growth_per_s, lapse);
    lapse_level(&model->humongous_live, &model->humongous_growth_per_s, lapse);
    model->span_s = lapsed_time(lapse, model->span_s);
}

struct lapse_finder lapse_finder_for(const gclog_fit *fit, const gclog_workload *workload,
                                     double end_s)
{
    double settled_s = fit->survey.from_launch
                           ? fit->model.start_s + LIVES_TO_SETTLE * fit->model.medium_life_s
                           : 0;
    /* Classes are loaded at one rate throughout, which cannot be sped up from some time on. */
    if (workload->metaspace_bytes_per_s > 0)
        settled_s = INFINITY;
    return (struct lapse_finder){settled_s, end_s, .window_from_s = settled_s,
                                 .shortest_s = WINDOW_OLD_COLLECTIONS *
                                               seconds_of(workload->system_gc_every_ns)};
}

struct time_lapse lapse_finder_add(struct lapse_finder *finder, double now_s, int64_t work,
                                   bool collects_old)
{
    struct time_lapse none = {now_s, 1};
    finder->work += work;
    if (now_s < finder->settled_s)
        return none;
    finder->window_work += work;
    finder->window_old_count += collects_old;
    if (finder->window_work < WINDOW_WORK || finder->window_old_count < WINDOW_OLD_COLLECTIONS)
        return none;
    double window_s = now_s - finder->window_from_s, rest_s = finder->end_s - now_s;
    double lapse_s = fmax(WINDOWS_IN_LAPSE * window_s, finder->shortest_s);
    /* The work so far has to be done again. */
    double again_s = window_s * (double)finder->work / (double)finder->window_work;
    finder->window_from_s = now_s;
    finder->window_work = finder->window_old_count = 0;
    if (lapse_s <= 0 || rest_s < LEAST_GAIN * (again_s + lapse_s))
        return none;
    return (struct time_lapse){now_s, (int64_t)(rest_s / lapse_s)};
}
