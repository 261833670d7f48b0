/*
 * Decides which part follows which. Content gives the order. That two parts are one JVM's needs
 * more than that they would fit: the names of a rotated set, or a date or pid that they share.
 */
#include "store/ingest/ingest.h"

#include <stdlib.h>
#include <string.h>

static const int64_t STAMP_DISORDER_NS = NS_PER_S;
static const int64_t CLOCK_STEP_MS = 2000; /* What NTP may do to the date between two files. */
static const int64_t DRIFT_DIVISOR = 5000; /* And 200 parts in a million over a gap. */
static const int64_t COPYING_NS = 60 * NS_PER_S; /* A copy gives files new times, in any order. */
static const int64_t SAME_ORIGIN_MS = 20;
static const int64_t ID_STEP = 2; /* A cycle may have taken an id and not printed yet. */

enum {
    SHORTLIST_LENGTH = 8
};

struct link {
    struct part *earlier;
    struct part *later;
    bool gap;
    bool loose; /* No ids are missing, but they step back, or a long silence lies between. */
    bool same_family;
    int64_t distance; /* In time, or in ids without a clock. */
};

struct links {
    struct link *items;
    size_t count;
    size_t capacity;
};

/* Uptime and a monotonic clock look alike in a file that does not start at the launch. */
static bool clocks_agree(gclog_clock a, gclog_clock b)
{
    return !a || !b || (a == GCLOG_CLOCK_WALL) == (b == GCLOG_CLOCK_WALL);
}

static bool collectors_agree(gclog_collector a, gclog_collector b)
{
    bool share_young =
        (a == GCLOG_SERIAL || a == GCLOG_CMS) && (b == GCLOG_SERIAL || b == GCLOG_CMS);
    return !a || !b || a == b || share_young;
}

static bool origins_agree(const struct stretch *earlier, const struct stretch *later)
{
    if (!gclog_known(earlier->last_origin_ms) || !gclog_known(later->first_origin_ms))
        return true;
    int64_t between_ms = max_i64(later->first_ns - earlier->last_ns, 0) / NS_PER_MS;
    int64_t slack_ms = CLOCK_STEP_MS + between_ms / DRIFT_DIVISOR;
    int64_t low_ms = min_i64(earlier->first_origin_ms, earlier->last_origin_ms) - slack_ms;
    int64_t high_ms = max_i64(earlier->first_origin_ms, earlier->last_origin_ms) + slack_ms;
    return later->first_origin_ms >= low_ms && later->first_origin_ms <= high_ms;
}

