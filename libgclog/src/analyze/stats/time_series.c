#include "analyze/stats/time_series.h"

#include <stdlib.h>

enum {
    CELLS_PER_STEP = 32,
    MANY_CELLS = 16384, /* Past this, a series of very many steps has fewer cells for each. */
    FEWEST_CELLS_PER_STEP = 4,
    FIRST_WIDTH_BITS = 16,
    WIDEST_BITS = 63
};

bool time_series_init(struct time_series *series, enum series_kind kind, int64_t from_ns,
                      size_t step_count)
{
    *series = (struct time_series){kind, from_ns};
    if (!gclog_known(from_ns))
        return true;
    int64_t steps = (int64_t)step_count;
    size_t capacity =
        (size_t)max_i64(min_i64(CELLS_PER_STEP * steps, MANY_CELLS), FEWEST_CELLS_PER_STEP * steps);
    series->cells = reallocarray(NULL, capacity + step_count, sizeof *series->cells);
    if (!series->cells)
        return false;
    series->capacity = capacity;
    series->step_count = step_count;
    series->steps = series->cells + capacity;
    return true;
}

void time_series_free(struct time_series *series)
{
    free(series->cells);
}

static void merge_cell(enum series_kind kind, struct series_cell *into, struct series_cell cell)
{
    if (kind == SERIES_OF_RATES) {
        into->amount += cell.amount;
        into->weight += cell.weight;
        into->to_ns = max_i64(into->to_ns, cell.to_ns);
    } else if (cell.weight > 0 &&
               (into->weight == 0 || (kind == SERIES_OF_MOST ? cell.amount > into->amount
                                                             : cell.amount < into->amount))) {
        *into = cell;
    }
}

static int64_t cell_number(const struct time_series *series, int64_t clock_ns)
{
    return (clock_ns - series->from_ns) >> series->width_bits;
}

static inline void add_cell(struct time_series *series, struct series_cell cell)
{
    if (series->width_bits > 0 && series->used > 0) {
        struct series_cell *last = &series->cells[series->used - 1];
        if (series->width_bits == WIDEST_BITS ||
            cell_number(series, last->from_ns) == cell_number(series, cell.to_ns)) {
            merge_cell(series->kind, last, cell);
            return;
        }
    }
    series->cells[series->used++] = cell;
}

static void widen_cells(struct time_series *series)
{
    while (series->used == series->capacity) {
        series->width_bits = series->width_bits ? series->width_bits + 1 : FIRST_WIDTH_BITS;
        series->used = 0;
        for (size_t i = 0; i < series->capacity; i++)
            add_cell(series, series->cells[i]);
    }
}

static inline void keep(struct time_series *series, struct series_cell cell)
{
    add_cell(series, cell);
    if (series->used == series->capacity)
        widen_cells(series);
}

void time_series_offer(struct time_series *series, int64_t clock_ns, int64_t value)
{
    if (series->capacity > 0 && gclog_known(clock_ns))
        keep(series, (struct series_cell){(double)value, 1, clock_ns, clock_ns});
}

void time_series_spread(struct time_series *series, int64_t from_ns, int64_t to_ns, int64_t amount)
{
    if (series->capacity == 0 || !gclog_known(from_ns) || !gclog_known(to_ns))
        return;
    to_ns = max_i64(from_ns, to_ns);
    double seconds = (double)(to_ns - from_ns) * (1.0 / NS_PER_S);
    keep(series, (struct series_cell){(double)amount, seconds, from_ns, to_ns});
}

static size_t step_at(const struct time_series *series, double position)
{
    if (position >= (double)series->step_count)
        return series->step_count - 1;
    return position > 0 ? (size_t)position : 0;
}

/* Shares `cell` among the steps from one position to another, counted in steps. */
static void share_out(struct time_series *series, struct series_cell cell, double from, double to)
{
    size_t first = step_at(series, from), last = step_at(series, to);
    for (size_t i = first; i <= last; i++) {
        double share = 1;
        if (first != last)
            share = ((i == last ? to : (double)(i + 1)) - (i == first ? from : (double)i)) /
                    (to - from);
        struct series_cell part = {share * cell.amount, share * cell.weight, cell.from_ns,
                                   cell.to_ns};
        merge_cell(series->kind, &series->steps[i], part);
    }
}

struct series_steps time_series_steps(struct time_series *series, int64_t to_ns)
{
    if (series->capacity == 0 || to_ns <= series->from_ns)
        return (struct series_steps){0};
    double steps_per_ns = 1 / ((double)(to_ns - series->from_ns) / (double)series->step_count);
    for (size_t i = 0; i < series->step_count; i++)
        series->steps[i] = (struct series_cell){0};
    for (const struct series_cell *cell = series->cells; cell < series->cells + series->used;
         cell++)
        share_out(series, *cell, (double)(cell->from_ns - series->from_ns) * steps_per_ns,
                  (double)(cell->to_ns - series->from_ns) * steps_per_ns);
    return (struct series_steps){series->steps, series->step_count};
}
