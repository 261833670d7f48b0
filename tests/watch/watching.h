/* For tests that write logs in pieces while a watch follows them. */
#ifndef TESTS_WATCHING_H
#define TESTS_WATCHING_H

#include "support/reports.h"
#include "support/seeded.h"

#include <gclog/watch.h>

#include <poll.h>

static char notes[4096];

static inline void keep_note(void *context, const char *message)
{
    snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", message);
}

static inline gclog_watch *watch_on(const char *path)
{
    gclog_watch *watch;
    gclog_error error;
    gclog_watch_options options = {.note = keep_note, .in_depth = GCLOG_TOPIC_ALL};
    notes[0] = '\0';
    if (gclog_watch_new(&watch, &path, 1, &options, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    return watch;
}

static inline gclog_watch_news catch_up(gclog_watch *watch)
{
    gclog_watch_news news;
    gclog_error error;
    do {
        if (gclog_watch_poll(&news, watch, &error) != GCLOG_OK)
            fail_msg("%s", error.message);
    } while (news.behind);
    return news;
}

static inline json_t *report_so_far(gclog_watch *watch, bool with_past)
{
    char *json;
    gclog_watch_view view = {GCLOG_TOPIC_ALL, with_past};
    assert_int_equal(gclog_watch_report(&json, watch, &view, NULL), GCLOG_OK);
    json_t *document = json_loads(json, 0, NULL);
    free(json);
    return document;
}

/* Polls until the report has that number in the last of its runs, for up to a minute. */
static inline void await_figure(gclog_watch *watch, size_t runs, const char *path, double wanted)
{
    for (int tries = 0;; tries++) {
        catch_up(watch);
        json_t *document = report_so_far(watch, false), *all = member(document, "runs");
        bool has_it =
            json_array_size(all) == runs &&
            (runs == 0 || json_number_value(member(json_array_get(all, runs - 1), path)) == wanted);
        json_decref(document);
        if (has_it)
            return;
        if (tries == 1200)
            fail_msg("%s never came to %g in %zu runs", path, wanted, runs);
        poll(NULL, 0, 50);
    }
}

/* The caller frees it. */
static inline char *text_of_command(const char *command)
{
    struct outcome outcome = shell("%s", command);
    if (outcome.status != 0)
        fail_msg("%s: %s", command, outcome.err);
    free(outcome.err);
    return outcome.out;
}

static inline void must_run(const char *command)
{
    free(text_of_command(command));
}

static inline void append_to(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "a");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
}

/* `skipped` lists keys, each between spaces. */
static inline void assert_same_json(json_t *got, json_t *expected, const char *skipped,
                                    const char *path)
{
    char inner[512];
    const char *key;
    json_t *value;
    size_t i;
    if (json_is_object(expected) && json_is_object(got)) {
        json_object_foreach (expected, key, value) {
            snprintf(inner, sizeof inner, " %s ", key);
            if (strstr(skipped, inner))
                continue;
            snprintf(inner, sizeof inner, "%.400s.%s", path, key);
            assert_same_json(json_object_get(got, key), value, skipped, inner);
        }
    } else if (json_is_array(expected) && json_array_size(got) == json_array_size(expected)) {
        json_array_foreach (expected, i, value) {
            snprintf(inner, sizeof inner, "%.400s.%zu", path, i);
            assert_same_json(json_array_get(got, i), value, skipped, inner);
        }
    } else if (!json_equal(got, expected)) {
        fail_msg("%s is %.300s, not %.300s", path,
                 got ? json_dumps(got, JSON_ENCODE_ANY) : "absent",
                 json_dumps(expected, JSON_ENCODE_ANY));
    }
}

#define OWN_KEYS " key "
#define PLACES " key name service input file files line "

/* Runs are numbered as they are met, which for several sources depends on the pieces. */
static inline void group_runs_by_source(json_t *document)
{
    json_t *groups = json_object(), *run;
    size_t i;
    json_array_foreach (member(document, "runs"), i, run) {
        const char *source = text_in(run, "source") ? text_in(run, "source") : "";
        if (!json_object_get(groups, source))
            json_object_set_new(groups, source, json_array());
        json_object_del(run, "id");
        json_array_append(json_object_get(groups, source), run);
    }
    json_object_set_new(document, "runs", groups);
}

/* Ends the watch, and holds its report against that on `path`. */
static inline void assert_ends_as_report(gclog_watch *watch, const char *path, const char *skipped)
{
    catch_up(watch);
    assert_int_equal(gclog_watch_finish(watch, NULL), GCLOG_OK);
    json_t *got = report_so_far(watch, true);
    json_t *expected = report_on(path, &(gclog_analysis_options){.in_depth = GCLOG_TOPIC_ALL});
    group_runs_by_source(got);
    group_runs_by_source(expected);
    assert_same_json(got, expected, skipped, path);
    json_decref(got);
    json_decref(expected);
    gclog_watch_free(watch);
}

#endif
