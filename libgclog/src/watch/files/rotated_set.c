#include "watch/files/rotated_set.h"

#include "watch/notes.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOM_FOR_SUFFIXES = 48,
    /* A JVM may write on to a file that has been deleted. If not, its room is wanted. */
    HOLD_DELETED_MS = 5 * 60 * 1000
};

/* Events point to the text, and analyzers keep that pointer. */
struct given_name {
    struct given_name *next;
    size_t size;
    char text[];
};

struct set_member {
    struct set_member *next;
    char *path;
    struct file_stamp stamp;
    int64_t order_ns; /* The time of the file, unless a copy has spoilt that. */
    bool is_listed;
    bool has_active_name;
    bool is_read;
    bool is_unreadable;
    struct given_name *name; /* Once its text has been started on. */
    struct file_opening opening;
};

#define EACH_MEMBER(member, set)                                                                   \
    for (struct set_member * (member) = (set)->members; (member); (member) = (member)->next)

static void free_member(struct set_member *member)
{
    free(member->path);
    free(member);
}

void rotated_set_free(struct rotated_set *set)
{
    file_cursor_close(&set->cursor);
    for (struct set_member *next; set->members; set->members = next) {
        next = set->members->next;
        free_member(set->members);
    }
    for (struct given_name *next; set->names; set->names = next) {
        next = set->names->next;
        free(set->names);
    }
}

static bool is_active(const struct set_member *member)
{
    return member->is_listed && member->has_active_name && !member->opening.is_packed;
}

/* Two launches may start alike, so a file that is being written is nobody's copy. */
static bool is_copy_of(const struct set_member *copy, const struct set_member *original)
{
    return copy != original && !is_active(copy) &&
           opens_with_text_of(&original->opening, &copy->opening);
}

void rotated_set_start_listing(struct rotated_set *set)
{
    EACH_MEMBER (member, set)
        member->is_listed = false;
}

static struct set_member *member_at(const struct rotated_set *set, struct file_stamp stamp)
{
    EACH_MEMBER (member, set)
        if (same_file(member->stamp, stamp))
            return member;
    return NULL;
}

static gclog_status examine(struct rotated_set *set, struct set_member *member, gclog_error *error)
{
    gclog_error why;
    gclog_status status = read_opening(&member->opening, set->reader, member->path, &why);
    if (status == GCLOG_ENOMEM)
        return FAIL_NO_MEMORY(error);
    /* An archive may be half written, and a name may have led elsewhere by now. */
    if (!same_file(stamp_at(member->path), member->stamp)) {
        member->stamp = (struct file_stamp){0};
        member->opening.length = 0;
        set->needs_listing = true;
    } else if (status == GCLOG_EIO && !member->is_unreadable) {
        WATCH_NOTE(set->options, "skipped %s", why.message);
    }
    member->is_unreadable = status != GCLOG_OK;
    return GCLOG_OK;
}

gclog_status rotated_set_note_file(bool *is_new, struct rotated_set *set, const char *path,
                                   struct file_stamp stamp, gclog_error *error)
{
    struct set_member *member = member_at(set, stamp);
    if (member && member->is_listed)
        return GCLOG_OK;
    bool has_changed = !member || !same_stamp(member->stamp, stamp);
    /* Its inode may be another file's now. If not, it will be known for a copy of itself. */
    if (member && has_changed && member->is_read) {
        member->stamp = (struct file_stamp){0};
        member = NULL;
    }
    if (!member) {
        if (!(member = calloc(1, sizeof *member)))
            return FAIL_NO_MEMORY(error);
        member->next = set->members;
        set->members = member;
        *is_new = true;
    }
    if (!member->path || strcmp(member->path, path) != 0) {
        free(member->path);
        if (!(member->path = strdup(path)))
            return FAIL_NO_MEMORY(error);
        member->has_active_name =
            strcmp(path, set->log_name) == 0 || fnmatch("*.current", path, 0) == 0;
    }
    member->is_listed = true;
    member->stamp = stamp;
    if (has_changed)
        member->order_ns = stamp.modified_ns;
    return member != set->current && (has_changed || member->is_unreadable)
               ? examine(set, member, error)
               : GCLOG_OK;
}

static void update_name(struct rotated_set *set, const struct set_member *member)
{
    struct given_name *name = member->name;
    if (!name || (member->is_listed && strcmp(name->text, member->path) == 0))
        return;
    snprintf(name->text, name->size, "%s%s", member->path, member->is_listed ? "" : " (deleted)");
    set->was_renamed = true;
}

/* A compressed file takes the place of its original. */
static void bequeath(struct rotated_set *set, struct set_member *gone)
{
    EACH_MEMBER (heir, set) {
        if (heir->is_listed && !heir->name && is_copy_of(heir, gone)) {
            heir->is_read = true;
            heir->name = gone->name;
            gone->name = NULL;
            update_name(set, heir);
        }
    }
}

/* A copy of a set gives its files new times, so that the active one may not be the newest. */
static void distrust_times_of_copies(struct rotated_set *set)
{
    int64_t newest_ns = GCLOG_UNKNOWN, active_ns = GCLOG_UNKNOWN;
    EACH_MEMBER (member, set) {
        if (member->opening.length == 0 || member->opening.is_packed)
            continue;
        newest_ns = max_i64(newest_ns, member->order_ns);
        if (is_active(member))
            active_ns = max_i64(active_ns, member->order_ns);
    }
    if (!gclog_known(active_ns) || active_ns == newest_ns)
        return;
    EACH_MEMBER (member, set)
        member->order_ns = active_ns;
}

void rotated_set_end_listing(struct rotated_set *set)
{
    for (struct set_member **link = &set->members, *member; (member = *link);) {
        bool is_gone = !member->is_listed && member != set->current;
        if (is_gone && member->is_read)
            bequeath(set, member);
        update_name(set, member);
        if (is_gone) {
            *link = member->next;
            free_member(member);
        } else {
            link = &member->next;
        }
    }
    if (!set->current)
        distrust_times_of_copies(set);
    set->is_quiet = false;
}

bool rotated_set_has_files(const struct rotated_set *set)
{
    EACH_MEMBER (member, set)
        if (member->is_listed)
            return true;
    return false;
}

static void check_deleted(struct rotated_set *set)
{
    if (!set->current || !set->cursor.is_open)
        return;
    if (set->current->is_listed)
        set->alive_ms = monotonic_ms();
    else if (monotonic_ms() - set->alive_ms > HOLD_DELETED_MS)
        file_cursor_close(&set->cursor);
    else
        set->is_quiet = false;
}

void rotated_set_check(struct rotated_set *set)
{
    check_deleted(set);
    /* OpenJ9 has no name for the active file, and overwrites each in its turn. */
    bool has_active = false;
    EACH_MEMBER (member, set)
        has_active |= is_active(member);
    EACH_MEMBER (member, set) {
        bool is_current = member == set->current;
        bool may_be_next = has_active ? is_active(member) : !member->opening.is_packed;
        if (!member->is_listed || member->opening.refusal || !(is_current || may_be_next))
            continue;
        struct file_stamp now = stamp_at(member->path);
        if (same_stamp(now, member->stamp))
            continue;
        set->is_quiet = false;
        if (is_current && same_file(now, member->stamp))
            member->stamp = now;
        else
            set->needs_listing = true;
    }
}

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
    update_name(set, member);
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

bool rotated_set_opens_as_log(const struct rotated_set *set)
{
    EACH_MEMBER (member, set)
        if (member->opening.stretch.collector_lines > 0)
            return true;
    return false;
}
