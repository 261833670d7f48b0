/* docs/database.md keeps up with the views. */
#include "support/queries.h"

static void assert_documented(const char *page, char *names)
{
    size_t count = 0;
    for (char *rest = names, *name; *(name = strsep(&rest, "\n")); count++) {
        char quoted[128], heading[128];
        snprintf(quoted, sizeof quoted, "`%s`", name);
        snprintf(heading, sizeof heading, "## %s\n", name);
        if (!strstr(page, quoted) && !strstr(page, heading))
            fail_msg("docs/database.md does not name %s", name);
    }
    assert_true(count > 0);
    free(names);
}

static void every_view_column_and_code_is_named(void **state)
{
    const char *log = FIXTURE("jdk25-epsilon-leak.log.xz");
    char *page = read_file(SOURCE_DIR "/docs/database.md", NULL);
    assert_documented(page, answer_on(log, GCLOG_VIEWS_QUERY));
    assert_documented(page, answer_on(log, "SELECT DISTINCT c.name FROM (" GCLOG_VIEWS_QUERY
                                           ") v, pragma_table_info(v.name) c"));
    for (gclog_notice_kind kind = 0; gclog_notice_kind_name(kind); kind++)
        assert_contains(page, gclog_notice_kind_name(kind));
    for (gclog_measure measure = 0; gclog_measure_name(measure); measure++)
        assert_contains(page, gclog_measure_name(measure));
    free(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_view_column_and_code_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
