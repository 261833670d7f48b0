#include "input/exports/json_export.h"

#include "base/common.h"
#include "input/exports/json_field.h"
#include "input/exports/json_walk.h"
#include "input/wrapping/anchor.h"
#include "input/wrapping/token.h"

#include <stdlib.h>

/* Why a field is taken for the record's text. A later reason beats an earlier. */
enum text_claim {
    CLAIM_NONE,
    CLAIM_BY_NAME,
    CLAIM_BY_CONTENT,
    CLAIM_BY_HABIT /* Earlier records had the JVM's text there. */
};

struct json_export {
    struct line_stage *stage;
    line_fn take;
    void *context;
    bool has_log, spans_lines;
    uint64_t text_path;

    /* The text of the open record, which waits for the record's names. */
    enum text_claim claim;
    struct json_string field;
    struct line record;

    /* For each open record: whether one within it has given text, and under which names. */
    bool has_given[MAX_RECORD_DEPTH];
    unsigned roles_given[MAX_RECORD_DEPTH];
    uint32_t late_label;

    const struct line *raw;
    size_t carried; /* The start of a token that a raw line has cut. */
    struct json_walk walk;
    char carry[2 * MAX_LINE_BYTES];
    char text[MAX_LINE_BYTES + 1];
};

static bool has_list_of_records(const char *at, const char *end)
{
    while ((at = memchr(at, '[', (size_t)(end - at)))) {
        const char *next = after_padding(at + 1, end);
        bool is_value = at[-1] == ':' || (at[-1] == ' ' && at[-2] == ':');
        if (is_value && next < end && (*next == '{' || *next == '[' || *next == '"'))
            return true;
        at++;
    }
    return false;
}

bool opens_json_export(const struct line *raw)
{
    const char *end = raw->text + raw->length, *at = after_padding(raw->text, end);
    if (at == end || (*at != '{' && *at != '['))
        return false;
    const char *next = after_padding(at + 1, end);
    if (next == end)
        return true;
    if (*at == '[')
        return *next == '{' || *next == '[' || *next == '"';
    return *next == '"' && (raw->too_long || end[-1] == ',' || has_list_of_records(next, end));
}

static uint32_t label_of_records(struct json_export *export, size_t depth)
{
    struct label label;
    label.length = 0;
    label.text[0] = '\0';
    label_add_fields(&label, export->walk.names, depth + 1);
    return stage_label_number(export->stage, label.text);
}

static void give_record(struct json_export *export)
{
    size_t depth = export->field.record_depth;
    if (export->claim == CLAIM_BY_CONTENT) {
        export->has_log = true;
        export->text_path = export->field.path;
    }
    for (size_t i = 0; i < depth && export->claim >= CLAIM_BY_CONTENT; i++) {
        export->has_given[i] = true;
        export->roles_given[i] = export->walk.names[i].roles;
    }
    export->claim = CLAIM_NONE;
    export->record.source = label_of_records(export, depth);
    export->take(export->context, &export->record);
}

static enum text_claim claim_of(const struct json_export *export, const struct json_string *string)
{
    jvm_text_test is_jvm_text = export->stage->is_jvm_text;
    size_t start;
    if (export->has_log && string->path == export->text_path)
        return CLAIM_BY_HABIT;
    if (export->claim == CLAIM_BY_HABIT)
        return CLAIM_NONE;
    if (export->has_log
            ? is_jvm_text(string->at, string->end)
            : find_jvm_text(is_jvm_text, string->at, (size_t)(string->end - string->at), &start))
        return CLAIM_BY_CONTENT;
    return string->may_be_message ? CLAIM_BY_NAME : CLAIM_NONE;
}

