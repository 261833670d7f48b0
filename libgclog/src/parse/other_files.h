/* Files that lie beside logs and quote them, or are not worth reading to their end. */
#ifndef PARSE_OTHER_FILES_H
#define PARSE_OTHER_FILES_H

#include <stddef.h>

/* What to say of a file that starts with this block, or NULL if it may be a log. */
const char *name_other_file(const char *bytes, size_t length);

#endif
