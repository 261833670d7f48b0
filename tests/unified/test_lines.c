/* Decorators, the header, and whose line is whose. */
#include "support/queries.h"

#define PAUSE "GC(0) Pause Young (Allocation Failure) 8M->1M(30M) 500.000ms\n"

static void every_set_of_decorators_reads_alike(void **state)
{
    static const char *const fields[] = {"[2027-01-02T16:27:45.556+0530]",
                                         "[2027-01-02T10:57:45.556+0000]",
                                         "[2.500s]",
                                         "[1798887465556ms]",
                                         "[2500ms]",
                                         "[562136193202ns]",
                                         "[2500000000ns]",
                                         "[prod-7]",
                                         "[16019]",
                                         "[16020 ]",
                                         "[info ]",
                                         "[gc     ]"};
    enum {
        DATES = 1 | 2 | 8,
        UPTIMES = 4 | 16,
        NANOS = 32 | 64,
        HOST = 128,
        IDS = 256 | 512,
        SETS = 1 << 12,
        /* Odd, so that the sample has every decorator both on and off. */
        STEP = 29
    };
    for (unsigned set = 0; set < SETS; set += STEP) {
        char log[512], expected[256], *end = log;
        for (unsigned i = 0; i < 12; i++)
            end = set >> i & 1 ? stpcpy(end, fields[i]) : end;
        sprintf(end, "%s" PAUSE, set ? " " : "");
        sprintf(expected, "500.0|%s|%s|%s|%s\n",
                set & UPTIMES || (set & NANOS) == NANOS ? "2.0" : "-",
                set & DATES ? "2027-01-02T10:57:45.056Z" : "-", set & HOST ? "prod-7" : "-",
                (set & IDS) == IDS ? "16019" : "-");
        assert_rows(log, "SELECT duration_ms, uptime_s, time, host, pid FROM pauses, runs",
                    expected);
    }
}

static void dates_alone_give_a_time_axis_and_keep_their_zone(void **state)
{
    assert_rows("[2027-01-02T23:59:59.000-0330] Using Serial\n"
                "[2027-01-03T00:00:09.500-0330] " PAUSE,
                "SELECT elapsed_s, uptime_s, time, utc_offset_s, clock FROM pauses, runs",
                "10.0|-|2027-01-03T03:30:09.000Z|-12600|wall\n");
}

static void lone_nanoseconds_are_uptime_only_if_they_start_at_launch(void **state)
{
    assert_rows("[2520479ns] Using Serial\n[2500000000ns] " PAUSE, "SELECT uptime_s FROM pauses",
                "2.0\n");
    assert_rows("[562000000000ns] Using Serial\n[564500000000ns] " PAUSE,
                "SELECT uptime_s, elapsed_s FROM pauses", "-|2.0\n");
}

static void a_decimal_comma_is_a_decimal_point(void **state)
{
    assert_rows("[0.003s][info][gc] Using Serial\n"
                "[1,500s][info][gc] GC(0) Pause Young (Allocation Failure) 8M->1M(30M) 1,581ms\n"
                "[1,500s][info][gc,cpu] GC(0) User=0,25s Sys=0,00s Real=0,01s\n",
                "SELECT duration_ms, user_s, last_s FROM pauses, runs", "1.581|0.25|1.5\n");
}

static void blanks_after_a_pasted_line_change_nothing(void **state)
{
    assert_rows("[1.000s][gc,start] GC(0) Pause Young (Allocation Failure)  \n"
                "[1.700s][gc] " PAUSE,
                "SELECT uptime_s FROM pauses", "1.0\n");
}

static void colours_hide_no_pause(void **state)
{
    assert_rows(
        "[0.003s][info][gc] Using Serial\n"
        "[0.004s][info][gc,init] CPUs: 2 total, 2 available\n"
        "\033[31mERROR order 7 failed\n"
        "\033[0m[1.000s][info][gc] " PAUSE
        "[2.000s][info][gc] GC(1) \033[01;31m\033[KPause\033[m\033[K Remark 8M->8M(30M) 1.000ms\n",
        "SELECT line, duration_ms FROM pauses; SELECT count(*) FROM unrecognized_lines",
        "4|500.0\n5|1.0\n0\n");
}

static void the_header_describes_the_jvm(void **state)
{
    assert_answer(
        FIXTURE("jdk17-g1-leak.log"),
        "SELECT jdk, cpus, heap_initial_bytes >> 20, heap_max_bytes >> 20, region_bytes >> 20,"
        " region_bytes_inferred, starts_at_launch FROM runs;"
        "SELECT value FROM settings WHERE name = 'Periodic GC'",
        "17|2|96|192|1|0|1\nDisabled\n");
}

