#include "input/unpack/unpack.h"

#include "base/common.h"
#include "input/files/listing.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct packing {
    const char *name;
    size_t magic_offset;
    const char *magic;
    size_t magic_length;
    gclog_status (*unpack)(const struct layer *layer, gclog_error *error);
};

#define MAGIC(offset, bytes) offset, bytes, sizeof(bytes) - 1

/* Tar is first, as it starts with a member's name, which could be any of the others. */
static const struct packing formats[] = {
    {"tar", MAGIC(257, "ustar\0"), unpack_tar},
    {"tar", MAGIC(257, "ustar  \0"), unpack_tar},
    {"gzip", MAGIC(0, "\x1f\x8b"), unpack_gzip},
    {"bzip2", MAGIC(0, "BZh"), unpack_compressed},
    {"xz", MAGIC(0, "\3757zXZ\0"), unpack_compressed},
    {"zstd", MAGIC(0, "\x28\xb5\x2f\xfd"), unpack_compressed},
    {"zstd", MAGIC(0, "\x50\x2a\x4d\x18"), unpack_compressed}, /* As pzstd starts it. */
    {"lz4", MAGIC(0, "\x04\x22\x4d\x18"), unpack_compressed},
    {"zip", MAGIC(0, "PK\3\4"), unpack_zip},
    {"UTF-16LE", MAGIC(0, "\xff\xfe"), unpack_utf16},
    {"UTF-16BE", MAGIC(0, "\xfe\xff"), unpack_utf16},
};

static const struct packing *format_of(const struct source_stream *stream)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const struct packing *format = &formats[i];
        if (stream->head_length >= format->magic_offset + format->magic_length &&
            memcmp(stream->head + format->magic_offset, format->magic, format->magic_length) == 0)
            return format;
    }
    return NULL;
}

static gclog_status unpack(struct source *source, const struct source_visitor *visitor, int depth,
                           gclog_error *error)
{
    TRY(stream_peek(source->stream, error));
    const struct packing *format = format_of(source->stream);
    if (!format)
        return visitor->visit(visitor->context, source, error);
    /* A jar is a zip too, of thousands of files that would each be a stray. */
    if (!source->named && fnmatch("*.[jwe]ar", source->name, 0) == 0) {
        report_skipped(visitor, source->name, "a Java archive");
        return GCLOG_OK;
    }
    if (depth == MAX_LAYERS)
        return FAIL(error, GCLOG_ELIMIT,
                    "%s: packed more than %d layers deep; unpack the outer ones first",
                    source->name, MAX_LAYERS);
    return format->unpack(&(struct layer){source, visitor, depth, format->name}, error);
}

gclog_status unpack_and_visit(struct source *source, const struct source_visitor *visitor,
                              gclog_error *error)
{
    return unpack(source, visitor, 0, error);
}

gclog_status unpack_content(const struct layer *layer, struct source_stream *content,
                            const char *member, gclog_error *error)
{
    struct source inner = *layer->source;
    inner.fd = -1;
    inner.stream = content;
    char *name = NULL;
    if (member) {
        if (asprintf(&name, "%s/%s", layer->source->name, member) < 0)
            return FAIL_NO_MEMORY(error);
        inner.name = name;
        inner.named = false;
    }
    gclog_status status = unpack(&inner, layer->visitor, layer->depth + 1, error);
    free(name);
    return status;
}

gclog_status layer_damaged(const struct layer *layer, const char *detail, gclog_error *error)
{
    return FAIL(error, GCLOG_EFORMAT, "%s: the %s data is damaged or cut short (%s)",
                layer->source->name, layer->format, detail);
}
