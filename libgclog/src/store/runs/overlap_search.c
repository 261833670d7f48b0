#include "store/runs/overlap_search.h"

#include "store/runs/same_process.h"

#include <stdlib.h>

enum {
    IDLE_STEPS = 32, /* About what it costs to skip ahead instead. */
    /* Real JVMs differ within two pauses. Made-up logs that do not must not cost their square. */
    MOST_LOOKALIKES = 16
};

struct start_search {
    const struct catalog *catalog;
    struct collection_cursor *cursor;
    /* By the first collection's id and figure, the second's figure, and the first's end. */
    struct part_index starts;
    struct part_index times[2]; /* Of all starts, and of those of changed parts. */
    struct part_index *matches;
};

/* One that follows a rotated file counts too, since a file may be missing unnoticed before it. */
static bool is_start(const struct part *part)
{
    return !gclog_known(part->previous_id) || part->after_gap ||
           (part->has_head && gclog_known(part->first_collection_hash));
}

static gclog_status index_start(struct start_search *search, const struct part *part,
                                gclog_error *error)
{
    if (!is_start(part) || !cursor_seek(search->cursor, part, HEAD_LINE))
        return GCLOG_OK;
    struct collection_row first = search->cursor->row;
    int64_t second = cursor_advance(search->cursor) ? search->cursor->row.figure : GCLOG_UNKNOWN;
    TRY(index_add(&search->starts,
                  (struct index_entry){{first.gc_id, first.figure, second, first.end_ns}, part->id},
                  error));
    for (size_t i = 0; i <= part->changed; i++)
        TRY(index_add(&search->times[i], (struct index_entry){{first.end_ns}, part->id}, error));
    return GCLOG_OK;
}

static gclog_status add_matches(struct start_search *search, const struct part *part,
                                const struct collection_row *row, struct index_range range,
                                gclog_error *error)
{
    for (size_t i = range.first, added = 0; i < range.end && added < MOST_LOOKALIKES; i++) {
        const struct index_entry *start = &search->starts.entries[i];
        const struct part *later = catalog_part(search->catalog, start->part_id);
        int64_t apart_ns = known_or(known_difference(start->keys[3], row->end_ns), 0);
        int64_t between_ns = known_difference(later->stretch.first_ns, part->stretch.last_ns);
        if (later == part || !(later->changed || part->changed) ||
            llabs(apart_ns) > STAMP_SLACK_NS || between_ns > NS_PER_MS ||
            !may_be_one_jvm(search->catalog, part, later))
            continue;
        added++;
        enum likelihood likelihood =
            has_lookalikes(&search->starts, row->gc_id) ? AMONG_LOOKALIKES : UNRELATED;
        TRY(index_add(
            search->matches,
            (struct index_entry){{start->keys[3], later->stretch.first_ns, row->id, likelihood},
                                 later->id},
            error));
    }
    return GCLOG_OK;
}

/* `next` is the collection after `row`, if its id is not 0. */
static gclog_status look_up(struct start_search *search, const struct part *part,
                            const struct collection_row *row, const struct collection_row *next,
                            gclog_error *error)
{
    int64_t keys[] = {row->gc_id, row->figure, next->figure};
    if (!next->id || part_of_row(next->id) != part->id)
        return add_matches(search, part, row, index_find(&search->starts, keys, 2), error);
    TRY(add_matches(search, part, row, index_find(&search->starts, keys, 3), error));
    keys[2] = GCLOG_UNKNOWN;
    return add_matches(search, part, row, index_find(&search->starts, keys, 3), error);
}

/* When it is next worth looking for another part's start. INT64_MAX for never. */
static int64_t next_chance_ns(const struct start_search *search, const struct part *part,
                              int64_t now_ns)
{
    const struct part_index *times = &search->times[!part->changed];
    int64_t from_ns = known_difference(now_ns, STAMP_SLACK_NS);
    size_t place = index_find(times, &from_ns, 1).first;
    place += place < times->count && times->entries[place].part_id == part->id;
    if (place == times->count)
        return INT64_MAX;
    int64_t chance_ns = known_difference(times->entries[place].keys[0], STAMP_SLACK_NS);
    return !gclog_known(now_ns)                ? GCLOG_UNKNOWN
           : chance_ns > part->stretch.last_ns ? INT64_MAX
                                               : chance_ns;
}

static gclog_status scan_part_for_starts(struct start_search *search, const struct part *part,
                                         gclog_error *error)
{
    struct collection_cursor *cursor = search->cursor;
    if (next_chance_ns(search, part, part->stretch.first_ns) == INT64_MAX)
        return GCLOG_OK;
    cursor_seek(cursor, part, HEAD_LINE);
    for (int idle = 0; part_of_row(cursor->row.id) == part->id;) {
        struct collection_row row = cursor->row;
        int64_t chance_ns = next_chance_ns(search, part, row.end_ns);
        if (chance_ns == INT64_MAX)
            break;
        idle = chance_ns > row.end_ns ? idle + 1 : 0;
        if (idle == IDLE_STEPS) {
            cursor_skip_to(cursor, chance_ns);
            continue;
        }
        cursor_advance(cursor);
        if (idle == 0)
            TRY(look_up(search, part, &row, &cursor->row, error));
    }
    return GCLOG_OK;
}

static gclog_status search_parts(struct start_search *search, gclog_error *error)
{
    EACH_PART (part, search->catalog) {
        TRY(index_start(search, part, error));
    }
    index_sort(&search->starts);
    index_sort(&search->times[0]);
    index_sort(&search->times[1]);
    EACH_PART (part, search->catalog) {
        TRY(scan_part_for_starts(search, part, error));
    }
    index_sort(search->matches);
    return GCLOG_OK;
}

gclog_status find_matches(struct part_index *matches, struct collection_cursor *cursor,
                          gclog_error *error)
{
    struct start_search search = {cursor->catalog, cursor, .matches = matches};
    gclog_status status = search_parts(&search, error);
    free(search.starts.entries);
    free(search.times[0].entries);
    free(search.times[1].entries);
    return status;
}
