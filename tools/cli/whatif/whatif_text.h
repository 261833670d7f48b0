/* The answer of `gclog whatif`, for people. */
#ifndef CLI_WHATIF_WHATIF_TEXT_H
#define CLI_WHATIF_WHATIF_TEXT_H

#include "render/screen.h"

#include <jansson.h>

void write_whatif_text(const struct screen *screen, json_t *document);

#endif
