/* Memory stays flat however long a watch goes on. GCLOG_TEST_DURATION=7d makes this a measurement.
 */
#include "watch/watching.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
    LARGEST_PIECE = 8192,
    FILE_BYTES = 512 << 10,
    FILES_KEPT = 3,
    PIECES_BETWEEN_REPORTS = 500
};

/* The sanitizers have an allocator of their own, and then this is 0. */
static double mib_in_use(void)
{
    struct mallinfo2 info = mallinfo2();
    return (double)(info.uordblks + info.hblkhd) / MB;
}

static void rotate(int *files)
{
    char name[32];
    snprintf(name, sizeof name, "gc.log.%d", (*files)++ % FILES_KEPT);
    assert_int_equal(rename("gc.log", name), 0);
}

static void a_long_log_in_small_pieces_ends_as_the_report(void **state)
{
    must_run("gclog generate -Xmx512m --live 100m --alloc rate=20m --alloc rate=1m,life=1m"
             " --alloc rate=400,life=forever --duration ${GCLOG_TEST_DURATION:-9h}"
             " '-Xlog:gc*,safepoint::time,uptime,level,tags' >whole.log; : >gc.log");
    struct stat whole;
    FILE *in = fopen("whole.log", "r");
    assert_int_equal(fstat(fileno(in), &whole), 0);
    /* Any use of a temporary file would fail. */
    setenv("TMPDIR", "missing", 1);
    gclog_watch *watch = watch_on("gc.log");
    uint64_t random = test_seed();
    double halfway_mib = NAN;
    int pieces = 0, files = 0;
    char piece[LARGEST_PIECE];
    for (size_t length;
         (length = fread(piece, 1, (size_t)random_below(&random, sizeof piece) + 1, in));) {
        const char *end = ftell(in) / FILE_BYTES > files ? memchr(piece, '\n', length) : NULL;
        size_t before = end ? (size_t)(end + 1 - piece) : length;
        append_to("gc.log", piece, before);
        if (end) {
            rotate(&files);
            append_to("gc.log", piece + before, length - before);
        }
        catch_up(watch);
        if (++pieces % PIECES_BETWEEN_REPORTS == 0)
            json_decref(report_so_far(watch, false));
        if (isnan(halfway_mib) && ftell(in) > whole.st_size / 2)
            halfway_mib = mib_in_use();
    }
    fclose(in);
    unsetenv("TMPDIR");
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    print_message("%.0f MiB in %d pieces and %d files: %.1f MiB allocated halfway, %.1f at the end;"
                  " at most %.1f MiB resident\n",
                  (double)whole.st_size / MB, pieces, files + 1, halfway_mib, mib_in_use(),
                  (double)usage.ru_maxrss / 1024);
    assert_true(files > FILES_KEPT);
    assert_true(mib_in_use() < halfway_mib + 1);
    assert_ends_as_report(watch, "whole.log", PLACES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_long_log_in_small_pieces_ends_as_the_report)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
