/* The answer of `gclog flags`, for people. */
#ifndef CLI_FLAGS_FLAGS_TEXT_H
#define CLI_FLAGS_FLAGS_TEXT_H

#include "render/screen.h"

#include <jansson.h>

void write_flags_text(const struct screen *screen, json_t *document);

#endif
