/* Raw lines go through an export, if the file is one, and then lose their wrapping. */
#include "input/lines/lines.h"

#include "base/common.h"
#include "input/exports/csv_export.h"
#include "input/exports/json_export.h"
#include "input/lines/split.h"
#include "input/wrapping/wrap_stage.h"

#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define RUN_UP_START (INT64_MIN / 2)

enum {
    LINES_AT_ONCE = 256
};

struct lines {
    struct line_stage stage;
    lines_fn take;
    void *context;
    struct csv_export *csv;
    struct json_export *json; /* NULL until some has been seen. */
    bool is_csv;
    bool may_be_export, may_be_csv;
    bool counts_lines; /* A raw line may hold several, which then take the next numbers. */
    int64_t last_number, last_record_number;

    struct line raw[LINES_AT_ONCE];
    const char *raw_start, *raw_end; /* Text in between lasts until the lines are passed on. */
    struct line ready[LINES_AT_ONCE];
    size_t ready_count, texts_length;

    struct wrap_stage wrap;
    struct splitter splitter;
    char spaced[MAX_LINE_BYTES + 1];
    char texts[MAX_LINE_BYTES + 1];
};

static void pass_ready(struct lines *lines)
{
    if (lines->ready_count > 0 && lines->stage.status == GCLOG_OK)
        lines->take(lines->context, lines->ready, lines->ready_count);
    lines->ready_count = lines->texts_length = 0;
}

static bool is_in_place(const struct lines *lines, const struct line *line)
{
    return (uintptr_t)line->text - (uintptr_t)lines->raw_start <
           (uintptr_t)(lines->raw_end - lines->raw_start);
}

static void make_ready(void *context, const struct line *line)
{
    struct lines *lines = context;
    if (lines->ready_count == LINES_AT_ONCE ||
        lines->texts_length + line->length >= sizeof lines->texts)
        pass_ready(lines);
    struct line *ready = &lines->ready[lines->ready_count++];
    *ready = *line;
    if (!is_in_place(lines, line)) {
        ready->text = memcpy(lines->texts + lines->texts_length, line->text, line->length + 1);
        lines->texts_length += line->length + 1;
    }
    /* A cut line that waited for its last part comes late. */
    ready->number = max_i64(line->number, lines->last_number + lines->counts_lines);
    lines->last_number = ready->number;
}

/* An application's stack trace may stay one line. A shipper's bundle of the JVM's lines may not. */
static bool bundles_jvm_lines(const struct lines *lines, const struct line *line)
{
    const char *end = line->text + line->length, *stop = memchr(line->text, '\n', line->length);
    bool found = stop && line_passes(lines->stage.is_jvm_text, line);
    for (; stop && !found; stop = memchr(stop + 1, '\n', (size_t)(end - stop - 1)))
        found = lines->stage.is_jvm_text(stop + 1, end);
    return found;
}

static void take_unwrapped(void *context, const struct line *line)
{
    struct lines *lines = context;
    if (is_in_place(lines, line) || !(lines->counts_lines || bundles_jvm_lines(lines, line))) {
        make_ready(lines, line);
        return;
    }
    lines->counts_lines = true;
    pass_lines_of_record(line, make_ready, lines);
}

static void take_exported_line(void *context, const struct line *line)
{
    wrap_stage_feed(&((struct lines *)context)->wrap, line);
}

static void take_row(void *context, const struct line *row)
{
    pass_lines_of_record(row, take_exported_line, context);
}

static void take_record(void *context, const struct line *record)
{
    struct lines *lines = context;
    /* Until it has held a JVM's text, JSON may be the application's own. */
    if (!json_export_has_log(lines->json)) {
        wrap_stage_feed(&lines->wrap, record);
        if (lines->wrap.mode != WRAP_UNDECIDED)
            json_export_trust(lines->json);
        return;
    }
    const char *stop = memchr(record->text, '\n', record->length);
    lines->counts_lines |= record->number == lines->last_record_number ||
                           (stop && stop + 1 < record->text + record->length);
    lines->last_record_number = record->number;
    pass_lines_of_record(record, take_exported_line, lines);
}

