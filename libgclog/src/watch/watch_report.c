/* The report on the runs of a watch. Only those that have changed are summed up again. */
#include "serialize/report_draft.h"
#include "watch/watch_state.h"

static json_t *json_live(const struct watched_run *run, int64_t now_epoch_ms)
{
    int64_t age_ms = max_i64(now_epoch_ms - run->written_epoch_ms, 0);
    const struct json_member members[] = {
        {"log", json_text(run->log_name)},
        {"last_line_age_s", json_figure((double)age_ms / 1000)},
        {"ended", json_boolean(run->standing & RUN_HAS_ENDED)},
        {"past", json_boolean(run->standing & RUN_IS_PAST)},
        {"restarts", json_integer(run->history.restarts)},
        {"previous_verdict",
         run->previous_verdict ? json_incref(run->previous_verdict) : json_null()},
    };
    return JSON_OBJECT_OF(members);
}

static bool add_runs(struct report_draft *draft, struct run_roster *roster,
                     const gclog_watch_view *view)
{
    int64_t now_epoch_ms = epoch_ms_now();
    EACH_RUN (run, roster) {
        struct live_analysis *live = &run->live;
        if (!(run->standing & (RUN_IS_CURRENT | (view->with_past ? RUN_IS_PAST : 0))) ||
            (view->run_id && view->run_id != live->run.id))
            continue;
        if (!live_analysis_describe(live, &run->history, view->in_depth))
            return false;
        json_t *json = json_copy(live->json);
        json = json_if(put(json, "live", json_live(run, now_epoch_ms)), json);
        if (!draft_add_run(draft, json, live->urgency, &live->health))
            return false;
    }
    return true;
}

gclog_status gclog_watch_report_tree(json_t **document, gclog_watch *watch,
                                     const gclog_watch_view *view, gclog_error *error)
{
    struct run_roster *roster = &watch->commons.roster;
    struct report_draft draft = draft_start("No JVM is writing a GC log there.");
    *document = add_runs(&draft, roster, view ? view : &(gclog_watch_view){0})
                    ? draft_document(&draft, &roster->totals)
                    : NULL;
    draft_free(&draft);
    return *document ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

gclog_status gclog_watch_report(char **json, gclog_watch *watch, const gclog_watch_view *view,
                                gclog_error *error)
{
    json_t *document;
    *json = NULL;
    TRY(gclog_watch_report_tree(&document, watch, view, error));
    *json = dump_document(document);
    json_decref(document);
    return *json ? GCLOG_OK : FAIL_NO_MEMORY(error);
}
