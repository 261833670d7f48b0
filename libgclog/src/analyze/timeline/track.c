#include "analyze/timeline/track.h"

#include <stdlib.h>

bool track_init(struct track *track, size_t capacity)
{
    *track = (struct track){
        .entries = malloc(capacity * sizeof *track->entries),
        .capacity = capacity,
        .least_score = INT64_MIN,
    };
    return track->entries;
}

void track_free(struct track *track)
{
    free(track->entries);
}

static bool shares_last_cell(const struct track *track, int64_t position)
{
    int bits = track->cell_bits;
    return track->count > 0 && bits > 0 &&
           track->entries[track->count - 1].position >> bits == position >> bits;
}

/* At the end, in the place of a lower one in its cell, or nowhere. */
static void add_peak(struct track *track, const struct point *point, int64_t position,
                     int64_t score)
{
    if (!shares_last_cell(track, position))
        track->count++;
    else if (score <= track->entries[track->count - 1].score)
        return;
    struct entry *last = &track->entries[track->count - 1];
    last->position = position;
    last->score = score;
    if (&last->point != point)
        last->point = *point;
}

static void double_cells(struct track *track)
{
    size_t count = track->count;
    track->count = 0;
    track->cell_bits++;
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = &track->entries[i];
        add_peak(track, &entry->point, entry->position, entry->score);
    }
}

void track_keep_peaks(struct track *track, const struct point *point, int64_t position,
                      int64_t score)
{
    if (gclog_known(score))
        add_peak(track, point, position, score);
    while (track->count == track->capacity)
        double_cells(track);
}

static int highest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->point.number > b->point.number) - (a->point.number < b->point.number);
}

void track_keep_highest(struct track *track, const struct point *point, int64_t score)
{
    if (!gclog_known(score) || score <= track->least_score)
        return;
    track->entries[track->count++] = (struct entry){.score = score, .point = *point};
    if (track->count < track->capacity)
        return;
    qsort(track->entries, track->count, sizeof *track->entries, highest_first);
    track->count /= 2;
    track->least_score = track->entries[track->count - 1].score;
}

void track_keep_latest(struct track *track, const struct point *point)
{
    track->entries[(size_t)(point->number - 1) % track->capacity].point = *point;
    track->count += track->count < track->capacity;
}
