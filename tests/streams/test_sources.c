/* Several JVMs in one stream stay apart, however the stream comes; or else it is refused. */
#include "forms.h"

#include <gclog/parser.h>

#include <fcntl.h>
#include <unistd.h>

enum {
    PIECES = 5
};

static const struct form forms[] = {
    {.line = "[pod/^P/app] ^L\n"},
    {.line = "[pod/^P/app] ^L\n[pod/^P/app] ^L\n"},
    {.line = "{\"log\":\"^J\\n\",\"pod\":\"^P\"}\n"},
    {"time,pod,message\n", "^N,^P,\"^C\"\n"},
    {.line = "level=info msg=\"^J\" thread=main module=gc pod=^P\n"},
    {.line = "{\n \"MESSAGE\" : \"^J\",\n \"_HOSTNAME\" : \"^P\"\n}\n"},
};

struct two_pods {
    struct pod_log logs[2];
    char *expected;
    unsigned short seed[3];
};

static struct two_pods two_pods(void)
{
    struct two_pods pods = {
        {pod_log_of(FIRST_POD, FIXTURE("jdk17-g1-leak.log"), 0, 500),
         pod_log_of(SECOND_POD, FIXTURE("jdk21-genzgc-sawtooth.log.xz"), 0, 900)},
        .seed = {1, 2, 3}};
    pods.expected = clean_gist(pods.logs, 2);
    return pods;
}

static void two_pods_free(struct two_pods *pods)
{
    pod_log_free(&pods->logs[0]);
    pod_log_free(&pods->logs[1]);
    free(pods->expected);
}

static size_t end_of_piece(struct two_pods *pods, size_t length, size_t piece)
{
    size_t step = length / PIECES;
    return piece == PIECES ? length : piece * step + (size_t)nrand48(pods->seed) % step;
}

static void a_file_that_grows(void **state)
{
    struct two_pods pods = two_pods();
    for (size_t i = 0; i < 2 * COUNT_OF(forms); i++) {
        char *text = dressed(&forms[i / 2], pods.logs, 2, i % 2 ? IN_TURN : INTERLEAVED);
        for (size_t piece = 1; piece <= PIECES; piece++) {
            write_file("pods.log", text, end_of_piece(&pods, strlen(text), piece));
            ingest_into("gc.db", "pods.log");
        }
        assert_gist("gc.db", pods.expected, forms[i / 2].line);
        assert_answer("gc.db", "SELECT count(*), max(id) FROM runs", "2|2\n");
        remove("gc.db");
        free(text);
    }
    two_pods_free(&pods);
}

/* Each ingest then starts in the middle, and the silent pod is further back than it goes. */
static void a_long_file_in_which_a_pod_falls_silent(void **state)
{
    struct two_pods pods = two_pods();
    const struct pod_log *first = &pods.logs[0], *second = &pods.logs[1];
    FILE *out = fopen("pods.log", "w");
    assert_non_null(out);
    for (size_t i = 0; i < second->count; i++) {
        for (size_t j = 0; j < first->count; j++)
            if (i == (j < first->count / 2 + 3 ? 0 : second->count - 1))
                put_line(out, "^P | ^L\n", first, j);
        put_line(out, "^P | ^L\n", second, i);
        fprintf(out, "db | %08000zu\n", i);
        if (i % 200 == 99) {
            fflush(out);
            ingest_into("gc.db", "pods.log");
            /* A shipper that starts again sends its last lines again. */
            for (size_t j = i - 30; j <= i; j++)
                put_line(out, "^P | ^L\n", second, j);
        }
    }
    fclose(out);
    ingest_into("gc.db", "pods.log");
    assert_gist("gc.db", pods.expected, "the grown file");
    assert_gist("pods.log", pods.expected, "the whole file");
    two_pods_free(&pods);
}

struct feeder {
    struct two_pods *pods;
    const char *text;
    size_t written, piece;
    FILE *pipe;
};

/* It is asked before each round. */
static bool write_a_piece(void *context)
{
    struct feeder *feeder = context;
    if (feeder->piece == PIECES)
        return true;
    size_t end = end_of_piece(feeder->pods, strlen(feeder->text), ++feeder->piece);
    fwrite(feeder->text + feeder->written, 1, end - feeder->written, feeder->pipe);
    feeder->written = end;
    assert_int_equal(feeder->piece == PIECES ? fclose(feeder->pipe) : fflush(feeder->pipe), 0);
    return true;
}

