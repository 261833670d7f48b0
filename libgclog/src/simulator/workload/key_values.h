/* The text form of a stream or a load: `rate=10m,life=60s`. */
#ifndef SIMULATOR_WORKLOAD_KEY_VALUES_H
#define SIMULATOR_WORKLOAD_KEY_VALUES_H

#include <gclog/base.h>

struct value_kind {
    bool (*read)(void *field, char *text);
    const char *takes;
};

/* A table of these ends with one that has no name. */
struct value_key {
    const char *name;
    const struct value_kind *kind;
    size_t offset;
};

extern const struct value_kind time_value, positive_time_value; /* Both into an int64_t. */
extern const struct value_kind percent_value;                   /* Into a double, as a share. */

gclog_status read_key_values(void *target, const struct value_key *keys, const char *text,
                             gclog_error *error);

#endif