bool may_be_one_jvm(const struct stretch *earlier, const struct stretch *later)
{
    const gclog_jvm *a = &earlier->jvm, *b = &later->jvm;
    return a->format == b->format && collectors_agree(a->collector, b->collector) &&
           clocks_agree(a->clock, b->clock) && !known_to_differ(a->pid, b->pid) &&
           !known_to_differ(a->heap_max_bytes, b->heap_max_bytes) &&
           !known_to_differ(a->jdk, b->jdk) && origins_agree(earlier, later) &&
           (!a->host[0] || !b->host[0] || strcmp(a->host, b->host) == 0);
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
    /* In containers, every JVM has the same small pid. */
    bool same_pid = earlier->jvm.pid > 100 && earlier->jvm.pid == later->jvm.pid;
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

/* Fills in `gap` and `distance`. False if `later` does not come after `earlier`. */
static bool measure(const struct catalog *catalog, struct link *link)
{
    const struct stretch *a = &link->earlier->stretch, *b = &link->later->stretch;
    /* A file with only a header has no id or stamp, but its place is known. */
    int64_t at_launch = a->jvm.starts_at_launch ? 0 : GCLOG_UNKNOWN;
    int64_t time_ns = known_difference(b->first_ns, b->jvm.clock == GCLOG_CLOCK_UPTIME
                                                        ? known_or(a->last_ns, at_launch)
                                                        : a->last_ns);
    int64_t ids = known_difference(b->first_gc_id, known_or(a->highest_gc_id, at_launch));
    if (gclog_known(time_ns) &&
        (time_ns < -STAMP_DISORDER_NS || b->first_ns < a->first_ns || b->last_ns < a->last_ns))
        return false;
    if (gclog_known(ids) && b->highest_gc_id < a->first_gc_id)
        return false;
    bool long_silence =
        time_ns > 3 * max_i64(a->longest_silence_ns, b->longest_silence_ns) + NS_PER_S;
    if (gclog_known(ids)) {
        link->gap = ids > ID_STEP;
        /* Only a cycle that is still running has an id from long ago, and it runs on at once. */
        bool steps_back = ids < 0 && !(gclog_known(time_ns) && time_ns <= a->longest_silence_ns);
        link->loose = long_silence || steps_back;
        if (steps_back && b->highest_gc_id < a->highest_gc_id)
            return false;
    } else if (gclog_known(time_ns)) {
        link->gap = long_silence;
    } else if (is_unstamped_end(catalog, link->later, link->earlier)) {
        link->distance = distance_to_end(catalog, link->earlier);
        return true;
    } else if (link->later->id < link->earlier->id ||
               is_unstamped_end(catalog, link->earlier, link->later)) {
        return false; /* With nothing else to go by, files are in the order given. */
    }
    link->distance = gclog_known(time_ns) ? llabs(time_ns)
                     : gclog_known(ids)   ? llabs(ids)
                                          : link->later->id - link->earlier->id;
    return true;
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
static bool is_in_file_order(const struct catalog *catalog, const struct link *link)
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

static bool is_plausible(const struct catalog *catalog, struct link *link)
{
    const struct part *earlier = link->earlier, *later = link->later;
    if (is_saved_histogram(earlier) || is_saved_histogram(later))
        return false;
    if (!may_be_one_jvm(&earlier->stretch, &later->stretch))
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
    return shows_same_process(&earlier->stretch, &later->stretch) &&
           (!link->gap || gclog_known(later->stretch.jvm.pid));
}

static int compare_links(const void *first, const void *second)
{
    const struct link *a = first, *b = second;
    if (a->gap != b->gap)
        return a->gap - b->gap;
    if (a->same_family != b->same_family)
        return b->same_family - a->same_family;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    if (a->earlier->stretch.highest_gc_id != b->earlier->stretch.highest_gc_id)
        return a->earlier->stretch.highest_gc_id < b->earlier->stretch.highest_gc_id ? -1 : 1;
    if (a->later->stretch.last_ns != b->later->stretch.last_ns)
        return a->later->stretch.last_ns < b->later->stretch.last_ns ? -1 : 1;
    return (a->later->id > b->later->id) - (a->later->id < b->later->id);
}

static bool lacks_predecessor(const struct part *part)
{
    return !gclog_known(part->previous_id) && !part->stretch.jvm.starts_at_launch;
}

/* Only a part's best few can win, so a long rotated set does not cost its square in memory. */
struct shortlist {
    struct link links[SHORTLIST_LENGTH]; /* The best first. */
    size_t count;
};

static bool would_be_listed(const struct shortlist *list, const struct link *link)
{
    return list->count < SHORTLIST_LENGTH || compare_links(link, &list->links[list->count - 1]) < 0;
}

static void consider(struct shortlist *list, const struct catalog *catalog, struct part *earlier,
                     struct part *later)
{
    if (earlier->dropped || earlier->next_id || !(earlier->changed || later->changed))
        return;
    struct link link = {earlier, later, .same_family = true};
    /* Measuring is cheap, and rules out nearly all. */
    if (!measure(catalog, &link) || !would_be_listed(list, &link) ||
        !is_plausible(catalog, &link) || !would_be_listed(list, &link))
        return;
    size_t place = list->count < SHORTLIST_LENGTH ? list->count++ : list->count - 1;
    for (; place > 0 && compare_links(&link, &list->links[place - 1]) < 0; place--)
        list->links[place] = list->links[place - 1];
    list->links[place] = link;
}

static bool gather_links(struct links *links, struct catalog *catalog)
{
    EACH_PART (later, catalog) {
        if (!lacks_predecessor(later))
            continue;
        struct shortlist list = {.count = 0};
        /* Backwards from the part itself, since neighbours by name are the likeliest. */
        size_t count = catalog->part_count, index = (size_t)(later - catalog->parts);
        for (size_t step = 1; step < count; step++)
            consider(&list, catalog,
                     &catalog->parts[step <= index ? index - step : count + index - step], later);
        if (!RESERVE(links->items, links->capacity, links->count + SHORTLIST_LENGTH))
            return false;
        memcpy(links->items + links->count, list.links, list.count * sizeof *list.links);
        links->count += list.count;
    }
    return true;
}

static bool leads_to(const struct catalog *catalog, const struct part *from, const struct part *to)
{
    while (from && from != to)
        from = catalog_part(catalog, from->next_id);
    return from;
}

static bool fits_between(const struct part *before, const struct part *part,
                         const struct part *after)
{
    const struct stretch *a = &before->stretch, *b = &part->stretch, *c = &after->stretch;
    bool room = after->after_gap || a->last_ns < c->first_ns;
    return room && b->first_ns <= c->first_ns && b->last_ns >= a->last_ns &&
           (after->after_gap || (b->first_ns >= a->last_ns && b->last_ns <= c->first_ns)) &&
           may_be_one_jvm(a, b);
}

/* A new part may fill a gap, also one that was too short to be noticed. */
static void reopen_gaps(struct catalog *catalog)
{
    struct part *first_new = live_part_from(catalog, 0);
    while (first_new && first_new->run_id)
        first_new = next_live_part(catalog, first_new);
    EACH_PART (part, catalog) {
        const struct part *previous = catalog_part(catalog, part->previous_id);
        for (struct part *added = first_new; previous && added;
             added = next_live_part(catalog, added))
            if (lacks_predecessor(added) && added != part && fits_between(previous, added, part))
                unlink_part(catalog, part);
    }
}

gclog_status chain_parts(struct ingest *ingest, gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    struct links links = {0};
    reopen_gaps(catalog);
    bool gathered = gather_links(&links, catalog);
    if (gathered && links.count > 0)
        qsort(links.items, links.count, sizeof *links.items, compare_links);
    for (size_t i = 0; gathered && i < links.count; i++) {
        struct link link = links.items[i];
        if (link.earlier->next_id || !lacks_predecessor(link.later) ||
            leads_to(catalog, link.later, link.earlier))
            continue;
        link_parts(link.earlier, link.later, link.gap);
        if (link.gap)
            ingest_note(
                ingest,
                "part of the log is missing between %s and %s; no rate or trend crosses the gap",
                catalog_file(catalog, link.earlier->file_id)->name,
                catalog_file(catalog, link.later->file_id)->name);
    }
    free(links.items);
    return gathered ? GCLOG_OK : FAIL_NO_MEMORY(error);
}
