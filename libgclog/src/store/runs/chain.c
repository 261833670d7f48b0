/* Links each part to the likeliest of those that it may follow. */
#include "store/runs/link_evidence.h"
#include "store/runs/part_index.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTLIST_LENGTH = 8,
    NEIGHBOURS = 16, /* How far to either side a search for a part's predecessor looks. */
    ORIGIN_BUCKET_MS = 64
};

struct link_list {
    struct link_candidate *items;
    size_t count;
    size_t capacity;
};

static bool lacks_predecessor(const struct part *part)
{
    return !gclog_known(part->previous_id) && !part->stretch.jvm.starts_at_launch;
}

/* Only a part's best few can win, so a long rotated set does not cost its square in memory. */
struct shortlist {
    struct link_candidate links[SHORTLIST_LENGTH]; /* The best first. */
    size_t count;
};

/* What two parts must have in common to be linked. The index of ends is sorted by these first. */
enum clue {
    SAME_FAMILY,
    NEWEST_OF_FAMILY,
    SAME_ORIGIN,
    SAME_PID,
    SAME_GC_ID,
    SAME_PROCESS
};

/* What a search for the parts that may come before one part shares with its visitors. */
struct predecessor_search {
    struct catalog *catalog;
    struct part_index ends;
    struct part *later;
    struct shortlist best;
};

/* Among pods that are alike, one will stop where another's log starts. */
static bool has_rival(const struct predecessor_search *search, const struct part *earlier)
{
    int64_t keys[] = {SAME_GC_ID, earlier->stretch.highest_gc_id};
    struct index_range range = index_find(&search->ends, keys, COUNT_OF(keys));
    for (size_t i = range.first; i < range.end; i++) {
        const struct part *other = catalog_part(search->catalog, search->ends.entries[i].part_id);
        if (other != earlier && other != search->later &&
            may_be_one_jvm(search->catalog, other, search->later))
            return true;
    }
    return false;
}

static void consider(struct predecessor_search *search, struct part *earlier)
{
    struct part *later = search->later;
    struct shortlist *list = &search->best;
    if (earlier->next_id || !(earlier->changed || later->changed))
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->links[i].earlier == earlier)
            return;
    struct link_candidate link = {earlier, later};
    if (!weigh_link(search->catalog, &link) ||
        (link.rests_on_gc_id && has_rival(search, earlier)) ||
        (list->count == SHORTLIST_LENGTH &&
         compare_links(&link, &list->links[list->count - 1]) > 0))
        return;
    size_t place = list->count < SHORTLIST_LENGTH ? list->count++ : list->count - 1;
    for (; place > 0 && compare_links(&link, &list->links[place - 1]) < 0; place--)
        list->links[place] = list->links[place - 1];
    list->links[place] = link;
}

/* A new part may fill a gap, also one that was too short to be noticed. */
static void reopen_gap(struct predecessor_search *search, struct part *earlier)
{
    struct part *after = catalog_part(search->catalog, earlier->next_id);
    if (!after || !search->later->changed || search->later->beside)
        return;
    const struct stretch *a = &earlier->stretch, *b = &search->later->stretch, *c = &after->stretch;
    bool has_room = after->after_gap || a->last_ns < c->first_ns;
    bool shares_their_stamp = gclog_known(b->last_ns) && b->first_ns == b->last_ns &&
                              earlier->has_tail && after->has_head;
    if (b->first_ns > c->first_ns || b->last_ns < a->last_ns || !(has_room || shares_their_stamp) ||
        !may_be_one_jvm(search->catalog, earlier, search->later))
        return;
    /* What only their names have joined, the new part may show to be two JVMs. */
    if (has_room && are_one_family(search->catalog, earlier, after))
        unlink_part(search->catalog, after);
    else
        cut_link(search->catalog, after);
}

static void reopen_if_doubtful(const struct catalog *catalog, struct part *part)
{
    const struct part *previous = part ? catalog_part(catalog, part->previous_id) : NULL;
    if (previous && part->held_by_link && rests_on_names(catalog, previous, part))
        unlink_part(catalog, part);
}

