#include "parse/streams/repeats.h"

#include "base/common.h"
#include "base/quick_hash.h"
#include "input/lines/characters.h"
#include "parse/glance.h"

#include <stdlib.h>

enum {
    SLOTS = 4 * REPEAT_WINDOW_LINES,
    HASHED_AT_ONCE = 64,
    MOST_WAITING_LINES = 1024,
    MOST_WAITING_BYTES = 256 * 1024,
    /* A line without a stamp that comes twice in a row says more than a safepoint that does. */
    WEIGHT_OF_BARE_DOUBLE = 3,
    /* So many lines in a row, of which some have a stamp or an id, are alike only in a copy. */
    TELLING_LINES = 32,
    CHECKING_STEP = 8
};

/* Lines have positions, which count on from stream to stream and may wrap round. */
struct repeats {
    struct repeat_listener listener;
    uint32_t next;      /* The position of the next line. */
    uint32_t passed;    /* Of the first line that has not been passed on. */
    uint32_t reach;     /* How many lines before `passed` are this JVM's, up to the window. */
    uint32_t expected;  /* While a copy goes on: where its next line was seen. Otherwise `next`. */
    uint32_t doubled;   /* Of the last line that came twice in a row. */
    int doubled_weight; /* Of the different ones that did so one after another, up to that one. */

    /* The lines from `passed` on: first those kept from earlier calls, then the caller's. */
    size_t kept_count, kept_bytes;
    const struct line *fresh;
    size_t waiting_count, waiting_bytes; /* The last of them, which have all been seen before. */
    uint32_t weighty_distance; /* To the original of the last that has any weight, or 0. */

    uint32_t slots[SLOTS];                 /* By hash, the latest position. */
    uint32_t earlier[REPEAT_WINDOW_LINES]; /* By position, the one before in the same slot. */
    uint64_t hashes[REPEAT_WINDOW_LINES];
    struct line kept[MOST_WAITING_LINES];
    char texts[MOST_WAITING_BYTES];
};

struct repeats *repeats_new(const struct repeat_listener *listener)
{
    struct repeats *repeats = calloc(1, sizeof *repeats);
    if (repeats) {
        repeats->listener = *listener;
        repeats->next = 1; /* So that an empty slot leads to no line. */
    }
    return repeats;
}

void repeats_free(struct repeats *repeats)
{
    free(repeats);
}

void repeats_start(struct repeats *repeats)
{
    repeats->passed = repeats->expected = repeats->next;
    repeats->reach = 0;
    repeats->doubled_weight = 0;
    repeats->kept_count = repeats->kept_bytes = 0;
    repeats->waiting_count = repeats->waiting_bytes = repeats->weighty_distance = 0;
}

static uint64_t hash_at(const struct repeats *repeats, uint32_t position)
{
    return repeats->hashes[position % REPEAT_WINDOW_LINES];
}

/* How far back from `next` a line can be compared. */
static uint32_t window_of(const struct repeats *repeats)
{
    uint32_t lines = repeats->reach + (repeats->next - repeats->passed);
    return lines < REPEAT_WINDOW_LINES ? lines : REPEAT_WINDOW_LINES - 1;
}

/* Notes the line at a position. Returns how many lines back it was last seen, or 0. */
static inline uint32_t note_line(struct repeats *repeats, uint32_t position, uint32_t window,
                                 uint64_t hash)
{
    uint32_t *slot = &repeats->slots[hash % SLOTS], other = *slot;
    *slot = position;
    repeats->earlier[position % REPEAT_WINDOW_LINES] = other;
    repeats->hashes[position % REPEAT_WINDOW_LINES] = hash;
    for (uint32_t nearest = 0; position - other <= window && position - other > nearest;) {
        nearest = position - other;
        if (hash_at(repeats, other) == hash)
            return nearest;
        other = repeats->earlier[other % REPEAT_WINDOW_LINES];
    }
    return 0;
}

static void pass_span(struct repeats *repeats, const struct line *lines, size_t count)
{
    if (count == 0)
        return;
    size_t before = repeats->listener.take(repeats->listener.context, lines, count);
    size_t reach = before == SIZE_MAX ? repeats->reach + count : count - before;
    repeats->reach = (uint32_t)(reach < REPEAT_WINDOW_LINES ? reach : REPEAT_WINDOW_LINES);
    repeats->passed += (uint32_t)count;
}

