/*
 * --pid. A JVM is played by this program under the name java: it maps a libjvm.so and waits, with
 * the files that the shell has opened for it.
 */
#include "support/processes.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static const char prelude[] = AWAIT
    "mkdir -p jdk/bin jdk/lib/server jre/lib/amd64/server logs\n"
    "echo x | tee jdk/lib/server/libjvm.so jdk/lib/server/libj9vm29.so"
    " >jre/lib/amd64/server/libjvm.so\n"
    "echo 'JAVA_VERSION=\"17.0.2\"' >jdk/release; ln -sf \"$SELF\" jdk/bin/java\n"
    "PATH=$PWD/jdk/bin:$PATH; export LIBJVM=$PWD/jdk/lib/server/libjvm.so; LOG='" LEAK_LOG "'\n"
    "unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; pids=; trap 'kill $pids' EXIT\n"
    "started() { pid=$!; pids=\"$pids $pid\"; eventually grep -qs libjvm /proc/$pid/maps; }\n"
    "files() { gclog sql --format csv 'SELECT file FROM log_files ORDER BY 1' \"$@\" |"
    " sed \"1d; s|^$PWD/||; s|$PWD||; s|/$pid/|/PID/|\" | xargs; }\n"
    "piece() { sed -n \"$1p\" \"$LOG\"; }\n";

static void assert_script(const char *script, int status, const char *out, const char *err)
{
    char *command;
    assert_true(asprintf(&command, "%s%s", prelude, script) > 0);
    assert_command(command, status, out, err);
    free(command);
}

static void the_rotated_set_is_found_without_other_jvms_files(void **state)
{
    assert_script(
        "piece 4001,\\$ >logs/gc.log; xz -dc '" STEADY_LOG "' >logs/gc.log.0\n"
        "touch -d '1 minute ago' logs/gc.log.0\n"
        "java '-Xlog:gc*:file=logs/gc.log' Main 3>>logs/gc.log & started\n"
        "piece 1,2000 | gzip >logs/gc.log.1.gz; piece 2001,4000 >logs/gc.log.2\n"
        "for other in gc.log.4412 gc-2.log gc.txt; do cp logs/gc.log.0 logs/$other; done\n"
        "echo \"<$(files --pid $pid)>\"\n"
        "gclog sql --format csv --pid $pid 'SELECT count(DISTINCT run_id), count(*) FROM pauses'",
        0, "<logs/gc.log logs/gc.log.1.gz logs/gc.log.2>\ncount(DISTINCT run_id),count(*)\n1,359\n",
        "left out 1 file of other JVMs");
}

static void names_with_the_pid_and_time_and_those_of_jdk_8_are_understood(void **state)
{
    assert_script("LIBJVM=$PWD/jre/lib/amd64/server/libjvm.so sh -c 'exec java"
                  " -Xloggc:logs/%p-%t.out Main 3>logs/pid$$-2027-01-02_10-57-46.out.1.current' &\n"
                  "started; piece 1,2000 >logs/pid$pid-2027-01-02_10-57-46.out.0\n"
                  "piece 1,2000 >logs/pid1-2027-01-02_10-57-46.out.0\n"
                  "gclog --pid $pid >/dev/null",
                  0, "", "which is empty until the next collection\ngclog: it has also written 1 ");
}

static void the_numbered_files_of_openj9_are_found(void **state)
{
    assert_script("piece 2001,\\$ >logs/v.002.xml\n"
                  "OPENJ9=jdk/lib/server/libj9vm29.so OPENJ9_JAVA_OPTIONS="
                  "-Xverbosegclog:logs/v.%seq.xml,5,100 java Main 3<>logs/v.002.xml & started\n"
                  "piece 1,2000 >logs/v.001.xml; files --pid $pid",
                  0, "logs/v.001.xml logs/v.002.xml\n", "");
}

static void a_log_that_no_flag_names_is_known_by_its_lines(void **state)
{
    assert_script(
        "cp $LOG logs/late; cp $LOG logs/read; seq 99999 >logs/app.log\n"
        "java Main 3>>logs/late 4<logs/read 5>>logs/app.log 6>>logs/gcs.log & started\n"
        "gclog --pid $pid 2>&1 >/dev/null | sed \"s|$pid writes $PWD/||\" | xargs echo '<'",
        0, "< gclog: JVM logs/late\n", "");
}

static void a_deleted_log_is_read_through_its_descriptor(void **state)
{
    assert_script("cp $LOG logs/gc.log; java -Xloggc:logs/gc.log Main 3>>logs/gc.log & started\n"
                  "rm logs/gc.log; xz -dc '" STEADY_LOG "' >logs/gc.log; files --pid $pid",
                  0, "/proc/PID/fd/3\n", "a deleted file");
}

