#include "store/rows/words.h"

#include "store/hash.h"

#include <stdlib.h>
#include <string.h>

static struct word **slot_for(const struct words *words, const void *bytes, size_t length,
                              int64_t hash)
{
    /* The low bits of FNV depend on too few of the input's. */
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        struct word **slot = &words->slots[i & (words->slot_count - 1)];
        if (!*slot || ((*slot)->hash == hash && (*slot)->length == length &&
                       memcmp((*slot)->text, bytes, length) == 0))
            return slot;
    }
}

static bool grow(struct words *words)
{
    struct words larger = {.slot_count = words->slot_count ? 2 * words->slot_count : 256,
                           .count = words->count};
    larger.slots = calloc(larger.slot_count, sizeof(struct word *));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < words->slot_count; i++) {
        struct word *word = words->slots[i];
        if (word)
            *slot_for(&larger, word->text, word->length, word->hash) = word;
    }
    free(words->slots);
    *words = larger;
    return true;
}

const struct word *words_intern(struct words *words, const void *bytes, size_t length)
{
    if (2 * words->count >= words->slot_count && !grow(words))
        return NULL;
    int64_t hash = hash_bytes(EMPTY_HASH, bytes, length);
    struct word **slot = slot_for(words, bytes, length, hash);
    if (!*slot && (*slot = malloc(sizeof **slot + length + 1))) {
        **slot = (struct word){words->count++, length, hash};
        memcpy((*slot)->text, bytes, length);
        (*slot)->text[length] = '\0';
    }
    return *slot;
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->slot_count; i++)
        free(words->slots[i]);
    free(words->slots);
}
