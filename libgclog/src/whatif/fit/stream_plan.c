/* From the model of a program to the fewest streams that follow it closely. */
#include "base/common.h"
#include "simulator/workload/workload_limits.h"
#include "whatif/fit/fit.h"

/* How far the streams may stray: of all that is allocated, and of the largest live set. */
#define ALLOCATION_TOLERANCE 0.002
#define MEDIUM_TOLERANCE 0.02
#define LIVE_TOLERANCE 0.03
/* How fast a lead builds the live set: as a share of the allocation, and in at most a day. */
#define BUILT_SHARE 0.1
#define LONGEST_BUILDING_S 86400.0
/* What the simulated JVM holds before any workload. */
#define BOOT_BYTES (1.75 * MIB)
#define BOOT_METASPACE_BYTES (1344 * KIB)

enum {
    /* A heap is full once a buffer no longer fits, some futile collections before its last byte. */
    LARGEST_GARBAGE = 4096,
    MOST_ALLOCATION_POINTS = 48,
    FEWEST_HUMONGOUS = 8, /* Objects, to show a change of their rate. */
    MOST_MEDIUM_POINTS = 16,
    MOST_LIVE_POINTS = 24
};

static const double endless = INFINITY;

/* A stream on the survey's clock. */
struct planned_stream {
    double per_s;
    double from_s, until_s;
    double life_s;
    bool humongous;
};

struct stream_plan {
    const struct program_model *model;
    double first_s; /* Before 0 by the lead, if there is one. */
    struct planned_stream courses[MAX_STREAMS];
    size_t count;
};

static void add(struct stream_plan *plan, struct planned_stream course)
{
    if (course.per_s >= 1 && course.until_s > course.from_s && plan->count < MAX_STREAMS)
        plan->courses[plan->count++] = course;
}

static double born_between(const struct planned_stream *course, double from_s, double until_s)
{
    return course->per_s * fmax(fmin(until_s, course->until_s) - fmax(from_s, course->from_s), 0);
}

static double planned_live(const struct stream_plan *plan, double at)
{
    double bytes = 0;
    for (const struct planned_stream *course = plan->courses; course < plan->courses + plan->count;
         course++)
        bytes += born_between(course, at - course->life_s, at);
    return bytes;
}

/* The rates of a curve that adds up, from the start of the plan and for ever. */
static size_t rates_of(struct planned_stream *rates, const struct stream_plan *plan,
                       const struct curve *total, double steady_per_s)
{
    size_t count = 0;
    for (size_t i = 1; i < total->count; i++)
        rates[count++] =
            (struct planned_stream){.per_s = slope_up_to(&total->points[i]),
                                    .from_s = i > 1 ? total->points[i - 1].at : plan->first_s,
                                    .until_s = total->points[i].at};
    if (count == 1)
        rates[0].until_s = endless;
    else
        rates[count] =
            (struct planned_stream){.per_s = steady_per_s,
                                    .from_s = count ? rates[count - 1].until_s : plan->first_s,
                                    .until_s = endless};
    return count + (count != 1);
}

static void plan_medium(struct stream_plan *plan)
{
    const struct program_model *model = plan->model;
    struct curve medium = model->medium;
    double live = curve_peak(&model->live);
    /* A sample is off by up to the garbage that it misses, so only lasting changes of rate count.
     */
    curve_simplify(&medium, fmax(MEDIUM_TOLERANCE * curve_last(&medium).bytes, live / 2),
                   MOST_MEDIUM_POINTS);
    struct planned_stream rates[MOST_MEDIUM_POINTS];
    size_t count = rates_of(rates, plan, &medium, model->medium_per_s);
    for (size_t i = 0; i < count; i++) {
        rates[i].life_s = model->medium_life_s;
        add(plan, rates[i]);
    }
}

static void plan_short_lives(struct stream_plan *plan, const struct planned_stream *rates,
                             size_t count)
{
    const struct program_model *model = plan->model;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < model->short_life_count; j++) {
            struct planned_stream course = rates[i];
            course.per_s *= model->short_lives[j].share;
            course.life_s = fmin(model->short_lives[j].life_bytes / rates[i].per_s, model->span_s);
            add(plan, course);
        }
    }
}

