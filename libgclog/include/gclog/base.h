/* What every part of libgclog shares: status codes, errors, unknown values and units. */
#ifndef GCLOG_BASE_H
#define GCLOG_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GCLOG_API extern "C" __attribute__((visibility("default")))
#else
#define GCLOG_API extern __attribute__((visibility("default")))
#endif

typedef enum {
    GCLOG_OK,
    GCLOG_ENOMEM,
    GCLOG_EIO,       /* A file or the database could not be read or written. */
    GCLOG_EFORMAT,   /* The input is not what was asked for: no GC log, a damaged archive. */
    GCLOG_ELIMIT,    /* The input is past a documented limit. */
    GCLOG_EARGUMENT, /* The caller's options make no sense. */
    GCLOG_STOPPED    /* A callback asked to stop. */
} gclog_status;

/* Filled on failure only, with a sentence fit to show. Any function taking one accepts NULL. */
typedef struct {
    char message[512];
} gclog_error;

/* What an integer field holds when the log does not tell. It is NULL in SQL and null in JSON. */
#define GCLOG_UNKNOWN INT64_MIN

static inline bool gclog_known(int64_t value)
{
    return value != GCLOG_UNKNOWN;
}

GCLOG_API const char *gclog_version(void);

/* Reads a size as the JVM does (`512m`, `4G`, `1000`), fractions too. False if it is none. */
GCLOG_API bool gclog_parse_size(int64_t *bytes, const char *text);
/* Reads `200ms`, `1.5s`, `10m`, `24h`, `21d`, or a bare number of seconds. */
GCLOG_API bool gclog_parse_time(int64_t *ns, const char *text);
/*
 * Reads `2027-01-02`, `2027-01-02T16:30` or all of `2027-01-02T16:30:45.556+05:30`. A date without
 * Z or an offset is read as UTC, and *utc_offset_s is then GCLOG_UNKNOWN.
 */
GCLOG_API bool gclog_parse_date(int64_t *epoch_ms, int64_t *utc_offset_s, const char *text);

/* A figure written for people. Returned by value, so that it can be a printf argument. */
typedef struct {
    char text[40];
} gclog_figure;

GCLOG_API gclog_figure gclog_format_size(double bytes);   /* "1.50 GiB" */
GCLOG_API gclog_figure gclog_format_time(double seconds); /* "3.25 ms", "42.0 s", "3d 4h" */
/* "2027-01-02T16:27:45.556+05:30" */
GCLOG_API gclog_figure gclog_format_date(int64_t epoch_ms, int64_t utc_offset_s);

#endif
