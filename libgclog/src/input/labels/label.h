/* The label of a stream: the names of the pod, host or process whose lines it has. */
#ifndef INPUT_LABELS_LABEL_H
#define INPUT_LABELS_LABEL_H

#include <gclog/events.h>

enum {
    /* It leaves room in gclog_jvm.source for a pid. */
    LABEL_SIZE = sizeof((gclog_jvm){0}).source - 32
};

/* Starts zeroed. */
struct label {
    size_t length;
    char text[LABEL_SIZE];
};

/* Adds a name. What there is no room for goes into a hash at the end, so labels stay distinct. */
void label_add(struct label *label, char separator, const char *name, size_t length);

/* Rotation does not change who writes: the length of "gc.log" in "gc.log.3". */
size_t length_before_rotation(const char *name, size_t length);

#endif
