#include "input/labels/label.h"

#include "base/ascii.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    HASH_SIZE = sizeof "~01234567",
    NAMES_LENGTH = LABEL_SIZE - HASH_SIZE
};

void label_add(struct label *label, char separator, const char *name, size_t length)
{
    if (length == 0)
        return;
    if (label->length > 0 && label->length < NAMES_LENGTH)
        label->text[label->length++] = separator;
    size_t kept = NAMES_LENGTH - label->length < length ? NAMES_LENGTH - label->length : length;
    for (size_t i = 0; i < kept; i++)
        label->text[label->length++] = (char)((unsigned char)name[i] < ' ' ? '?' : name[i]);
    char *end = label->text + label->length;
    if (kept == length) {
        *end = '\0';
        return;
    }
    int64_t hash = hash_bytes(EMPTY_HASH, end, kept > 0 ? 0 : strlen(end));
    snprintf(end, HASH_SIZE, "~%08" PRIx32, (uint32_t)hash_bytes(hash, name, length));
}

size_t length_before_rotation(const char *name, size_t length)
{
    static const char log[] = ".log.";
    const char *found = memmem(name, length, log, strlen(log));
    if (!found)
        return length;
    const char *suffix = found + strlen(log), *end = name + length;
    bool numbered =
        suffix < end && is_digit(*suffix) && !memchr(suffix, '/', (size_t)(end - suffix));
    return numbered ? (size_t)(suffix - 1 - name) : length;
}
