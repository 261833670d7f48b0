/* Following logs as they grow is ingesting them again and again: each round adds only what is new.
 */
#include "store/ingest/ingest.h"
#include "store/ingest/strays.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    STREAM_BUFFER_BYTES = 8 << 20
};

struct follower {
    gclog_db *db;
    const gclog_ingest_options *options;
    const char *const *inputs;
    size_t input_count;
    gclog_follow_fn go_on;
    void *context;
    bool stopping;
    time_t started;
    struct strays *strays;
    char **paths; /* This round's. */
    size_t path_count;
    size_t path_capacity;
};

static bool goes_on(void *context)
{
    struct follower *follower = context;
    follower->stopping = follower->stopping || !follower->go_on(follower->context);
    return !follower->stopping;
}

static bool add_path(struct follower *follower, const char *path)
{
    char *copy = RESERVE(follower->paths, follower->path_capacity, follower->path_count + 1)
                     ? strdup(path)
                     : NULL;
    if (copy)
        follower->paths[follower->path_count++] = copy;
    return copy;
}

static void clear_paths(struct follower *follower)
{
    while (follower->path_count > 0)
        free(follower->paths[--follower->path_count]);
}

/* Rotation moves a file's last lines to another name, perhaps before we have read them. */
static bool add_rotated_files(struct follower *follower, const char *input)
{
    const char *slash = strrchr(input, '/');
    int folder_length = slash ? (int)(slash + 1 - input) : 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.", folder_length, input);
    DIR *folder = opendir(path);
    int64_t family = family_of(input);
    bool added = true;
    for (struct dirent *entry; folder && added && (entry = readdir(folder));) {
        struct stat status;
        snprintf(path, sizeof path, "%.*s%s", folder_length, input, entry->d_name);
        if (entry->d_name[0] == input[folder_length] && strcmp(path, input) != 0 &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            status.st_ctime >= follower->started && family_of(path) == family)
            added = add_path(follower, path);
    }
    if (folder)
        closedir(folder);
    return added;
}

static bool list_paths(struct follower *follower)
{
    clear_paths(follower);
    for (size_t i = 0; i < follower->input_count; i++) {
        const char *input = follower->inputs[i];
        struct stat status;
        bool exists = stat(input, &status) == 0;
        if ((!exists || S_ISREG(status.st_mode)) && !add_rotated_files(follower, input))
            return false;
        if (exists && !add_path(follower, input))
            return false;
    }
    return true;
}

static gclog_status ingest_paths(struct follower *follower, gclog_error *error)
{
    if (!list_paths(follower))
        return FAIL_NO_MEMORY(error);
    struct ingest ingest;
    gclog_status status = ingest_begin(&ingest, follower->db, follower->options, error);
    if (status == GCLOG_OK)
        status = walk_inputs(&ingest, (const char *const *)follower->paths, follower->path_count,
                             follower->strays, error);
    return ingest_end(&ingest, status, error);
}

static bool is_an_input(const struct follower *follower, const char *path)
{
    for (size_t i = 0; i < follower->input_count; i++)
        if (strcmp(follower->inputs[i], path) == 0)
            return true;
    return false;
}

/* A file that is damaged or half written holds up no other, unless the user has asked for it. */
static gclog_status ingest_round(struct follower *follower, gclog_error *error)
{
    for (;;) {
        int64_t started_ms = monotonic_ms();
        gclog_error why;
        gclog_status status = ingest_paths(follower, &why);
        const char *path = strays_failed_path(follower->strays);
        if ((status != GCLOG_EFORMAT && status != GCLOG_ELIMIT) || !path ||
            is_an_input(follower, path)) {
            strays_leave_file(follower->strays, false);
            return status == GCLOG_OK ? status : FAIL(error, status, "%s", why.message);
        }
        strays_set_aside(follower->strays, &why, monotonic_ms() - started_ms);
    }
}

