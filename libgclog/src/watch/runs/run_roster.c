#include "watch/runs/run_roster.h"

#include "analyze/database.h"
#include "watch/runs/one_jvm.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    /* Long enough for a scrape and an alert to see how it ended. */
    LINGER_MS = 5 * 60 * 1000,
    /* A JVM that is killed writes no last line. */
    LONGEST_SILENCE_MS = 24 * 60 * 60 * 1000,
    MOST_PAST_RUNS = 8,
    MOST_RETIRED_RUNS = 256
};

int64_t epoch_ms_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / NS_PER_MS;
}

struct watched_run *roster_add(struct run_roster *roster, struct log_progress *log,
                               const char *log_name)
{
    struct watched_run *run = calloc(1, sizeof *run), **link = &roster->runs;
    if (!run || !(run->log_name = strdup(log_name))) {
        free(run);
        return NULL;
    }
    size_t going = 1;
    for (; *link; link = &(*link)->next)
        going += (*link)->log && !(*link)->is_closed;
    *link = run;
    run->log = log;
    log->run_count++;
    stretch_start(&run->earlier, 1, 0);
    run->whole = run->earlier;
    const gclog_watch_options *options = roster->options;
    run->live.options = (gclog_analysis_options){
        .max_heap_bytes = options->max_heap_bytes,
        .max_metaspace_bytes = options->max_metaspace_bytes,
        .in_depth = options->in_depth,
        .series_points = options->series_points,
    };
    if (!log->was_caught_up && options->present_max_heap_bytes > 0)
        run->live.options.max_heap_bytes = options->present_max_heap_bytes;
    if (!log->was_caught_up && options->present_max_metaspace_bytes > 0)
        run->live.options.max_metaspace_bytes = options->present_max_metaspace_bytes;
    run->live.options.series_points =
        points_for_each(&run->live.options, going > roster->log_count ? going : roster->log_count);
    roster->needs_new_history = true;
    return run;
}

void roster_number(struct run_roster *roster, struct watched_run *run)
{
    if (run->live.run.id)
        return;
    run->live.run.id = ++roster->last_id;
    run->live.is_described = false;
}

static void retire(struct run_roster *roster, struct watched_run *run)
{
    EACH_RUN (other, roster) {
        other->main = other->main == run ? NULL : other->main;
        other->twin = other->twin == run ? NULL : other->twin;
    }
    if (run->log && run->is_open && run->log->parser)
        parser_forget(run->log->parser, &run->last);
    if (run->log)
        run->log->run_count--;
    run->log = NULL;
    run->is_open = false;
    run->standing = 0;
    tail_clear(&run->tail);
    queue_clear(&run->waiting);
    live_analysis_close(&run->live);
    roster->has_changed = true;
}

static void remove_run(struct run_roster *roster, struct watched_run **link)
{
    struct watched_run *run = *link;
    retire(roster, run);
    *link = run->next;
    json_decref(run->previous_verdict);
    json_decref(run->final_verdict);
    free(run->log_name);
    free(run);
}

void roster_free(struct run_roster *roster)
{
    while (roster->runs)
        remove_run(roster, &roster->runs);
}

void roster_drop_log(struct run_roster *roster, const struct log_progress *log)
{
    for (struct watched_run **link = &roster->runs; *link;)
        if ((*link)->log == log)
            remove_run(roster, link);
        else
            link = &(*link)->next;
}

static bool keep_verdict(struct watched_run *run)
{
    if (!run->log)
        return true;
    if (!live_analysis_describe(&run->live, &run->history, run->live.described_topics))
        return false;
    json_decref(run->final_verdict);
    run->final_verdict =
        json_incref(json_object_get(json_object_get(run->live.json, "oom"), "verdict"));
    return true;
}

static bool has_history(const struct watched_run *run)
{
    return !run->main && !run->twin;
}

static bool differ(const struct service_history *a, const struct service_history *b)
{
    return a->replaced != b->replaced || a->restarts != b->restarts ||
           a->predecessor_id != b->predecessor_id || strcmp(a->service, b->service) != 0;
}

