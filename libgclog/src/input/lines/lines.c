/* Raw lines pass straight through, or lose their wrapping, or wait until it is known. */
#include "input/lines/lines.h"

#include "base/common.h"
#include "input/lines/split.h"
#include "input/wrapping/lookahead.h"
#include "input/wrapping/unwrap.h"

#include <stdlib.h>

enum mode {
    MODE_UNDECIDED,
    MODE_WRAPPED,
    MODE_BARE /* For good: anything before the JVM's text is from now on an application's. */
};

struct lines {
    enum mode mode;
    bool resumed;   /* The stream starts at a line that was the JVM's on an earlier reading. */
    bool has_begun; /* A line has been held. */

    struct line raw[256];
    size_t raw_count, raw_next;

    bool releasing;
    size_t released;

    struct lookahead lookahead;
    struct unwrapper unwrapper;
    struct splitter splitter;
};

struct lines *lines_new(jvm_text_test is_jvm_text)
{
    struct lines *lines = malloc(sizeof *lines);
    if (!lines)
        return NULL;
    lines->lookahead.is_jvm_text = lines->unwrapper.is_jvm_text = is_jvm_text;
    lines_start(lines, 0, 1);
    return lines;
}

void lines_free(struct lines *lines)
{
    free(lines);
}

void lines_start(struct lines *lines, int64_t offset, int64_t number)
{
    lines->mode = MODE_UNDECIDED;
    lines->resumed = offset > 0;
    lines->has_begun = lines->releasing = false;
    lines->raw_count = lines->raw_next = 0;
    lookahead_clear(&lines->lookahead);
    unwrapper_start(&lines->unwrapper);
    split_start(&lines->splitter, offset, number);
}

void lines_feed(struct lines *lines, const char *bytes, size_t length)
{
    split_feed(&lines->splitter, bytes, length);
}

/* Lets the held lines go; under a new wrapping, unless that is NULL. */
static void release(struct lines *lines, const struct wrapping *wrapping)
{
    if (wrapping) {
        lines->mode = wrapping_is_none(wrapping) ? MODE_BARE : MODE_WRAPPED;
        unwrapper_use(&lines->unwrapper, wrapping);
    }
    lines->releasing = true;
    lines->released = 0;
}

/* The wrapping that this one line settles, or NULL. */
static const struct wrapping *settled_by(const struct lines *lines, const struct line *line,
                                         const struct wrapping *shown)
{
    static const struct wrapping none;
    if (lines->mode == MODE_WRAPPED) {
        bool corrects =
            shown && !wrapping_is_none(shown) && wrapping_leads(shown, &lines->unwrapper.wrapping);
        return corrects ? shown : NULL;
    }
    /* A first line may have lost its prefix to a cut. */
    if (!lines->has_begun)
        return lines->resumed ? shown : NULL;
    return line_passes(lines->lookahead.is_jvm_text, line) ? &none : NULL;
}

static void hold(struct lines *lines, const struct line *line)
{
    const struct wrapping *wrapping =
        settled_by(lines, line, lookahead_hold(&lines->lookahead, line));
    lines->has_begun = true;
    if (!wrapping)
        wrapping = lookahead_certain(&lines->lookahead);
    if (wrapping)
        release(lines, wrapping);
    else if (lookahead_is_full(&lines->lookahead))
        release(lines, lookahead_likeliest(&lines->lookahead));
}

/* The steps below each deal with one line, and return how many they put in `out`: 0 or 1. */

static size_t step_held(struct lines *lines, struct line *out)
{
    const struct line *held = &lines->lookahead.lines[lines->released];
    enum unwrapped result =
        lines->mode == MODE_WRAPPED ? unwrap(&lines->unwrapper, held, out) : UNWRAPPED_NOTHING;
    if (result == UNWRAPPED_NOTHING) {
        if (unwrapper_flush(&lines->unwrapper, out))
            return 1;
        *out = *held;
    }
    lines->released++;
    return result != UNWRAPPED_PART;
}

static size_t step_raw(struct lines *lines, struct line *out)
{
    const struct line *raw = &lines->raw[lines->raw_next];
    if (lines->mode == MODE_WRAPPED && lines->lookahead.count == 0) {
        enum unwrapped result = unwrap(&lines->unwrapper, raw, out);
        if (result != UNWRAPPED_NOTHING) {
            lines->raw_next++;
            return result == UNWRAPPED_LINE;
        }
        if (unwrapper_flush(&lines->unwrapper, out))
            return 1;
    } else if (lines->mode == MODE_WRAPPED && wrapping_fits(&lines->unwrapper.wrapping, raw)) {
        release(lines, NULL); /* They were strays. */
        return 0;
    }
    lines->raw_next++;
    if (lines->mode == MODE_BARE) {
        *out = *raw;
        return 1;
    }
    hold(lines, raw);
    return 0;
}

/* Works off the lines in hand. Stops early rather than overwrite the text of one given out. */
static size_t work_off(struct lines *lines, struct line *out, size_t most)
{
    size_t count = 0;
    while (count < most && unwrapper_has_room(&lines->unwrapper)) {
        if (lines->releasing && lines->released < lines->lookahead.count) {
            count += step_held(lines, &out[count]);
        } else if (lines->releasing && count == 0) {
            lines->releasing = false;
            lookahead_clear(&lines->lookahead);
        } else if (!lines->releasing && lines->raw_next < lines->raw_count) {
            count += step_raw(lines, &out[count]);
        } else {
            break;
        }
    }
    return count;
}

size_t lines_next(struct lines *lines, struct line *out, size_t most)
{
    while (most > 0) {
        unwrapper_recycle(&lines->unwrapper);
        size_t count = work_off(lines, out, most);
        if (count > 0)
            return count;
        if (lines->mode == MODE_BARE)
            return split_next(&lines->splitter, out, most);
        lines->raw_next = 0;
        lines->raw_count = split_next(&lines->splitter, lines->raw, COUNT_OF(lines->raw));
        if (lines->raw_count > 0)
            continue;
        if (!lines->splitter.ended)
            break;
        if (lines->lookahead.count == 0)
            return unwrapper_flush(&lines->unwrapper, out);
        release(lines, lookahead_likeliest(&lines->lookahead));
    }
    return 0;
}
