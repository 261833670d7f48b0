/* The CSV half of table.h. */
#include "escape.h"
#include "render/run_shelf.h"
#include "render/table.h"

void put_csv_value(FILE *out, json_t *value)
{
    if (json_is_string(value))
        put_csv_text(out, json_string_value(value));
    else if (json_is_integer(value))
        fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        fprintf(out, "%.12g", json_real_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", out);
}

static void put_header(FILE *out, const char *leading, const struct column *columns)
{
    fputs(leading, out);
    for (const struct column *column = columns; column->heading; column++)
        fprintf(out, "%s%c", column->heading, column[1].heading ? ',' : '\n');
}

static void put_cells(FILE *out, json_t *row, const struct column *columns)
{
    for (const struct column *column = columns; column->heading; column++) {
        put_csv_value(out, value_at(row, column->path));
        fputc(column[1].heading ? ',' : '\n', out);
    }
}

void put_csv(FILE *out, json_t *rows, const struct column *columns)
{
    put_header(out, "", columns);
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row)
        put_cells(out, row, columns);
}

void put_csv_of_runs(FILE *out, json_t *document, const char *path, const struct column *columns)
{
    put_header(out, "run,", columns);
    size_t i, j;
    json_t *run, *row;
    EACH_FULL_RUN (value_at(document, "runs"), i, run) {
        json_array_foreach (value_at(run, path), j, row) {
            put_csv_value(out, value_at(run, "id"));
            fputc(',', out);
            put_cells(out, row, columns);
        }
    }
}

static void put_step(FILE *out, json_t *run, size_t step, const struct column *columns)
{
    double step_s = number_at(run, "series_step_s");
    double from_s = number_at(run, "start_s") + (double)step * step_s;
    fprintf(out, "%.0f,%.3f,%.3f", number_at(run, "id"), from_s, from_s + step_s);
    for (const struct column *column = columns; column->heading; column++) {
        fputc(',', out);
        put_csv_value(out, json_array_get(value_at(run, column->path), step));
    }
    fputc('\n', out);
}

void put_csv_of_series(FILE *out, json_t *document, const struct column *columns)
{
    put_header(out, "run,from_s,to_s,", columns);
    size_t i;
    json_t *run;
    EACH_FULL_RUN (value_at(document, "runs"), i, run)
        for (size_t step = 0; step < json_array_size(value_at(run, columns[0].path)); step++)
            put_step(out, run, step, columns);
}
