#include "parse/streams/line_spool.h"

#include "base/common.h"

#include <stdlib.h>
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
    TRY(spool_append(&record, spool, record_size(line),
                     line->within_record ? GCLOG_UNKNOWN : line->number, error));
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

struct turned_chunk {
    struct line *read, *turned;
    size_t read_capacity, turned_capacity, count;
};

static bool read_chunk(struct turned_chunk *chunk, const char *at, const char *end)
{
    for (chunk->count = 0; at < end; chunk->count++) {
        if (!RESERVE(chunk->read, chunk->read_capacity, chunk->count + 1))
            return false;
        at = read_record(&chunk->read[chunk->count], at);
    }
    return RESERVE(chunk->turned, chunk->turned_capacity, chunk->count);
}

/* The lines of one record of an export stay in their order. Each number becomes `sum` less one. */
static void turn_chunk(struct turned_chunk *chunk, int64_t sum)
{
    struct line *turned = chunk->turned;
    for (size_t end = chunk->count, start; end > 0; end = start) {
        for (start = end - 1; start > 0 && chunk->read[start].within_record;)
            start--;
        memcpy(turned, chunk->read + start, (end - start) * sizeof *turned);
        turned += end - start;
    }
    for (size_t i = 0; i < chunk->count; i++)
        chunk->turned[i].number = sum - chunk->read[chunk->count - 1 - i].number;
}

gclog_status line_spool_play_backwards(struct spool *spool, lines_fn take, void *context,
                                       gclog_error *error)
{
    struct turned_chunk chunk = {0};
    gclog_status status = GCLOG_OK;
    int64_t sum = GCLOG_UNKNOWN;
    for (size_t i = spool->count; i-- > 0 && status == GCLOG_OK;) {
        char *records;
        status = spool_load(&records, spool, i, error);
        if (status == GCLOG_OK && !read_chunk(&chunk, records, records + spool->chunks[i].length))
            status = FAIL_NO_MEMORY(error);
        if (status != GCLOG_OK || chunk.count == 0)
            break;
        sum = known_or(sum, max_i64(spool->chunks[0].key, 1) + chunk.read[chunk.count - 1].number);
        turn_chunk(&chunk, sum);
        take(context, chunk.turned, chunk.count);
    }
    free(chunk.read);
    free(chunk.turned);
    return status;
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
