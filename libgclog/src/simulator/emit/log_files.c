/* Where lines go: streams, and files that rotate as the JVM's do. */
#include "simulator/emit/log_writer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void writer_fail(gclog_writer *writer, const char *name)
{
    if (writer->status == GCLOG_OK)
        writer->status = file_error(&writer->error, name);
}

/* Replaces the first `pattern` in the output's name. */
static void expand(gclog_writer *writer, struct log_output *output, const char *pattern,
                   const char *value)
{
    const char *found = strstr(output->name, pattern);
    char *expanded;
    if (!found)
        return;
    if (asprintf(&expanded, "%.*s%s%s", (int)(found - output->name), output->name, value,
                 found + strlen(pattern)) < 0) {
        writer_fail(writer, output->name);
        return;
    }
    free(output->name);
    output->name = expanded;
}

void log_expand_name(gclog_writer *writer, struct log_output *output, const char *pid_prefix)
{
    char pid[32];
    snprintf(pid, sizeof pid, "%s%lld", pid_prefix, (long long)writer->pid);
    expand(writer, output, "%t", log_local_time(writer, 0, "%F_%H-%M-%S").text);
    expand(writer, output, "%p", pid);
}

static void name_archive(char *path, const struct log_output *output, int64_t number)
{
    int digits = (int)strlen(log_decimal(max_i64(output->file_count - 1, 0), 1, 0).text);
    snprintf(path, PATH_MAX, "%s.%0*lld", output->name, digits, (long long)number);
}

static void archive(gclog_writer *writer, struct log_output *output)
{
    char path[PATH_MAX];
    name_archive(path, output, output->next_archive);
    output->next_archive = (output->next_archive + 1) % output->file_count;
    if (rename(output->name, path) != 0)
        writer_fail(writer, path);
}

static bool is_earlier(struct timespec a, struct timespec b)
{
    return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

/* The first number that is unused, or else that of the oldest file. */
static int64_t first_archive(const struct log_output *output)
{
    int64_t oldest = 0;
    struct timespec oldest_time = {0};
    for (int64_t number = 0; number < output->file_count; number++) {
        char path[PATH_MAX];
        struct stat file;
        name_archive(path, output, number);
        if (stat(path, &file) != 0)
            return number;
        if (number == 0 || is_earlier(file.st_mtim, oldest_time)) {
            oldest = number;
            oldest_time = file.st_mtim;
        }
    }
    return oldest;
}

void log_open_path(gclog_writer *writer, struct log_output *output, const char *path)
{
    output->written_bytes = 0;
    if (writer->status == GCLOG_OK && !(output->file = fopen(path, "w")))
        writer_fail(writer, path);
}

/* A pasted command line may well name the real log, which rotation would soon overwrite. */
void log_spare(gclog_writer *writer, const char *path)
{
    struct stat file;
    if (writer->status == GCLOG_OK && !writer->options.reuse_files && stat(path, &file) == 0 &&
        S_ISREG(file.st_mode) && file.st_size > 0)
        writer->status = FAIL(&writer->error, GCLOG_EARGUMENT, "%.400s exists", path);
}

static void spare_rotated_set(gclog_writer *writer, const struct log_output *output)
{
    log_spare(writer, output->name);
    for (int64_t number = 0; number < output->file_count; number++) {
        char path[PATH_MAX];
        name_archive(path, output, number);
        log_spare(writer, path);
    }
}

void log_open(gclog_writer *writer, struct log_output *output)
{
    if (!output->is_file) {
        output->file =
            strcmp(output->name, "stderr") == 0 ? writer->options.err : writer->options.out;
        return;
    }
    log_expand_name(writer, output, "");
    struct stat file;
    bool exists = stat(output->name, &file) == 0;
    if (exists && !S_ISREG(file.st_mode))
        output->file_count = 0;
    spare_rotated_set(writer, output);
    if (exists && output->file_count > 0 && writer->status == GCLOG_OK) {
        output->next_archive = first_archive(output);
        archive(writer, output);
    }
    log_open_path(writer, output, output->name);
}

void log_close(gclog_writer *writer, struct log_output *output)
{
    if (output->file && (output->is_file ? fclose(output->file) : fflush(output->file)) != 0)
        writer_fail(writer, output->name);
    output->file = NULL;
}

void log_write(gclog_writer *writer, struct log_output *output, const char *text, size_t length)
{
    if (!output->file)
        return;
    if (fwrite(text, 1, length, output->file) != length ||
        (writer->options.realtime && fflush(output->file) != 0))
        writer_fail(writer, output->name);
    output->written_bytes += (int64_t)length;
    if (output->is_file && output->file_count > 0 && output->file_bytes > 0 &&
        output->written_bytes >= output->file_bytes) {
        log_close(writer, output);
        archive(writer, output);
        log_open_path(writer, output, output->name);
    }
}
