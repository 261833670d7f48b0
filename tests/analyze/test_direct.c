/* A log that is analyzed as it is parsed gives the same JSON as its database. */
#include "support/reports.h"

#include "analyze/log_inputs.h"

#include <glob.h>

static bool accept_summary(void *context, const struct summary *summary)
{
    (void)context, (void)summary;
    return true;
}

static bool goes_directly(const gclog_analysis_options *options)
{
    bool is_done;
    struct summary_sink sink = {.run = accept_summary};
    assert_int_equal(summarize_lone_log(&is_done, "gc.log", NULL, options, &sink, NULL), GCLOG_OK);
    return is_done;
}

/* Returns whether it took no database. */
static bool assert_same_json(const char *what, const gclog_analysis_options *options)
{
    const char *path = "gc.log";
    gclog_db *db;
    char *stored, *direct;
    assert_int_equal(gclog_db_load(&db, &path, 1, NULL, NULL), GCLOG_OK);
    gclog_status status = gclog_analyze(&stored, db, options, NULL);
    gclog_db_close(db);
    assert_int_equal(gclog_analyze_logs(&direct, &path, 1, NULL, options, NULL), status);
    if (status != GCLOG_OK)
        return false;
    size_t same = 0;
    while (stored[same] && stored[same] == direct[same])
        same++;
    size_t shown = same > 100 ? same - 100 : 0;
    if (stored[same] != direct[same])
        fail_msg("%s gives\n%.200s\nand directly\n%.200s", what, stored + shown, direct + shown);
    free(stored);
    free(direct);
    return goes_directly(options);
}

static const gclog_analysis_options in_depth = {.in_depth = GCLOG_TOPIC_ALL};

static void run_shell(const char *command)
{
    assert_command(command, 0, "", "");
}

static void every_fixture_gives_the_same(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(FIXTURE("{.,jdk8,classes,direct,why,openj9,native-image}/*.log*"),
                          GLOB_BRACE, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char command[1024];
        snprintf(command, sizeof command, "xz -dcf %s >gc.log", found.gl_pathv[i]);
        run_shell(command);
        if (!assert_same_json(found.gl_pathv[i], &in_depth))
            fail_msg("%s took a database", found.gl_pathv[i]);
    }
    globfree(&found);
}

#define LONG_LOG                                                                                   \
    "-Xmx256m --live 40m --duration 25m --alloc rate=400m --alloc rate=30k,life=forever "          \
    "'-Xlog:gc*,gc+age=trace,safepoint:stdout:time,uptime,level,tags'"

static void a_long_log_is_analyzed_before_its_end_is_known(void **state)
{
    (void)state;
    generate_log(LONG_LOG);
    assert_command("test $(grep -c 'Pause .*ms$' gc.log) -gt 3000", 0, "", "");
    assert_true(assert_same_json("in brief", NULL));
    assert_true(assert_same_json("in depth", &in_depth));
    assert_true(assert_same_json("a window", &(gclog_analysis_options){"10m", "20m"}));
    assert_true(assert_same_json("from the end", &(gclog_analysis_options){"-10m"}));
    assert_false(assert_same_json("from a date", &(gclog_analysis_options){"2000-01-01T00:00"}));
    assert_false(assert_same_json("past the end", &(gclog_analysis_options){"1h"}));
    assert_false(assert_same_json("no such run", &(gclog_analysis_options){.run_id = 2}));
}

static void what_happens_late_in_a_log_counts(void **state)
{
    (void)state;
    static const struct {
        const char *command;
        bool is_direct;
    } changes[] = {
        {"sed '/GC(27[0-4].)/d' whole", true},
        {"tail -n +1000 whole | sed 's/\\[[0-9.]*s\\]//'", true},
        {"sed '/GC(2700)/,$s/+0000/+0100/' whole", true},
        {"cat whole; head -n 500 whole | sed 's/^.20/[21/'", false},
        {"sed '/Heap Max Capacity/d' whole; echo '[gc,init] Heap Max Capacity: 256M'", false},
    };
    generate_log(LONG_LOG);
    run_shell("mv gc.log whole");
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char command[256];
        snprintf(command, sizeof command, "(%s) >gc.log; ! cmp -s gc.log whole",
                 changes[i].command);
        run_shell(command);
        if (assert_same_json(command, &in_depth) != changes[i].is_direct)
            fail_msg("%s took the other way", command);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_fixture_gives_the_same),
        scratch_test(a_long_log_is_analyzed_before_its_end_is_known),
        scratch_test(what_happens_late_in_a_log_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
