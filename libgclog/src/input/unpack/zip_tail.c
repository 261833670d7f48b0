#include "input/unpack/zip_tail.h"

#include <string.h>

/* The records that end a zip file, from PKWARE's APPNOTE, sections 4.3.14 to 4.3.16. */
enum {
    SIGNATURE_BYTES = 4,
    END_BYTES = 22,
    DIRECTORY_SIZE_AT = 12,
    DIRECTORY_OFFSET_AT = 16,
    ZIP64_LOCATOR_BYTES = 20,
    ZIP64_END_OFFSET_AT = 8,
    ZIP64_END_BYTES = 56
};

void zip_tail_add(struct zip_tail *tail, const char *bytes, size_t length)
{
    if (length == 0)
        return;
    size_t taken = length < ZIP_TAIL_BYTES ? length : ZIP_TAIL_BYTES;
    size_t kept = tail->length < ZIP_TAIL_BYTES - taken ? tail->length : ZIP_TAIL_BYTES - taken;
    memmove(tail->bytes, tail->bytes + tail->length - kept, kept);
    memcpy(tail->bytes + kept, bytes + length - taken, taken);
    tail->length = kept + taken;
    tail->end += (int64_t)length;
}

static uint32_t little_endian_at(const char *bytes)
{
    uint32_t value = 0;
    for (size_t i = sizeof value; i-- > 0;)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

/* Only the low 32 bits of an offset are compared, since some programs let them overflow. */
bool zip_tail_is_displaced(const struct zip_tail *tail)
{
    for (size_t after = tail->length; after >= END_BYTES; after--) {
        size_t at = after - END_BYTES;
        const char *record = tail->bytes + at;
        if (memcmp(record, "PK\5\6", SIGNATURE_BYTES) != 0)
            continue;
        uint32_t place = (uint32_t)(tail->end - (int64_t)(tail->length - at));
        if (at >= ZIP64_LOCATOR_BYTES &&
            memcmp(record - ZIP64_LOCATOR_BYTES, "PK\6\7", SIGNATURE_BYTES) == 0)
            return little_endian_at(record - ZIP64_LOCATOR_BYTES + ZIP64_END_OFFSET_AT) !=
                   place - ZIP64_LOCATOR_BYTES - ZIP64_END_BYTES;
        return little_endian_at(record + DIRECTORY_OFFSET_AT) !=
               place - little_endian_at(record + DIRECTORY_SIZE_AT);
    }
    return false;
}
