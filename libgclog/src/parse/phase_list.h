/* The phases of the pause that is being read, each before those within it. */
#ifndef PARSE_PHASE_LIST_H
#define PARSE_PHASE_LIST_H

#include <gclog/events.h>

struct phase_list {
    size_t count;
    size_t names_length;
    gclog_pause_phase phases[GCLOG_MAX_PHASES];
    char names[8192];
};

void phase_list_clear(struct phase_list *list);

/*
 * Appends a phase with a copy of its name. `parent` is the path of the phase around it, or NULL.
 * False if the list is full or the duration unknown.
 */
bool phase_list_add(struct phase_list *list, const char *parent, const char *name, size_t length,
                    int64_t duration_ns);
/* The same, but the time goes to the phase of that path, if there is one from `first` on. */
void phase_list_add_up(struct phase_list *list, size_t first, const char *name,
                       int64_t duration_ns);

/* Makes the last phase the parent of the others from `first` on, as a log ends it after them. */
void phase_list_enclose(struct phase_list *list, size_t first);

static inline void phase_list_give(const struct phase_list *list, gclog_pause *pause)
{
    pause->phases = list->phases;
    pause->phase_count = list->count;
}

#endif
