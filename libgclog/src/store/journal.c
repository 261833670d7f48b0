#include "store/journal.h"

#include "input/files/sqlite_files.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    POLL_MS = 5,
    TELL_OF_WAIT_MS = 2000,
    STOPPING_PATIENCE_MS = 10 * 1000,
    /*
     * While a writer waits for the readers of a database at rest, SQLite lets no new ones in. So
     * that neither side starves, it waits in attempts that double, with a break after each.
     */
    FIRST_ATTEMPT_MS = 250,
    LONGEST_ATTEMPT_MS = READER_PATIENCE_MS / 2,
    LONGEST_BREAK_MS = 150
};

static const char *real_path(const gclog_db *db)
{
    return sqlite3_db_filename(db->sqlite, "main");
}

gclog_status journal_check_names(const char *path, gclog_error *error)
{
    static const char *const suffixes[] = {JOURNAL_SUFFIX, WAL_SUFFIX};
    char resolved[PATH_MAX];
    const char *database = realpath(path, resolved) ? resolved : path;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        struct companion_path other = companion_path(database, suffixes[i]);
        if (starts_as(other.text) == STARTS_OTHERWISE)
            return FAIL(error, GCLOG_EIO,
                        "%s: SQLite would delete %s, taking it for a journal; rename one of them",
                        path, basename(other.text));
    }
    return GCLOG_OK;
}

static bool is_unwritable(const gclog_db *db, const char *suffix)
{
    return access(companion_path(real_path(db), suffix).text, W_OK) != 0 && errno == EACCES;
}

/* With the database to ourselves, the shared memory is stale and an empty log holds nothing. */
static gclog_status remove_leftover(const gclog_db *db, const char *suffix, gclog_error *error)
{
    struct companion_path path = companion_path(real_path(db), suffix);
    bool holds_data = strcmp(suffix, WAL_SUFFIX) == 0 && companion_bytes(real_path(db), suffix) > 0;
    if (!is_unwritable(db, suffix) || (!holds_data && unlink(path.text) == 0))
        return GCLOG_OK;
    return FAIL(error, GCLOG_EIO, "%.400s belongs to another user, who must %s", path.text,
                holds_data ? "open the database once, or make that file writable" : "delete it");
}

gclog_status journal_remove_leftovers(gclog_db *db, gclog_error *error)
{
    sqlite3_file *file = sqlite_file_of(db->sqlite);
    const sqlite3_io_methods *io = file->pMethods;
    int64_t started_ms = monotonic_ms();
    while (is_unwritable(db, WAL_SUFFIX) || is_unwritable(db, SHM_SUFFIX)) {
        bool alone = io->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_OK &&
                     io->xLock(file, SQLITE_LOCK_RESERVED) == SQLITE_OK &&
                     io->xLock(file, SQLITE_LOCK_EXCLUSIVE) == SQLITE_OK;
        gclog_status status = alone ? remove_leftover(db, WAL_SUFFIX, error) : GCLOG_OK;
        if (alone && status == GCLOG_OK)
            status = remove_leftover(db, SHM_SUFFIX, error);
        io->xUnlock(file, SQLITE_LOCK_NONE);
        if (alone)
            return status;
        if (monotonic_ms() - started_ms > WRITER_PATIENCE_MS)
            return db_in_use(db, error);
        sqlite3_sleep(LONGEST_BREAK_MS);
    }
    return GCLOG_OK;
}

/*
 * The first to read a database in WAL mode creates these, and they are then that user's. So they
 * are there before the mode changes; SQLite ignores them while they are empty. mknod() leaves no
 * descriptor to close.
 */
static void create_companions(const gclog_db *db)
{
    static const char *const suffixes[] = {WAL_SUFFIX, SHM_SUFFIX};
    struct stat database;
    for (size_t i = 0; i < COUNT_OF(suffixes) && stat(real_path(db), &database) == 0; i++) {
        struct companion_path path = companion_path(real_path(db), suffixes[i]);
        if (mknod(path.text, S_IFREG, 0) == 0)
            chmod(path.text, database.st_mode & ACCESSPERMS);
    }
}

static int note_mode(void *is_wal, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(bool *)is_wal = values[0] && strcmp(values[0], "wal") == 0;
    return 0;
}