static void a_pipe_that_is_followed(void **state)
{
    struct two_pods pods = two_pods();
    int input = dup(STDIN_FILENO);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char *text = dressed(&forms[i], pods.logs, 2, i == 3 ? NEWEST_ON_TOP : INTERLEAVED);
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        assert_true(fcntl(ends[1], F_SETPIPE_SZ, (int)strlen(text)) > 0);
        assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
        close(ends[0]);
        struct feeder feeder = {&pods, text, .pipe = fdopen(ends[1], "w")};
        gclog_db *db;
        assert_int_equal(gclog_db_open(&db, "gc.db", NULL), GCLOG_OK);
        assert_int_equal(
            gclog_follow(db, (const char *[]){"-"}, 1, NULL, write_a_piece, &feeder, NULL),
            GCLOG_OK);
        gclog_db_close(db);
        assert_gist("gc.db", pods.expected, forms[i].line);
        remove("gc.db");
        free(text);
    }
    dup2(input, STDIN_FILENO);
    close(input);
    two_pods_free(&pods);
}

static void an_archive_or_a_pipe(void **state)
{
    struct two_pods pods = two_pods();
    char *text = dressed(&forms[3], pods.logs, 2, NEWEST_ON_TOP);
    write_text("pods.csv", text);
    assert_command("tar czf pods.tgz pods.csv && cat pods.csv | gclog ingest -o gc.db -", 0,
                   "2 runs", "");
    assert_gist("pods.tgz", pods.expected, "the archive");
    assert_gist("gc.db", pods.expected, "the pipe");
    free(text);
    two_pods_free(&pods);
}

struct tally {
    int pauses;
    char text[256];
};

static bool count_pause(void *context, const gclog_event *event)
{
    ((struct tally *)context)->pauses += event->type == GCLOG_EVENT_PAUSE;
    return true;
}

static bool note_run(void *context, const gclog_jvm *jvm)
{
    struct tally *tally = context;
    size_t used = strlen(tally->text);
    snprintf(tally->text + used, sizeof tally->text - used, "%.64s:%d;", jvm->source,
             tally->pauses);
    tally->pauses = 0;
    return true;
}

/* "label:pauses;" for each JVM, as a program that is fed byte by byte hears of them. */
static void assert_runs(const char *log, const char *expected)
{
    struct tally tally = {0};
    gclog_parser *parser;
    assert_int_equal(
        gclog_parser_new(&parser, "", &(gclog_sink){&tally, count_pause, note_run}, NULL),
        GCLOG_OK);
    for (; *log; log++)
        assert_int_equal(gclog_parser_feed(parser, log, 1, NULL), GCLOG_OK);
    assert_int_equal(gclog_parser_finish(parser, NULL), GCLOG_OK);
    gclog_parser_free(parser);
    assert_string_equal(tally.text, expected);
}

#define LAUNCH(ids) "[0.002s]" ids "[gc] Using G1\n"
#define PAUSE(ids, n)                                                                              \
    "[" #n ".000s]" ids "[gc] GC(" #n                                                              \
    ") Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(30M) 1.00" #n "ms\n"
#define CYCLE(ids, n) "[" #n ".500s]" ids "[gc] GC(" #n ") Concurrent Mark Cycle\n"

static void a_program_hears_of_one_jvm_at_a_time(void **state)
{
    assert_runs("a | " PAUSE("", 1) "b | " PAUSE("", 1) "a | " PAUSE("", 2) "b | " PAUSE(
                    "", 2) "a | " PAUSE("", 3),
                "a:3;b:2;");
}

static void pids_tell_jvms_apart(void **state)
{
    assert_runs(PAUSE("[70][9]", 1) PAUSE("[80][9]", 1) PAUSE("[70][9]", 2) CYCLE("[80][10]", 2),
                "pid 70:2;pid 80:1;");
    assert_runs(LAUNCH("[70]") LAUNCH("[80]") PAUSE("[70]", 1) PAUSE("[80]", 1) PAUSE("[70]", 2),
                "pid 70:2;pid 80:1;");
    assert_runs(PAUSE("[70]", 1) PAUSE("[80]", 2) PAUSE("[70]", 3), "pid 70:2;pid 80:1;");
}

