/*
 * Keeps each collection once where two parts hold it, as an excerpt, a reformatted copy, two
 * snapshots of a container's log or one JVM's console and file do.
 */
#include "store/ingest/ingest.h"
#include "store/runs/align.h"

/* The fates of single lines are not stored, so a stretch that is cut keeps their shares. */
static void keep_lines(struct stretch *stretch, int64_t first_line, int64_t last_line)
{
    double share = (double)(last_line - first_line + 1) /
                   (double)max_i64(stretch->last_line - stretch->first_line + 1, 1);
    stretch->ignored_lines = (int64_t)(share * (double)stretch->ignored_lines);
    stretch->collector_lines = max_i64((int64_t)(share * (double)stretch->collector_lines), 1);
    stretch->first_line = first_line;
    stretch->last_line = last_line;
}

/* These two change what a part says of itself. Its rows are the caller's to deal with. */
static void end_before(struct part *part, const struct collection *collection)
{
    keep_lines(&part->stretch, part->stretch.first_line, line_of_row(collection->id) - 1);
    part->stretch.last_ns = collection->clock_ns;
    part->stretch.highest_gc_id = collection->gc_id;
    part->stretch.jvm.exited = part->has_tail = part->resumable = false;
    part->changed = true;
}

static void start_at(struct part *part, int64_t line, const struct collection *collection)
{
    keep_lines(&part->stretch, line, part->stretch.last_line);
    part->stretch.first_ns = collection->clock_ns;
    part->stretch.first_gc_id = collection->gc_id;
    part->stretch.jvm.starts_at_launch = part->has_head = false;
    if (!stretch_is_settled(&part->stretch))
        part->has_tail = part->resumable = false;
    part->changed = true;
}

/* The earlier part now ends, and the later one starts, at the last collection that they share. */
static gclog_status trim(struct ingest *ingest, struct part *earlier, struct part *later,
                         const struct overlap *overlap, gclog_error *error)
{
    const struct catalog *catalog = &ingest->catalog;
    end_before(earlier, &overlap->of_earlier.last);
    start_at(later, line_of_row(overlap->of_later.last.id), &overlap->of_later.last);
    earlier->stretch.last_ns = later->stretch.first_ns;
    unlink_part(catalog, catalog_part(catalog, earlier->next_id));
    unlink_part(catalog, later);
    link_parts(earlier, later, false);
    TRY(delete_rows(ingest->db, earlier->id, earlier->stretch.last_line + 1, TAIL_LINE, error));
    return delete_rows(ingest->db, later->id, HEAD_LINE, later->stretch.first_line - 1, error);
}

static gclog_status keep_one(struct ingest *ingest, struct part *kept, struct part *dropped,
                             gclog_error *error)
{
    kept->run_id = kept->run_id ? kept->run_id : dropped->run_id;
    kept->changed = true;
    return drop_part(&ingest->catalog, ingest->db, dropped, error);
}

/* `longer` starts with the same collection as `shorter`, and so follows what that followed. */
static gclog_status supersede(struct ingest *ingest, struct part *longer, struct part *shorter,
                              gclog_error *error)
{
    struct part *previous = catalog_part(&ingest->catalog, shorter->previous_id);
    /* A link that trim() made is not found again by names and stamps. */
    bool inherits = previous && previous != longer && !previous->has_tail && !shorter->after_gap &&
                    !gclog_known(longer->previous_id) && !longer->stretch.jvm.starts_at_launch;
    TRY(keep_one(ingest, longer, shorter, error));
    if (inherits)
        link_parts(previous, longer, false);
    return GCLOG_OK;
}

/* As -Xlog:gc* in a file is beside the same JVM's -Xlog:gc on the console. */
static bool is_more_detailed(const struct stretch *a, const struct stretch *b)
{
    int64_t a_ids = known_difference(a->highest_gc_id, a->first_gc_id);
    int64_t b_ids = known_difference(b->highest_gc_id, b->first_gc_id);
    return a_ids >= 0 && b_ids >= 0 &&
           a->collector_lines / (a_ids + 1) > 2 * (b->collector_lines / (b_ids + 1));
}

static void link_if_free(struct part *earlier, struct part *later, bool gap)
{
    if (earlier && later && earlier != later && !earlier->next_id &&
        !gclog_known(later->previous_id))
        link_parts(earlier, later, gap);
}

/* Makes a part of its own of the lines before a collection. The catalog has room for it. */
static gclog_status split_off_front(struct part **front, struct ingest *ingest,
                                    const struct part *part, const struct collection *collection,
                                    gclog_error *error)
{
    struct part copy = *part;
    copy.id = catalog_next_part_id(&ingest->catalog);
    end_before(&copy, collection);
    TRY(catalog_put_part(&ingest->catalog, &copy, error));
    *front = catalog_part(&ingest->catalog, copy.id);
    return move_rows(ingest->db, part->id, copy.id, copy.stretch.last_line, error);
}