/* Passes on all but the last `left` lines. */
static void pass_on(struct repeats *repeats, size_t left)
{
    size_t count = repeats->next - repeats->passed - left;
    size_t of_kept = count < repeats->kept_count ? count : repeats->kept_count;
    pass_span(repeats, repeats->kept, of_kept);
    repeats->kept_count -= of_kept;
    if (of_kept > 0)
        memmove(repeats->kept, repeats->kept + of_kept,
                repeats->kept_count * sizeof *repeats->kept);
    if (repeats->kept_count == 0)
        repeats->kept_bytes = 0;
    pass_span(repeats, repeats->fresh, count - of_kept);
    if (count > of_kept)
        repeats->fresh += count - of_kept;
}

/* Drops the last `count` lines, which are all that have not been passed on. */
static void drop(struct repeats *repeats, size_t count)
{
    if (count > repeats->kept_count)
        repeats->fresh += count - repeats->kept_count;
    for (; count > 0; count--) {
        uint32_t index = --repeats->next % REPEAT_WINDOW_LINES;
        repeats->slots[repeats->hashes[index] % SLOTS] = repeats->earlier[index];
    }
    repeats->kept_count = repeats->kept_bytes = 0;
}

/* The line that many before the last. It has not been passed on. */
static const struct line *line_back(const struct repeats *repeats, size_t back)
{
    size_t index = repeats->next - repeats->passed - 1 - back;
    return index < repeats->kept_count ? &repeats->kept[index]
                                       : &repeats->fresh[index - repeats->kept_count];
}

/* How many of the waiting lines, from the last backwards, are those `distance` lines before. */
static size_t matching_length(const struct repeats *repeats, uint32_t distance)
{
    uint32_t length = 0, last = repeats->next - 1, window = window_of(repeats);
    while (length < repeats->waiting_count && length < distance && length + distance < window &&
           hash_at(repeats, last - length) == hash_at(repeats, last - length - distance))
        length++;
    return length;
}

static bool weighs_enough(const struct repeats *repeats, size_t length)
{
    int weight = (int)(length * WEIGHT_NUMBERED / TELLING_LINES);
    for (size_t i = 0; i < length && weight < WEIGHT_NUMBERED; i++)
        weight += repeats->listener.weigh(repeats->listener.context, line_back(repeats, i));
    return weight >= WEIGHT_NUMBERED;
}

/* Whether the last TELLING_LINES have lines of weight, and none of a header. */
static bool is_past_header(const struct repeats *repeats)
{
    int heaviest = 0;
    for (size_t i = 0; i < TELLING_LINES; i++)
        heaviest = (int)max_i64(
            heaviest, repeats->listener.weigh(repeats->listener.context, line_back(repeats, i)));
    return heaviest > 0 && heaviest != WEIGHT_HEADER;
}

/* The last line is the one before it again. True if so many have been that all must be. */
static bool all_lines_double(struct repeats *repeats, int weight)
{
    uint32_t original = repeats->next - 2;
    if (original - repeats->doubled > 2)
        repeats->doubled_weight = 0;
    if (repeats->doubled_weight == 0 ||
        hash_at(repeats, original) != hash_at(repeats, repeats->doubled))
        repeats->doubled_weight =
            (int)min_i64(repeats->doubled_weight + (weight > 0 ? weight : WEIGHT_OF_BARE_DOUBLE),
                         WEIGHT_NUMBERED);
    repeats->doubled = original;
    return repeats->doubled_weight == WEIGHT_NUMBERED;
}

/* How many of the waiting lines the last proves to be a copy, and of those how far back. */
static size_t proven_length(struct repeats *repeats, uint32_t *distance)
{
    int weight = repeats->listener.weigh(repeats->listener.context, line_back(repeats, 0));
    if (*distance == 1 && all_lines_double(repeats, weight))
        return 1;
    if (weight == WEIGHT_UNIQUE)
        return matching_length(repeats, *distance);
    /* A line without weight has many originals, and the nearest need not be the copy's. */
    if (weight > 0)
        repeats->weighty_distance = *distance;
    *distance = repeats->weighty_distance;
    if (*distance == 0)
        return 0;
    if (*distance <= repeats->waiting_count && matching_length(repeats, *distance) == *distance &&
        weighs_enough(repeats, *distance))
        return *distance;
    if (repeats->waiting_count % CHECKING_STEP != 0)
        return 0;
    size_t length = matching_length(repeats, *distance);
    return length >= TELLING_LINES && is_past_header(repeats) ? length : 0;
}

static void stop_waiting(struct repeats *repeats)
{
    repeats->waiting_count = repeats->waiting_bytes = repeats->weighty_distance = 0;
}

static void drop_copy(struct repeats *repeats, size_t length, uint32_t distance)
{
    pass_on(repeats, length);
    /* The lines before the copy may have shown that the original is an earlier JVM's. */
    if (distance > repeats->reach)
        return;
    uint32_t after_original = repeats->next - distance;
    drop(repeats, length);
    stop_waiting(repeats);
    repeats->expected = after_original;
}

