#include "analyze/pauses/named_tallies.h"

#include <stdlib.h>

static const char others[] = "(others)";

/* Names come round in the same order, so the search starts where the last one ended. */
static struct named_tally *find_row(struct named_tallies *named, const char *name)
{
    for (size_t tried = 0; tried < named->count; tried++) {
        if (named->rows[named->latest].name == name)
            return &named->rows[named->latest];
        named->latest = named->latest + 1 < named->count ? named->latest + 1 : 0;
    }
    return NULL;
}

void named_add(struct named_tallies *named, const char *name, const gclog_event *event,
               int64_t duration_ns)
{
    if (!gclog_known(duration_ns))
        return;
    struct named_tally *row = find_row(named, name);
    if (!row && named->count >= MAX_NAMES - 1)
        row = find_row(named, name = others);
    if (!row) {
        row = &named->rows[named->count];
        *row = (struct named_tally){name, .number = named->count++};
    }
    tally_add(&row->tally, event, duration_ns);
}

static int most_time_first(const void *left, const void *right)
{
    const struct named_tally *a = left, *b = right;
    if (a->tally.total_ns != b->tally.total_ns)
        return a->tally.total_ns > b->tally.total_ns ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

struct named_rows named_rows_of(struct named_tallies *named)
{
    qsort(named->rows, named->count, sizeof *named->rows, most_time_first);
    return (struct named_rows){named->rows, named->count};
}
