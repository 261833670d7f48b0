/* gclog flags. What a JDK is said to do here, tools/flags/agreement has seen it do. */
#include "simulator/heap/random.h"
#include "support/reports.h"

#include <gclog/audit.h>

#include <stdlib.h>

static json_t *audit_of(const char *arguments)
{
    struct outcome outcome = shell("gclog flags --format json %s", arguments);
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    json_t *answer = json_loads(outcome.out, 0, NULL);
    assert_non_null(answer);
    assert_null(strstr(outcome.out, "secret"));
    outcome_free(&outcome);
    return answer;
}

/* That member of each element of a list, with spaces between. */
static void assert_listed(const char *arguments, const char *list, const char *key,
                          const char *expected)
{
    json_t *answer = audit_of(arguments), *rows = member(answer, list);
    char listed[1024] = "";
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *text = json_string_value(member(json_array_get(rows, i), key));
        snprintf(listed + strlen(listed), sizeof listed - strlen(listed), "%s%s", i ? " " : "",
                 text ? text : "null");
    }
    if (strcmp(listed, expected) != 0)
        fail_msg("%s gives \"%s\", not \"%s\"", arguments, listed, expected);
    json_decref(answer);
}

static void judges_each_flag(void **state)
{
    static const char *const cases[][2] = {
        {"--jdk 8 -XX:+UseConcMarkSweepGC -XX:MaxPermSize=1g -Xlog:gc", "ok ignored refused"},
        {"--jdk 11 -XX:+UseConcMarkSweepGC -XX:+PrintGCDateStamps -d64",
         "deprecated refused refused"},
        {"--jdk 11 -XX:+UseZGC -XX:+UnlockExperimentalVMOptions -XX:+UseZGC", "refused ok ok"},
        {"--jdk 8 -XX:MaxRAMPercentage=75 -XX:MaxRAMPercentage=75.0", "refused ok"},
        {"-XX:MaxRAMPercentage=75 -XX:MaxRAMPercentage=75% -XX:MaxRAMPercentage=101",
         "ok refused refused"},
        {"-Xmx1.5g -Xmx512 -Xss1mb '-Xmx${HEAP}' -XX:NewRatio=-1",
         "refused refused refused ok refused"},
        {"-XX:UseG1GC=true -XX:+NewRatio -XX:NewRatio", "refused refused refused"},
        {"-XX:+Nothing -XX:NewRatio=x -XX:+IgnoreUnrecognizedVMOptions", "ignored refused ok"},
        {"--jdk 8 -XX:NewRatio=x -XX:+IgnoreUnrecognizedVMOptions", "ignored ok"},
        {"-Xlog:biasedlocking -Xlog:gc=loud -Xlog:gc::date '-Xlog:gc*:file=/a/b:time'",
         "refused refused refused ok"},
        {"--jdk 8 -Xloggc:/a:b/gc-%t.log -Xloggc:gc-12:00.log", "ok refused"},
        {"-Djava.security.manager=allow -Djava.security.manager=disallow", "refused ok"},
        {"--jdk 11 -XX:+UseShenandoahGC -XX:UseSVE=0 --add-modules java.xml.bind",
         "null null null"},
        {"-XX:OnStackReplacePercentage=140 -XX:ZCollectionIntervalMinor=-1.0 -XX:-PrintGC",
         "ok ok ok"},
        {"java -Xms1g -jar app.jar -Xmx1g", "ok ignored"},
        {"\u2013Xmx1g", "refused"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_listed(cases[i][0], "flags", "status", cases[i][1]);
}

static void says_what_to_use_instead(void **state)
{
    json_t *answer =
        audit_of("--jdk 11 -XX:+UseConcMarkSweepGC -XX:+UseG1gc -XX:G1NewSizePercent=9");
    assert_contains(word(answer, "flags.0.instead"), "-XX:+UseG1GC");
    assert_figure(answer, "flags.0.refused_from_jdk", 15);
    assert_string_equal(word(answer, "flags.1.instead"), "Did you mean -XX:+UseG1GC?");
    assert_contains(word(answer, "flags.2.instead"), "-XX:+UnlockExperimentalVMOptions");
    assert_true(json_is_false(member(answer, "accepted")));
    assert_unknown(answer, "xlog");
    json_decref(answer);
}

static void assert_xlog(const char *arguments, const char *expected)
{
    json_t *answer = audit_of(arguments);
    assert_string_equal(word(answer, "xlog"), expected);
    json_decref(answer);
    assert_listed(expected, "flags", "status", "ok");
}

static void joins_the_old_logging_flags_into_one_line(void **state)
{
    assert_xlog("-Xloggc:/var/gc.log -XX:+PrintGCDetails -XX:+PrintTenuringDistribution "
                "-XX:+PrintHeapAtGC -XX:-PrintHeapAtGC -XX:+PrintGCApplicationStoppedTime "
                "-XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles=10 -XX:GCLogFileSize=10485760",
                "-Xlog:gc*,gc+age=trace,safepoint:file=/var/gc.log:time,uptime,level,tags:"
                "filecount=10,filesize=10m");
    assert_xlog("-verbose:gc -XX:+PrintGCDateStamps", "-Xlog:gc:stdout:time,uptime,level,tags");
}

static void finds_conflicts(void **state)
{
    static const char *const cases[][2] = {
        {"-XX:+UseG1GC -XX:+UseParallelGC", "two-collectors"},
        {"--jdk 8 -XX:+UseParNewGC -XX:+UseConcMarkSweepGC -Xmn1g", ""},
        {"-XX:+UseSerialGC -XX:-UseSerialGC -XX:+UseG1GC", "set-twice"},
        {"-XX:-UseG1GC", "no-collector"},
        {"-Xms2g -Xmx1g", "least-above-most"},
        {"-Xmx1g -XX:MaxHeapSize=1024m", ""},
        {"-Xmx1g -XX:MaxRAMPercentage=75", "overridden"},
        {"-XX:+UseParallelGC -XX:G1ReservePercent=20", "other-collector"},
        {"-XX:GCPauseIntervalMillis=300", "no-pause-goal"},
        {"-Xmn1g", "fixed-young"},
        {"-Xmx32g", "wide-references"},
        {"-Xmx32g -XX:+UseZGC", ""},
        {"--jdk 8 -XX:+UseGCLogFileRotation", "no-rotation"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_listed(cases[i][0], "conflicts", "id", cases[i][1]);
    assert_command("gclog flags --check -Xms2g -Xmx1g", 1, "does not start", "");
    assert_command("gclog flags --check -Xms1g -Xmx2g", 0, "refuses none", "");
}

static void reads_flags_as_people_keep_them(void **state)
{
    static const char *const cases[][2] = {
        {"\uFEFF# Don't edit\r\n-Xms1g\r\n8-13:-XX:+UseConcMarkSweepGC\r\n14-:-XX:+UseG1GC\r\n"
         "21:-Xss1m # -Xint\r\n-Dkey=a -secret\r\n",
         "-Xms1g -XX:+UseG1GC -Xss1m -Dkey=..."},
        {"set -e\nif [ -z \"$A\" ]; then\n  export OPTS=\"$OPTS -Xms1g \\\n"
         " -Dkey=\\\"a -XX:secret\\\"\"\nfi\nexec java $OPTS -server -jar app.jar -secret\n",
         "-Xms1g -Dkey=... -server"},
        {"app 12 0.1 /usr/bin/java -Dkey=my secret -XX:OnError=kill -9 secret -cp secret.jar "
         "-javaagent:a.jar=secret --key=secret org.Main -Dsecret\n",
         "-Dkey=... -XX:OnError=... -cp -javaagent:a.jar=... --key=..."},
        {"VM Arguments:\njvm_args: -Xmx1g -Dkey=secret\njava_command: org.Main --key secret\n",
         "-Xmx1g -Dkey=..."},
        {"ENTRYPOINT [\"java\",\"-Xmx1g\", \"-Dkey=secret\", \"-jar\", \"app.jar\"]\n",
         "-Xmx1g -Dkey=..."},
        {"env:\n  - name: JAVA_TOOL_OPTIONS\n    value: '-Xmx1g -ea'\n", "-Xmx1g -ea"},
        {"-Dchild=\"-Xmx1g -XX:secret\"\n", "-Dchild=..."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("options", cases[i][0]);
        assert_listed("--jdk 21 options", "flags", "flag", cases[i][1]);
        assert_listed("--jdk 21 - <options", "flags", "flag", cases[i][1]);
    }
    assert_listed("'-Dkey=secret -Xmx1g'", "flags", "flag", "-Dkey=... -Xmx1g");
    assert_listed("'java -Xmx1g Main secret'", "flags", "flag", "-Xmx1g");
    assert_listed("java -ea -jar app.jar -o secret --run --jdk 8", "flags", "flag", "-ea");
}

static void follows_an_argfile(void **state)
{
    write_text("args", "--add-opens\n  a/b=ALL-UNNAMED\n-Xmx1g\n");
    assert_listed("java @args Main", "flags", "flag", "@args --add-opens=a/b=ALL-UNNAMED -Xmx1g");
    assert_listed("@args", "flags", "source", "null args:2 args:3");
    assert_listed("--jdk 8 @args", "flags", "status", "refused refused ok");
    assert_tells("gclog flags @absent", 1, "absent: No such file");
}

static void reads_the_header_of_a_log(void **state)
{
    json_t *answer = audit_of(FIXTURE("jdk8/g1.log.xz"));
    assert_figure(answer, "jdk", 8);
    assert_string_equal(word(answer, "flags_source"), "header");
    assert_true(json_is_true(member(answer, "accepted")));
    json_decref(answer);
    assert_tells("xz -dc " FIXTURE("jdk8/g1.log.xz") " | gclog flags --jdk 17 -", 0,
                 ":file=gc.log:");
}

static void does_not_vouch_for_flags_that_a_log_hides(void **state)
{
    generate_log("-XX:+UseSerialGC -Xms64m -Xmx128m --alloc rate=50m --duration 10s");
    assert_listed("gc.log", "flags", "flag", "-XX:+UseSerialGC -Xms64m -Xmx128m");
    assert_tells("gclog flags gc.log", 0, "does not show the JVM's flags");
    assert_command("gclog flags --check --jdk 25 gc.log", 1, "", "");
}

static void write_g1_log(double ms, int promoted)
{
    FILE *log = start_log("gc.log", "G1", 21);
    for (int i = 0; i < 20; i++)
        log_g1_pause(
            log, i,
            (struct g1_pause){1 + i, ms, .eden = 100, .old = {i * promoted, (i + 1) * promoted}});
    fclose(log);
}

static void blames_a_flag_only_with_its_symptom(void **state)
{
    write_g1_log(5, 1);
    assert_listed("gc.log -Xmn100m -XX:MaxGCPauseMillis=20 -XX:MaxTenuringThreshold=1", "harms",
                  "id", "");
    write_g1_log(300, 30);
    assert_listed("gc.log -Xmn100m -XX:MaxTenuringThreshold=1", "harms", "id",
                  "fixed-young early-promotion");
    assert_listed("gc.log -XX:MaxGCPauseMillis=20", "harms", "id", "tight-pause-goal");
    assert_listed("gc.log -Xmn100m -XX:+UseParallelGC", "harms", "id", "");
    generate_log("-Xmx64m --alloc rate=50m --system-gc-every 3s --duration 10s");
    assert_listed("gc.log -Xmx100g -XX:+HeapDumpBeforeFullGC", "harms", "id",
                  "heap-exceeds-memory dump-at-full-gc");
}

static void refuses_what_it_cannot_audit(void **state)
{
    assert_tells("gclog flags", 2, "give a log");
    assert_tells("gclog flags --jdk 7 -Xmx1g", 2, "JDK 8 to 25");
    assert_tells("printf 'java -Xmx1g A\\njava -Xmx2g B\\n' | gclog flags -", 2, "more than one");
    assert_tells("yes -- -Xmx1g | head -2001 | gclog flags -", 1, "at most 2000");
    assert_tells("echo hello | gclog flags -", 1, "not a GC log");
}

static void survives_any_text(void **state)
{
    static const char *const pieces[] = {
        "-Xmx", "-XX:", "-Xlog:", "-Xloggc:", "-D",  "-Xss",     "java",    "-cp", "-jar", " ",
        " ",    "\n",   "\"",     "'",        "\\",  "=",        ":",       "+",   "*",    ",",
        "#",    "8-",   "1",      "g",        "[\"", "\xe2\x80", "UseG1GC", "/"};
    uint64_t random = 1;
    size_t reports = 0;
    for (int round = 0; round < 500; round++) {
        char text[512], *end = text, *json;
        for (int i = 0; i < 30; i++)
            end = stpcpy(end, pieces[random_between(&random, 0, COUNT_OF(pieces) - 1)]);
        gclog_audit *audit;
        assert_int_equal(gclog_audit_new(&audit, NULL), GCLOG_OK);
        if (gclog_audit_add_text(audit, "text", text, strlen(text), NULL) == GCLOG_OK) {
            gclog_audit_options options = {.jdk = 8 + round % 18};
            assert_int_equal(gclog_audit_report(&json, audit, &options, NULL), GCLOG_OK);
            free(json);
            reports++;
        }
        gclog_audit_free(audit);
    }
    assert_true(reports > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(judges_each_flag),
        scratch_test(says_what_to_use_instead),
        scratch_test(joins_the_old_logging_flags_into_one_line),
        scratch_test(finds_conflicts),
        scratch_test(reads_flags_as_people_keep_them),
        scratch_test(follows_an_argfile),
        scratch_test(reads_the_header_of_a_log),
        scratch_test(does_not_vouch_for_flags_that_a_log_hides),
        scratch_test(blames_a_flag_only_with_its_symptom),
        scratch_test(refuses_what_it_cannot_audit),
        scratch_test(survives_any_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
