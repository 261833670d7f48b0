/* Following logs as they grow is ingesting them again and again: each round adds only what is new.
 */
#include "store/ingest/ingest.h"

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
    ROUND_MS = 250,
    STREAM_BUFFER_BYTES = 8 << 20
};

struct follower {
    gclog_db *db;
    const gclog_ingest_options *options;
    const char *const *inputs;
    size_t input_count;
    time_t started;
    struct strays *strays;
    char **paths; /* This round's. */
    size_t path_count;
    size_t path_capacity;
};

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

static gclog_status follow_files(struct follower *follower, gclog_follow_fn go_on, void *context,
                                 gclog_error *error)
{
    enum {
        /* A file can vanish, or be half compressed, in the middle of a round. */
        FAILURES_IN_A_ROW = 8
    };
    for (int failures = 0;; poll(NULL, 0, ROUND_MS)) {
        bool last = !go_on(context);
        gclog_status status = ingest_paths(follower, error);
        failures = status == GCLOG_OK ? 0 : failures + 1;
        if (last || failures == FAILURES_IN_A_ROW || status == GCLOG_STOPPED)
            return status;
    }
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / NS_PER_MS;
}

/* Reads for one round. Returns how much came, or -1; sets *ended at the end of the stream. */
static ssize_t gather(char *buffer, bool *ended)
{
    size_t length = 0;
    struct pollfd input = {STDIN_FILENO, POLLIN};
    for (int64_t end_ms = now_ms() + ROUND_MS; !*ended && length < STREAM_BUFFER_BYTES;) {
        int64_t left_ms = end_ms - now_ms();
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
                                  gclog_follow_fn go_on, void *context, gclog_error *error)
{
    static const char name[] = "(standard input)";
    TRY(read_pipe_start(pipe, name, error));
    for (bool ended = false, last = false; !ended && !last;) {
        last = !go_on(context);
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

static gclog_status follow_pipe(struct follower *follower, gclog_follow_fn go_on, void *context,
                                gclog_error *error)
{
    struct log_reading *pipe = NULL;
    char *buffer = malloc(STREAM_BUFFER_BYTES);
    gclog_status status = buffer ? log_reading_new(&pipe, error) : FAIL_NO_MEMORY(error);
    if (status == GCLOG_OK)
        status = follow_rounds(follower, pipe, buffer, go_on, context, error);
    log_reading_free(pipe);
    free(buffer);
    return status;
}

gclog_status gclog_follow(gclog_db *db, const char *const *inputs, size_t count,
                          const gclog_ingest_options *options, gclog_follow_fn go_on, void *context,
                          gclog_error *error)
{
    struct follower follower = {db, options, inputs, count, time(NULL)};
    gclog_status status;
    if (count == 1 && strcmp(inputs[0], "-") == 0)
        return follow_pipe(&follower, go_on, context, error);
    for (size_t i = 0; i < count; i++) {
        struct stat input;
        if (strcmp(inputs[i], "-") == 0)
            return FAIL(error, GCLOG_EARGUMENT, "standard input can only be followed alone");
        if (stat(inputs[i], &input) != 0)
            return file_error(error, inputs[i]);
        if (!S_ISREG(input.st_mode) && !S_ISDIR(input.st_mode))
            return FAIL(error, GCLOG_EARGUMENT, "%s: follow a pipe as standard input, with -",
                        inputs[i]);
    }
    follower.strays = strays_new();
    status =
        follower.strays ? follow_files(&follower, go_on, context, error) : FAIL_NO_MEMORY(error);
    clear_paths(&follower);
    free(follower.paths);
    strays_free(follower.strays);
    return status;
}
