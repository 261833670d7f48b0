/* However a log is cut up, and in whatever order the pieces come, it ends as the same rows. */
#include "support/queries.h"

#include "base/common.h"

#include <gclog/parser.h>

#include <sqlite3.h>
#include <sys/stat.h>

enum {
    PIECES = 5,
    HEADER_BYTES = 4000,
    EXCERPT_BYTES = 120000
};

static const char *const logs[] = {
    FIXTURE("jdk17-g1-leak.log"),
    FIXTURE("jdk11-serial-leak.log.xz"),
    FIXTURE("jdk11-cms-sawtooth.log.xz"),
    FIXTURE("jdk21-parallel-premature.log.xz"),
    FIXTURE("jdk17-zgc-leak.log.xz"),
    FIXTURE("jdk21-genzgc-sawtooth.log.xz"),
    FIXTURE("jdk21-shenandoah-leak.log.xz"),
    FIXTURE("jdk8/g1.log.xz"),
    FIXTURE("jdk8/cms.log.xz"),
    FIXTURE("jdk8/parallel.log.xz"),
};

struct cut_log {
    const char *path;
    char *text;
    size_t length;
    size_t cuts[PIECES + 1]; /* From 0 to `length`. */
    char *rows;              /* Of the whole. */
    unsigned short seed[3];
};

static size_t below(struct cut_log *log, size_t limit)
{
    return (size_t)nrand48(log->seed) % limit;
}

/* All that the event tables hold, less the ids, which name the files. */
static char *rows_of(const char *input)
{
    char *query = answer_on(
        input,
        "SELECT printf('SELECT t.kind, t.flags, t.name, t.cause, t.phases, %s FROM raw_origins o"
        " CROSS JOIN %s e ON e.id BETWEEN first_id AND last_id JOIN titles t ON t.id = title;',"
        " (SELECT group_concat('e.' || name) FROM pragma_table_info(s.name) WHERE cid > 1), name)"
        " FROM sqlite_schema s WHERE name LIKE '%_rows' AND name NOT IN ('edge_rows', 'run_rows')"
        " UNION ALL SELECT 'SELECT collector, jdk, clock, region_bytes, first_s FROM runs;"
        " SELECT sum(after_gap) FROM log_files'");
    char *rows = answer_on(input, query);
    free(query);
    return rows;
}

static struct cut_log cut_up(size_t seed, bool between_lines)
{
    struct cut_log log = {.path = logs[seed % COUNT_OF(logs)],
                          .seed = {(unsigned short)seed, 2, 3}};
    log.text = fixture_text(log.path, &log.length);
    if (log.length > EXCERPT_BYTES)
        log.length = (size_t)(strchr(log.text + EXCERPT_BYTES, '\n') + 1 - log.text);
    for (size_t i = 1; i < PIECES; i++) {
        /* No JVM rotates its log within the header. */
        size_t start = between_lines && i == 1 ? HEADER_BYTES : log.length * (i - 1) / (PIECES - 1);
        size_t at = start + below(&log, log.length / PIECES);
        log.cuts[i] = between_lines ? (size_t)(strchr(log.text + at, '\n') + 1 - log.text) : at + 1;
    }
    log.cuts[PIECES] = log.length;
    write_file("whole.log", log.text, log.length);
    log.rows = rows_of("whole.log");
    return log;
}

static void assert_same_rows(struct cut_log *log, const char *input)
{
    char *rows = rows_of(input);
    size_t same = 0;
    while (rows[same] && rows[same] == log->rows[same])
        same++;
    size_t from = same > 200 ? same - 200 : 0;
    if (rows[same] != log->rows[same])
        fail_msg("%s, cut at %zu %zu %zu %zu:\n%.400s\nis not\n%.400s", log->path, log->cuts[1],
                 log->cuts[2], log->cuts[3], log->cuts[4], rows + from, log->rows + from);
    free(rows);
}

static void finish_with(struct cut_log *log)
{
    free(log->text);
    free(log->rows);
    remove("gc.db");
}

