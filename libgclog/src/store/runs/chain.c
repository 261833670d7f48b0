/*
 * Decides which part follows which. Content gives the order. That two parts are one JVM's needs
 * more than that they would fit: the names of a rotated set, or a date or pid that they share.
 */
#include "store/runs/part_index.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"

#include <stdlib.h>
#include <string.h>

static const int64_t STAMP_DISORDER_NS = NS_PER_S;
static const int64_t COPYING_NS = 60 * NS_PER_S; /* A copy gives files new times, in any order. */
static const int64_t SAME_ORIGIN_MS = 20;
static const int64_t HIGHEST_CONTAINER_PID = 100; /* Every pod has the same small one. */
static const int64_t ID_STEP = 2; /* A cycle may have taken an id and not printed yet. */

enum {
    SHORTLIST_LENGTH = 8,
    NEIGHBOURS = 16, /* How far to either side a search for a part's predecessor looks. */
    ORIGIN_BUCKET_MS = 64
};

/* Orders files so short that they share a stamp: by when they were written, and then as given. */
struct file_place {
    int64_t keys[4];
};

struct link_candidate {
    struct part *earlier;
    struct part *later;
    bool gap;
    bool loose; /* The ids jump or step back, or a long silence lies between. */
    bool same_family;
    int64_t distance; /* In time, or in ids without a clock. */
    struct file_place earlier_place;
    struct file_place later_place;
};

struct link_list {
    struct link_candidate *items;
    size_t count;
    size_t capacity;
};

static struct file_place place_of(const struct catalog *catalog, const struct part *part)
{
    const struct stretch *stretch = &part->stretch;
    return (struct file_place){{known_or(stretch->first_ns, stretch->first_gc_id),
                                known_or(stretch->last_ns, stretch->highest_gc_id),
                                catalog_file(catalog, part->file_id)->modified_ns, part->id}};
}

static int compare_places(struct file_place a, struct file_place b)
{
    return compare_keys(a.keys, b.keys, COUNT_OF(a.keys));
}

static bool shows_same_process(const struct stretch *earlier, const struct stretch *later)
{
    int64_t apart_ms = known_difference(earlier->last_origin_ms, later->first_origin_ms);
    bool same_origin = earlier->jvm.clock != GCLOG_CLOCK_WALL && gclog_known(apart_ms) &&
                       llabs(apart_ms) <= SAME_ORIGIN_MS;
    /* The lines of one collection, a moment apart, are on both sides. */
    bool same_collection = gclog_known(later->first_gc_id) &&
                           later->first_gc_id == earlier->highest_gc_id &&
                           gclog_known(later->first_ns) && gclog_known(earlier->last_ns) &&
                           llabs(later->first_ns - earlier->last_ns) <= 10 * NS_PER_MS;
    bool same_pid = earlier->jvm.pid > HIGHEST_CONTAINER_PID && earlier->jvm.pid == later->jvm.pid;
    return same_origin || same_collection || same_pid;
}

/* The file that a JVM has just turned to may have no stamp yet, or only the exit summary. */
static bool is_unstamped_end(const struct catalog *catalog, const struct part *part,
                             const struct part *other)
{
    return !gclog_known(part->stretch.first_ns) && gclog_known(other->stretch.first_ns) &&
           !part->stretch.jvm.starts_at_launch &&
           is_active_name(catalog_file(catalog, part->file_id)->name);
}

/* Further than any two stamps, so that only the ends of runs are left. The newest of them wins. */
static int64_t distance_to_end(const struct catalog *catalog, const struct part *part)
{
    return INT64_MAX - max_i64(catalog_file(catalog, part->file_id)->modified_ns, 0);
}

/* From the end of one stretch to the start of another. Either may be unknown. */
struct stretch_step {
    int64_t time_ns;
    int64_t ids;
    bool long_silence;
};

static struct stretch_step step_between(const struct stretch *a, const struct stretch *b)
{
    /* A file with only a header has no id or stamp, but its place is known. */
    int64_t at_launch = a->jvm.starts_at_launch ? 0 : GCLOG_UNKNOWN;
    int64_t end_ns =
        b->jvm.clock == GCLOG_CLOCK_UPTIME ? known_or(a->last_ns, at_launch) : a->last_ns;
    int64_t time_ns = known_difference(b->first_ns, end_ns);
    return (struct stretch_step){
        time_ns,
        known_difference(b->first_gc_id, known_or(a->highest_gc_id, at_launch)),
        time_ns > 3 * max_i64(a->longest_silence_ns, b->longest_silence_ns) + NS_PER_S,
    };
}

static bool skips_some(struct stretch_step step)
{
    return gclog_known(step.ids) ? step.ids > ID_STEP : step.long_silence;
}