static void the_console_counts_if_a_flag_sends_the_log_there(void **state)
{
    assert_script("cp $LOG out; echo '\"-Xlog:gc*\" # why' >args; java @args Main >>out & started\n"
                  "files --pid $pid",
                  0, "out\n", "");
    assert_script("JAVA_TOOL_OPTIONS=-Xlog:gc:stderr java Main 2>>out & started; files --pid $pid",
                  0, "out\n", "");
    /* Another JVM's lines, and a flag that only the application gets. */
    assert_script("java -jar app.jar -Xlog:gc >>out & started; touch out; gclog --pid $pid", 1, "",
                  "writes no GC log");
    assert_script("java Main >out & started; piece 2001,4000 >out; files --pid $pid", 0, "out\n",
                  "its flags ask for no GC log");
}

static void a_jvm_without_a_log_gets_the_way_to_start_one(void **state)
{
    assert_script("java -Xlog:gc -Xlog:disable -Xlog:gc=off Main & started\n"
                  "gclog oom --pid $pid 2>&1 | sed s/$pid/PID/g",
                  0, "jcmd PID VM.log output=/tmp/gc-PID.log what='gc*,safepoint'", "");
    assert_script("LIBJVM=$PWD/jre/lib/amd64/server/libjvm.so java Main & started\n"
                  "gclog --pid $pid",
                  1, "", "jinfo -flag +$flag");
    assert_script("mkfifo pipe; java -verbose:gc Main 1<>pipe & started; gclog --pid $pid", 1, "",
                  "writes its GC log to a pipe");
    assert_script("java -Xlog:gc:/no/gc.log Main & started; gclog --pid $pid", 1, "",
                  "told to write its GC log to /no/gc.log");
}

static void what_is_no_jvm_is_refused_with_the_cause(void **state)
{
    assert_tells("gclog --pid 2147483647", 1, "there is no process 2147483647");
    assert_tells("gclog --pid $$", 1, "is not a JVM");
    assert_tells("gclog --pid java", 2, "--pid takes the number of one process");
    assert_tells("gclog 4411", 1, "write --pid 4411");
    assert_tells("gclog ingest -o gc.db 4411", 1, "write --pid 4411");
}

static void every_command_takes_a_pid(void **state)
{
    assert_script(
        "cp $LOG logs/gc.log; java -Xloggc:logs/gc.log Main 3>>logs/gc.log & started; set -e\n"
        "for command in report oom why pauses promotion humongous 'ingest -o gc.db'"
        " 'export --table runs' 'generate --print-options'; do\n"
        " gclog $command --pid $pid >/dev/null; done\n"
        "first() { gclog compare --format json \"$@\" | grep -m1 '\"name\": .*/'; }\n"
        "first --pid $pid '" STEADY_LOG "' | grep -q logs/gc.log\n"
        "first '" STEADY_LOG "' --pid $pid | grep -q steady\n"
        "gclog check --max-pause 1ms --pid $pid",
        1, "--max-pause 1ms: 189 ms", "");
}

static void whatif_replays_the_flags_of_the_jvm(void **state)
{
    assert_script(
        "cp $LOG logs/gc.log; java -Xloggc:logs/gc.log -XX:MaxGCPauseMillis=37 -Dkey=secret"
        " '-XX:OnError=echo -XX:G1ReservePercent=30' Main -XX:G1HeapWastePercent=9"
        " 3>>logs/gc.log & started\n"
        "flags() { gclog generate --print-options --pid $pid \"$@\" |"
        " grep -e Millis -e Percent -e secret; }\n"
        "echo \"<$(flags) $(flags --was -XX:MaxGCPauseMillis=80)>\"",
        0, "<-XX:MaxGCPauseMillis=37 -XX:MaxGCPauseMillis=80>", "");
}

static void flags_come_from_every_place_in_their_order(void **state)
{
    assert_script(
        "echo '-Xss1m -cp a.jar -XX:VMOptionsFile=more' >args; echo -XX:+UseG1GC >more\n"
        "JAVA_TOOL_OPTIONS=-Xms1g JDK_JAVA_OPTIONS=-Xmx2g _JAVA_OPTIONS=-Xmx3g"
        " java @args -Dkey=secret Main -p 80 -Xmn1g & started\n"
        "gclog flags --format json --pid $pid | sed -n 's/.*\"\\(flag\\|jdk\\)\": //p' | xargs",
        0, "17, -Xms1g, -Xmx2g, -Xss1m, -cp, -XX:+UseG1GC, -Dkey=..., -Xmn1g, -Xmx3g,\n", "");
    assert_script("java @args Main & started; touch -d '1 hour' args; gclog flags --pid $pid", 1,
                  "", "args has changed since it started");
}

