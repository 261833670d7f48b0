/* However a log is cut up, and in whatever order the pieces come, it ends as the same rows. */
#include "support/queries.h"

#include "base/common.h"

#include <gclog/parser.h>

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>

enum {
    PIECES = 5,
    MOST_PIECES = 24,
    HEADER_BYTES = 4000,
    EXCERPT_BYTES = 120000
};

static const struct {
    const char *path;
    const char *sed; /* Makes another form of it. */
} logs[] = {
    {FIXTURE("jdk17-g1-leak.log")},
    {FIXTURE("jdk11-g1-steady.log.xz")},
    {FIXTURE("jdk11-serial-leak.log.xz")},
    {FIXTURE("jdk11-cms-sawtooth.log.xz")},
    {FIXTURE("jdk21-parallel-premature.log.xz")},
    {FIXTURE("jdk17-zgc-leak.log.xz")},
    {FIXTURE("jdk21-genzgc-sawtooth.log.xz")},
    {FIXTURE("jdk21-shenandoah-leak.log.xz")},
    {FIXTURE("jdk8/g1.log.xz")},
    {FIXTURE("jdk8/cms.log.xz")},
    {FIXTURE("jdk8/parallel.log.xz")},
    {FIXTURE("jdk8/serial.log.xz")},
    /* -Xlog:gc, and a log without a clock. */
    {FIXTURE("jdk17-g1-leak.log"), "/\\[gc *\\]/!d"},
    {FIXTURE("jdk21-genzgc-sawtooth.log.xz"), "/\\[gc *\\]/!d"},
    {FIXTURE("jdk21-parallel-premature.log.xz"), "s/^\\[[^]]*\\] //"},
};

struct piece_of_log {
    size_t start;
    size_t end;
};

struct cut_log {
    size_t number; /* Of the seed. */
    char *text;
    size_t length;
    struct piece_of_log pieces[MOST_PIECES];
    size_t count;
    char *rows; /* Of the whole. */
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
        " FROM sqlite_schema s WHERE name LIKE '%_rows' AND sql LIKE '%title INTEGER%'"
        " UNION ALL SELECT 'SELECT collector, jdk, clock, region_bytes, first_s FROM runs;"
        " SELECT sum(after_gap) FROM log_files;"
        " SELECT gc_id, scope, live_bytes, allocated_bytes, promoted_bytes FROM collections'");
    char *rows = answer_on(input, query);
    free(query);
    return rows;
}

/* The start of the line that many after the one at `offset`. */
static size_t lines_on(const struct cut_log *log, size_t offset, size_t lines)
{
    while (lines-- > 0 && offset < log->length)
        offset = (size_t)(strchr(log->text + offset, '\n') + 1 - log->text);
    return offset;
}

static struct cut_log read_log(size_t seed)
{
    struct cut_log log = {seed, .seed = {(unsigned short)seed, 2, 3}};
    const char *sed = logs[seed % COUNT_OF(logs)].sed;
    char *text = fixture_text(logs[seed % COUNT_OF(logs)].path, &log.length);
    write_file("whole.log", text, log.length);
    free(text);
    struct outcome outcome = shell("sed '%s' whole.log", sed ? sed : "");
    free(outcome.err);
    log.text = outcome.out;
    log.length = strlen(log.text);
    if (log.length > EXCERPT_BYTES)
        log.length = lines_on(&log, EXCERPT_BYTES, 1);
    write_file("whole.log", log.text, log.length);
    log.rows = rows_of("whole.log");
    return log;
}

/* Into pieces that adjoin. */
static struct cut_log cut_up(size_t seed, bool between_lines)
{
    struct cut_log log = read_log(seed);
    for (size_t i = 1; i < PIECES; i++) {
        /* No JVM rotates its log within the header. */
        size_t first = between_lines ? HEADER_BYTES : 0,
               share = (log.length - first) / (PIECES - 1);
        size_t at = first + share * (i - 1) + below(&log, share * 4 / 5);
        log.pieces[i - 1].end = log.pieces[i].start =
            between_lines ? lines_on(&log, at, 1) : at + 1;
    }
    log.pieces[PIECES - 1].end = log.length;
    log.count = PIECES;
    return log;
}

static void assert_same_rows(struct cut_log *log, const char *input)
{
    char *rows = rows_of(input);
    size_t same = 0;
    while (rows[same] && rows[same] == log->rows[same])
        same++;
    size_t from = same > 200 ? same - 200 : 0;
    for (size_t i = 0; rows[same] != log->rows[same] && i < log->count; i++)
        print_error("%zu-%zu ", log->pieces[i].start, log->pieces[i].end);
    if (rows[same] != log->rows[same])
        fail_msg("%s with seed %zu:\n%.400s\nis not\n%.400s", input, log->number, rows + from,
                 log->rows + from);
    free(rows);
}

