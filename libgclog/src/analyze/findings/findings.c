/* Puts every rule to a run, and lists the findings with the worst first. */
#include "analyze/findings/rule.h"
#include "analyze/subjects.h"
#include "base/common.h"

#include <stdlib.h>

static const char *const severity_names[] = {NULL, "info", "warning", "critical"};

static void *create(const struct scope *scope)
{
    struct facts *facts = calloc(1, sizeof *facts);
    if (facts)
        facts->jvm = &scope->run->jvm;
    return facts;
}

static json_t *copy_of(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return value ? json_incref(value) : json_null();
}

static json_t *json_finding(const char *id, enum severity severity, const struct finding *finding)
{
    const struct member members[] = {
        {"id", json_string(id)},
        {"severity", json_string(severity_names[severity])},
        {"title", json_text(finding->title.text)},
        {"evidence", json_text(finding->evidence.text)},
        {"advice", json_text(finding->advice.text)},
        {"time_s", copy_of(finding->where, "time_s")},
        {"date", copy_of(finding->where, "date")},
        {"file", copy_of(finding->where, "file")},
        {"line", copy_of(finding->where, "line")},
    };
    return JSON_OBJECT_OF(members);
}

static bool apply_rules(json_t *findings, const struct facts *facts)
{
    const struct finding_rule *tables[] = {memory_findings, allocation_findings, collector_findings,
                                           latency_findings, logging_findings};
    size_t as_severe[CRITICAL + 1] = {0}; /* How many findings are at least that severe. */
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct finding_rule *rule = tables[i]; rule->id; rule++) {
            struct finding finding = {0};
            enum severity severity = rule->judge(&finding, facts);
            if (severity == NO_FINDING)
                continue;
            json_t *object = json_finding(rule->id, severity, &finding);
            if (json_array_insert_new(findings, as_severe[severity], object) != 0)
                return false;
            for (size_t level = INFO; level <= severity; level++)
                as_severe[level]++;
        }
    }
    return true;
}

static bool describe(void *state, json_t *run)
{
    struct facts *facts = state;
    const json_t *oom = json_object_get(run, "oom");
    facts->run = run;
    facts->pauses = json_object_get(run, "pauses");
    facts->heap = json_object_get(run, "heap");
    facts->promotion = json_object_get(run, "promotion");
    facts->humongous = json_object_get(run, "humongous");
    facts->symptoms = json_object_get(run, "symptoms");
    facts->heap_verdict = json_object_get(oom, "heap");
    facts->metaspace_verdict = json_object_get(oom, "metaspace");
    json_t *findings = json_array();
    return put(run, "findings", findings) && apply_rules(findings, facts) &&
           put(run, "severity", copy_of(json_array_get(findings, 0), "severity"));
}

/* It wants no events. */
const struct subject findings_subject = {
    .create = create,
    .describe = describe,
    .destroy = free,
};
