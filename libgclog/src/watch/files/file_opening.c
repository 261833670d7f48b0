#include "watch/files/file_opening.h"

#include "base/common.h"
#include "base/ignore_event.h"
#include "parse/log_parser.h"
#include "parse/other_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct opening_reader {
    gclog_parser *parser;
    const char *path;
    struct file_opening *opening;
    size_t length;
    char text[8 * OPENING_BYTES];
};

static bool keep_first_stretch(void *context, const struct stretch *stretch)
{
    ((struct opening_reader *)context)->opening->stretch = *stretch;
    return false;
}

struct opening_reader *opening_reader_new(void)
{
    struct opening_reader *reader = malloc(sizeof *reader);
    if (!reader || gclog_parser_new(&reader->parser, "", &(gclog_sink){reader, ignore_event},
                                    NULL) != GCLOG_OK) {
        free(reader);
        return NULL;
    }
    parser_listen(reader->parser, &(struct stream_listener){.stretch_ends = keep_first_stretch});
    return reader;
}

void opening_reader_free(struct opening_reader *reader)
{
    if (reader)
        gclog_parser_free(reader->parser);
    free(reader);
}

static gclog_status take_text(struct opening_reader *reader, struct source *source,
                              gclog_error *error)
{
    struct file_opening *opening = reader->opening;
    opening->is_packed = source->fd < 0;
    if (!opening->is_packed) {
        opening->text_offset = max_i64(lseek(source->fd, 0, SEEK_DATA), 0);
        source_seek(source, opening->text_offset);
    }
    for (size_t length = 1; length > 0 && reader->length < sizeof reader->text;) {
        const char *bytes;
        TRY(source_read(source, &bytes, &length, error));
        size_t nuls = 0;
        while (reader->length == 0 && nuls < length && bytes[nuls] == '\0')
            nuls++;
        opening->text_offset += (int64_t)nuls;
        size_t taken = (size_t)min_i64((int64_t)(length - nuls),
                                       (int64_t)(sizeof reader->text - reader->length));
        if (taken > 0)
            memcpy(reader->text + reader->length, bytes + nuls, taken);
        reader->length += taken;
    }
    return GCLOG_OK;
}

static gclog_status visit_start(void *context, struct source *source, gclog_error *error)
{
    struct opening_reader *reader = context;
    if (strcmp(source->name, reader->path) != 0)
        reader->opening->refusal = "an archive does not grow; `gclog report` reads it";
    else
        TRY(take_text(reader, source, error));
    return GCLOG_STOPPED;
}

static void refuse_database(void *context, const char *name, const char *reason)
{
    (void)name;
    (void)reason;
    ((struct opening_reader *)context)->opening->refusal = "a database; `gclog report` reads it";
}

gclog_status read_opening(struct file_opening *opening, struct opening_reader *reader,
                          const char *path, gclog_error *error)
{
    *opening = (struct file_opening){0};
    stretch_start(&opening->stretch, 1, 0);
    reader->path = path;
    reader->opening = opening;
    reader->length = 0;
    struct source_visitor visitor = {reader, visit_start, .skipped = refuse_database};
    gclog_status status = source_walk(&path, 1, &visitor, error);
    if (status != GCLOG_OK && status != GCLOG_STOPPED)
        return status;
    if (opening->refusal || (opening->refusal = name_other_file(reader->text, reader->length)))
        return GCLOG_OK;
    opening->length = (size_t)min_i64((int64_t)reader->length, OPENING_BYTES);
    memcpy(opening->text, reader->text, opening->length);
    const char *last_end = memrchr(reader->text, '\n', reader->length);
    parser_restart(reader->parser, "");
    /* What is wrong with the text shows when it is read in earnest. */
    gclog_parser_feed(reader->parser, reader->text,
                      last_end ? (size_t)(last_end + 1 - reader->text) : 0, NULL);
    status = gclog_parser_finish(reader->parser, NULL);
    return status == GCLOG_ENOMEM ? FAIL_NO_MEMORY(error) : GCLOG_OK;
}

bool opens_with_text_of(const struct file_opening *whole, const struct file_opening *start)
{
    return start->length > 0 && start->length <= whole->length &&
           memcmp(whole->text, start->text, start->length) == 0;
}
