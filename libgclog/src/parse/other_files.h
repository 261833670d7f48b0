/* Files that lie beside logs and quote them, or are not worth reading to their end. */
#ifndef PARSE_OTHER_FILES_H
#define PARSE_OTHER_FILES_H

#include <stddef.h>

/* What to say of a file that starts with this block, or NULL if it may be a log. */
const char *name_other_file(const char *bytes, size_t length);
/* What to say of a file with this line, should it hold no log. NULL for most lines. */
const char *name_other_text(const char *line, size_t length);

#define HOW_TO_GET_A_LOG                                                                           \
    "A JVM writes one with -Xlog:gc*:file=gc.log (JDK 8: -XX:+PrintGCDetails -Xloggc:gc.log; "     \
    "OpenJ9: -Xverbosegclog:gc.log)"

#endif
