/*
 * Readings lie on or above the live set, so a window is judged by its lows: the lowest reading in
 * each of a few equal blocks. Blocks are as long as the longest excursion, which makes the lows
 * of a daily cycle its nights. A climb is a window whose lows hug a rising Theil-Sen line.
 */
#include "analyze/memory/trend.h"

#include "analyze/memory/gauge.h"
#include "analyze/stats/median.h"

enum {
    MOST_BLOCKS = 12,
    FEWEST_LOWS = 3,
    CREST_BLOCKS = 48,
    MOST_WINDOWS = 64
};

/* Each window that is tried is this share of the one before. */
#define WINDOW_STEP 0.85
/* How far a low may lie off the line, as a share of the rise: few lows line up by chance. */
#define STRAIGHTNESS_PER_LOW 0.05
#define LOOSEST_STRAIGHTNESS 0.2
/* A rise must be this many times the log's rounding, and what the floor has given back before. */
#define ROUNDING_MARGIN 3.0
#define PRECEDENT_MARGIN 1.5
/* A window with most of the floor holds the swings itself, and needs only to show through them. */
#define MOST_OF_FLOOR (2.0 / 3)
#define CYCLE_MARGIN 0.5
/* Thinning may have hidden earlier excursions shorter than this share of the floor. */
#define THINNED_SHARE (1.0 / 16)
/* The rise that a window needs grows as it gets shorter, down to this share of the floor. */
#define BRIEF_SHARE (1.0 / 6)
/* A climb is over if its last part rises at less than a share of its rate. */
#define LAST_PART 0.25
#define LEVELLED_RATE 0.4
/* The part of a climb that is forecast from. Its start may still hold some warm-up. */
#define FORECAST_PART 0.6
/* A reading this close to the line, as a share of the rise, is on it. */
#define ON_THE_LINE 0.05

struct fit {
    struct line line;
    size_t count;
    const struct reading *lows[MOST_BLOCKS];
    double worst_miss;
    double scatter; /* Root mean square. */
};

static struct span last_part(struct span span, double share)
{
    return span_between(span, span_last(span)->at - share * span_length(span), INFINITY);
}

/* The longest stretch of readings that were all given back, or matched, by a later one. */
static double longest_excursion(struct span span)
{
    const struct reading *low = span_last(span);
    double longest = 0;
    for (size_t i = span.count - 1; i-- > 0;) {
        if (span.readings[i].bytes < low->bytes)
            low = &span.readings[i];
        else
            longest = fmax(longest, low->at - span.readings[i].at);
    }
    return longest;
}

static void pick_lows(struct fit *fit, struct span window, size_t blocks, double slope)
{
    double start = window.readings[0].at, width = span_length(window) / (double)blocks;
    fit->count = 0;
    for (size_t i = 1; i <= blocks; i++) {
        struct span block = span_take(&window, i == blocks ? INFINITY : start + (double)i * width);
        if (block.count)
            fit->lows[fit->count++] = lowest_of(block, slope);
    }
}

static void draw_line(struct fit *fit)
{
    double values[MOST_BLOCKS * MOST_BLOCKS / 2];
    size_t count = 0;
    for (size_t i = 0; i < fit->count; i++)
        for (size_t j = 0; j < i; j++)
            values[count++] =
                (fit->lows[i]->bytes - fit->lows[j]->bytes) / (fit->lows[i]->at - fit->lows[j]->at);
    struct line line = {.at = fit->lows[fit->count - 1]->at, .slope = median_of(values, count)};
    for (size_t i = 0; i < fit->count; i++)
        values[i] = fit->lows[i]->bytes - line_at(line, fit->lows[i]->at);
    line.bytes = median_of(values, fit->count);

    double squares = 0;
    fit->worst_miss = 0;
    for (size_t i = 0; i < fit->count; i++) {
        fit->worst_miss = fmax(fit->worst_miss, fabs(values[i] - line.bytes));
        squares += pow(values[i] - line.bytes, 2);
    }
    fit->scatter = sqrt(squares / (double)fit->count);
    fit->line = line;
}

