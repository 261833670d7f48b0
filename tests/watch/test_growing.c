/* A log that comes in pieces ends with the report on the whole, in every format. */
#include "watch/watch_state.h"
#include "watch/watching.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIECES = 40,
    SMALL_PIECES = 60
};

/* As if the writer had stopped for a second just there, or else not at all. */
static void let_time_pass(gclog_watch *watch, bool passes)
{
    EACH_RUN (run, &watch->commons.roster)
        run->tail.marked_ms = monotonic_ms() + (passes ? -1000 : 60000);
    catch_up(watch);
}

/* The first pieces are tiny, since the first lines tell what the JVM is. */
static void feed_in_pieces(gclog_watch *watch, int fd, const char *text)
{
    uint64_t random = test_seed();
    size_t length = strlen(text);
    for (size_t done = 0, piece = 0; done < length; piece++) {
        int most = piece < SMALL_PIECES ? 100 : (int)min_i64(2 * (int64_t)length / PIECES, 60000);
        size_t count = (size_t)min_i64(random_below(&random, most) + 1, (int64_t)(length - done));
        assert_int_equal(write(fd, text + done, count), count);
        done += count;
        let_time_pass(watch, false);
        if (piece > SMALL_PIECES + 5) {
            let_time_pass(watch, true);
            let_time_pass(watch, true);
        }
        if (piece % 16 == 0)
            json_decref(report_so_far(watch, false));
    }
}

static void assert_grows_to_the_report(const char *command)
{
    char *text = text_of_command(command);
    int fd = open("grows.log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    gclog_watch *watch = watch_on("grows.log");
    feed_in_pieces(watch, fd, text);
    close(fd);
    assert_ends_as_report(watch, "grows.log", OWN_KEYS);
    free(text);
}

#define START_OF(name) "xz -dcf " FIXTURE(name) " | head -n 2500"

static void unified_logs_of_each_collector(void **state)
{
    assert_grows_to_the_report("cat " FIXTURE("jdk17-g1-leak.log"));
    assert_grows_to_the_report(START_OF("jdk11-serial-leak.log.xz"));
    assert_grows_to_the_report(START_OF("jdk11-cms-sawtooth.log.xz"));
    assert_grows_to_the_report(START_OF("jdk21-parallel-premature.log.xz"));
    assert_grows_to_the_report(START_OF("jdk21-genzgc-sawtooth.log.xz"));
    assert_grows_to_the_report(START_OF("jdk21-shenandoah-leak.log.xz"));
}

static void other_formats(void **state)
{
    assert_grows_to_the_report(START_OF("jdk8/g1.log.xz"));
    assert_grows_to_the_report(START_OF("jdk8/cms.log.xz"));
    assert_grows_to_the_report(START_OF("jdk8/parallel.log.xz"));
    /* Only who has read the header in the same go can tell an exit from a rotation by this tag. */
    assert_grows_to_the_report("grep -v '</verbosegc>' " FIXTURE("openj9/gencon.log"));
    assert_grows_to_the_report(START_OF("native-image/numbered.log"));
    assert_grows_to_the_report(START_OF("classes/jdk25-parallel.log.xz"));
}

static void a_log_without_its_start(void **state)
{
    assert_grows_to_the_report("tail -n +1000 " FIXTURE("jdk17-g1-leak.log") " | head -n 1000");
}

static void restarts_within_a_file(void **state)
{
    assert_grows_to_the_report(
        "head -n 700 " FIXTURE("jdk17-g1-leak.log") "; " START_OF("jdk11-g1-steady.log.xz"));
}

static void pods_in_one_pipe(void **state)
{
    must_run("head -n 900 " FIXTURE(
        "jdk17-g1-leak.log") " | sed 's|^|[pod/a/app] |' >a\n"
                             "xz -dc " FIXTURE("jdk11-g1-steady.log.xz") " | head -n 900 | sed "
                                                                         "'s|^|[pod/b/app] |' >b\n"
                                                                         "paste -d '\\n' a b "
                                                                         ">both.log; mkfifo pipe");
    char *text = read_file("both.log", NULL);
    gclog_watch *watch = watch_on("pipe");
    assert_false(catch_up(watch).over);
    int fd = open("pipe", O_WRONLY);
    feed_in_pieces(watch, fd, text);
    close(fd);
    assert_true(catch_up(watch).over);
    assert_ends_as_report(watch, "both.log", " key name file files ");
    free(text);
}

static void the_last_pause_shows_without_another(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    fflush(log);
    gclog_watch *watch = watch_on("gc.log");
    for (int id = 0; id < 7; id++) {
        log_g1_pause(log, id, (struct g1_pause){.start_s = id + 1, .ms = 10, .eden = 100});
        fflush(log);
        if (id == 0 || id >= 5)
            await_figure(watch, 1, "pauses.count", id + 1);
    }
    fclose(log);
    assert_ends_as_report(watch, "gc.log", OWN_KEYS);
}

static void a_pause_waits_for_its_cpu_times(void **state)
{
    FILE *log = start_log("whole.log", "G1", 21);
    for (int id = 0; id < 7; id++)
        log_g1_pause(log, id, (struct g1_pause){.start_s = id + 1, .ms = 10 + id, .eden = 100});
    fclose(log);
    must_run("head -n -1 whole.log >gc.log");
    gclog_watch *watch = watch_on("gc.log");
    for (int i = 0; i < 3; i++, poll(NULL, 0, GCLOG_WATCH_POLL_MS))
        catch_up(watch);
    must_run("tail -n 1 whole.log | grep User= >>gc.log");
    assert_ends_as_report(watch, "gc.log", OWN_KEYS);
}

static void a_console_with_much_between_its_collections(void **state)
{
    must_run("head -n 300 " FIXTURE("jdk17-g1-leak.log") " | sed -n '1,/GC(12) User/p' >gc.log");
    gclog_watch *watch = watch_on("gc.log");
    catch_up(watch);
    must_run("seq -f 'the application has dealt with request %.0f' 40000 >>gc.log");
    catch_up(watch);
    must_run("sed '1,/GC(12) User/d' " FIXTURE("jdk17-g1-leak.log") " | head -n 300 >>gc.log");
    assert_ends_as_report(watch, "gc.log", OWN_KEYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(unified_logs_of_each_collector),
        scratch_test(other_formats),
        scratch_test(a_log_without_its_start),
        scratch_test(restarts_within_a_file),
        scratch_test(pods_in_one_pipe),
        scratch_test(the_last_pause_shows_without_another),
        scratch_test(a_pause_waits_for_its_cpu_times),
        scratch_test(a_console_with_much_between_its_collections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
