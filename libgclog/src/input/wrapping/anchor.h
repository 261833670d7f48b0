/* Finds where the JVM's own text starts, on the lines that show it plainly. */
#ifndef INPUT_WRAPPING_ANCHOR_H
#define INPUT_WRAPPING_ANCHOR_H

#include "input/lines/line.h"

/* The longest that a prefix may be. */
#define MAX_PREFIX_BYTES 512

/* The first place, within MAX_PREFIX_BYTES, where such text starts. */
bool find_jvm_text(jvm_text_test is_jvm_text, const char *text, size_t length, size_t *start);

#endif
