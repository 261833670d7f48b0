#include "serialize/report_draft.h"

#include "serialize/parts.h"

#include <stdlib.h>

struct ranked_run {
    struct urgency urgency;
    json_t *run;
};

struct report_draft draft_start(const char *headline)
{
    return (struct report_draft){json_array(), json_null(),
                                 .health = {HEALTH_UNKNOWN, phrase("%s", headline)}};
}

void draft_free(struct report_draft *draft)
{
    json_decref(draft->runs);
    json_decref(draft->saved_histograms);
    free(draft->ranking);
}

bool draft_add_run(struct report_draft *draft, json_t *run, struct urgency urgency,
                   const struct health *health)
{
    size_t place = json_array_size(draft->runs);
    if (!RESERVE(draft->ranking, draft->ranking_capacity, place + 1)) {
        json_decref(run);
        return false;
    }
    draft->health_counts[health->status]++;
    draft->health = place == 0 ? *health : health_of_runs(draft->health_counts);
    draft->ranking[place] = (struct ranked_run){urgency, run};
    return append(draft->runs, run);
}

static int more_urgent_first(const void *left, const void *right)
{
    const struct ranked_run *a = left, *b = right;
    return compare_urgency(&a->urgency, &b->urgency);
}

static bool rank_runs(struct report_draft *draft)
{
    size_t count = json_array_size(draft->runs);
    if (count > 0)
        qsort(draft->ranking, count, sizeof *draft->ranking, more_urgent_first);
    for (size_t i = 0; i < count; i++)
        if (!put(draft->ranking[i].run, "urgency", json_integer((json_int_t)i + 1)))
            return false;
    return true;
}

json_t *draft_document(struct report_draft *draft, const gclog_input_totals *totals)
{
    const struct json_member input[] = {
        {"files", json_known(totals->files)},
        {"lines", json_known(totals->lines)},
        {"ignored_lines", json_known(totals->ignored_lines)},
        {"unrecognized_lines", json_known(totals->unrecognized_lines)},
    };
    const struct json_member members[] = {
        {"version", json_string(gclog_version())},
        {"input", JSON_OBJECT_OF(input)},
        {"health", json_health(&draft->health)},
        {"runs", json_incref(draft->runs)},
        {"saved_histograms", json_incref(draft->saved_histograms)},
    };
    return json_if(rank_runs(draft), JSON_OBJECT_OF(members));
}
