#include "input/wrapping/unwrap.h"

#include "base/common.h"
#include "input/lines/characters.h"

#include <string.h>

/* Fewer can be a service that was moved to another host and back. */
#define TELLING_COMEBACKS 4

void unwrapper_start(struct unwrapper *unwrapper)
{
    memset(unwrapper, 0, offsetof(struct unwrapper, texts));
}

void unwrapper_use(struct unwrapper *unwrapper, const struct wrapping *wrapping)
{
    unwrapper->wrapping = *wrapping;
    unwrapper->memo.fit.length = 0;
}

void unwrapper_recycle(struct unwrapper *unwrapper)
{
    struct line *parts = &unwrapper->parts;
    unwrapper->used = 0;
    if (!parts->text)
        return;
    if (parts->text != unwrapper->texts)
        parts->text = memmove(unwrapper->texts, parts->text, parts->length);
    unwrapper->used = parts->length;
}

/* True once the JVM's text has come several times from a writer that another had followed. */
static bool writers_alternate(struct unwrapper *unwrapper, uint64_t writer, const struct line *line)
{
    uint64_t *writers = unwrapper->writers;
    if ((unwrapper->writer_count > 0 && writers[0] == writer) ||
        !line_passes(unwrapper->is_jvm_text, line))
        return false;
    bool back = false;
    for (size_t i = 0; i < unwrapper->writer_count; i++)
        back |= writers[i] == writer;
    memmove(writers + 1, writers, sizeof unwrapper->writers - sizeof *writers);
    writers[0] = writer;
    unwrapper->writer_count += unwrapper->writer_count < COUNT_OF(unwrapper->writers);
    unwrapper->comebacks += back;
    return back && unwrapper->comebacks >= TELLING_COMEBACKS;
}

/* Appends to the line that is being put together, or starts one. */
static void add_part(struct unwrapper *unwrapper, const struct line *part)
{
    struct line *parts = &unwrapper->parts;
    char *to = unwrapper->texts + unwrapper->used;
    if (!parts->text) {
        *parts = *part;
        parts->text = to;
        parts->length = 0;
    }
    size_t length = part->length;
    if (unwrapper->wrapping.prefix.coloured)
        length = copy_without_colours(to, part->text, part->text + length);
    else if (to != part->text)
        memmove(to, part->text, length);
    size_t room = MAX_LINE_BYTES - parts->length;
    parts->too_long |= part->too_long || length > room;
    length = length < room ? length : room;
    parts->length += length;
    unwrapper->used += length;
}

static void finish_parts(struct unwrapper *unwrapper, struct line *out, bool whole)
{
    *out = unwrapper->parts;
    unwrapper->parts.text = NULL;
    while (out->length > 0 && out->text[out->length - 1] == '\r') {
        out->length--;
        unwrapper->used--;
    }
    unwrapper->texts[unwrapper->used++] = whole ? '\n' : '\0';
}

bool unwrapper_flush(struct unwrapper *unwrapper, struct line *out)
{
    if (!unwrapper->parts.text)
        return false;
    finish_parts(unwrapper, out, false);
    return true;
}

/* Decodes the record's text into the free room. */
static bool open_record(struct unwrapper *unwrapper, struct line *line, bool *is_part)
{
    const char *end = line->text + line->length;
    const char *value = json_find_field(line->text, end, &unwrapper->wrapping.key);
    if (!value)
        return false;
    char *text = unwrapper->texts + unwrapper->used;
    size_t length = json_decode(text, value, end);
    bool has_line_end = length > 0 && text[length - 1] == '\n';
    *is_part = unwrapper->wrapping.keeps_line_ends && !has_line_end && !line->too_long;
    line->text = text;
    line->length = length - has_line_end;
    return true;
}

static bool strip_prefix(struct unwrapper *unwrapper, struct line *line, bool *is_part)
{
    struct prefix_fit fit;
    if (!prefix_fits_again(&unwrapper->wrapping.prefix, &unwrapper->memo, line->text, line->length,
                           &fit))
        return false;
    line->text += fit.length;
    line->length -= fit.length;
    line->mixed_writers = writers_alternate(unwrapper, fit.writer, line);
    *is_part |= fit.is_part;
    return true;
}

enum unwrapped unwrap(struct unwrapper *unwrapper, const struct line *raw, struct line *out)
{
    const struct wrapping *wrapping = &unwrapper->wrapping;
    bool is_json = wrapping->key.length > 0, continues = unwrapper->parts.text, is_part = false;
    *out = *raw;
    if (is_json && !open_record(unwrapper, out, &is_part))
        return UNWRAPPED_NOTHING;
    /* A prefix inside a record is on the first part only. */
    bool has_prefix = wrapping->prefix.length > 0 && !(is_json && continues);
    if (has_prefix && !strip_prefix(unwrapper, out, &is_part))
        return UNWRAPPED_NOTHING;

    bool has_colours = wrapping->prefix.coloured && memchr(out->text, ESCAPE, out->length);
    if (!is_json && !continues && !is_part && !has_colours)
        return UNWRAPPED_LINE;
    add_part(unwrapper, out);
    if (is_part)
        return UNWRAPPED_PART;
    finish_parts(unwrapper, out, raw->text[raw->length] != '\0');
    return UNWRAPPED_LINE;
}
