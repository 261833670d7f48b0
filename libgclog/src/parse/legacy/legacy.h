/*
 * The log of JDK 8 and before. A collection is a tree of brackets, written piece by piece while it
 * runs, so that other output, and other threads' records, land in the middle of it:
 *
 *     5.1: [GC (cause) 5.1: [ParNew: 9K->1K(9K), 0.1 secs] 20K->14K(64K), 0.1 secs] [Times: ...]
 *
 * brackets.c walks the tree, names.c says what each bracket is, and pause.c gathers the figures.
 */
#ifndef PARSE_LEGACY_H
#define PARSE_LEGACY_H

#include "base/jvm.h"
#include "parse/context.h"
#include "parse/glance.h"
#include "parse/line_text.h"
#include "parse/phase_list.h"

enum {
    MAX_NESTING = 16, /* HotSpot reaches 5. */
    NAME_SIZE = 64,
    MAX_DETAIL_LINES = 64,
    MAX_REFERENCE_PHASES = 8
};

enum bracket_role {
    ROLE_PAUSE,
    ROLE_YOUNG,
    ROLE_OLD,      /* A collection of the old generation, which makes the pause a full one. */
    ROLE_CMS_MARK, /* Says which of CMS's pauses this is, and how full the old generation is. */
    ROLE_YOUNG_OCCUPANCY,
    ROLE_PERM,
    ROLE_METASPACE,
    ROLE_PHASE,
    ROLE_CONCURRENT,
    ROLE_HISTOGRAM,
    ROLE_ASIDE, /* Nothing in it is kept. */
    /* The rest have no brackets inside, and are read in one go. */
    ROLE_TIMES,
    ROLE_G1_SIZES,
    ROLE_G1_DETAIL,
    ROLE_G1_ERGONOMICS
};

struct bracket_name {
    struct literal text;
    enum bracket_role role;
    gclog_collector collector;
    gclog_pause_kind kind;
};

/* A remark in parentheses. Any other that follows the name of a pause is its cause. */
struct note {
    struct literal text;
    unsigned flags;
    gclog_pause_kind kind; /* Young changes nothing. */
    gclog_collector collector;
    enum {
        NOTE_FLAG,
        NOTE_IN_NAME,
        NOTE_CAUSE
    } use;
};

/* The stamps in front of a record. */
struct legacy_moment {
    int64_t clock_ns;
    int64_t epoch_ms;
    int64_t gc_id;
    int64_t line;
    int64_t utc_offset_s;
};

struct bracket {
    const struct bracket_name *type;
    char name[NAME_SIZE];        /* Of a phase, concurrent or not. */
    struct legacy_moment opened; /* Of a concurrent phase or a histogram. */
    size_t first_phase;          /* Of a phase: where those within it start in the list. */
    gclog_pool sizes;
    bool sizes_change; /* They were printed with an arrow. */
    bool announced; /* Shenandoah's ", start]": the same name will open again, with the figures. */
};

struct usage {
    int64_t used;
    int64_t capacity;
};

/* What PrintHeapAtGC, or the summary at exit, says. */
struct heap_block {
    struct usage heap, young, survivor, old, metaspace;
};

enum block_kind {
    BLOCK_NONE,
    BLOCK_BEFORE,
    BLOCK_AFTER,
    BLOCK_EXIT
};

/* G1 prints the same lines after each pause, so each is only compared with the last in its place.
 */
struct detail_line {
    char start[NAME_SIZE]; /* Up to the colon. */
    size_t start_length;
    char name[NAME_SIZE];
    enum {
        DETAIL_NOT_KEPT,
        DETAIL_PHASE,
        DETAIL_REFERENCES, /* The phase that PrintReferenceGC's phases are parts of. */
        DETAIL_WORKERS
    } use;
};

struct pause_record {
    enum {
        PAUSE_NONE,
        PAUSE_OPEN,
        PAUSE_CLOSED /* Its details, CPU times and heap block may still follow. */
    } stage;
    gclog_event event;
    char name[NAME_SIZE];
    char cause[NAME_SIZE];
    bool is_g1;          /* By its name. Lines of detail may follow it. */
    size_t detail_count; /* How many of them have come. */
    int64_t ages[GCLOG_MAX_AGE];
    struct phase_list phases;
    /* PrintReferenceGC's phases, which wait here for G1's line of their sum. */
    gclog_pause_phase references[MAX_REFERENCE_PHASES];
    size_t reference_count;
};

