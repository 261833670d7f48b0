/* Keeps the members of a rotated set in step with the files in its folder. */
#include "watch/files/set_member.h"
#include "watch/notes.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A JVM may write on to a file that has been deleted. If not, its room is wanted. */
    HOLD_DELETED_MS = 5 * 60 * 1000
};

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

void update_given_name(struct rotated_set *set, const struct set_member *member)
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
            update_given_name(set, heir);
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
        update_given_name(set, member);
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

bool rotated_set_opens_as_log(const struct rotated_set *set)
{
    EACH_MEMBER (member, set)
        if (member->opening.stretch.collector_lines > 0)
            return true;
    return false;
}
