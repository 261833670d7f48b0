#include "support/support.h"

#include "base/common.h"
#include "input/lines/lines.h"
#include "parse/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STAMP "2026-03-01T08:15:02.123456789Z"
#define PAUSE "GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(64M) 3.250ms"
#define QUOTATION "08:15:02.123 INFO Monitor - saw [0.500s][info][gc] " PAUSE "\n"
#define OWN_LINE "08:15:02.124 INFO Orders - took 12 orders\n"

static const char unified[] =
    "Picked up JAVA_TOOL_OPTIONS: -Xlog:gc\n"
    "[0.003s][info][gc] Using G1\n"
    "[0.120s][info][gc,phases] GC(0)   Other: 0.2ms\n"
    "\n"
    "[0.120s][info][gc       ] " PAUSE "\n" QUOTATION "\tat c.e.Orders.run(\"caf\xc3\xa9\\\")\n";
static const char undecorated[] = "Using Serial\n"
                                  "Heap Max Capacity: 64M\n" PAUSE "\n"
                                  "Heap\n"
                                  " def new generation   total 9792K\n";
static const char legacy[] = "2026-03-01 08:15:02 GC log file created gc.log.1\n"
                             "2026-03-01T08:15:02.114+0000: 0.114: [GC pause (young), 0.007 secs]\n"
                             "   [Parallel Time: 6.9 ms, GC Workers: 2]\n"
                             "      [GC Worker Start (ms): Min: 114.0]\n"
                             " [Times: user=0.01 sys=0.00, real=0.01 secs] \n"
                             "- age   1:     557056 bytes,     557056 total\n";
static const char dated[] = "[2026-03-01T08:15:02.114-0500] Application time: 0.0351 seconds\n"
                            "[2026-03-01T08:15:02.114-0500] Entering safepoint region: RevokeBias\n"
                            "[2026-03-01T08:15:02.114-0500] Leaving safepoint region\n"
                            "[2026-03-01T08:15:02.114-0500] Application time: 0.0012 seconds\n";
static const char *const logs[] = {unified,     dated,  " " PAUSE "\n" PAUSE "\n" PAUSE "\n",
                                   undecorated, legacy, PAUSE "\n"};

struct feeding {
    const char *bytes;
    size_t length, block_length;
    int64_t offset;
    bool with_places; /* Each line is then preceded by its number and offset. */
    bool with_labels; /* Or by its label. */
    bool left_open;   /* As a pipe that has gone quiet. */
};

struct description {
    FILE *out;
    const struct feeding *feeding;
    struct lines *lines;
};

static void describe(void *context, const struct line *lines, size_t count)
{
    const struct description *description = context;
    FILE *out = description->out;
    for (const struct line *line = lines; line < lines + count; line++) {
        if (description->feeding->with_places)
            fprintf(out, "%lld@%lld ", (long long)line->number, (long long)line->offset);
        if (description->feeding->with_labels)
            fprintf(out, "<%s>", stage_label(lines_stage(description->lines), line->source));
        fprintf(out, "%s%s", line->after_nuls ? "<nuls>" : "", line->too_long ? "<long>" : "");
        fwrite(line->text, 1, line->length, out);
        char after = line->text[line->length];
        assert_true(after == '\0' || after == '\r' || after == '\n');
        fputs(after ? "\n" : "<cut>", out);
    }
}

static char *lines_of(struct feeding feeding)
{
    char *text;
    size_t size;
    struct description description = {open_memstream(&text, &size), &feeding};
    struct lines *lines = description.lines = lines_new(is_jvm_text, describe, &description);
    if (feeding.offset > 0) {
        lines_start_run_up(lines, feeding.offset);
        lines_arrive(lines, 1);
    }
    for (size_t at = (size_t)feeding.offset, length; at < feeding.length; at += length) {
        length = (size_t)min_i64((int64_t)feeding.block_length, (int64_t)(feeding.length - at));
        /* A block of its own lets the sanitizer see any use past its end or its life. */
        char *block = memcpy(malloc(length), feeding.bytes + at, length);
        lines_feed(lines, block, length);
        free(block);
    }
    if (!feeding.left_open)
        lines_finish(lines, false);
    assert_int_equal(lines_stage(lines)->status, GCLOG_OK);
    lines_free(lines);
    fclose(description.out);
    return text;
}

