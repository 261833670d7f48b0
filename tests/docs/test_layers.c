/* The includes follow the way of the data that docs/architecture.md draws. */
#include "support/support.h"

#include <gclog/events.h>

#include <stdio.h>
#include <string.h>

#define LAYERS                                                                                     \
    "base|input|parse|jvm|store|analyze|serialize|simulator/\\w+|whatif|audit|watch|process"

/* The layers and public headers that a folder's files include, sorted and a space apart. */
static struct outcome included_by(const char *folder)
{
    return shell("grep -rhoP '^#include (\"\\K(" LAYERS ")(?=/)|<gclog/\\K\\w+\\.h)' '%s/%s'"
                 " | LC_ALL=C sort -u | xargs",
                 SOURCE_DIR, folder);
}

static void assert_only_includes(const char *folder, const char *allowed)
{
    struct outcome outcome = included_by(folder);
    assert_true(strlen(outcome.out) > 1);
    char *rest = outcome.out, spaced[64];
    for (const char *name; *(name = strsep(&rest, " \n"));) {
        snprintf(spaced, sizeof spaced, " %s ", name);
        if (!strstr(allowed, spaced))
            fail_msg("%s includes %s", folder, name);
    }
    outcome_free(&outcome);
}

#define BASE " base base.h events.h "
#define PARSE BASE "jvm input parse parser.h "
#define HEAP BASE "jvm simulator/heap collector.h "
#define WORKLOAD HEAP "simulator/workload generate.h "
#define ANALYZE BASE "jvm store store.h analyze analyze.h check.h "

static void no_layer_reaches_backwards(void **state)
{
    assert_only_includes("libgclog/src/base", BASE);
    assert_only_includes("libgclog/src/input", BASE "input ");
    assert_only_includes("libgclog/src/parse", PARSE);
    assert_only_includes("libgclog/src/store", PARSE "jvm store store.h ");
    assert_only_includes("libgclog/src/analyze", ANALYZE);
    assert_only_includes("libgclog/src/serialize", ANALYZE "serialize ");
    assert_only_includes("libgclog/src/simulator/heap", HEAP);
    assert_only_includes("libgclog/src/simulator/workload", WORKLOAD);
    assert_only_includes("libgclog/src/simulator/emit", HEAP "simulator/emit generate.h ");
    assert_only_includes("libgclog/src/audit", ANALYZE "parser.h generate.h audit audit.h ");
    assert_only_includes("libgclog/src/process", PARSE "store audit process process.h ");
    assert_only_includes("libgclog/src/watch", ANALYZE PARSE "serialize watch watch.h ");
    assert_only_includes("libgclog/src/whatif", ANALYZE WORKLOAD "serialize whatif whatif.h ");
}

static void assert_analysis_lacks(const char *pattern)
{
    struct outcome outcome =
        shell("cd '%s/libgclog/src' && grep -rnE -e '%s' analyze", SOURCE_DIR, pattern);
    assert_string_equal(outcome.out, "");
    assert_int_equal(outcome.status, 1);
    outcome_free(&outcome);
}

static void the_analysis_names_no_collector(void **state)
{
    for (gclog_collector collector = GCLOG_SERIAL; gclog_collector_name(collector); collector++) {
        struct outcome outcome =
            shell("cd '%s/libgclog/src' && grep -rniE '(\\b|_)%s(\\b|_)' analyze", SOURCE_DIR,
                  gclog_collector_name(collector));
        assert_string_equal(outcome.out, "");
        assert_int_equal(outcome.status, 1);
        outcome_free(&outcome);
    }
    assert_analysis_lacks("(\\.|->)collector [!=]= GCLOG_[^C]|-XX:|-Xlog|-Xmn");
}

static void the_analysis_matches_no_text_and_reads_no_json(void **state)
{
    assert_analysis_lacks(
        "\\b(str(n?cmp|n?casecmp|str|casestr)|memcmp|memmem|has_prefix|pcre2_\\w+)\\(");
    assert_analysis_lacks("json_|jansson");
}

/* Only the JVM's choice of a default collector has to name any. */
static void the_shared_simulator_names_no_collector(void **state)
{
    struct outcome outcome =
        shell("cd '%s/libgclog/src' && grep -rlE 'GCLOG_(SERIAL|PARALLEL|CMS|G1|ZGC|CHUNK)\\b'"
              " simulator/heap simulator/emit simulator/workload whatif",
              SOURCE_DIR);
    assert_string_equal(outcome.out, "simulator/heap/ergonomics.c\n");
    outcome_free(&outcome);
}

static void objects_stay_within_the_simulator(void **state)
{
    struct outcome outcome =
        shell("cd '%s/libgclog/src' && grep -rhoP --exclude-dir=simulator"
              " '^#include \"simulator/\\K[^\"]+' . | LC_ALL=C sort -u | xargs",
              SOURCE_DIR);
    assert_string_equal(outcome.out, "heap/pause_cost.h simulated.h workload/workload_limits.h\n");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(no_layer_reaches_backwards),
        scratch_test(the_analysis_names_no_collector),
        scratch_test(the_analysis_matches_no_text_and_reads_no_json),
        scratch_test(the_shared_simulator_names_no_collector),
        scratch_test(objects_stay_within_the_simulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
