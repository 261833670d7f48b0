/* The text form of a stream: `rate=10m,size=16..4096,life=60s`. */
#include "simulator/workload/key_values.h"
#include "simulator/workload/program.h"

#include <string.h>

enum {
    DEFAULT_MIN_SIZE = 16,
    DEFAULT_MAX_SIZE = 256
};

static bool read_rate(void *field, char *text)
{
    int64_t bytes;
    if (!gclog_parse_size(&bytes, text))
        return false;
    *(double *)field = (double)bytes;
    return true;
}

static bool read_amount(void *field, char *text)
{
    return gclog_parse_size(field, text) && *(int64_t *)field > 0;
}

static bool read_sizes(void *whole, char *text)
{
    gclog_stream *stream = whole;
    char *dots = strstr(text, "..");
    if (dots)
        *dots = '\0';
    return gclog_parse_size(&stream->min_size, text) &&
           gclog_parse_size(&stream->max_size, dots ? dots + strlen("..") : text);
}

static bool read_life(void *field, char *text)
{
    *(int64_t *)field = GCLOG_FOREVER;
    return strcmp(text, "forever") == 0 || gclog_parse_time(field, text);
}

static bool read_type(void *field, char *text)
{
    for (const char *at = text; *at; at++)
        if (*at <= ' ' || *at > '~')
            return false;
    return *text && snprintf(field, GCLOG_TYPE_NAME_SIZE, "%s", text) < GCLOG_TYPE_NAME_SIZE;
}

static bool read_strength(void *field, char *text)
{
    return (*(bool *)field = strcmp(text, "soft") == 0) || strcmp(text, "strong") == 0;
}

static bool read_driver(void *field, char *text)
{
    return (*(bool *)field = strcmp(text, "clock") == 0) || strcmp(text, "load") == 0;
}

static const struct value_kind rate_value = {read_rate, "a size such as 10m"};
static const struct value_kind amount_value = {read_amount, "a size above 0, such as 200m"};
static const struct value_kind sizes_value = {read_sizes, "a size or MIN..MAX"};
static const struct value_kind life_value = {read_life, "a time or 'forever'"};
static const struct value_kind strength_value = {read_strength, "'strong' or 'soft'"};
static const struct value_kind driver_value = {read_driver, "'load' or 'clock'"};
static const struct value_kind type_value = {
    read_type, "a class name of up to 127 ASCII characters, without spaces"};

#define AT(field) offsetof(gclog_stream, field)

static const struct value_key keys[] = {
    {"rate", &rate_value, AT(bytes_per_s)},
    {"every", &positive_time_value, AT(every_ns)},
    {"size", &sizes_value, 0},
    {"life", &life_value, AT(life_ns)},
    {"from", &time_value, AT(from_ns)},
    {"until", &positive_time_value, AT(until_ns)},
    {"period", &positive_time_value, AT(period_ns)},
    {"swing", &percent_value, AT(swing)},
    {"for", &positive_time_value, AT(lasting_ns)},
    {"follows", &driver_value, AT(ignores_load)},
    {"cache", &amount_value, AT(cache_bytes)},
    {"keyspace", &amount_value, AT(keyspace_bytes)},
    {"ref", &strength_value, AT(soft)},
    {"type", &type_value, AT(type)},
    {0},
};

bool stream_is_cache(const gclog_stream *stream)
{
    return stream->cache_bytes > 0 || stream->keyspace_bytes > 0 || stream->soft;
}

gclog_status gclog_stream_parse(gclog_stream *stream, const char *text, gclog_error *error)
{
    *stream = (gclog_stream){.bytes_per_s = -1,
                             .min_size = DEFAULT_MIN_SIZE,
                             .max_size = DEFAULT_MAX_SIZE,
                             .life_ns = -1};
    TRY(read_key_values(stream, keys, text, error));
    if ((stream->bytes_per_s >= 0) == (stream->every_ns > 0))
        return FAIL(error, GCLOG_EARGUMENT, "give either rate=SIZE or every=TIME");
    if (stream->every_ns > 0)
        stream->bytes_per_s = 0;
    if (stream->life_ns < 0)
        stream->life_ns = stream_is_cache(stream) ? GCLOG_FOREVER : 0;
    return stream_check(stream, error);
}

static gclog_status check_period(const gclog_stream *stream, gclog_error *error)
{
    if (!(stream->swing >= 0 && stream->swing <= 1))
        return FAIL(error, GCLOG_EARGUMENT, "swing is at most 100%%");
    if ((stream->swing > 0) + (stream->lasting_ns > 0) != (stream->period_ns > 0))
        return FAIL(error, GCLOG_EARGUMENT, "period goes together with either swing or for");
    if (stream->period_ns > 0 && stream->period_ns < NS_PER_S)
        return FAIL(error, GCLOG_EARGUMENT, "period is at least 1s");
    if (stream->lasting_ns > stream->period_ns)
        return FAIL(error, GCLOG_EARGUMENT, "for cannot be longer than period");
    return GCLOG_OK;
}

static gclog_status check_cache(const gclog_stream *stream, gclog_error *error)
{
    if (stream_is_cache(stream) && stream->life_ns == 0)
        return FAIL(error, GCLOG_EARGUMENT, "what a cache holds needs a life above 0");
    if ((stream->cache_bytes != 0 && stream->cache_bytes < stream->max_size) ||
        (stream->keyspace_bytes != 0 && stream->keyspace_bytes < stream->max_size))
        return FAIL(error, GCLOG_EARGUMENT, "cache and keyspace must have room for one object");
    return GCLOG_OK;
}

gclog_status stream_check(const gclog_stream *stream, gclog_error *error)
{
    if (stream->min_size < SIZE_UNIT || stream->max_size > LARGEST_OBJECT)
        return FAIL(error, GCLOG_EARGUMENT, "an object's size is between 8 bytes and 16g");
    if (stream->min_size > stream->max_size)
        return FAIL(error, GCLOG_EARGUMENT, "size=MIN..MAX has the larger size first");
    if (stream->until_ns != 0 && stream->until_ns <= stream->from_ns)
        return FAIL(error, GCLOG_EARGUMENT, "until must be later than from");
    TRY(check_period(stream, error));
    TRY(check_cache(stream, error));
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