/* Gives the latest of what has piled up a life that ends during this fall. */
static size_t release(struct stream_plan *plan, struct planned_stream *pile, size_t height,
                      const struct curve_point *to)
{
    double bytes = to[-1].bytes - to->bytes;
    for (; height > 0 && bytes > 0; height--) {
        struct planned_stream *top = &pile[height - 1], part = *top;
        part.from_s = fmax(top->from_s, top->until_s - bytes / top->per_s);
        part.life_s = (to[-1].at + to->at - part.from_s - part.until_s) / 2;
        add(plan, part);
        bytes -= born_between(&part, part.from_s, part.until_s);
        top->until_s = part.from_s;
        if (top->until_s > top->from_s)
            break;
    }
    return height;
}

/* Streams whose live bytes follow `level`. Returns what must be there from the start for good. */
static double plan_level(struct stream_plan *plan, const struct curve *level, bool humongous)
{
    struct curve lasting = *level;
    curve_keep_lasting(&lasting);
    double base = humongous ? 0 : curve_at(&lasting, 0);
    struct planned_stream pile[MOST_LIVE_POINTS];
    size_t height = 0;
    for (size_t i = 0; i < level->count; i++) {
        const struct curve_point *to = &level->points[i];
        struct curve_point from =
            i > 0 ? to[-1] : (struct curve_point){fmin(plan->first_s, to->at / 2), base};
        if (to->bytes < from.bytes)
            height = release(plan, pile, height, to);
        else if (to->bytes > from.bytes && to->at > from.at)
            pile[height++] = (struct planned_stream){(to->bytes - from.bytes) / (to->at - from.at),
                                                     from.at, to->at, endless, humongous};
    }
    for (size_t i = 0; i < height; i++)
        add(plan, pile[i]);
    return base;
}

static void plan_growth(struct stream_plan *plan, double per_s, const struct curve *level,
                        bool humongous)
{
    add(plan, (struct planned_stream){per_s, curve_last(level).at, endless, endless, humongous});
}

/* What is alive and no other stream accounts for. */
static double plan_lasting(struct stream_plan *plan)
{
    const struct program_model *model = plan->model;
    struct curve rest = model->live;
    for (struct curve_point *point = rest.points; point < rest.points + rest.count; point++)
        point->bytes = fmax(point->bytes - planned_live(plan, point->at), 0);
    curve_simplify(&rest, fmax(LIVE_TOLERANCE * curve_peak(&model->live), MIB), MOST_LIVE_POINTS);
    double base = plan_level(plan, &rest, false);
    plan_growth(plan, model->growth_per_s, &rest, false);
    return base;
}

static void plan_garbage(struct stream_plan *plan, const struct planned_stream *rates, size_t count)
{
    size_t others = plan->count;
    for (size_t i = 0; i < count; i++) {
        struct planned_stream course = rates[i];
        double span_s = plan->model->span_s;
        double from_s = fmax(course.from_s, plan->model->allocated.points[0].at);
        double until_s = isinf(course.until_s) ? from_s + span_s : course.until_s;
        for (size_t j = 0; j < others; j++)
            course.per_s -= born_between(&plan->courses[j], from_s, until_s) / (until_s - from_s);
        add(plan, course);
    }
}

static void plan_humongous(struct stream_plan *plan)
{
    const struct program_model *model = plan->model;
    struct curve level = model->humongous_live;
    curve_simplify(&level, fmax(LIVE_TOLERANCE * curve_peak(&level), model->humongous_space),
                   MOST_LIVE_POINTS);
    plan_level(plan, &level, true);
    plan_growth(plan, model->humongous_growth_per_s, &level, true);

    struct curve passing = model->humongous_passing;
    curve_simplify(&passing,
                   fmax(ALLOCATION_TOLERANCE * curve_last(&model->allocated).bytes,
                        FEWEST_HUMONGOUS * model->humongous_space),
                   MOST_ALLOCATION_POINTS);
    struct planned_stream rates[MOST_ALLOCATION_POINTS];
    size_t count = rates_of(rates, plan, &passing, model->humongous_per_s);
    for (size_t i = 0; i < count; i++) {
        rates[i].life_s = model->humongous_life_s;
        rates[i].humongous = true;
        add(plan, rates[i]);
    }
}

/* Three digits or so, which in binary units are short to write. */
static int64_t rounded_bytes(double bytes)
{
    int64_t unit = 1;
    while (bytes / (double)unit >= 100 * KIB)
        unit *= KIB;
    return llround(bytes / (double)unit) * unit;
}

static int64_t rounded_ns(double seconds)
{
    int64_t unit = seconds < 1 ? NS_PER_US : NS_PER_MS;
    return isinf(seconds) ? GCLOG_FOREVER : llround(seconds * NS_PER_S / (double)unit) * unit;
}

