#include "parse/streams/stream_set.h"

#include "base/common.h"
#include "parse/streams/line_spool.h"
#include "parse/streams/stream_turn.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A host's whole journal has many sources, of which few are JVMs. */
    MOST_STREAMS_OF_ANYTHING = 5000,
    MOST_STREAMS = 15000,
    /* A file that has no log need not wait whole for its order to show. */
    MOST_WAITING_FOR_ORDER_BYTES = 4 * 1024 * 1024
};

bool stream_set_open(struct stream_set *set, struct stream_parser *parser,
                     const struct line_stage *stage)
{
    struct repeat_listener listener = turn_listener(set);
    set->parser = parser;
    set->stage = stage;
    return (set->repeats = repeats_new(&listener));
}

void stream_set_start(struct stream_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        spool_clear(&set->streams[i]->waiting);
        free(set->streams[i]);
    }
    spool_store_close(&set->store);
    set->count = set->source_count = 0;
    set->parsed = NULL;
    set->in_rounds = false;
    set->run_up_bytes = RUN_UP_BYTES;
    stream_set_continue(set, NULL, 0, 1);
}

void stream_set_close(struct stream_set *set)
{
    stream_set_start(set);
    repeats_free(set->repeats);
    free(set->streams);
    free(set->by_source);
}

void stream_set_continue(struct stream_set *set, const struct stretch *anchors, size_t count,
                         int64_t first_new_line)
{
    set->anchors = anchors;
    set->anchors_end = count > 0 ? anchors + count : anchors;
    set->first_new_line = first_new_line;
}

/* NULL after a failure, and for a line that is not worth a stream. */
static struct stream *add_stream(struct stream_set *set, const struct line *line)
{
    if (set->count >= MOST_STREAMS_OF_ANYTHING && !line_passes(is_jvm_text, line))
        return NULL;
    if (set->count == MOST_STREAMS) {
        refuse_line(set, line, GCLOG_ELIMIT,
                    "the JVMs' lines name over 10,000 sources; if something else than the source "
                    "changes from line to line, cut it off with sed");
        return NULL;
    }
    struct stream *stream = NULL;
    if (!reserve(&set->streams, &set->capacity, set->count + 1, sizeof(struct stream *)) ||
        !reserve(&set->by_source, &set->source_capacity, line->source + 1U,
                 sizeof(struct stream *)) ||
        !(stream = malloc(sizeof *stream))) {
        refuse_line(set, line, GCLOG_ENOMEM, "out of memory");
        return NULL;
    }
    *stream = (struct stream){line->source, .sibling = stream, .waiting.store = &set->store,
                              .resume_line = set->first_new_line};
    while (set->source_count <= line->source)
        set->by_source[set->source_count++] = NULL;
    return set->streams[set->count++] = set->by_source[line->source] = stream;
}

void stream_set_adopt(struct stream_set *set, uint32_t source, const struct writers *writers,
                      const struct stretch *earlier)
{
    struct stream *stream = add_stream(set, &(struct line){.text = "", .source = source});
    if (!stream)
        return;
    stream->writers = *writers;
    stream->direction.order = OLDEST_FIRST;
    stream->earlier = earlier;
    start_turn(set, stream);
}

void stream_set_run_up(struct stream_set *set, int64_t resume_line)
{
    set->parsed->resume_line = set->first_new_line = resume_line;
    repeats_start(set->repeats);
}

static struct stream *stream_of_writer(struct stream_set *set, struct stream *latest,
                                       const struct line *line, const struct glance *glance)
{
    struct stream *stream = latest->sibling;
    while (stream != latest && stream->writers.id != glance->writer)
        stream = stream->sibling;
    /* Newest first, the main thread's first line comes last. */
    bool may_split = glance->is_process || latest->direction.downs <= latest->direction.ups;
    if (stream->writers.id != glance->writer && may_split &&
        is_other_process(&latest->writers, glance)) {
        if (!(stream = add_stream(set, line)))
            return NULL;
        stream->sibling = latest->sibling;
        latest->sibling = stream;
    }
    writers_note(&stream->writers, line, glance);
    return set->by_source[line->source] = stream;
}

static bool needs_glance(const struct stream *stream, const struct line *line)
{
    return stream->direction.order == ORDER_UNKNOWN ||
           (stream->writers.has_id && !writers_know(&stream->writers, line));
}

/* NULL if the line is to be left out. */
static struct stream *stream_of(struct stream_set *set, const struct line *line)
{
    struct stream *stream = line->source < set->source_count ? set->by_source[line->source] : NULL;
    if (!stream && !(stream = add_stream(set, line)))
        return NULL;
    if (!needs_glance(stream, line))
        return stream;
    struct glance glance;
    bool is_jvms = stream_parser_glance(set->parser, line, &glance);
    if (is_jvms && gclog_known(glance.writer) &&
        !(stream = stream_of_writer(set, stream, line, &glance)))
        return NULL;
    if (stream->direction.order != ORDER_UNKNOWN)
        return stream;
    direction_note(&stream->direction, line, is_jvms ? &glance : NULL);
    if (stream == set->parsed && stream->direction.order == NEWEST_FIRST)
        refuse_line(set, line, GCLOG_EFORMAT,
                    "the newest lines come first, and over 4 MiB of them are not the collector's; "
                    "turn them round with tac");
    return stream;
}

