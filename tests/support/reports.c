#include "support/reports.h"

#include <stdlib.h>

json_t *report_on(const char *path, const gclog_analysis_options *options)
{
    gclog_db *db;
    gclog_error error;
    char *text = NULL;
    if (gclog_db_load(&db, &path, 1, NULL, &error) != GCLOG_OK ||
        gclog_analyze(&text, db, options, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    gclog_db_close(db);
    json_t *document = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(document);
    return document;
}

json_t *run_in(const char *path, const gclog_analysis_options *options)
{
    json_t *document = report_on(path, options);
    assert_int_equal(json_array_size(member(document, "runs")), 1);
    json_t *run = json_incref(member(document, "runs.0"));
    json_decref(document);
    return run;
}

json_t *member(json_t *root, const char *path)
{
    char keys[256], *rest = keys;
    snprintf(keys, sizeof keys, "%s", path);
    for (const char *key; (key = strsep(&rest, "."));)
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10))
                                   : json_object_get(root, key);
    if (!root)
        fail_msg("the report has no %s", path);
    return root;
}

double figure(json_t *root, const char *path)
{
    json_t *value = member(root, path);
    if (!json_is_number(value))
        fail_msg("%s is no number", path);
    return json_number_value(value);
}

const char *word(json_t *root, const char *path)
{
    const char *text = json_string_value(member(root, path));
    if (!text)
        fail_msg("%s is no text", path);
    return text ? text : "";
}

json_t *finding_in(json_t *run, const char *id)
{
    size_t i;
    json_t *finding;
    json_array_foreach (member(run, "findings"), i, finding)
        if (strcmp(word(finding, "id"), id) == 0)
            return finding;
    return NULL;
}

void log_line(FILE *log, double uptime_s, const char *tags, const char *format, ...)
{
    fprintf(log, "[%.3fs][info][%s] ", uptime_s, tags);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(log, format, arguments);
    va_end(arguments);
    fputc('\n', log);
}

FILE *start_log(const char *path, const char *collector, int jdk)
{
    FILE *log = fopen(path, "w");
    assert_non_null(log);
    if (!collector)
        return log;
    log_line(log, 0.002, "gc", "Using %s", collector);
    log_line(log, 0.002, "gc,init", "Version: %d.0.1+8 (release)", jdk);
    if (strcmp(collector, "G1") == 0)
        log_line(log, 0.002, "gc,init", "Heap Region Size: 1M");
    log_line(log, 0.002, "gc,init", "Heap Max Capacity: 1000M");
    return log;
}

void log_g1_pause(FILE *log, int id, struct g1_pause pause)
{
    const char *title = pause.title ? pause.title : "Young (Normal) (G1 Evacuation Pause)";
    double end_s = pause.start_s + pause.ms / 1000;
    log_line(log, pause.start_s, "gc,start", "GC(%d) Pause %s", id, title);
    log_line(log, end_s, "gc,heap", "GC(%d) Eden regions: %d->0(100)", id, pause.eden);
    log_line(log, end_s, "gc,heap", "GC(%d) Survivor regions: %d->%d(10)", id, pause.survivor[0],
             pause.survivor[1]);
    log_line(log, end_s, "gc,heap", "GC(%d) Old regions: %d->%d", id, pause.old[0], pause.old[1]);
    log_line(log, end_s, "gc,heap", "GC(%d) Humongous regions: %d->%d", id, pause.humongous[0],
             pause.humongous[1]);
    log_line(log, end_s, "gc", "GC(%d) Pause %s %dM->%dM(1000M) %.3fms", id, title,
             pause.eden + pause.survivor[0] + pause.old[0] + pause.humongous[0],
             pause.survivor[1] + pause.old[1] + pause.humongous[1], pause.ms);
    if (pause.cpu)
        log_line(log, end_s, "gc,cpu", "GC(%d) %s", id, pause.cpu);
    else
        log_line(log, end_s, "gc,cpu", "GC(%d) User=%.2fs Sys=0.00s Real=%.2fs", id,
                 pause.ms / 1000, pause.ms / 1000);
}

double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

bool text_is(const json_t *object, const char *key, const char *expected)
{
    const char *text = text_in(object, key);
    return text && strcmp(text, expected) == 0;
}
