/* UTF-16 with a byte-order mark, which is what `>` writes in Windows PowerShell. */
#include "base/common.h"
#include "input/unpack/unpack.h"

#include <endian.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define UNIT_BYTES 2
#define MAX_UTF8_PER_UNIT 3
#define STRIDE_UNITS 64
#define STRIDE_BYTES ((size_t)STRIDE_UNITS * UNIT_BYTES)
#define MAX_LEFT_OVER 3 /* Of a surrogate pair that a block cuts. */
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

struct utf16_stream {
    struct source_stream stream;
    const struct layer *layer;
    iconv_t converter;
    bool big_endian;
    size_t waiting; /* Bytes at the start of `input`. */
    char input[MAX_LEFT_OVER + BLOCK_BYTES];
    char output[(MAX_LEFT_OVER + BLOCK_BYTES) / UNIT_BYTES * MAX_UTF8_PER_UNIT];
};

/* A log is nearly all ASCII, on which this loop, as vector code, is many times iconv's speed. */
static bool narrow_ascii(char *restrict out, const char *restrict in, bool big_endian)
{
    uint16_t all_bits = 0;
    for (size_t i = 0; i < STRIDE_UNITS; i++) {
        uint16_t unit;
        memcpy(&unit, in + i * UNIT_BYTES, sizeof unit);
        unit = big_endian ? be16toh(unit) : le16toh(unit);
        all_bits |= unit;
        out[i] = (char)unit;
    }
    return all_bits < 0x80;
}

/* Converts what is whole of `input`, and returns the length of the result. */
static size_t convert(struct utf16_stream *utf16)
{
    char *in = utf16->input, *end = in + utf16->waiting;
    char *out = utf16->output;
    while (in < end) {
        size_t left = (size_t)(end - in);
        if (left >= STRIDE_BYTES && narrow_ascii(out, in, utf16->big_endian)) {
            in += STRIDE_BYTES;
            out += STRIDE_UNITS;
            continue;
        }
        size_t stride = left < STRIDE_BYTES ? left : STRIDE_BYTES;
        size_t room = (size_t)(utf16->output + sizeof utf16->output - out);
        if (iconv(utf16->converter, &in, &stride, &out, &room) != (size_t)-1)
            continue;
        if (errno == EILSEQ) { /* Half a surrogate pair. */
            out = mempcpy(out, REPLACEMENT_CHARACTER, strlen(REPLACEMENT_CHARACTER));
            in += UNIT_BYTES;
        } else if (left <= STRIDE_BYTES) {
            break;
        }
    }
    utf16->waiting = (size_t)(end - in);
    memmove(utf16->input, in, utf16->waiting);
    return (size_t)(out - utf16->output);
}

static gclog_status produce_utf8(struct source_stream *stream, const char **bytes, size_t *length,
                                 gclog_error *error)
{
    struct utf16_stream *utf16 = (struct utf16_stream *)stream;
    do {
        TRY(source_read(utf16->layer->source, bytes, length, error));
        if (*length == 0)
            return GCLOG_OK;
        memcpy(utf16->input + utf16->waiting, *bytes, *length);
        utf16->waiting += *length;
        *length = convert(utf16);
    } while (*length == 0);
    *bytes = utf16->output;
    return GCLOG_OK;
}

gclog_status unpack_utf16(const struct layer *layer, gclog_error *error)
{
    struct utf16_stream *utf16 = calloc(1, sizeof *utf16);
    if (!utf16)
        return FAIL_NO_MEMORY(error);
    utf16->stream.produce = produce_utf8;
    utf16->layer = layer;
    utf16->big_endian = strcmp(layer->format, "UTF-16BE") == 0;
    utf16->converter = iconv_open("UTF-8", layer->format);
    gclog_status status;
    if ((intptr_t)utf16->converter == -1) {
        status = FAIL(error, GCLOG_EIO, "%s: cannot convert from %s: %s", layer->source->name,
                      layer->format, strerror(errno));
    } else {
        status = unpack_content(layer, &utf16->stream, NULL, error);
        iconv_close(utf16->converter);
    }
    free(utf16);
    return status;
}
