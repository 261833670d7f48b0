#include "parse/pieces/junction.h"

#include "base/common.h"

#include <string.h>

#define IN_PARSER(member) offsetof(struct stream_parser, member)

/* Each is an int64_t that later lines are judged by. */
static const size_t carried_offsets[] = {
    IN_PARSER(stretch.first_ns),
    IN_PARSER(stretch.first_origin_ms),
    IN_PARSER(stretch.last_origin_ms),
    IN_PARSER(stretch.first_gc_id),
    IN_PARSER(stretch.highest_gc_id),
    IN_PARSER(stretch.head_end_line),
    IN_PARSER(context.lowest_gc_id),
    IN_PARSER(ids_counted_down),
    IN_PARSER(last_epoch_ms),
    IN_PARSER(mixture.signs),
    IN_PARSER(mixture.last_id),
    IN_PARSER(mixture.highest_id),
    IN_PARSER(mixture.origin_before_ms),
    IN_PARSER(mixture.origin_ms),
};
_Static_assert(COUNT_OF(carried_offsets) == CARRIED_FIGURES, "a junction has room for each");

void junction_take(struct junction *junction, const struct stream_parser *parser)
{
    const struct stretch *stretch = &parser->stretch;
    junction->offset = stretch->resume_offset;
    junction->last_ns = stretch->last_ns;
    for (size_t i = 0; i < CARRIED_FIGURES; i++)
        junction->carried[i] = *(const int64_t *)((const char *)parser + carried_offsets[i]);
    junction->line = stretch->resume_line;
    junction->ignored_lines = stretch->ignored_lines;
    junction->collector_lines = stretch->collector_lines;
    junction->pauses_in_file = parser->context.pauses_in_file;
    junction->most_regions = parser->context.most_regions;
    junction->longest_silence_ns = stretch->longest_silence_ns;
    junction->silence_start_ns = parser->mixture.silence_start_ns;
    junction->silence_end_ns = parser->mixture.silence_end_ns;
}

void junction_give(const struct junction *junction, struct stream_parser *parser)
{
    struct stretch *stretch = &parser->stretch;
    stretch->resume_offset = junction->offset;
    stretch->last_ns = junction->last_ns;
    for (size_t i = 0; i < CARRIED_FIGURES; i++)
        *(int64_t *)((char *)parser + carried_offsets[i]) = junction->carried[i];
    stretch->resume_line = junction->line;
    stretch->last_line = junction->line - 1;
    stretch->ignored_lines = stretch->resume_ignored_lines = junction->ignored_lines;
    stretch->collector_lines = junction->collector_lines;
    parser->context.pauses_in_file = junction->pauses_in_file;
    parser->context.most_regions = junction->most_regions;
    stretch->longest_silence_ns = junction->longest_silence_ns;
    mixture_note_silence(&parser->mixture, junction->silence_start_ns, junction->silence_end_ns);
}

bool junctions_meet(const struct junction *own, const struct junction *entry)
{
    return own->offset == entry->offset && own->last_ns == entry->last_ns &&
           memcmp(own->carried, entry->carried, sizeof own->carried) == 0 &&
           entry->most_regions <= own->most_regions &&
           entry->longest_silence_ns <= own->longest_silence_ns;
}

void junction_advance(struct junction *own, const struct junction *entry,
                      const struct junction *exit)
{
    struct junction next = *exit;
    next.line += own->line - entry->line;
    next.ignored_lines += own->ignored_lines - entry->ignored_lines;
    next.collector_lines += own->collector_lines - entry->collector_lines;
    next.pauses_in_file += own->pauses_in_file - entry->pauses_in_file;
    next.most_regions = max_i64(own->most_regions, exit->most_regions);
    if (own->longest_silence_ns >= exit->longest_silence_ns) {
        next.longest_silence_ns = own->longest_silence_ns;
        next.silence_start_ns = own->silence_start_ns;
        next.silence_end_ns = own->silence_end_ns;
    }
    *own = next;
}
