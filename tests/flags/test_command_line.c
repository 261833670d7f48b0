/* The reader of flags, and the table of what each JDK does with them. */
#include "jvm/flags/flag_table.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

static void takes_a_flag_apart(void **state)
{
    struct jvm_flag flag = flag_read("-XX:MaxGCPauseMillis=50");
    assert_int_equal(flag.form, FLAG_ASSIGNED);
    assert_string_equal(flag.name, "MaxGCPauseMillis");
    assert_string_equal(flag.value, "50");
    flag = flag_read("-Xmn2g");
    assert_true(flag_sets(&flag, "NewSize") && flag_sets(&flag, "MaxNewSize"));
    flag = flag_read("-XX:StartFlightRecording:duration=1s");
    assert_string_equal(flag.name, "StartFlightRecording");
    assert_int_equal(flag_read("-XX:-UseG1GC").form, FLAG_TURNED_OFF);
    assert_int_equal(flag_read("-XX:").form, FLAG_NAME_ONLY);
    assert_int_equal(flag_read("-Xss1m").form, FLAG_OTHER);
}

static void reads_numbers_as_the_jvm_does(void **state)
{
    static const struct {
        const char *line;
        int64_t bytes;
    } cases[] = {
        {"-Xmx2G", 2 * GIB},
        {"-Xmx1g  -XX:MaxHeapSize=512m", 512 * MIB},
        {"-XX:MaxHeapSize=0x100000", MIB},
        {"-XX:SoftMaxHeapSize=1g", GCLOG_UNKNOWN},
        {"-Xmx1.5g", GCLOG_UNKNOWN},
        {"-Xmx512mb", GCLOG_UNKNOWN},
        {"-Xmx", GCLOG_UNKNOWN},
        {"-Xmx99999999999t", GCLOG_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(command_line_number(command_line_of(cases[i].line), "MaxHeapSize"),
                         cases[i].bytes);
}

static gclog_collector collector_of(const char *line)
{
    return command_line_collector(command_line_of(line));
}

static void finds_the_collector(void **state)
{
    assert_int_equal(collector_of("-XX:+UseParNewGC -XX:+UseConcMarkSweepGC"), GCLOG_CMS);
    assert_int_equal(collector_of("-XX:+UseParNewGC"), GCLOG_SERIAL);
    assert_int_equal(collector_of("-XX:+UseG1GC -XX:-UseG1GC -XX:+UseSerialGC"), GCLOG_SERIAL);
    assert_int_equal(collector_of(NULL), GCLOG_COLLECTOR_UNKNOWN);
}

static void knows_the_life_of_a_flag(void **state)
{
    /* From JDK 7 to 26: ok, deprecated, ignored, refused or unknown. */
    static const char *const lives[][2] = {
        {"UseConcMarkSweepGC", "?odddddirrrrrrrrrrr?"},
        {"MaxPermSize", "?iiiiiiiiirrrrrrrrr?"},
        {"UseBiasedLocking", "?ooooooodddirrrrrrr?"},
        {"ZGenerational", "?rrrrrrrrrrrrroodii?"},
        {"PrintGCDetails", "?oddddddddddddddddd?"},
        {"UseG1", "?rrrrrrrrrrrrrrrrrr?"},
        {"tag:gc", "?rrrrrrrrrrrrrrrrrr?"},
    };
    for (size_t i = 0; i < COUNT_OF(lives); i++) {
        char life[32] = "";
        for (int jdk = 7; jdk <= 26; jdk++)
            life[jdk - 7] = "odir?"[flag_facts_named(lives[i][0], jdk).status];
        assert_string_equal(life, lives[i][1]);
    }
    assert_int_equal(flag_facts_named("UseZGC", 14).lock, LOCK_EXPERIMENTAL);
    assert_int_equal(flag_facts_named("UseZGC", 15).lock, LOCK_NONE);
    assert_true(flag_facts_named("MaxTenuringThreshold", 8).most == 15);
    assert_true(isinf(flag_facts_named("MaxHeapSize", 21).most));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_a_flag_apart),
        cmocka_unit_test(reads_numbers_as_the_jvm_does),
        cmocka_unit_test(finds_the_collector),
        cmocka_unit_test(knows_the_life_of_a_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
