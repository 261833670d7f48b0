/* A reading is a result of its own, so that files can be read side by side and committed later. */
#include "support/queries.h"

#include "store/ingest/committer.h"

#include <pthread.h>

struct side {
    const char *path;
    const struct catalog *catalog;
    pthread_barrier_t *halfway;
    bool has_waited;
    struct log_reading *reading;
    gclog_status status;
};

static gclog_status read_side(void *context, struct source *source, gclog_error *error)
{
    struct side *side = context;
    return read_log(side->reading, source, side->catalog, error);
}

/* Neither file gets past its middle until the other has reached its own. */
static bool meet_halfway(void *context, int64_t done, int64_t total)
{
    struct side *side = context;
    if (side->halfway && !side->has_waited && 2 * done >= total) {
        side->has_waited = true;
        pthread_barrier_wait(side->halfway);
    }
    return true;
}

static void *read_on_thread(void *context)
{
    struct side *side = context;
    struct source_visitor visitor = {.context = side, .visit = read_side, .progress = meet_halfway};
    side->status = source_walk(&side->path, 1, &visitor, NULL);
    return NULL;
}

/* Reads the files at once, then commits them in turn. Returns the most that one held in memory. */
static size_t ingest_side_by_side(const char *path, const char *first, const char *second)
{
    gclog_db *db;
    struct ingest ingest;
    assert_int_equal(gclog_db_open(&db, path, NULL), GCLOG_OK);
    assert_int_equal(ingest_begin(&ingest, db, NULL, NULL), GCLOG_OK);
    pthread_barrier_t halfway;
    pthread_barrier_init(&halfway, NULL, 2);
    struct side sides[] = {{first, &ingest.catalog, &halfway}, {second, &ingest.catalog, &halfway}};
    pthread_t threads[COUNT_OF(sides)];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        assert_int_equal(log_reading_new(&sides[i].reading, NULL), GCLOG_OK);
        assert_int_equal(pthread_create(&threads[i], NULL, read_on_thread, &sides[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&halfway);

    size_t most = 0;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        assert_int_equal(sides[i].status, GCLOG_OK);
        size_t held = sides[i].reading->store.memory_bytes;
        most = held > most ? held : most;
        struct committer committer;
        committer_start(&committer, &ingest, sides[i].reading);
        assert_int_equal(committer_finish(&committer, NULL), GCLOG_OK);
        log_reading_free(sides[i].reading);
    }
    assert_int_equal(ingest_end(&ingest, GCLOG_OK, NULL), GCLOG_OK);
    gclog_db_close(db);
    return most;
}

static char *all_rows(const char *path)
{
    char *query =
        answer_on(path, "SELECT printf('SELECT * FROM %s;', name) FROM sqlite_schema WHERE "
                        "type = 'table' AND (name LIKE '%_rows' OR name IN ('parts', 'titles'))");
    char *rows = answer_on(path, query);
    free(query);
    return rows;
}

static size_t assert_same_as_in_turn(const char *first, const char *second)
{
    gclog_db *db;
    assert_int_equal(gclog_db_open(&db, "in-turn.db", NULL), GCLOG_OK);
    assert_int_equal(gclog_ingest(db, (const char *[]){first, second}, 2, NULL, NULL), GCLOG_OK);
    gclog_db_close(db);
    size_t held = ingest_side_by_side("at-once.db", first, second);
    assert_answer("at-once.db", "SELECT count(*) FROM runs", "2\n");
    char *expected = all_rows("in-turn.db"), *got = all_rows("at-once.db");
    assert_true(strcmp(got, expected) == 0);
    free(expected);
    free(got);
    remove("in-turn.db");
    remove("at-once.db");
    return held;
}

static void two_files_are_read_at_once(void **state)
{
    assert_same_as_in_turn(FIXTURE("jdk17-g1-leak.log"), FIXTURE("jdk8/cms.log.xz"));
    assert_same_as_in_turn(FIXTURE("jdk17-zgc-leak.log.xz"),
                           FIXTURE("jdk21-shenandoah-leak.log.xz"));
}

static void a_long_reading_waits_outside_memory(void **state)
{
    /* Its events take over 16 MiB. */
    FILE *log = fopen("long.log", "w");
    assert_non_null(log);
    for (int i = 0; i < 60000; i++)
        fprintf(log, "[%d.000s] GC(%d) Pause Young (Allocation Failure) 9M->2M(16M) 1.%03dms\n", i,
                i, i % 997);
    fclose(log);
    assert_in_range(assert_same_as_in_turn("long.log", FIXTURE("jdk17-g1-leak.log")), 1, 8 * MIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(two_files_are_read_at_once),
        scratch_test(a_long_reading_waits_outside_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