/* The detailed part takes the place of what the brief one says of the same collections. */
static gclog_status prefer_detail(struct ingest *ingest, struct part *detailed, struct part *brief,
                                  const struct shared_range *shared, bool brief_starts_sooner,
                                  gclog_error *error)
{
    const struct catalog *catalog = &ingest->catalog;
    struct part *previous = catalog_part(catalog, brief->previous_id);
    struct part *next = catalog_part(catalog, brief->next_id);
    bool gap_before = brief->after_gap, gap_after = next && next->after_gap;
    isolate_part(catalog, brief);
    struct part *first = detailed, *last = detailed;
    if (brief_starts_sooner) {
        TRY(split_off_front(&first, ingest, brief, &shared->first, error));
        link_if_free(first, detailed, false);
    }
    /* What follows the last collection may be the console's OutOfMemoryError. */
    int64_t line = line_of_row(shared->last.id) + 1;
    if (line <= brief->stretch.last_line) {
        start_at(brief, line, shared->next.id ? &shared->next : &shared->last);
        if (!shared->next.id)
            brief->first_collection_hash = GCLOG_UNKNOWN;
        TRY(delete_rows(ingest->db, brief->id, HEAD_LINE, line - 1, error));
        link_if_free(detailed, brief, false);
        last = brief;
    } else {
        TRY(keep_one(ingest, detailed, brief, error));
    }
    link_if_free(previous, first, gap_before);
    link_if_free(last, next, gap_after);
    return GCLOG_OK;
}

/* Whether `later` could start within `earlier`, judged without reading a row. */
static bool may_start_within(const struct part *earlier, const struct part *later)
{
    const struct stretch *a = &earlier->stretch, *b = &later->stretch;
    if (b->jvm.starts_at_launch && earlier->first_collection_hash != later->first_collection_hash)
        return false;
    return gclog_known(later->first_collection_hash) &&
           gclog_known(earlier->first_collection_hash) && a->first_ns <= b->first_ns &&
           b->first_ns <= a->last_ns && a->first_gc_id <= b->highest_gc_id &&
           b->first_gc_id <= a->highest_gc_id && may_be_one_jvm(a, b);
}

static gclog_status resolve(struct ingest *ingest, struct aligner *aligner, struct part *earlier,
                            struct part *later, gclog_error *error)
{
    struct overlap overlap;
    TRY(find_overlap(&overlap, aligner, earlier, later, error));
    if (overlap.count == 0)
        return GCLOG_OK;
    bool start_alike = overlap.from_first && (later->stretch.jvm.starts_at_launch ||
                                              !earlier->stretch.jvm.starts_at_launch);
    if (is_more_detailed(&later->stretch, &earlier->stretch))
        return prefer_detail(ingest, later, earlier, &overlap.of_earlier, !start_alike, error);
    if (is_more_detailed(&earlier->stretch, &later->stretch))
        return prefer_detail(ingest, earlier, later, &overlap.of_later, false, error);
    if (!overlap.later_goes_on)
        return keep_one(ingest, earlier, later, error);
    return start_alike ? supersede(ingest, later, earlier, error)
                       : trim(ingest, earlier, later, &overlap, error);
}

/* Takes places in the catalog rather than pointers, since resolving may add a part. */
static gclog_status compare(struct ingest *ingest, struct aligner *aligner, size_t earlier,
                            size_t later, gclog_error *error)
{
    struct catalog *catalog = &ingest->catalog;
    const struct part *a = &catalog->parts[earlier], *b = &catalog->parts[later];
    if (a->dropped || b->dropped || !(a->changed || b->changed) || !may_start_within(a, b))
        return GCLOG_OK;
    if (!RESERVE(catalog->parts, catalog->part_capacity, catalog->part_count + 1))
        return FAIL_NO_MEMORY(error);
    return resolve(ingest, aligner, &catalog->parts[earlier], &catalog->parts[later], error);
}

static gclog_status compare_all(struct ingest *ingest, struct aligner *aligner, gclog_error *error)
{
    for (size_t newer = 1; newer < ingest->catalog.part_count; newer++) {
        for (size_t older = 0; older < newer; older++) {
            TRY(compare(ingest, aligner, older, newer, error));
            TRY(compare(ingest, aligner, newer, older, error));
        }
    }
    return GCLOG_OK;
}

gclog_status remove_overlaps(struct ingest *ingest, gclog_error *error)
{
    if (ingest->catalog.part_count < 2)
        return GCLOG_OK;
    struct aligner aligner;
    gclog_status status = aligner_open(&aligner, ingest->db, error);
    if (status == GCLOG_OK)
        status = compare_all(ingest, &aligner, error);
    aligner_close(&aligner);
    return status;
}
