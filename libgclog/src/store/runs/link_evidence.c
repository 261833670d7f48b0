/*
 * Content gives the order of two parts. That they are one JVM's needs more than that they would
 * fit: the names of a rotated set, or a date, a pid or a collection that they share.
 */
#include "store/runs/link_evidence.h"

#include "store/ingest/family.h"
#include "store/runs/part_index.h"
#include "store/runs/same_process.h"

#include <stdlib.h>

static const int64_t STAMP_DISORDER_NS = NS_PER_S; /* Between the threads of a collector. */
static const int64_t COPYING_NS = 60 * NS_PER_S;   /* A copy gives files new times, in any order. */
static const int64_t WRITING_NS = 3 * NS_PER_S;    /* From a line's stamp to its file's time. */
static const int64_t ID_STEP = 2; /* A cycle may have taken an id and not printed yet. */

enum {
    MOST_SHORT_FILES = 64 /* How far to look back for the highest GC id. */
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

/* The lines of one collection, a moment apart, are on both sides. */
static bool shares_gc_id(const struct stretch *earlier, const struct stretch *later)
{
    return gclog_known(later->first_gc_id) && later->first_gc_id == earlier->highest_gc_id &&
           gclog_known(later->first_ns) && gclog_known(earlier->last_ns) &&
           llabs(later->first_ns - earlier->last_ns) <= 10 * NS_PER_MS;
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

int64_t longest_likely_silence_ns(const struct stretch *stretch)
{
    return 3 * stretch->longest_silence_ns + NS_PER_S;
}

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
        time_ns > max_i64(longest_likely_silence_ns(a), longest_likely_silence_ns(b)),
    };
}

static bool skips_some(struct stretch_step step)
{
    return gclog_known(step.ids) ? step.ids > ID_STEP : step.long_silence;
}

bool is_gap_after(const struct stretch *earlier, const struct stretch *later)
{
    struct stretch_step step = step_between(earlier, later);
    return skips_some(step) && (gclog_known(step.ids) || !gclog_known(earlier->highest_gc_id));
}

bool is_gap_between(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later)
{
    /* A short file may hold only the lines of a cycle that took its id long ago. */
    struct stretch before = earlier->stretch;
    const struct part *part = earlier;
    for (int i = 0; i < MOST_SHORT_FILES && !stretch_is_settled(&part->stretch) &&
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
        /* One thread writes all safepoints, so there a step back is another JVM. */
        bool collects = gclog_known(b->first_gc_id) || gclog_known(later->first_collection_hash) ||
                        b->jvm.format != GCLOG_FORMAT_UNIFIED;
        if (step.time_ns < (collects ? -STAMP_DISORDER_NS : -NS_PER_MS) ||
            b->last_ns < a->last_ns || compare_places(link->later_place, link->earlier_place) < 0)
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
        return !skips_some(step_between(&link->earlier->stretch, &link->later->stretch)) ||
               link->earlier->id < link->later->id;
    bool newer = known_difference(earlier->modified_ns, later->modified_ns) >= COPYING_NS;
    if (!link->gap && !link->loose && !newer)
        return true;
    bool active = earlier->changed && is_active_name(earlier->name);
    return !active && !(newer && (link->gap || link->loose));
}

static int64_t launch_by_file_time(const struct catalog *catalog, const struct part *part)
{
    const struct stretch *stretch = &part->stretch;
    if (gclog_known(stretch->last_origin_ms) || stretch->jvm.clock != GCLOG_CLOCK_UPTIME)
        return GCLOG_UNKNOWN;
    return known_difference(catalog_file(catalog, part->file_id)->modified_ns, stretch->last_ns);
}

bool file_times_agree(const struct catalog *catalog, const struct part *a, const struct part *b)
{
    int64_t apart_ns =
        known_difference(launch_by_file_time(catalog, a), launch_by_file_time(catalog, b));
    return a->file_id != b->file_id && gclog_known(apart_ns) && llabs(apart_ns) <= WRITING_NS;
}

bool rests_on_names(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later)
{
    return earlier->file_id != later->file_id && are_one_family(catalog, earlier, later) &&
           !earlier->trimmed && !later->trimmed && !file_times_agree(catalog, earlier, later) &&
           !have_same_pid(&earlier->stretch, &later->stretch);
}

/* A log of safepoints does not go on where the same JVM's GC log ends. */
static bool are_of_one_kind(const struct stretch *earlier, const struct stretch *later)
{
    return gclog_known(earlier->highest_gc_id) == gclog_known(later->first_gc_id) ||
           (earlier->jvm.starts_at_launch && gclog_known(later->first_gc_id));
}

static bool has_evidence(const struct catalog *catalog, struct link_candidate *link)
{
    const struct stretch *earlier = &link->earlier->stretch, *later = &link->later->stretch;
    bool one_process = process_of(catalog, link->earlier) == process_of(catalog, link->later);
    bool dated = gclog_known(earlier->last_origin_ms) && earlier->jvm.clock != GCLOG_CLOCK_WALL;
    if (link->same_family)
        return dated || is_in_file_order(catalog, link);
    if (!are_of_one_kind(earlier, later))
        return false;
    if (one_process || have_same_pid(earlier, later))
        return true;
    if (have_same_launch(earlier, later))
        return !skips_some(step_between(earlier, later)) || gclog_known(later->jvm.pid);
    link->rests_on_gc_id = shares_gc_id(earlier, later);
    return link->rests_on_gc_id;
}

bool weigh_link(const struct catalog *catalog, struct link_candidate *link)
{
    const struct part *earlier = link->earlier, *later = link->later;
    link->earlier_place = place_of(catalog, earlier);
    link->later_place = place_of(catalog, later);
    link->same_family = are_one_family(catalog, earlier, later);
    /* After its first line of the exit summary, a JVM prints only the rest of it. */
    bool has_ended = earlier->stretch.jvm.exited && gclog_known(later->first_collection_hash);
    bool was_cut = (earlier->trimmed && !earlier->has_tail) || (later->trimmed && !later->has_head);
    bool in_order = measure(catalog, link);
    link->times_fit = !link->loose && file_times_agree(catalog, earlier, later);
    return in_order && !has_ended && !was_cut && !are_two_launches(catalog, earlier, later) &&
           !is_saved_histogram(earlier) && !is_saved_histogram(later) &&
           may_be_one_jvm(catalog, earlier, later) && has_evidence(catalog, link);
}

int compare_links(const void *first, const void *second)
{
    const struct link_candidate *a = first, *b = second;
    int64_t of_a[] = {a->gap, !a->same_family, !a->times_fit, a->distance};
    int64_t of_b[] = {b->gap, !b->same_family, !b->times_fit, b->distance};
    int order = compare_keys(of_a, of_b, COUNT_OF(of_a));
    order = order ? order : compare_places(a->later_place, b->later_place);
    return order ? order : compare_places(b->earlier_place, a->earlier_place);
}
