/* A run is a suite and a limit a case. One that the log cannot settle is an error, not a skip. */
#include "report/junit.h"

#include "escape.h"
#include "render/values.h"

static void put_counts(FILE *out, json_t *checks, size_t first, size_t end)
{
    size_t failures = 0, errors = 0;
    for (size_t i = first; i < end; i++) {
        failures += text_at_is(json_array_get(checks, i), "result", "fail");
        errors += text_at_is(json_array_get(checks, i), "result", "unknown");
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", end - first, failures,
            errors);
}

static void put_text_at(FILE *out, json_t *check, const char *key)
{
    const char *text = text_at(check, key);
    put_xml_text(out, text ? text : "");
}

static void put_run_name(FILE *out, json_t *check)
{
    put_text_at(out, check, value_at(check, "source") ? "source" : "name");
    fprintf(out, ", run %.0f", number_at(check, "run"));
}

static void put_case(FILE *out, json_t *check)
{
    const char *element = text_at_is(check, "result", "fail")      ? "failure"
                          : text_at_is(check, "result", "unknown") ? "error"
                                                                   : "system-out";
    fputs("    <testcase classname=\"", out);
    put_run_name(out, check);
    fputs("\" name=\"--", out);
    put_text_at(out, check, "check");
    fprintf(out, "\">\n      <%s", element);
    /* Some servers show only the message, and some only the content. */
    if (!text_at_is(check, "result", "pass")) {
        fprintf(out, " type=\"%s\" message=\"", text_at(check, "result"));
        put_text_at(out, check, "detail");
        fputc('"', out);
    }
    fputc('>', out);
    put_text_at(out, check, "detail");
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

void write_junit(const struct screen *screen, json_t *judgement)
{
    FILE *out = screen->out;
    json_t *checks = value_at(judgement, "checks");
    size_t count = json_array_size(checks);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gclog check\"", out);
    put_counts(out, checks, 0, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double run = number_at(json_array_get(checks, first), "run");
        while (end < count && number_at(json_array_get(checks, end), "run") == run)
            end++;
        fputs("  <testsuite name=\"", out);
        put_run_name(out, json_array_get(checks, first));
        fputc('"', out);
        put_counts(out, checks, first, end);
        for (size_t i = first; i < end; i++)
            put_case(out, json_array_get(checks, i));
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}
