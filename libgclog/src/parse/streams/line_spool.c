#include "parse/streams/line_spool.h"

#include "base/common.h"

#include <string.h>

enum {
    PLAYED_AT_ONCE = 256
};

/* A record is the line, its text and the byte after that. */
static size_t record_size(const struct line *line)
{
    return sizeof *line + line->length + 1;
}

gclog_status line_spool_add(struct spool *spool, const struct line *line, gclog_error *error)
{
    void *record;
    TRY(spool_append(&record, spool, record_size(line), line->number, error));
    memcpy(mempcpy(record, line, sizeof *line), line->text, line->length + 1);
    return GCLOG_OK;
}

static const char *read_record(struct line *line, const char *at)
{
    memcpy(line, at, sizeof *line);
    line->text = at + sizeof *line;
    return at + spooled_size(record_size(line));
}

gclog_status line_spool_play(struct spool *spool, lines_fn take, void *context, gclog_error *error)
{
    struct line lines[PLAYED_AT_ONCE];
    for (size_t i = 0; i < spool->count; i++) {
        char *records;
        TRY(spool_load(&records, spool, i, error));
        for (const char *at = records, *end = at + spool->chunks[i].length; at < end;) {
            size_t count = 0;
            while (at < end && count < PLAYED_AT_ONCE)
                at = read_record(&lines[count++], at);
            take(context, lines, count);
        }
    }
    return GCLOG_OK;
}

void line_spool_trim(struct spool *spool, int64_t number, size_t kept_bytes)
{
    size_t first = 0;
    while (first + 1 < spool->count && spool->chunks[first + 1].key < number)
        first++;
    for (size_t kept = 0; first > 0 && kept < kept_bytes;)
        kept += spool->chunks[--first].length;
    spool_drop(spool, first);
}
