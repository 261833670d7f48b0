/*
 * A phase that runs within another is named by its path, as in
 * "Evacuate Collection Set > Object Copy". Its time is also part of its parent's.
 */
#ifndef BASE_PHASE_PATH_H
#define BASE_PHASE_PATH_H

#include <gclog/events.h>

#define PHASE_SEPARATOR " > "

bool phase_is_nested(const char *path);
/* The last step of the path. */
const char *phase_own_name(const char *path);
/* The time that none of the phases within it accounts for. These never count a moment twice. */
int64_t phase_own_ns(const gclog_pause *pause, size_t index);

#endif
