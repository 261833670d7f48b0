/* gclog classes, and the suspects in gclog oom. */
#include "support/support.h"

#include <string.h>

#define IN_FIXTURES "cd '" FIXTURE("classes") "' && "

static void saved_files_are_ordered_by_their_numbers_or_as_given(void **state)
{
    assert_tells(IN_FIXTURES "gclog classes jcmd-10.txt jcmd-8.txt jcmd-9.txt", 0,
                 "3, saved, ordered by the numbers in the names");
    assert_tells(IN_FIXTURES "gclog classes --format csv jcmd-10.txt jcmd-8.txt jcmd-9.txt", 0,
                 "\n,Leak$Order,true,16896000,,9216000,26112000,96000,272000\n");
    assert_tells(IN_FIXTURES "gclog classes jmap-start.txt jmap-end.txt", 0,
                 "Leak$Order grows fastest");
    assert_tells(IN_FIXTURES "gclog classes jmap-start.txt jmap-end.txt", 0, "in the order given");
    assert_tells(IN_FIXTURES "gclog classes jcmd-8.txt", 0, "One histogram cannot show growth");
}

static void files_that_a_shell_has_sorted_go_by_their_times(void **state)
{
    write_text("morning.txt", " num #instances #bytes class name\n"
                              " 1: 90 9000 Cache\n 2: 10 1000 Leak\n 3: 1 16 Main\n");
    write_text("evening.txt", " num #instances #bytes class name\n"
                              " 1: 70 7000 Leak\n 2: 50 5000 Cache\n 3: 1 16 Main\n");
    assert_tells("touch -d 08:00 morning.txt; touch -d 20:00 evening.txt; gclog classes *.txt", 0,
                 "Leak grows fastest: by");
    assert_tells("gclog classes *.txt", 0, "ordered by the times of the files");

    assert_tells("touch -r morning.txt evening.txt; COLUMNS=200 gclog classes *.txt | tr '\\n' ' '",
                 0,
                 "The order of these files is unknown. If evening.txt is the oldest, Cache grows "
                 "fastest, by 3.91 KiB. In the reverse order, Leak grows fastest, by 5.86 KiB.");

    /* An order that someone chose stands. */
    assert_tells("touch -d 07:00 evening.txt; gclog classes morning.txt evening.txt", 0,
                 "Leak grows fastest: by");
    assert_tells("gclog classes morning.txt evening.txt", 0, "suggest another order");
}

static void files_of_two_processes_get_a_caution(void **state)
{
    write_text("a.txt", "4411:\n num #instances #bytes class name\n 1: 1 16 A\n");
    write_text("b.txt", "5522:\n num #instances #bytes class name\n 1: 2 32 A\n");
    assert_tells("gclog classes a.txt b.txt", 0, "more than one process");
}

static void oom_names_the_suspects_or_the_way_to_them(void **state)
{
    assert_tells(IN_FIXTURES "gclog oom jdk17-g1.log.xz", 0, "Leak$Order grows fastest");
    assert_tells(IN_FIXTURES "gclog oom ../jdk17-g1-leak.log", 0, "gc+classhisto*=trace");
    assert_tells(IN_FIXTURES "gclog oom ../jdk17-g1-leak.log jcmd-*.txt", 0,
                 "Leak$Order grows fastest");
}

static void a_class_name_stays_text(void **state)
{
    write_text("a.txt", " num #instances #bytes class name\n 1: 1 16 =cmd\x1b[2J\xff\n");
    assert_tells("gclog classes a.txt", 0, "=cmd\\x1b[2J?");
    assert_tells("gclog classes --format csv a.txt", 0, "'=cmd");
}

static void mistakes_are_explained(void **state)
{
    assert_tells(IN_FIXTURES "gclog report jcmd-8.txt", 1, "jcmd-8.txt is a class histogram");
    assert_tells(IN_FIXTURES "gclog classes --top 0 jcmd-8.txt", 2, "--top must be from 1 to 200");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(saved_files_are_ordered_by_their_numbers_or_as_given),
        scratch_test(files_that_a_shell_has_sorted_go_by_their_times),
        scratch_test(files_of_two_processes_get_a_caution),
        scratch_test(oom_names_the_suspects_or_the_way_to_them),
        scratch_test(a_class_name_stays_text),
        scratch_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
