/* One file of a rotated set. */
#ifndef WATCH_FILES_SET_MEMBER_H
#define WATCH_FILES_SET_MEMBER_H

#include "watch/files/rotated_set.h"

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

static inline bool is_active(const struct set_member *member)
{
    return member->is_listed && member->has_active_name && !member->opening.is_packed;
}

/* Two launches may start alike, so a file that is being written is nobody's copy. */
static inline bool is_copy_of(const struct set_member *copy, const struct set_member *original)
{
    return copy != original && !is_active(copy) &&
           opens_with_text_of(&original->opening, &copy->opening);
}

/* Makes the name that events have tell where the file is now. */
void update_given_name(struct rotated_set *set, const struct set_member *member);

#endif
