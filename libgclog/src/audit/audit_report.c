/* Chooses the JDK and the flags, takes the steps of a review, and writes its JSON. */
#include "analyze/database.h"
#include "audit/flag_review.h"
#include "base/json_values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct audit_task {
    const gclog_audit *audit;
    enum flag_origin origin;
    int64_t jdk;
    const char *jdk_source;
    json_t *notes;
    bool complete;
    json_t *document;
};

static void note(struct audit_task *task, struct prose text)
{
    task->complete &= append(task->notes, json_text(text.text));
}

static json_t *json_flags(const struct flag_review *review)
{
    static const char *const statuses[] = {"ok", "deprecated", "ignored", "refused", NULL};
    json_t *flags = json_array();
    bool complete = flags;
    for (const struct judged_flag *flag = review->flags; flag < review->flags + review->count;
         flag++) {
        const struct json_member members[] = {
            {"flag", json_text(flag->given->text)},
            {"status", json_text(statuses[flag->status])},
            {"reason", json_text(flag->reason.text)},
            {"instead", json_text(flag->instead.text)},
            {"refused_from_jdk", json_known(flag->refused_from)},
            {"source", json_text(flag->given->source)},
        };
        complete &= append(flags, JSON_OBJECT_OF(members));
    }
    return json_if(complete, flags);
}

static json_t *json_accepted(const struct flag_review *review)
{
    bool unknown = false;
    for (size_t i = 0; i < review->count; i++) {
        if (review->flags[i].status == FLAG_REFUSED)
            return json_false();
        unknown |= review->flags[i].status == FLAG_UNKNOWN;
    }
    if (review->cannot_start)
        return json_false();
    /* Of flags that a log only implies, there may have been any number more. */
    unknown |= review->origin == ORIGIN_IMPLIED;
    return unknown && !is_known_to_start(review) ? json_null() : json_true();
}

static json_t *json_run(const struct summary *log)
{
    if (!log)
        return json_null();
    const struct json_member members[] = {
        {"id", json_integer(log->run->id)},
        {"name", json_text(log->run->name)},
        {"jdk", json_known(log->run->jvm.jdk)},
        {"collector", json_text(gclog_collector_name(log->run->jvm.collector))},
    };
    return JSON_OBJECT_OF(members);
}

static void select_flags(struct flag_review *review, struct audit_task *task)
{
    const gclog_audit *audit = task->audit;
    for (const struct given_flag *flag = audit->flags; flag < audit->flags + audit->count; flag++)
        if (task->jdk >= flag->first_jdk && (!flag->last_jdk || task->jdk <= flag->last_jdk))
            review->flags[review->count++].given = flag;
    if (review->count < audit->count)
        note(task, phrase("Left out, as they are marked for other JDKs: %s.",
                          counted((int64_t)(audit->count - review->count), "flag").text));
    if (in_effect(review, "VMOptionsFile") || in_effect(review, "Flags"))
        note(task, phrase("-XX:VMOptionsFile or -XX:Flags names a file of more flags, which has "
                          "not been read."));
    if (!jdk_was_run(task->jdk))
        note(task, phrase("What JDK %" PRId64 " does is known from its source and from the JDKs "
                          "around it, and was not tried.",
                          task->jdk));
}

static bool review_flags(void *context, const struct summary *log)
{
    static const char *const origins[] = {"given", "header", "implied"};
    struct audit_task *task = context;
    struct flag_review review = {
        .jdk = task->jdk,
        .origin = task->origin,
        .log = log,
        .flags = calloc(task->audit->count + 1, sizeof *review.flags),
        .complete = true,
    };
    if (!review.flags)
        return false;
    review.conflicts = json_array();
    review.harms = json_array();
    select_flags(&review, task);
    judge_flags(&review);
    suggest_replacements(&review);
    find_conflicts(&review);
    if (log)
        find_harm(&review);
    const struct json_member members[] = {
        {"version", json_string(gclog_version())},
        {"jdk", json_integer(task->jdk)},
        {"jdk_source", json_string(task->jdk_source)},
        {"run", json_run(log)},
        {"flags_source", json_string(origins[task->origin])},
        {"accepted", json_accepted(&review)},
        {"flags", json_flags(&review)},
        {"xlog", json_xlog_line(&review)},
        {"conflicts", review.conflicts},
        {"harms", review.harms},
        {"notes", json_incref(task->notes)},
    };
    task->document = json_if(review.complete && task->complete, JSON_OBJECT_OF(members));
    free(review.flags);
    return task->document;
}

struct header_reading {
    gclog_audit *audit;
    gclog_status status;
    gclog_error *error;
};

/* Each rotated file repeats the header. */
static bool take_header(void *context, const gclog_event *event)
{
    struct header_reading *reading = context;
    if (strcmp(event->setting.name, COMMAND_LINE_SETTING) != 0 || reading->audit->count > 0)
        return true;
    struct command_line line = command_line_of(event->setting.value);
    /* A value with spaces, such as a command to run on an error, is printed without quotes. */
    for (struct jvm_flag flag; reading->status == GCLOG_OK && command_line_next(&line, &flag);) {
        if (flag.form == FLAG_OTHER)
            continue;
        char *word = strndup(flag.text, flag.length);
        reading->status =
            word ? audit_add_flag(reading->audit, word, &(struct flag_place){0}, reading->error)
                 : FAIL_NO_MEMORY(reading->error);
        free(word);
    }
    return true;
}

