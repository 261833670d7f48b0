#include "input/wrapping/unwrap.h"

#include "base/common.h"
#include "input/labels/prefix_label.h"
#include "input/lines/characters.h"

#include <string.h>

struct unwrapped {
    struct line line;
    bool is_stderr;
    bool goes_on;  /* It is a part of a line. */
    bool is_empty; /* It is cut before it says whose it is. */
};

void unwrapper_start(struct unwrapper *unwrapper)
{
    line_parts_flush(&unwrapper->parts, NULL, NULL);
    unwrapper->count = unwrapper->oldest = 0;
    unwrapper->labeller.count = unwrapper->labeller.oldest = 0;
    unwrapper->has_source = false;
    unwrapper->source = 0;
}

void unwrapper_add(struct unwrapper *unwrapper, const struct wrapping *wrapping)
{
    static const char yaml_key[] = "textPayload:";
    if (memmem(wrapping->prefix.sample, wrapping->prefix.length, yaml_key, strlen(yaml_key)))
        stage_fail(unwrapper->stage, GCLOG_EFORMAT,
                   "this is YAML, which folds long lines; give gcloud --format=json");
    /* One that it leads had an application's words in it. */
    size_t index = 0;
    while (index < unwrapper->count && !wrapping_leads(wrapping, &unwrapper->known[index].wrapping))
        index++;
    if (index == MAX_WRAPPINGS)
        index = unwrapper->oldest++ % MAX_WRAPPINGS;
    unwrapper->count += index == unwrapper->count;
    struct known_wrapping *known = &unwrapper->known[index];
    known->wrapping = *wrapping;
    known->memos.count = known->memos.latest = known->memos.oldest = 0;
    known->has_names = false;
    known->most_around_text = 0;
}

bool unwrapper_fits(const struct unwrapper *unwrapper, const struct line *raw)
{
    for (size_t i = 0; i < unwrapper->count; i++)
        if (wrapping_fits(&unwrapper->known[i].wrapping, raw))
            return true;
    return false;
}

static bool open_record(struct unwrapper *unwrapper, struct known_wrapping *known,
                        const struct line *raw, struct unwrapped *out)
{
    static const char stderr_value[] = "\"stderr\"";
    const char *end = raw->text + raw->length;
    const char *value = json_find_field(raw->text, end, &known->wrapping.key), *after = value;
    if (!value)
        return false;
    char *text = unwrapper->text;
    size_t length = json_decode(text, &after, end);
    bool has_line_end = length > 0 && text[length - 1] == '\n';
    out->goes_on = known->wrapping.keeps_line_ends && !has_line_end && !raw->too_long;
    length -= has_line_end;
    while (!out->goes_on && length > 0 && text[length - 1] == '\r')
        length--;
    text[length] = line_is_whole(raw) ? '\n' : '\0';
    out->line.text = text;
    out->line.length = length;

    size_t around = raw->length - (size_t)(after - value);
    if (known->has_names || around > known->most_around_text) {
        known->most_around_text = around;
        uint32_t source;
        bool is_closed =
            label_record(&source, &unwrapper->labeller, unwrapper->stage, raw, value, after);
        out->is_empty = known->has_names && !is_closed && !line_is_whole(raw);
        out->line.source = stage_join_labels(unwrapper->stage, raw->source, source);
        known->has_names |= source != 0;
    }
    if (out->goes_on || unwrapper->parts.count > 0)
        out->is_stderr = memmem(raw->text, raw->length, stderr_value, strlen(stderr_value));
    return true;
}

/* Takes off what follows the text, as in logfmt's `msg="text" pod=a`. It may name the source too.
 */
