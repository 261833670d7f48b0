#include "input/wrapping/lookahead.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

#define ENOUGH_LINES 4

void lookahead_clear(struct lookahead *lookahead)
{
    memset(lookahead, 0, offsetof(struct lookahead, candidates));
}

struct line *lookahead_copy(const struct lookahead *lookahead)
{
    struct line *lines = malloc(lookahead->count * sizeof *lines + lookahead->used + 1);
    if (!lines)
        return NULL;
    char *texts = memcpy(lines + lookahead->count, lookahead->texts, lookahead->used);
    for (size_t i = 0; i < lookahead->count; i++) {
        lines[i] = lookahead->lines[i];
        lines[i].text = texts + (lines[i].text - lookahead->texts);
    }
    return lines;
}

bool lookahead_is_full(const struct lookahead *lookahead)
{
    return lookahead->count == LOOKAHEAD_LINES || lookahead->used > LOOKAHEAD_BYTES;
}

static void weigh(const struct lookahead *lookahead, struct wrapping_candidate *candidate,
                  const struct line *line)
{
    if (line->length == 0)
        return;
    bool is_on = wrapping_is_on(&candidate->wrapping, lookahead->is_jvm_text, line);
    candidate->support += is_on;
    candidate->streak = is_on ? candidate->streak + 1 : 0;
}

static bool is_candidate(const struct lookahead *lookahead, const struct wrapping *wrapping)
{
    for (size_t i = 0; i < lookahead->candidate_count; i++) {
        const struct wrapping *other = &lookahead->candidates[i].wrapping;
        if (wrapping_leads(wrapping, other) && wrapping_leads(other, wrapping))
            return true;
    }
    return false;
}

/* A free place, or else that of the candidate with the least support. */
static struct wrapping_candidate *place_for_candidate(struct lookahead *lookahead)
{
    if (lookahead->candidate_count < COUNT_OF(lookahead->candidates))
        return &lookahead->candidates[lookahead->candidate_count++];
    struct wrapping_candidate *weakest = lookahead->candidates;
    for (size_t i = 1; i < lookahead->candidate_count; i++)
        if (lookahead->candidates[i].support <= weakest->support)
            weakest = &lookahead->candidates[i];
    return weakest;
}

const struct wrapping *lookahead_hold(struct lookahead *lookahead, const struct line *line)
{
    struct line *held = &lookahead->lines[lookahead->count++];
    *held = *line;
    held->text = memcpy(lookahead->texts + lookahead->used, line->text, line->length + 1);
    lookahead->used += line->length + 1;
    lookahead->filled_count += line->length > 0;
    for (size_t i = 0; i < lookahead->candidate_count; i++)
        weigh(lookahead, &lookahead->candidates[i], held);

    struct wrapping shown;
    if (!wrapping_learn(&shown, lookahead->is_jvm_text, held) || is_candidate(lookahead, &shown))
        return NULL;
    struct wrapping_candidate *candidate = place_for_candidate(lookahead);
    *candidate = (struct wrapping_candidate){.wrapping = shown};
    for (size_t i = 0; i < lookahead->count; i++)
        weigh(lookahead, candidate, &lookahead->lines[i]);
    return &candidate->wrapping;
}

/* The shorter: the other is then an application's words before a quotation. */
static const struct wrapping *better(const struct wrapping *best, const struct wrapping *other)
{
    return !best || other->prefix.length < best->prefix.length ? other : best;
}

const struct wrapping *lookahead_certain(const struct lookahead *lookahead)
{
    const struct wrapping *best = NULL;
    for (size_t i = 0; i < lookahead->candidate_count; i++)
        if (lookahead->candidates[i].streak >= ENOUGH_LINES)
            best = better(best, &lookahead->candidates[i].wrapping);
    return best;
}

const struct wrapping *lookahead_likeliest(const struct lookahead *lookahead)
{
    const struct wrapping *supported = NULL, *on_most = NULL;
    bool has_bare_line = false;
    for (size_t i = 0; i < lookahead->candidate_count; i++) {
        const struct wrapping_candidate *candidate = &lookahead->candidates[i];
        has_bare_line |= wrapping_is_none(&candidate->wrapping);
        if (candidate->support >= ENOUGH_LINES)
            supported = better(supported, &candidate->wrapping);
        if (2 * candidate->support > lookahead->filled_count)
            on_most = better(on_most, &candidate->wrapping);
    }
    return supported || has_bare_line ? supported : on_most;
}
