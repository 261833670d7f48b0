#include "watch/runs/live_analysis.h"

#include "serialize/parts.h"
#include "store/read/replay_form.h"
#include "store/runs/run_rows.h"

#include <stdlib.h>

enum {
    MOST_FIRST_EVENTS = 512
};

/* Gives it the words that a replay would. False without memory. */
static bool give_lasting_names(struct live_analysis *live, gclog_event *event,
                               gclog_pause_phase *phases)
{
    int64_t title;
    if ((!live->titles && titles_new(&live->titles, NULL) != GCLOG_OK) ||
        titles_intern(&title, live->titles, event, NULL) != GCLOG_OK)
        return false;
    bool is_pause = event->type == GCLOG_EVENT_PAUSE;
    if (is_pause) {
        round_phases(phases, &event->pause);
        event->pause.phases = phases;
    }
    return titles_apply(live->titles, title, event, is_pause ? phases : NULL);
}

static bool analyze_event(struct live_analysis *live, const gclog_event *raised)
{
    gclog_event event = *raised;
    gclog_pause_phase phases[GCLOG_MAX_PHASES];
    /* A gap between two files has no words, and so no title. */
    if (event.type != GCLOG_EVENT_GAP && !give_lasting_names(live, &event, phases))
        return false;
    place_in_run(&event, &live->run.jvm, live->zero_ns);
    if (shows_gap(&event)) {
        gclog_event gap = gap_up_to(event.file, event.line, event.clock_ns);
        analysis_feed(live->analysis, &gap);
    }
    live->run.has_pauses |= event.type == GCLOG_EVENT_PAUSE;
    if (analysis_wants(live->analysis) & GCLOG_WANT(event.type))
        analysis_feed(live->analysis, &event);
    return true;
}

/* In what analyzers go by as they observe, and not only when they sum up. */
static bool are_analyzed_alike(const gclog_run *a, const gclog_run *b)
{
    const gclog_jvm *x = &a->jvm, *y = &b->jvm;
    return a->first_ns == b->first_ns && x->collector == y->collector && x->clock == y->clock &&
           x->format == y->format && x->generational == y->generational &&
           x->starts_at_launch == y->starts_at_launch && x->jdk == y->jdk && x->cpus == y->cpus &&
           x->heap_max_bytes == y->heap_max_bytes &&
           x->metaspace_max_bytes == y->metaspace_max_bytes && region_size(x) == region_size(y);
}

bool live_analysis_update(struct live_analysis *live, const struct stretch *whole)
{
    gclog_run before = live->run, *run = &live->run;
    struct stored_run now = run_of_stretch(whole, before.name);
    *run = now.run;
    run->id = before.id;
    run->has_pauses = before.has_pauses;
    live->zero_ns = now.zero_ns;
    live->is_described = false;
    if (live->analysis && (live->is_settled || are_analyzed_alike(&before, run)))
        return true;
    analysis_free(live->analysis);
    if (!(live->analysis = analysis_new(run, WHOLE_RUN, &live->options)))
        return false;
    const struct event_queue *events = &live->first_events;
    for (size_t i = events->first; i < events->end; i++)
        if (!analyze_event(live, &events->items[i]->event))
            return false;
    return true;
}

bool live_analysis_feed(struct live_analysis *live, struct packed_event *packed)
{
    live->is_described = false;
    bool analyzed = analyze_event(live, &packed->event);
    if (queue_length(&live->first_events) == MOST_FIRST_EVENTS) {
        queue_clear(&live->first_events);
        live->is_settled = true;
    }
    if (live->is_settled)
        free(packed);
    return (live->is_settled || queue_push(&live->first_events, packed)) && analyzed;
}

bool live_analysis_describe(struct live_analysis *live, const struct service_history *history,
                            unsigned topics)
{
    if (live->is_described && live->described_topics == topics)
        return true;
    analysis_set_history(live->analysis, history);
    const struct summary *summary = analysis_summary(live->analysis);
    if (!summary)
        return false;
    struct summary shown = *summary;
    shown.in_depth &= topics;
    json_decref(live->json);
    live->json = json_run(&shown);
    live->urgency = urgency_of(summary);
    live->health = summary->health;
    live->described_topics = topics;
    return live->is_described = live->json;
}

void live_analysis_close(struct live_analysis *live)
{
    analysis_free(live->analysis);
    titles_free(live->titles);
    queue_clear(&live->first_events);
    json_decref(live->json);
    *live = (struct live_analysis){.run = live->run};
}