/* The neighbours that a part was given may be another JVM's, now that a file of its own has come.
 */
static void reopen_guesses(struct predecessor_search *search, struct part *other)
{
    if (!file_times_agree(search->catalog, other, search->later))
        return;
    reopen_if_doubtful(search->catalog, other);
    reopen_if_doubtful(search->catalog, catalog_part(search->catalog, other->next_id));
}

static gclog_status index_end(struct predecessor_search *search, const struct part *part,
                              gclog_error *error)
{
    const struct stretch *stretch = &part->stretch;
    const struct stored_file *file = catalog_file(search->catalog, part->file_id);
    const int64_t values[] = {
        [SAME_FAMILY] = file->family,
        [NEWEST_OF_FAMILY] = file->family,
        [SAME_ORIGIN] = gclog_known(stretch->last_origin_ms)
                            ? stretch->last_origin_ms / ORIGIN_BUCKET_MS
                            : GCLOG_UNKNOWN,
        [SAME_PID] = stretch->jvm.pid,
        [SAME_GC_ID] = stretch->highest_gc_id,
        [SAME_PROCESS] = part->has_tail ? process_of(search->catalog, part)->id : GCLOG_UNKNOWN,
    };
    for (size_t clue = 0; clue < COUNT_OF(values); clue++) {
        struct index_entry entry = {
            {(int64_t)clue, values[clue],
             clue == NEWEST_OF_FAMILY ? file->modified_ns : stretch->last_ns,
             known_or(stretch->highest_gc_id, part->id)},
            part->id};
        if (gclog_known(values[clue]))
            TRY(index_add(&search->ends, entry, error));
    }
    return GCLOG_OK;
}

typedef void (*end_visitor)(struct predecessor_search *search, struct part *earlier);

/* Visits the parts with that clue which end nearest to where the later one starts. */
static void visit_nearest(struct predecessor_search *search, end_visitor visit, enum clue clue,
                          int64_t value)
{
    const struct stretch *later = &search->later->stretch;
    int64_t keys[] = {clue, value, clue == NEWEST_OF_FAMILY ? INT64_MAX : later->first_ns,
                      known_or(later->first_gc_id, search->later->id)};
    struct index_range all = index_find(&search->ends, keys, 2);
    size_t place = index_find(&search->ends, keys, COUNT_OF(keys)).first;
    size_t first = place - all.first > NEIGHBOURS ? place - NEIGHBOURS : all.first;
    for (size_t i = first; i < all.end && i < place + NEIGHBOURS; i++)
        if (search->ends.entries[i].part_id != search->later->id)
            visit(search, catalog_part(search->catalog, search->ends.entries[i].part_id));
}

static void visit_predecessors(struct predecessor_search *search, struct part *later,
                               end_visitor visit)
{
    const struct stretch *stretch = &later->stretch;
    int64_t family = catalog_file(search->catalog, later->file_id)->family;
    search->later = later;
    visit_nearest(search, visit, SAME_FAMILY, family);
    if (!gclog_known(stretch->first_ns))
        visit_nearest(search, visit, NEWEST_OF_FAMILY, family);
    for (int side = -1; gclog_known(stretch->first_origin_ms) && side <= 1; side += 2)
        visit_nearest(search, visit, SAME_ORIGIN,
                      (stretch->first_origin_ms + side * SAME_LAUNCH_MS) / ORIGIN_BUCKET_MS);
    visit_nearest(search, visit, SAME_PID, stretch->jvm.pid);
    visit_nearest(search, visit, SAME_GC_ID, stretch->first_gc_id);
    visit_nearest(search, visit, SAME_PROCESS, process_of(search->catalog, later)->id);
}

static gclog_status index_ends(struct predecessor_search *search, gclog_error *error)
{
    search->ends.count = 0;
    EACH_PART (part, search->catalog) {
        TRY(index_end(search, part, error));
    }
    index_sort(&search->ends);
    return GCLOG_OK;
}

