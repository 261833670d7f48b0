#include "jvm/pause_work.h"

#include "base/common.h"
#include "base/phase_path.h"

#include <string.h>

enum {
    MOST_PROBES = 16
};

/* The first whose words are in a phase's name, in any case, says what the phase is. */
static const struct phase_row {
    const char *words;
    enum pause_work work;
    bool shared;
} phase_rows[] = {
    {"Object Copy", WORK_COPYING, true},
    {"Termination", WORK_WAITING},
    {"Ext Root Scanning", WORK_ROOTS, true},
    {"Code Root Scan", WORK_ROOTS, true},
    {"Code Root", WORK_ROOTS},
    {"Root Region Scan", WORK_ROOTS},
    {"Rescan", WORK_ROOTS},
    {"Scan Heap Roots", WORK_REMEMBERED_SETS, true},
    {"Scan RS", WORK_REMEMBERED_SETS, true},
    {"Update RS", WORK_REMEMBERED_SETS, true},
    {"Heap Roots", WORK_REMEMBERED_SETS},
    {"Remembered Set", WORK_REMEMBERED_SETS},
    {"Card", WORK_REMEMBERED_SETS},
    {"Clear CT", WORK_REMEMBERED_SETS},
    {"rs-scan", WORK_REMEMBERED_SETS},
    {"Reference", WORK_REFERENCES},
    {"Ref Proc", WORK_REFERENCES},
    {"Ref Enq", WORK_REFERENCES},
    {"ref-proc", WORK_REFERENCES},
    {"Weak", WORK_REFERENCES},
    {"unload", WORK_CLASSES},
    {"Purge Metaspace", WORK_CLASSES},
    {"Scrub", WORK_CLASSES},
    {"Evacuation Fail", WORK_FAILED_EVACUATION},
    {"Self Forwards", WORK_FAILED_EVACUATION},
    {"Retained Regions", WORK_FAILED_EVACUATION},
    {"Pre Evacuate", WORK_UNKNOWN},
    {"Post Evacuate", WORK_UNKNOWN},
    {"Evacuate", WORK_EVACUATION},
    {"Scavenge", WORK_EVACUATION},
    {"copy forward", WORK_EVACUATION},
};

static const struct phase_row *row_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(phase_rows); i++)
        if (strcasestr(name, phase_rows[i].words))
            return &phase_rows[i];
    return NULL;
}

/* A phase that the table lacks is what the one around it is. */
static struct phase_meaning find_meaning(const char *path)
{
    const struct phase_row *row = row_for(phase_own_name(path));
    struct phase_meaning meaning = {path, .shared = row && row->shared};
    row = row ? row : row_for(path);
    meaning.work = row ? row->work : WORK_UNKNOWN;
    for (const char *at = path; (at = strstr(at, PHASE_SEPARATOR)); at++)
        meaning.depth++;
    return meaning;
}

static const struct phase_meaning *meaning_of(struct phase_meanings *meanings, const char *path)
{
    size_t slot = ((uintptr_t)path * UINT64_C(0x9e3779b97f4a7c15) >> 32) % REMEMBERED_PHASES;
    /* Two names of one pause may hash alike, and must not push each other out at every pause. */
    for (size_t tried = 0; meanings->slots[slot].path != path; tried++) {
        if (!meanings->slots[slot].path || tried == MOST_PROBES)
            meanings->slots[slot] = find_meaning(path);
        else
            slot = (slot + 1) % REMEMBERED_PHASES;
    }
    return &meanings->slots[slot];
}

/* What a pause does outside the phases that its log names. */
static enum pause_work unnamed_work(const gclog_pause *pause, const struct divided_pause *named)
{
    if (pause->kind == GCLOG_PAUSE_INITIAL_MARK || pause->kind == GCLOG_PAUSE_RELOCATE)
        return WORK_ROOTS;
    bool shows_evacuation = named->work_ns[WORK_EVACUATION] > 0 || named->work_ns[WORK_COPYING] > 0;
    return pause->kind <= GCLOG_PAUSE_MIXED && !shows_evacuation ? WORK_EVACUATION : WORK_UNKNOWN;
}

struct divided_pause divide_pause(struct phase_meanings *meanings, const gclog_pause *pause)
{
    struct divided_pause divided = {0};
    uint8_t enclosing[GCLOG_MAX_PHASES + 1] = {WORK_UNKNOWN}; /* The work at each depth. */
    int64_t unnamed_ns = pause->duration_ns;
    for (size_t i = 0; i < pause->phase_count; i++) {
        const struct phase_meaning *meaning = meaning_of(meanings, pause->phases[i].name);
        int64_t ns = known_or(pause->phases[i].duration_ns, 0);
        if (meaning->depth > GCLOG_MAX_PHASES)
            continue;
        enclosing[meaning->depth] = (uint8_t)meaning->work;
        if (ns == 0)
            continue;
        divided.work_ns[meaning->work] += ns;
        *(meaning->depth > 0 ? &divided.work_ns[enclosing[meaning->depth - 1]] : &unnamed_ns) -= ns;
        divided.shared_ns += meaning->shared ? ns : 0;
    }
    for (size_t work = 0; work < WORK_COUNT; work++)
        divided.work_ns[work] = max_i64(divided.work_ns[work], 0);
    divided.work_ns[unnamed_work(pause, &divided)] += max_i64(unnamed_ns, 0);
    return divided;
}

bool is_collector_operation(const char *operation)
{
    static const char *const parts[] = {
        "Collect",    "GC",    "G1",        "CMS",      "Shenandoah", "ZMark",     "ZRelocate",
        "ZOperation", "XMark", "XRelocate", "scavenge", "global",     "partial gc"};
    /* These ask for a collection, and then hold the application for a purpose of their own. */
    if (strstr(operation, "HeapInspection") || strstr(operation, "HeapDump"))
        return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(operation, parts[i]))
            return true;
    return false;
}
