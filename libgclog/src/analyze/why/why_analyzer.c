/* Gathers the stops of a whole run, and explains those in the part that is looked at. */
#include "analyze/analyzer.h"
#include "analyze/findings/symptoms.h"
#include "analyze/stats/interval_union.h"
#include "analyze/why/why_wording.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_IN_BRIEF = 3,
    LONGEST_IN_DEPTH = 10,
    NEARBY_LENGTHS = 5 /* A stop is near a window within so many of its lengths, or a minute. */
};

/* Well above the 200 ms that collectors aim at. */
#define SLOW_USUAL_PAUSE_MS 300
#define FEWEST_SLOW_PAUSES 10
#define STAMP_ROUNDING_NS (2 * NS_PER_MS)
/* A stop counts for a cause that took this share of its loss; a cause is told from the second. */
#define GOOD_PART 0.25
#define WORTH_TELLING 0.01

struct why_state {
    const struct analysis_setup *setup;
    struct phase_meanings meanings;
    struct stop_groups groups;
    struct interval_union stalled;
    /* The pauses that follow each other directly, and that no safepoint has claimed yet. */
    int64_t unclaimed_ns;
    int64_t unclaimed_end_ns;
    const char *last_operation;
    bool last_is_collectors;
    struct explained_stop longest[LONGEST_IN_DEPTH];
    size_t longest_count;
    struct explained_stop nearby;
    /* What the summary points to. */
    struct stop usual[STOP_KIND_COUNT];
    int64_t usual_counts[STOP_KIND_COUNT];
    enum stop_kind commonest;
    struct loss losses[STOP_CAUSE_COUNT];
    struct loss long_pause_loss;
    struct loss slow_pause_loss;
};

static bool start(void *state, const struct analysis_setup *setup)
{
    ((struct why_state *)state)->setup = setup;
    return true;
}

static void release(void *state)
{
    stop_groups_free(&((struct why_state *)state)->groups);
}

static double length_of(const struct placed_stop *placed)
{
    return placed->stop.figures[FIGURE_DURATION];
}

static void keep_if_longest(struct why_state *why, const struct placed_stop *stop)
{
    size_t place = why->longest_count,
           wanted = why->setup->in_depth ? LONGEST_IN_DEPTH : LONGEST_IN_BRIEF;
    while (place > 0 && length_of(&why->longest[place - 1].placed) < length_of(stop))
        place--;
    if (place == wanted)
        return;
    why->longest_count += why->longest_count < wanted;
    memmove(&why->longest[place + 1], &why->longest[place],
            (why->longest_count - place - 1) * sizeof *why->longest);
    why->longest[place].placed = *stop;
}

static void keep_if_nearby(struct why_state *why, const struct placed_stop *stop)
{
    struct time_range range = why->setup->range;
    double at = (double)stop->moment.clock_ns, from = (double)range.from_ns,
           to = (double)range.to_ns;
    double reach = fmax(NEARBY_LENGTHS * (to - from), MINUTE_NS);
    if (range.from_ns != INT64_MIN && range.to_ns != INT64_MAX && at >= from - reach &&
        at <= to + reach && length_of(stop) > length_of(&why->nearby.placed))
        why->nearby.placed = *stop;
}

/* `counted_ns` is less than its length where it overlaps a stop that is counted already. */
static void add_stop(struct why_state *why, const struct placed_stop *stop, int64_t counted_ns,
                     bool is_long)
{
    int64_t length_ns = (int64_t)length_of(stop), start_ns = stop->moment.clock_ns;
    if (!touches(why->setup->range, start_ns, length_ns)) {
        stop_groups_add(&why->groups, stop, 0, is_long);
        keep_if_nearby(why, stop);
        return;
    }
    int64_t inside_ns = min_i64(time_inside(why->setup->range, start_ns, length_ns), counted_ns);
    stop_groups_add(&why->groups, stop,
                    inside_ns == length_ns ? 1 : (double)inside_ns / (double)length_ns, is_long);
    keep_if_longest(why, stop);
}

/* Member by member, since clearing the whole first takes as long as all the rest. */
static void place_stop(struct placed_stop *stop, const gclog_event *event, const char *name,
                       const char *cause, enum cause trigger)
{
    stop->moment = moment_of(event);
    stop->name = name;
    stop->cause = cause;
    stop->trigger = trigger;
}

