#include "simulator/workload/load_shapes.h"
#include "simulator/heap/random.h"
#include "simulator/workload/key_values.h"
#include "simulator/workload/workload_limits.h"

#include <string.h>

enum {
    STEPS_PER_DRIFT = 4
};

#define KEY(name, kind, field)                                                                     \
    {                                                                                              \
        name, &kind##_value, offsetof(gclog_load, field)                                           \
    }
#define KEYS(...)                                                                                  \
    ((const struct value_key[]){                                                                   \
        __VA_ARGS__, KEY("from", time, from_ns), KEY("until", positive_time, until_ns), {0}})
#define EPISODE_KEYS                                                                               \
    KEYS(KEY("level", percent, level), KEY("every", positive_time, every_ns),                      \
         KEY("for", positive_time, lasting_ns))

static const struct load_form {
    const char *name;
    gclog_load_shape shape;
    double level; /* NAN if it must be given. */
    const struct value_key *keys;
} forms[] = {
    {"step", GCLOG_LOAD_STEP, NAN, EPISODE_KEYS},
    {"ramp", GCLOG_LOAD_RAMP, NAN, KEYS(KEY("level", percent, level))},
    {"wave", GCLOG_LOAD_WAVE, 1,
     KEYS(KEY("period", positive_time, every_ns), KEY("swing", percent, swing))},
    {"burst", GCLOG_LOAD_BURST, 4, EPISODE_KEYS},
    {"lull", GCLOG_LOAD_BURST, 0.1, EPISODE_KEYS},
    {"noise", GCLOG_LOAD_NOISE, 1,
     KEYS(KEY("every", positive_time, every_ns), KEY("swing", percent, swing))},
};

gclog_status gclog_load_parse(gclog_load *load, const char *text, gclog_error *error)
{
    size_t length = strcspn(text, ",");
    for (const struct load_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (strlen(form->name) != length || strncmp(text, form->name, length) != 0)
            continue;
        *load = (gclog_load){.shape = form->shape, .level = form->level};
        if (text[length])
            TRY(read_key_values(load, form->keys, text + length + 1, error));
        return load_check(load, error);
    }
    return FAIL(error, GCLOG_EARGUMENT,
                "a load begins with step, ramp, wave, burst, lull or noise, not '%.*s'",
                (int)length, text);
}

/* What the shape needs and has not got, or NULL. */
static const char *lacking(const gclog_load *load)
{
    bool repeats = load->every_ns > 0, lasts = load->lasting_ns > 0;
    switch (load->shape) {
    case GCLOG_LOAD_STEP:
        return repeats && !lasts ? "a step that repeats needs for=TIME" : NULL;
    case GCLOG_LOAD_RAMP:
        return load->until_ns > 0 ? NULL : "a ramp needs until=TIME";
    case GCLOG_LOAD_WAVE:
        return repeats && load->swing > 0 ? NULL : "a wave needs period=TIME and swing=N%";
    case GCLOG_LOAD_BURST:
        return repeats && lasts ? NULL : "a burst or a lull needs every=TIME and for=TIME";
    case GCLOG_LOAD_NOISE:
        return repeats && load->swing > 0 ? NULL : "noise needs every=TIME and swing=N%";
    }
    return "a load has no such shape";
}

gclog_status load_check(const gclog_load *load, gclog_error *error)
{
    const int64_t times[] = {load->from_ns, load->until_ns, load->every_ns, load->lasting_ns};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (times[i] < 0 || times[i] > LONGEST_RUN_NS)
            return FAIL(error, GCLOG_EARGUMENT, "a load's times are between 0 and 3650d");
    if (lacking(load))
        return FAIL(error, GCLOG_EARGUMENT, "%s", lacking(load));
    if (!(load->level >= 0))
        return FAIL(error, GCLOG_EARGUMENT, "give level=N%%, where 100%% is the usual pace");
    if (!(load->swing >= 0 && load->swing <= 1))
        return FAIL(error, GCLOG_EARGUMENT, "swing is at most 100%%");
    if (load->until_ns != 0 && load->until_ns <= load->from_ns)
        return FAIL(error, GCLOG_EARGUMENT, "until must be later than from");
    if (load->every_ns > 0 && load->every_ns < NS_PER_S)
        return FAIL(error, GCLOG_EARGUMENT, "a load repeats at most once a second");
    if (load->every_ns > 0 && load->lasting_ns > load->every_ns)
        return FAIL(error, GCLOG_EARGUMENT, "for cannot be longer than every");
    return GCLOG_OK;
}

