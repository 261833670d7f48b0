/*
 * UTF-16 with a byte-order mark, which is what `>` writes in Windows PowerShell. Not through
 * iconv(), which loads a module that a container may lack.
 */
#include "base/common.h"
#include "input/unpack/unpack.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#define UNIT_BYTES 2
#define MAX_UTF8_PER_UNIT 3
#define STRIDE_UNITS 64
#define STRIDE_BYTES ((size_t)STRIDE_UNITS * UNIT_BYTES)
#define MAX_LEFT_OVER 3 /* Of a surrogate pair that a block cuts. */
#define REPLACEMENT_CHARACTER 0xfffd

struct utf16_stream {
    struct source_stream stream;
    const struct layer *layer;
    bool big_endian;
    size_t waiting; /* Bytes at the start of `input`. */
    char input[MAX_LEFT_OVER + BLOCK_BYTES];
    char output[(MAX_LEFT_OVER + BLOCK_BYTES) / UNIT_BYTES * MAX_UTF8_PER_UNIT];
};

static uint16_t unit_at(const char *in, bool big_endian)
{
    uint16_t unit;
    memcpy(&unit, in, sizeof unit);
    return big_endian ? be16toh(unit) : le16toh(unit);
}

/* A log is nearly all ASCII, for which this loop becomes vector code. */
static bool narrow_ascii(char *restrict out, const char *restrict in, bool big_endian)
{
    uint16_t all_bits = 0;
    for (size_t i = 0; i < STRIDE_UNITS; i++) {
        uint16_t unit = unit_at(in + i * UNIT_BYTES, big_endian);
        all_bits |= unit;
        out[i] = (char)unit;
    }
    return all_bits < 0x80;
}

/* Returns the bytes that the character takes, or 0 if they have not all come yet. */
static size_t read_utf16(uint32_t *character, const char *in, size_t left, bool big_endian)
{
    if (left < UNIT_BYTES)
        return 0;
    uint32_t first = unit_at(in, big_endian);
    *character = (first & 0xf800) == 0xd800 ? REPLACEMENT_CHARACTER : first;
    if ((first & 0xfc00) != 0xd800)
        return UNIT_BYTES;
    if (left < 2 * UNIT_BYTES)
        return 0;
    uint32_t second = unit_at(in + UNIT_BYTES, big_endian);
    if ((second & 0xfc00) != 0xdc00)
        return UNIT_BYTES;
    *character = 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
    return 2 * UNIT_BYTES;
}

static char *put_utf8(char *out, uint32_t character)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[more] | character >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return out;
}

/* Converts what is whole of `input`, and returns the length of the result. */
static size_t convert(struct utf16_stream *utf16)
{
    char *in = utf16->input, *end = in + utf16->waiting;
    char *out = utf16->output;
    for (const char *next_stride = in;;) {
        size_t left = (size_t)(end - in);
        if (in >= next_stride && left >= STRIDE_BYTES) {
            next_stride = in + STRIDE_BYTES;
            if (narrow_ascii(out, in, utf16->big_endian)) {
                in += STRIDE_BYTES;
                out += STRIDE_UNITS;
                continue;
            }
        }
        uint32_t character;
        size_t length = read_utf16(&character, in, left, utf16->big_endian);
        if (length == 0)
            break;
        in += length;
        out = put_utf8(out, character);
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
    gclog_status status = unpack_content(layer, &utf16->stream, NULL, error);
    free(utf16);
    return status;
}