bool is_gap_between(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later)
{
    /* A short file may hold only the lines of a cycle that took its id long ago. */
    struct stretch before = earlier->stretch;
    const struct part *part = earlier;
    for (int i = 0; i < 4 * NEIGHBOURS && !stretch_is_settled(&part->stretch) &&
                    (part = catalog_part(catalog, part->previous_id));
         i++) {
        before.highest_gc_id = max_i64(before.highest_gc_id, part->stretch.highest_gc_id);
        before.longest_silence_ns =
            max_i64(before.longest_silence_ns, part->stretch.longest_silence_ns);
    }
    struct stretch_step step = step_between(&before, &later->stretch);
    /* Where there are ids, the next one will tell. */
    return skips_some(step) && (gclog_known(step.ids) || !gclog_known(before.highest_gc_id) ||
                                gclog_known(later->first_collection_hash));
}

/* Only a cycle that is still running has an id from long ago, and it runs on at once. */
static bool ids_step_back(const struct stretch *earlier, struct stretch_step step)
{
    return gclog_known(step.ids) && step.ids < 0 &&
           !(gclog_known(step.time_ns) && step.time_ns <= earlier->longest_silence_ns);
}

static bool is_out_of_order(const struct link_candidate *link, struct stretch_step step)
{
    const struct part *later = link->later;
    const struct stretch *a = &link->earlier->stretch, *b = &later->stretch;
    if (gclog_known(step.time_ns)) {
        if (step.time_ns < -STAMP_DISORDER_NS || b->last_ns < a->last_ns ||
            compare_places(link->later_place, link->earlier_place) < 0)
            return true;
        /* A short file may hold nothing but lines of that cycle. */
        if (!stretch_is_settled(b) &&
            (!step.long_silence || !gclog_known(later->first_collection_hash)))
            return false;
    }
    return gclog_known(step.ids) &&
           b->highest_gc_id < (ids_step_back(a, step) ? a->highest_gc_id : a->first_gc_id);
}

/* Fills in `gap`, `loose` and `distance`. False if `later` does not come after `earlier`. */
static bool measure(const struct catalog *catalog, struct link_candidate *link)
{
    const struct stretch *earlier = &link->earlier->stretch;
    struct stretch_step step = step_between(earlier, &link->later->stretch);
    if (gclog_known(step.time_ns) || gclog_known(step.ids)) {
        /* What lies before a short file decides whether there is a gap after it. */
        bool can_tell = stretch_is_settled(earlier) || !gclog_known(step.time_ns);
        link->gap = can_tell && skips_some(step);
        link->loose = skips_some(step) || step.long_silence || ids_step_back(earlier, step);
        link->distance = llabs(known_or(step.time_ns, step.ids));
        return !is_out_of_order(link, step);
    }
    if (is_unstamped_end(catalog, link->later, link->earlier)) {
        link->distance = distance_to_end(catalog, link->earlier);
        return true;
    }
    /* With nothing else to go by, files are in the order given. */
    link->distance = link->later->id - link->earlier->id;
    return link->distance > 0 && !is_unstamped_end(catalog, link->earlier, link->later);
}

/* Each file of jcmd's output stands alone: the analysis puts them in order. */
static bool is_saved_histogram(const struct part *part)
{
    const gclog_jvm *jvm = &part->stretch.jvm;
    return jvm->format != GCLOG_FORMAT_UNIFIED && !jvm->clock && !jvm->collector &&
           !gclog_known(part->first_collection_hash);
}

/*
 * Without dates, the start of one JVM and the end of the JVM before it look like one run. They show
 * by their order: the end comes first in the file, or is in the older file. A copy can change names
 * and times, so it takes both to part files that fit closely.
 */
static bool is_in_file_order(const struct catalog *catalog, const struct link_candidate *link)
{
    const struct stored_file *earlier = catalog_file(catalog, link->earlier->file_id);
    const struct stored_file *later = catalog_file(catalog, link->later->file_id);
    if (earlier == later)
        return !link->gap || link->earlier->id < link->later->id;
    bool newer = known_difference(earlier->modified_ns, later->modified_ns) >= COPYING_NS;
    if (!link->gap && !link->loose && !newer)
        return true;
    bool active = earlier->changed && is_active_name(earlier->name);
    return !active && !(newer && (link->gap || link->loose));
}

static bool is_plausible(const struct catalog *catalog, struct link_candidate *link)
{
    const struct part *earlier = link->earlier, *later = link->later;
    if (is_saved_histogram(earlier) || is_saved_histogram(later))
        return false;
    if (!may_be_one_jvm(catalog, earlier, later))
        return false;
    /* After its first line of the exit summary, a JVM prints only the rest of it. */
    if (earlier->stretch.jvm.exited && gclog_known(later->first_collection_hash))
        return false;
    link->same_family = catalog_file(catalog, earlier->file_id)->family ==
                        catalog_file(catalog, later->file_id)->family;
    bool dated = gclog_known(earlier->stretch.last_origin_ms) &&
                 earlier->stretch.jvm.clock != GCLOG_CLOCK_WALL;
    if (link->same_family)
        return dated || is_in_file_order(catalog, link);
    /* Where one of a JVM's logs was cut to make room for another, the two stay two chains. */
    if (process_of(catalog, earlier) == process_of(catalog, later))
        return earlier->has_tail && later->has_head;
    return shows_same_process(&earlier->stretch, &later->stretch) &&
           (!link->gap || gclog_known(later->stretch.jvm.pid));
}