static void take_seen_line(struct repeats *repeats, const struct line *line, uint32_t distance)
{
    if (repeats->waiting_count == MOST_WAITING_LINES ||
        repeats->waiting_bytes + line->length >= MOST_WAITING_BYTES) {
        pass_on(repeats, 1);
        stop_waiting(repeats);
    }
    if (line->length >= MOST_WAITING_BYTES)
        return;
    repeats->waiting_count++;
    repeats->waiting_bytes += line->length + 1;
    size_t length = proven_length(repeats, &distance);
    if (length > 0)
        drop_copy(repeats, length, distance);
}

/* Passes on all that need not wait, and copies the rest. */
static void keep_waiting_lines(struct repeats *repeats)
{
    pass_on(repeats, repeats->waiting_count);
    while (repeats->kept_count < repeats->waiting_count) {
        struct line *line = &repeats->kept[repeats->kept_count++];
        *line = *repeats->fresh++;
        line->text = memcpy(repeats->texts + repeats->kept_bytes, line->text, line->length + 1);
        repeats->kept_bytes += line->length + 1;
    }
}

/* Whether a line that was seen before can only wait: JDK 8 indents most, and those weigh nothing.
 */
static bool proves_nothing(const struct line *line, uint32_t distance, size_t waiting_count,
                           size_t waiting_bytes)
{
    return distance > 1 && is_blank(*line->text) && waiting_count < MOST_WAITING_LINES &&
           waiting_bytes + line->length < MOST_WAITING_BYTES;
}

/* Takes lines up to and including the first that may be part of a copy. Returns how many. */
static size_t take_lines(struct repeats *repeats, const struct line *lines, const uint64_t *hashes,
                         size_t count)
{
    uint32_t position = repeats->next, window = window_of(repeats), distance = 0;
    size_t waiting_count = repeats->waiting_count, waiting_bytes = repeats->waiting_bytes, i = 0;
    uint32_t weighty_distance = repeats->weighty_distance;
    for (; i < count && distance == 0; i++) {
        distance = note_line(repeats, position++, window, hashes[i]);
        window += window < REPEAT_WINDOW_LINES - 1;
        if (distance == 0) {
            waiting_count = waiting_bytes = weighty_distance = 0;
        } else if (!weighty_distance &&
                   proves_nothing(&lines[i], distance, waiting_count, waiting_bytes)) {
            waiting_count++;
            waiting_bytes += lines[i].length + 1;
            distance = 0;
        }
    }
    repeats->next = repeats->expected = position;
    repeats->waiting_count = waiting_count;
    repeats->waiting_bytes = waiting_bytes;
    repeats->weighty_distance = weighty_distance;
    if (distance > 0)
        take_seen_line(repeats, &lines[i - 1], distance);
    return i;
}

/* Drops the line if a copy goes on with it. */
static bool goes_on_copying(struct repeats *repeats, const struct line *line, uint64_t hash)
{
    if (repeats->expected == repeats->next ||
        (hash != hash_at(repeats, repeats->expected) && line_is_whole(line)))
        return false;
    repeats->expected++;
    repeats->fresh++;
    return true;
}

void repeats_feed(struct repeats *repeats, const struct line *lines, size_t count)
{
    repeats->fresh = lines;
    for (size_t done = 0, step; done < count; done += step) {
        /* Apart, the hashes of several lines are worked out at once, while their slots load. */
        uint64_t hashes[HASHED_AT_ONCE];
        step = count - done < HASHED_AT_ONCE ? count - done : HASHED_AT_ONCE;
        for (size_t i = 0; i < step; i++) {
            hashes[i] = quick_hash(0, lines[done + i].text, lines[done + i].length);
            __builtin_prefetch(&repeats->slots[hashes[i] % SLOTS], 1);
        }
        for (size_t i = 0; i < step;)
            i += goes_on_copying(repeats, &lines[done + i], hashes[i])
                     ? 1
                     : take_lines(repeats, &lines[done + i], &hashes[i], step - i);
    }
    keep_waiting_lines(repeats);
}

void repeats_finish(struct repeats *repeats)
{
    /* The file may end within a copy, before the line that would have proved it. */
    size_t length = repeats->waiting_count;
    uint32_t last = repeats->next - 1, window = window_of(repeats);
    for (uint32_t distance = (uint32_t)length;
         length > 1 && repeats->weighty_distance && distance < window; distance++) {
        if (hash_at(repeats, last - distance) == hash_at(repeats, last) &&
            matching_length(repeats, distance) == length && weighs_enough(repeats, length)) {
            drop(repeats, length);
            break;
        }
    }
    pass_on(repeats, 0);
}
