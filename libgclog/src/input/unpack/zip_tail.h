/* The end of a zip file, which shows whether other zip files were joined before it. */
#ifndef INPUT_UNPACK_ZIP_TAIL_H
#define INPUT_UNPACK_ZIP_TAIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ZIP_TAIL_BYTES = 65 * 1024 /* The end records, and the longest comment. */
};

struct zip_tail {
    int64_t end; /* The place in the file after the last byte added. */
    size_t length;
    char bytes[ZIP_TAIL_BYTES];
};

void zip_tail_add(struct zip_tail *tail, const char *bytes, size_t length);
/* Whether the last directory counts its offsets from somewhere after the start of the file. */
bool zip_tail_is_displaced(const struct zip_tail *tail);

#endif
