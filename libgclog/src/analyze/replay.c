#include "analyze/replay.h"

#include "analyze/json.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <gclog/analyze.h>

/* In the order of their keys. A subject may read what those above it wrote. */
static const struct {
    const struct subject *subject;
    unsigned topics;    /* Those that put it in depth. */
    bool only_in_depth; /* It has no part in a summary. */
} subjects[] = {
    {&run_subject, 0, false},
    {&oom_subject, GCLOG_TOPIC_OOM, false},
    {&classes_subject, GCLOG_TOPIC_CLASSES, false},
    {&pauses_subject, GCLOG_TOPIC_PAUSES, false},
    {&phases_subject, GCLOG_TOPIC_PAUSES, true},
    {&waits_subject, GCLOG_TOPIC_PAUSES, false},
    {&flow_subject, GCLOG_TOPIC_PROMOTION, false},
    {&ages_subject, GCLOG_TOPIC_PROMOTION, true},
    {&humongous_subject, GCLOG_TOPIC_HUMONGOUS, false},
    {&symptoms_subject, 0, false},
    {&timeline_subject, GCLOG_TOPIC_TIMELINE, true},
    {&findings_subject, 0, false},
};

struct observer {
    const struct subject *subject;
    struct scope scope;
    unsigned wanted;
    void *state;
};

struct pass {
    struct observer observers[COUNT_OF(subjects)];
    size_t count;
    unsigned wanted;
    int64_t from_ns; /* Open ends are the extremes of int64_t. */
    int64_t to_ns;
    int64_t reached_ns; /* The end of the latest event, in the window or not. */
    int64_t end_ns;     /* The same, of those in the window. */
    int64_t missing_ns;
};

static void deliver(const struct pass *pass, const gclog_event *event)
{
    for (size_t i = 0; i < pass->count; i++) {
        const struct observer *observer = &pass->observers[i];
        if (observer->wanted & GCLOG_WANT(event->type))
            observer->subject->observe(observer->state, event);
    }
}

static void cross_gap(struct pass *pass, const gclog_event *gap)
{
    gclog_event clipped = *gap;
    if (gclog_known(gap->clock_ns)) {
        if (gap->clock_ns <= pass->from_ns || pass->reached_ns >= pass->to_ns)
            return;
        clipped.clock_ns = min_i64(gap->clock_ns, pass->to_ns);
        pass->missing_ns += max_i64(clipped.clock_ns - max_i64(pass->reached_ns, pass->from_ns), 0);
        pass->reached_ns = max_i64(pass->reached_ns, gap->clock_ns);
    }
    deliver(pass, &clipped);
}

static bool receive(void *context, const gclog_event *event)
{
    struct pass *pass = context;
    if (event->type == GCLOG_EVENT_GAP) {
        cross_gap(pass, event);
        return true;
    }
    if (gclog_known(event->clock_ns)) {
        int64_t end_ns = event->clock_ns;
        if (event->type == GCLOG_EVENT_PAUSE)
            end_ns += known_or(event->pause.duration_ns, 0);
        pass->reached_ns = max_i64(pass->reached_ns, end_ns);
        bool outside = event->clock_ns < pass->from_ns || event->clock_ns > pass->to_ns;
        if (outside && event->type != GCLOG_EVENT_SETTING)
            return true;
        if (!outside)
            pass->end_ns = max_i64(pass->end_ns, end_ns);
    }
    deliver(pass, event);
    return true;
}

static bool add_observers(struct pass *pass, const struct scope *scope, unsigned in_depth)
{
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        const struct subject *subject = subjects[i].subject;
        bool deep = in_depth & subjects[i].topics;
        if (subjects[i].only_in_depth && !deep)
            continue;
        struct observer *observer = &pass->observers[pass->count];
        *observer = (struct observer){
            .subject = subject,
            .scope = *scope,
            .wanted = subject->wanted | (deep ? subject->wanted_in_depth : 0),
        };
        observer->scope.in_depth = deep;
        observer->state = subject->create(&observer->scope);
        if (!observer->state)
            return false;
        pass->wanted |= observer->wanted;
        pass->count++;
    }
    return true;
}

static json_t *describe(struct pass *pass, const struct scope *scope)
{
    int64_t covered_ns = GCLOG_UNKNOWN;
    if (gclog_known(scope->from_ns))
        covered_ns = max_i64(pass->end_ns - scope->from_ns - pass->missing_ns, 0);
    json_t *run = json_object();
    bool complete = run;
    for (size_t i = 0; complete && i < pass->count; i++) {
        struct observer *observer = &pass->observers[i];
        observer->scope.covered_ns = covered_ns;
        complete = observer->subject->describe(observer->state, run);
    }
    return json_if(complete, run);
}

gclog_status describe_run(json_t **out, gclog_db *db, const struct scope *scope, unsigned in_depth,
                          gclog_error *error)
{
    const gclog_run *run = scope->run;
    /* An event's start is worked out from its end, and so can lie before the log's first stamp. */
    struct pass pass = {
        .from_ns = scope->from_ns > run->first_ns ? scope->from_ns : INT64_MIN,
        .to_ns = scope->to_ns < run->last_ns ? scope->to_ns : INT64_MAX,
        .reached_ns = known_or(run->first_ns, 0),
        .end_ns = scope->to_ns,
    };
    *out = NULL;
    gclog_status status = add_observers(&pass, scope, in_depth)
                              ? gclog_db_replay(db, run, pass.wanted, receive, &pass, error)
                              : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        *out = describe(&pass, scope);
    for (size_t i = 0; i < pass.count; i++)
        pass.observers[i].subject->destroy(pass.observers[i].state);
    return status == GCLOG_OK && !*out ? FAIL_NO_MEMORY(error) : status;
}