static void expect_feeding(struct feeding feeding, const char *expected)
{
    static const size_t block_lengths[] = {1, 2, 7, 100, 4096, 8 * MIB};
    for (size_t i = 0; i < COUNT_OF(block_lengths); i++) {
        feeding.block_length = block_lengths[i];
        if (feeding.length / feeding.block_length > 20000)
            continue;
        char *got = lines_of(feeding);
        assert_string_equal(got, expected);
        free(got);
    }
}

static void expect(const char *input, const char *expected)
{
    expect_feeding((struct feeding){input, strlen(input)}, expected);
}

/* Puts the formats around the lines in turn. They take the line, then its number. */
static char *wrapped(const char *log, const char *odd_format, const char *even_format)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int number = 1; *log; number++) {
        char *line = strndup(log, strcspn(log, "\n"));
        fprintf(out, number % 2 ? odd_format : even_format, line, number * number * 7);
        log += strlen(line) + 1;
        free(line);
    }
    fclose(out);
    return text;
}

static char *repeated(const char *text, size_t times)
{
    char *result = calloc(strlen(text) * times + 1, 1), *end = result;
    for (size_t i = 0; i < times; i++)
        end = stpcpy(end, text);
    return result;
}

static char *joined(char *first, const char *second)
{
    char *result;
    assert_true(asprintf(&result, "%s%s", first, second) >= 0);
    free(first);
    return result;
}

static void bare_logs_pass_unchanged(void **state)
{
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        expect(logs[i], logs[i]);
    expect("", "");
}

static void line_ends_and_marks_are_taken_off(void **state)
{
    static const char input[] = "\xef\xbb\xbf"
                                "one\r\ntwo\r\r\n\n\xef\xbb\xbfthree";
    expect_feeding((struct feeding){input, sizeof input - 1, .with_places = true},
                   "1@0 one\n2@8 two\n3@14 \n4@15 three<cut>");
}

static void a_lone_cr_ends_lines_if_it_ends_the_first(void **state)
{
    static const char input[] = "one\rtwo\r\nthree\nfour\r";
    expect_feeding((struct feeding){input, sizeof input - 1, .with_places = true},
                   "1@0 one\n2@4 two\n3@9 three\n4@15 four\n");
    expect("one\r\r\n10%\r20%\n", "one\n10%\r20%\n");
}

static void a_run_of_nuls_ends_a_line_and_marks_the_next(void **state)
{
    size_t run = 3 * MIB;
    char *input = calloc(run + 20, 1);
    memcpy(input, "one\ntw", sizeof "one\ntw");
    memcpy(input + 6 + run, "three\nfour\n", sizeof "three\nfour\n");
    expect_feeding((struct feeding){input, run + 20, .with_places = true},
                   "1@0 one\n2@4 tw<cut>2@3145734 <nuls>three\n3@3145740 four\n");
    free(input);
}

static void a_line_past_the_limit_is_flagged(void **state)
{
    char *longest = joined(repeated("x", MAX_LINE_BYTES), "\nnext\n");
    expect(longest, longest);
    char *input = joined(strdup("x"), longest), *expected = joined(strdup("<long>"), longest);
    expected[strlen("<long>") + MAX_LINE_BYTES] = '\0';
    expected = joined(expected, "<cut>next\n");
    expect(input, expected);
    free(longest);
    free(input);
    free(expected);
}

