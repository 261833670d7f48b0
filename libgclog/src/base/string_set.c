#include "base/string_set.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static struct interned_string **slot_for(const struct string_set *set, const void *bytes,
                                         size_t length, int64_t hash)
{
    /* The low bits of FNV depend on too few of the input's. */
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        struct interned_string **slot = &set->slots[i & (set->slot_count - 1)];
        if (!*slot || ((*slot)->hash == hash && (*slot)->length == length &&
                       memcmp((*slot)->text, bytes, length) == 0))
            return slot;
    }
}

static bool grow(struct string_set *set)
{
    struct string_set larger = {.slot_count = set->slot_count ? 2 * set->slot_count : 256,
                                .count = set->count};
    larger.slots = calloc(larger.slot_count, sizeof(struct interned_string *));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < set->slot_count; i++) {
        struct interned_string *string = set->slots[i];
        if (string)
            *slot_for(&larger, string->text, string->length, string->hash) = string;
    }
    free(set->slots);
    *set = larger;
    return true;
}

const struct interned_string *string_set_intern(struct string_set *set, const void *bytes,
                                                size_t length)
{
    if (2 * set->count >= set->slot_count && !grow(set))
        return NULL;
    int64_t hash = hash_bytes(EMPTY_HASH, bytes, length);
    struct interned_string **slot = slot_for(set, bytes, length, hash);
    if (!*slot && (*slot = malloc(sizeof **slot + length + 1))) {
        **slot = (struct interned_string){set->count++, length, hash};
        memcpy((*slot)->text, bytes, length);
        (*slot)->text[length] = '\0';
    }
    return *slot;
}

bool string_set_has(const struct string_set *set, const void *bytes, size_t length)
{
    return set->count > 0 && *slot_for(set, bytes, length, hash_bytes(EMPTY_HASH, bytes, length));
}

void string_set_free(struct string_set *set)
{
    for (size_t i = 0; i < set->slot_count; i++)
        free(set->slots[i]);
    free(set->slots);
}