static void finish_with(struct cut_log *log)
{
    free(log->text);
    free(log->rows);
    assert_tells("rm -rf gc.db set", 0, "");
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

/* Writes the pieces under names that hide their order, and ingests them singly and together. */
static void assert_pieces_give_the_whole(struct cut_log *log, const char *stem)
{
    size_t order[MOST_PIECES];
    for (size_t i = 0; i < log->count; i++) {
        size_t other = below(log, i + 1);
        order[i] = i == other ? i : order[other];
        order[other] = i;
    }
    mkdir("set", 0777);
    for (size_t n = 0; n < log->count; n++) {
        char name[32];
        struct piece_of_log piece = log->pieces[order[n]];
        snprintf(name, sizeof name, "set/%s%zu", stem, n);
        write_file(name, log->text + piece.start, piece.end - piece.start);
        struct timespec written = {1798884000, (long)piece.end};
        assert_int_equal(utimensat(AT_FDCWD, name, (struct timespec[]){written, written}, 0), 0);
        try_ingest(name);
    }
    assert_same_rows(log, "set");
    assert_same_rows(log, "gc.db");
    finish_with(log);
}

static void a_growing_file(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, false);
        for (size_t piece = 0; piece < log.count; piece++) {
            write_file("gc.log", log.text, log.pieces[piece].end);
            try_ingest("gc.log");
        }
        assert_same_rows(&log, "gc.db");
        finish_with(&log);
    }
}

static void a_rotated_set_in_any_order(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, true);
        assert_pieces_give_the_whole(&log, "gc.log.");
    }
}

/* JDK 8 rotates between records only, and without a clock such files have no order. */
static void rotated_files_smaller_than_a_record(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = read_log(seed);
        if (log.text[0] != '[') {
            finish_with(&log);
            continue;
        }
        size_t at = lines_on(&log, HEADER_BYTES + below(&log, (log.length - HEADER_BYTES) / 2), 1);
        for (log.count = 1; log.count < 12; log.count++) {
            log.pieces[log.count - 1].end = log.pieces[log.count].start = at;
            at = lines_on(&log, at, 1 + below(&log, 6));
        }
        log.pieces[log.count - 1].end = log.length;
        assert_pieces_give_the_whole(&log, "gc.log.");
    }
}

/* Past the next line that has a stamp or an id, and so shows whose it is. */
static size_t past_telling_line(const struct cut_log *log, size_t offset)
{
    while (offset < log->length && !strchr("[G0123456789", log->text[offset]))
        offset = lines_on(log, offset, 1);
    return lines_on(log, offset, log->text[offset] == 'G' ? 2 : 1);
}

/* Each piece reaches into those after it, by a line or two or by any amount. Some more lie
 * anywhere. */
static void overlap_irregularly(struct cut_log *log, bool may_adjoin)
{
    for (struct piece_of_log *piece = log->pieces; piece < log->pieces + PIECES - 1; piece++) {
        static const size_t most_lines[] = {1, 4, 40, 1000};
        size_t lines = below(log, most_lines[below(log, COUNT_OF(most_lines))]);
        piece->end =
            lines_on(log, may_adjoin ? piece->end : past_telling_line(log, piece->end), lines);
    }
    for (size_t more = below(log, 4); more > 0; more--) {
        size_t start = lines_on(log, below(log, log->length * 2 / 3), 1);
        size_t end = lines_on(log, start + log->length / 4 + below(log, log->length / 2), 1);
        log->pieces[log->count++] =
            (struct piece_of_log){start, end < log->length ? end : log->length};
    }
}

/* As `kubectl logs --tail` gives them. Only what they share shows that they are one JVM's. */
static void overlapping_snapshots_in_any_order(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, true);
        overlap_irregularly(&log, false);
        assert_pieces_give_the_whole(&log, "snapshot-");
    }
}

static void a_rotated_set_whose_files_overlap_or_adjoin(void **state)
{
    for (size_t seed = 0; seed < seed_count(); seed++) {
        struct cut_log log = cut_up(seed, true);
        overlap_irregularly(&log, true);
        assert_pieces_give_the_whole(&log, "gc.log.");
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
        scratch_test(rotated_files_smaller_than_a_record),
        scratch_test(overlapping_snapshots_in_any_order),
        scratch_test(a_rotated_set_whose_files_overlap_or_adjoin),
        scratch_test(a_stream_in_pieces_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
