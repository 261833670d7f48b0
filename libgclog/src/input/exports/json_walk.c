#include "input/exports/json_walk.h"

#include "base/common.h"
#include "base/quick_hash.h"
#include "input/exports/json_field.h"
#include "input/lines/characters.h"

#include <string.h>

void json_walk_start(struct json_walk *walk)
{
    walk->depth = walk->record_count = walk->path_length = 0;
    walk->path_hash = 0;
    walk->first_name = walk->last_name_end = NULL;
    walk->wants_key = walk->is_broken = false;
}

static size_t record_depth(size_t record_count)
{
    return (record_count < MAX_RECORD_DEPTH ? record_count : MAX_RECORD_DEPTH) - 1;
}

static void open_level(struct json_walk *walk, bool is_array)
{
    if ((walk->is_broken = walk->depth == MAX_JSON_DEPTH || walk->wants_key))
        return;
    bool is_record = walk->depth == 0 || walk->levels[walk->depth - 1].is_array;
    walk->levels[walk->depth++] = (struct json_level){
        is_array, is_record, .path_length = walk->path_length, .path_hash = walk->path_hash};
    if (is_record && ++walk->record_count <= MAX_RECORD_DEPTH)
        walk->names[walk->record_count - 1].roles = 0;
    walk->wants_key = !is_array;
}

static void close_level(struct json_walk *walk, bool is_array)
{
    if ((walk->is_broken = walk->depth == 0 || walk->levels[walk->depth - 1].is_array != is_array))
        return;
    const struct json_level *level = &walk->levels[--walk->depth];
    if (level->is_record && walk->listener.record_ends)
        walk->listener.record_ends(walk->listener.context, record_depth(walk->record_count));
    walk->record_count -= level->is_record;
    walk->path_length = level->path_length;
    walk->path_hash = level->path_hash;
    walk->wants_key = false;
}

static void take_key(struct json_walk *walk, const char *key, size_t length)
{
    const struct json_level *level = &walk->levels[walk->depth - 1];
    walk->path_hash = quick_hash(level->path_hash, key, length);
    walk->path_length = level->path_length;
    if (walk->path_length + length < sizeof walk->path) {
        walk->path[walk->path_length] = '.';
        memcpy(walk->path + walk->path_length + 1, key, length);
        walk->path_length += length + 1;
    }
    walk->wants_key = false;
}

/* Whether the path goes on from that level with this key, and perhaps with more. */
static bool path_has(const struct json_walk *walk, const struct json_level *level, const char *key)
{
    size_t length = strlen(key), rest = walk->path_length - level->path_length;
    const char *at = walk->path + level->path_length + 1;
    return rest > length && memcmp(at, key, length) == 0 &&
           (rest == length + 1 || at[length] == '.');
}

static struct field_meaning meaning_of_path(struct json_walk *walk)
{
    struct json_meaning *known = &walk->meanings[walk->path_hash % JSON_MEANINGS];
    if (known->path_hash != walk->path_hash || !walk->path_hash)
        *known =
            (struct json_meaning){walk->path_hash, field_meaning_of(walk->path, walk->path_length)};
    return known->meaning;
}

static struct json_level *innermost_record(struct json_walk *walk)
{
    struct json_level *level = &walk->levels[walk->depth - 1];
    while (!level->is_record)
        level--;
    return level;
}

static void take_name(struct naming_fields *names, struct field_meaning meaning, const char *at,
                      const char *end)
{
    char decoded[2 * LABEL_SIZE];
    size_t length = (size_t)(end - at);
    if (length <= sizeof decoded && memchr(at, '\\', length)) {
        length = json_decode(decoded, &at, end);
        at = decoded;
    }
    naming_fields_take(names, meaning, at, length);
}

static void take_value(struct json_walk *walk, const char *at, const char *end, bool is_string)
{
    struct json_level *record = innermost_record(walk);
    struct json_string string = {at, end, walk->path_hash, record_depth(walk->record_count)};
    struct field_meaning meaning = meaning_of_path(walk);
    if (record->is_array && record == &walk->levels[walk->depth - 1]) {
        /* A row, such as Loki's [time, text], or at the top a list of lines. */
        string.may_be_message = walk->depth == 1 || record->index > 0;
        string.path += walk->depth > 1 ? record->index : 0;
        meaning.role = FIELD_OTHER;
    } else if (record->is_pair && path_has(walk, record, "value")) {
        meaning = record->pair_meaning;
        string.path = record->pair_hash;
        string.record_depth = record_depth(walk->record_count - 1);
    } else if (walk->record_count > 1 &&
               (path_has(walk, record, "field") || path_has(walk, record, "key"))) {
        record->is_pair = true;
        record->pair_hash = quick_hash(0, at, (size_t)(end - at));
        record->pair_meaning = field_meaning_of(at, (size_t)(end - at));
        return;
    }
    if (meaning.role <= FIELD_TAGS) {
        walk->first_name = walk->first_name ? walk->first_name : at;
        walk->last_name_end = end;
        take_name(&walk->names[string.record_depth], meaning, at, end);
    } else if (is_string && walk->listener.string) {
        string.may_be_message |= meaning.role == FIELD_MESSAGE;
        walk->listener.string(walk->listener.context, &string);
    }
}

/* These two return where the token ends, or NULL if it is cut off. */

static const char *take_string(struct json_walk *walk, const char *at, const char *end)
{
    const char *close = json_string_end(at + 1, end);
    if (close == end)
        return NULL;
    if (walk->wants_key)
        take_key(walk, at + 1, (size_t)(close - at - 1));
    else
        take_value(walk, at + 1, close, true);
    return close + 1;
}

static const char *take_literal(struct json_walk *walk, const char *at, const char *end,
                                bool is_whole)
{
    const char *stop = at;
    while (stop < end && (is_word_character(*stop) || *stop == '.' || *stop == '-' || *stop == '+'))
        stop++;
    if (stop == end && !is_whole)
        return NULL;
    bool is_number = is_digit(*at) || *at == '-';
    if ((walk->is_broken =
             walk->wants_key || !(is_number || *at == 't' || *at == 'f' || *at == 'n')))
        return at;
    if (is_number)
        take_value(walk, at, stop, false);
    return stop;
}

static void take_comma(struct json_walk *walk)
{
    struct json_level *level = &walk->levels[walk->depth - 1];
    level->index++;
    walk->wants_key = !level->is_array;
}

const char *json_walk(struct json_walk *walk, const char *at, const char *end, bool is_whole)
{
    while (at < end && !walk->is_broken) {
        const char *next = at + 1;
        if (*at == ' ' || *at == ':' || *at == '\t' || *at == '\r') {
            while (next < end && *next == ' ')
                next++;
        } else if (*at == '{' || *at == '[') {
            open_level(walk, *at == '[');
        } else if (*at == '}' || *at == ']') {
            close_level(walk, *at == ']');
            if (walk->depth == 0)
                return next;
        } else if (walk->depth == 0) {
            walk->is_broken = true;
        } else if (*at == ',') {
            take_comma(walk);
        } else {
            next = *at == '"' ? take_string(walk, at, end) : take_literal(walk, at, end, is_whole);
        }
        if (!next)
            break;
        at = next;
    }
    return at;
}