static void strip_suffix(struct unwrapper *unwrapper, char closer, struct line *line)
{
    const char *at = line->text, *end = at + line->length;
    const char *stop =
        closer == '"' ? json_string_end(at, end) : find_or_end(at + (at < end), end, closer);
    if (stop == end)
        return;
    struct label label = {0};
    label_add_prefix(&label, stop + 1, (size_t)min_i64(end - stop - 1, MAX_PREFIX_BYTES), NULL);
    line->source = stage_join_labels(unwrapper->stage, line->source,
                                     stage_label_number(unwrapper->stage, label.text));
    char *text = unwrapper->closed_text;
    line->length = (size_t)(stop - at);
    if (closer == '"')
        line->length = json_decode(text, &at, stop);
    else
        memcpy(text, at, line->length);
    text[line->length] = '\n';
    line->text = text;
}

static bool strip_prefix(struct unwrapper *unwrapper, struct known_wrapping *known,
                         struct unwrapped *out)
{
    const struct prefix *prefix = &known->wrapping.prefix;
    struct line *line = &out->line;
    struct prefix_fit fit;
    if (!prefix_fits_again(prefix, &known->memos, unwrapper->stage, line, &fit))
        return false;
    line->text += fit.length;
    line->length -= fit.length;
    line->source =
        line->source ? stage_join_labels(unwrapper->stage, line->source, fit.source) : fit.source;
    out->goes_on |= fit.is_part;
    out->is_stderr |= fit.is_stderr;
    if (prefix->closer) {
        bool is_cut = !line_is_whole(line);
        size_t known_labels = unwrapper->stage->label_set.count;
        strip_suffix(unwrapper, prefix->closer, line);
        out->is_empty |=
            is_cut && (line->source > known_labels || (!line->source && unwrapper->source));
    }
    if (prefix->coloured && memchr(line->text, ESCAPE, line->length)) {
        char after = line->text[line->length];
        line->length = copy_without_colours(unwrapper->text, line->text, line->text + line->length);
        line->text = unwrapper->text;
        unwrapper->text[line->length] = after;
    }
    return true;
}

static bool take_off(struct unwrapper *unwrapper, struct known_wrapping *known,
                     const struct line *raw, struct unwrapped *out)
{
    const struct wrapping *wrapping = &known->wrapping;
    *out = (struct unwrapped){*raw};
    if (wrapping->key.length == 0)
        return strip_prefix(unwrapper, known, out);
    if (!open_record(unwrapper, known, raw, out))
        return false;
    /* A prefix inside a record is on the first part only. */
    return wrapping->prefix.length == 0 || strip_prefix(unwrapper, known, out) ||
           unwrapper->parts.count > 0;
}

/* The later a wrapping was learnt, the closer it fits: its first line fitted none before it. */
static bool take_off_any(struct unwrapper *unwrapper, const struct line *raw, struct unwrapped *out)
{
    for (size_t i = unwrapper->count; i-- > 0;)
        if (take_off(unwrapper, &unwrapper->known[i], raw, out))
            return true;
    return false;
}

bool unwrapper_source_of(struct unwrapper *unwrapper, const struct line *raw, uint32_t *source)
{
    struct unwrapped out;
    bool fits = take_off_any(unwrapper, raw, &out);
    if (fits)
        *source = out.line.source;
    return fits;
}

bool unwrap(struct unwrapper *unwrapper, const struct line *raw)
{
    struct unwrapped out;
    if (!take_off_any(unwrapper, raw, &out))
        return false;
    if (out.is_empty)
        return true;
    unwrapper->has_source = true;
    unwrapper->source = out.line.source;
    if (!out.goes_on && unwrapper->parts.count == 0)
        unwrapper->take(unwrapper->context, &out.line);
    else if (!line_parts_add(&unwrapper->parts, &out.line, out.is_stderr, out.goes_on,
                             unwrapper->take, unwrapper->context))
        stage_fail(unwrapper->stage, GCLOG_ENOMEM, "out of memory");
    return true;
}

void unwrapper_flush(struct unwrapper *unwrapper)
{
    line_parts_flush(&unwrapper->parts, unwrapper->take, unwrapper->context);
}
