/* Which JVM this is, and the stretch of its life that the report covers. */
#include "analyze/json.h"
#include "analyze/stats/step_series.h"
#include "analyze/subjects.h"
#include "base/common.h"
#include "base/jvm.h"

#include <stdlib.h>

struct run_facts {
    const struct scope *scope;
    int64_t gap_count;
};

static void *create(const struct scope *scope)
{
    struct run_facts *facts = calloc(1, sizeof *facts);
    if (facts)
        facts->scope = scope;
    return facts;
}

static void observe(void *state, const gclog_event *event)
{
    struct run_facts *facts = state;
    facts->gap_count += event->type == GCLOG_EVENT_GAP;
}

static json_t *describe_jvm(const gclog_jvm *jvm)
{
    const struct member members[] = {
        {"jdk", json_known(jvm->jdk)},
        {"version", json_text(jvm->version)},
        {"host", json_text(jvm->host)},
        {"pid", json_known(jvm->pid)},
        {"cpus", json_known(jvm->cpus)},
        {"memory_bytes", json_known(jvm->memory_bytes)},
        {"heap_initial_bytes", json_known(jvm->heap_initial_bytes)},
        {"heap_max_bytes", json_known(jvm->heap_max_bytes)},
        {"metaspace_max_bytes", json_known(jvm->metaspace_max_bytes)},
        {"region_bytes", json_known(region_size(jvm))},
        {"region_inferred",
         json_boolean(!gclog_known(jvm->region_bytes) && gclog_known(jvm->inferred_region_bytes))},
        {"generational_mode", json_boolean(jvm->generational)},
        {"unified", json_boolean(jvm->format == GCLOG_FORMAT_UNIFIED)},
        {"starts_at_launch", json_boolean(jvm->starts_at_launch)},
        {"exited", json_boolean(jvm->exited)},
    };
    return JSON_OBJECT_OF(members);
}

static bool describe(void *state, json_t *object)
{
    const struct run_facts *facts = state;
    const struct scope *scope = facts->scope;
    const gclog_run *run = scope->run;
    const struct member members[] = {
        {"id", json_integer(run->id)},
        {"name", json_text(run->name)},
        {"key", json_text(run->key)},
        {"collector", json_text(gclog_collector_name(run->jvm.collector))},
        {"jvm", describe_jvm(&run->jvm)},
        {"clock", json_text(gclog_clock_name(run->jvm.clock))},
        {"start_s", json_seconds(scope->from_ns)},
        {"end_s", json_seconds(scope->to_ns)},
        {"start_date", json_date(run, scope->from_ns)},
        {"end_date", json_date(run, scope->to_ns)},
        {"covered_s", json_seconds(scope->covered_ns)},
        {"gap_count", json_integer(facts->gap_count)},
        {"series_step_s", json_figure(series_step_ns(scope) / NS_PER_S)},
    };
    return json_object_update_new(object, JSON_OBJECT_OF(members)) == 0;
}

const struct subject run_subject = {
    .wanted = GCLOG_WANT(GCLOG_EVENT_GAP),
    .create = create,
    .observe = observe,
    .describe = describe,
    .destroy = free,
};
