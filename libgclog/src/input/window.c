#include "input/window.h"

#include "base/common.h"

#include <string.h>

#define ENOUGH_LINES 4

void window_clear(struct window *window)
{
    memset(window, 0, offsetof(struct window, candidates));
}

bool window_is_full(const struct window *window)
{
    return window->count == WINDOW_LINES || window->used > WINDOW_BYTES;
}

static void weigh(struct candidate *candidate, const struct line *line)
{
    if (line->length == 0)
        return;
    bool is_on = wrapping_is_on(&candidate->wrapping, line);
    candidate->support += is_on;
    candidate->streak = is_on ? candidate->streak + 1 : 0;
}

static bool is_candidate(const struct window *window, const struct wrapping *wrapping)
{
    for (size_t i = 0; i < window->candidate_count; i++) {
        const struct wrapping *other = &window->candidates[i].wrapping;
        if (wrapping_leads(wrapping, other) && wrapping_leads(other, wrapping))
            return true;
    }
    return false;
}

/* A free place, or else that of the candidate with the least support. */
static struct candidate *place_for_candidate(struct window *window)
{
    if (window->candidate_count < COUNT_OF(window->candidates))
        return &window->candidates[window->candidate_count++];
    struct candidate *weakest = window->candidates;
    for (size_t i = 1; i < window->candidate_count; i++)
        if (window->candidates[i].support <= weakest->support)
            weakest = &window->candidates[i];
    return weakest;
}

const struct wrapping *window_hold(struct window *window, const struct line *line)
{
    struct line *held = &window->lines[window->count++];
    *held = *line;
    held->text = memcpy(window->texts + window->used, line->text, line->length + 1);
    window->used += line->length + 1;
    window->filled_count += line->length > 0;
    for (size_t i = 0; i < window->candidate_count; i++)
        weigh(&window->candidates[i], held);

    struct wrapping shown;
    if (!wrapping_learn(&shown, held) || is_candidate(window, &shown))
        return NULL;
    struct candidate *candidate = place_for_candidate(window);
    *candidate = (struct candidate){.wrapping = shown};
    for (size_t i = 0; i < window->count; i++)
        weigh(candidate, &window->lines[i]);
    return &candidate->wrapping;
}

/* The shorter: the other is then an application's words before a quotation. */
static const struct wrapping *better(const struct wrapping *best, const struct wrapping *other)
{
    return !best || other->prefix.length < best->prefix.length ? other : best;
}

const struct wrapping *window_certain(const struct window *window)
{
    const struct wrapping *best = NULL;
    for (size_t i = 0; i < window->candidate_count; i++)
        if (window->candidates[i].streak >= ENOUGH_LINES)
            best = better(best, &window->candidates[i].wrapping);
    return best;
}

const struct wrapping *window_likeliest(const struct window *window)
{
    const struct wrapping *supported = NULL, *on_most = NULL;
    bool has_bare_line = false;
    for (size_t i = 0; i < window->candidate_count; i++) {
        const struct candidate *candidate = &window->candidates[i];
        has_bare_line |= wrapping_is_none(&candidate->wrapping);
        if (candidate->support >= ENOUGH_LINES)
            supported = better(supported, &candidate->wrapping);
        if (2 * candidate->support > window->filled_count)
            on_most = better(on_most, &candidate->wrapping);
    }
    return supported || has_bare_line ? supported : on_most;
}
