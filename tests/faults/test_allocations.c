/*
 * Each allocation of a command fails in turn. The command must then give its usual result, or say
 * that memory ran out and lose nothing. GCLOG_TEST_EVERY_ALLOCATION=1 leaves none out, and is slow.
 */
#include "faults/failing_malloc.h"
#include "support/processes.h"
#include "support/seeded.h"

#include "command.h"

#include <unistd.h>

enum {
    MOST_WORDS = 16,
#ifdef __SANITIZE_ADDRESS__
    ONE_IN = 7 /* The sanitizer makes each try that much slower. */
#else
    ONE_IN = 1
#endif
};

struct scenario {
    const char *line;
    void (*reset)(void);
    /* What the command has left. The caller frees it. */
    char *(*result)(void);
};

static char messages[4096];

/* In this process, so that the sanitizer finds what a failure leaks. SIZE_MAX is the survey. */
static enum exit_status run_failing(size_t *count, const char *line, size_t doomed)
{
    char *copy = strdup(line), *rest = copy, *words[MOST_WORDS + 1] = {0};
    int word_count = 0;
    while (rest && word_count < MOST_WORDS)
        words[word_count++] = strsep(&rest, " ");
    FILE *real_out = stdout, *real_err = stderr;
    memset(messages, 0, sizeof messages);
    stdout = stderr = fmemopen(messages, sizeof messages - 1, "w");
    setbuf(stderr, NULL);

    optind = 1; /* Makes getopt() start again. */
    doomed == SIZE_MAX ? allocations_survey() : allocations_fail(doomed);
    enum exit_status status = run_command(command_named(words[0]), word_count, words);
    *count = allocations_stop();

    fclose(stderr);
    stdout = real_out;
    stderr = real_err;
    free(copy);
    return status;
}

static const char *fault_in(enum exit_status status, const char *result, const char *before,
                            const char *after)
{
    if (status == EXIT_DONE)
        return strcmp(result, after) == 0 ? NULL : "it succeeded with another result";
    if (strcmp(result, before) != 0 && strcmp(result, after) != 0)
        return "it failed, and left half a result";
    return status == EXIT_FAILED && strstr(messages, "memory") ? NULL : "it gave another cause";
}

static void fail_each_allocation(struct scenario scenario)
{
    size_t total, count, faults = 0, refusals = 0;
    char *before = NULL, *after = NULL;
    /* The libraries allocate some things only on their first use. */
    for (int i = 0; i < 2; i++) {
        free(before);
        free(after);
        scenario.reset();
        before = scenario.result();
        assert_int_equal(run_failing(&total, scenario.line, SIZE_MAX), EXIT_DONE);
        after = scenario.result();
    }
    assert_string_not_equal(before, after);
    bool every = getenv("GCLOG_TEST_EVERY_ALLOCATION");
    for (size_t doomed = 0; doomed < total; doomed++) {
        if (!every && (!allocation_is_distinct(doomed) || (doomed + test_seed()) % ONE_IN != 0))
            continue;
        scenario.reset();
        enum exit_status status = run_failing(&count, scenario.line, doomed);
        char *result = scenario.result();
        const char *fault = fault_in(status, result, before, after);
        if (fault) {
            print_error("allocation %zu of %zu: %s\n%s", doomed, total, fault, messages);
            allocations_print_callers();
            faults++;
        }
        refusals += status != EXIT_DONE;
        free(result);
    }
    print_message("%zu allocations, of which %zu ended the command\n", total, refusals);
    free(before);
    free(after);
    assert_int_equal(faults, 0);
    assert_true(refusals > 50);
}

static void restore_database(void)
{
    size_t length;
    char *bytes = read_file("before.db", &length);
    remove("gc.db-wal");
    remove("gc.db-shm");
    write_file("gc.db", bytes, length);
    free(bytes);
}

static char *stored_rows(void)
{
    return answer_on("gc.db", "PRAGMA integrity_check; SELECT * FROM runs; SELECT * FROM log_files;"
                              "SELECT * FROM pauses; SELECT * FROM phases; SELECT * FROM settings");
}

/* A rotated set, cut within records, of which the database has the start. */
static void write_logs(void)
{
    assert_succeeds(shell("mkdir logs; lines() { sed -n \"$1p\" '%s'; }; lines 1,90 >logs/gc.log.0;"
                          "gclog ingest -o before.db logs; lines 91,150 >>logs/gc.log.0;"
                          "lines 151,250 | gzip >logs/gc.log.1.gz; lines 251,330 >logs/gc.log;"
                          "echo notes >logs/README",
                          LEAK_LOG));
}

static void an_ingest_is_whole_or_undone(void **state)
{
    write_logs();
    fail_each_allocation((struct scenario){"ingest -o gc.db logs", restore_database, stored_rows});
}

static void empty_the_report(void)
{
    write_text("report", "");
}

static char *the_report(void)
{
    return read_file("report", NULL);
}

static void a_report_on_logs_is_whole_or_absent(void **state)
{
    write_logs();
    fail_each_allocation(
        (struct scenario){"report --format json -o report logs", empty_the_report, the_report});
}

static void a_report_on_a_database_is_whole_or_absent(void **state)
{
    ingest_into("gc.db", FIXTURE("jdk11-serial-leak.log.xz"));
    fail_each_allocation((struct scenario){"report -o report gc.db", empty_the_report, the_report});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_ingest_is_whole_or_undone),
        scratch_test(a_report_on_logs_is_whole_or_absent),
        scratch_test(a_report_on_a_database_is_whole_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
