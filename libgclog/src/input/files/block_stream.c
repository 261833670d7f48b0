#include "input/files/block_stream.h"

#include "base/common.h"

#include <stdio.h>
#include <string.h>

gclog_status stream_peek(struct source_stream *stream, gclog_error *error)
{
    while (!stream->ended && stream->head_length < HEAD_BYTES &&
           !memchr(stream->head, '\n', stream->head_length)) {
        const char *bytes;
        size_t length;
        TRY(stream->produce(stream, &bytes, &length, error));
        if (length == 0) {
            stream->ended = true;
            stream->earlier_length = stream->head_length;
            stream->last_length = 0;
            break;
        }
        size_t room = HEAD_BYTES - stream->head_length;
        size_t taken = length < room ? length : room;
        memcpy(stream->head + stream->head_length, bytes, taken);
        stream->earlier_length = stream->head_length;
        stream->head_length += taken;
        stream->last = bytes;
        stream->last_length = length;
    }
    return GCLOG_OK;
}

gclog_status stream_read(struct source_stream *stream, const char **bytes, size_t *length,
                         gclog_error *error)
{
    *bytes = stream->head;
    *length = stream->earlier_length;
    stream->earlier_length = 0;
    if (*length == 0 && stream->last_length > 0) {
        *bytes = stream->last;
        *length = stream->last_length;
        stream->last_length = 0;
    }
    if (*length > 0 || stream->ended)
        return GCLOG_OK;
    TRY(stream->produce(stream, bytes, length, error));
    stream->ended = *length == 0;
    return GCLOG_OK;
}

int64_t stream_seek(struct source_stream *stream, int64_t offset, int whence)
{
    if (whence == SEEK_CUR)
        offset -= (int64_t)(stream->earlier_length + stream->last_length);
    stream->earlier_length = 0;
    stream->last_length = 0;
    stream->ended = false;
    return stream->move(stream, offset, whence);
}

gclog_status stream_drain(struct source_stream *stream, gclog_error *error)
{
    const char *bytes;
    size_t length;
    do
        TRY(stream_read(stream, &bytes, &length, error));
    while (length > 0);
    return GCLOG_OK;
}

gclog_status source_read(struct source *source, const char **bytes, size_t *length,
                         gclog_error *error)
{
    return stream_read(source->stream, bytes, length, error);
}

void source_seek(struct source *source, int64_t offset)
{
    stream_seek(source->stream, offset, SEEK_SET);
}
