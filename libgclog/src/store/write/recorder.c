#include "store/write/recorder.h"

#include <inttypes.h>
#include <string.h>

enum {
    BYTES_PER_NUMBER = sizeof "9223372036854775807,"
};

gclog_status recorder_open(struct recorder *recorder, gclog_db *db, gclog_error *error)
{
    *recorder = (struct recorder){0};
    TRY(titles_load(&recorder->titles, db, error));
    return writer_new(&recorder->writer, db, error);
}

void recorder_close(struct recorder *recorder)
{
    writer_free(recorder->writer);
    titles_free(recorder->titles);
    *recorder = (struct recorder){0};
}

gclog_status recorder_drain(struct recorder *recorder, gclog_error *error)
{
    memset(recorder->latest_ids, 0, sizeof recorder->latest_ids);
    return writer_drain(recorder->writer, error);
}

static char *put_number(char *at, int64_t number)
{
    static const char null[] = {'n', 'u', 'l', 'l'};
    if (number < 0)
        return mempcpy(at, null, sizeof null);
    char *end = at + 1;
    for (int64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

/* A row for each phase and age would cost more than all the rest; views unfold the JSON arrays. */
static int64_t add_array(struct batch *batch, const int64_t *numbers, size_t count)
{
    if (count == 0)
        return GCLOG_UNKNOWN;
    size_t offset = batch->text_length;
    char *at = batch->text + offset;
    for (size_t i = 0; i < count; i++) {
        *at++ = i == 0 ? '[' : ',';
        at = put_number(at, numbers[i]);
    }
    *at++ = ']';
    batch->text_length = (size_t)(at - batch->text);
    return batch_end_text(batch, offset);
}

static void add_pause_arrays(struct batch *batch, int64_t *cells, const gclog_pause *pause)
{
    int64_t phase_us[GCLOG_MAX_PHASES];
    for (size_t i = 0; i < pause->phase_count; i++)
        phase_us[i] = stored_phase_us(pause->phases[i].duration_ns);
    cells[PHASES_TEXT] = add_array(batch, phase_us, pause->phase_count);
    cells[AGES_TEXT] = add_array(batch, pause->age_bytes, pause->age_count);
}

static gclog_status choose_id(int64_t *id, struct recorder *recorder, int64_t part_id, int64_t line,
                              const gclog_event *event, gclog_error *error)
{
    *id = next_row_id(&recorder->latest_ids[event->type], part_id, line);
    if (*id >> LINE_SHIFT == row_id(part_id, line) >> LINE_SHIFT)
        return GCLOG_OK;
    return FAIL(error, GCLOG_ELIMIT,
                "%s:%" PRId64
                ": more than %d records on one line; has the file lost its line ends?",
                event->file, line, EVENTS_PER_LINE);
}

gclog_status record_event(struct recorder *recorder, int64_t part_id, int64_t line,
                          const gclog_event *event, gclog_error *error)
{
    const struct row_table *table = &row_tables[event->type];
    const char *fields = (const char *)event;
    const char *text = free_text_of(event);
    size_t text_bytes = text ? strlen(text) : 0;
    if (event->type == GCLOG_EVENT_PAUSE)
        text_bytes = (event->pause.phase_count + event->pause.age_count + 1) * BYTES_PER_NUMBER;

    struct batch *batch;
    TRY(writer_room(&batch, recorder->writer, event->type, text_bytes, error));
    int64_t *cells = batch->cells + batch->cell_count;
    TRY(choose_id(&cells[ID_COLUMN], recorder, part_id, line, event, error));
    TRY(titles_intern(&cells[TITLE_COLUMN], recorder->titles, event, error));
    cells += FIRST_FIELD_COLUMN;
    for (size_t i = FIRST_FIELD_COLUMN, count = integer_columns(table); i < count; i++)
        *cells++ = *(const int64_t *)(fields + table->columns[i].offset);
    if (event->type == GCLOG_EVENT_PAUSE)
        add_pause_arrays(batch, cells, &event->pause);
    else if (text_offset(table))
        *cells = text ? batch_add_text(batch, text, text_bytes) : GCLOG_UNKNOWN;
    batch->cell_count += table->width;
    return GCLOG_OK;
}

gclog_status record_blob(struct recorder *recorder, size_t table, int64_t id, const void *bytes,
                         size_t length, gclog_error *error)
{
    struct batch *batch;
    TRY(writer_room(&batch, recorder->writer, table, length, error));
    batch->cells[batch->cell_count++] = id;
    batch->cells[batch->cell_count++] = batch_add_text(batch, bytes, length);
    return GCLOG_OK;
}
