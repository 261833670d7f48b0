/* A run's object: which JVM it is, its topics and its findings. */
#include "base/jvm.h"
#include "serialize/parts.h"

static json_t *json_jvm(const gclog_jvm *jvm)
{
    bool inferred = !gclog_known(jvm->region_bytes) && gclog_known(jvm->inferred_region_bytes);
    const struct json_member members[] = {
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
        {"region_inferred", json_boolean(inferred)},
        {"generational_mode", json_boolean(jvm->generational)},
        {"format", json_string(gclog_format_name(jvm->format))},
        {"unified", json_boolean(jvm->format == GCLOG_FORMAT_UNIFIED)},
        {"starts_at_launch", json_boolean(jvm->starts_at_launch)},
        {"exited", json_boolean(jvm->exited)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_symptoms(const struct summary *summary)
{
    static const char *const keys[SYMPTOM_COUNT] = {
        [SYMPTOM_PRESSURE_FULL] = "full_gc",
        [SYMPTOM_UNEXPLAINED_FULL] = "full_gc_without_cause",
        [SYMPTOM_METADATA_FULL] = "metadata_full_gc",
        [SYMPTOM_PERMANENT_FULL] = "permanent_generation_full_gc",
        [SYMPTOM_CODE_CACHE] = "code_cache_gc",
        [SYMPTOM_PERIODIC] = "periodic_gc",
        [SYMPTOM_EXPLICIT] = "explicit_gc",
        [SYMPTOM_DIAGNOSTIC] = "diagnostic_gc",
        [SYMPTOM_DEGENERATED] = "degenerated_gc",
        [SYMPTOM_EVACUATION_FAILED] = "evacuation_failure",
        [SYMPTOM_PROMOTION_FAILED] = "promotion_failure",
        [SYMPTOM_CONCURRENT_MODE_FAILED] = "concurrent_mode_failure",
        [SYMPTOM_LONG_PAUSE] = "long_pause",
        [SYMPTOM_CPU_STARVED] = "cpu_starved",
        [SYMPTOM_KERNEL_BOUND] = "kernel_time",
        [SYMPTOM_GC_LOCKER] = "gc_locker",
        [SYMPTOM_OTHER_OOM] = "other_oom",
        [SYMPTOM_MESSAGES_DROPPED] = "messages_dropped",
        [SYMPTOM_GAP] = "gap",
    };
    json_t *object = json_object();
    bool complete = object;
    for (size_t i = 0; complete && i < SYMPTOM_COUNT; i++)
        if (summary->symptoms[i].count > 0)
            complete = put(object, keys[i], json_tally(summary->run, &summary->symptoms[i]));
    return json_if(complete, object);
}

static json_t *json_severity(enum severity severity)
{
    static const char *const names[] = {NULL, "info", "warning", "critical"};
    return json_text(names[severity]);
}

static json_t *json_finding(const void *run, const void *item)
{
    const struct finding *finding = item;
    const struct json_member members[] = {
        {"id", json_string(finding->id)},
        {"severity", json_severity(finding->severity)},
        {"title", json_text(finding->title.text)},
        {"evidence", json_text(finding->evidence.text)},
        {"advice", json_text(finding->advice.text)},
    };
    return json_merged(JSON_OBJECT_OF(members), json_moment(run, finding->where));
}

json_t *json_health(const struct health *health)
{
    static const char *const tones[HEALTH_COUNT] = {
        [HEALTH_EXHAUSTED] = "critical", [HEALTH_LEAKING] = "critical",
        [HEALTH_CRITICAL] = "critical",  [HEALTH_WARNING] = "warning",
        [HEALTH_RISING] = "warning",     [HEALTH_UNKNOWN] = "neutral",
        [HEALTH_STABLE] = "good",
    };
    const struct json_member members[] = {
        {"tone", json_string(tones[health->status])},
        {"status", json_string(health_name(health->status))},
        {"headline", json_text(health->headline.text)},
    };
    return JSON_OBJECT_OF(members);
}

static json_t *json_collector_title(const struct summary *summary)
{
    const gclog_jvm *jvm = &summary->run->jvm;
    if (jvm->collector == GCLOG_COLLECTOR_UNKNOWN)
        return json_null();
    return json_sprintf("%s%s", jvm->generational ? "generational " : "", summary->traits->name);
}

json_t *json_run_identity(const struct summary *summary)
{
    const gclog_run *run = summary->run;
    const struct json_member members[] = {
        {"id", json_integer(run->id)},
        {"name", json_text(run->name)},
        {"key", json_text(run->key)},
        {"source", json_text(run->jvm.source)},
        {"service", json_text(summary->history.service)},
        {"collector", json_text(gclog_collector_name(run->jvm.collector))},
        {"collector_title", json_collector_title(summary)},
        {"jvm", json_jvm(&run->jvm)},
        {"clock", json_text(gclog_clock_name(run->jvm.clock))},
        {"start_s", json_seconds(summary->from_ns)},
        {"end_s", json_seconds(summary->to_ns)},
        {"start_date", json_date(run, summary->start)},
        {"end_date", json_date(run, summary->end)},
        {"covered_s", json_seconds(summary->covered_ns)},
    };
    return JSON_OBJECT_OF(members);
}

json_t *json_run(const struct summary *summary)
{
    const gclog_run *run = summary->run;
    const struct json_member members[] = {
        {"health", json_health(&summary->health)},
        {"gap_count", json_integer(summary->gap_count)},
        {"series_step_s", json_figure(summary->series_step_ns / NS_PER_S)},
        {"oom", json_memory(summary)},
        {"classes", json_classes(run, &summary->classes, summary->in_depth & GCLOG_TOPIC_CLASSES)},
    };
    json_t *object = json_merged(json_run_identity(summary), JSON_OBJECT_OF(members));
    object = json_merged(object, json_pause_keys(summary));
    object = json_merged(object, json_heap_keys(summary));
    bool complete = put(object, "why", json_why(summary)) &&
                    put(object, "symptoms", json_symptoms(summary)) &&
                    (!(summary->in_depth & GCLOG_TOPIC_TIMELINE) ||
                     put(object, "timeline", json_timeline(summary))) &&
                    put(object, "findings",
                        JSON_ITEMS(summary->findings, summary->finding_count, json_finding, run)) &&
                    put(object, "severity", json_severity(summary->severity));
    return json_if(complete, object);
}