/* Runs statements, of which the last to give a row asks for or sets the journal mode. */
static int run_for_mode(bool *is_wal, sqlite3 *sqlite, const char *sql)
{
    *is_wal = false;
    return sqlite3_exec(sqlite, sql, note_mode, is_wal, NULL);
}

/* After a read in WAL mode the connection keeps a lock, so nobody else can change the mode. */
#define READ_AND_ASK_MODE "PRAGMA schema_version; PRAGMA journal_mode"

static int enter_wal(gclog_db *db)
{
    bool is_wal;
    int code = run_for_mode(&is_wal, db->sqlite, READ_AND_ASK_MODE);
    if (code != SQLITE_OK || is_wal)
        return code;
    create_companions(db);
    /*
     * The change is a few bytes of the first sector, and needs no journal. One that a kill left
     * behind would keep out every reader who cannot roll it back.
     */
    code =
        run_for_mode(&is_wal, db->sqlite,
                     "PRAGMA journal_mode = MEMORY; PRAGMA journal_mode = WAL; " READ_AND_ASK_MODE);
    return code != SQLITE_OK || is_wal ? code : SQLITE_BUSY;
}

struct turn {
    gclog_db *db;
    const gclog_ingest_options *options;
    int64_t started_ms;
    int64_t attempt_end_ms;
    bool told;
};

static bool is_worth_waiting(struct turn *turn)
{
    const gclog_db *db = turn->db;
    int64_t waited_ms = monotonic_ms() - turn->started_ms;
    if (waited_ms > TELL_OF_WAIT_MS && !turn->told && turn->options && turn->options->note) {
        gclog_error note;
        set_error(&note, "%s: waiting for another program that is using it", db->name);
        turn->options->note(turn->options->context, note.message);
        turn->told = true;
    }
    if (db->follows_on)
        return db->follows_on(db->follower) || waited_ms < STOPPING_PATIENCE_MS;
    return waited_ms < WRITER_PATIENCE_MS;
}

static int wait_in_attempt(void *context, int count)
{
    struct turn *turn = context;
    sqlite3_sleep((int)min_i64(count + 1, 10 * (int64_t)POLL_MS));
    return is_worth_waiting(turn) && monotonic_ms() < turn->attempt_end_ms;
}

static gclog_status attempt_to_begin(bool *busy, gclog_db *db, gclog_error *error)
{
    /* A new database has nothing for readers to go on with, so its pages are written only once. */
    bool needs_wal = !db->in_wal && (!db->is_new || db->follows_on);
    int code = needs_wal ? enter_wal(db) : SQLITE_OK;
    db->in_wal |= needs_wal && code == SQLITE_OK;
    /* In WAL mode this keeps out only writers. */
    if (code == SQLITE_OK)
        code = sqlite3_exec(db->sqlite, "BEGIN EXCLUSIVE", NULL, NULL, NULL);
    *busy = code == SQLITE_BUSY;
    if (code == SQLITE_OK)
        return GCLOG_OK;
    gclog_status status = *busy ? db_in_use(db, error) : db_failure(db, error);
    /* Whatever the caller writes next must have a journal on disk. */
    bool is_wal;
    if (!db->in_wal && run_for_mode(&is_wal, db->sqlite, "PRAGMA journal_mode") == SQLITE_OK &&
        !is_wal)
        db_exec(db, NULL, "PRAGMA journal_mode = DELETE");
    return status;
}

gclog_status journal_begin(gclog_db *db, const gclog_ingest_options *options, gclog_error *error)
{
    if (db->temporary)
        return db_exec(db, error, "BEGIN IMMEDIATE");
    struct turn turn = {db, options, monotonic_ms()};
    sqlite3_busy_handler(db->sqlite, wait_in_attempt, &turn);
    gclog_status status;
    for (int64_t attempt_ms = FIRST_ATTEMPT_MS;;) {
        bool busy;
        int64_t attempt_start_ms = monotonic_ms();
        turn.attempt_end_ms = attempt_start_ms + attempt_ms;
        status = attempt_to_begin(&busy, db, error);
        if (!busy || !is_worth_waiting(&turn))
            break;
        int64_t took_ms = monotonic_ms() - attempt_start_ms;
        sqlite3_sleep(POLL_MS + (int)min_i64(took_ms, LONGEST_BREAK_MS));
        attempt_ms = min_i64(max_i64(attempt_ms, 2 * took_ms), LONGEST_ATTEMPT_MS);
    }
    sqlite3_busy_timeout(db->sqlite, WRITER_PATIENCE_MS);
    return status;
}