static int compare_links(const void *first, const void *second)
{
    const struct link_candidate *a = first, *b = second;
    int64_t of_a[] = {a->gap, !a->same_family, a->distance};
    int64_t of_b[] = {b->gap, !b->same_family, b->distance};
    int order = compare_keys(of_a, of_b, COUNT_OF(of_a));
    order = order ? order : compare_places(a->later_place, b->later_place);
    return order ? order : compare_places(b->earlier_place, a->earlier_place);
}

static bool lacks_predecessor(const struct part *part)
{
    return !gclog_known(part->previous_id) && !part->stretch.jvm.starts_at_launch;
}

/* Only a part's best few can win, so a long rotated set does not cost its square in memory. */
struct shortlist {
    struct link_candidate links[SHORTLIST_LENGTH]; /* The best first. */
    size_t count;
};

/* What a search for the parts that may come before one part shares with its visitors. */
struct predecessor_search {
    struct catalog *catalog;
    struct part_index ends;
    struct part *later;
    struct shortlist best;
};

static void consider(struct predecessor_search *search, struct part *earlier)
{
    struct part *later = search->later;
    struct shortlist *list = &search->best;
    if (earlier->next_id || !(earlier->changed || later->changed))
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->links[i].earlier == earlier)
            return;
    struct link_candidate link = {earlier, later,
                                  .earlier_place = place_of(search->catalog, earlier),
                                  .later_place = place_of(search->catalog, later)};
    if (!measure(search->catalog, &link) || !is_plausible(search->catalog, &link) ||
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
    if (!after || !search->later->changed)
        return;
    const struct stretch *a = &earlier->stretch, *b = &search->later->stretch, *c = &after->stretch;
    if (b->first_ns > c->first_ns || b->last_ns < a->last_ns ||
        !may_be_one_jvm(search->catalog, earlier, search->later))
        return;
    if (after->after_gap || a->last_ns < c->first_ns)
        unlink_part(search->catalog, after);
    else if (gclog_known(b->last_ns) && b->first_ns == b->last_ns && earlier->has_tail &&
             after->has_head)
        cut_link(search->catalog, after); /* Stamps that touch leave no doubt of the process. */
}

/* What two parts must have in common to be linked. The index of ends is sorted by these first. */
enum clue {
    SAME_FAMILY,
    NEWEST_OF_FAMILY,
    SAME_ORIGIN,
    SAME_PID,
    SAME_GC_ID,
    SAME_PROCESS
};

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
        [SAME_PROCESS] = process_of(search->catalog, part)->id,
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
                      (stretch->first_origin_ms + side * SAME_ORIGIN_MS) / ORIGIN_BUCKET_MS);
    visit_nearest(search, visit, SAME_PID, stretch->jvm.pid);
    visit_nearest(search, visit, SAME_GC_ID, stretch->first_gc_id);
    visit_nearest(search, visit, SAME_PROCESS, process_of(search->catalog, later)->id);
}

static gclog_status gather_links(struct link_list *links, struct predecessor_search *search,
                                 gclog_error *error)
{
    EACH_PART (part, search->catalog) {
        TRY(index_end(search, part, error));
    }
    index_sort(&search->ends);
    EACH_PART (later, search->catalog) {
        if (lacks_predecessor(later))
            visit_predecessors(search, later, reopen_gap);
    }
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

static void make_links(const struct catalog *catalog, struct link_list *links)
{
    qsort(links->items, links->count, sizeof *links->items, compare_links);
    size_t made = 0;
    for (size_t i = 0; i < links->count; i++) {
        struct link_candidate link = links->items[i];
        if (link.earlier->next_id || !lacks_predecessor(link.later) ||
            leads_to(catalog, link.later, link.earlier))
            continue;
        link_parts(link.earlier, link.later, false);
        links->items[made++] = link;
    }
    for (const struct link_candidate *link = links->items; link < links->items + made; link++)
        link->later->after_gap = is_gap_between(catalog, link->earlier, link->later);
}

gclog_status chain_parts(struct catalog *catalog, gclog_error *error)
{
    struct predecessor_search search = {catalog};
    struct link_list links = {0};
    gclog_status status = gather_links(&links, &search, error);
    if (status == GCLOG_OK && links.count > 0)
        make_links(catalog, &links);
    free(search.ends.entries);
    free(links.items);
    return status;
}