static bool find_histories(struct run_roster *roster)
{
    size_t count = 0;
    EACH_RUN (run, roster)
        count++;
    gclog_run *runs = calloc(count + 1, sizeof *runs);
    if (!runs)
        return false;
    count = 0;
    EACH_RUN (run, roster) {
        runs[count] = run->live.run;
        runs[count].name = run->log_name;
        count += has_history(run);
    }
    struct service_history *histories = find_services(runs, count), *history = histories;
    free(runs);
    if (!histories)
        return false;
    EACH_RUN (run, roster) {
        if (has_history(run) && differ(&run->history, history)) {
            run->history = *history;
            run->live.is_described = false;
        }
        history += has_history(run);
    }
    free(histories);
    roster->needs_new_history = false;
    return true;
}

/* A JVM that is restarted at once is gone before anyone has seen how it ended. */
static bool pass_verdicts_on(struct run_roster *roster)
{
    EACH_RUN (run, roster) {
        if (!run->log || !run->history.predecessor_id)
            continue;
        struct watched_run *before = roster->runs;
        while (before && before->live.run.id != run->history.predecessor_id)
            before = before->next;
        bool is_stale = before && (!before->final_verdict || !before->live.is_described);
        if (is_stale && !keep_verdict(before))
            return false;
        if (before && before->final_verdict != run->previous_verdict) {
            json_decref(run->previous_verdict);
            run->previous_verdict = json_incref(before->final_verdict);
        }
    }
    return true;
}

static unsigned standing_of(const struct watched_run *run, int64_t now_ms, int64_t now_epoch_ms)
{
    bool is_replaced = run->is_closed || run->history.replaced;
    bool has_ended = is_replaced || run->whole.jvm.exited || run->log->is_over ||
                     now_epoch_ms - run->written_epoch_ms > LONGEST_SILENCE_MS;
    bool is_past = is_replaced || (has_ended && now_ms - run->read_ms > LINGER_MS);
    bool may_join_another = lacks_collections(run) && queue_length(&run->waiting) > 0;
    bool is_shown = run->log->was_caught_up && !is_part_of_another(run) && !may_join_another;
    unsigned place = is_past ? RUN_IS_PAST : RUN_IS_CURRENT;
    return (has_ended ? RUN_HAS_ENDED : 0) | (is_shown ? place : 0);
}

/* A run that only seems to have been replaced, by a JVM beside it, has time to write again. */
static bool may_retire(const struct watched_run *run, int64_t now_ms)
{
    return run->log && run->standing & RUN_HAS_ENDED && queue_length(&run->waiting) == 0 &&
           (run->is_closed || now_ms - run->read_ms > LINGER_MS);
}

static bool forget_the_oldest(struct run_roster *roster, int64_t now_ms)
{
    size_t past = 0, retired = 0;
    EACH_RUN (run, roster) {
        past += may_retire(run, now_ms);
        retired += !run->log;
    }
    for (struct watched_run **link = &roster->runs, *run; (run = *link);) {
        if (past > MOST_PAST_RUNS && may_retire(run, now_ms)) {
            bool is_history = has_history(run);
            if (is_history && !keep_verdict(run))
                return false;
            retire(roster, run);
            past--;
            retired += is_history;
            if (!is_history) {
                remove_run(roster, link);
                continue;
            }
        } else if (retired > MOST_RETIRED_RUNS && !run->log) {
            remove_run(roster, link);
            retired--;
            continue;
        }
        link = &run->next;
    }
    return true;
}

bool roster_review(struct run_roster *roster, int64_t now_ms)
{
    if (roster->needs_review) {
        find_twins(roster);
        if ((roster->needs_new_history && !find_histories(roster)) || !pass_verdicts_on(roster))
            return false;
        roster->has_changed = true;
        roster->needs_review = false;
    }
    int64_t now_epoch_ms = epoch_ms_now();
    EACH_RUN (run, roster) {
        unsigned standing = run->log ? standing_of(run, now_ms, now_epoch_ms) : 0;
        roster->has_changed |= standing != run->standing;
        run->standing = standing;
        if (standing & (RUN_IS_CURRENT | RUN_IS_PAST))
            roster_number(roster, run);
    }
    return forget_the_oldest(roster, now_ms);
}