static void add_wait(struct why_state *why, enum stop_kind kind, const gclog_event *event,
                     const char *name, int64_t offset_ns, int64_t length_ns)
{
    struct placed_stop stop;
    profile_wait(&stop.stop, kind, length_ns);
    place_stop(&stop, event, name, NULL, CAUSE_UNKNOWN);
    stop.moment.clock_ns = known_sum(event->clock_ns, offset_ns);
    add_stop(why, &stop,
             kind == STOP_OF_STALL ? union_add(&why->stalled, event->clock_ns, length_ns)
                                   : length_ns,
             false);
}

static void observe_pause(struct why_state *why, const gclog_event *event,
                          const struct collection *collection)
{
    const gclog_pause *pause = &event->pause;
    struct placed_stop stop;
    profile_pause(&stop.stop, &why->meanings, event, collection);
    place_stop(&stop, event, pause->name, pause->cause,
               collection->fills_permanent_generation ? CAUSE_METADATA : collection->cause);
    add_stop(why, &stop, pause->duration_ns,
             owner_of_pause(&why->setup->traits, pause, collection) == SYMPTOM_LONG_PAUSE);
    why->unclaimed_ns = max_i64(known_sum(why->unclaimed_ns, pause->duration_ns), 0);
    why->unclaimed_end_ns = collection->end_ns;
}

static void observe_safepoint(struct why_state *why, const gclog_event *event)
{
    const gclog_safepoint *safepoint = &event->safepoint;
    const char *operation = safepoint->operation;
    int64_t reach_ns = max_i64(safepoint->reach_ns, 0), paused_ns = why->unclaimed_ns;
    if (gclog_known(event->clock_ns) && gclog_known(why->unclaimed_end_ns) &&
        why->unclaimed_end_ns < event->clock_ns - STAMP_ROUNDING_NS)
        paused_ns = 0;
    why->unclaimed_ns = 0;
    if (safepoint->reach_ns >= 0)
        add_wait(why, STOP_OF_REACHING, event, operation, 0, reach_ns);
    if (operation && operation != why->last_operation)
        why->last_is_collectors = is_collector_operation(why->last_operation = operation);
    /* Without its pause, a collector's safepoint cannot be told from that pause. */
    bool collectors = operation ? why->last_is_collectors : paused_ns > 0;
    if (safepoint->total_ns < 0 || (collectors && paused_ns == 0))
        return;
    int64_t rest_ns = max_i64(safepoint->total_ns - reach_ns - paused_ns, 0);
    add_wait(why, collectors ? STOP_AROUND_PAUSE : STOP_OF_OPERATION, event, operation,
             safepoint->total_ns - rest_ns, rest_ns);
}

static void observe(void *state, const gclog_event *event, const struct collection *collection)
{
    if (event->type == GCLOG_EVENT_PAUSE && event->pause.duration_ns >= 0)
        observe_pause(state, event, collection);
    else if (event->type == GCLOG_EVENT_SAFEPOINT)
        observe_safepoint(state, event);
    else if (event->type == GCLOG_EVENT_STALL && event->stall.duration_ns >= 0)
        add_wait(state, STOP_OF_STALL, event, event->stall.kind, 0, event->stall.duration_ns);
}

static void add_group(struct loss *losses, const struct stop_group *group, const struct stop *usual,
                      bool typical)
{
    struct stop mean = mean_of_chosen(group);
    struct explanation each = explain_stop(usual, &mean, (double)group->chosen_count);
    for (size_t cause = 0; each.lost_ns > 0 && cause < STOP_CAUSE_COUNT; cause++) {
        struct loss *loss = &losses[cause];
        double lost_ns = each.by_cause_ns[cause];
        loss->lost_ns += lost_ns * group->chosen_weight;
        bool good_part = lost_ns >= GOOD_PART * each.lost_ns;
        /* The example is a stop that this cause accounts for, if there is any. */
        double score_ns = typical ? lost_ns * group->chosen_weight : lost_ns;
        if (good_part == (loss->count > 0) ? score_ns > loss->worst_lost_ns : good_part) {
            loss->worst_lost_ns = score_ns;
            loss->worst = group->longest;
        }
        loss->count += good_part ? group->chosen_count : 0;
        loss->typical = typical;
    }
}

static int largest_first(const void *left, const void *right)
{
    const struct loss *a = left, *b = right;
    if (a->lost_ns != b->lost_ns)
        return a->lost_ns > b->lost_ns ? -1 : 1;
    return (int)a->cause - (int)b->cause;
}

enum group_choice {
    ALL_STOPS,
    LONG_PAUSES,
    COMMONEST_PAUSES
};