static void the_heap_limit_is_taken_from_the_flags_only_if_the_log_lacks_it(void **state)
{
#define LIMIT(options)                                                                             \
    "java -Xmx1g -Xmx2g Main -Xmx3g 3>>logs/gc.log & started\n"                                    \
    "gclog --format prometheus --pid $pid " options " | sed -n 's/^gclog_heap_limit.* /</p'"
    assert_script("piece 201,900 >logs/gc.log\n" LIMIT(""), 0, "<2147483648\n", "from its flags");
    assert_script(LIMIT("--max-heap 4g"), 0, "<4294967296\n", "");
    assert_script("piece 1,900 >logs/gc.log\n" LIMIT(""), 0, "<201326592\n", "");
}

static void skip_unless(const char *command)
{
    struct outcome outcome = shell("%s", command);
    int status = outcome.status;
    outcome_free(&outcome);
    if (status != 0)
        skip();
}

static void jvms_that_ran_at_the_same_time_are_left_out(void **state)
{
    skip_unless("touch file; [ $(stat -c %W file) -gt 0 ]");
    assert_script("piece 1,900 >logs/gc.log.0; sleep 0.05; piece 1,900 >logs/gc.log\n"
                  "java -Xlog:gc:logs/gc.log Main 3>>logs/gc.log & started\n"
                  "piece 901,999 >>logs/gc.log.0; cp $LOG logs/gc.log.1\n"
                  "echo \"<$(files --pid $pid)>\"",
                  0, "<logs/gc.log>", "left out 2 files");
}

/* The same paths lead to other files here, also by way of an absolute link. */
static void a_containers_files_are_read_in_its_own_mounts(void **state)
{
    skip_unless("unshare -m mount -t tmpfs none .");
    assert_script(
        "xz -dc '" STEADY_LOG "' | tee logs/gc.log >logs/old; echo -Xss1m >logs/real; export LOG\n"
        "unshare -m sh -c 'mount -t tmpfs none logs; cd logs; echo -Xmx7g -Xloggc:gc.log >real\n"
        " ln -s $PWD/real args; ln -s $PWD/old gc.log.0; sed 1,2000d $LOG >gc.log\n"
        " exec java @args Main 3>>gc.log' & started\n"
        "piece 1,2000 >/proc/$pid/root$PWD/logs/old; files --pid $pid\n"
        "gclog sql --format csv --pid $pid 'SELECT count(*) FROM pauses' | xargs\n"
        "gclog flags --format json --pid $pid | grep -m1 -o 'Xmx7g\\|Xss1m'",
        0, "/proc/PID/root/logs/gc.log /proc/PID/root/logs/old\ncount(*) 359\nXmx7g\n", "");
}

static void another_users_jvm_is_refused_with_the_cause(void **state)
{
    skip_unless("setpriv --reuid 65534 true");
    assert_script("java Main & started; cp \"$(command -v gclog)\" .; chmod 755 .\n"
                  "setpriv --reuid 65534 ./gclog --pid $pid",
                  1, "", "no permission to look at process");
}

static bool map_library(const char *path)
{
    return !path || mmap(NULL, 1, PROT_READ, MAP_PRIVATE, open(path, O_RDONLY), 0) != MAP_FAILED;
}

static int play_jvm(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A file that the test writes from now on is younger than this process, by any clock. */
    usleep(20000);
    return map_library(getenv("OPENJ9")) && map_library(getenv("LIBJVM")) ? pause() : 1;
}

int main(int count, char **words)
{
    if (strcmp(basename(words[0]), "java") == 0)
        return play_jvm();
    char *self = realpath("/proc/self/exe", NULL);
    setenv("SELF", self, true);
    free(self);
    const struct CMUnitTest tests[] = {
        scratch_test(the_rotated_set_is_found_without_other_jvms_files),
        scratch_test(names_with_the_pid_and_time_and_those_of_jdk_8_are_understood),
        scratch_test(the_numbered_files_of_openj9_are_found),
        scratch_test(a_log_that_no_flag_names_is_known_by_its_lines),
        scratch_test(a_deleted_log_is_read_through_its_descriptor),
        scratch_test(the_console_counts_if_a_flag_sends_the_log_there),
        scratch_test(a_jvm_without_a_log_gets_the_way_to_start_one),
        scratch_test(what_is_no_jvm_is_refused_with_the_cause),
        scratch_test(every_command_takes_a_pid),
        scratch_test(whatif_replays_the_flags_of_the_jvm),
        scratch_test(flags_come_from_every_place_in_their_order),
        scratch_test(the_heap_limit_is_taken_from_the_flags_only_if_the_log_lacks_it),
        scratch_test(jvms_that_ran_at_the_same_time_are_left_out),
        scratch_test(a_containers_files_are_read_in_its_own_mounts),
        scratch_test(another_users_jvm_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
