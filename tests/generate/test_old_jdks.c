/* gclog generate --jdk 8 and --jdk 11. The expected text and sizes are those of real JVMs. */
#include "support/reports.h"

#define JDK_8 "gclog generate --jdk 8 -XX:+UseG1GC --preset steady --duration 20s "
#define JDK_11 "gclog generate --jdk 11 --preset steady --duration 20s "
#define FILLING "-Xms16m -Xmx32m --alloc rate=20m --alloc rate=3m,life=forever "
#define MASKED " | sed -E 's/0x[0-9a-f]+/@/g; s/[0-9]+(\\.[0-9]+)?/#/g'"
#define ROTATING "--duration 50s -Xloggc:gc.log -XX:+PrintGCDetails -XX:+UseGCLogFileRotation "

static void jdk_8_has_its_own_defaults_and_header(void **state)
{
    assert_command(
        "gclog generate --jdk 8 --alloc rate=1m --duration 1s -Xloggc:/dev/stdout -Xmn8m "
        "-Xss1m -Xmx1g -XX:MaxRAMPercentage=50.5 -XX:HeapDumpPath=/a -XX:NewRatio=2 "
        "-XX:NewRatio=3 -XX:-PrintGCCause -Dkey=value",
        0,
        "\nCommandLine flags: -XX:HeapDumpPath=/a -XX:InitialHeapSize=268435456 "
        "-XX:MaxHeapSize=1073741824 -XX:MaxNewSize=8388608 "
        "-XX:MaxRAMPercentage=50.500000 -XX:NewRatio=3 -XX:NewSize=8388608 -XX:+PrintGC "
        "-XX:-PrintGCCause -XX:+PrintGCTimeStamps -XX:ThreadStackSize=1024 "
        "-XX:+UseCompressedClassPointers -XX:+UseCompressedOops -XX:+UseParallelGC \n",
        "");
    assert_command(JDK_8 "-verbose:gc" MASKED " | head -1", 0,
                   "[GC pause (G# Evacuation Pause) (young) #K->#K(#M), # secs]\n", "");
    assert_command(JDK_8 "-XX:-PrintGC | wc -c | grep -x 0", 0, "0", "");
}

static void regions_follow_the_mean_heap_and_round_down(void **state)
{
    assert_command(JDK_11 "-Xms64m -Xmx8g", 0, "] Heap region size: 2M\n", "");
    assert_command(JDK_11 "-Xms3g -Xmx3g", 0, "] Heap region size: 1M\n", "");
    assert_command(JDK_8 "-XX:G1HeapRegionSize=3m", 0, "\n  region size 2048K, ", "");
}

static void serial_logs_a_full_collection_within_the_young_one(void **state)
{
    assert_command(
        "gclog generate --jdk 8 -XX:+UseSerialGC -XX:+PrintGCDetails " FILLING MASKED, 0,
        "\n[GC (Allocation Failure) [DefNew: #K->#K(#K), # secs][Tenured: #K->#K(#K), # "
        "secs] #K->#K(#K), [Metaspace: #K->#K(#K)], # secs] [Times: user=# sys=#, real=# "
        "secs] \n",
        "");
    assert_command(
        "gclog generate --jdk 11 -XX:+UseSerialGC -Xlog:gc,gc+start,gc+heap::none " FILLING MASKED,
        0,
        "GC(#) Pause Young (Allocation Failure)\n"
        "GC(#) Pause Full (Allocation Failure)\n"
        "GC(#) Pause Full (Allocation Failure) #M->#M(#M) #ms\n"
        "GC(#) DefNew: #K->#K(#K)\n"
        "GC(#) Tenured: #K->#K(#K)\n"
        "GC(#) Pause Young (Allocation Failure) #M->#M(#M) #ms\n",
        "");
}

static void g1_names_its_pauses_as_those_jdks_did(void **state)
{
    assert_command("gclog generate --jdk 8 -XX:+UseG1GC -verbose:gc " FILLING MASKED, 0,
                   "(young) (initial-mark) #K->#K(#K), # secs]\n"
                   "[GC concurrent-root-region-scan-start]\n"
                   "[GC concurrent-root-region-scan-end, # secs]\n"
                   "[GC concurrent-mark-start]\n"
                   "[GC concurrent-mark-end, # secs]\n"
                   "[GC remark, # secs]\n"
                   "[GC cleanup #K->#K(#K), # secs]\n",
                   "");
    assert_command("gclog generate --jdk 11 -Xlog:gc " FILLING, 0,
                   "Pause Full (G1 Evacuation Pause)", "");
    assert_command(JDK_8 "-XX:MaxMetaspaceSize=32m --metaspace-leak 4m", 0,
                   "[Full GC (Last ditch collection)  ", "OutOfMemoryError: Metaspace");
}

static void g1s_full_collection_has_one_thread_on_jdk_8(void **state)
{
    assert_command(
        "gclog generate --jdk 8 -XX:+UseG1GC -Xms2g --live 500m --duration 3s "
        "--system-gc-every 2s | grep -A2 'Full GC' | grep -E 'user=(0\\.[1-9].) .*real=\\1'",
        0, "[Times", "");
}

