/* What the first bytes of a file tell: whether it is text, which text, and of which JVM. */
#ifndef WATCH_FILES_FILE_OPENING_H
#define WATCH_FILES_FILE_OPENING_H

#include "parse/stretch.h"

enum {
    /* Two launches can have the same header, but not the same first collections. */
    OPENING_BYTES = 4096
};

struct file_opening {
    const char *refusal; /* Why it is nothing to watch, or NULL. */
    bool is_packed;
    int64_t text_offset; /* Past the NUL bytes that truncation leaves before a writer's place. */
    size_t length;
    char text[OPENING_BYTES];
    struct stretch stretch; /* The first, as far as a few pages go. */
};

struct opening_reader;

struct opening_reader *opening_reader_new(void); /* NULL without memory. */
void opening_reader_free(struct opening_reader *reader);

gclog_status read_opening(struct file_opening *opening, struct opening_reader *reader,
                          const char *path, gclog_error *error);
/* Whether all the text of `start` is at the start of `whole`. */
bool opens_with_text_of(const struct file_opening *whole, const struct file_opening *start);

#endif
