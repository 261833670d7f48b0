/* A run's "why". */
#include "serialize/parts.h"

static json_t *json_ns_as_ms(double ns)
{
    return json_figure(ns / NS_PER_MS);
}

static json_t *json_loss(const void *run, const void *item)
{
    const struct loss *loss = item;
    const struct json_member members[] = {
        {"id", json_string(stop_cause_id(loss->cause))},
        {"title", json_string(stop_cause_title(loss->cause))},
        {"lost_ms", json_ns_as_ms(loss->lost_ns)},
        {"count", json_integer(loss->count)},
        {"evidence", json_text(loss->evidence.text)},
        {"advice", json_text(loss->advice.text)},
    };
    return json_merged(JSON_OBJECT_OF(members), json_moment(run, loss->worst.moment));
}

static json_t *json_stop(const void *run, const void *item)
{
    const struct explained_stop *stop = item;
    const struct explanation *explanation = &stop->explanation;
    const struct json_member members[] = {
        {"kind", json_string(stop_kind_name(stop->placed.stop.kind))},
        {"name", json_text(stop->placed.name)},
        {"duration_ms", json_ns_as_ms(stop->placed.stop.figures[FIGURE_DURATION])},
        {"usual_ms", json_ns_as_ms(explanation->usual_ns)},
        {"lost_ms", json_ns_as_ms(explanation->lost_ns)},
        {"cause",
         json_text(explanation->lost_ns > 0 ? stop_cause_id(explanation->main_cause) : NULL)},
    };
    return json_merged(JSON_OBJECT_OF(members), json_moment(run, stop->placed.moment));
}

json_t *json_why(const struct summary *summary)
{
    const struct why_summary *why = &summary->why;
    bool shown = summary->pauses.logged || why->longest_count > 0;
    const struct json_member members[] = {
        {"summary", json_text(why->summary.text)},
        {"caveat", json_text(why->caveat.text)},
        {"stopped_ms",
         json_ns_as_ms(shown && !summary->traits->logs_longest_pauses_only ? why->stopped_ns
                                                                           : NAN)},
        {"lost_ms", json_ns_as_ms(shown ? why->lost_ns : NAN)},
        {"causes", JSON_ITEMS(why->losses, why->loss_count, json_loss, summary->run)},
        {"stops", JSON_ITEMS(why->longest, why->longest_count, json_stop, summary->run)},
        {"nearby", why->nearby ? json_stop(summary->run, why->nearby) : json_null()},
    };
    return JSON_OBJECT_OF(members);
}
