/* The manual's links lead somewhere, and the script that checks its examples can tell a wrong one.
 */
#include "support/support.h"

#include "analyze/findings/finding_rule.h"

#include <stdlib.h>
#include <string.h>

#define EXAMPLES "GCLOG=" GCLOG_BINARY " " SOURCE_DIR "/tests/docs/examples"

static void assert_silent_in_source(const char *command)
{
    struct outcome outcome = shell("(cd '%s'; %s)", SOURCE_DIR, command);
    assert_string_equal(outcome.out, "");
    assert_string_equal(outcome.err, "");
    outcome_free(&outcome);
}

static void the_readme_lists_every_page(void **state)
{
    assert_silent_in_source(
        "for page in docs/*.md; do grep -q \"($page)\" README.md || echo $page; done");
}

static void every_link_leads_to_a_file_and_a_heading(void **state)
{
    assert_silent_in_source(
        "for page in *.md docs/*.md fixtures/README.md; do"
        "  grep -o '](\\([^): ]*\\))' $page | sed 's/^..//; s/.$//; s/^#/'${page##*/}'#/' |"
        "  while IFS='#' read -r file anchor; do"
        "    file=$(dirname $page)/$file;"
        "    [ -e $file ] && { [ -z \"$anchor\" ] || sed -n 's/^##* //p' $file |"
        "      tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\\n-' | grep -qx -- $anchor; } ||"
        "    echo $page: $file $anchor;"
        "  done;"
        "done");
}

static void every_page_that_the_source_names_exists(void **state)
{
    assert_silent_in_source(
        "for page in $(grep -rIohE 'docs/[a-z0-9-]+[.]md' libgclog tools tests);"
        " do [ -e $page ] || echo $page; done");
}

static void every_finding_is_described(void **state)
{
    const struct finding_rule *tables[] = {
        memory_findings, allocation_findings, collector_findings, trigger_findings,
        sizing_findings, latency_findings,    logging_findings};
    char *page = read_file(SOURCE_DIR "/docs/findings.md", NULL);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct finding_rule *rule = tables[i]; rule->id; rule++)
            assert_contains(page, rule->id);
    free(page);
}

static void an_example_must_succeed_and_show_what_it_prints(void **state)
{
    write_text("right.md", "```console\n$ seq \\\n  5\n1\n...\n4\n5\n$ echo \"a\nb\"\na\nb\n```\n");
    assert_command(EXAMPLES " right.md", 0, "", "");
    write_text("short.md", "```console\n$ seq 3\n1\n2\n```\n");
    assert_command(EXAMPLES " short.md", 1, "\n+3\n", "--update");
    write_text("absent.md", "```console\n$ seq 3\n...\nfour\n...\n```\n");
    assert_command(EXAMPLES " --update absent.md", 1, "", "no line like: four");
    write_text("failing.md", "```console\n$ false\n```\n");
    assert_command(EXAMPLES " failing.md", 1, "", "This command failed");
}

static void an_update_keeps_the_same_excerpt(void **state)
{
    write_text("page.md", "```console\n$ printf '%s\\n' head 'took 25 ms' new 'ends at 9' tail\n"
                          "...\ntook 7 ms\nends at 8\n...\n```\n");
    assert_command(EXAMPLES " --update page.md && cat page.md", 0,
                   "tail\n...\ntook 25 ms\nnew\nends at 9\n...\n```\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_readme_lists_every_page),
        scratch_test(every_link_leads_to_a_file_and_a_heading),
        scratch_test(every_page_that_the_source_names_exists),
        scratch_test(every_finding_is_described),
        scratch_test(an_example_must_succeed_and_show_what_it_prints),
        scratch_test(an_update_keeps_the_same_excerpt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