static gclog_status follow_files(struct follower *follower, gclog_error *error)
{
    enum {
        /* A file can vanish in the middle of a round. */
        FAILURES_IN_A_ROW = 8,
        /* Most archives that are being written are whole by then. */
        TELL_OF_FAILURE_MS = 10000
    };
    for (int failures = 0;; poll(NULL, 0, ROUND_MS)) {
        bool last = !goes_on(follower);
        if (last)
            strays_hurry(follower->strays);
        gclog_status status = ingest_round(follower, error);
        strays_tell_failures(follower->strays, follower->options, last ? 0 : TELL_OF_FAILURE_MS);
        failures = status == GCLOG_OK ? 0 : failures + 1;
        if (last || failures == FAILURES_IN_A_ROW || status == GCLOG_STOPPED)
            return status;
    }
}

/* Reads for one round. Returns how much came, or -1; sets *ended at the end of the stream. */
static ssize_t gather(char *buffer, bool *ended)
{
    size_t length = 0;
    struct pollfd input = {STDIN_FILENO, POLLIN};
    for (int64_t end_ms = monotonic_ms() + ROUND_MS; !*ended && length < STREAM_BUFFER_BYTES;) {
        int64_t left_ms = end_ms - monotonic_ms();
        if (left_ms <= 0 || poll(&input, 1, (int)left_ms) <= 0)
            break;
        ssize_t count = read(STDIN_FILENO, buffer + length, STREAM_BUFFER_BYTES - length);
        if (count < 0 && errno != EINTR)
            return -1;
        *ended = count == 0;
        length += count > 0 ? (size_t)count : 0;
    }
    return (ssize_t)length;
}

static gclog_status follow_rounds(struct follower *follower, struct log_reading *pipe, char *buffer,
                                  gclog_error *error)
{
    static const char name[] = "(standard input)";
    TRY(read_pipe_start(pipe, name, error));
    for (bool ended = false, last = false; !ended && !last;) {
        last = !goes_on(follower);
        ssize_t length = gather(buffer, &ended);
        if (length < 0)
            return file_error(error, name);
        if (length == 0 && !ended && !last)
            continue;
        struct ingest ingest;
        gclog_status status = ingest_begin(&ingest, follower->db, follower->options, error);
        if (status == GCLOG_OK)
            status = intake_round(&ingest, pipe, buffer, (size_t)length, ended || last, error);
        TRY(ingest_end(&ingest, status, error));
    }
    return GCLOG_OK;
}

static gclog_status follow_pipe(struct follower *follower, gclog_error *error)
{
    struct log_reading *pipe = NULL;
    char *buffer = malloc(STREAM_BUFFER_BYTES);
    gclog_status status = buffer ? log_reading_new(&pipe, error) : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        status = follow_rounds(follower, pipe, buffer, error);
    log_reading_free(pipe);
    free(buffer);
    return status;
}

static gclog_status follow_paths(struct follower *follower, gclog_error *error)
{
    for (size_t i = 0; i < follower->input_count; i++) {
        const char *path = follower->inputs[i];
        struct stat input;
        if (strcmp(path, "-") == 0)
            return FAIL(error, GCLOG_EARGUMENT, "standard input can only be followed alone");
        if (stat(path, &input) != 0)
            return file_error(error, path);
        if (!S_ISREG(input.st_mode) && !S_ISDIR(input.st_mode))
            return FAIL(error, GCLOG_EARGUMENT, "%s: follow a pipe as standard input, with -",
                        path);
    }
    follower->strays = strays_new();
    gclog_status status = follower->strays ? follow_files(follower, error) : FAIL_NO_MEMORY(error);
    clear_paths(follower);
    free(follower->paths);
    strays_free(follower->strays);
    return status;
}

gclog_status gclog_follow(gclog_db *db, const char *const *inputs, size_t count,
                          const gclog_ingest_options *options, gclog_follow_fn go_on, void *context,
                          gclog_error *error)
{
    struct follower follower = {db, options, inputs, count, go_on, context, .started = time(NULL)};
    db->follows_on = goes_on;
    db->follower = &follower;
    gclog_status status = count == 1 && strcmp(inputs[0], "-") == 0
                              ? follow_pipe(&follower, error)
                              : follow_paths(&follower, error);
    db->follows_on = NULL;
    db->follower = NULL;
    return status;
}
