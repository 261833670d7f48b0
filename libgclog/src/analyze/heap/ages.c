/* Survival by age: how much of what has reached an age lives through the next collection. */
#include "analyze/analyzer.h"
#include "analyze/summary.h"

struct age {
    double bytes;    /* Summed over all tables. */
    double followed; /* Bytes whose fate the next table shows. */
    double survived;
};

struct ages {
    struct age ages[GCLOG_MAX_AGE];
    size_t oldest;
    int64_t table_count;
    int64_t previous_bytes[GCLOG_MAX_AGE];
    size_t previous_count; /* 0 if the previous collection had no table. */
    int64_t previous_threshold;
};

static int64_t bytes_at(const gclog_pause *pause, size_t index)
{
    return index < pause->age_count ? known_or(pause->age_bytes[index], 0) : 0;
}

/*
 * What reached the threshold was promoted, and the table cannot say how much of it still lived.
 * Some collectors print the threshold of this pause, and others that of the next.
 */
static void follow(struct ages *ages, const gclog_pause *pause)
{
    int64_t threshold = min_i64(ages->previous_threshold, pause->tenuring_threshold);
    for (size_t i = 0; i < ages->previous_count; i++) {
        int64_t survived = bytes_at(pause, i + 1);
        if (survived > 0 || (int64_t)i + 1 < threshold) {
            ages->ages[i].followed += (double)ages->previous_bytes[i];
            ages->ages[i].survived += (double)min_i64(survived, ages->previous_bytes[i]);
        }
    }
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    (void)collection;
    struct ages *ages = state;
    const gclog_pause *pause = &event->pause;
    if (event->type == GCLOG_EVENT_PAUSE && pause->kind > GCLOG_PAUSE_FULL)
        return;
    if (event->type != GCLOG_EVENT_PAUSE || pause->kind == GCLOG_PAUSE_FULL ||
        pause->age_count == 0) {
        ages->previous_count = 0;
        return;
    }
    follow(ages, pause);
    ages->table_count++;
    ages->previous_threshold = pause->tenuring_threshold;
    ages->previous_count = pause->age_count < GCLOG_MAX_AGE ? pause->age_count : GCLOG_MAX_AGE;
    for (size_t i = 0; i < ages->previous_count; i++) {
        ages->previous_bytes[i] = bytes_at(pause, i);
        ages->ages[i].bytes += (double)ages->previous_bytes[i];
    }
    if (ages->previous_count > ages->oldest)
        ages->oldest = ages->previous_count;
}

static bool summarize(void *state, struct summary *summary)
{
    const struct ages *ages = state;
    summary->promotion.age_count = ages->oldest;
    for (size_t i = 0; i < ages->oldest; i++) {
        const struct age *age = &ages->ages[i];
        summary->promotion.ages[i] = (struct age_summary){
            .mean_bytes = age->bytes / (double)ages->table_count,
            .survival_percent = 100 * ratio(age->survived, age->followed),
        };
    }
    return true;
}

const struct analyzer age_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT(GCLOG_EVENT_GAP) | GCLOG_WANT_PAUSE_AGES,
    .state_size = sizeof(struct ages),
    .observe = observe,
    .summarize = summarize,
};
