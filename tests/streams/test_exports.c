/* What clusters and log stores hand out gives the result of the clean logs, with their labels. */
#include "forms.h"

#define BOTH(before, after) before FIRST_POD after "\n" before SECOND_POD after "\n"
#define PODS BOTH("", "")

static const struct form prefixes[] = {
    {.line = "[pod/^P/app] " STAMP " ^L\n", .labels = BOTH("pod/", "/app")},
    {"Attaching to db, log\n", "\33[36m^P  | \33[0m^L\ndb-1 | LOG: checkpoint, \"x\"\n",
     .labels = PODS},
    {"+ orders\n", "prod ^P app ^L\n", .labels = BOTH("prod ", " app")},
    {"-- Logs begin --\n",
     "M\xc3\xa4r 01 08:15:02 ^P java[77]: ^L\nM\xc3\xa4r 01 08:15:02 h kernel: x\n",
     .labels = BOTH("", " java[77]")},
    {.line = "2026-03-01T08:15:02Z {pod=\"^P\", stream=\"stdout\"} ^L\n", .labels = PODS},
    {.line = "time=" STAMP " level=info msg=\"^J\" pod=^P\n", .labels = PODS},
    {.line = "EVENTS\t^N\t^P\t^L\t^N\n", .labels = BOTH("EVENTS ", "")},
    {.line = "^P/gc.log.2:^N:^L\n", .labels = BOTH("", "/gc.log")},
};

static const struct form json[] = {
    /* Fluent Bit, journalctl and Splunk, a record a line. */
    {.line = "{\"log\":\"^J\\n\",\"kubernetes\":{\"pod_name\":\"^P\",\"host\":\"n1\"}}\n",
     .labels = PODS},
    {.line = "{ \"MESSAGE\" : \"^J\", \"_HOSTNAME\" : \"^P\", \"_PID\" : \"7\" }\n",
     .labels = BOTH("", " 7")},
    {.line = "{\"result\":{\"_raw\":\"^J\",\"host\":\"^P\",\"source\":\"stdout\"}}\n",
     .labels = PODS},
    /* Google Cloud Logging. */
    {"[\n",
     "  {\n    \"resource\": {\"labels\": {\"pod_name\": \"^P\"}},\n    \"textPayload\": \"^J\"\n  "
     "}",
     ",\n", "\n]\n", PODS},
    /* CloudWatch: events, a query's results, and a shipper's record within an event. */
    {"{\n \"events\": [\n", "{\"logStreamName\": \"^P\", \"timestamp\": ^N, \"message\": \"^J\"}",
     ",\n", "]\n}\n", PODS},
    {"{\"results\":[",
     "[{\"field\":\"@message\",\"value\":\"^J\"},{\"field\":\"@logStream\",\"value\":\"^P\"}]", ",",
     "]}", PODS},
    {"[", "{\"@message\":\"{\\\"log\\\":\\\"^K\\\",\\\"pod\\\":\\\"^P\\\"}\"}", ",", "]", PODS},
    /* Loki, Elasticsearch and Datadog. */
    {"{\"data\":{\"result\":[", "{\"stream\":{\"pod\":\"^P\"},\"values\":[[\"^N\",\"^J\"]]}", ",",
     "]}}", PODS},
    {"{\"hits\":{\"hits\":[",
     "{\"fields\":{\"message\":[\"^J\"],\"host.name\":[\"^P\"]},\"sort\":[^N]}", ",", "]}}", PODS},
    {"{\"data\": [",
     "{\"attributes\": {\"message\": \"^J\", \"tags\": [\"env:a\", \"pod_name:^P\"]}}", ", ",
     "]}\n", PODS},
};

