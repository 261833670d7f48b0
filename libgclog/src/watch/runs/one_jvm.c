#include "watch/runs/one_jvm.h"

#include "base/hash.h"
#include "store/runs/same_process.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_WAITING_EVENTS = 4096,
    /* Pods of one image can agree in one collection by chance. */
    TELLING_COLLECTIONS = 4
};

static const int64_t LONGEST_LAG_NS = 10 * NS_PER_S;

bool lacks_collections(const struct watched_run *run)
{
    const struct stretch *whole = &run->whole;
    return whole->jvm.format == GCLOG_FORMAT_UNIFIED && !gclog_known(whole->first_gc_id) &&
           !whole->jvm.collector;
}

bool is_part_of_another(const struct watched_run *run)
{
    return run->main || (run->twin && known_difference(run->whole.last_ns,
                                                       run->twin->whole.last_ns) <= LONGEST_LAG_NS);
}

static bool may_share_a_jvm(const struct watched_run *a, const struct watched_run *b)
{
    const char *first = a->whole.jvm.source, *second = b->whole.jvm.source;
    return a->log && b->log && a->log != b->log && stretches_agree(&a->whole, &b->whole) &&
           (!*first || !*second || strcmp(first, second) == 0);
}

static struct watched_run *find_main(const struct run_roster *roster,
                                     const struct watched_run *side)
{
    EACH_RUN (run, roster) {
        const struct stretch *a = &run->whole, *b = &side->whole;
        /* Clocks drift, so the two are held against each other at both ends. */
        struct stretch start = *a;
        start.last_origin_ms = a->first_origin_ms;
        if (!lacks_collections(run) && !run->twin && may_share_a_jvm(run, side) &&
            (have_same_pid(a, b) || have_same_launch(a, b) || have_same_launch(&start, b)))
            return run;
    }
    return NULL;
}

static int64_t end_of(const gclog_event *event)
{
    int64_t duration_ns = event->type == GCLOG_EVENT_PAUSE       ? event->pause.duration_ns
                          : event->type == GCLOG_EVENT_CYCLE     ? event->cycle.duration_ns
                          : event->type == GCLOG_EVENT_SAFEPOINT ? event->safepoint.total_ns
                          : event->type == GCLOG_EVENT_STALL     ? event->stall.duration_ns
                          : event->type == GCLOG_EVENT_CONCURRENT_PHASE
                              ? event->concurrent_phase.duration_ns
                              : 0;
    return known_sum(event->clock_ns, known_or(duration_ns, 0));
}

/* ZGC's briefest log has its cycles only, and other collectors' only their pauses. */
static void note_collection(struct watched_run *run, const gclog_event *event)
{
    bool by_cycles = run->whole.jvm.collector == GCLOG_ZGC;
    if (by_cycles ? event->type != GCLOG_EVENT_CYCLE || event->cycle.within_collection
                  : event->type != GCLOG_EVENT_PAUSE)
        return;
    gclog_pool heap = by_cycles ? event->cycle.heap : event->pause.heap;
    int64_t hash = hash_integer(EMPTY_HASH, event->gc_id);
    hash = hash_integer(hash_integer(hash, heap.before), heap.after);
    run->collection_hashes[run->collection_count++ % RECENT_COLLECTIONS] =
        hash_integer(hash, by_cycles ? 0 : event->pause.duration_ns);
}

static bool feed_front(struct run_roster *roster, struct watched_run *run,
                       struct event_queue *events)
{
    struct packed_event *packed = queue_pop(events);
    roster->totals.unrecognized_lines += packed->event.type == GCLOG_EVENT_UNRECOGNIZED;
    roster->needs_review = true;
    note_collection(run, &packed->event);
    return live_analysis_feed(&run->live, packed);
}

/* Where the GC log is missing, its pauses would seem to be safepoints without a cause. */
static bool feed_side(struct run_roster *roster, struct watched_run *side, int64_t until_ns,
                      bool is_in_gap)
{
    struct watched_run *main = side->main;
    for (struct packed_event *next;
         (next = queue_front(&side->waiting)) && end_of(&next->event) <= until_ns;) {
        bool is_before = !main->whole.jvm.starts_at_launch &&
                         end_of(&next->event) <= known_difference(main->whole.first_ns, NS_PER_MS);
        if (next->event.type == GCLOG_EVENT_SAFEPOINT &&
            (is_in_gap || is_before || main->has_safepoints))
            free(queue_pop(&side->waiting));
        else if (!feed_front(roster, main, &side->waiting))
            return false;
    }
    return true;
}

