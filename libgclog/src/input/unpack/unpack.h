/* Takes the layers off a file, one at a time: compression, archives and UTF-16. */
#ifndef INPUT_UNPACK_UNPACK_H
#define INPUT_UNPACK_UNPACK_H

#include "input/files/block_stream.h"

/* A .tar.gz is two layers; the .gz files in a zip in a .tar.gz are four deep. */
#define MAX_LAYERS 8

struct layer {
    struct source *source;
    const struct source_visitor *visitor;
    int depth;          /* How many layers lie around this one. */
    const char *format; /* For messages: "gzip". */
};

/* Visits the text in `source`, or in each of its members. */
gclog_status unpack_and_visit(struct source *source, const struct source_visitor *visitor,
                              gclog_error *error);

/* Goes on with what a layer holds. `member` is a name in an archive, or NULL. */
gclog_status unpack_content(const struct layer *layer, struct source_stream *content,
                            const char *member, gclog_error *error);
gclog_status layer_damaged(const struct layer *layer, const char *detail, gclog_error *error);

gclog_status unpack_gzip(const struct layer *layer, gclog_error *error);
gclog_status unpack_compressed(const struct layer *layer, gclog_error *error);
gclog_status unpack_tar(const struct layer *layer, gclog_error *error);
gclog_status unpack_zip(const struct layer *layer, gclog_error *error);
gclog_status unpack_utf16(const struct layer *layer, gclog_error *error);

#endif