static const struct form tables[] = {
    {"time,pod,message\r\n", STAMP ",^P,\"^C\"\r\n", .labels = PODS},
    {"\"_raw\",\"_time\",\"host\"\n", "\"^C\",\"" STAMP "\",\"^P\"\n", .labels = PODS},
    {"Date,Host,Content\n", STAMP ",\"\"\"^P\"\"\",\"^C\"\n", .labels = PODS},
    {"sep=;\nOrders, March\n\nZeit;Host;Zeile\n", STAMP ";^P;\"^C\"\n", .labels = PODS},
    {"time\tline\tkubernetes.pod.name\n", "^N\t\"^C\"\t^P\n", .labels = PODS},
    {"Values,,\ntime, pod, message\n", "^N, ^P, \"^C\"\n", .labels = PODS},
    /* Written by hand, without quotation marks; and without headings. */
    {"time,pod,message,level\n", "^N,^P,^L,info\n", .labels = PODS},
    {.line = STAMP ",^P,\"^C\"\n", .labels = PODS},
};

static void assert_forms(const struct form *forms, size_t count)
{
    struct pod_log pairs[][2] = {
        {pod_log_of(FIRST_POD, FIXTURE("jdk17-g1-leak.log"), 0, 300),
         pod_log_of(SECOND_POD, FIXTURE("jdk17-g1-leak.log"), 900, 300)},
        {pod_log_of(FIRST_POD, FIXTURE("jdk8/g1.log.xz"), 0, 300),
         pod_log_of(SECOND_POD, FIXTURE("jdk8/cms.log.xz"), 0, 300)},
        {pod_log_of(FIRST_POD, FIXTURE("openj9/gencon.log"), 0, 300),
         pod_log_of(SECOND_POD, FIXTURE("native-image/numbered.log"), 0, 300)},
    };
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) {
        /* The first pair would be one run if it were not for the labels. */
        char *expected = clean_gist(pairs[pair], 2);
        for (size_t i = 0; i < count; i++) {
            for (enum arrangement how = IN_TURN; how <= NEWEST_ON_TOP; how++) {
                char *text = dressed(&forms[i], pairs[pair], 2, how);
                write_text("export", text);
                free(text);
                assert_gist("export", expected, forms[i].line);
            }
            assert_answer("export", LABELS_QUERY, forms[i].labels);
        }
        free(expected);
        pod_log_free(&pairs[pair][0]);
        pod_log_free(&pairs[pair][1]);
    }
}

static void prefixes_name_their_sources(void **state)
{
    assert_forms(prefixes, COUNT_OF(prefixes));
}

static void json_of_any_layout(void **state)
{
    assert_forms(json, COUNT_OF(json));
}

static void tables_of_any_layout(void **state)
{
    assert_forms(tables, COUNT_OF(tables));
}

static void assert_one_log(const struct form *form, const char *fixture, size_t lines)
{
    struct pod_log log = pod_log_of("", fixture, 0, lines);
    char *expected = clean_gist(&log, 1), *text = dressed(form, &log, 1, IN_TURN);
    write_text("export", text);
    assert_gist("export", expected, form->line);
    free(expected);
    free(text);
    pod_log_free(&log);
}

static void one_column_or_a_plain_list(void **state)
{
    assert_one_log(&(struct form){"message\n", "\"^C\"\n"}, FIXTURE("jdk8/g1.log.xz"), 300);
    assert_one_log(&(struct form){"[", "\"^J\"", ",", "]"}, FIXTURE("jdk17-g1-leak.log"), 300);
    assert_rows("[1.0s][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n"
                "[2.0s][gc] GC(1) Pause Young (Allocation Failure) 9M->1M(30M) 2.000ms\n"
                "\"[3.0s][gc] GC(2) Pause Young (Allocation Failure) 9M->1M(30M) 3,000ms\"\n",
                "SELECT sum(duration_ms) = 6 FROM pauses", "1\n");
}