static gclog_status imply_flags(gclog_audit *audit, const gclog_jvm *jvm, gclog_error *error)
{
    const struct flag_place nowhere = {0};
    if (collector_flag(jvm->collector))
        TRY(audit_add_flag(audit, collector_flag(jvm->collector), &nowhere, error));
    if (jvm->heap_initial_bytes > 0)
        TRY(audit_add_flag(audit, phrase("-Xms%s", flag_size(jvm->heap_initial_bytes).text).text,
                           &nowhere, error));
    if (jvm->heap_max_bytes > 0)
        TRY(audit_add_flag(audit, phrase("-Xmx%s", flag_size(jvm->heap_max_bytes).text).text,
                           &nowhere, error));
    return GCLOG_OK;
}

static gclog_status take_logged_flags(gclog_audit *logged, struct audit_task *task, gclog_db *db,
                                      const gclog_run *run, gclog_error *error)
{
    struct header_reading reading = {logged, GCLOG_OK, error};
    TRY(gclog_db_replay(db, run, GCLOG_WANT(GCLOG_EVENT_SETTING), take_header, &reading, error));
    TRY(reading.status);
    task->audit = logged;
    task->origin = logged->count > 0 ? ORIGIN_HEADER : ORIGIN_IMPLIED;
    if (task->origin == ORIGIN_HEADER) {
        note(task, phrase("A log's header lists only -XX flags, and among them some that the JVM "
                          "set itself. The real command line may have fewer, and others."));
        return GCLOG_OK;
    }
    note(task,
         phrase("This log does not show the JVM's flags, so these are only what it implies. "
                "`jcmd PID VM.command_line` prints the real ones: give them beside the log."));
    return imply_flags(logged, &run->jvm, error);
}

static gclog_status find_run(const gclog_run **run, struct audit_task *task,
                             const gclog_audit_options *options, gclog_error *error)
{
    const gclog_run *runs;
    size_t count;
    TRY(gclog_db_runs(&runs, &count, options->log, error));
    int64_t id = options->selection.run_id;
    *run = NULL;
    for (size_t i = 0; i < count; i++)
        if (id == 0 || runs[i].id == id)
            *run = &runs[i];
    if (!*run)
        return FAIL(error, GCLOG_EARGUMENT, "the log has no such JVM run");
    if (id == 0 && count > 1)
        note(task, phrase("This is the last of %zu runs; --run chooses another.", count));
    if ((*run)->jvm.format != GCLOG_FORMAT_UNIFIED && (*run)->jvm.format != GCLOG_FORMAT_LEGACY)
        return FAIL(error, GCLOG_EFORMAT, "%s is no log of HotSpot, whose flags alone are known",
                    (*run)->name);
    return GCLOG_OK;
}

static void take_jdk(struct audit_task *task, int64_t jdk, const char *source)
{
    task->jdk = max_i64(FIRST_TABLED_JDK, min_i64(jdk, LAST_TABLED_JDK));
    task->jdk_source = task->jdk == jdk ? source : "nearest";
}

static void take_logged_jdk(struct audit_task *task, const gclog_jvm *jvm)
{
    if (gclog_known(jvm->jdk))
        take_jdk(task, jvm->jdk, "log");
    else if (jvm->format == GCLOG_FORMAT_LEGACY) /* Only JDK 8 and those before it write that. */
        take_jdk(task, FIRST_TABLED_JDK, "nearest");
}

static gclog_status review_log(struct audit_task *task, const gclog_audit_options *options,
                               gclog_error *error)
{
    const gclog_run *run;
    TRY(find_run(&run, task, options, error));
    if (options->jdk == 0 && task->audit->process_jdk == 0)
        take_logged_jdk(task, &run->jvm);
    gclog_audit *logged;
    TRY(gclog_audit_new(&logged, error));
    gclog_status status = task->audit->count > 0 || task->audit->has_process
                              ? GCLOG_OK
                              : take_logged_flags(logged, task, options->log, run, error);
    gclog_analysis_options selection = options->selection;
    selection.run_id = run->id;
    if (status == GCLOG_OK)
        status = summarize_database(options->log, &selection,
                                    &(struct summary_sink){task, review_flags}, error);
    gclog_audit_free(logged);
    task->audit = NULL;
    return status;
}

gclog_status gclog_audit_report(char **json, const gclog_audit *audit,
                                const gclog_audit_options *given, gclog_error *error)
{
    *json = NULL;
    gclog_audit_options options = given ? *given : (gclog_audit_options){0};
    if (options.jdk != 0 && (options.jdk < FIRST_TABLED_JDK || options.jdk > LAST_TABLED_JDK))
        return FAIL(error, GCLOG_EARGUMENT,
                    "the flags of JDK %d to %d are known, not those of %" PRId64, FIRST_TABLED_JDK,
                    LAST_TABLED_JDK, options.jdk);
    if (!options.log && audit->count == 0)
        return FAIL(error, GCLOG_EARGUMENT, "there is no JVM flag to look at");
    struct audit_task task = {
        .audit = audit,
        .jdk = options.jdk ? options.jdk : LAST_TABLED_JDK,
        .jdk_source = options.jdk ? "option" : "default",
        .notes = json_array(),
        .complete = true,
    };
    if (options.jdk == 0 && audit->process_jdk != 0)
        take_jdk(&task, audit->process_jdk, "process");
    gclog_status status = GCLOG_OK;
    if (options.log)
        status = review_log(&task, &options, error);
    else
        review_flags(&task, NULL);
    if (status == GCLOG_OK && task.document)
        *json = dump_document(task.document);
    json_decref(task.notes);
    json_decref(task.document);
    return status == GCLOG_OK && !*json ? FAIL_NO_MEMORY(error) : status;
}