static bool fit_blocks(struct fit *fit, struct span window, size_t blocks)
{
    pick_lows(fit, window, blocks, 0);
    if (fit->count < FEWEST_LOWS)
        return false;
    draw_line(fit);
    /* On a slope each block is lowest at its start, so look again from along the line. */
    double first_miss = fit->worst_miss;
    pick_lows(fit, window, blocks, fit->line.slope);
    draw_line(fit);
    fit->worst_miss = fmax(fit->worst_miss, first_miss);
    return true;
}

static bool fit_window(struct fit *fit, struct span window)
{
    double length = span_length(window);
    return length > 0 &&
           fit_blocks(fit, window, (size_t)fmin(MOST_BLOCKS, length / longest_excursion(window)));
}

/* The most that the floor gave back, beside that slope, of what it had held for `width`. */
static double lasting_swing(struct span floor, double width, double slope)
{
    struct swing swing = {.highest = -INFINITY};
    while (floor.count) {
        struct span block = span_take(&floor, floor.readings[0].at + width);
        const struct reading *low = lowest_of(block, slope);
        swing_add(&swing, low->bytes - slope * low->at);
    }
    return swing.bytes;
}

/* The shorter the window, the more it takes to tell its rise from the floor's ordinary moves. */
static double least_rise(struct span window, struct span floor, const struct yardstick *yardstick)
{
    double share = span_length(window) / span_length(floor);
    double precedent = lasting_swing(floor, span_length(window) / MOST_BLOCKS, 0);
    if (share < THINNED_SHARE)
        precedent = fmax(precedent, yardstick->swing);
    double margin = share > MOST_OF_FLOOR ? CYCLE_MARGIN : PRECEDENT_MARGIN;
    return fmax(fmax(ROUNDING_MARGIN * yardstick->resolution, margin * precedent),
                fmax(yardstick->garbage, yardstick->material / fmax(share, BRIEF_SHARE)));
}

/* Two clusters of lows always line up: each third of the window must have some. */
static bool is_spread(const struct fit *fit, struct span window)
{
    for (size_t i = 1; i < fit->count; i++)
        if (fit->lows[i]->at - fit->lows[i - 1]->at > MOST_OF_FLOOR * span_length(window))
            return false;
    return true;
}

static bool has_levelled(struct span window, double slope, double resolution)
{
    struct span end = last_part(window, LAST_PART);
    struct span before = {window.readings, window.count - end.count + 1};
    double expected_rise = slope * span_length(end);
    struct fit fit;
    return expected_rise > ROUNDING_MARGIN * resolution &&
           span_length(end) > 2 * longest_excursion(before) && fit_blocks(&fit, end, MOST_BLOCKS) &&
           fit.line.slope < LEVELLED_RATE * slope;
}

static bool is_climb(struct fit *fit, struct span window, struct span floor,
                     const struct yardstick *yardstick)
{
    if (!fit_window(fit, window) || !is_spread(fit, window))
        return false;
    double rise = fmin(fit->line.slope * span_length(window),
                       span_last(window)->bytes - lowest_of(window, 0)->bytes);
    double straightness =
        fmin(LOOSEST_STRAIGHTNESS, STRAIGHTNESS_PER_LOW * (double)(fit->count - 2));
    bool enough_lows =
        fit->count > FEWEST_LOWS || span_length(window) > (1 - MOST_OF_FLOOR) * span_length(floor);
    return enough_lows && fit->worst_miss <= straightness * rise &&
           rise >= least_rise(window, floor, yardstick) &&
           !has_levelled(window, fit->line.slope, yardstick->resolution);
}

/*
 * Windows come in steps, so the climb itself begins where the floor first meets its line: from
 * above after a level stretch, from below after a warm-up.
 */
