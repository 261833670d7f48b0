/* Small things that every layer uses. */
#ifndef BASE_COMMON_H
#define BASE_COMMON_H

#include <gclog/base.h>

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define KIB INT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)
#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

void set_error(gclog_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, GCLOG_EIO, "%s: ...", path)`. */
#define FAIL(error, status, ...) (set_error(error, __VA_ARGS__), (gclog_status)(status))
#define FAIL_NO_MEMORY(error) FAIL(error, GCLOG_ENOMEM, "out of memory")
/* For a call on the file `name` that has just set errno. */
gclog_status file_error(gclog_error *error, const char *name);

/* Passes a failure on to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        gclog_status tried = (call);                                                               \
        if (tried != GCLOG_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

/* Makes room for `needed` items in a malloc'ed array. False, and no change, without memory. */
bool reserve(void *array_pointer, size_t *capacity, size_t needed, size_t item_size);
#define RESERVE(array, capacity, needed) reserve(&(array), &(capacity), needed, sizeof *(array))

/* Since some moment in the past. Setting the date does not move it. */
int64_t monotonic_ms(void);

/* In the largest unit, from bytes to GiB, that leaves it whole. */
#define EXACT_UNITS 4
gclog_figure exact_size(int64_t bytes, const char *const suffixes[EXACT_UNITS]);

static inline int64_t min_i64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t known_or(int64_t value, int64_t fallback)
{
    return gclog_known(value) ? value : fallback;
}

/* NAN stands for unknown wherever a figure is a double. */
static inline double known_or_nan(int64_t value)
{
    return gclog_known(value) ? (double)value : NAN;
}

static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static inline bool known_to_differ(int64_t a, int64_t b)
{
    return gclog_known(a) && gclog_known(b) && a != b;
}

static inline int64_t known_sum(int64_t a, int64_t b)
{
    int64_t sum;
    bool known = gclog_known(a) && gclog_known(b) && !__builtin_add_overflow(a, b, &sum);
    return known ? sum : GCLOG_UNKNOWN;
}

static inline int64_t known_difference(int64_t a, int64_t b)
{
    return gclog_known(a) && gclog_known(b) ? a - b : GCLOG_UNKNOWN;
}

#endif
