/* The text form of a stream: `rate=10m,size=16..4096,life=60s`. */
#include "simulator/workload/program.h"

#include <string.h>

enum {
    DEFAULT_MIN_SIZE = 16,
    DEFAULT_MAX_SIZE = 256
};

static bool read_rate(gclog_stream *stream, char *value)
{
    int64_t bytes;
    if (!gclog_parse_size(&bytes, value))
        return false;
    stream->bytes_per_s = (double)bytes;
    return true;
}

static bool read_every(gclog_stream *stream, char *value)
{
    return gclog_parse_time(&stream->every_ns, value) && stream->every_ns > 0;
}

static bool read_size(gclog_stream *stream, char *value)
{
    char *dots = strstr(value, "..");
    if (dots)
        *dots = '\0';
    return gclog_parse_size(&stream->min_size, value) &&
           gclog_parse_size(&stream->max_size, dots ? dots + strlen("..") : value);
}

static bool read_life(gclog_stream *stream, char *value)
{
    stream->life_ns = GCLOG_FOREVER;
    return strcmp(value, "forever") == 0 || gclog_parse_time(&stream->life_ns, value);
}

static bool read_from(gclog_stream *stream, char *value)
{
    return gclog_parse_time(&stream->from_ns, value);
}

static bool read_until(gclog_stream *stream, char *value)
{
    return gclog_parse_time(&stream->until_ns, value) && stream->until_ns > 0;
}

static bool read_period(gclog_stream *stream, char *value)
{
    return gclog_parse_time(&stream->period_ns, value) && stream->period_ns > 0;
}

static bool read_swing(gclog_stream *stream, char *value)
{
    size_t digits = strspn(value, "0123456789");
    int64_t percent;
    if (strcmp(value + digits, "%") != 0)
        return false;
    value[digits] = '\0';
    if (!gclog_parse_size(&percent, value))
        return false;
    stream->swing = (double)percent / 100;
    return true;
}

static bool read_type(gclog_stream *stream, char *value)
{
    for (const char *at = value; *at; at++)
        if (*at <= ' ' || *at > '~')
            return false;
    return *value &&
           snprintf(stream->type, sizeof stream->type, "%s", value) < (int)sizeof stream->type;
}

static const struct stream_key {
    const char *name;
    bool (*read)(gclog_stream *stream, char *value);
    const char *takes;
} keys[] = {
    {"rate", read_rate, "a size such as 10m"},
    {"every", read_every, "a time such as 10s"},
    {"size", read_size, "a size or MIN..MAX"},
    {"life", read_life, "a time or 'forever'"},
    {"from", read_from, "a time such as 10m"},
    {"until", read_until, "a time such as 10m"},
    {"period", read_period, "a time such as 24h"},
    {"swing", read_swing, "a percentage such as 80%"},
    {"type", read_type, "a class name of up to 127 ASCII characters, without spaces"},
};

static gclog_status read_pair(gclog_stream *stream, const char *pair, int length,
                              gclog_error *error)
{
    char value[2 * GCLOG_TYPE_NAME_SIZE];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        int start = (int)strlen(keys[i].name) + 1;
        if (strncmp(pair, keys[i].name, (size_t)start - 1) != 0 || pair[start - 1] != '=')
            continue;
        snprintf(value, sizeof value, "%.*s", length - start, pair + start);
        if (keys[i].read(stream, value))
            return GCLOG_OK;
        return FAIL(error, GCLOG_EARGUMENT, "%s takes %s, not '%.*s'", keys[i].name, keys[i].takes,
                    length - start, pair + start);
    }
    return FAIL(error, GCLOG_EARGUMENT,
                "'%.*s' is not KEY=VALUE with one of the keys rate, every, size, life, from, "
                "until, period, swing and type",
                length, pair);
}

gclog_status gclog_stream_parse(gclog_stream *stream, const char *text, gclog_error *error)
{
    *stream = (gclog_stream){
        .bytes_per_s = -1, .min_size = DEFAULT_MIN_SIZE, .max_size = DEFAULT_MAX_SIZE};
    do {
        size_t length = strcspn(text, ",");
        TRY(read_pair(stream, text, (int)length, error));
        text += length;
    } while (*text++);
    if ((stream->bytes_per_s >= 0) == (stream->every_ns > 0))
        return FAIL(error, GCLOG_EARGUMENT, "give either rate=SIZE or every=TIME");
    if (stream->every_ns > 0)
        stream->bytes_per_s = 0;
    return stream_check(stream, error);
}

gclog_status stream_check(const gclog_stream *stream, gclog_error *error)
{
    if (stream->min_size < SIZE_UNIT || stream->max_size > LARGEST_OBJECT)
        return FAIL(error, GCLOG_EARGUMENT, "an object's size is between 8 bytes and 16g");
    if (stream->min_size > stream->max_size)
        return FAIL(error, GCLOG_EARGUMENT, "size=MIN..MAX has the larger size first");
    if (stream->until_ns != 0 && stream->until_ns <= stream->from_ns)
        return FAIL(error, GCLOG_EARGUMENT, "until must be later than from");
    if (!(stream->swing >= 0 && stream->swing <= 1))
        return FAIL(error, GCLOG_EARGUMENT, "swing is at most 100%%");
    if ((stream->swing > 0) != (stream->period_ns > 0))
        return FAIL(error, GCLOG_EARGUMENT, "period and swing go together");
    if (stream->period_ns > 0 && stream->period_ns < NS_PER_S)
        return FAIL(error, GCLOG_EARGUMENT, "period is at least 1s");
    if (!(stream->bytes_per_s >= 0) || stream->every_ns < 0 || stream->life_ns < 0)
        return FAIL(error, GCLOG_EARGUMENT, "a stream's rate and times cannot be negative");
    if (stream_bytes_per_ns(stream) * NS_PER_S > (double)MAX_BYTES_PER_S)
        return FAIL(error, GCLOG_ELIMIT, "a stream allocates at most 64g a second");
    return GCLOG_OK;
}

double stream_bytes_per_ns(const gclog_stream *stream)
{
    if (stream->every_ns > 0)
        return (double)(stream->min_size + stream->max_size) / 2 / (double)stream->every_ns;
    return stream->bytes_per_s / NS_PER_S;
}
