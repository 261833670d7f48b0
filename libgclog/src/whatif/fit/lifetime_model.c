/* How long objects live: those that die young by the age table, and the others by the floor. */
#include "analyze/stats/median.h"
#include "base/common.h"
#include "whatif/fit/fit.h"

/* What dies before its second collection is taken to live this share of the time between two. */
#define IN_FLIGHT_LIFE 0.125
/* Short lives take at most this share of the allocation each, and under this they are left out. */
#define MOST_SHORT_SHARE 0.5
#define LEAST_SHORT_SHARE 1e-4
/* An age counts if this share of the collections could show it. */
#define USUAL_AGE_SHARE 0.25
/* Deaths that add up to less than this share of the live set are noise in the samples. */
#define NOISE_OF_LIVE 0.1
/* Medium-lived data is at most this share of the live set. */
#define MOST_MEDIUM_SHARE 0.9

enum {
    FLOOR_SAMPLES = 3
};

static void add_short_life(struct program_model *model, double live_bytes, double life_bytes)
{
    double share = fmin(ratio(live_bytes, life_bytes), MOST_SHORT_SHARE);
    if (live_bytes > 0 && share >= LEAST_SHORT_SHARE)
        model->short_lives[model->short_life_count++] =
            (struct short_life){share, live_bytes / share};
}

/* `lasting` is what each age holds of the objects that go on to be promoted. Returns the oldest. */
static double lives_from_ages(struct program_model *model, const struct young_survey *young,
                              double eden, double lasting)
{
    int oldest = 0;
    while (oldest < GCLOG_MAX_AGE && young->ages[oldest].count > 0 &&
           young->ages[oldest].count >= USUAL_AGE_SHARE * young->ages[0].count)
        oldest++;
    double dying[GCLOG_MAX_AGE + 1] = {0}; /* Of each age, what will not be promoted. */
    for (int i = oldest; i-- > 0;)
        dying[i] = fmax(trimmed_mean(&young->ages[i]) - lasting, dying[i + 1]);
    add_short_life(model, dying[0] - dying[1], IN_FLIGHT_LIFE * eden);
    /* The rest in groups, by the last age that they reach: 2, 3 to 4, 5 to 8, and 9 to 16. */
    for (int from = 1; from < oldest; from *= 2) {
        double bytes = 0, live_bytes = 0;
        for (int i = from; i < 2 * from; i++) {
            bytes += dying[i] - dying[i + 1];
            live_bytes += (dying[i] - dying[i + 1]) * (i + 1);
        }
        if (bytes > 0)
            add_short_life(model, live_bytes, live_bytes / bytes * eden);
    }
    model->oldest_age = oldest;
    return oldest;
}

static double lives_from_survivors(struct program_model *model, const struct survey *survey,
                                   double eden, double lasting)
{
    const struct young_survey *young = &survey->young;
    if (young->eden.count == 0)
        return 1;
    /* G1 counts its last, part-filled region as whole. */
    double survivors = trimmed_mean(&young->survivors) - (double)region_of(survey) / 2;
    double ages =
        young->thresholds.count > 0 ? trimmed_mean(&young->thresholds) : GCLOG_MAX_AGE - 1;
    ages = fmin(ages, ceil(ratio(survivors, lasting)));
    /* The threshold is the first age at which they fill half of the space. */
    if (young->survivor_capacity.count > 0)
        ages = fmin(ages, floor(ratio(trimmed_mean(&young->survivor_capacity) / 2, lasting)) + 1);
    ages = fmax(ages, 1);
    add_short_life(model, survivors - ages * lasting,
                   fmax(survey->collector->survivor_life, IN_FLIGHT_LIFE) * eden);
    return ages;
}

/* The live set, less its growth, at the first few samples that found something dead. */
static double first_floor(const struct program_model *model, const struct curve *samples)
{
    double levels[FLOOR_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < samples->count && count < FLOOR_SAMPLES; i++) {
        struct curve_point sample = samples->points[i];
        bool found_dead = curve_at(&model->kept, sample.at) > (1 + NOISE_OF_LIVE) * sample.bytes;
        if (found_dead || count > 0 || i + 1 == samples->count)
            levels[count++] = curve_at(&model->live, sample.at) - model->growth_per_s * sample.at;
    }
    sort_doubles(levels, count);
    return levels[count / 2];
}

