/* JDK 8's one log: on standard output, or in the file of -Xloggc, which may rotate. */
#include "simulator/emit/legacy_log.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char current_suffix[] = ".current";

struct numbered_path {
    char text[PATH_MAX];
};

static struct numbered_path numbered(const gclog_writer *writer, int64_t number, const char *suffix)
{
    struct numbered_path path;
    snprintf(path.text, sizeof path.text, "%s.%" PRId64 "%s", writer->legacy.output.name, number,
             suffix);
    return path;
}

static gclog_figure local_time(const gclog_writer *writer)
{
    return log_local_time(writer, writer->now_ns, "%F %T");
}

/* A device such as /dev/stdout cannot be renamed. */
static bool can_rotate(const struct legacy_options *options)
{
    struct stat file;
    return options->output.is_file && options->file_count > 0 &&
           (stat(options->output.name, &file) != 0 || S_ISREG(file.st_mode));
}

static void open_numbered(gclog_writer *writer)
{
    struct legacy_options *options = &writer->legacy;
    for (int64_t number = 0; number < options->file_count; number++) {
        log_spare(writer, numbered(writer, number, "").text);
        log_spare(writer, numbered(writer, number, current_suffix).text);
    }
    log_open_path(writer, &options->output, numbered(writer, 0, current_suffix).text);
}

void legacy_open(gclog_writer *writer)
{
    struct legacy_options *options = &writer->legacy;
    struct log_output *output = &options->output;
    if (output->is_file)
        log_expand_name(writer, output, "pid");
    if (options->on[ROTATE_FILES] && !can_rotate(options)) {
        options->on[ROTATE_FILES] = false;
        if (writer->options.err)
            fputs(
                "GC log rotation is turned off: it needs -Xloggc:FILE and -XX:NumberOfGCLogFiles\n",
                writer->options.err);
    }
    if (options->on[ROTATE_FILES] && options->file_count > 1) {
        open_numbered(writer);
    } else if (output->is_file) {
        log_spare(writer, output->name);
        log_open_path(writer, output, output->name);
    } else {
        output->file = writer->options.out;
    }
    if (options->has_header)
        print_header(writer);
}

static void start_over(gclog_writer *writer)
{
    struct log_output *output = &writer->legacy.output;
    log_close(writer, output);
    log_open_path(writer, output, output->name);
    log_print(writer, "File  %s rotated at %s\n", output->name, local_time(writer).text);
}

static void go_to_next_file(gclog_writer *writer)
{
    struct legacy_options *options = &writer->legacy;
    struct log_output *output = &options->output;
    struct numbered_path saved = numbered(writer, options->file_number, "");
    log_print(writer, "%s GC log file has reached the maximum size. Saved as %s\n",
              local_time(writer).text, saved.text);
    log_close(writer, output);
    if (rename(numbered(writer, options->file_number, current_suffix).text, saved.text) != 0)
        writer_fail(writer, saved.text);

    options->file_number = (options->file_number + 1) % options->file_count;
    struct numbered_path next = numbered(writer, options->file_number, "");
    if (writer->status == GCLOG_OK && remove(next.text) != 0 && errno != ENOENT)
        writer_fail(writer, next.text);
    log_open_path(writer, output, numbered(writer, options->file_number, current_suffix).text);
    log_print(writer, "%s GC log file created %s\n", local_time(writer).text, next.text);
}

void legacy_rotate_if_full(gclog_writer *writer)
{
    const struct legacy_options *options = &writer->legacy;
    if (!options->on[ROTATE_FILES] || options->file_bytes == 0 || writer->status != GCLOG_OK ||
        options->output.written_bytes < max_i64(options->file_bytes, LEAST_LEGACY_FILE_BYTES))
        return;
    (options->file_count == 1 ? start_over : go_to_next_file)(writer);
    print_header(writer);
}
