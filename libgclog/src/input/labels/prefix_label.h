/* The names in what stands before a line: all of it but clocks, levels, counters and channels. */
#ifndef INPUT_LABELS_PREFIX_LABEL_H
#define INPUT_LABELS_PREFIX_LABEL_H

#include "input/labels/label.h"

/* If `in_name` is not NULL, it gets a flag for each byte: whether the label depends on it. */
void label_add_prefix(struct label *label, const char *text, size_t length, bool *in_name);

#endif
