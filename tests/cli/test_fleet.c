/* Many files are read side by side, and their runs wait on disk. Neither changes any answer. */
#include "support/reports.h"

/* More runs than stay in memory, with a rotated set, copies, an archive and strays among them. */
static int make_fleet(void **state)
{
    enter_scratch(state);
    generate_log("-Xmx64m --live 8m --alloc rate=100m --duration 10s '-Xlog:gc*'");
    assert_command("mkdir f && for i in $(seq 10 69); do"
                   " sed \"s/\\.\\(.\\)..ms$/.\\1${i}ms/\" gc.log >f/pod-$i.log; done &&"
                   " gzip f/pod-1?.log && cp f/pod-20.log f/pod-20.copy &&"
                   " head -c 9000 f/pod-21.log >f/pod-21.short && echo notes >f/pod-22.txt &&"
                   " tar -cf f/pod-3.tar f/pod-3?.log && rm f/pod-3?.log &&"
                   " split -l 700 -d -a 1 " FIXTURE("jdk17-g1-leak.log") " f/leak.log.",
                   0, "", "");
    return 0;
}

static void the_command_gives_the_librarys_report(void **state)
{
    (void)state;
    json_t *whole = report_on("f", NULL);
    assert_int_equal(json_array_size(member(whole, "runs")), 61);
    assert_int_equal(json_dump_file(whole, "whole.json",
                                    JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12)),
                     0);
    json_decref(whole);
    assert_command("echo >>whole.json; gclog report --format json f | cmp - whole.json", 0, "",
                   "pod-22.txt");
}

static void every_format_has_every_run(void **state)
{
    (void)state;
    assert_command("gclog report --all f | grep -c '^Allocation '", 0, "61\n", "");
    assert_command("gclog report --format csv f | grep -c ',g1,'", 0, "61\n", "");
    assert_command("gclog why f | grep -c 'f/pod-69.log$'", 0, "1\n", "");
    assert_command("gclog oom --format html f | grep -o '\"urgency\":[0-9]*' | sort -u | wc -l", 0,
                   "61\n", "");
}

static void one_core_stores_the_same(void **state)
{
    (void)state;
    assert_command("one=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//') &&"
                   " taskset -c $one " GCLOG_BINARY " ingest -o one.db f 2>one.txt &&"
                   " gclog ingest -o all.db f 2>all.txt && cmp one.txt all.txt &&"
                   " gclog export -o one one.db && gclog export -o all all.db && diff -r one all",
                   0, "holds 61 runs", "");
}

static void a_damaged_file_among_them_is_named(void **state)
{
    (void)state;
    assert_tells("head -c 700 f/pod-10.log.gz >cut.gz; gclog report f/pod-4* cut.gz f/pod-5*", 1,
                 "cut.gz: the gzip data is damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_gives_the_librarys_report),
        cmocka_unit_test(every_format_has_every_run),
        cmocka_unit_test(one_core_stores_the_same),
        cmocka_unit_test(a_damaged_file_among_them_is_named),
    };
    return cmocka_run_group_tests(tests, make_fleet, leave_scratch);
}
