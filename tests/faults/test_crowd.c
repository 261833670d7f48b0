/*
 * Writers, followers, readers and the extension's hosts use one database at once, and some are
 * killed. Logs are only ever added in pairs, so a whole state has an even number of whole runs.
 * The seed fixes who starts and who is killed; GCLOG_TEST_SEED chooses another.
 */
#include "support/processes.h"
#include "support/seeded.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAIRS = 12,
    PAUSES = 3000, /* Of each log. Together they outgrow a reader's cache. */
    AT_ONCE = 5,
    JOBS = 100,
    KILLS_IN_100 = 30
};

/* Shell: `whole` reads run ids, slowly, and fails unless they are those of a whole state. */
#define PRELUDE                                                                                    \
    "set -o pipefail; PATH=$PWD/bin:$PATH; ids='SELECT run_id FROM pauses'\n"                      \
    "whole() { sleep 0.0$((RANDOM %% 10)); awk -v each=%d '/^[0-9]/ { if (!n[$1]++) runs++ } END"  \
    " { for (r in n) bad += n[r] != each; if (bad || !runs || runs %% 2) { print \"torn:\", runs," \
    " NR; exit 1 } }'; }\n"

/* Each has $pair, $host and its own number in $job. What was acknowledged is noted in done/. */
static const char *const roles[] = {
    "gclog ingest -o db/gc.db pairs/$pair && touch done/pair-$pair",
    "gclog ingest -o db/gc.db pairs/$pair && touch done/pair-$pair",
    "mkdir follow-$job; ln -s ../pairs/$pair follow-$job; timeout --foreground --preserve-status"
    " 0.$((RANDOM % 7 + 3)) gclog ingest -o db/gc.db -f follow-$job || [ $? = 143 ]",
    "gclog sql --format csv \"$ids\" db/gc.db | whole",
    "gclog report db/gc.db >/dev/null",
    "gclog ingest -o copy-$job.db db/gc.db && gclog sql --format csv \"$ids\" copy-$job.db | whole",
    "sqlite3 -cmd '.timeout 60000' db/gc.db \"$ids\" | whole",
    /* Someone who cannot write can do nothing about the journal of a killed host. */
    "[ $UID != 0 ] || setpriv --reuid=61002 --regid=61002 --clear-groups bin/gclog sql --format csv"
    " \"$ids\" db/gc.db 2>err-$job | whole || { cat err-$job; grep -q interrupted err-$job; }",
    "$host :memory: \"SELECT run_id FROM gclog_pauses('db/gc.db')\" | whole",
    "$host db/gc.db 'BEGIN IMMEDIATE' \"INSERT INTO mine VALUES ($job)\""
    " \"SELECT count(*) FROM gclog_pauses('db')\" \"SELECT count(*) FROM gclog_runs('db/gc.db')\""
    " '!sleep 0.05' \"INSERT INTO mine VALUES ($job); COMMIT\" && touch done/job-$job",
    "$host db/gc.db 'BEGIN; SELECT count(*) FROM mine' \"SELECT count(*) FROM gclog_runs('db/*')\""
    " \"SELECT 'x'\" \"$ids\" | sed 1,3d | whole",
};

struct job {
    pid_t pid;
    int number;
    const char *role;
    int64_t kill_at_ms;
    bool killed;
};

static void start(struct job *job, int number, uint64_t *random)
{
    *job = (struct job){.number = number, .role = roles[random_below(random, COUNT_OF(roles))]};
    int lifetime_ms = random_below(random, 1 << (4 + random_below(random, 6)));
    job->kill_at_ms =
        random_below(random, 100) < KILLS_IN_100 ? monotonic_ms() + lifetime_ms : INT64_MAX;
    const char *host = random_below(random, 2) ? SHARED_HOST : STATIC_HOST;
    char *script;
    assert_true(asprintf(&script,
                         "exec >out-%d 2>&1; job=%d pair=%d host='%s' RANDOM=%d\n" PRELUDE "%s",
                         number, number, number * PAIRS / JOBS, host, random_below(random, 30000),
                         PAUSES, job->role) > 0);
    job->pid = fork();
    assert_true(job->pid >= 0);
    setpgid(job->pid, job->pid);
    if (job->pid == 0) {
        execlp("bash", "bash", "-c", script, NULL);
        _exit(127);
    }
    free(script);
}

/* Counts a job that has ended by itself in failure. */
static void tend(struct job *job, int *failures)
{
    int status;
    if (!job->killed && monotonic_ms() >= job->kill_at_ms)
        job->killed = kill(-job->pid, SIGKILL) == 0;
    if (waitpid(job->pid, &status, WNOHANG) != job->pid)
        return;
    job->pid = 0;
    if (job->killed || status == 0)
        return;
    struct outcome output = shell("cat out-%d", job->number);
    print_error("job %d failed: %s\n%s\n", job->number, job->role, output.out);
    outcome_free(&output);
    ++*failures;
}

static int run_jobs(uint64_t random)
{
    struct job jobs[AT_ONCE] = {0};
    int started = 0, failures = 0;
    for (bool busy = true; busy; usleep(1000)) {
        busy = false;
        for (struct job *job = jobs; job < jobs + AT_ONCE; job++) {
            if (job->pid)
                tend(job, &failures);
            if (!job->pid && started < JOBS)
                start(job, started++, &random);
            busy |= job->pid != 0;
        }
    }
    return failures;
}

static void prepare(void)
{
    /* A run's number is the length of its pauses. */
    assert_succeeds(shell(
        "umask 022; chmod 755 .; mkdir bin db done pairs; cp \"$(command -v gclog)\" bin\n"
        "for run in $(seq 0 %d); do mkdir -p pairs/$((run / 2)); awk -v run=$run 'BEGIN {"
        " print \"[0.003s][info][gc] Using Serial\"; for (i = 0; i < %d; i++) printf \"[%%d.500s]"
        "[info][gc] GC(%%d) Pause Young (Allocation Failure) 9M->1M(30M) %%d.000ms\\n\", i, i, run"
        " }' >pairs/$((run / 2))/gc-$run.log; done; head -n 9 pairs/0/gc-0.log >db/small.log\n"
        "gclog ingest -o db/gc.db pairs/0 && sqlite3 db/gc.db 'CREATE TABLE mine (job)'",
        2 * PAIRS - 1, PAUSES));
}

static void every_reader_sees_a_whole_state_and_nothing_is_lost(void **state)
{
    prepare();
    assert_int_equal(run_jobs(test_seed()), 0);

    ingest_into("db/gc.db", "pairs/0");
    assert_answer("db/gc.db",
                  "PRAGMA integrity_check; SELECT job FROM mine GROUP BY job HAVING count(*) <> 2",
                  "ok\n");
    assert_succeeds(shell(
        "sqlite3 db/gc.db \"SELECT 'job-' || job FROM mine; SELECT 'pair-' || pair FROM (SELECT"
        " CAST(duration_ms AS INT) / 2 AS pair FROM pauses) GROUP BY pair HAVING count(*) = %d\""
        " >kept; [ -n \"$(ls done)\" ] && ! ls done | grep -vxFf kept",
        2 * PAUSES));
    ingest_into("db/gc.db", "pairs");
    assert_answer("db/gc.db", COUNTS, "ok\n24|72000\n");
    assert_at_rest("db/gc.db");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_reader_sees_a_whole_state_and_nothing_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
