/*
 * Two snapshots of one log may overlap by less than a record, and so share no whole collection.
 * Their raw text shows it. They are linked like rotated files, and the seam reads the lines once.
 */
#include "base/ascii.h"
#include "base/hash.h"
#include "store/runs/part_index.h"
#include "store/runs/same_process.h"
#include "store/runs/sorting.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_PROOF = 32, /* Of shared bytes, in a log without a clock. */
    PROOF_AMONG_LOOKALIKES = 256,
    MOST_RIVALS = 16 /* A line with which more logs end is one that every JVM prints. */
};

struct line_search {
    struct catalog *catalog;
    gclog_db *db;
    int64_t first_change_ns; /* The changed parts lie between these two. */
    int64_t last_change_ns;
    struct part_index last_lines;
    struct part_index last_ids;
    struct edge head;
    struct edge joined;
};

/* Whether the link before a part, if any, leaves room for lines that another part has. */
static bool follows_loosely(const struct catalog *catalog, const struct part *part)
{
    const struct part *previous = catalog_part(catalog, part->previous_id);
    return !previous || part->after_gap || previous->stretch.last_ns < part->stretch.first_ns;
}

static bool has_free_head(const struct line_search *search, const struct part *part)
{
    return part->has_head && follows_loosely(search->catalog, part) &&
           (part->changed || part->stretch.first_ns <= search->last_change_ns);
}

static bool has_free_tail(const struct line_search *search, const struct part *part)
{
    const struct part *next = catalog_part(search->catalog, part->next_id);
    return part->has_tail && (!next || follows_loosely(search->catalog, next)) &&
           (part->changed || part->stretch.last_ns >= search->first_change_ns);
}

static gclog_status index_last_line(struct line_search *search, const struct part *part,
                                    gclog_error *error)
{
    struct edge *tail = &search->joined;
    tail->length = 0;
    TRY(load_edge(tail, search->db, part->id, TAIL_LINE, error));
    const char *end = tail->length ? memrchr(tail->bytes, '\n', tail->length) : NULL;
    if (!end)
        return GCLOG_OK;
    const char *before = memrchr(tail->bytes, '\n', (size_t)(end - tail->bytes));
    const char *line = before ? before + 1 : tail->bytes;
    struct index_entry entry = {
        {hash_bytes(EMPTY_HASH, line, (size_t)(end - line)), part->stretch.last_ns}, part->id};
    TRY(index_add(&search->last_ids, (struct index_entry){{part->stretch.highest_gc_id}, part->id},
                  error));
    return index_add(&search->last_lines, entry, error);
}

static bool may_share_lines(const struct line_search *search, const struct part *earlier,
                            const struct part *later)
{
    const struct catalog *catalog = search->catalog;
    const struct stretch *a = &earlier->stretch, *b = &later->stretch;
    return (earlier->changed || later->changed) && has_free_tail(search, earlier) &&
           earlier->next_id != later->id && b->first_ns <= a->last_ns && a->last_ns <= b->last_ns &&
           may_be_one_jvm(catalog, earlier, later) && !leads_to(catalog, later, earlier);
}

/* JDK 8 prints the same unstamped lines in record after record, so it takes one with a stamp. */
static bool is_proof(const struct part *later, const char *shared, size_t length)
{
    if (!gclog_known(later->stretch.first_ns))
        return length >= SHORTEST_PROOF;
    for (size_t i = 0; i < length; i++)
        if ((i == 0 || shared[i - 1] == '\n') && (shared[i] == '[' || is_digit(shared[i])))
            return true;
    return false;
}

static gclog_status try_link(struct line_search *search, struct part *earlier, struct part *later,
                             gclog_error *error)
{
    const struct catalog *catalog = search->catalog;
    struct edge *text = &search->joined;
    text->length = 0;
    TRY(load_edge(text, search->db, earlier->id, TAIL_LINE, error));
    size_t head_start = text->length;
    TRY(load_edge(text, search->db, later->id, HEAD_LINE, error));
    struct text_overlap overlap = overlap_of_edges(text, head_start, earlier, later);
    bool lies_within = overlap.repeated > overlap.tail_kept &&
                       !stretch_is_settled(&earlier->stretch) && !gclog_known(earlier->previous_id);
    size_t length = overlap.repeated < overlap.tail_kept ? overlap.repeated : overlap.tail_kept;
    bool by_chance = length < PROOF_AMONG_LOOKALIKES &&
                     has_lookalikes(&search->last_ids, earlier->stretch.highest_gc_id);
    if (lies_within || by_chance ||
        !is_proof(later, text->bytes + overlap.tail_kept - length, length))
        return GCLOG_OK;
    cut_link(catalog, catalog_part(catalog, earlier->next_id));
    cut_link(catalog, later);
    link_parts(earlier, later, false);
    join_processes(catalog, earlier, later);
    return GCLOG_OK;
}

/* Looks for a part that ends with that line of the head of `later`. */
static gclog_status try_line(struct line_search *search, struct part *later, const char *line,
                             size_t length, gclog_error *error)
{
    int64_t keys[] = {hash_bytes(EMPTY_HASH, line, length), later->stretch.first_ns};
    size_t first = index_find(&search->last_lines, keys, 2).first;
    size_t end = index_find(&search->last_lines, keys, 1).end;
    for (size_t i = first; i < end && i < first + MOST_RIVALS && has_free_head(search, later);
         i++) {
        struct part *earlier = catalog_part(search->catalog, search->last_lines.entries[i].part_id);
        if (may_share_lines(search, earlier, later))
            TRY(try_link(search, earlier, later, error));
    }
    return GCLOG_OK;
}

/* From the end of the head back, so that the part that shares most is found first. */
static gclog_status try_head(struct line_search *search, struct part *later, gclog_error *error)
{
    struct edge *head = &search->head;
    head->length = 0;
    TRY(load_edge(head, search->db, later->id, HEAD_LINE, error));
    const char *end = head->length ? memrchr(head->bytes, '\n', head->length) : NULL;
    while (end && has_free_head(search, later)) {
        const char *before = memrchr(head->bytes, '\n', (size_t)(end - head->bytes));
        const char *line = before ? before + 1 : head->bytes;
        TRY(try_line(search, later, line, (size_t)(end - line), error));
        end = before;
    }
    return GCLOG_OK;
}

static gclog_status search_all(struct line_search *search, gclog_error *error)
{
    bool any_head = false;
    EACH_PART (part, search->catalog) {
        any_head |= part->has_head;
        if (part->changed) {
            search->first_change_ns = min_i64(search->first_change_ns, part->stretch.first_ns);
            search->last_change_ns = max_i64(search->last_change_ns, part->stretch.last_ns);
        }
    }
    EACH_PART (part, search->catalog) {
        if (any_head && has_free_tail(search, part))
            TRY(index_last_line(search, part, error));
    }
    index_sort(&search->last_lines);
    index_sort(&search->last_ids);
    EACH_PART (part, search->catalog) {
        if (has_free_head(search, part))
            TRY(try_head(search, part, error));
    }
    return GCLOG_OK;
}

gclog_status link_by_shared_lines(struct ingest *ingest, gclog_error *error)
{
    struct line_search search = {&ingest->catalog, ingest->db, INT64_MAX, INT64_MIN};
    gclog_status status = search_all(&search, error);
    free(search.last_lines.entries);
    free(search.last_ids.entries);
    free(search.head.bytes);
    free(search.joined.bytes);
    return status;
}
