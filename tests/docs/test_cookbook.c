/* Each query in the cookbook gives the answer that is printed under it. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

/* A copy of what stands between the next `open` and `close`; the cursor moves past it. */
static char *next_between(const char **cursor, const char *open, const char *close)
{
    const char *start = strstr(*cursor, open);
    assert_non_null(start);
    start += strlen(open);
    const char *end = strstr(start, close);
    assert_non_null(end);
    *cursor = end + strlen(close);
    return strndup(start, (size_t)(end - start));
}

static void every_query_gives_its_answer(void **state)
{
    char *page = read_file(SOURCE_DIR "/docs/cookbook.md", NULL);
    int queries = 0;
    for (const char *cursor = page; strstr(cursor, "```sql\n"); queries++) {
        char *query = next_between(&cursor, "```sql\n", "```");
        char *log = next_between(&cursor, "On `", "`");
        char *answer = next_between(&cursor, "```text\n", "```");
        write_text("query.sql", query);
        struct outcome outcome =
            shell("query=$(cat query.sql); (cd '%s' && gclog sql \"$query\" %s)", SOURCE_DIR, log);
        assert_int_equal(outcome.status, 0);
        assert_string_equal(outcome.out, answer);
        outcome_free(&outcome);
        free(query);
        free(log);
        free(answer);
    }
    assert_true(queries >= 12);
    free(page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(every_query_gives_its_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
