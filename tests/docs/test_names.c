/* A file's name, and a struct's or an enum's tag, has one meaning in the whole source. */
#include "support/support.h"

static void assert_nothing_twice(const char *listing)
{
    struct outcome all = shell("cd '%s' && %s | wc -l", SOURCE_DIR, listing);
    struct outcome twice = shell("cd '%s' && %s | sort | uniq -d", SOURCE_DIR, listing);
    assert_string_not_equal(all.out, "0\n");
    assert_string_equal(twice.out, "");
    outcome_free(&all);
    outcome_free(&twice);
}

static void no_file_name_stands_twice(void **state)
{
    assert_nothing_twice("find libgclog tools tests -name '*.[ch]' -printf '%f\\n'");
}

static void no_tag_is_defined_twice(void **state)
{
    assert_nothing_twice(
        "grep -rhoP --include='*.[ch]' '\\b(struct|enum) \\K\\w+(?= \\{)' libgclog tools");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(no_file_name_stands_twice),
        scratch_test(no_tag_is_defined_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
