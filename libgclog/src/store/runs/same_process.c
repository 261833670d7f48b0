#include "store/runs/same_process.h"

#include "store/runs/part_index.h"

#include <stdlib.h>
#include <string.h>

static const int64_t CLOCK_STEP_MS = 2000; /* What NTP may do to the date between two files. */
static const int64_t DRIFT_DIVISOR = 5000; /* And 200 parts in a million over a gap. */

struct part *process_of(const struct catalog *catalog, const struct part *part)
{
    struct part *at = catalog_part(catalog, part->id);
    while (at->same_process_as) {
        struct part *parent = catalog_part(catalog, at->same_process_as);
        if (parent->same_process_as)
            at->same_process_as = parent->same_process_as;
        at = parent;
    }
    return at;
}

void join_processes(const struct catalog *catalog, const struct part *a, const struct part *b)
{
    struct part *first = process_of(catalog, a), *second = process_of(catalog, b);
    if (first == second)
        return;
    second->same_process_as = first->id;
    /* So that the run keeps its id even if the part that had it is dropped. */
    if (second->run_id > 0 && (first->run_id <= 0 || second->run_id < first->run_id)) {
        first->run_id = second->run_id;
        first->moved = true;
    }
}

void cut_link(const struct catalog *catalog, struct part *part)
{
    if (part && gclog_known(part->previous_id))
        join_processes(catalog, catalog_part(catalog, part->previous_id), part);
    unlink_part(catalog, part);
}

void join_chains(const struct catalog *catalog)
{
    EACH_PART (part, catalog) {
        if (part->next_id)
            join_processes(catalog, part, catalog_part(catalog, part->next_id));
    }
}

gclog_status recall_processes(struct catalog *catalog, gclog_error *error)
{
    struct part_index by_run = {0};
    gclog_status status = GCLOG_OK;
    EACH_PART (part, catalog) {
        if (status == GCLOG_OK && part->run_id && !part->held_by_link)
            status = index_add(&by_run, (struct index_entry){{part->run_id}, part->id}, error);
    }
    index_sort(&by_run);
    for (size_t i = 1; i < by_run.count; i++)
        if (by_run.entries[i].keys[0] == by_run.entries[i - 1].keys[0])
            join_processes(catalog, catalog_part(catalog, by_run.entries[i - 1].part_id),
                           catalog_part(catalog, by_run.entries[i].part_id));
    free(by_run.entries);
    return status;
}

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

static bool names_agree(const char *a, const char *b)
{
    return !a[0] || !b[0] || strcmp(a, b) == 0;
}

bool may_be_one_jvm(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later)
{
    (void)catalog;
    const gclog_jvm *a = &earlier->stretch.jvm, *b = &later->stretch.jvm;
    return a->format == b->format && collectors_agree(a->collector, b->collector) &&
           clocks_agree(a->clock, b->clock) && !known_to_differ(a->pid, b->pid) &&
           !known_to_differ(a->heap_max_bytes, b->heap_max_bytes) &&
           !known_to_differ(a->jdk, b->jdk) && origins_agree(&earlier->stretch, &later->stretch) &&
           names_agree(a->host, b->host);
}
