#include "store/runs/same_process.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static const int64_t CLOCK_STEP_MS = 2000; /* What NTP may do to the date between two files. */
static const int64_t DRIFT_DIVISOR = 5000; /* And 200 parts in a million over a gap. */
static const int64_t HIGHEST_CONTAINER_PID = 1000; /* Pods of one image have the same small one. */
static const int64_t SHORT_LINES = 1000;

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

void add_facts(struct process_facts *facts, const struct process_facts *more)
{
    facts->source_hash = facts->source_hash ? facts->source_hash : more->source_hash;
    facts->launched |= more->launched;
    if (!more->collects)
        return;
    facts->first_ns = facts->collects ? min_i64(facts->first_ns, more->first_ns) : more->first_ns;
    facts->last_ns = facts->collects ? max_i64(facts->last_ns, more->last_ns) : more->last_ns;
    facts->collects = true;
}

void join_processes(const struct catalog *catalog, const struct part *a, const struct part *b)
{
    struct part *first = process_of(catalog, a), *second = process_of(catalog, b);
    if (first == second)
        return;
    second->same_process_as = first->id;
    add_facts(&first->process, &second->process);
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

bool may_be_side_log(const struct part *part)
{
    return part->stretch.jvm.format == GCLOG_FORMAT_UNIFIED &&
           !gclog_known(part->stretch.first_gc_id);
}

void join_sequels(const struct catalog *catalog)
{
    EACH_PART (part, catalog) {
        if (sequel_of(catalog, part) && !may_be_side_log(sequel_of(catalog, part)))
            join_processes(catalog, part, sequel_of(catalog, part));
    }
}

void confirm_link(const struct catalog *catalog, struct part *part)
{
    const struct part *previous = catalog_part(catalog, part->previous_id);
    if (!previous || process_of(catalog, previous) == process_of(catalog, part))
        return;
    const struct process_facts *a = &process_of(catalog, previous)->process;
    const struct process_facts *b = &process_of(catalog, part)->process;
    bool at_once =
        a->collects && b->collects && known_difference(a->last_ns, b->first_ns) > NS_PER_S;
    if (at_once || are_two_launches(catalog, previous, part) ||
        !may_be_one_jvm(catalog, previous, part))
        unlink_part(catalog, part);
    else
        join_processes(catalog, previous, part);
}

/* Parts that only a link holds in the run are left out, since the link may be cut. */
static void recall_run(const struct catalog *catalog, const struct part_index *by_run,
                       struct index_range run)
{
    int64_t source_hash = 0;
    for (size_t i = run.first; i < run.end && !source_hash; i++)
        source_hash = catalog_part(catalog, by_run->entries[i].part_id)->process.source_hash;
    const struct part *first = NULL;
    for (size_t i = run.first; i < run.end; i++) {
        struct part *part = catalog_part(catalog, by_run->entries[i].part_id);
        part->process.source_hash =
            part->process.source_hash ? part->process.source_hash : source_hash;
        /* While a side log is short, its next lines may yet show that it is another JVM's. */
        bool in_doubt = part->beside && part->changed && !part->trimmed &&
                        part->stretch.last_line < SHORT_LINES;
        if (!part->held_by_link && !in_doubt)
            join_processes(catalog, first = first ? first : part, part);
    }
}

gclog_status recall_processes(struct catalog *catalog, gclog_error *error)
{
    struct part_index by_run = {0};
    gclog_status status = GCLOG_OK;
    EACH_PART (part, catalog) {
        part->process.launched = part->stretch.jvm.starts_at_launch;
        const char *source = part->stretch.jvm.source;
        part->process.source_hash = source[0] ? hash_bytes(EMPTY_HASH, source, strlen(source)) : 0;
        if (status == GCLOG_OK && part->run_id)
            status = index_add(&by_run, (struct index_entry){{part->run_id}, part->id}, error);
    }
    index_sort(&by_run);
    for (struct index_range run = {0}; run.end < by_run.count;) {
        run = index_find(&by_run, by_run.entries[run.end].keys, 1);
        recall_run(catalog, &by_run, run);
    }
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

static bool sources_agree(const struct catalog *catalog, const struct part *a, const struct part *b)
{
    int64_t first = process_of(catalog, a)->process.source_hash,
            second = process_of(catalog, b)->process.source_hash;
    return !first || !second || first == second;
}

bool stretches_agree(const struct stretch *earlier, const struct stretch *later)
{
    const gclog_jvm *a = &earlier->jvm, *b = &later->jvm;
    return a->format == b->format && collectors_agree(a->collector, b->collector) &&
           clocks_agree(a->clock, b->clock) && !known_to_differ(a->pid, b->pid) &&
           !known_to_differ(a->heap_max_bytes, b->heap_max_bytes) &&
           !known_to_differ(a->jdk, b->jdk) && origins_agree(earlier, later) &&
           (!a->host[0] || !b->host[0] || strcmp(a->host, b->host) == 0);
}

bool may_be_one_jvm(const struct catalog *catalog, const struct part *earlier,
                    const struct part *later)
{
    return stretches_agree(&earlier->stretch, &later->stretch) &&
           sources_agree(catalog, earlier, later);
}

bool are_two_launches(const struct catalog *catalog, const struct part *a, const struct part *b)
{
    const struct part *first = process_of(catalog, a), *second = process_of(catalog, b);
    return first != second && first->process.launched && second->process.launched;
}

bool has_lookalikes(const struct part_index *by_gc_id, int64_t gc_id)
{
    enum {
        FEW = 8
    };
    /* JDK 8 has no ids, and gives each pause enough digits to tell it from any other. */
    struct index_range range = index_find(by_gc_id, &gc_id, 1);
    return gclog_known(gc_id) && range.end - range.first > FEW;
}

bool have_same_launch(const struct stretch *earlier, const struct stretch *later)
{
    int64_t apart_ms = known_difference(earlier->last_origin_ms, later->first_origin_ms);
    return earlier->jvm.clock != GCLOG_CLOCK_WALL && gclog_known(apart_ms) &&
           llabs(apart_ms) <= SAME_LAUNCH_MS;
}

bool have_same_pid(const struct stretch *a, const struct stretch *b)
{
    return a->jvm.pid > HIGHEST_CONTAINER_PID && a->jvm.pid == b->jvm.pid;
}

bool are_one_family(const struct catalog *catalog, const struct part *a, const struct part *b)
{
    return catalog_file(catalog, a->file_id)->family == catalog_file(catalog, b->file_id)->family;
}
