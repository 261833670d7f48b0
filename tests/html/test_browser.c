/* The HTML report in headless Chromium. The steps of each visit are in visits/. */
#include "support/reports.h"

#include <sys/stat.h>
#include <unistd.h>

#define VISITS SOURCE_DIR "/tests/html/visits/"
#define DESKTOP "1400,1000"
#define PHONE "390,844"

/* Its own profile, and no traffic in the background. */
#define CHROMIUM                                                                                   \
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "              \
    "--disable-background-networking --disable-component-update --user-data-dir=profile"

static void make_page(const char *arguments)
{
    struct outcome made = shell("gclog %s --format html -o page.html", arguments);
    assert_string_equal(made.err, "");
    assert_int_equal(made.status, 0);
    outcome_free(&made);
}

static void visit(const char *script, const char *window)
{
    /* Chromium refuses to start its sandbox as root. */
    const char *sandbox = geteuid() == 0 ? "--no-sandbox" : "";
    struct outcome seen =
        shell("{ cat page.html; echo '<script>'; cat '" VISITS "harness.js' '" VISITS "%s'; "
              "echo '</script>'; } >visit.html\n"
              "timeout 120 " CHROMIUM " %s --window-size=%s --virtual-time-budget=60000 "
              "--dump-dom \"file://$PWD/visit.html\"",
              script, sandbox, window);
    if (!strstr(seen.out, ">ALL STEPS PASSED</html>"))
        fail_msg("%s: %.3000s", script, *seen.out ? seen.out : seen.err);
    outcome_free(&seen);
}

/* The old generation gains 5 MiB at each pause, whatever its kind. */
static void write_leak(const char *path, double young_ms)
{
    FILE *log = start_log(path, "G1", 21);
    for (int id = 0; id < 120; id++) {
        struct g1_pause pause = {.start_s = 10 * (id + 1),
                                 .ms = young_ms,
                                 .eden = 105,
                                 .old = {190 + 5 * id, 195 + 5 * id},
                                 .humongous = {20, 20}};
        if (id % 4 == 1)
            pause.title = "Young (Mixed) (G1 Evacuation Pause)";
        if (id % 20 == 19)
            pause.title = "Full (System.gc())";
        if (id == 59)
            pause.ms = 2500;
        log_g1_pause(log, id, pause);
    }
    fclose(log);
}

static void a_leak_can_be_explored(void **state)
{
    write_leak("gc.log", 10);
    make_page("report gc.log");
    visit("leak.js", DESKTOP);
}

static void markup_in_a_cause_and_a_file_name_stays_text(void **state)
{
    assert_int_equal(mkdir("a<", 0700), 0);
    FILE *log = start_log("a</script><img src=x onerror=ran=1>.log", "G1", 21);
    const char *title = "Full (</script><script>ran=1</script><!--)";
    log_g1_pause(log, 0, (struct g1_pause){.start_s = 1, .ms = 5, .title = title, .eden = 9});
    fclose(log);
    make_page("report a?/*.log");
    visit("markup.js", DESKTOP);
}

static void every_collector_is_drawn_on_a_phone(void **state)
{
    fclose(start_log("empty.log", "G1", 21));
    write_text("untimed.log", "[GC 8704K->834K(31680K), 0.0063 secs]\n"
                              "[GC 9538K->910K(31680K), 0.0022 secs]\n"
                              "[Full GC 9614K->808K(31680K), 0.0790 secs]\n");
    make_page("report empty.log untimed.log '" FIXTURE(
        "") "'jdk[12]*.log* "
            "'" FIXTURE("jdk8/g1.log.xz") "' '" FIXTURE("classes/jdk17-g1.log.xz") "'");
    visit("fleet.js", PHONE);
}

static void two_runs_are_compared(void **state)
{
    write_leak("a.log", 10);
    write_leak("b.log", 20);
    make_page("compare a.log b.log");
    visit("compare.js", DESKTOP);
}

static void a_million_pauses_fit_and_keep_their_spikes(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int id = 0; id < 1000000; id++)
        fprintf(log,
                "[%d.600s][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) "
                "%dM->%dM(1000M) %d.000ms\n",
                id, id, 700 + id % 97, 200 + id % 89, id && id % 10007 == 0 ? 500 : 1 + id % 3);
    fclose(log);
    make_page("report gc.log");
    struct stat page;
    assert_int_equal(stat("page.html", &page), 0);
    assert_in_range(page.st_size, 1, 3000000);
    visit("million.js", DESKTOP);
}

static void saved_histograms_need_no_log(void **state)
{
    make_page("classes '" FIXTURE("classes") "'/jcmd-*.txt");
    visit("histograms.js", DESKTOP);
}

static void a_command_opens_with_its_subject(void **state)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int id = 0; id < 100; id++)
        if (id < 30 || id >= 70)
            log_g1_pause(log, id, (struct g1_pause){.start_s = id + 1, .ms = 5, .eden = 9});
    fclose(log);
    make_page("pauses gc.log");
    visit("subject.js", DESKTOP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_leak_can_be_explored),
        scratch_test(markup_in_a_cause_and_a_file_name_stays_text),
        scratch_test(every_collector_is_drawn_on_a_phone),
        scratch_test(two_runs_are_compared),
        scratch_test(a_million_pauses_fit_and_keep_their_spikes),
        scratch_test(saved_histograms_need_no_log),
        scratch_test(a_command_opens_with_its_subject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