double load_peak(const gclog_load *load)
{
    bool swings = load->shape == GCLOG_LOAD_WAVE || load->shape == GCLOG_LOAD_NOISE;
    return swings ? 1 + load->swing : fmax(load->level, 1);
}

/* From 0 to 1. It depends on nothing but its arguments, so every stream meets the same load. */
static double draw(uint64_t seed, int64_t index)
{
    uint64_t state = random_next(&seed) + (uint64_t)index;
    return random_fraction(&state);
}

/* In what follows, times count from the load's beginning. */

static struct load_span episode(const gclog_load *load, int64_t start_ns, int64_t lasting_ns,
                                int64_t ns)
{
    if (ns < start_ns)
        return (struct load_span){1, start_ns};
    if (ns < start_ns + lasting_ns)
        return (struct load_span){load->level, start_ns + lasting_ns};
    return (struct load_span){1, load->every_ns ? (ns / load->every_ns + 1) * load->every_ns
                                                : LONGEST_RUN_NS + ns};
}

static struct load_span step_at(const gclog_load *load, int64_t ns)
{
    int64_t start_ns = load->every_ns ? ns - ns % load->every_ns : 0;
    return episode(load, start_ns, load->lasting_ns ? load->lasting_ns : LONGEST_RUN_NS, ns);
}

static struct load_span burst_at(const gclog_load *load, uint64_t seed, int64_t ns)
{
    int64_t turn = ns / load->every_ns;
    int64_t lasting_ns =
        min_i64(llround((double)load->lasting_ns * (0.5 + draw(seed, 2 * turn))), load->every_ns);
    int64_t delay_ns = (int64_t)((double)(load->every_ns - lasting_ns) * draw(seed, 2 * turn + 1));
    return episode(load, turn * load->every_ns + delay_ns, lasting_ns, ns);
}

/* A curve is cut into steps. Returns the middle of the one that holds `ns`, in periods. */
static double middle_of_step(struct load_span *span, int64_t period_ns, int64_t steps, int64_t ns)
{
    int64_t step_ns = max_i64(period_ns / steps, 1);
    span->until_ns = (ns / step_ns + 1) * step_ns;
    return ((double)span->until_ns - (double)step_ns / 2) / (double)period_ns;
}

static struct load_span curve_at(const gclog_load *load, uint64_t seed, int64_t ns)
{
    struct load_span span;
    if (load->shape == GCLOG_LOAD_RAMP) {
        double part = middle_of_step(&span, load->until_ns - load->from_ns, STEPS_PER_PERIOD, ns);
        span.level = 1 + (load->level - 1) * fmin(part, 1);
    } else if (load->shape == GCLOG_LOAD_WAVE) {
        double periods = middle_of_step(&span, load->every_ns, STEPS_PER_PERIOD, ns);
        span.level = 1 - load->swing * cos(2 * M_PI * periods);
    } else {
        double turn, part = modf(middle_of_step(&span, load->every_ns, STEPS_PER_DRIFT, ns), &turn);
        double mix = (1 - part) * draw(seed, (int64_t)turn) + part * draw(seed, (int64_t)turn + 1);
        span.level = 1 + load->swing * (2 * mix - 1);
    }
    return span;
}

void load_apply(struct load_span *span, const gclog_load *load, uint64_t seed, int64_t at_ns)
{
    int64_t ns = at_ns - load->from_ns;
    if (ns < 0) {
        span->until_ns = min_i64(span->until_ns, load->from_ns);
        return;
    }
    if (load->until_ns > 0 && at_ns >= load->until_ns) {
        span->level *= load->shape == GCLOG_LOAD_RAMP ? load->level : 1;
        return;
    }
    struct load_span own = load->shape == GCLOG_LOAD_STEP    ? step_at(load, ns)
                           : load->shape == GCLOG_LOAD_BURST ? burst_at(load, seed, ns)
                                                             : curve_at(load, seed, ns);
    span->level *= own.level;
    span->until_ns = min_i64(span->until_ns, load->from_ns + own.until_ns);
    if (load->until_ns > 0)
        span->until_ns = min_i64(span->until_ns, load->until_ns);
}