static void take_string(void *context, const struct json_string *string)
{
    struct json_export *export = context;
    /* In a plain list of lines, no record ends between two. */
    if (export->claim && string->path == export->field.path)
        give_record(export);
    enum text_claim claim = claim_of(export, string);
    if (claim == CLAIM_NONE || claim < export->claim ||
        (claim == export->claim && string->record_depth <= export->field.record_depth))
        return;
    export->claim = claim;
    export->field = *string;
    const char *at = string->at;
    bool too_long = (size_t)(string->end - at) > MAX_LINE_BYTES;
    size_t length = json_decode(export->text, &at, too_long ? at + MAX_LINE_BYTES : string->end);
    export->text[length] = '\n';
    export->record = (struct line){export->text, length, export->raw->offset, export->raw->number,
                                   .too_long = too_long};
}

/* Lines that were given before their record's names came are all under one label. */
static void check_late_names(struct json_export *export, size_t depth)
{
    if (export->has_given[depth] && export->walk.names[depth].roles != export->roles_given[depth]) {
        uint32_t label = label_of_records(export, depth);
        if (export->late_label && label != export->late_label)
            stage_fail(export->stage, GCLOG_EFORMAT,
                       "the JSON names several sources, each only after its lines; export it "
                       "without sorting its keys");
        export->late_label = label;
    }
    export->has_given[depth] = false;
}

static void end_record(void *context, size_t depth)
{
    struct json_export *export = context;
    if (export->claim && export->field.record_depth >= depth)
        give_record(export);
    check_late_names(export, depth);
}

struct json_export *json_export_new(struct line_stage *stage, line_fn take, void *context)
{
    struct json_export *export = malloc(sizeof *export);
    if (!export)
        return NULL;
    memset(export, 0, offsetof(struct json_export, carry));
    export->stage = stage;
    export->take = take;
    export->context = context;
    export->walk.listener = (struct json_listener){export, take_string, end_record};
    return export;
}

void json_export_free(struct json_export *export)
{
    free(export);
}

bool json_export_has_log(const struct json_export *export)
{
    return export->has_log;
}

void json_export_trust(struct json_export *export)
{
    export->has_log = true;
    export->text_path = export->field.path;
}

bool json_export_spans_lines(const struct json_export *export)
{
    return export->has_log && export->spans_lines;
}

/* Whether more than one record may be lost with the rest of what is open. */
static bool is_within_list(const struct json_export *export)
{
    return export->walk.depth > 0 && export->has_log &&
           (export->has_given[0] || export->walk.levels[0].is_array);
}

static void start_afresh(struct json_export *export)
{
    json_walk_start(&export->walk);
    export->claim = CLAIM_NONE;
    export->carried = 0;
    memset(export->has_given, 0, sizeof export->has_given);
}

bool json_export_feed(struct json_export *export, const struct line *raw)
{
    struct json_walk *walk = &export->walk;
    const char *at = raw->text, *end = at + raw->length;
    if (walk->depth == 0 && !opens_json_export(raw) && !token_is(next_token(&at, end), "{"))
        return false;
    at = raw->text;
    if (export->carried > 0) {
        end = mempcpy(export->carry + export->carried, at, raw->length);
        at = export->carry;
    }
    export->raw = raw;
    export->spans_lines |= walk->depth > 0;
    for (const char *before = end; at != before && at < end && !walk->is_broken;) {
        before = at;
        at = json_walk(walk, at, end, !raw->too_long);
        if (walk->depth == 0 && at < end && *at == ',')
            at++;
    }
    export->carried = (size_t)(end - at);
    /* A string never spans lines, but the last line of a file may be cut anywhere. */
    if (walk->is_broken || (at < end && line_is_whole(raw))) {
        if (is_within_list(export))
            stage_fail(export->stage, GCLOG_EFORMAT, "the JSON is damaged here");
        bool was_json = walk->depth == 0;
        start_afresh(export);
        return was_json;
    }
    if (export->carried > MAX_LINE_BYTES) {
        stage_fail(export->stage, GCLOG_ELIMIT, "a field of the JSON is longer than 1 MiB");
        export->carried = 0;
    }
    memmove(export->carry, at, export->carried);
    return true;
}

void json_export_finish(struct json_export *export)
{
    if (is_within_list(export))
        stage_fail(export->stage, GCLOG_EFORMAT,
                   "the JSON is cut short: its list of records does not end");
}