static void every_line_is_accounted_for(void **state)
{
    assert_rows("Ticket 4411\n"
                "[0.003s][info ][gc] Using G1\n"
                "[0.004s][info ][class,load] java.lang.Object source: shared objects file\n"
                "[0.005s][debug][gc,tlab] GC(0) TLAB totals: thrds: 1\n"
                "[main] INFO Pause Young (Normal) 8M->1M(30M) 4.2ms\n"
                "[2020-01-01T00:00:00.000+0000] [INFO] Using G1\n"
                "[0.006s][info ][gc] GC(0) Something new happened\n"
                "[1.000s][info ][gc] " PAUSE,
                "SELECT last_line, ignored_lines FROM log_files; SELECT count(*) FROM pauses;"
                "SELECT line, text FROM unrecognized_lines",
                "8|5\n1\n7|[0.006s][info ][gc] GC(0) Something new happened\n");
}

static void errors_are_seen_in_the_log_and_on_the_console(void **state)
{
    assert_rows(
        "[1.0s][info][gc] " PAUSE
        "[2.0s][info][gc,metaspace,freelist,oom] Metaspace (class) allocation failed for size 65\n"
        "[2.0s][info][gc,metaspace,freelist,oom] MaxMetaspaceSize: 48.00 MB\n"
        "[3.0s][info][gc] GC Overhead Limit exceeded too often (5).\n"
        "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n"
        "Caused by: java.lang.OutOfMemoryError: unable to create native thread\n"
        "[4.0s][warning][                     ]    126 messages dropped due to async logging\n",
        "SELECT uptime_s, kind, bytes FROM notices; SELECT metaspace_max_bytes >> 20 FROM runs",
        "2.0|metaspace-oom|520\n3.0|overhead-limit|-\n3.0|heap-oom|-\n3.0|other-oom|-\n"
        "4.0|messages-dropped|-\n48\n");
}

static void a_stamp_a_little_out_of_order_is_no_restart(void **state)
{
    assert_rows("[100.005s][gc] GC(51) Pause Remark 8M->8M(30M) 1.000ms\n"
                "[100.001s][gc] GC(52) Pause Cleanup 8M->8M(30M) 1.000ms\n"
                "[0.300s][gc] GC(0) Pause Cleanup 8M->8M(30M) 1.000ms\n",
                "SELECT count(*) FROM pauses WHERE run_id = 1; SELECT count(*) FROM runs",
                "2\n2\n");
}

static void a_jump_in_the_ids_is_a_gap(void **state)
{
    assert_rows("[1s][gc] GC(1) Pause Remark 8M->8M(30M) 1.000ms\n"
                "[2s][gc] GC(2) Pause Remark 8M->8M(30M) 1.000ms\n"
                "[90s][gc] GC(90) Pause Remark 8M->8M(30M) 1.000ms\n",
                "SELECT kind, uptime_s FROM notices", "lines-missing|90.0\n");
}

static void warnings_and_housekeeping_are_known(void **state)
{
    assert_rows("[0.002s][warning][gc] -XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* "
                "instead.\n"
                "[0.010s][info][gc] Using The Z Garbage Collector\n"
                "[1s][error][gc] Failed to commit memory (Not enough space)\n"
                "[1s][error][gc] Forced to lower max Java heap size from 512M(100%) to 300M(59%)\n"
                "[2s][info][gc,heap] Uncommitted: 52M(10%)\n"
                "[2s][info][gc,heap] Uncommitter (0) Uncommitted: 52M(10%) in 4.210ms\n"
                "[3s][info][gc,start] GC(1) Heap Dump (before full gc)\n",
                "SELECT count(*) FROM runs; SELECT count(*) FROM unrecognized_lines;"
                "SELECT measure, bytes >> 20 FROM samples",
                "1\n0\nheap-limit|300\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_set_of_decorators_reads_alike),
        scratch_test(dates_alone_give_a_time_axis_and_keep_their_zone),
        scratch_test(lone_nanoseconds_are_uptime_only_if_they_start_at_launch),
        scratch_test(a_decimal_comma_is_a_decimal_point),
        scratch_test(blanks_after_a_pasted_line_change_nothing),
        scratch_test(colours_hide_no_pause),
        scratch_test(the_header_describes_the_jvm),
        scratch_test(every_line_is_accounted_for),
        scratch_test(errors_are_seen_in_the_log_and_on_the_console),
        scratch_test(a_stamp_a_little_out_of_order_is_no_restart),
        scratch_test(a_jump_in_the_ids_is_a_gap),
        scratch_test(warnings_and_housekeeping_are_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