static void remark_shrinks_the_heap_only_after_jdk_11(void **state)
{
    static const char command[] =
        "gclog generate --jdk %d -Xms16m -Xmx256m --alloc every=1s,size=100m,until=1500ms "
        "--duration 9s "
        "-XX:+ExplicitGCInvokesConcurrent --system-gc-every 8s -Xlog:gc | grep Remark | tail -1";
    struct outcome early = shell(command, 11), late = shell(command, 21);
    assert_contains(early.out, "(115M) ");
    assert_contains(late.out, "(16M) ");
    outcome_free(&early);
    outcome_free(&late);
}

static void jdk_8_rotates_at_safepoints_and_marks_the_current_file(void **state)
{
    assert_command(JDK_8 ROTATING
                   "-XX:NumberOfGCLogFiles=9 --truth truth.json && LC_ALL=C ls gc.log*",
                   0, "gc.log.0\ngc.log.1\ngc.log.2\ngc.log.3.current\n", "");
    assert_command("tail -1 gc.log.0; head -2 gc.log.1 | cut -c12-", 0,
                   " GC log file has reached the maximum size. Saved as gc.log.0\n00:00:0", "");
    json_t *run = run_in(".", NULL), *truth = json_load_file("truth.json", 0, NULL);
    assert_figure(run, "pauses.count", figure(truth, "pauses.count"));
    json_decref(run);
    json_decref(truth);

    assert_command(JDK_8 ROTATING "-XX:NumberOfGCLogFiles=2", 1, "", "gc.log.0 exists");
    assert_command("rm gc.log*; " JDK_8 ROTATING "-XX:NumberOfGCLogFiles=2; ls gc.log* | wc -l", 0,
                   "2\n", "");
    assert_command(JDK_8 ROTATING "-XX:NumberOfGCLogFiles=1; head -1 gc.log", 0,
                   "File  gc.log rotated at 2026-01-05 00:00:", "");
    assert_command("rm gc.log*; " JDK_8 ROTATING "; ls gc.log*", 0, "gc.log\n",
                   "rotation is turned off");
    assert_command(JDK_8 "-Xloggc:%p.log; ls pid[1-9]*.log", 0, "pid", "");
}

static void later_jdks_take_the_old_flags_for_an_xlog(void **state)
{
    assert_command(JDK_11 "-XX:+PrintGCDetails -Xloggc:gc.log | wc -c | grep -x 0 && cat gc.log", 0,
                   "] GC(0) Eden regions: ", "");
    assert_command(JDK_11 "-Xlog:gc::tags -verbose:gc | head -1", 0, "[gc] Using G1", "");
}

static void each_jdk_refuses_the_others_flags(void **state)
{
    assert_command(JDK_8 "-Xlog:gc", 2, "", "-Xlog:gc: JDK 8 has no such option");
    assert_command(JDK_11 "-XX:+PrintGCDateStamps", 2, "", "JDK 11 has no such option");
    assert_command(JDK_11 "-XX:NumberOfGCLogFiles=5", 2, "", "JDK 11 has no such option");
    assert_command(JDK_11 "-XX:G1PeriodicGCInterval=1000", 2, "", "JDK 11 has no such option");
    assert_command(JDK_8 "-XX:+G1UseAdaptiveIHOP", 2, "", "JDK 8 has no such option");
    assert_command(JDK_8 "-Xloggc:a%p%p", 2, "", "JDK 8 takes only letters");
    assert_command(JDK_8 "-XX:GCLogFileSize=1.5m", 2, "", "whole number");
    assert_command("gclog generate --jdk 8 -XX:+UseParNewGC", 2, "", "are simulated");
    assert_command(JDK_11 "-XX:+IgnoreUnrecognizedVMOptions -XX:+PrintGCDateStamps", 0, "Using G1",
                   "");
}

static void a_twin_keeps_the_jdk_of_its_log(void **state)
{
    assert_command("gclog generate --like " FIXTURE("jdk8/g1.log.xz") " --print-options", 0,
                   "--jdk=8\n", "");
    assert_command("gclog generate --like " FIXTURE("jdk11-g1-steady.log.xz") " --print-options", 0,
                   "--jdk=11\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(jdk_8_has_its_own_defaults_and_header),
        scratch_test(regions_follow_the_mean_heap_and_round_down),
        scratch_test(serial_logs_a_full_collection_within_the_young_one),
        scratch_test(g1_names_its_pauses_as_those_jdks_did),
        scratch_test(g1s_full_collection_has_one_thread_on_jdk_8),
        scratch_test(remark_shrinks_the_heap_only_after_jdk_11),
        scratch_test(jdk_8_rotates_at_safepoints_and_marks_the_current_file),
        scratch_test(later_jdks_take_the_old_flags_for_an_xlog),
        scratch_test(each_jdk_refuses_the_others_flags),
        scratch_test(a_twin_keeps_the_jdk_of_its_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
