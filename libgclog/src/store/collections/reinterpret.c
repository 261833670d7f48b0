#include "store/collections/reinterpret.h"

#include "store/collections/checkpoint.h"
#include "store/collections/collection_writer.h"
#include "store/read/event_replay.h"

#include <string.h>

enum query {
    PARTS_OF_RUN,
    NEXT_CHANGE,
    LAST_CHECKPOINT,
    DROP_COLLECTIONS,
    DROP_CHECKPOINTS,
    SAVE_CHECKPOINT,
    QUERIES
};

static const char *const query_texts[QUERIES] = {
    [PARTS_OF_RUN] = "SELECT p.id, after_gap, first_line, last_line, beside FROM run_rows r"
                     " CROSS JOIN parts p ON run_id = r.id"
                     " WHERE r.id = ?1 AND interpreted_by IS NOT %Q ORDER BY position",
    [NEXT_CHANGE] =
        "SELECT min(first_line) FROM changed_lines WHERE part_id = ?1 AND last_line >= ?2",
    [LAST_CHECKPOINT] = "SELECT max(id), bytes FROM checkpoint_rows WHERE id BETWEEN ?1 AND ?2",
    [DROP_COLLECTIONS] = "DELETE FROM collection_rows WHERE id >= ?1 AND id < ?2",
    [DROP_CHECKPOINTS] = "DELETE FROM checkpoint_rows WHERE id > ?1 AND id < ?2",
    [SAVE_CHECKPOINT] = "INSERT OR REPLACE INTO checkpoint_rows VALUES (?1, ?2)",
};

struct reinterpretation {
    gclog_db *db;
    sqlite3_stmt *queries[QUERIES];
    struct collection_writer writer;
    struct interpreter interpreter;
    int64_t jvm_hash;
    int64_t part_id;
    unsigned wanted; /* Of that part's events. */
};

/* Whether the query gave a row. done() ends it, and tells if it failed. */
static bool ask(struct reinterpretation *work, enum query query, int64_t first, int64_t second)
{
    sqlite3_bind_int64(work->queries[query], 1, first);
    sqlite3_bind_int64(work->queries[query], 2, second);
    return sqlite3_step(work->queries[query]) == SQLITE_ROW;
}

static gclog_status done(struct reinterpretation *work, enum query query, gclog_error *error)
{
    return sqlite3_reset(work->queries[query]) == SQLITE_OK ? GCLOG_OK
                                                            : db_failure(work->db, error);
}

static struct checkpoint checkpoint_now(const struct reinterpretation *work)
{
    return (struct checkpoint){work->jvm_hash, work->interpreter.memory};
}

static gclog_status save_checkpoint(struct reinterpretation *work, int64_t line, gclog_error *error)
{
    struct checkpoint now = checkpoint_now(work);
    sqlite3_stmt *save = work->queries[SAVE_CHECKPOINT];
    sqlite3_bind_int64(save, 1, row_id(work->part_id, line));
    sqlite3_bind_blob(save, 2, &now, sizeof now, SQLITE_STATIC);
    sqlite3_step(save);
    return done(work, SAVE_CHECKPOINT, error);
}

/* The last checkpoint from *line up to `last_line`, to which *line moves. Zeros if there is none.
 */
static gclog_status load_checkpoint(struct checkpoint *checkpoint, int64_t *line,
                                    struct reinterpretation *work, int64_t last_line,
                                    gclog_error *error)
{
    sqlite3_stmt *row = work->queries[LAST_CHECKPOINT];
    *checkpoint = (struct checkpoint){0};
    if (ask(work, LAST_CHECKPOINT, row_id(work->part_id, *line),
            row_id(work->part_id, last_line)) &&
        sqlite3_column_bytes(row, 1) == sizeof *checkpoint) {
        *line = line_of_row(sqlite3_column_int64(row, 0));
        memcpy(checkpoint, sqlite3_column_blob(row, 1), sizeof *checkpoint);
    }
    return done(work, LAST_CHECKPOINT, error);
}