static bool leave_wal(sqlite3 *sqlite)
{
    bool is_wal;
    /* Closing would otherwise delete the files, and leave the database in WAL mode. */
    sqlite3_db_config(sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    return run_for_mode(&is_wal, sqlite, "PRAGMA journal_mode = MEMORY") == SQLITE_OK && !is_wal;
}

/* With exclusive locking SQLite needs no shared memory, for which a full disk has no room. */
static bool leave_wal_anew(const char *path)
{
    sqlite3 *sqlite;
    bool was_wal;
    bool left = sqlite_open_path(&sqlite, path, "", SQLITE_OPEN_READWRITE) == SQLITE_OK &&
                run_for_mode(&was_wal, sqlite,
                             "PRAGMA locking_mode = EXCLUSIVE; " READ_AND_ASK_MODE) == SQLITE_OK &&
                leave_wal(sqlite);
    if (left && was_wal)
        unlink(companion_path(path, SHM_SUFFIX).text);
    sqlite3_close(sqlite);
    return left;
}

void journal_close(gclog_db *db)
{
    enum {
        ATTEMPTS = 3
    };
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", real_path(db));
    sqlite3_set_authorizer(db->sqlite, NULL, NULL);
    sqlite3_busy_timeout(db->sqlite, 0);
    db_exec(db, NULL, "ROLLBACK");
    db_exec(db, NULL, "PRAGMA query_only = OFF");
    bool left = leave_wal(db->sqlite);
    /* Whoever stays may be unable to write, so the file is brought as far as it can be. */
    if (!left && !db->read_only)
        sqlite3_wal_checkpoint(db->sqlite, "main");
    sqlite3_close_v2(db->sqlite);
    /* Two that close at once each see the other. */
    for (int i = 0; i < ATTEMPTS && !left; i++) {
        unsigned char random;
        sqlite3_randomness(1, &random);
        usleep(4 * (unsigned)random);
        left = leave_wal_anew(path);
    }
}

gclog_status journal_pin(gclog_db *db, gclog_error *error)
{
    sqlite3_file *file = sqlite_file_of(db->sqlite);
    int64_t started_ms = monotonic_ms();
    /* Any other failure comes again at the first read, with its cause. */
    while (file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_BUSY) {
        if (monotonic_ms() - started_ms > READER_PATIENCE_MS)
            return db_in_use(db, error);
        sqlite3_sleep(POLL_MS);
    }
    return GCLOG_OK;
}

enum journal_state journal_state_of(const gclog_db *db)
{
    enum {
        READ_VERSION_OFFSET = 19,
        WAL_VERSION = 2
    };
    /* SQLite heeds a log that holds something, whatever the header says. */
    if (companion_bytes(real_path(db), WAL_SUFFIX) > 0)
        return JOURNAL_IN_USE;
    sqlite3_file *file = sqlite_file_of(db->sqlite);
    char version = 0;
    file->pMethods->xRead(file, &version, 1, READ_VERSION_OFFSET);
    if (version != WAL_VERSION)
        return JOURNAL_AT_REST;
    return gclog_known(companion_bytes(real_path(db), SHM_SUFFIX)) ? JOURNAL_IN_USE
                                                                   : JOURNAL_CLOSED_WAL;
}

bool journal_may_be_created(const gclog_db *db)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", real_path(db));
    const char *folder = dirname(copy);
    struct stat file;
    struct statvfs disk;
    /* As root, SQLite hands them to the owner. */
    return !sqlite3_db_readonly(db->sqlite, "main") && stat(real_path(db), &file) == 0 &&
           (file.st_uid == geteuid() || geteuid() == 0) && access(folder, W_OK) == 0 &&
           statvfs(folder, &disk) == 0 && disk.f_bavail * disk.f_frsize >= MIB;
}
