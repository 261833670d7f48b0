#include "base/phase_path.h"

#include "base/common.h"

#include <string.h>

bool phase_is_nested(const char *path)
{
    return strstr(path, PHASE_SEPARATOR) != NULL;
}

const char *phase_own_name(const char *path)
{
    for (const char *found; (found = strstr(path, PHASE_SEPARATOR));)
        path = found + strlen(PHASE_SEPARATOR);
    return path;
}

static bool is_child(const char *path, const char *parent, size_t parent_length)
{
    return strncmp(path, parent, parent_length) == 0 &&
           (size_t)(phase_own_name(path) - path) == parent_length + strlen(PHASE_SEPARATOR);
}

int64_t phase_own_ns(const gclog_pause *pause, size_t index)
{
    const gclog_pause_phase *phase = &pause->phases[index];
    size_t length = strlen(phase->name);
    int64_t own_ns = phase->duration_ns;
    /* Its children follow it. Each is rounded, so together they can seem longer than it is. */
    for (size_t i = index + 1; i < pause->phase_count && phase_is_nested(pause->phases[i].name) &&
                               strcmp(pause->phases[i].name, phase->name) != 0;
         i++)
        if (is_child(pause->phases[i].name, phase->name, length))
            own_ns = max_i64(own_ns - pause->phases[i].duration_ns, 0);
    return own_ns;
}
