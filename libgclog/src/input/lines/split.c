#include "input/lines/split.h"

#include "input/lines/characters.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BYTE_ORDER_MARK_LENGTH 3

void split_start(struct splitter *splitter, int64_t offset, int64_t number)
{
    memset(splitter, 0, offsetof(struct splitter, gathered));
    splitter->offset = offset;
    splitter->number = number;
}

void split_feed(struct splitter *splitter, const char *bytes, size_t length)
{
    splitter->ended = length == 0;
    if (splitter->ended)
        bytes = "";
    const char *last_line_end = memrchr(bytes, '\n', length);
    splitter->at = bytes;
    splitter->end = bytes + length;
    splitter->whole_end = last_line_end ? last_line_end + 1 : bytes;
}

/* A mark may open any line, since files get joined with cat. A terminal adds a second '\r'. */
static inline void trim(struct line *line)
{
    if (line->text[0] == BYTE_ORDER_MARK[0] && line->length >= BYTE_ORDER_MARK_LENGTH &&
        memcmp(line->text, BYTE_ORDER_MARK, BYTE_ORDER_MARK_LENGTH) == 0) {
        line->text += BYTE_ORDER_MARK_LENGTH;
        line->length -= BYTE_ORDER_MARK_LENGTH;
    }
    while (line->length > 0 && line->text[line->length - 1] == '\r')
        line->length--;
}

/* The usual case. Stops at a NUL, at a line past the limit, and at the block's last line end. */
static size_t split_in_place(struct splitter *splitter, struct line *out, size_t most)
{
    const char *at = splitter->at, *whole_end = splitter->whole_end;
    int64_t offset = splitter->offset, number = splitter->number;
    size_t count = 0;
    for (; count < most && at < whole_end; count++) {
        /* One pass finds either; the line end before `whole_end` bounds it. */
        const char *stop = strchrnul(at, '\n');
        size_t length = (size_t)(stop - at);
        if (*stop != '\n' || length > MAX_LINE_BYTES)
            break;
        out[count] =
            (struct line){.text = at, .length = length, .offset = offset, .number = number};
        trim(&out[count]);
        at = stop + 1;
        offset += (int64_t)length + 1;
        number++;
    }
    splitter->at = at;
    splitter->offset = offset;
    splitter->number = number;
    return count;
}

static void advance(struct splitter *splitter, size_t length)
{
    splitter->at += length;
    splitter->offset += (int64_t)length;
}

static void skip_nuls(struct splitter *splitter)
{
    static const char zeros[256];
    const char *at = splitter->at;
    while ((size_t)(splitter->end - at) >= sizeof zeros && memcmp(at, zeros, sizeof zeros) == 0)
        at += sizeof zeros;
    while (at < splitter->end && !*at)
        at++;
    splitter->after_nuls |= at > splitter->at;
    advance(splitter, (size_t)(at - splitter->at));
}

static void settle_line_ends(struct splitter *splitter, enum line_ends seen)
{
    if (splitter->ends == ENDS_UNKNOWN)
        splitter->ends = seen;
}

static void skip_rest_of_line_end(struct splitter *splitter)
{
    while (splitter->at < splitter->end && *splitter->at == '\r')
        advance(splitter, 1);
    if (splitter->at == splitter->end)
        return;
    bool has_lf = *splitter->at == '\n';
    settle_line_ends(splitter, has_lf ? ENDS_IN_LF : ENDS_IN_CR_TOO);
    advance(splitter, has_lf);
    splitter->after_cr = false;
}

/* Looks no further than `most` bytes. */
static size_t length_to_stop(const struct splitter *splitter, size_t most)
{
    const char *at = splitter->at;
    const char *end = (size_t)(splitter->end - at) < most ? splitter->end : at + most;
    if (splitter->ends == ENDS_IN_LF)
        return strnlen(at, (size_t)(find_or_end(at, end, '\n') - at));
    while (at < end && *at && *at != '\n' && *at != '\r')
        at++;
    return (size_t)(at - splitter->at);
}

/* Takes bytes up to a line end, a NUL, the limit or the end of the block. */
static void gather(struct splitter *splitter)
{
    if (splitter->after_cr)
        skip_rest_of_line_end(splitter);
    if (splitter->gathered_length == 0) {
        skip_nuls(splitter);
        splitter->gathered_offset = splitter->offset;
    }
    size_t room = MAX_LINE_BYTES - splitter->gathered_length;
    size_t length = length_to_stop(splitter, room + 1);
    size_t kept = length < room ? length : room;
    memcpy(splitter->gathered + splitter->gathered_length, splitter->at, kept);
    splitter->gathered_length += kept;
    splitter->gathered_too_much = kept < length;
    advance(splitter, kept);
}

static void emit_gathered(struct splitter *splitter, struct line *out, bool whole)
{
    *out = (struct line){
        .text = splitter->gathered,
        .length = splitter->gathered_length,
        .offset = splitter->gathered_offset,
        .number = splitter->number,
        .after_nuls = splitter->after_nuls,
        .too_long = splitter->gathered_too_much,
        .is_rest = splitter->in_long_line,
    };
    splitter->gathered[splitter->gathered_length] = '\0';
    trim(out);
    splitter->gathered[out->text + out->length - splitter->gathered] = whole ? '\n' : '\0';
    splitter->gathered_length = 0;
    splitter->in_long_line = splitter->gathered_too_much;
    splitter->gathered_too_much = false;
    splitter->after_nuls = false;
}

size_t split_next(struct splitter *splitter, struct line *out, size_t most)
{
    if (most == 0)
        return 0;
    if (splitter->ends == ENDS_IN_LF && splitter->gathered_length == 0 && !splitter->after_nuls &&
        !splitter->in_long_line) {
        size_t count = split_in_place(splitter, out, most);
        if (count > 0)
            return count;
    }
    if (splitter->at != splitter->end)
        gather(splitter);
    bool stopped_in_block = splitter->at != splitter->end;
    if (!stopped_in_block && !(splitter->ended && splitter->gathered_length > 0))
        return 0;
    bool whole = stopped_in_block && *splitter->at != '\0' && !splitter->gathered_too_much;
    emit_gathered(splitter, out, whole);
    if (whole) {
        splitter->after_cr = *splitter->at == '\r';
        if (!splitter->after_cr)
            settle_line_ends(splitter, ENDS_IN_LF);
        advance(splitter, 1);
        splitter->number++;
    }
    return 1;
}
