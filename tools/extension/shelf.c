#include "shelf.h"

#include "logs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* So that a statement which goes through hundreds of logs does not hold them all. */
#define MOST_IDLE 4

static void unload(struct loaded *loaded)
{
    gclog_db_close(loaded->db);
    free(loaded->input);
    free(loaded);
}

void shelf_tidy(struct shelf *shelf, size_t spared)
{
    size_t idle = 0;
    for (struct loaded **link = &shelf->latest, *loaded; (loaded = *link);) {
        if (loaded->readers == 0 && ++idle > spared) {
            *link = loaded->next;
            unload(loaded);
        } else {
            link = &loaded->next;
        }
    }
}

static gclog_status load(struct shelf *shelf, const char *input, gclog_error *error)
{
    shelf_tidy(shelf, MOST_IDLE);
    struct loaded *loaded = calloc(1, sizeof *loaded);
    if (!loaded || !(loaded->input = strdup(input))) {
        free(loaded);
        snprintf(error->message, sizeof error->message, "out of memory");
        return GCLOG_ENOMEM;
    }
    gclog_status status = logs_load(&loaded->db, input, error);
    if (status != GCLOG_OK) {
        unload(loaded);
        return status;
    }
    loaded->next = shelf->latest;
    shelf->latest = loaded;
    return GCLOG_OK;
}

gclog_status shelf_take(struct loaded **out, struct shelf *shelf, const char *input,
                        gclog_error *error)
{
    struct loaded *loaded = shelf->latest;
    while (loaded && strcmp(loaded->input, input) != 0)
        loaded = loaded->next;
    if (!loaded) {
        gclog_status status = load(shelf, input, error);
        if (status != GCLOG_OK)
            return status;
        loaded = shelf->latest;
    }
    loaded->readers++;
    *out = loaded;
    return GCLOG_OK;
}
