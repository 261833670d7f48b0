#include "analyze/pauses/named.h"

#include <stdlib.h>

/* Names come round in the same order, so the search starts where the last one ended. */
static size_t row_of(struct named_tallies *named, const char *name)
{
    size_t row = named->latest;
    for (size_t tried = 0; tried < named->count; tried++) {
        if (named->rows[row].name == name)
            return row;
        row = row + 1 < named->count ? row + 1 : 0;
    }
    if (named->count == MAX_NAMES) {
        named->rows[MAX_NAMES - 1].name = "(others)";
        return MAX_NAMES - 1;
    }
    named->rows[named->count].name = name;
    return named->count++;
}

void named_add(struct named_tallies *named, const char *name, const gclog_event *event,
               int64_t duration_ns)
{
    if (!gclog_known(duration_ns))
        return;
    named->latest = row_of(named, name);
    tally_add(&named->rows[named->latest].tally, event, duration_ns);
}

static int most_time_first(const void *left, const void *right)
{
    const struct named_tally *a = left, *b = right;
    return (a->tally.total_ns < b->tally.total_ns) - (a->tally.total_ns > b->tally.total_ns);
}

json_t *json_named(struct named_tallies *named, const gclog_run *run)
{
    qsort(named->rows, named->count, sizeof *named->rows, most_time_first);
    json_t *rows = json_array();
    bool complete = rows;
    for (size_t i = 0; complete && i < named->count; i++)
        complete =
            append(rows, json_merged(json_pack("{so}", "name", json_text(named->rows[i].name)),
                                     json_tally(run, &named->rows[i].tally)));
    return json_if(complete, rows);
}
