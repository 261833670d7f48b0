/* What the words after "[" and within "(...)" mean. A new one costs one row. */
#include "parse/legacy/legacy.h"

#define ANY GCLOG_COLLECTOR_UNKNOWN
#define NO_KIND GCLOG_PAUSE_OTHER

/* The first row that the text starts with counts, so a longer name stands before its prefix. */
static const struct bracket_name bracket_names[] = {
    {LITERAL("Times: "), ROLE_TIMES, ANY, NO_KIND},
    {LITERAL("Eden: "), ROLE_G1_SIZES, GCLOG_G1, NO_KIND},
    {LITERAL("GC pause"), ROLE_PAUSE, GCLOG_G1, GCLOG_PAUSE_YOUNG},
    {LITERAL("GC remark"), ROLE_PAUSE, GCLOG_G1, GCLOG_PAUSE_REMARK},
    {LITERAL("GC cleanup"), ROLE_PAUSE, GCLOG_G1, GCLOG_PAUSE_CLEANUP},
    {LITERAL("GC concurrent-"), ROLE_CONCURRENT, GCLOG_G1, NO_KIND},
    {LITERAL("GC ref-proc"), ROLE_PHASE, GCLOG_G1, NO_KIND},
    {LITERAL("GC Worker"), ROLE_G1_DETAIL, GCLOG_G1, NO_KIND},
    {LITERAL("GC"), ROLE_PAUSE, ANY, GCLOG_PAUSE_YOUNG},
    {LITERAL("Full GC"), ROLE_PAUSE, ANY, GCLOG_PAUSE_FULL},
    {LITERAL("G1Ergonomics"), ROLE_G1_ERGONOMICS, GCLOG_G1, NO_KIND},

    {LITERAL("PSYoungGen"), ROLE_YOUNG, GCLOG_PARALLEL, NO_KIND},
    {LITERAL("ParNew"), ROLE_YOUNG, GCLOG_CMS, NO_KIND},
    {LITERAL("ASParNew"), ROLE_YOUNG, GCLOG_CMS, NO_KIND},
    {LITERAL("DefNew"), ROLE_YOUNG, GCLOG_SERIAL, NO_KIND},
    {LITERAL("ParOldGen"), ROLE_OLD, GCLOG_PARALLEL, NO_KIND},
    {LITERAL("PSOldGen"), ROLE_OLD, GCLOG_PARALLEL, NO_KIND},
    {LITERAL("Tenured"), ROLE_OLD, GCLOG_SERIAL, NO_KIND},
    {LITERAL("Metaspace"), ROLE_METASPACE, ANY, NO_KIND},
    {LITERAL("PSPermGen"), ROLE_PERM, ANY, NO_KIND},
    {LITERAL("Perm"), ROLE_PERM, ANY, NO_KIND},

    {LITERAL("CMS Perm"), ROLE_PERM, ANY, NO_KIND},
    {LITERAL("CMS-concurrent-"), ROLE_CONCURRENT, GCLOG_CMS, NO_KIND},
    {LITERAL("ASCMS-concurrent-"), ROLE_CONCURRENT, GCLOG_CMS, NO_KIND},
    {LITERAL("CMS"), ROLE_OLD, GCLOG_CMS, NO_KIND},
    {LITERAL("ASCMS"), ROLE_OLD, GCLOG_CMS, NO_KIND},
    {LITERAL("1 CMS-initial-mark"), ROLE_CMS_MARK, GCLOG_CMS, GCLOG_PAUSE_INITIAL_MARK},
    {LITERAL("1 ASCMS-initial-mark"), ROLE_CMS_MARK, GCLOG_CMS, GCLOG_PAUSE_INITIAL_MARK},
    {LITERAL("1 CMS-remark"), ROLE_CMS_MARK, GCLOG_CMS, GCLOG_PAUSE_REMARK},
    {LITERAL("1 ASCMS-remark"), ROLE_CMS_MARK, GCLOG_CMS, GCLOG_PAUSE_REMARK},
    {LITERAL("YG occupancy"), ROLE_YOUNG_OCCUPANCY, GCLOG_CMS, GCLOG_PAUSE_REMARK},
    {LITERAL("Preclean "), ROLE_ASIDE, GCLOG_CMS, NO_KIND},

    {LITERAL("Pause Init Mark"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_INITIAL_MARK},
    {LITERAL("Pause Final Mark"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_REMARK},
    {LITERAL("Pause Init Update Refs"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_RELOCATE},
    {LITERAL("Pause Final Update Refs"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_RELOCATE},
    {LITERAL("Pause Final Evac"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_OTHER},
    {LITERAL("Pause Init Traversal"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_INITIAL_MARK},
    {LITERAL("Pause Final Traversal"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_REMARK},
    {LITERAL("Pause Degenerated GC"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_DEGENERATED},
    {LITERAL("Pause Full"), ROLE_PAUSE, GCLOG_SHENANDOAH, GCLOG_PAUSE_FULL},
    {LITERAL("Concurrent "), ROLE_CONCURRENT, GCLOG_SHENANDOAH, NO_KIND},

    {LITERAL("Class Histogram"), ROLE_HISTOGRAM, ANY, NO_KIND},
    {LITERAL("Heap Dump"), ROLE_PHASE, ANY, NO_KIND},
    {LITERAL("Unloading class "), ROLE_ASIDE, ANY, NO_KIND},
};

const struct bracket_name unknown_bracket = {LITERAL(""), ROLE_PHASE, ANY, NO_KIND};
const struct bracket_name bare_young_pause = {LITERAL("ParNew"), ROLE_PAUSE, ANY,
                                              GCLOG_PAUSE_YOUNG};

static const struct note notes[] = {
    {LITERAL("young"), .use = NOTE_IN_NAME},
    {LITERAL("mixed"), .kind = GCLOG_PAUSE_MIXED, .use = NOTE_IN_NAME},
    {LITERAL("partial"), .kind = GCLOG_PAUSE_MIXED, .use = NOTE_IN_NAME},
    {LITERAL("initial-mark"), .flags = GCLOG_STARTS_MARKING, .use = NOTE_IN_NAME},
    {LITERAL("to-space exhausted"), .flags = GCLOG_EVACUATION_FAILED},
    {LITERAL("to-space overflow"), .flags = GCLOG_EVACUATION_FAILED},
    {LITERAL("promotion failed"), .flags = GCLOG_PROMOTION_FAILED},
    {LITERAL("concurrent mode failure"), .flags = GCLOG_CONCURRENT_MODE_FAILED,
     .kind = GCLOG_PAUSE_FULL, .collector = GCLOG_CMS},
    /* By System.gc() or a heap dump, which is no failure. */
    {LITERAL("concurrent mode interrupted"), .kind = GCLOG_PAUSE_FULL, .collector = GCLOG_CMS},
    {LITERAL("CMS Initial Mark"), .kind = GCLOG_PAUSE_INITIAL_MARK, .collector = GCLOG_CMS,
     .use = NOTE_CAUSE},
    {LITERAL("CMS Final Remark"), .kind = GCLOG_PAUSE_REMARK, .collector = GCLOG_CMS,
     .use = NOTE_CAUSE},
    {LITERAL("Ergonomics"), .collector = GCLOG_PARALLEL, .use = NOTE_CAUSE},
    {LITERAL("Last ditch collection"), .flags = GCLOG_LAST_RESORT, .use = NOTE_CAUSE},
};

const struct bracket_name *bracket_name_find(struct text text)
{
    for (size_t i = 0; i < COUNT_OF(bracket_names); i++)
        if (starts_with_literal(text, bracket_names[i].text))
            return &bracket_names[i];
    return NULL;
}

const struct note *note_find(struct text text)
{
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (text_length(text) == notes[i].text.length && starts_with_literal(text, notes[i].text))
            return &notes[i];
    return NULL;
}
