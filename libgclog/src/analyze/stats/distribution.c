#include "analyze/stats/distribution.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_PENDING = 4096,
    DIGIT_BITS = 9,
    DIGIT_VALUES = 1 << DIGIT_BITS
};

/* By radix, several times as fast as qsort() here. Returns whichever array ends up sorted. */
static const int64_t *sort(int64_t *values, int64_t *spare, size_t count)
{
    int64_t used_bits = 0;
    for (size_t i = 0; i < count; i++)
        used_bits |= values[i];
    for (int shift = 0; shift < 63 && used_bits >> shift; shift += DIGIT_BITS) {
        size_t starts[DIGIT_VALUES + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(values[i] >> shift & (DIGIT_VALUES - 1)) + 1]++;
        for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[values[i] >> shift & (DIGIT_VALUES - 1)]++] = values[i];
        int64_t *sorted = spare;
        spare = values;
        values = sorted;
    }
    return values;
}

static bool merge(struct distribution *distribution, const struct frequency *more, size_t count)
{
    if (count == 0)
        return true;
    const struct frequency *old = distribution->entries;
    size_t old_count = distribution->entry_count, length = 0;
    struct frequency *merged = reallocarray(NULL, old_count + count, sizeof *merged);
    if (!merged)
        return false;
    size_t from_old = 0;
    for (size_t i = 0; i < count; i++) {
        struct frequency next = more[i];
        distribution->count += next.count;
        distribution->sum += (double)next.value * (double)next.count;
        while (from_old < old_count && old[from_old].value < next.value)
            merged[length++] = old[from_old++];
        if (from_old < old_count && old[from_old].value == next.value)
            next.count += old[from_old++].count;
        merged[length++] = next;
    }
    while (from_old < old_count)
        merged[length++] = old[from_old++];
    free(distribution->entries);
    distribution->entries = merged;
    distribution->entry_count = length;
    return true;
}

static size_t count_repeats(struct frequency *entries, const int64_t *sorted, size_t count)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (length == 0 || entries[length - 1].value != sorted[i])
            entries[length++] = (struct frequency){sorted[i], 0};
        entries[length - 1].count++;
    }
    return length;
}

bool distribution_settle(struct distribution *distribution)
{
    size_t count = distribution->pending_count;
    if (count == 0)
        return !distribution->failed;
    int64_t *spare = calloc(count, sizeof *spare);
    struct frequency *entries = reallocarray(NULL, count, sizeof *entries);
    if (!spare || !entries ||
        !merge(distribution, entries,
               count_repeats(entries, sort(distribution->pending, spare, count), count)))
        distribution->failed = true;
    free(spare);
    free(entries);
    distribution->pending_count = 0;
    return !distribution->failed;
}

/* A merge costs as much as there are entries, so as many values wait for it. */
static bool make_room(struct distribution *distribution)
{
    size_t count = distribution->pending_count;
    if (count >= FEWEST_PENDING && count >= distribution->entry_count)
        return distribution_settle(distribution);
    distribution->failed |=
        !RESERVE(distribution->pending, distribution->pending_capacity, count + 1);
    return !distribution->failed;
}

void distribution_add(struct distribution *distribution, int64_t value)
{
    if (distribution->pending_count < distribution->pending_capacity || make_room(distribution))
        distribution->pending[distribution->pending_count++] = value;
}

bool distribution_include(struct distribution *distribution, const struct distribution *other)
{
    return merge(distribution, other->entries, other->entry_count);
}

void distribution_free(struct distribution *distribution)
{
    free(distribution->entries);
    free(distribution->pending);
}

double distribution_percentile(const struct distribution *distribution, double percent)
{
    if (distribution->count == 0)
        return NAN;
    double rank = percent * (double)(distribution->count - 1) / 100;
    int64_t below = (int64_t)rank;
    const struct frequency *entry = distribution->entries;
    int64_t seen = entry->count;
    while (seen <= below)
        seen += (++entry)->count;
    if (seen > below + 1 || seen == distribution->count)
        return (double)entry->value;
    return (double)entry->value + (double)(entry[1].value - entry->value) * (rank - (double)below);
}

int64_t distribution_count_up_to(const struct distribution *distribution, int64_t value)
{
    int64_t count = 0;
    for (size_t i = 0; i < distribution->entry_count && distribution->entries[i].value <= value;
         i++)
        count += distribution->entries[i].count;
    return count;
}
