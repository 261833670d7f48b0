/* The generator's histograms and -gc_info blocks, where what is right is known by construction. */
#include "support/reports.h"

#include "base/common.h"

#include <inttypes.h>
#include <stdlib.h>

#define RULE "--------------------\n"

static void the_leaking_type_is_first_at_its_true_rate(void **state)
{
    static const char *const jvms[] = {"--jdk 17 -XX:+UseSerialGC", "--jdk 25 -XX:+UseG1GC"};
    for (size_t i = 0; i < COUNT_OF(jvms); i++) {
        char options[512];
        snprintf(options, sizeof options,
                 "%s -Xmx128m '-Xlog:gc*,gc+classhisto*=trace' --duration 100s --live 30m "
                 "--system-gc-every 20s --alloc rate=5m,size=40,type=shop.Temp "
                 "--alloc rate=1m,size=200,life=10s,type=shop.Session "
                 "--alloc rate=100k,size=64,life=forever,type=shop.Order",
                 jvms[i]);
        generate_log(options);
        json_t *run = run_in("gc.log", NULL);
        assert_int_equal(json_array_size(member(run, "classes.suspects")), 1);
        assert_string_equal(word(run, "classes.suspects.0.name"), "shop.Order");
        assert_near(figure(run, "classes.suspects.0.growth_bytes_per_s"), 100 * KIB, 2 * KIB);
        json_decref(run);
    }
}

static void put_column(FILE *out, int64_t value)
{
    if (gclog_known(value))
        fprintf(out, "%" PRId64, value);
    fputc('\t', out);
}

static void put_row(FILE *out, const gclog_class_count *row)
{
    bool has_freed = gclog_known(row->freed_instances);
    if (row->rank == 1)
        fputs(has_freed ? RULE "Number\tTotal\tStore\tFreed\tFreed\tName\n"
                               "created\tsize\tleft\tnumber\tsize\n"
                        : RULE "Number\tTotal\tStore\tName\ncreated\tsize\tleft\n",
              out);
    put_column(out, row->instances);
    put_column(out, row->bytes);
    put_column(out, row->store_left);
    if (has_freed) {
        put_column(out, row->freed_instances);
        put_column(out, row->freed_bytes);
    }
    fprintf(out, "%s\n", row->name);
}

static bool put_event(void *out, const gclog_event *event)
{
    static const char *const footer[][3] = {{"C-stack", "=", " "},
                                            {"main-table", "=", " "},
                                            {"fsoc", ":", " "},
                                            {"rsoc", ":", "\n"},
                                            {"GC called", " ", " time(s)\n" RULE}};
    if (event->type == GCLOG_EVENT_CLASS_COUNT)
        put_row(out, &event->class_count);
    for (size_t i = 0; event->type == GCLOG_EVENT_SETTING && i < COUNT_OF(footer); i++)
        if (strcmp(event->setting.name, footer[i][0]) == 0)
            fprintf(out, "%s%s%s%s", footer[i][0], footer[i][1], event->setting.value,
                    footer[i][2]);
    return true;
}

/* Writes the blocks again from the database alone. The line before the last one is `exited`. */
static void assert_round_trip(void)
{
    const char *path = "gc.log";
    gclog_db *db;
    const gclog_run *run;
    size_t count;
    assert_int_equal(gclog_db_load(&db, &path, 1, NULL, NULL), GCLOG_OK);
    assert_int_equal(gclog_db_runs(&run, &count, db, NULL), GCLOG_OK);
    assert_int_equal(count, 1);
    assert_true(run->jvm.exited);
    FILE *out = fopen("again.log", "w");
    assert_non_null(out);
    unsigned wanted = GCLOG_WANT(GCLOG_EVENT_CLASS_COUNT) | GCLOG_WANT(GCLOG_EVENT_SETTING);
    assert_int_equal(gclog_db_replay(db, run, wanted, put_event, out, NULL), GCLOG_OK);
    assert_int_equal(fclose(out), 0);
    gclog_db_close(db);
    struct outcome difference = shell("grep -v '^==== Last GC' gc.log | diff - again.log");
    assert_string_equal(difference.out, "");
    assert_int_equal(difference.status, 0);
    outcome_free(&difference);
}

#define CHUNK_PROGRAM                                                                              \
    "--collector chunk --duration 2s --alloc rate=1m,size=40,life=forever,type=STRING "            \
    "--alloc 'rate=3m,size=100..900,type=NATIVE_ARRAY[CHARACTER]'"

static void gc_info_blocks_survive_the_database_exactly(void **state)
{
    generate_log(CHUNK_PROGRAM);
    assert_round_trip();
    generate_log("--freed " CHUNK_PROGRAM);
    assert_round_trip();
}

static void cumulative_counts_are_never_called_a_leak(void **state)
{
    generate_log(CHUNK_PROGRAM);
    json_t *run = run_in("gc.log", &(gclog_analysis_options){.in_depth = GCLOG_TOPIC_CLASSES});
    assert_contains(word(run, "classes.summary"), "cumulative");
    assert_contains(word(run, "oom.advice"), "cumulative");
    assert_string_equal(word(run, "oom.verdict"), "unknown");
    assert_int_equal(json_array_size(member(run, "classes.suspects")), 0);
    assert_string_equal(word(run, "classes.types.0.name"), "NATIVE_ARRAY[CHARACTER]");
    assert_true(json_is_false(member(run, "classes.types.0.growing")));
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_leaking_type_is_first_at_its_true_rate),
        scratch_test(gc_info_blocks_survive_the_database_exactly),
        scratch_test(cumulative_counts_are_never_called_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
