#include "parse/phase_list.h"

#include "base/phase_path.h"
#include "parse/scan.h"

#include <string.h>

void phase_list_clear(struct phase_list *list)
{
    list->count = list->names_length = 0;
}

/* NULL without room. */
static const char *copy_path(struct phase_list *list, const char *parent, const char *name,
                             size_t length)
{
    size_t parent_length = parent ? strlen(parent) + strlen(PHASE_SEPARATOR) : 0;
    if (parent_length + length >= sizeof list->names - list->names_length)
        return NULL;
    char *path = list->names + list->names_length;
    if (parent)
        stpcpy(stpcpy(path, parent), PHASE_SEPARATOR);
    memcpy(path + parent_length, name, length);
    path[parent_length + length] = '\0';
    list->names_length += parent_length + length + 1;
    return path;
}

bool phase_list_add(struct phase_list *list, const char *parent, const char *name, size_t length,
                    int64_t duration_ns)
{
    if (list->count == GCLOG_MAX_PHASES || !gclog_known(duration_ns))
        return false;
    const char *path = copy_path(list, parent, name, length);
    if (path)
        list->phases[list->count++] = (gclog_pause_phase){path, duration_ns};
    return path != NULL;
}

void phase_list_add_up(struct phase_list *list, size_t first, const char *name, int64_t duration_ns)
{
    for (size_t i = first; i < list->count && gclog_known(duration_ns); i++) {
        gclog_pause_phase *phase = &list->phases[i];
        if (strcmp(phase->name, name) == 0) {
            phase->duration_ns = min_i64(phase->duration_ns + duration_ns, LARGEST_FIGURE);
            return;
        }
    }
    phase_list_add(list, NULL, name, strlen(name), duration_ns);
}

void phase_list_enclose(struct phase_list *list, size_t first)
{
    if (first + 1 >= list->count)
        return;
    gclog_pause_phase *phases = list->phases, parent = phases[list->count - 1];
    size_t end = list->count;
    memmove(&phases[first + 1], &phases[first], (end - first - 1) * sizeof *phases);
    phases[first] = parent;
    list->count = first + 1;
    while (list->count < end) {
        gclog_pause_phase child = phases[list->count];
        if (!phase_list_add(list, parent.name, child.name, strlen(child.name), child.duration_ns))
            return;
    }
}