static bool is_chosen(const struct stop_group *group, enum group_choice choice,
                      enum stop_kind commonest)
{
    const struct stop *stop = &group->longest.stop;
    if (choice == COMMONEST_PAUSES)
        return group->chosen_count > 0 && stop->kind == commonest &&
               stop->occasion == STOP_UNEXPLAINED;
    return group->chosen_count > 0 && (choice == ALL_STOPS || group->is_long);
}

/* Fills in a loss for each cause, the largest first, and returns their sum. */
static double add_up_losses(struct loss *losses, const struct why_state *why,
                            const struct stop *usual, enum group_choice choice)
{
    double all_ns = 0;
    for (int cause = 0; cause < STOP_CAUSE_COUNT; cause++)
        losses[cause] = (struct loss){(enum stop_cause)cause};
    for (size_t i = 0; i < why->groups.count; i++)
        if (is_chosen(&why->groups.groups[i], choice, why->commonest))
            add_group(losses, &why->groups.groups[i], usual, choice == COMMONEST_PAUSES);
    for (size_t cause = 0; cause < STOP_CAUSE_COUNT; cause++)
        all_ns += losses[cause].lost_ns;
    qsort(losses, STOP_CAUSE_COUNT, sizeof *losses, largest_first);
    return all_ns;
}

static struct main_loss find_main_loss(struct loss *main, const struct why_state *why,
                                       const struct summary *summary, const struct stop *usual,
                                       enum group_choice choice, double least_ns)
{
    struct loss losses[STOP_CAUSE_COUNT];
    double all_ns = add_up_losses(losses, why, usual, choice);
    if (all_ns <= least_ns)
        return (struct main_loss){0};
    *main = losses[0];
    word_loss(main, summary, usual);
    return (struct main_loss){main, main->lost_ns / all_ns};
}

/* Pauses that are slow as a rule lose nothing against the usual, so all their time is explained. */
static void explain_slow_pauses(struct why_state *why, struct summary *summary)
{
    struct why_summary *told = &summary->why;
    if (summary->pauses.by_kind[why->commonest].p50_ms >= SLOW_USUAL_PAUSE_MS &&
        why->usual_counts[why->commonest] >= FEWEST_SLOW_PAUSES)
        told->slow_pauses =
            find_main_loss(&why->slow_pause_loss, why, summary, NULL, COMMONEST_PAUSES, 0);
    told->long_pauses = find_main_loss(&why->long_pause_loss, why, summary, why->usual, LONG_PAUSES,
                                       summary->owned_pauses[SYMPTOM_LONG_PAUSE].total_ns / 2);
    if (!told->long_pauses.loss && !told->slow_pauses.loss)
        told->long_pauses =
            find_main_loss(&why->long_pause_loss, why, summary, NULL, LONG_PAUSES, 0);
}

static bool summarize(void *state, struct summary *summary)
{
    struct why_state *why = state;
    struct why_summary *told = &summary->why;
    why->commonest = find_usual_stops(why->usual, why->usual_counts, &why->groups);
    *told = (struct why_summary){
        .lost_ns = add_up_losses(why->losses, why, why->usual, ALL_STOPS),
        .losses = why->losses,
        .longest = why->longest,
        .longest_count = why->longest_count,
        .usual = why->usual,
        .commonest = why->commonest,
        .usual_counts = why->usual_counts,
    };
    for (size_t i = 0; i < why->groups.count; i++)
        told->stopped_ns += why->groups.groups[i].chosen_sums[FIGURE_DURATION];
    while (told->loss_count < STOP_CAUSE_COUNT &&
           why->losses[told->loss_count].lost_ns > WORTH_TELLING * told->lost_ns)
        word_loss(&why->losses[told->loss_count++], summary, why->usual);
    for (size_t i = 0; i < why->longest_count; i++)
        why->longest[i].explanation = explain_stop(why->usual, &why->longest[i].placed.stop, 1);
    why->nearby.explanation = explain_stop(why->usual, &why->nearby.placed.stop, 1);
    if (why->nearby.explanation.lost_ns >
        (why->longest_count ? length_of(&why->longest->placed) : 0))
        told->nearby = &why->nearby;
    explain_slow_pauses(why, summary);
    word_why(summary);
    return !why->groups.failed;
}

const struct analyzer why_analyzer = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_PAUSE) | GCLOG_WANT_PAUSE_PHASES |
              GCLOG_WANT(GCLOG_EVENT_SAFEPOINT) | GCLOG_WANT(GCLOG_EVENT_STALL),
    .coverage = WHOLE_LOG,
    .state_size = sizeof(struct why_state),
    .start = start,
    .observe = observe,
    .summarize = summarize,
    .release = release,
};
