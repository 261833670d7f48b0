/* Which file of a set comes next, and reading it. */
#include "watch/files/set_member.h"
#include "watch/notes.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOM_FOR_SUFFIXES = 48
};

/* Files that were written within one tick of the file system's clock go by their text. */
static bool comes_before(const struct set_member *a, const struct set_member *b)
{
    const struct stretch *of_a = &a->opening.stretch, *of_b = &b->opening.stretch;
    int64_t differences[] = {
        a->order_ns - b->order_ns,
        is_active(a) - is_active(b),
        known_difference(known_sum(of_a->first_origin_ms, of_a->first_ns / NS_PER_MS),
                         known_sum(of_b->first_origin_ms, of_b->first_ns / NS_PER_MS)),
        known_difference(of_a->first_ns, of_b->first_ns),
        known_difference(of_a->first_gc_id, of_b->first_gc_id),
        of_b->jvm.starts_at_launch - of_a->jvm.starts_at_launch,
        a->opening.is_packed - b->opening.is_packed,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (known_or(differences[i], 0) != 0)
            return differences[i] < 0;
    return strverscmp(a->path, b->path) < 0;
}

static bool is_unread(const struct rotated_set *set, const struct set_member *member)
{
    const struct file_opening *opening = &member->opening;
    /* A first line tells whether the JVM is a new one. */
    bool has_text = is_active(member) && opening->length < OPENING_BYTES
                        ? memchr(opening->text, '\n', opening->length) != NULL
                        : opening->length > 0;
    return member->is_listed && !member->is_read && member != set->current && has_text;
}

static bool repeats_another(const struct rotated_set *set, const struct set_member *member)
{
    EACH_MEMBER (other, set)
        if ((other->is_read || other == set->current) && is_copy_of(member, other))
            return true;
    return false;
}

static int64_t text_read(const struct rotated_set *set)
{
    return set->cursor.offset - set->current->opening.text_offset;
}

/* Where the text of a file that has been truncated or replaced goes on, if anywhere. */
static struct set_member *find_sequel(const struct rotated_set *set)
{
    struct set_member *best = NULL;
    if (!set->current || set->current->is_listed)
        return NULL;
    EACH_MEMBER (member, set) {
        bool is_shorter = member->stamp.bytes - member->opening.text_offset < text_read(set);
        if (is_unread(set, member) && !(is_active(member) && is_shorter) &&
            opens_with_text_of(&member->opening, &set->current->opening) &&
            (!best || best->opening.is_packed))
            best = member;
    }
    return best;
}

static struct set_member *find_successor(const struct rotated_set *set)
{
    /* While a file has the active name, only another such shows that it has been left. */
    bool is_left = !set->current || !is_active(set->current), has_active = false;
    struct set_member *best = NULL;
    EACH_MEMBER (member, set) {
        /* The date may have been set back. */
        bool is_later =
            !set->current || member->order_ns >= set->reached_ns || (is_left && is_active(member));
        if (!is_later || !is_unread(set, member) || repeats_another(set, member))
            continue;
        has_active |= is_active(member);
        if (!best || comes_before(member, best))
            best = member;
    }
    return is_left || has_active ? best : NULL;
}

static gclog_status give_name(struct rotated_set *set, struct set_member *member,
                              gclog_error *error)
{
    size_t size = strlen(member->path) + ROOM_FOR_SUFFIXES;
    struct given_name *name = calloc(1, sizeof *name + size);
    if (!name)
        return FAIL_NO_MEMORY(error);
    name->next = set->names;
    name->size = size;
    set->names = member->name = name;
    return GCLOG_OK;
}

/* Leaves the set as it is, but in need of a listing, if the name leads to another file by now. */
static gclog_status turn_to(struct rotated_set *set, struct set_member *member, bool is_sequel,
                            gclog_error *error)
{
    struct file_cursor cursor;
    gclog_error why;
    gclog_status status =
        file_cursor_open(&cursor, member->path, member->opening.is_packed,
                         member->opening.text_offset + (is_sequel ? text_read(set) : 0), &why);
    if (!same_file(stamp_at(member->path), member->stamp)) {
        file_cursor_close(&cursor);
        set->needs_listing = true;
        return GCLOG_OK;
    }
    if (status != GCLOG_OK)
        return FAIL(error, status, "%s", why.message);
    file_cursor_close(&set->cursor);
    set->cursor = cursor;
    struct set_member *left = set->current;
    if (left)
        left->is_read = true;
    set->current = member;
    set->reached_ns = member->order_ns;
    if (is_sequel && left) {
        member->name = left->name;
        left->name = NULL;
    } else {
        TRY(give_name(set, member, error));
    }
    update_given_name(set, member);
    return GCLOG_OK;
}

static void extend_opening(struct rotated_set *set, const struct cursor_bytes *got)
{
    struct file_opening *opening = &set->current->opening;
    int64_t from = text_read(set) - (int64_t)got->length;
    int64_t to = min_i64(text_read(set), OPENING_BYTES);
    if (from > (int64_t)opening->length || to <= (int64_t)opening->length)
        return;
    memcpy(opening->text + from, got->bytes, (size_t)(to - from));
    opening->length = (size_t)to;
}

static gclog_status read_current(struct set_bytes *out, struct rotated_set *set, char *buffer,
                                 size_t size, gclog_error *error)
{
    struct set_member *current = set->current;
    struct cursor_bytes got;
    gclog_error why;
    gclog_status status = file_cursor_read(&got, &set->cursor, buffer, size, &why);
    if (status == GCLOG_ENOMEM)
        return FAIL_NO_MEMORY(error);
    if (status != GCLOG_OK)
        WATCH_NOTE(set->options, "the rest of %s is missing: %s", current->path, why.message);
    if (status != GCLOG_OK || got.was_truncated)
        file_cursor_close(&set->cursor);
    /* The next listing takes the file for a new one, which may go on where this one stopped. */
    if (got.was_truncated || (status == GCLOG_EIO && !current->opening.is_packed)) {
        current->stamp = (struct file_stamp){0};
        current->is_listed = false;
        set->needs_listing = got.was_truncated;
    }
    if (got.length == 0)
        return GCLOG_OK;
    extend_opening(set, &got);
    set->alive_ms = monotonic_ms();
    /* What is written to a file after it was set aside says nothing of those that follow it. */
    if (is_active(current))
        set->reached_ns = known_or(got.modified_ns, set->reached_ns);
    out->bytes = got.bytes;
    out->length = got.length;
    out->written_ns = known_or(got.modified_ns, current->stamp.modified_ns);
    return GCLOG_OK;
}

gclog_status rotated_set_read(struct set_bytes *got, struct rotated_set *set, char *buffer,
                              size_t size, gclog_error *error)
{
    *got = (struct set_bytes){0};
    while (!set->is_quiet) {
        if (set->current)
            TRY(read_current(got, set, buffer, size, error));
        if (got->length > 0 || set->needs_listing)
            break;
        struct set_member *sequel = find_sequel(set), *next = sequel ? sequel : find_successor(set);
        set->is_quiet = !next;
        if (next)
            TRY(turn_to(set, next, sequel, error));
        if (next && !sequel && set->current == next) {
            got->opening = &next->opening.stretch;
            got->file_name = next->name->text;
        }
    }
    return GCLOG_OK;
}
