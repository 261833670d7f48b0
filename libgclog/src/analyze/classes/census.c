#include "analyze/classes/census.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

/* A whole histogram ends in classes with one small instance. One cut by `head` does not. */
#define LARGEST_LAST_ROW_BYTES KIB

double census_position(const struct census *census, size_t histogram)
{
    const struct histogram *it = &census->histograms[histogram];
    return census->lacks_clock ? (double)it->number : (double)it->moment.clock_ns / NS_PER_S;
}

size_t census_peak(const struct census *census)
{
    size_t peak = 0;
    for (size_t i = 1; i < census->count; i++)
        if (census->histograms[i].total_bytes >= census->histograms[peak].total_bytes)
            peak = i;
    return peak;
}

struct count census_count(const struct census *census, size_t histogram, size_t type)
{
    const struct histogram *it = &census->histograms[histogram];
    if (type < it->type_count && it->counts[type].instances != 0)
        return it->counts[type];
    if (it->smallest_bytes > LARGEST_LAST_ROW_BYTES)
        return (struct count){GCLOG_UNKNOWN, GCLOG_UNKNOWN};
    return (struct count){0, 0};
}

/* Drops the histogram that leaves the smallest gap, but never the first, last or fullest. */
static void thin(struct census *census)
{
    size_t peak = census_peak(census), victim = 0;
    double smallest_gap = INFINITY;
    for (size_t i = 1; i + 1 < census->count; i++) {
        double gap = census_position(census, i + 1) - census_position(census, i - 1);
        if (i != peak && gap < smallest_gap) {
            smallest_gap = gap;
            victim = i;
        }
    }
    struct histogram *at = &census->histograms[victim];
    free(at->counts);
    memmove(at, at + 1, (--census->count - victim) * sizeof *at);
}

static void open_histogram(struct census *census, const gclog_event *row)
{
    if (census->count == MAX_HISTOGRAMS)
        thin(census);
    census->histograms[census->count++] =
        (struct histogram){.moment = moment_of(row), .number = census->seen++};
    census->cumulative = row->class_count.kind == GCLOG_HISTOGRAM_CUMULATIVE;
    census->lacks_clock |= !gclog_known(row->clock_ns);
}

static bool look_up_type(size_t *type, struct census *census, const char *name)
{
    const struct interned_string *known = string_set_intern(&census->names, name, strlen(name));
    if (!known || !RESERVE(census->types, census->type_capacity, known->number + 1))
        return false;
    *type = known->number;
    if (*type == census->type_count)
        census->types[census->type_count++] = (struct type){.name = name};
    return true;
}

static bool find_type(size_t *type, struct census *census, const char *name)
{
    *type = census->type_count > 0 ? census->types[census->latest_type].successor : 0;
    bool foreseen = census->type_count > 0 && census->types[*type].name == name;
    if (!foreseen && !look_up_type(type, census, name))
        return false;
    census->types[census->latest_type].successor = *type;
    census->latest_type = *type;
    return true;
}

static int64_t add_saturating(int64_t sum, int64_t more)
{
    if (!gclog_known(sum) || !gclog_known(more))
        return GCLOG_UNKNOWN;
    return __builtin_add_overflow(sum, more, &sum) ? INT64_MAX : sum;
}

bool census_add(struct census *census, const gclog_event *event)
{
    const gclog_class_count *row = &event->class_count;
    if (row->rank == 1)
        open_histogram(census, event);
    /* A log can start in the middle of a histogram, below the rows that matter. */
    if (census->count == 0 || !row->name)
        return true;
    struct histogram *histogram = &census->histograms[census->count - 1];
    size_t type;
    if (!find_type(&type, census, row->name) ||
        !RESERVE(histogram->counts, histogram->capacity, census->type_count))
        return false;
    while (histogram->type_count <= type)
        histogram->counts[histogram->type_count++] = (struct count){0, 0};
    /* Each class loader's class of that name has a row of its own. */
    struct count *count = &histogram->counts[type];
    count->bytes = add_saturating(count->bytes, row->bytes);
    count->instances = add_saturating(count->instances, row->instances);
    histogram->total_bytes += (double)known_or(row->bytes, 0);
    if (!census->cumulative)
        histogram->smallest_bytes = row->bytes;
    return true;
}

void census_clear(struct census *census)
{
    for (size_t i = 0; i < census->count; i++)
        free(census->histograms[i].counts);
    free(census->types);
    string_set_free(&census->names);
    *census = (struct census){0};
}
