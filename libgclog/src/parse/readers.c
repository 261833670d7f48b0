/* The one table of readers. */
#include "parse/reader.h"

#include "base/common.h"

extern const struct log_reader unified_reader, legacy_reader, saved_histogram_reader,
    gc_info_reader, openj9_reader, native_image_reader;

const struct log_reader *const log_readers[] = {
    &native_image_reader, /* Before HotSpot's, which would take its lines for their own. */
    &unified_reader,      &legacy_reader, &openj9_reader, &saved_histogram_reader, &gc_info_reader,
};
const size_t log_reader_count = COUNT_OF(log_readers);
_Static_assert(COUNT_OF(log_readers) <= MAX_READERS, "too many readers");

bool is_jvm_text(const char *at, const char *end)
{
    for (size_t i = 0; at < end && i < COUNT_OF(log_readers); i++)
        if (log_readers[i]->recognize && log_readers[i]->recognize(at, end))
            return true;
    return false;
}

void redact_secrets(char *text, size_t length)
{
    for (size_t i = 0; length > 0 && i < COUNT_OF(log_readers); i++)
        if (log_readers[i]->redact)
            log_readers[i]->redact(text, length);
}