static void shuffle(struct cut_log *log, size_t *order)
{
    for (size_t i = 0; i < PIECES; i++) {
        size_t other = below(log, i + 1);
        order[i] = i == other ? i : order[other];
        order[other] = i;
    }
}

/* The first bytes of a log may be too few to be one yet. */
static void try_ingest(const char *input)
{
    gclog_db *db;
    assert_int_equal(gclog_db_open(&db, "gc.db", NULL), GCLOG_OK);
    gclog_status status = gclog_ingest(db, &input, 1, NULL, NULL);
    assert_true(status == GCLOG_OK || status == GCLOG_EFORMAT);
    gclog_db_close(db);
}

/* Each seed takes the next log. Set GCLOG_TEST_ROUNDS to try more of them. */
static size_t seed_count(void)
{
    const char *rounds = getenv("GCLOG_TEST_ROUNDS");
    return COUNT_OF(logs) * (rounds ? strtoul(rounds, NULL, 10) : 1);
}

static void a_growing_file(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, false);
        for (size_t piece = 1; piece <= PIECES; piece++) {
            write_file("gc.log", log.text, log.cuts[piece]);
            try_ingest("gc.log");
        }
        assert_same_rows(&log, "gc.db");
        finish_with(&log);
    }
}

static void a_rotated_set_in_any_order(void **state)
{
    mkdir("set", 0777);
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, true);
        size_t order[PIECES];
        shuffle(&log, order);
        for (size_t n = 0; n < PIECES; n++) {
            char name[32];
            size_t piece = order[n];
            snprintf(name, sizeof name, "set/gc.log.%zu", n);
            write_file(name, log.text + log.cuts[piece], log.cuts[piece + 1] - log.cuts[piece]);
            try_ingest(name);
        }
        assert_same_rows(&log, "set");
        assert_same_rows(&log, "gc.db");
        finish_with(&log);
    }
}

/* As `kubectl logs --tail` gives them: each reaches far into the next. */
static void overlapping_excerpts_in_any_order(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, true);
        size_t order[PIECES];
        shuffle(&log, order);
        for (size_t n = 0; n < PIECES; n++) {
            char name[32];
            size_t start = log.cuts[order[n]],
                   end = order[n] + 3 < PIECES ? log.cuts[order[n] + 3] : log.length;
            snprintf(name, sizeof name, "excerpt-%zu", n);
            write_file(name, log.text + start, end - start);
            try_ingest(name);
        }
        assert_same_rows(&log, "gc.db");
        finish_with(&log);
    }
}

static bool add_up(void *context, const gclog_event *event)
{
    uint64_t *sum = context;
    *sum = *sum * 31 + (uint64_t)event->line + (uint64_t)event->clock_ns + event->type;
    if (event->type == GCLOG_EVENT_PAUSE)
        *sum += (uint64_t)event->pause.duration_ns + (uint64_t)event->pause.old.after;
    return true;
}

static uint64_t sum_of_events(struct cut_log *log, size_t largest_piece)
{
    uint64_t sum = 0;
    gclog_parser *parser;
    assert_int_equal(gclog_parser_new(&parser, "gc.log", &(gclog_sink){&sum, add_up}, NULL),
                     GCLOG_OK);
    for (size_t at = 0, length; at < log->length; at += length) {
        length = largest_piece ? 1 + below(log, largest_piece) : log->length;
        length = length < log->length - at ? length : log->length - at;
        assert_int_equal(gclog_parser_feed(parser, log->text + at, length, NULL), GCLOG_OK);
    }
    assert_int_equal(gclog_parser_finish(parser, NULL), GCLOG_OK);
    gclog_parser_free(parser);
    return sum;
}

static void a_stream_in_pieces_of_any_size(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, false);
        uint64_t whole = sum_of_events(&log, 0);
        assert_int_not_equal(whole, 0);
        assert_int_equal(sum_of_events(&log, 7), whole);
        assert_int_equal(sum_of_events(&log, 3000), whole);
        finish_with(&log);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_growing_file),
        scratch_test(a_rotated_set_in_any_order),
        scratch_test(overlapping_excerpts_in_any_order),
        scratch_test(a_stream_in_pieces_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
