/* A file that is parsed in pieces gives what one parser would, whatever happens in it. */
#include "support/seeded.h"
#include "support/support.h"

#include "base/hash.h"
#include "parse/pieces/leap.h"
#include "store/rows/titles.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct pieced {
    gclog_parser *parser;
    FILE *out;
    struct titles *titles;
    int64_t stop_line;
    int64_t latest_line;
};

static bool print_event(void *context, const gclog_event *event)
{
    struct pieced *pieced = context;
    const struct row_table *table = &row_tables[event->type];
    int64_t title, hash = EMPTY_HASH;
    assert_int_equal(titles_intern(&title, pieced->titles, event, NULL), GCLOG_OK);
    for (size_t i = FIRST_FIELD_COLUMN; i < integer_columns(table); i++)
        hash =
            hash_integer(hash, *(const int64_t *)((const char *)event + table->columns[i].offset));
    for (size_t i = 0; event->type == GCLOG_EVENT_PAUSE && i < event->pause.phase_count; i++)
        hash = hash_integer(hash, event->pause.phases[i].duration_ns);
    for (size_t i = 0; event->type == GCLOG_EVENT_PAUSE && i < event->pause.age_count; i++)
        hash = hash_integer(hash, event->pause.age_bytes[i]);
    fprintf(pieced->out, "%s:%" PRId64 " after %" PRId64 ": %s %" PRId64 " %" PRIx64 " %s\n",
            event->file, event->line, parser_settled_line(pieced->parser), table->name, title, hash,
            free_text_of(event) ? free_text_of(event) : "");
    pieced->latest_line = event->line;
    return !pieced->stop_line || event->line < pieced->stop_line;
}

static bool print_stretch(void *context, const struct stretch *stretch)
{
    FILE *out = ((struct pieced *)context)->out;
    const gclog_jvm *jvm = &stretch->jvm;
    fprintf(out, "%s %d %d %" PRId64 " %" PRId64 " %" PRId64, jvm->source, jvm->collector,
            jvm->exited, jvm->pid, jvm->inferred_region_bytes, jvm->utc_offset_s);
    for (size_t at = offsetof(struct stretch, first_line); at < sizeof *stretch;
         at += sizeof(int64_t))
        fprintf(out, " %" PRId64, *(const int64_t *)((const char *)stretch + at));
    fputc('\n', out);
    return true;
}

static bool print_edges(void *context, const struct edges *edges, bool resumable)
{
    FILE *out = ((struct pieced *)context)->out;
    const struct edge *both[] = {&edges->head, &edges->tail};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        fprintf(out, "edge %d %" PRIx64 "\n", resumable,
                both[i]->lost ? 0 : hash_bytes(EMPTY_HASH, both[i]->bytes, both[i]->length));
    return true;
}

static gclog_status parse_source(void *context, struct source *source, gclog_error *error)
{
    struct pieced *pieced = context;
    parser_restart(pieced->parser, source->name);
    return parser_read_source(pieced->parser, source, NULL, NULL, error);
}

/* All that the parser tells of gc.log. *leapt is how many bytes came from pieces. */
static char *parse_in_pieces(size_t workers, int64_t piece_bytes, int64_t stop_line, int64_t *leapt)
{
    char *text;
    size_t length;
    struct pieced pieced = {.out = open_memstream(&text, &length), .stop_line = stop_line};
    assert_int_equal(titles_new(&pieced.titles, NULL), GCLOG_OK);
    assert_int_equal(
        gclog_parser_new(&pieced.parser, "", &(gclog_sink){&pieced, print_event}, NULL), GCLOG_OK);
    parser_listen(pieced.parser, &(struct stream_listener){NULL, print_stretch, print_edges});
    parser_share_work(pieced.parser, workers, piece_bytes);
    gclog_error error;
    const char *path = "gc.log";
    gclog_status status =
        source_walk(&path, 1, &(struct source_visitor){&pieced, parse_source}, &error);
    if (status != GCLOG_OK)
        fprintf(pieced.out, "%d %s\n", status, status == GCLOG_STOPPED ? "" : error.message);
    *leapt = leapt_bytes(pieced.parser);
    gclog_parser_free(pieced.parser);
    titles_free(pieced.titles);
    fclose(pieced.out);
    return text;
}

static void assert_same_lines(const char *whole, const char *pieced, const char *what)
{
    size_t same = 0;
    while (whole[same] && whole[same] == pieced[same])
        same++;
    if (whole[same] == pieced[same])
        return;
    while (same > 0 && whole[same - 1] != '\n')
        same--;
    fail_msg("%s gives\n%.300s\nand in pieces\n%.300s", what, whole + same, pieced + same);
}

