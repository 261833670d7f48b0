/* The state of the unified logging reader, and what its rules build events with. */
#ifndef UNIFIED_UNIFIED_H
#define UNIFIED_UNIFIED_H

#include "parse/glance.h"
#include "parse/phase_list.h"
#include "parse/unified/line_rule.h"
#include "parse/unified/title.h"

/* The pause whose lines are coming in. It is raised when the next record starts. */
struct open_pause {
    bool open;
    bool started;     /* Its gc,start line has been seen. */
    bool finished;    /* Its summary line has been seen. */
    int64_t inner_id; /* Of a full collection nested in it. */
    gclog_event event;
    struct pause_title title;
    int64_t ages[GCLOG_MAX_AGE];
    struct phase_list phases;
    size_t phase_indents[GCLOG_MAX_PHASES];
    size_t first_loose_phase; /* From here on, the phase around them may be yet to come. */
};

/* A ZGC collection, or one generation's share of it, whose tables are coming in. */
struct open_cycle {
    bool open;
    bool in_generation_table;
    gclog_event event;
};

/* The class histogram whose rows are coming in. */
struct open_histogram {
    int64_t gc_id;
    gclog_histogram_kind kind;
    bool announced; /* Its title has been seen, and its table not yet. */
};

struct unified {
    struct parse_context *context;
    struct matcher *matcher;
    struct decorators decorators;
    struct decorators glanced; /* Those of a line that is not being parsed. */
    struct title_cache titles;

    /* Of the current line. */
    const struct rule *rule; /* The one that took it. */
    int64_t gc_id;
    int64_t clock_ns;
    int64_t epoch_ms;
    unsigned generation; /* ZGC's prefix, as a pause flag. */
    size_t indent;

    /* Of the current run. */
    int64_t noted_id;
    bool decorated;
    bool undecorated;
    bool past_header;
    struct open_pause pause;
    struct open_cycle young_cycle; /* Also the cycle of a ZGC without generations. */
    struct open_cycle old_cycle;
    struct open_histogram histogram;
    char safepoint_operation[MAX_NAME]; /* Named on an earlier line, up to JDK 12. */
};

bool recognize_unified(const char *at, const char *end);
bool glance_at_unified(void *state, const struct line *line, struct glance *glance);

/* Copies as much as fits, and returns `buffer`; NULL for a span that was not captured. */
const char *copy_span(char *buffer, size_t size, struct decorator_span span);
#define COPY_SPAN(buffer, span) copy_span(buffer, sizeof(buffer), span)

/* An event with the id and time of the current line. */
void event_here(const struct unified *unified, gclog_event *event, gclog_event_type type);
/* Call before opening a record: marks the line as a fresh start if nothing else is open. */
void settle_if_idle(struct unified *unified);
/* Raises an event that is complete on its one line. */
enum line_fate raise_event(struct unified *unified, gclog_event *event);
enum line_fate raise_sample(struct unified *unified, gclog_measure measure, int64_t bytes);
/* Takes the first collector that the lines give away. */
void suggest_collector(struct unified *unified, gclog_collector collector);

/* Rules: `argument` is the notice's kind, or the measure of the `size` capture. */
enum line_fate apply_notice(struct unified *unified, const struct match *match);
enum line_fate apply_sample(struct unified *unified, const struct match *match);
/* Rule: `argument` is flags for the pause that the line belongs to or announces. */
enum line_fate apply_pause_flags(struct unified *unified, const struct match *match);
/* Rule: a concurrent phase, from `name`, `time` in milliseconds and perhaps a change of heap. */
enum line_fate apply_concurrent_phase(struct unified *unified, const struct match *match);

/* The pause that the current line tells about, opened if need be. */
gclog_pause *pause_of_line(struct unified *unified);
/* The same. Only with `may_enclose` can that be a young pause around the full one just read. */
gclog_pause *join_pause(struct unified *unified, bool may_enclose);
bool belongs_to_open_pause(const struct unified *unified);
/* Raises the open pause if it is finished, and closes it. */
void close_pause(struct unified *unified);
/* Infers the region size from a finished G1 pause. */
void infer_region_size(struct unified *unified, const gclog_pause *pause);

#endif
