/* Puts every rule to a run, and lists the findings with the worst first. */
#include "analyze/analyzer.h"
#include "analyze/findings/finding_rule.h"

#include <stdlib.h>

struct finding_list {
    struct finding *findings;
    size_t count;
    size_t capacity;
};

static bool insert(struct finding_list *list, const struct finding *finding)
{
    if (!RESERVE(list->findings, list->capacity, list->count + 1))
        return false;
    size_t place = list->count++;
    for (; place > 0 && list->findings[place - 1].severity < finding->severity; place--)
        list->findings[place] = list->findings[place - 1];
    list->findings[place] = *finding;
    return true;
}

static bool summarize(void *state, struct summary *summary)
{
    const struct finding_rule *tables[] = {
        memory_findings, allocation_findings, collector_findings, trigger_findings,
        sizing_findings, latency_findings,    logging_findings};
    struct finding_list *list = state;
    list->count = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct finding_rule *rule = tables[i]; rule->id; rule++) {
            struct finding finding = {.id = rule->id, .where = NO_MOMENT};
            finding.severity = rule->judge(&finding, summary);
            if (finding.severity != NO_FINDING && !insert(list, &finding))
                return false;
        }
    }
    summary->findings = list->findings;
    summary->finding_count = list->count;
    summary->severity = list->count > 0 ? list->findings[0].severity : NO_FINDING;
    return true;
}

static void release(void *state)
{
    free(((struct finding_list *)state)->findings);
}

/* It wants no events. */
const struct analyzer findings_analyzer = {
    .state_size = sizeof(struct finding_list),
    .summarize = summarize,
    .release = release,
};
