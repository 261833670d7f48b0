/* The rule tables, through the real dispatcher. */
#include "support/queries.h"

#include "parse/stream_parser.h"
#include "parse/unified/matcher.h"
#include "parse/unified/unified.h"

static bool discard(void *context, const gclog_event *event)
{
    return true;
}

/* Each sample comes after those before it in its table: a histogram's row needs its heading. */
static const struct rule *rule_for_sample(struct stream_parser *parser, const struct rule *rules,
                                          size_t index)
{
    stream_parser_start(parser, NULL);
    for (size_t i = 0; i <= index; i++) {
        char line[512];
        int length = snprintf(line, sizeof line, "[0.100s][info][gc,init] %s\n", rules[i].sample);
        stream_parser_feed(parser,
                           &(struct line){line, (size_t)length - 1, .number = (int64_t)i + 1}, 1);
    }
    assert_int_equal(parser->status, GCLOG_OK);
    size_t reader = 0;
    while (log_readers[reader]->format != GCLOG_FORMAT_UNIFIED)
        reader++;
    return ((const struct unified *)parser->reader_states[reader])->rule;
}

/* A rule that an earlier one shadows fails here too. */
static void each_rule_takes_its_sample(void **state)
{
    struct stream_parser parser = {.name = "samples"};
    assert_true(stream_parser_open(&parser, &(gclog_sink){.event = discard}));
    for (const struct rule_table *const *table = rule_tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count; i++) {
            const struct rule *rule = &(*table)->rules[i];
            const struct rule *taker = rule_for_sample(&parser, (*table)->rules, i);
            if (taker != rule)
                fail_msg("\"%s\" went to %s", rule->sample, taker ? taker->sample : "no rule");
        }
    }
    stream_parser_close(&parser);
}

/* Remembering matches by shape rests on this. */
static void no_pattern_names_a_digit(void **state)
{
    for (const struct rule_table *const *table = rule_tables; *table; table++)
        for (size_t i = 0; i < (*table)->count; i++)
            if ((*table)->rules[i].pattern)
                assert_null(strpbrk((*table)->rules[i].pattern, "0123456789"));
}

static void compare_matchers(struct matcher *quick, struct matcher *plain, const char *text)
{
    const char *id = strstr(text, "GC(");
    text = id ? strchr(id, ' ') : strrchr(text, ']');
    if (!text)
        return;
    text += strspn(text, "] ");
    struct rule_search first = {{text, strlen(text)}, .excluded = id ? WITHOUT_ID : WITH_ID};
    struct rule_search second = first;
    struct match remembered, searched;
    bool found = matcher_next(quick, &first, &remembered);
    assert_int_equal(found, matcher_search(plain, &second, &searched));
    if (!found)
        return;
    assert_ptr_equal(remembered.rule, searched.rule);
    for (enum rule_field field = 0; field < FIELDS; field++) {
        assert_ptr_equal(text_of(&remembered, field).text, text_of(&searched, field).text);
        assert_int_equal(text_of(&remembered, field).length, text_of(&searched, field).length);
    }
}

static void remembered_shapes_match_as_the_patterns_do(void **state)
{
    static const char *const logs[] = {
        FIXTURE("jdk17-g1-leak.log"), FIXTURE("jdk17-zgc-leak.log.xz"),
        FIXTURE("jdk21-parallel-premature.log.xz"), FIXTURE("jdk21-shenandoah-leak.log.xz")};
    struct matcher *quick = matcher_new(), *plain = matcher_new();
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        size_t length;
        char *text = fixture_text(logs[i], &length);
        for (char *rest = text; rest;)
            compare_matchers(quick, plain, strsep(&rest, "\n"));
        free(text);
    }
    matcher_free(quick);
    matcher_free(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_takes_its_sample),
        cmocka_unit_test(no_pattern_names_a_digit),
        cmocka_unit_test(remembered_shapes_match_as_the_patterns_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