static void one_line_of_json_may_be_of_any_length(void **state)
{
    char padding[1500], line[2000];
    snprintf(padding, sizeof padding, "%0*d", (int)sizeof padding - 1, 0);
    snprintf(line, sizeof line, "{\"id\":\"%s\",\"at\":^N,\"line\":\"^J\"}", padding);
    assert_one_log(&(struct form){"[", line, ",", "]"}, FIXTURE("jdk17-g1-leak.log"), 2500);
}

#define YOUNG(n)                                                                                   \
#n ".000: [GC (Allocation Failure) " #n ".000: [DefNew\\n: 9K->1K(9K), 0.001 secs] 9K->" #n    \
       "K(30K), 0.00" #n " secs]"
#define RECORD(n) "{\"message\":\"" YOUNG(n) "\"}\n"

static void the_lines_of_one_record_keep_their_order(void **state)
{
    assert_rows(RECORD(4) RECORD(3) RECORD(2) RECORD(1),
                "SELECT heap_after_bytes / 1024, duration_ms FROM pauses",
                "1|1.0\n2|2.0\n3|3.0\n4|4.0\n");
}

static void spaces_that_do_not_break_are_spaces(void **state)
{
    assert_rows("[1.0s][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\n"
                "[2.0s][gc]\xc2\xa0GC(1)\xc2\xa0Pause Young (System.gc())\xc2\xa0"
                "9M->2M(30M) 2.000ms\n",
                "SELECT cause, heap_after_bytes >> 20 FROM pauses",
                "Allocation Failure|1\nSystem.gc()|2\n");
}

static void json_of_an_application_is_no_export(void **state)
{
    assert_one_log(&(struct form){"[\n  {\"message\": \"up\"},\nname,message\n",
                                  "^L\n{\"log\":[{\"a\":1}]}\n"},
                   FIXTURE("jdk17-g1-leak.log"), 300);
}

#define PAUSE(n)                                                                                   \
    "[" #n ".0s][gc] GC(" #n ") Pause Young (Allocation Failure) 9M->1M(30M) 1.00" #n "ms"

static void assert_refused(const char *text, const char *cause)
{
    write_text("export", text);
    assert_tells("gclog report export", 1, cause);
}

static void what_would_be_half_read_is_refused(void **state)
{
    assert_refused("[\n{\"line\": \"" PAUSE(1) "\"},\n{\"line\": \"" PAUSE(2) "\"},\n{\"li",
                   "export:4: the JSON is cut short");
    assert_refused(
        "[\n{\"line\": \"" PAUSE(1) "\"},\n{\"line\": oops},\n{\"line\": \"" PAUSE(2) "\"}]\n",
        "export:3: the JSON is damaged here");
    assert_refused("[{\"lines\":[{\"line\":\"" PAUSE(1) "\"}],\"pod\":\"a\"},"
                                                        "{\"lines\":[{\"line\":\"" PAUSE(
                                                            2) "\"}],\"pod\":\"b\"}]\n",
                   "each only after its lines");
    assert_refused("time,message\n1," PAUSE(1) "\n2,\"" PAUSE(2) "\n3," PAUSE(3) "\n",
                   "a quotation mark in it does not close");
    assert_refused("textPayload: '" PAUSE(1) "'\n", "give gcloud --format=json");
    assert_refused(PAUSE(4) "\n[4.0s][gc,cpu] GC(4) User=0.01s Sys=0.00s Real=0.01s\n" PAUSE(
                       3) "\n" PAUSE(2) "\n" PAUSE(1) "\n",
                   "but lines with the same time do not");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(prefixes_name_their_sources),
        scratch_test(json_of_any_layout),
        scratch_test(tables_of_any_layout),
        scratch_test(one_column_or_a_plain_list),
        scratch_test(one_line_of_json_may_be_of_any_length),
        scratch_test(the_lines_of_one_record_keep_their_order),
        scratch_test(spaces_that_do_not_break_are_spaces),
        scratch_test(json_of_an_application_is_no_export),
        scratch_test(what_would_be_half_read_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
