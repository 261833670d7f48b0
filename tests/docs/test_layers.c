/* The includes follow the way of the data that docs/architecture.md draws. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#define LAYERS "base|input|parse|store|analyze|simulator/\\w+|whatif"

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
#define PARSE BASE "input parse parser.h "
#define HEAP BASE "simulator/heap collector.h "
#define WORKLOAD HEAP "simulator/workload generate.h "
#define ANALYZE BASE "store.h analyze analyze.h "

static void no_layer_reaches_backwards(void **state)
{
    assert_only_includes("libgclog/src/base", BASE);
    assert_only_includes("libgclog/src/input", BASE "input ");
    assert_only_includes("libgclog/src/parse", PARSE);
    assert_only_includes("libgclog/src/store", PARSE "store store.h ");
    assert_only_includes("libgclog/src/analyze", ANALYZE);
    assert_only_includes("libgclog/src/simulator/heap", HEAP);
    assert_only_includes("libgclog/src/simulator/workload", WORKLOAD);
    assert_only_includes("libgclog/src/simulator/emit", HEAP "simulator/emit generate.h ");
    assert_only_includes("libgclog/src/whatif", ANALYZE WORKLOAD "whatif whatif.h ");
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
        scratch_test(the_shared_simulator_names_no_collector),
        scratch_test(objects_stay_within_the_simulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