static gclog_status gather_links(struct link_list *links, struct predecessor_search *search,
                                 gclog_error *error)
{
    TRY(index_ends(search, error));
    EACH_PART (later, search->catalog) {
        if (lacks_predecessor(later))
            visit_predecessors(search, later, reopen_gap);
        if (!later->run_id)
            visit_predecessors(search, later, reopen_guesses);
    }
    /* The links that are left hold, and so tell which parts are one process. */
    join_sequels(search->catalog);
    TRY(index_ends(search, error));
    EACH_PART (later, search->catalog) {
        struct shortlist *best = &search->best;
        best->count = 0;
        if (lacks_predecessor(later))
            visit_predecessors(search, later, consider);
        if (!RESERVE(links->items, links->capacity, links->count + SHORTLIST_LENGTH))
            return FAIL_NO_MEMORY(error);
        memcpy(links->items + links->count, best->links, best->count * sizeof *best->links);
        links->count += best->count;
    }
    return GCLOG_OK;
}

/* Whether each has a pause of its own, of one kind, under the id that they share. */
static gclog_status have_two_collections(bool *two, gclog_db *db, const struct link_candidate *link,
                                         gclog_error *error)
{
    static const char kinds[] =
        "SELECT kind, flags & %d FROM pause_rows e JOIN titles t ON t.id = +title"
        " WHERE e.id BETWEEN %lld AND %lld AND gc_id = %lld";
    char *of[2];
    for (size_t i = 0; i < 2; i++) {
        int64_t id = (i ? link->later : link->earlier)->id;
        of[i] = sqlite3_mprintf(kinds, GCLOG_OLD_GENERATION, row_id(id, HEAD_LINE),
                                row_id(id, TAIL_LINE), (long long)link->later->stretch.first_gc_id);
    }
    int64_t exists = 0;
    gclog_status status =
        of[0] && of[1]
            ? db_integer(&exists, db, error, "SELECT EXISTS (%s INTERSECT %s)", of[0], of[1])
            : FAIL_NO_MEMORY(error);
    sqlite3_free(of[0]);
    sqlite3_free(of[1]);
    *two = exists == 1;
    return status;
}

static gclog_status make_links(struct ingest *ingest, struct link_list *links, gclog_error *error)
{
    const struct catalog *catalog = &ingest->catalog;
    qsort(links->items, links->count, sizeof *links->items, compare_links);
    size_t made = 0;
    for (size_t i = 0; i < links->count; i++) {
        struct link_candidate link = links->items[i];
        bool refused = link.earlier->next_id || !lacks_predecessor(link.later) ||
                       leads_to(catalog, link.later, link.earlier) ||
                       !may_be_one_jvm(catalog, link.earlier, link.later) ||
                       are_two_launches(catalog, link.earlier, link.later);
        if (!refused && link.rests_on_gc_id)
            TRY(have_two_collections(&refused, ingest->db, &link, error));
        if (refused)
            continue;
        link_parts(link.earlier, link.later, false);
        if (!link.gap && !link.loose && !may_be_side_log(link.later))
            join_processes(catalog, link.earlier, link.later);
        links->items[made++] = link;
    }
    for (const struct link_candidate *link = links->items; link < links->items + made; link++) {
        link->later->after_gap = is_gap_between(catalog, link->earlier, link->later);
        if (!link->later->after_gap && !may_be_side_log(link->later))
            confirm_link(catalog, link->later);
    }
    return GCLOG_OK;
}

gclog_status chain_parts(struct ingest *ingest, gclog_error *error)
{
    struct predecessor_search search = {&ingest->catalog};
    struct link_list links = {0};
    gclog_status status = gather_links(&links, &search, error);
    if (status == GCLOG_OK && links.count > 0)
        status = make_links(ingest, &links, error);
    free(search.ends.entries);
    free(links.items);
    return status;
}