struct lines *lines_new(jvm_text_test is_jvm_text, lines_fn take, void *context)
{
    struct lines *lines = malloc(sizeof *lines);
    if (!lines)
        return NULL;
    memset(lines, 0, offsetof(struct lines, raw));
    lines->stage.is_jvm_text = is_jvm_text;
    lines->take = take;
    lines->context = context;
    wrap_stage_open(&lines->wrap, &lines->stage, take_unwrapped, lines);
    if (!(lines->csv = csv_export_new(&lines->stage, take_row, lines))) {
        free(lines);
        return NULL;
    }
    lines_start(lines);
    return lines;
}

static void forget_text(struct lines *lines)
{
    csv_export_start(lines->csv);
    json_export_free(lines->json);
    lines->json = NULL;
    lines->is_csv = lines->counts_lines = false;
    lines->may_be_export = lines->may_be_csv = true;
    lines->last_number = lines->last_record_number = RUN_UP_START;
    lines->raw_start = lines->raw_end = NULL;
    lines->ready_count = lines->texts_length = 0;
    wrap_stage_start(&lines->wrap);
}

void lines_start(struct lines *lines)
{
    stage_clear(&lines->stage);
    forget_text(lines);
    split_start(&lines->splitter, 0, 1);
}

bool lines_are_uniform(const struct lines *lines, const struct wrapping **wrapping)
{
    const struct unwrapper *unwrapper = &lines->wrap.unwrapper;
    bool is_bare = lines->wrap.mode == WRAP_BARE;
    *wrapping = is_bare ? NULL : &unwrapper->known[0].wrapping;
    return (is_bare || (lines->wrap.mode == WRAP_KNOWN && unwrapper->count == 1)) &&
           !lines->may_be_export && !lines->counts_lines && lines->splitter.ends == ENDS_IN_LF &&
           lines->stage.status == GCLOG_OK;
}

void lines_move_to(struct lines *lines, const struct wrapping *wrapping, int64_t offset,
                   int64_t number)
{
    forget_text(lines);
    lines->may_be_export = false;
    lines->wrap.mode = wrapping ? WRAP_KNOWN : WRAP_BARE;
    if (wrapping)
        unwrapper_add(&lines->wrap.unwrapper, wrapping);
    split_start(&lines->splitter, offset, number);
    lines->splitter.ends = ENDS_IN_LF;
}

void lines_free(struct lines *lines)
{
    if (!lines)
        return;
    lines_start(lines);
    csv_export_free(lines->csv);
    free(lines);
}

void lines_start_run_up(struct lines *lines, int64_t offset)
{
    lines_start(lines);
    lines->may_be_csv = false;
    lines->wrap.in_run_up = true;
    split_start(&lines->splitter, offset, RUN_UP_START);
}

void lines_start_edges(struct lines *lines, int64_t number)
{
    lines_start(lines);
    lines->may_be_export = false;
    lines->wrap.trusts_next = number > 1;
    lines->splitter.number = number;
}

void lines_arrive(struct lines *lines, int64_t number)
{
    wrap_stage_release(&lines->wrap, true);
    pass_ready(lines);
    lines->wrap.in_run_up = false;
    lines->wrap.trusts_next = true;
    lines->splitter.number = number;
}

static bool json_takes(struct lines *lines, const struct line *raw)
{
    if (!lines->json && !raw->is_rest && opens_json_export(raw) &&
        !(lines->json = json_export_new(&lines->stage, take_record, lines)))
        stage_fail(&lines->stage, GCLOG_ENOMEM, "out of memory");
    return lines->json && json_export_feed(lines->json, raw);
}

/* Without a telling heading, some rows may have been taken for lines. */
static void start_table(struct lines *lines)
{
    size_t count = lines->wrap.lookahead.count;
    struct line *held = lookahead_copy(&lines->wrap.lookahead);
    if (!held)
        stage_fail(&lines->stage, GCLOG_ENOMEM, "out of memory");
    lines->is_csv = lines->counts_lines = true;
    wrap_stage_start(&lines->wrap);
    for (size_t i = 0; held && i < count; i++)
        if (!csv_export_feed(lines->csv, &held[i]))
            wrap_stage_feed(&lines->wrap, &held[i]);
    free(held);
}

