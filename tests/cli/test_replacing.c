/* No command destroys a file that is not its own. */
#include "support/processes.h"

#include <sys/xattr.h>

#define GENERATE "gclog generate --preset steady --duration 5s "

static void need_extended_attributes(void)
{
    if (setxattr(".", "user.test", "", 0, 0) != 0)
        skip();
}

static void assert_holds(const char *path, const char *expected)
{
    char *text = read_file(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void other_files_are_never_written_to(void **state)
{
    write_text("byte", "x");
    run_sql("theirs.db", "CREATE TABLE orders (id)");
    assert_succeeds(
        shell("cp '%s' gc.log; chmod u+w gc.log; gzip <gc.log >gc.gz; gclog ingest -o gc.db gc.log;"
              "cksum byte theirs.db gc.log gc.gz gc.db >sums",
              LEAK_LOG));
    assert_refused(shell("gclog ingest -o byte gc.log"), "byte: not a gclog database");
    assert_refused(shell("gclog ingest -o gc.log gc.log"), "gc.log: not a gclog database");
    assert_refused(shell("gclog ingest -o theirs.db gc.log"), "not one of gclog's");
    assert_refused(shell("gclog report -o ./gc.log gc.log"), "it is an input");
    assert_refused(shell("gclog report -o gc.log gc.db"), "it is a GC log");
    assert_refused(shell("gclog sql 'SELECT 1' -o gc.db gc.log"), "gc.db: not written");
    assert_refused(shell("gclog report -o gc.gz gc.log"), "gc.gz: not written");
    assert_refused(shell("gclog report -o byte gc.log"), "byte: not written");
    assert_succeeds(shell("cksum byte theirs.db gc.log gc.gz gc.db | cmp - sums"));
}

static void our_own_results_can_be_written_again(void **state)
{
    need_extended_attributes();
    assert_succeeds(
        shell("for run in 1 2; do for format in text json csv prometheus; do"
              " gclog report --format $format -o out.$format '%s' || exit 1; done; done",
              STEADY_LOG));
    write_text("notes", "mine");
    assert_succeeds(
        shell("gclog sql --force -o notes 'SELECT 42' '%s' && grep -q 42 notes", STEADY_LOG));
}

static void the_truth_replaces_only_a_result(void **state)
{
    write_text("notes", "mine");
    assert_refused(shell(GENERATE "--truth notes"), "--force replaces it");
    assert_holds("notes", "mine");
    assert_succeeds(shell(GENERATE "--truth notes --force && grep -q live_bytes notes"));
    assert_refused(shell(GENERATE "--truth gc.log -Xlog:gc:file=gc.log"), "it is a GC log");
    assert_succeeds(shell("grep -q Using gc.log"));
}

static void a_log_is_kept_however_late_it_starts(void **state)
{
    assert_succeeds(shell("mkdir logs; { seq -f 'INFO request %%g' 100000; cat '%s'; } >whole;"
                          "cp whole logs/console.log",
                          LEAK_LOG));
    assert_refused(shell("gclog report --force -o logs/console.log logs"), "it is a GC log");
    assert_refused(shell("gclog report --force -o logs/console.log whole"), "it is a GC log");
    assert_succeeds(shell("cmp whole logs/console.log"));
    assert_refused(shell(": >new.log; gclog report -o new.log whole new.log"), "it is an input");
}

static void a_result_that_has_been_changed_is_no_longer_ours(void **state)
{
    need_extended_attributes();
    assert_succeeds(shell("gclog report -o out '%s' && echo my remark >>out", STEADY_LOG));
    assert_refused(shell("gclog report -o out '%s'", STEADY_LOG), "--force replaces it");
    assert_refused(shell("cat '%s' >out; gclog report --force -o out '%s'", LEAK_LOG, STEADY_LOG),
                   "it is a GC log");
}

static void a_failure_keeps_the_earlier_result(void **state)
{
    ingest_into("gc.db", LEAK_LOG);
    write_text("out", "earlier");
    assert_refused(shell("gclog sql --force -o out \"SELECT json('{') FROM pauses\" gc.db"),
                   "JSON");
    assert_refused(shell("trap '' XFSZ; ulimit -f 4; gclog sql --force -o out"
                         " 'SELECT * FROM pauses' gc.db"),
                   "out: File too large");
    assert_holds("out", "earlier");
    assert_command("echo *", 0, "gc.db out\n", "");
}

static void a_replaced_file_keeps_its_mode_and_links(void **state)
{
    ingest_into("gc.db", STEADY_LOG);
    assert_command("touch plain hard soft; chmod 604 plain; ln hard other; ln -s soft link;"
                   "for out in plain hard link /dev/stdout; do"
                   " gclog sql --format csv -o $out 'SELECT 7 n' gc.db >>all; done;"
                   "stat -c %a plain; cat plain other soft all",
                   0, "604\nn\n7\nn\n7\nn\n7\nn\n7\n", "");
}

static void a_databases_journal_and_other_files_are_kept_apart(void **state)
{
    ingest_into("gc.db", STEADY_LOG);
    assert_refused(shell("gclog report --force -o gc.db-wal gc.db"), "SQLite uses that name");
    assert_refused(shell("cp '%s' app-journal; gclog ingest -o app app-journal", LEAK_LOG),
                   "SQLite would delete app-journal");
    write_text("gc.db-journal", "my notes");
    assert_refused(shell("gclog report gc.db"), "SQLite would delete gc.db-journal");
    assert_holds("gc.db-journal", "my notes");
    assert_succeeds(shell("cmp app-journal '%s'", LEAK_LOG));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(other_files_are_never_written_to),
        scratch_test(our_own_results_can_be_written_again),
        scratch_test(the_truth_replaces_only_a_result),
        scratch_test(a_log_is_kept_however_late_it_starts),
        scratch_test(a_result_that_has_been_changed_is_no_longer_ours),
        scratch_test(a_failure_keeps_the_earlier_result),
        scratch_test(a_replaced_file_keeps_its_mode_and_links),
        scratch_test(a_databases_journal_and_other_files_are_kept_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