static void prefixes_are_taken_off_every_line(void **state)
{
    static const char *const formats[][2] = {
        {STAMP " stdout F %s\n", "2026-03-01T08:15:03Z stderr F %s\n"},
        {"[pod/orders-7d9f/app] " STAMP " %s\n", "[pod/orders-7d9f/app] " STAMP " %s\r\n"},
        {"\33[36morders-1  | \33[0m%s\n", "\33[36morders-1  |\33[0m %s\33[0m\n"},
        {"Feb 28 23:59:59 prod-7 java[998]: %s\n", "Feb  9 00:00:01 prod-7 java[998]: %s\n"},
        {"INFO   | jvm 1    | 2026/03/01 08:15:02 | %s\n",
         "INFO   | jvm 1    | 2026/03/01 08:15:03 | %s\n"},
        {"[%2$7d.25] java: %1$s\n", "[%2$d.5] java: %1$s\n"},
        {"gc.log:%2$d:%1$s\n", "gc.log:%2$d:%1$s\n"},
        {"08:15:02.123: %s\n", "08:15:12.456: %s\n"},
        {"%2$d\t%1$s\n", "%2$d\t%1$s\n"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (size_t j = 0; j < COUNT_OF(logs); j++) {
            char *input = wrapped(logs[j], formats[i][0], formats[i][1]);
            expect(input, logs[j]);
            free(input);
        }
    }
}

static void a_prefix_may_change_on_the_way(void **state)
{
    static const char *const formats[] = {
        "Feb 28 23:59:59 prod-7 java[998]: %s\n",
        "M\xc3\xa4r  1 00:00:01 prod-7 java[10412]: %s\n",
        "Apr  1 00:00:01 eu.prod-17.example java[7]: %s\n",
        "%s\n",
    };
    char *input = strdup(""), *expected = repeated(legacy, COUNT_OF(formats));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char *part = wrapped(legacy, formats[i], formats[i]);
        input = joined(input, part);
        free(part);
    }
    expect(input, expected);
    free(input);
    free(expected);
}

static void json_records_give_their_text(void **state)
{
    expect("{\"log\":\"[0.1s][info][gc] 2M-\\u003e1M\\n\",\"stream\":\"stdout\"}\n"
           "{\"log\":\"\\t\\\"caf\\u00e9\\\" \\ud83d\\ude00 \\ud83d \\\\n\\r\\n\",\"time\":\"x\"}\n"
           "{\"log\":\"[0.2s][info][gc] in \",\"stream\":\"stdout\"}\n"
           "{\"log\":\"two parts\\n\",\"stream\":\"stdout\"}\n"
           "{\"log\":\"[0.3s][info][gc] cut",
           "[0.1s][info][gc] 2M->1M\n"
           "\t\"caf\xc3\xa9\" \xf0\x9f\x98\x80 \xef\xbf\xbd \\n\n"
           "[0.2s][info][gc] in two parts\n"
           "[0.3s][info][gc] cut<cut>");
    char *input = wrapped(undecorated, "{\"_PID\": \"%2$d\", \"MESSAGE\": \"jvm 1 | %1$s\"}\n",
                          "{\"MESSAGE\": \"jvm 1 | %1$s\", \"_PID\": \"%2$d\"}\n");
    expect(input, undecorated);
    free(input);
}

static void parts_of_a_line_are_joined(void **state)
{
    static const char input[] = "1Z stdout P 0.1: [GC (Allocation Failure) \n"
                                "2Z stdout P 8K->\n"
                                "3Z stdout F 1K(9K), 0.1 secs]\n"
                                "4Z stdout F\n"
                                "5Z stdout P 0.2: [GC (\n";
    expect_feeding((struct feeding){input, sizeof input - 1, .with_places = true},
                   "3@60 0.1: [GC (Allocation Failure) 8K->1K(9K), 0.1 secs]\n"
                   "4@90 \n"
                   "5@102 0.2: [GC (<cut>");
}

static void quotations_stay_the_applications(void **state)
{
    char *before = joined(repeated(QUOTATION OWN_LINE, 20), unified);
    char *after = joined(strdup(unified), before);
    const char *const inputs[] = {before, after, OWN_LINE QUOTATION,
                                  PAUSE "\n" QUOTATION QUOTATION};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect(inputs[i], inputs[i]);
    for (size_t i = 0; i < 2; i++) {
        char *input = wrapped(inputs[i], "app-1 | %s\n", "app-1 | %s\n");
        expect(input, inputs[i]);
        free(input);
    }
    free(before);
    free(after);
}

static void a_first_line_that_lost_its_prefix_does_not_decide(void **state)
{
    char *rest = wrapped(undecorated, STAMP " %s\n", STAMP " %s\n");
    char *input = joined(strdup(PAUSE "\n"), rest);
    char *expected = joined(strdup(PAUSE "\n"), undecorated);
    expect(input, expected);
    free(rest);
    free(input);
    free(expected);
}