static bool export_takes(struct lines *lines, const struct line *raw)
{
    if (lines->is_csv)
        return csv_export_feed(lines->csv, raw);
    if (json_takes(lines, raw))
        return true;
    if (lines->json && json_export_has_log(lines->json))
        return false;
    if (lines->wrap.mode != WRAP_UNDECIDED || !lines->may_be_csv ||
        !csv_export_opens(lines->csv, raw))
        return false;
    start_table(lines);
    return csv_export_feed(lines->csv, raw);
}

static void take_raw(struct lines *lines, const struct line *raw)
{
    lines->stage.line_number = raw->number;
    if (lines->may_be_export && export_takes(lines, raw))
        return;
    if (!raw->is_rest)
        wrap_stage_feed(&lines->wrap, raw);
    /* Any JSON so far was an application's, beside the log. */
    if (lines->may_be_export && lines->wrap.mode != WRAP_UNDECIDED && !lines->is_csv &&
        !(lines->json && json_export_has_log(lines->json)))
        lines->may_be_export = false;
}

/* Browsers and mail put them in when a log is pasted. */
static struct line with_plain_spaces(struct lines *lines, const struct line *raw)
{
    struct line line = *raw;
    line.text = lines->spaced;
    line.length = 0;
    for (size_t i = 0; i < raw->length; i++) {
        bool is_space = raw->text[i] == NO_BREAK_SPACE[0] && raw->text[i + 1] == NO_BREAK_SPACE[1];
        lines->spaced[line.length++] = (char)(is_space ? ' ' : raw->text[i]);
        i += is_space;
    }
    lines->spaced[line.length] = raw->text[raw->length];
    return line;
}

/* The raw lines of one call lie in a row. */
static void take_raw_lines(struct lines *lines, size_t count)
{
    const struct line *raw = lines->raw;
    lines->raw_start = raw->text;
    lines->raw_end = raw[count - 1].text + raw[count - 1].length + 1;
    bool is_plain = !memchr(raw->text, NO_BREAK_SPACE[0], (size_t)(lines->raw_end - raw->text));
    if (is_plain && lines->wrap.mode == WRAP_BARE && !lines->may_be_export &&
        !lines->counts_lines && !raw->is_rest && raw->number >= lines->last_number) {
        lines->take(lines->context, raw, count);
        return;
    }
    for (size_t i = 0; i < count && lines->stage.status == GCLOG_OK; i++) {
        if (is_plain || !memchr(raw[i].text, NO_BREAK_SPACE[0], raw[i].length)) {
            take_raw(lines, &raw[i]);
        } else {
            struct line spaced = with_plain_spaces(lines, &raw[i]);
            take_raw(lines, &spaced);
        }
    }
    pass_ready(lines);
}

static void take_block(struct lines *lines, const char *bytes, size_t length)
{
    split_feed(&lines->splitter, bytes, length);
    for (size_t count; lines->stage.status == GCLOG_OK &&
                       (count = split_next(&lines->splitter, lines->raw, LINES_AT_ONCE)) > 0;)
        take_raw_lines(lines, count);
    lines->raw_start = lines->raw_end = NULL;
}

void lines_feed(struct lines *lines, const char *bytes, size_t length)
{
    if (length > 0)
        take_block(lines, bytes, length);
}

void lines_hurry(struct lines *lines)
{
    wrap_stage_release(&lines->wrap, false);
    pass_ready(lines);
}

void lines_finish(struct lines *lines, bool may_be_cut)
{
    take_block(lines, "", 0);
    wrap_stage_finish(&lines->wrap);
    pass_ready(lines);
    if (!may_be_cut && lines->is_csv)
        csv_export_finish(lines->csv);
    if (!may_be_cut && lines->json && lines->may_be_export)
        json_export_finish(lines->json);
}

struct line_stage *lines_stage(struct lines *lines)
{
    return &lines->stage;
}

bool lines_have_offsets(const struct lines *lines)
{
    return !lines->counts_lines && !(lines->json && json_export_spans_lines(lines->json));
}