static bool is_read_to_end(const struct watched_run *run)
{
    return run->is_closed || run->log->is_caught_up;
}

static struct watched_run *side_of(const struct run_roster *roster, const struct watched_run *run)
{
    EACH_RUN (side, roster)
        if (side->main == run)
            return side;
    return NULL;
}

static bool analyze_run(struct run_roster *roster, struct watched_run *run, bool may_wait)
{
    struct watched_run *side = side_of(roster, run);
    for (const struct packed_event *next; (next = queue_front(&run->waiting));) {
        const gclog_event *event = &next->event;
        /* Stamps are rounded to a millisecond. */
        if (side && !feed_side(roster, side, known_difference(end_of(event), NS_PER_MS + 1),
                               event->type == GCLOG_EVENT_GAP))
            return false;
        if (side && may_wait && queue_length(&side->waiting) == 0 && !is_read_to_end(side))
            return true;
        run->has_safepoints |= event->type == GCLOG_EVENT_SAFEPOINT;
        if (!feed_front(roster, run, &run->waiting))
            return false;
    }
    if (!side || (may_wait && (!is_read_to_end(run) || queue_length(&run->tail.held) > 0)))
        return true;
    gclog_run *known = &run->live.run;
    known->last_ns =
        max_i64(known->last_ns, known_difference(side->whole.last_ns, run->live.zero_ns));
    return feed_side(roster, side, INT64_MAX, false);
}

static void pair_side_logs(struct run_roster *roster)
{
    EACH_RUN (run, roster) {
        struct watched_run *main = NULL;
        if (run->log && lacks_collections(run)) {
            main =
                run->main || queue_length(&run->waiting) == 0 ? run->main : find_main(roster, run);
        }
        roster->needs_new_history |= main != run->main;
        run->main = main;
    }
}

static bool has_work(const struct watched_run *run)
{
    return run->log && queue_length(&run->waiting) > 0;
}

bool analyze_waiting(struct run_roster *roster, const struct pending_logs *pending)
{
    pair_side_logs(roster);
    EACH_RUN (run, roster) {
        struct watched_run *fed = run->main ? run->main : run;
        bool must_wait =
            pending && (lacks_collections(fed) ? pending->collections : pending->side_events);
        if (has_work(run) && !must_wait && !analyze_run(roster, fed, pending))
            return false;
        if (run->log)
            run->log->is_full = false;
    }
    EACH_RUN (run, roster)
        if (run->log && queue_length(&run->waiting) > MOST_WAITING_EVENTS)
            run->log->is_full = true;
    return true;
}

static int64_t hash_back(const struct watched_run *run, int64_t back)
{
    return run->collection_hashes[(run->collection_count - 1 - back) % RECENT_COLLECTIONS];
}

/* Whether the last collections of `a` are among the recent ones of `b`. */
static bool shares_collections(const struct watched_run *a, const struct watched_run *b)
{
    int64_t recent = min_i64(b->collection_count, RECENT_COLLECTIONS);
    if (a->collection_count < TELLING_COLLECTIONS)
        return false;
    for (int64_t ahead = 0; ahead + TELLING_COLLECTIONS <= recent; ahead++) {
        int64_t same = 0;
        while (same < TELLING_COLLECTIONS && hash_back(a, same) == hash_back(b, ahead + same))
            same++;
        if (same == TELLING_COLLECTIONS)
            return true;
    }
    return false;
}

void find_twins(struct run_roster *roster)
{
    EACH_RUN (run, roster) {
        /* Only one that has had events since it was last described can have found a twin. */
        for (struct watched_run *other = roster->runs;
             other && run->log && !run->twin && !run->live.is_described; other = other->next) {
            if (other->twin || other == run || !shares_collections(run, other) ||
                !may_share_a_jvm(run, other))
                continue;
            bool is_poorer = run->lines != other->lines ? run->lines < other->lines
                                                        : run->live.run.id > other->live.run.id;
            (is_poorer ? run : other)->twin = is_poorer ? other : run;
            roster->needs_new_history = true;
        }
    }
}
