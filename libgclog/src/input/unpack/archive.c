/* Archives and compressed files, streamed through libarchive. */
#include "base/ascii.h"
#include "base/common.h"
#include "input/unpack/unpack.h"
#include "input/unpack/zip_tail.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct archive_reader {
    struct source_stream stream; /* Of the current member. */
    const struct layer *layer;
    struct archive *archive;
    locale_t utf8;
    /* A failure of the stream underneath, which libarchive cannot carry. */
    gclog_status outer_status;
    gclog_error outer_error;
    int64_t supplied_bytes;
    int64_t unpadded_bytes; /* The same, without the zeros at their end. */
    bool keeps_tail;
    struct zip_tail tail;
    char block[BLOCK_BYTES];
};

static la_ssize_t supply_block(struct archive *archive, void *context, const void **block)
{
    (void)archive;
    struct archive_reader *reader = context;
    const char *bytes = NULL;
    size_t length = 0;
    if (reader->outer_status == GCLOG_OK)
        reader->outer_status =
            source_read(reader->layer->source, &bytes, &length, &reader->outer_error);
    size_t unpadded = reader->outer_status == GCLOG_OK ? length : 0;
    while (unpadded > 0 && !bytes[unpadded - 1])
        unpadded--;
    if (unpadded > 0)
        reader->unpadded_bytes = reader->supplied_bytes + (int64_t)unpadded;
    reader->supplied_bytes += (int64_t)length;
    if (reader->keeps_tail && reader->outer_status == GCLOG_OK)
        zip_tail_add(&reader->tail, bytes, length);
    *block = bytes;
    return reader->outer_status == GCLOG_OK ? (la_ssize_t)length : ARCHIVE_FATAL;
}

static la_int64_t seek_in_file(struct archive *archive, void *context, la_int64_t offset,
                               int whence)
{
    (void)archive;
    struct archive_reader *reader = context;
    int64_t position = stream_seek(reader->layer->source->stream, offset, whence);
    return position < 0 ? ARCHIVE_FATAL : position;
}

static gclog_status failure(struct archive_reader *reader, gclog_error *error)
{
    if (reader->outer_status != GCLOG_OK)
        return FAIL(error, reader->outer_status, "%s", reader->outer_error.message);
    if (archive_errno(reader->archive) == ENOMEM)
        return FAIL_NO_MEMORY(error);
    const char *detail = archive_error_string(reader->archive);
    return layer_damaged(reader->layer, detail ? detail : "it ends too soon", error);
}

static gclog_status produce_member(struct source_stream *stream, const char **bytes, size_t *length,
                                   gclog_error *error)
{
    struct archive_reader *reader = (struct archive_reader *)stream;
    la_ssize_t got = archive_read_data(reader->archive, reader->block, BLOCK_BYTES);
    if (got < 0)
        return failure(reader, error);
    *bytes = reader->block;
    *length = (size_t)got;
    return GCLOG_OK;
}

static gclog_status read_to_end(struct archive_reader *reader, gclog_error *error)
{
    const void *block;
    la_ssize_t length;
    while ((length = supply_block(reader->archive, reader, &block)) > 0)
        continue;
    return length < 0 ? failure(reader, error) : GCLOG_OK;
}

/*
 * Parallel compressors and `cat` write several streams. After a whole one of bzip2 or lz4,
 * libarchive takes anything but a whole header for the end of the file.
 */
static gclog_status check_nothing_follows(struct archive_reader *reader, gclog_error *error)
{
    TRY(read_to_end(reader, error));
    if (reader->unpadded_bytes > archive_filter_bytes(reader->archive, -1))
        return layer_damaged(reader->layer, "more follows its last whole stream", error);
    return GCLOG_OK;
}

static gclog_status produce_decompressed(struct source_stream *stream, const char **bytes,
                                         size_t *length, gclog_error *error)
{
    TRY(produce_member(stream, bytes, length, error));
    return *length > 0 ? GCLOG_OK : check_nothing_follows((struct archive_reader *)stream, error);
}

/* Sets `entry` to NULL after the last. */
static gclog_status next_member(struct archive_reader *reader, struct archive_entry **entry,
                                gclog_error *error)
{
    /* libarchive drops a name that the locale cannot spell. */
    locale_t previous = uselocale(reader->utf8);
    int result = archive_read_next_header(reader->archive, entry);
    uselocale(previous);
    if (result == ARCHIVE_EOF)
        *entry = NULL;
    else if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
        return failure(reader, error);
    reader->stream = (struct source_stream){.produce = produce_member};
    return GCLOG_OK;
}

