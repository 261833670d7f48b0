/*
 * Absurd numbers anywhere in a log overflow nothing, which the sanitized build checks, and reach no
 * report. GCLOG_TEST_SEED chooses other places and numbers.
 */
#include "support/processes.h"
#include "support/seeded.h"

#include <gclog/analyze.h>

#include <glob.h>
#include <jansson.h>
#include <math.h>

enum {
    ROUNDS = 12,
    MOST_BYTES = 150000
};

/* At and around what the bounds let through, in each unit that a log uses. */
static const char *const absurd[] = {
    "0",
    "1",
    "65535",
    "281474",
    "67108864",
    "281474976",
    "288230376",
    "4294967296",
    "68719476736",
    "274877906944",
    "8796093022207",
    "70368744177664",
    "281474976710656",
    "99999999999999999",
    "9223372036854775807",
    "340282366920938463463374607431768211456",
};

/* Changes about one number in `rarity`. Those in stamps are changed less, as they split the run. */
static void write_damaged(const char *text, size_t length, int rarity, uint64_t *random)
{
    FILE *out = fopen("gc.log", "w");
    const char *line = text;
    for (const char *at = text; at < text + length;) {
        size_t digits = strspn(at, "0123456789");
        bool in_stamp = at - line < 12;
        if (digits > 0 && random_below(random, in_stamp ? 50 * rarity : rarity) == 0)
            fputs(absurd[random_below(random, COUNT_OF(absurd))], out);
        else
            fwrite(at, 1, digits ? digits : 1, out);
        line = *at == '\n' ? at + 1 : line;
        at += digits ? digits : 1;
    }
    fclose(out);
}

static void assert_sane(const char *key, json_t *value)
{
    const char *name;
    size_t index;
    json_t *child;
    json_object_foreach (value, name, child)
        assert_sane(name, child);
    json_array_foreach (value, index, child)
        assert_sane(key, child);
    /* That is how GCLOG_UNKNOWN shows where it was taken for a number, in bytes, ms or s. */
    double number = json_number_value(value);
    static const double units[] = {1, 1e6, 1e9};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(fabs(number) * units[i] / 0x1p63 - 1) < 1e-4)
            fail_msg("%s is %g", key, number);
}

/* False if the log is refused, as one whose pids alternate is. */
static bool analyze(void)
{
    gclog_db *db;
    gclog_error error;
    gclog_status status = gclog_db_load(&db, (const char *[]){"gc.log"}, 1, NULL, &error);
    if (status == GCLOG_EFORMAT || status == GCLOG_ELIMIT)
        return false;
    assert_int_equal(status, GCLOG_OK);
    json_t *document;
    gclog_analysis_options options = {.in_depth = GCLOG_TOPIC_ALL};
    if (gclog_analyze_tree(&document, db, &options, &error) != GCLOG_OK)
        fail_msg("%s", error.message);
    assert_sane("", document);
    json_decref(document);
    gclog_db_close(db);
    return true;
}

static void any_number_of_any_fixture_may_be_absurd(void **state)
{
    uint64_t random = test_seed();
    glob_t logs;
    assert_int_equal(glob(FIXTURE("{,*/}*.log{,.xz}"), GLOB_BRACE, NULL, &logs), 0);
    size_t analyzed = 0;
    for (size_t i = 0; i < logs.gl_pathc; i++) {
        size_t length;
        char *text = fixture_text(logs.gl_pathv[i], &length);
        for (size_t round = 0; round < ROUNDS; round++) {
            write_damaged(text, length < MOST_BYTES ? length : MOST_BYTES, 2 << round % 9, &random);
            analyzed += analyze();
        }
        assert_succeeds(shell("! gclog report gc.log 2>&1 | grep 'runtime error'"));
        free(text);
    }
    assert_true(analyzed > logs.gl_pathc * ROUNDS / 2);
    globfree(&logs);
}

/* More of the largest figures that count than a sum in 64 bits has room for. */
static void the_largest_figures_may_come_again_and_again(void **state)
{
    assert_succeeds(shell(
        "awk 'BEGIN { print \"[0.003s][info][gc] Using Serial\"; for (i = 0; i < 140000; i++)"
        " printf \"[%%d.500s][info][gc] GC(%%d) Pause Young (Allocation Failure) 67108864M->1M"
        "(67108864M) 281474976.000ms\\n\", 300000 + i, i }' >gc.log"));
    assert_true(analyze());
}

static void a_figure_that_no_jvm_could_print_is_unknown(void **state)
{
    assert_rows("[0.003s][info][gc] Using Serial\n"
                "[1.5s][info][gc] GC(0) Pause Young (Allocation Failure) 274877906944M->1M(30M) "
                "1.000ms\n",
                "SELECT heap_before_bytes, heap_after_bytes, duration_ms FROM pauses",
                "-|1048576|1.0\n");
}

static void a_pause_of_years_is_listed_and_not_counted(void **state)
{
    assert_rows("[1.5s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n"
                "[2.5s][info][gc] GC(1) Pause Young (Allocation Failure) 9M->1M(30M) "
                "68719476736.000ms\n",
                "SELECT count(*) FROM pauses; SELECT line FROM unrecognized_lines", "1\n2\n");
}

static void a_share_without_its_size_gives_no_limit(void **state)
{
    write_text("gc.log", "[0.003s][info][gc] Using The Z Garbage Collector\n"
                         "[1.5s][info][gc] GC(0) Garbage Collection (Warmup) "
                         "8796093022207M(23%)->24M(19%)\n");
    assert_true(analyze());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(any_number_of_any_fixture_may_be_absurd),
        scratch_test(the_largest_figures_may_come_again_and_again),
        scratch_test(a_figure_that_no_jvm_could_print_is_unknown),
        scratch_test(a_pause_of_years_is_listed_and_not_counted),
        scratch_test(a_share_without_its_size_gives_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