static void a_stream_resumes_at_a_lines_offset(void **state)
{
    static const char input[] = "app | skipped\napp | " PAUSE "\ndb-1 | one\ndb-1 | two\n";
    expect_feeding((struct feeding){input, sizeof input - 1, .offset = 14}, PAUSE "\none\ntwo\n");
}

static void a_quiet_pipe_holds_nothing_back(void **state)
{
    char *input = wrapped(unified, STAMP " %s\n", STAMP " %s\n");
    expect_feeding((struct feeding){input, strlen(input), .left_open = true}, unified);
    expect_feeding((struct feeding){unified, strlen(unified), .left_open = true}, unified);
    free(input);
}

static void each_channel_has_parts_of_its_own(void **state)
{
    expect("1Z stdout P 0.1: [GC (Allocation Failure) \n"
           "2Z stderr P at \n"
           "3Z stdout F 8K->1K(9K), 0.1 secs]\n"
           "4Z stderr F a.B\n",
           "0.1: [GC (Allocation Failure) 8K->1K(9K), 0.1 secs]\nat a.B\n");
    expect("{\"log\":\"[0.1s][gc] one\\n\",\"stream\":\"stdout\"}\n"
           "{\"log\":\"at \",\"stream\":\"stderr\"}\n"
           "{\"log\":\"[0.2s][gc] two\\n\",\"stream\":\"stdout\"}\n"
           "{\"log\":\"a.B\\n\",\"stream\":\"stderr\"}\n",
           "[0.1s][gc] one\n[0.2s][gc] two\nat a.B\n");
}

static void a_label_has_the_names_of_a_prefix(void **state)
{
    static const char *const prefixes[][2] = {
        {STAMP " stderr F ", ""},
        {"Tue 01-Mar-2026 10:00:00 CET WARN orders-1 | ", "orders-1"},
        {"sept. 01 08:15:02 PROD-7 daemon.info java[4411]: ", "PROD-7 java[4411]"},
        {"INFO   | jvm 2    | 2026/03/01 08:15:02 | ", "jvm 2"},
        {"3f4a9c 08:15:02 ", "3f4a9c"},
        {"10.0.0.13: ", "10.0.0.13"},
        {"logs/gc.log.3.gz:17:", "logs/gc.log"},
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        char input[256], expected[256];
        snprintf(input, sizeof input, "%s0.1: [GC (\n", prefixes[i][0]);
        snprintf(expected, sizeof expected, "<%s>0.1: [GC (\n", prefixes[i][1]);
        expect_feeding((struct feeding){input, strlen(input), .with_labels = true}, expected);
    }
}

static void a_prefix_may_be_padded_to_a_column(void **state)
{
    char *log = repeated(legacy, 4);
    char *input = wrapped(log, "1Z {pod=\"orders\"} %s\n", "1Z {pod=\"db\"}     %s\n");
    expect(input, log);
    free(input);
    free(log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bare_logs_pass_unchanged),
        cmocka_unit_test(line_ends_and_marks_are_taken_off),
        cmocka_unit_test(a_lone_cr_ends_lines_if_it_ends_the_first),
        cmocka_unit_test(a_run_of_nuls_ends_a_line_and_marks_the_next),
        cmocka_unit_test(a_line_past_the_limit_is_flagged),
        cmocka_unit_test(prefixes_are_taken_off_every_line),
        cmocka_unit_test(a_prefix_may_change_on_the_way),
        cmocka_unit_test(json_records_give_their_text),
        cmocka_unit_test(parts_of_a_line_are_joined),
        cmocka_unit_test(quotations_stay_the_applications),
        cmocka_unit_test(a_first_line_that_lost_its_prefix_does_not_decide),
        cmocka_unit_test(a_stream_resumes_at_a_lines_offset),
        cmocka_unit_test(a_quiet_pipe_holds_nothing_back),
        cmocka_unit_test(each_channel_has_parts_of_its_own),
        cmocka_unit_test(a_label_has_the_names_of_a_prefix),
        cmocka_unit_test(a_prefix_may_be_padded_to_a_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