static struct span from_onset(struct span window, struct span floor, struct line line)
{
    double tolerance = ON_THE_LINE * line.slope * span_length(window);
    const struct reading *onset = NULL;
    struct span early =
        span_between(floor, -INFINITY, window.readings[0].at + span_length(window) / 3);
    for (size_t i = early.count; i-- > 0;) {
        double above = early.readings[i].bytes - line_at(line, early.readings[i].at);
        if (above < -tolerance)
            break;
        if (above <= tolerance)
            onset = &early.readings[i];
    }
    return onset ? span_between(floor, onset->at, INFINITY) : window;
}

/* A cycle of load takes the floor down again; mere noise on a climb only slows it. */
static double crest_of(struct span span, double slope)
{
    double width = span_length(span) / CREST_BLOCKS;
    double crest = lasting_swing(span, width, slope);
    return lasting_swing(span, width, 0) > crest / 2 ? crest : 0;
}

static void describe_climb(struct climb *climb, struct span window, struct span floor,
                           const struct fit *whole)
{
    struct fit later;
    struct span part = last_part(window, FORECAST_PART);
    if (!fit_window(&later, part) || later.count < MOST_BLOCKS / 2 ||
        later.line.slope < LEVELLED_RATE * whole->line.slope) {
        later = *whole;
        part = window;
    }
    /* The standard error of a slope through evenly spaced points, and how much it has drifted. */
    double standard_error = later.scatter * sqrt(12.0 / (double)later.count) / span_length(part);
    *climb = (struct climb){
        .span = from_onset(window, floor, whole->line),
        .line = later.line,
        .slope_error = hypot(standard_error, (later.line.slope - whole->line.slope) / 2),
        .crest_bytes = crest_of(part, later.line.slope),
    };
}

bool find_climb(struct climb *climb, struct span floor, const struct yardstick *yardstick)
{
    if (span_length(floor) <= 0)
        return false;
    for (int i = 0; i < MOST_WINDOWS; i++) {
        struct span window = i == 0 ? floor : last_part(floor, pow(WINDOW_STEP, i));
        struct fit fit;
        if (is_climb(&fit, window, floor, yardstick)) {
            describe_climb(climb, window, floor, &fit);
            return true;
        }
    }
    return false;
}

double slope_of(struct span span)
{
    struct fit fit;
    if (span_length(span) > 0 && fit_blocks(&fit, span, MOST_BLOCKS))
        return fit.line.slope;
    return ratio(span_last(span)->bytes - span.readings[0].bytes, span_length(span));
}

const struct reading *latest_low(struct span floor)
{
    return lowest_of(last_part(floor, THINNED_SHARE), 0);
}

static struct span end_above(struct span floor, double bytes)
{
    size_t start = floor.count - 1;
    while (start > 0 && floor.readings[start - 1].bytes >= bytes)
        start--;
    return (struct span){floor.readings + start, floor.count - start};
}

struct span find_plateau(struct span floor, const struct yardstick *yardstick)
{
    double swing = lasting_swing(floor, THINNED_SHARE * span_length(floor), 0);
    double noise = fmax(ROUNDING_MARGIN * yardstick->resolution, PRECEDENT_MARGIN * swing);
    double level = latest_low(floor)->bytes;
    /* A plateau that covers half of the floor may drift further than a short one. */
    struct span plateau = end_above(floor, level - fmax(noise, 2 * yardstick->material));
    if (span_length(plateau) >= span_length(floor) / 2)
        return plateau;
    return end_above(floor, level - fmax(noise, yardstick->material));
}

bool drifts_up(struct span plateau, const struct yardstick *yardstick)
{
    double noise = fmax(ROUNDING_MARGIN * yardstick->resolution, CYCLE_MARGIN * yardstick->swing);
    double kept = latest_low(plateau)->bytes - lowest_of(plateau, 0)->bytes;
    double rise = fmin(slope_of(plateau) * span_length(plateau), kept);
    return rise > fmax(noise, 2 * yardstick->material);
}
