#include "input/wrapping/wrap_stage.h"

#include <string.h>

void wrap_stage_open(struct wrap_stage *wrap, struct line_stage *stage, line_fn take, void *context)
{
    struct unwrapper *unwrapper = &wrap->unwrapper;
    memset(unwrapper, 0, offsetof(struct unwrapper, labeller.memos));
    unwrapper->stage = stage;
    unwrapper->take = take;
    unwrapper->context = context;
    wrap->lookahead.is_jvm_text = stage->is_jvm_text;
}

void wrap_stage_start(struct wrap_stage *wrap)
{
    wrap->mode = WRAP_UNDECIDED;
    wrap->has_begun = wrap->in_run_up = wrap->trusts_next = false;
    unwrapper_start(&wrap->unwrapper);
    lookahead_clear(&wrap->lookahead);
}

static void pass_on(struct wrap_stage *wrap, const struct line *line)
{
    wrap->unwrapper.take(wrap->unwrapper.context, line);
}

/* Amid wrapped lines, JVM's text behind something else is another source's, unless it is cut. */
static bool learn_another(struct wrap_stage *wrap, const struct line *line)
{
    struct wrapping shown;
    if (line->after_nuls || !wrapping_learn(&shown, wrap->lookahead.is_jvm_text, line) ||
        wrapping_is_none(&shown))
        return false;
    unwrapper_add(&wrap->unwrapper, &shown);
    return true;
}

/* A line without the wrapping goes on with the line before it, or else is the first of the next. */
static void pass_stray(struct wrap_stage *wrap, size_t index)
{
    struct unwrapper *unwrapper = &wrap->unwrapper;
    const struct lookahead *held = &wrap->lookahead;
    for (size_t i = index + 1; !unwrapper->has_source && i < held->count; i++)
        unwrapper->has_source = unwrapper_source_of(unwrapper, &held->lines[i], &unwrapper->source);
    struct line stray = held->lines[index];
    if (!stray.source)
        stray.source = unwrapper->source;
    pass_on(wrap, &stray);
}

/* Lets the held lines go; with one more wrapping known, unless that is NULL. */
static void release(struct wrap_stage *wrap, const struct wrapping *wrapping)
{
    struct unwrapper *unwrapper = &wrap->unwrapper;
    struct lookahead *held = &wrap->lookahead;
    if (wrapping && wrapping_is_none(wrapping)) {
        unwrapper_flush(unwrapper);
        wrap->mode = WRAP_BARE;
    } else if (wrapping) {
        unwrapper_add(unwrapper, wrapping);
        wrap->mode = WRAP_KNOWN;
        /* The first line may have lost the start of its prefix to a cut. */
        for (size_t i = 1; i < held->count; i++)
            if (!unwrapper_fits(unwrapper, &held->lines[i]))
                learn_another(wrap, &held->lines[i]);
    }
    for (size_t i = 0; i < held->count; i++) {
        if (wrap->mode != WRAP_KNOWN)
            pass_on(wrap, &held->lines[i]);
        else if (!unwrap(unwrapper, &held->lines[i]))
            pass_stray(wrap, i);
    }
    lookahead_clear(held);
}

/* The wrapping that this one line settles, or NULL. */
static const struct wrapping *settled_by(const struct wrap_stage *wrap, const struct line *line,
                                         const struct wrapping *shown)
{
    static const struct wrapping none;
    if (wrap->mode == WRAP_KNOWN)
        return NULL;
    if (wrap->trusts_next)
        return shown;
    /* A first line may have lost its prefix to a cut. */
    bool is_bare =
        wrap->has_begun && !wrap->in_run_up && line_passes(wrap->lookahead.is_jvm_text, line);
    return is_bare ? &none : NULL;
}

static void hold(struct wrap_stage *wrap, const struct line *line)
{
    struct lookahead *held = &wrap->lookahead;
    const struct wrapping *wrapping = settled_by(wrap, line, lookahead_hold(held, line));
    wrap->has_begun = true;
    if (!wrapping)
        wrapping = lookahead_certain(held);
    if (wrapping)
        release(wrap, wrapping);
    else if (lookahead_is_full(held))
        release(wrap, lookahead_likeliest(held));
}

static bool feed_known(struct wrap_stage *wrap, const struct line *raw)
{
    struct unwrapper *unwrapper = &wrap->unwrapper;
    if (wrap->lookahead.count == 0 && unwrap(unwrapper, raw))
        return true;
    if (!unwrapper_fits(unwrapper, raw) && !learn_another(wrap, raw))
        return false;
    release(wrap, NULL);
    return unwrap(unwrapper, raw);
}

void wrap_stage_feed(struct wrap_stage *wrap, const struct line *raw)
{
    if (wrap->mode == WRAP_BARE)
        pass_on(wrap, raw);
    else if (wrap->mode == WRAP_UNDECIDED || !feed_known(wrap, raw))
        hold(wrap, raw);
    wrap->trusts_next = false;
}

void wrap_stage_release(struct wrap_stage *wrap, bool must)
{
    const struct wrapping *likeliest = lookahead_likeliest(&wrap->lookahead);
    /* One quotation is also on most of the lines, if it is the only line. */
    if (must || wrap->mode == WRAP_KNOWN || (likeliest && wrap->lookahead.filled_count > 1))
        release(wrap, wrap->mode == WRAP_KNOWN && !must ? NULL : likeliest);
}

void wrap_stage_finish(struct wrap_stage *wrap)
{
    wrap_stage_release(wrap, true);
    unwrapper_flush(&wrap->unwrapper);
}
