/* gzip, through zlib: libarchive skips its checksum, and would let changed digits through. */
#include "base/common.h"
#include "input/unpack/unpack.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#define GZIP_WINDOW (MAX_WBITS + 16)

struct gzip_stream {
    struct source_stream stream;
    const struct layer *layer;
    z_stream zlib;
    bool between_members; /* `cat a.gz b.gz` is a gzip file too. */
    char block[BLOCK_BYTES];
};

/* Leaves no input only at the end of the file. */
static gclog_status refill(struct gzip_stream *gzip, gclog_error *error)
{
    z_stream *zlib = &gzip->zlib;
    for (;;) {
        /* Tapes and some uploaders pad a file with zeros. */
        for (; gzip->between_members && zlib->avail_in > 0 && !*zlib->next_in; zlib->avail_in--)
            zlib->next_in++;
        if (zlib->avail_in > 0)
            return GCLOG_OK;
        const char *bytes;
        size_t length;
        TRY(source_read(gzip->layer->source, &bytes, &length, error));
        if (length == 0)
            return GCLOG_OK;
        zlib->next_in = (const Bytef *)bytes;
        zlib->avail_in = (uInt)length;
    }
}

static gclog_status produce_inflated(struct source_stream *stream, const char **bytes,
                                     size_t *length, gclog_error *error)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream;
    z_stream *zlib = &gzip->zlib;
    zlib->next_out = (Bytef *)gzip->block;
    zlib->avail_out = BLOCK_BYTES;
    while (zlib->avail_out == BLOCK_BYTES) {
        TRY(refill(gzip, error));
        if (zlib->avail_in == 0 && gzip->between_members)
            break;
        int result = inflate(zlib, Z_NO_FLUSH);
        gzip->between_members = result == Z_STREAM_END;
        if (result == Z_STREAM_END)
            inflateReset(zlib);
        else if (result == Z_MEM_ERROR)
            return FAIL_NO_MEMORY(error);
        else if (result != Z_OK)
            return layer_damaged(gzip->layer, zlib->msg ? zlib->msg : "it ends too soon", error);
    }
    *bytes = gzip->block;
    *length = BLOCK_BYTES - zlib->avail_out;
    return GCLOG_OK;
}

gclog_status unpack_gzip(const struct layer *layer, gclog_error *error)
{
    struct gzip_stream *gzip = calloc(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->zlib, GZIP_WINDOW) != Z_OK) {
        free(gzip);
        return FAIL_NO_MEMORY(error);
    }
    gzip->stream.produce = produce_inflated;
    gzip->layer = layer;
    gclog_status status = unpack_content(layer, &gzip->stream, NULL, error);
    inflateEnd(&gzip->zlib);
    free(gzip);
    return status;
}