static gclog_status visit_member(struct archive_reader *reader, struct archive_entry *entry,
                                 gclog_error *error)
{
    const char *name = archive_entry_pathname(entry);
    /* Members of one name would pass for a rotated set. */
    char unnamed[32];
    if (!name) {
        snprintf(unnamed, sizeof unnamed, "(member %d)", archive_file_count(reader->archive));
        name = unnamed;
    }
    if (has_prefix(name, "./"))
        name += 2;
    /* What macOS adds for each file is not something that the user packed. */
    bool resource_fork = fnmatch("._*", basename(name), 0) == 0;
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) || resource_fork)
        return GCLOG_OK;
    if (archive_entry_is_encrypted(entry))
        return FAIL(error, GCLOG_EFORMAT, "%s: %s is encrypted; unpack it with its password first",
                    reader->layer->source->name, name);
    /* A zip's times may be in any zone. What comes through a pipe is known by having no time. */
    struct source outer = *reader->layer->source;
    struct layer layer = *reader->layer;
    layer.source = &outer;
    int64_t modified_s = archive_entry_mtime(entry);
    if (strcmp(layer.format, "tar") == 0 && gclog_known(outer.modified_ns) && modified_s >= 0 &&
        modified_s < INT64_MAX / NS_PER_S)
        outer.modified_ns = modified_s * NS_PER_S;
    return unpack_content(&layer, &reader->stream, name, error);
}

static gclog_status visit_members(struct archive_reader *reader, gclog_error *error)
{
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (archive_read_open1(reader->archive) != ARCHIVE_OK)
        return failure(reader, error);
    for (;;) {
        struct archive_entry *entry;
        TRY(next_member(reader, &entry, error));
        if (!entry)
            return GCLOG_OK;
        TRY(visit_member(reader, entry, error));
    }
}

static gclog_status read_compressed(struct archive_reader *reader, gclog_error *error)
{
    struct archive *archive = reader->archive;
    /* Only this layer's, as libarchive would go on to take off the next, unchecked. */
    const char *format = reader->layer->format;
    if (strcmp(format, "bzip2") == 0)
        archive_read_support_filter_bzip2(archive);
    else if (strcmp(format, "xz") == 0)
        archive_read_support_filter_xz(archive);
    else if (strcmp(format, "zstd") == 0)
        archive_read_support_filter_zstd(archive);
    else
        archive_read_support_filter_lz4(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open1(archive) != ARCHIVE_OK)
        return failure(reader, error);
    if (archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE)
        return layer_damaged(reader->layer, "its header is not valid", error);
    struct archive_entry *entry;
    TRY(next_member(reader, &entry, error));
    if (!entry)
        TRY(check_nothing_follows(reader, error));
    reader->stream.produce = produce_decompressed;
    reader->stream.ended = !entry;
    return unpack_content(reader->layer, &reader->stream, NULL, error);
}

static gclog_status read_tar(struct archive_reader *reader, gclog_error *error)
{
    struct archive *archive = reader->archive;
    archive_read_support_format_tar(archive);
    /* Otherwise `cat a.tar b.tar` is read as a.tar. */
    archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
    TRY(visit_members(reader, error));
    /* libarchive takes a file that is cut between two members for a whole one. */
    if (archive_filter_bytes(archive, 0) == archive_read_header_position(archive))
        return layer_damaged(reader->layer, "its end mark is missing", error);
    return stream_drain(reader->layer->source->stream, error);
}

/* Of `cat a.zip b.zip`, libarchive reads the last in a file and the first in a pipe. */
static gclog_status check_is_one_zip(struct archive_reader *reader, gclog_error *error)
{
    TRY(read_to_end(reader, error));
    reader->keeps_tail = false;
    if (zip_tail_is_displaced(&reader->tail))
        return FAIL(error, GCLOG_EFORMAT,
                    "%s: this is several zip files joined, or a damaged one; give each on its own",
                    reader->layer->source->name);
    return GCLOG_OK;
}

static gclog_status read_zip(struct archive_reader *reader, gclog_error *error)
{
    struct source_stream *outer = reader->layer->source->stream;
    reader->keeps_tail = true;
    if (!outer->move) {
        archive_read_support_format_zip_streamable(reader->archive);
        TRY(visit_members(reader, error));
        return check_is_one_zip(reader, error);
    }
    int64_t size = stream_seek(outer, 0, SEEK_END);
    reader->tail.end = stream_seek(outer, max_i64(size - ZIP_TAIL_BYTES, 0), SEEK_SET);
    TRY(check_is_one_zip(reader, error));
    stream_seek(outer, 0, SEEK_SET);
    /* The directory at the end is what counts, and a cut file has none. */
    archive_read_set_seek_callback(reader->archive, seek_in_file);
    archive_read_support_format_zip_seekable(reader->archive);
    return visit_members(reader, error);
}

static gclog_status with_reader(const struct layer *layer,
                                gclog_status (*read)(struct archive_reader *reader,
                                                     gclog_error *error),
                                gclog_error *error)
{
    struct archive_reader *reader = calloc(1, sizeof *reader);
    if (!reader || !(reader->archive = archive_read_new())) {
        free(reader);
        return FAIL_NO_MEMORY(error);
    }
    reader->layer = layer;
    archive_read_set_callback_data(reader->archive, reader);
    archive_read_set_read_callback(reader->archive, supply_block);
    gclog_status status = read(reader, error);
    archive_read_free(reader->archive);
    if (reader->utf8)
        freelocale(reader->utf8);
    free(reader);
    return status;
}

gclog_status unpack_compressed(const struct layer *layer, gclog_error *error)
{
    return with_reader(layer, read_compressed, error);
}

gclog_status unpack_tar(const struct layer *layer, gclog_error *error)
{
    return with_reader(layer, read_tar, error);
}

gclog_status unpack_zip(const struct layer *layer, gclog_error *error)
{
    return with_reader(layer, read_zip, error);
}