/* Until its first medium-lived objects die, all that a program has kept is alive. */
static double time_to_fill(const struct program_model *model, double floor_bytes)
{
    struct curve_point before = {model->start_s, 0};
    for (size_t i = 0; i < model->kept.count; i++) {
        struct curve_point now = model->kept.points[i];
        now.bytes -= model->growth_per_s * now.at;
        if (now.bytes >= floor_bytes && i == 0)
            return 0;
        if (now.bytes >= floor_bytes)
            return time_of_reaching(before, now, floor_bytes);
        before = now;
    }
    return model->span_s;
}

static void find_medium_life(struct program_model *model, const gclog_fit *fit, double died_bytes)
{
    const struct survey *survey = &fit->survey;
    double floor_bytes = fmax(first_floor(model, &fit->floor.tested), curve_at(&model->live, 0));
    double first_death_s = survey->from_launch ? time_to_fill(model, floor_bytes) : 0;
    /* A log that ends soon after the first deaths shows their rate less well than their births'. */
    double dying_s = fmax(model->span_s - first_death_s, model->span_s / 4);
    model->medium_per_s = died_bytes / dying_s;
    double longest_s =
        fmin(MOST_MEDIUM_SHARE * curve_mean(&model->live) / model->medium_per_s, model->span_s);
    model->life_source = survey->from_launch ? LIFE_START_UP : LIFE_GUESSED;
    double life_s = survey->from_launch ? first_death_s - model->start_s
                                        : sqrt(model->least_medium_life_s * longest_s);
    model->medium_life_s = fmax(fmin(life_s, longest_s), model->least_medium_life_s);
}

/* What has been kept and is no longer alive has died, and was born one life earlier. */
static void model_medium(struct program_model *model, const gclog_fit *fit)
{
    const struct survey *survey = &fit->survey;
    struct curve *medium = &model->medium;
    double at_first = model->kept.points[0].bytes - curve_at(&model->live, 0);
    for (size_t i = 0; i < model->kept.count; i++) {
        struct curve_point kept = model->kept.points[i];
        curve_add(medium, kept.at,
                  fmax(kept.bytes - curve_at(&model->live, kept.at) - at_first, 0));
    }
    /* The dead stay dead, so what seems to come back was a dip in the floor. */
    curve_keep_lasting(medium);
    double died = curve_last(medium).bytes;
    if (fit->floor.tested.count == 0 || died <= NOISE_OF_LIVE * curve_peak(&model->live)) {
        medium->count = 0;
        return;
    }
    find_medium_life(model, fit, died);
    struct curve deaths = *medium;
    double first_death_s = model->start_s + model->medium_life_s;
    medium->count = 0;
    curve_add(medium, model->start_s, survey->from_launch ? 0 : curve_at(&deaths, first_death_s));
    for (size_t i = 0; i < deaths.count; i++)
        if (deaths.points[i].at > first_death_s + model->tenure_s)
            curve_add(medium, deaths.points[i].at - model->medium_life_s, deaths.points[i].bytes);
}

void model_lives(struct program_model *model, const gclog_fit *fit)
{
    const struct survey *survey = &fit->survey;
    const struct young_survey *young = &survey->young;
    double interval_s = trimmed_mean(&young->interval_s);
    if (interval_s == 0)
        interval_s = model->span_s / (double)survey->collection_count;
    double eden = trimmed_mean(&young->eden), lasting = model->kept_share * eden;
    double ages = young->ages[0].count > 0 ? lives_from_ages(model, young, eden, lasting)
                                           : lives_from_survivors(model, survey, eden, lasting);
    bool overflows =
        young->survivor_capacity.count > 0 && lasting > trimmed_mean(&young->survivor_capacity);
    model->tenure_s = ages * interval_s;
    model->least_medium_life_s = overflows ? interval_s : (ages + 1) * interval_s;
    model_medium(model, fit);
}
