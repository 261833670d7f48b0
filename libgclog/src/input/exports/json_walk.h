/*
 * Walks through JSON of any size, piece by piece and without building it, and finds its records.
 * A record is a value at the top, or an object or array within an array. It has the names of the
 * records around it too: Loki and CloudWatch name a stream once, before all its lines.
 */
#ifndef INPUT_EXPORTS_JSON_WALK_H
#define INPUT_EXPORTS_JSON_WALK_H

#include "input/labels/record_fields.h"

enum {
    MAX_JSON_DEPTH = 64,
    MAX_RECORD_DEPTH = 8,
    JSON_PATH_SIZE = 512,
    JSON_MEANINGS = 256
};

struct json_string {
    const char *at, *end; /* Between its quotes, with its escapes. */
    uint64_t path;        /* A hash of the keys that lead to it. */
    size_t record_depth;  /* Of the record that it is a field of, from 0. */
    bool may_be_message;  /* By its name, or by having none. */
};

struct json_listener {
    void *context;
    void (*string)(void *context, const struct json_string *string);
    void (*record_ends)(void *context, size_t record_depth);
};

struct json_level {
    bool is_array, is_record;
    bool is_pair; /* As {"field": "pod", "value": "a"}: it is one field of the record around it. */
    size_t index; /* In an array. */
    size_t path_length;
    uint64_t path_hash;
    uint64_t pair_hash;
    struct field_meaning pair_meaning;
};

/* Starts zeroed. */
struct json_walk {
    struct json_listener listener; /* Optional. */
    size_t depth, record_count;
    bool wants_key;
    bool is_broken;
    const char *first_name, *last_name_end; /* In the text since the start; NULL without any. */
    size_t path_length;                     /* Of the value that is due. */
    uint64_t path_hash;
    struct json_level levels[MAX_JSON_DEPTH];
    struct naming_fields names[MAX_RECORD_DEPTH];
    char path[JSON_PATH_SIZE];
    struct json_meaning {
        uint64_t path_hash;
        struct field_meaning meaning;
    } meanings[JSON_MEANINGS];
};

void json_walk_start(struct json_walk *walk);
/*
 * Returns where it stopped: at `end`, after a value at the top, at what is no JSON, which sets
 * `is_broken`, or before a token that `end` cuts off. `is_whole` says that no number is cut.
 */
const char *json_walk(struct json_walk *walk, const char *at, const char *end, bool is_whole);

#endif