static gclog_stream stream_of(const struct planned_stream *course,
                              const struct program_model *model, double lead_s)
{
    gclog_stream stream;
    gclog_stream_parse(&stream, "rate=0", NULL);
    stream.life_ns = rounded_ns(course->life_s);
    stream.from_ns = rounded_ns(fmax(course->from_s + lead_s, 0));
    if (!isinf(course->until_s))
        stream.until_ns = max_i64(rounded_ns(course->until_s + lead_s), stream.from_ns + NS_PER_MS);
    if (course->humongous) {
        stream.min_size = stream.max_size = llround(model->humongous_size);
        stream.every_ns = max_i64(rounded_ns(model->humongous_space / course->per_s), NS_PER_US);
    } else {
        if (course->life_s == 0)
            stream.max_size = LARGEST_GARBAGE;
        stream.bytes_per_s = (double)rounded_bytes(fmin(course->per_s, (double)MAX_BYTES_PER_S));
    }
    return stream;
}

/*
 * A live set that came in one burst would teach the collector that all of eden survives. With
 * little room in the old generation, it would then never again try a young collection.
 */
static double building_s(const struct program_model *model)
{
    double per_s = BUILT_SHARE * model->allocated_per_s;
    return fmin(fmax(ratio(curve_peak(&model->live), per_s), 1), LONGEST_BUILDING_S);
}

/* Time to build the live set, for it to be promoted, and for medium lives to reach their level. */
static double lead_for(const struct program_model *model, const struct survey *survey)
{
    if (survey->from_launch)
        return 0;
    double aging_s = (GCLOG_MAX_AGE + 1) * trimmed_mean(&survey->young.interval_s);
    return ceil(building_s(model) + fmax(aging_s, model->medium_life_s));
}

static void plan_metaspace(gclog_workload *workload, const gclog_fit *fit)
{
    const struct heap_geometry *geometry = &fit->survey.geometry;
    const struct area_summary *area = &fit->memory.areas[AREA_METASPACE];
    double committed = (double)geometry->metaspace_committed, per_s = 0;
    if (area->climbs)
        per_s =
            fmax(area->growth_bytes_per_s * ratio(committed, (double)geometry->metaspace_used), 0);
    double grown = per_s * (double)workload->duration_ns / NS_PER_S;
    workload->metaspace_bytes_per_s = (double)rounded_bytes(fmin(per_s, GIB));
    workload->metaspace_bytes = rounded_bytes(fmax(committed - grown - BOOT_METASPACE_BYTES, 0));
}

void plan_workload(struct workload_plan *out, const struct program_model *model,
                   const gclog_fit *fit)
{
    const struct survey *survey = &fit->survey;
    double lead_s = lead_for(model, survey);
    struct stream_plan plan = {.model = model, .first_s = model->start_s - lead_s};

    struct curve allocated = model->allocated;
    double total = curve_last(&allocated).bytes;
    curve_simplify(&allocated,
                   total * fmax(ALLOCATION_TOLERANCE, 1 / (double)survey->collection_count),
                   MOST_ALLOCATION_POINTS);
    struct planned_stream rates[MOST_ALLOCATION_POINTS];
    size_t rate_count = rates_of(rates, &plan, &allocated, model->allocated_per_s);
    plan_short_lives(&plan, rates, rate_count);
    plan_medium(&plan);
    double base = plan_lasting(&plan);
    if (lead_s > 0) {
        add(&plan, (struct planned_stream){(base - BOOT_BYTES) / building_s(model), plan.first_s,
                                           plan.first_s + building_s(model), endless, false});
        base = 0;
    }
    plan_garbage(&plan, rates, rate_count);
    plan_humongous(&plan);

    for (size_t i = 0; i < plan.count; i++)
        out->streams[i] = stream_of(&plan.courses[i], model, lead_s);
    out->lead_ns = rounded_ns(lead_s);
    out->workload = (gclog_workload){
        .duration_ns = out->lead_ns + rounded_ns(model->span_s),
        .live_bytes = rounded_bytes(fmax(base - BOOT_BYTES, 0)),
        .streams = out->streams,
        .stream_count = plan.count,
        .coarse = true,
    };
    /* The last call lies on average half a period before the end. A start-up's do not recur. */
    double calls = (double)(survey->explicit_count + survey->unexplained_count);
    double span_s = survey_span_s(survey);
    if (calls > 0 && (!survey->from_launch || survey->last_call_s > START_UP_SHARE * span_s))
        out->workload.system_gc_every_ns = rounded_ns(span_s / (calls + 0.5));
    plan_metaspace(&out->workload, fit);
}