/* If the interpreter stands at *line as it did last time, moves on to before the next change. */
static gclog_status skip_unchanged(int64_t *line, struct reinterpretation *work, gclog_error *error)
{
    struct checkpoint now = checkpoint_now(work), stored;
    TRY(load_checkpoint(&stored, line, work, *line, error));
    if (memcmp(&now, &stored, sizeof now) != 0)
        return GCLOG_OK;
    ask(work, NEXT_CHANGE, work->part_id, *line);
    int64_t change = known_or(column_integer(work->queries[NEXT_CHANGE], 0), TAIL_LINE);
    TRY(done(work, NEXT_CHANGE, error));
    TRY(load_checkpoint(&stored, line, work, max_i64(change, *line), error));
    if (stored.jvm_hash == work->jvm_hash)
        work->interpreter.memory = stored.memory;
    return GCLOG_OK;
}

static gclog_status take_event(void *context, int64_t id, const gclog_event *event,
                               gclog_error *error)
{
    struct reinterpretation *work = context;
    return collection_write(&work->writer, &work->interpreter, id, event, error);
}

static gclog_status interpret_block(struct reinterpretation *work, int64_t line, int64_t end_line,
                                    gclog_error *error)
{
    for (enum query drop = DROP_COLLECTIONS; drop <= DROP_CHECKPOINTS; drop++) {
        ask(work, drop, row_id(work->part_id, line), row_id(work->part_id, end_line));
        TRY(done(work, drop, error));
    }
    TRY(save_checkpoint(work, line, error));
    struct line_range lines = {work->part_id, line, end_line};
    return replay_heap_sizes(work->db, lines, work->interpreter.jvm, work->wanted, take_event, work,
                             error);
}

static gclog_status interpret_part(struct reinterpretation *work, sqlite3_stmt *part,
                                   gclog_error *error)
{
    work->part_id = sqlite3_column_int64(part, 0);
    work->wanted = events_to_interpret(&work->interpreter);
    /* A part that lies beside the GC log has no collections, and its gaps are not theirs. */
    if (sqlite3_column_int(part, 4)) {
        work->wanted = 0;
    } else if (sqlite3_column_int(part, 1)) {
        gclog_event gap;
        gclog_event_init(&gap, GCLOG_EVENT_GAP);
        TRY(take_event(work, 0, &gap, error));
    }
    int64_t first_line = sqlite3_column_int64(part, 2), last_line = sqlite3_column_int64(part, 3);
    for (int64_t line = HEAD_LINE, end_line; line < TAIL_LINE; line = end_line) {
        TRY(skip_unchanged(&line, work, error));
        if (line == TAIL_LINE)
            return GCLOG_OK;
        end_line = checkpoint_after(max_i64(line, first_line));
        if (end_line > last_line)
            end_line = TAIL_LINE;
        TRY(interpret_block(work, line, end_line, error));
    }
    return save_checkpoint(work, TAIL_LINE, error);
}

static gclog_status interpret_run(struct reinterpretation *work, const gclog_run *run,
                                  gclog_error *error)
{
    sqlite3_stmt *parts = work->queries[PARTS_OF_RUN];
    interpreter_init(&work->interpreter, &run->jvm, GCLOG_UNKNOWN);
    work->jvm_hash = hash_of_jvm(&run->jvm);
    sqlite3_bind_int64(parts, 1, run->id);
    while (sqlite3_step(parts) == SQLITE_ROW)
        TRY(interpret_part(work, parts, error));
    return done(work, PARTS_OF_RUN, error);
}

static gclog_status interpret_runs(struct reinterpretation *work, gclog_error *error)
{
    const gclog_run *runs;
    size_t count;
    TRY(gclog_db_runs(&runs, &count, work->db, error));
    TRY(collection_writer_open(&work->writer, work->db, error));
    for (size_t i = 0; i < QUERIES; i++)
        TRY(db_prepare(&work->queries[i], work->db, error, query_texts[i], gclog_version()));
    for (size_t i = 0; i < count; i++)
        TRY(interpret_run(work, &runs[i], error));
    return collection_writer_flush(&work->writer, error);
}

gclog_status reinterpret_runs(gclog_db *db, gclog_error *error)
{
    struct reinterpretation work = {db};
    gclog_status status = interpret_runs(&work, error);
    for (size_t i = 0; i < QUERIES; i++)
        sqlite3_finalize(work.queries[i]);
    collection_writer_close(&work.writer);
    return status;
}
