/* The README's commands run, and print what it shows. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

/* Ends the text after the block that starts with `opening`, and returns the block's lines. */
static char *block_in(char *text, const char *opening)
{
    char *start = strstr(text, opening);
    assert_non_null(start);
    start = strchr(start, '\n') + 1;
    char *end = strstr(start, "```");
    assert_non_null(end);
    *end = '\0';
    return start;
}

static void the_incident_runs_and_gives_the_report_shown(void **state)
{
    char *readme = read_file(SOURCE_DIR "/README.md", NULL);
    struct outcome outcome = shell("set -e\n%s", block_in(readme, "```sh\ngclog "));
    if (outcome.status != 0)
        fail_msg("exit %d: %s", outcome.status, outcome.err);
    assert_string_equal(outcome.err, "");
    assert_contains(outcome.out, "Under the same flags, the replay matches the log.");
    outcome_free(&outcome);

    char *shown = block_in(readme, "```console\n$ ");
    outcome = shell("%s", strsep(&shown, "\n") + strlen("$ "));
    for (const char *line; *(line = strsep(&shown, "\n"));)
        if (strcmp(line, "...") != 0)
            assert_contains(outcome.out, line);
    outcome_free(&outcome);
    free(readme);
}

static void every_page_is_listed_and_every_link_leads_somewhere(void **state)
{
    struct outcome outcome =
        shell("cd '%s'; for page in docs/*.md; do grep -q \"($page\" README.md || echo $page; done;"
              "for page in README.md docs/*.md; do"
              " for link in $(grep -o '](\\([^):#]*\\)[)#]' $page | sed 's/^..//; s/.$//'); do"
              " [ -e $(dirname $page)/$link ] || echo $page $link; done; done",
              SOURCE_DIR);
    assert_string_equal(outcome.out, "");
    assert_string_equal(outcome.err, "");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_incident_runs_and_gives_the_report_shown),
        scratch_test(every_page_is_listed_and_every_link_leads_somewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