/* Returns the share of the file that came from pieces. */
static double assert_same_in_pieces(const char *what, int64_t piece_bytes, int64_t stop_line)
{
    int64_t leapt;
    char *whole = parse_in_pieces(1, 0, stop_line, &leapt);
    assert_int_equal(leapt, 0);
    char *pieced = parse_in_pieces(3, piece_bytes, stop_line, &leapt);
    assert_same_lines(whole, pieced, what);
    free(whole);
    free(pieced);
    size_t length;
    free(read_file("gc.log", &length));
    return (double)leapt / (double)length;
}

static void make_log(const char *fixture, const char *filter)
{
    struct outcome made = shell("xz -dcf %s/fixtures/%s | head -n 6000 >a; (%s) <a >gc.log",
                                SOURCE_DIR, fixture, filter);
    assert_int_equal(made.status, 0);
    outcome_free(&made);
}

static const char *const fixtures[] = {
    "jdk17-g1-leak.log",
    "jdk8/g1.log.xz",
    "jdk11-cms-sawtooth.log.xz",
    "jdk21-parallel-premature.log.xz",
    "jdk21-genzgc-sawtooth.log.xz",
    "jdk21-shenandoah-leak.log.xz",
    "jdk17-zgc-leak.log.xz",
    "jdk11-g1-steady.log.xz",
    "jdk11-serial-leak.log.xz",
    "jdk8/cms.log.xz",
    "jdk8/parallel.log.xz",
    "jdk8/serial.log.xz",
    "classes/jdk17-g1.log.xz",
    "openj9/gencon.log",
    "native-image/numbered.log",
};

enum {
    LONG_FIXTURES = 5, /* The first. */
    PIECE = 16 * 1024
};

static void every_format_gives_the_same(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        make_log(fixtures[i], "cat");
        double share = assert_same_in_pieces(fixtures[i], PIECE, 0);
        if (i < LONG_FIXTURES && share < 0.3)
            fail_msg("only %.0f%% of %s came from pieces", 100 * share, fixtures[i]);
        assert_same_in_pieces(fixtures[i], 3000, 0);
    }
}

static void wrapped_lines_come_in_pieces_too(void **state)
{
    (void)state;
    const char *filters[] = {
        "sed 's/^/2027-01-02T16:30:00.123456789Z stdout F /'",
        "sed 's/.*/{\"log\":\"&\\\\n\",\"stream\":\"stdout\",\"time\":\"2027-01-02T16:30:00Z\"}/'",
        "sed 's|^|[pod/orders-7d9f8/app] |'",
        "sed 's/$/\\r/'",
        "sed p",
    };
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        make_log(fixtures[0], filters[i]);
        if (assert_same_in_pieces(filters[i], 2 * PIECE, 0) < 0.3)
            fail_msg("few pieces after %s", filters[i]);
    }
}

/* Each has the numbers of two lines. */
static const char *const mishaps[] = {
    "head -n %2$d a; tail -n +%1$d a",                                  /* A batch sent twice. */
    "head -n %1$d a; tail -n +%2$d a",                                  /* Lines lost. */
    "head -n %1$d a; cat a; head -n %2$d a",                            /* Restarts. */
    "head -n %1$d a; head -c 300 /dev/zero; tail -n +%2$d a",           /* A hole. */
    "sed '%1$d,%2$ds/+0000/+0100/'",                                    /* Another zone. */
    "sed '%1$d,%2$da\\\tat Application.main(Application.java:1)'",      /* Other output. */
    "sed 's/^/[pod\\/a-1\\/app] /; %1$d,%2$d{p;s/pod.a-1/pod\\/b-2/}'", /* A second source. */
    "head -n %1$d a; tail -n +%2$d a | sed 's/^/Jan 02 host java: /'",  /* A prefix from here on. */
    "head -n %1$d a; tail -n +%2$d a | tac",
    "head -n %1$d a | head -c -20; tail -n +%2$d a | head -c -9",
};

static void mishaps_anywhere_give_the_same(void **state)
{
    (void)state;
    uint64_t random = test_seed();
    for (size_t i = 0; i < COUNT_OF(mishaps) * LONG_FIXTURES; i++) {
        int first = 100 + random_below(&random, 1500);
        int second = first + 1 + random_below(&random, i % 2 ? 30 : 600);
        char filter[256], what[512];
        snprintf(filter, sizeof filter, mishaps[i / LONG_FIXTURES], first, second);
        snprintf(what, sizeof what, "%s after %s", fixtures[i % LONG_FIXTURES], filter);
        make_log(fixtures[i % LONG_FIXTURES], filter);
        assert_same_in_pieces(what, PIECE / 2 + random_below(&random, PIECE), 0);
    }
}

static void the_sink_can_stop_within_a_piece(void **state)
{
    (void)state;
    make_log(fixtures[0], "cat");
    assert_true(assert_same_in_pieces("a stop", PIECE, 1500) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_gives_the_same),
        scratch_test(wrapped_lines_come_in_pieces_too),
        scratch_test(mishaps_anywhere_give_the_same),
        scratch_test(the_sink_can_stop_within_a_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