struct legacy {
    struct parse_context *context;
    struct date_reader dates, glanced_dates;
    struct stamp stamp; /* What stands right before the text being read. */
    int64_t gc_id;
    struct stamp last_stamp;
    struct bracket brackets[MAX_NESTING];
    size_t depth;
    struct pause_record pause;
    struct detail_line details[MAX_DETAIL_LINES];
    enum block_kind block; /* The one whose lines are coming. */
    bool has_before, has_after;
    struct heap_block before, after;
    bool active;               /* The run has had a record or a header in this format. */
    bool times_are_concurrent; /* The next [Times] belongs to a phase of CMS. */
    bool may_settle;           /* Nothing on this line has been taken in yet. */
    bool rotated;              /* The next header is a new file's, not a new JVM's. */
};

static inline struct bracket *innermost(struct legacy *legacy)
{
    return legacy->depth > 0 ? &legacy->brackets[legacy->depth - 1] : NULL;
}

/* Each of these takes what it understands from the front of `text`. */

/* legacy_openings.c */
bool recognize_legacy(const char *at, const char *end);

/* legacy_glance.c */
bool glance_at_legacy(void *state, const struct line *line, struct glance *glance);

/* stamps.c */
bool stamps_read(struct legacy *legacy, struct text *text);
void stamps_forget(struct legacy *legacy);
/* Uses up the stamps for a record that begins here. May end the run, and so reset the reader. */
struct legacy_moment record_begin(struct legacy *legacy);
void event_at(gclog_event *event, gclog_event_type type, const struct legacy_moment *moment);
void legacy_raise_notice(struct legacy *legacy, gclog_notice_kind kind, const char *text,
                         int64_t bytes);
void legacy_raise_sample(struct legacy *legacy, const struct legacy_moment *moment,
                         gclog_measure measure, int64_t bytes);

/* names.c */
const struct bracket_name *bracket_name_find(struct text text); /* NULL if there is none. */
const struct note *note_find(struct text text);
extern const struct bracket_name unknown_bracket, bare_young_pause;

/* brackets.c */
void brackets_read(struct legacy *legacy, struct text *text);
/* Gives up on whatever is open, and raises the pause that is complete, if any. */
void record_end(struct legacy *legacy);
/* Between records, lets ingest know that it could start here. */
void record_settle(struct legacy *legacy);

/* pause.c */
void pause_open(struct legacy *legacy, const struct bracket_name *type, const char *name,
                const struct legacy_moment *moment);
void pause_becomes(gclog_pause *pause, gclog_pause_kind kind);
void pause_note(struct legacy *legacy, struct text note, bool may_be_cause);
void pause_take(struct legacy *legacy, const struct bracket *bracket, int64_t duration_ns);
void pause_read_times(struct legacy *legacy, struct text *text);
void pause_finish(struct legacy *legacy);

/* g1_details.c */
size_t g1_read_expected_details(void *state, const struct line *lines, size_t count);
bool g1_read_detail(struct legacy *legacy, struct text line);
void g1_read_sizes(struct legacy *legacy, struct text *text);
void g1_read_ergonomics(struct legacy *legacy, struct text *text);

/* heap_block.c */
void heap_block_open(struct legacy *legacy, enum block_kind kind);
bool heap_block_read(struct legacy *legacy, struct text text);
void heap_block_fill(const struct legacy *legacy, gclog_pause *pause);

/* header.c */
bool header_read_version(struct legacy *legacy, struct text text);
bool header_read_rotation(struct legacy *legacy, struct text text);
void header_read_memory(struct legacy *legacy, struct text text);
void header_read_flags(struct legacy *legacy, struct text *text);

/* messages.c: text outside brackets. LINE_FOREIGN, and nothing taken, if it is not the JVM's. */
enum line_fate message_read(struct legacy *legacy, struct text *text);
bool message_is_known(struct text text);

#endif
