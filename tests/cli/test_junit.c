/* `check --format junit`, read back by an XML parser. */
#include "support/processes.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void list_element(void *context, const char *name, const char **attributes)
{
    fputs(name, context);
    for (; *attributes; attributes += 2)
        fprintf(context, " %s=%s", attributes[0], attributes[1]);
    fputc('\n', context);
}

/* The elements that the command writes, one a line with its attributes. The caller frees them. */
static char *elements_of(const char *command, int status)
{
    struct outcome outcome = shell("%s", command);
    assert_int_equal(outcome.status, status);
    char *listed;
    size_t length;
    FILE *out = open_memstream(&listed, &length);
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, out);
    XML_SetStartElementHandler(parser, list_element);
    if (XML_Parse(parser, outcome.out, (int)strlen(outcome.out), true) != XML_STATUS_OK)
        fail_msg("%s in:\n%s", XML_ErrorString(XML_GetErrorCode(parser)), outcome.out);
    XML_ParserFree(parser);
    fclose(out);
    outcome_free(&outcome);
    return listed;
}

static void each_run_is_a_suite_and_each_limit_a_case(void **state)
{
    char *listed = elements_of("cp '" LEAK_LOG "' a.log; xz -dc '" STEADY_LOG "' >b.log\n"
                               "gclog check --format junit --max-pause 180ms a.log b.log",
                               1);
    assert_contains(listed, "testsuites name=gclog check tests=3 failures=2 errors=0\n");
    assert_contains(listed, " tests=2 failures=2 errors=0\ntestcase classname=a.log, run ");
    assert_contains(listed, " name=--max-pause 180ms\nfailure type=fail message=189 ms");
    assert_contains(listed, " tests=1 failures=0 errors=0\ntestcase classname=b.log, run ");
    free(listed);
}

static void a_limit_that_the_log_cannot_settle_is_an_error(void **state)
{
    write_text("gc.log",
               "[9.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n");
    char *listed = elements_of("gclog check --format junit --no-leak gc.log", 1);
    assert_contains(listed, "failures=0 errors=1\n");
    assert_contains(listed, "name=--no-leak\nerror type=unknown message=");
    free(listed);
}

static void any_name_stays_text(void **state)
{
    char *listed = elements_of(
        "name=$(printf '<a b=\"&c;\\047]]>\\001\\n\\033\\357\\277\\276\\303\\251')\n"
        "xz -dc '" STEADY_LOG "' >\"$name\"; gclog check --format junit --no-oom \"$name\"",
        0);
    assert_contains(listed, "testsuite name=<a b=\"&c;']]>\\x01\\x0a\\x1b\\xef\\xbf\\xbeé, ");
    free(listed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_run_is_a_suite_and_each_limit_a_case),
        scratch_test(a_limit_that_the_log_cannot_settle_is_an_error),
        scratch_test(any_name_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