static void claim_anchor(struct stream_set *set, struct stream *stream, const struct line *line)
{
    for (; set->anchors != set->anchors_end && set->anchors->resume_line <= line->number;
         set->anchors++) {
        if (set->anchors->resume_line == line->number && !stream->earlier) {
            stream->earlier = set->anchors;
            stream->resume_line = line->number;
            stream->direction.order = OLDEST_FIRST;
        }
    }
}

static bool may_take_turn(const struct stream_set *set, const struct stream *stream)
{
    const struct direction *direction = &stream->direction;
    if (set->parsed || set->in_rounds || !stream->has_news)
        return false;
    return direction->order == OLDEST_FIRST ||
           (!direction->order && direction->downs <= direction->ups &&
            stream->waiting.bytes > MOST_WAITING_FOR_ORDER_BYTES);
}

static void let_wait(struct stream_set *set, struct stream *stream, const struct line *line)
{
    gclog_error error;
    gclog_status status = line_spool_add(&stream->waiting, line, &error);
    if (status != GCLOG_OK)
        refuse_line(set, line, status, error.message);
    stream->has_news |= line->number >= stream->resume_line;
    if (may_take_turn(set, stream)) {
        start_turn(set, stream);
        spool_clear(&stream->waiting);
    }
}

/* How many of the lines are plainly the parsed stream's. In most files, all are. */
static size_t count_plain(const struct stream_set *set, const struct line *lines, size_t count)
{
    const struct stream *stream = set->parsed;
    if (!stream || set->anchors != set->anchors_end || set->by_source[stream->source] != stream)
        return 0;
    size_t plain = 0;
    while (plain < count && lines[plain].source == stream->source &&
           !needs_glance(stream, &lines[plain]))
        plain++;
    return plain;
}

void stream_set_feed(struct stream_set *set, const struct line *lines, size_t count)
{
    size_t start = 0; /* The lines from here up to `i` are the parsed stream's. */
    for (size_t i = 0; set->parser->status == GCLOG_OK; i++) {
        if ((i += count_plain(set, lines + i, count - i)) == count)
            break;
        struct stream *stream = stream_of(set, &lines[i]);
        if (stream)
            claim_anchor(set, stream, &lines[i]);
        if (stream && stream == set->parsed)
            continue;
        if (i > start)
            repeats_feed(set->repeats, lines + start, i - start);
        start = i + 1;
        if (stream)
            let_wait(set, stream, &lines[i]);
    }
    if (count > start && set->parser->status == GCLOG_OK)
        repeats_feed(set->repeats, lines + start, count - start);
}

void stream_set_finish(struct stream_set *set, bool have_offsets)
{
    for (size_t i = 0; i < set->count; i++) {
        struct direction *direction = &set->streams[i]->direction;
        if (set->streams[i] != set->parsed)
            direction->order = direction_guess(direction);
        have_offsets &= direction->order != NEWEST_FIRST;
    }
    if (set->parsed)
        end_turn(set, have_offsets);
    for (size_t i = 0; i < set->count && set->parser->status == GCLOG_OK; i++) {
        if (set->streams[i]->has_news) {
            start_turn(set, set->streams[i]);
            end_turn(set, have_offsets);
        }
    }
}

static void take_round(struct stream_set *set, struct stream *stream,
                       const struct bookmark *bookmark)
{
    stream->earlier = NULL;
    for (size_t i = 0; i < bookmark->count && stream->was_parsed; i++)
        if (bookmark->stretches[i].resume_line == stream->resume_line)
            stream->earlier = &bookmark->stretches[i];
    start_turn(set, stream);
    end_turn(set, stream->direction.order != NEWEST_FIRST);
    /* Lines that a round would have to parse again are few, or else are left as they are. */
    const struct stretch *last = &set->parser->stretch;
    bool is_closed = set->parser->edges.tail.lost || last->collector_lines == 0;
    stream->resume_line =
        max_i64(stream->resume_line, is_closed ? last->last_line + 1 : last->resume_line);
    line_spool_trim(&stream->waiting, stream->resume_line,
                    last->collector_lines > 0 ? set->run_up_bytes : 0);
}

void stream_set_forget(struct stream_set *set, int64_t resume_line, int64_t next_line)
{
    for (size_t i = 0; i < set->count; i++) {
        struct stream *stream = set->streams[i];
        if (stream->was_parsed && !stream->has_news && stream->resume_line == resume_line) {
            spool_clear(&stream->waiting);
            stream->resume_line = next_line;
        }
    }
}

void stream_set_end_round(struct stream_set *set, const struct bookmark *bookmark, bool is_last)
{
    for (size_t i = 0; i < set->count && set->parser->status == GCLOG_OK; i++) {
        struct stream *stream = set->streams[i];
        struct direction *direction = &stream->direction;
        /* What is stored cannot be turned round later. */
        if (is_last || (direction->has_last && direction->downs <= direction->ups))
            direction->order = direction_guess(direction);
        bool must_wait = direction->order != OLDEST_FIRST && direction->has_last && !is_last;
        if (stream->has_news && !must_wait)
            take_round(set, stream, bookmark);
    }
}
