#include "render/table.h"

#include "escape.h"
#include "render/chart.h"
#include "render/run_shelf.h"

#include <string.h>

enum {
    GUTTER = 2,
    BAR_WIDTH = 30
};

struct layout {
    size_t width; /* 0 if the column is left out. */
    double most;  /* For bars. */
};

static bool is_right_aligned(enum unit unit)
{
    return unit >= UNIT_COUNT && unit <= UNIT_PERCENT;
}

static void widen_layout(struct layout *layout, json_t *row, const struct column *column)
{
    struct shown cell = show(row, column->path, column->unit);
    size_t width = column->unit == UNIT_BAR ? BAR_WIDTH : safe_width(cell.text);
    if (width < strlen(column->heading) && width > 0)
        width = strlen(column->heading);
    if (strcmp(cell.text, "-") != 0 && width > layout->width)
        layout->width = width;
    layout->most = fmax(layout->most, number_at(row, column->path));
}

static void leave_out_spare_columns(struct layout *layouts, const struct column *columns,
                                    size_t room)
{
    for (;;) {
        size_t width = 0, sparest = 0;
        int spare = 0;
        for (size_t i = 0; columns[i].heading; i++) {
            width += layouts[i].width > 0 ? layouts[i].width + GUTTER : 0;
            if (layouts[i].width > 0 && columns[i].spare > spare)
                spare = columns[sparest = i].spare;
        }
        if (width <= room + GUTTER || spare == 0)
            return;
        layouts[sparest].width = 0;
    }
}

/* `row` is NULL for the headings. Spaces go only before a cell, so that none ends a line. */
static void put_row(const struct screen *screen, json_t *row, const struct column *columns,
                    const struct layout *layouts)
{
    size_t at = 0, start = 0;
    for (size_t i = 0; columns[i].heading; i++) {
        const struct column *column = &columns[i];
        if (layouts[i].width == 0)
            continue;
        struct shown cell = show(row, column->path, column->unit);
        if (column->unit == UNIT_BAR)
            cell = show_bar(number_at(row, column->path) / layouts[i].most, BAR_WIDTH);
        const char *text = row ? cell.text : column->heading;
        enum ink ink = column->unit == UNIT_STATUS ? ink_of(text) : INK_PLAIN;
        size_t from = start;
        if (is_right_aligned(column->unit))
            from += layouts[i].width - safe_width(text);
        if (*text) {
            put_spaces(screen, at, from);
            at = from + put_ink(screen, row ? ink : INK_DIM, text);
        }
        start += layouts[i].width + GUTTER;
    }
    fputc('\n', screen->out);
}

void put_table_of(const struct screen *screen, json_t *items, const struct column *columns,
                  row_fn row_of, void *context)
{
    if (json_array_size(items) == 0)
        return;
    struct layout layouts[MAX_COLUMNS] = {0};
    size_t i;
    json_t *item;
    EACH_FULL_RUN (items, i, item) {
        json_t *row = row_of(context, item);
        for (size_t column = 0; columns[column].heading; column++)
            widen_layout(&layouts[column], row, &columns[column]);
        json_decref(row);
    }
    if (screen->clipped_at)
        leave_out_spare_columns(layouts, columns, screen->clipped_at);
    put_row(screen, NULL, columns, layouts);
    EACH_FULL_RUN (items, i, item) {
        json_t *row = row_of(context, item);
        if (row)
            put_row(screen, row, columns, layouts);
        json_decref(row);
    }
}

static json_t *same_row(void *context, json_t *item)
{
    (void)context;
    return json_incref(item);
}

void put_table(const struct screen *screen, json_t *rows, const struct column *columns)
{
    put_table_of(screen, rows, columns, same_row, NULL);
}

void put_section(const struct screen *screen, const char *title, json_t *rows,
                 const struct column *columns)
{
    if (json_array_size(rows) > 0)
        put_heading(screen, title);
    put_table(screen, rows, columns);
}