static void threads_do_not(void **state)
{
    assert_runs(LAUNCH("[70]") PAUSE("[72]", 1) CYCLE("[75]", 2) PAUSE("[72]", 3) LAUNCH("[80]")
                    PAUSE("[82]", 1),
                ":2;:1;");
    assert_runs(PAUSE("[72]", 1) CYCLE("[75]", 2) PAUSE("[72]", 3), ":2;");
    assert_runs(PAUSE("[72]", 4) PAUSE("[72]", 3) CYCLE("[75]", 2) PAUSE("[72]", 1) LAUNCH("[70]"),
                ":3;");
}

static void assert_mixture_refused(const char *first, size_t skipped, const char *second)
{
    struct pod_log logs[] = {pod_log_of("", first, skipped, 900), pod_log_of("", second, 0, 900)};
    char *text = dressed(&(struct form){.line = "^L\n"}, logs, 2, INTERLEAVED);
    write_text("gc.log", text);
    assert_tells("gclog gc.log", 1, "nothing on them says whose they are");
    free(text);
    pod_log_free(&logs[0]);
    pod_log_free(&logs[1]);
}

static void jvms_that_nothing_tells_apart_are_refused(void **state)
{
    assert_mixture_refused(FIXTURE("jdk17-g1-leak.log"), 1500, FIXTURE("jdk17-g1-leak.log"));
    assert_mixture_refused(FIXTURE("jdk17-g1-leak.log"), 0,
                           FIXTURE("jdk21-parallel-premature.log.xz"));
    assert_mixture_refused(FIXTURE("jdk8/parallel.log.xz"), 0, FIXTURE("jdk8/cms.log.xz"));
}

static void a_log_that_goes_on_behind_a_prefix_is_refused(void **state)
{
    assert_command(
        "cp '" FIXTURE("jdk17-g1-leak.log") "' gc.log && sed 's/^/web | /' gc.log >web.log", 0, "",
        "");
    assert_tells("cat gc.log web.log | gclog -", 1, "have a prefix that those before lack");
    assert_tells("head -n 60 web.log | cat gc.log - | gclog ingest -o gc.db -", 0, "1 run,");
}

static void rotated_files_and_snapshots_of_several_pods(void **state)
{
    struct two_pods pods = two_pods();
    char *text = dressed(&forms[0], pods.logs, 2, INTERLEAVED);
    write_text("all", text);
    assert_command(
        "mkdir set shots && head -n 411 all >set/pods.log.1 && tail -n +412 all >set/pods.log &&"
        " head -n 755 all >shots/monday && tail -n +322 all >shots/tuesday",
        0, "", "");
    assert_gist("set", pods.expected, "the rotated set");
    assert_gist("shots", pods.expected, "the snapshots");
    free(text);
    two_pods_free(&pods);
}

static void each_line_of_the_file_counts_once(void **state)
{
    write_text("gc.log", "a | " PAUSE("", 1) "b | " PAUSE("", 1) "a | " PAUSE(
                             "", 2) "b | hello\n"
                                    "b | " PAUSE("", 2) "a | " PAUSE("", 3));
    gclog_db *db;
    gclog_input_totals totals;
    assert_int_equal(gclog_db_load(&db, (const char *[]){"gc.log"}, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_input_totals(&totals, db, NULL), GCLOG_OK);
    gclog_db_close(db);
    assert_int_equal(totals.lines, 6);
    assert_int_equal(totals.ignored_lines, 1);
    assert_answer("gc.log", "SELECT line FROM pauses ORDER BY run_id, line", "1\n3\n6\n2\n5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_that_grows),
        scratch_test(a_long_file_in_which_a_pod_falls_silent),
        scratch_test(a_pipe_that_is_followed),
        scratch_test(an_archive_or_a_pipe),
        cmocka_unit_test(a_program_hears_of_one_jvm_at_a_time),
        cmocka_unit_test(pids_tell_jvms_apart),
        cmocka_unit_test(threads_do_not),
        scratch_test(jvms_that_nothing_tells_apart_are_refused),
        scratch_test(a_log_that_goes_on_behind_a_prefix_is_refused),
        scratch_test(rotated_files_and_snapshots_of_several_pods),
        scratch_test(each_line_of_the_file_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
