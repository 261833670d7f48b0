/* A JVM as the flags that would start it, so that what is assumed can be shown as it is used. */
#ifndef WHATIF_FIT_FLAG_LIST_H
#define WHATIF_FIT_FLAG_LIST_H

#include "jvm/flags/flag_table.h"

#include <gclog/whatif.h>

enum {
    FLAG_SIZE = 96,
    MAX_FLAGS = 64 /* More than the collectors have. */
};

struct flag_text {
    char text[FLAG_SIZE];
};

/* Starts as all zeros. */
struct flag_list {
    size_t count;
    struct flag_text flags[MAX_FLAGS];
};

static inline bool is_refused(const struct jvm_flag *flag, int64_t jdk)
{
    return flag->form != FLAG_OTHER && flag_facts_of(flag, jdk).status == FLAG_REFUSED;
}

/* Adds a flag, in place of any that sets the same thing. */
void flags_set(struct flag_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool flags_have(const struct flag_list *list, const char *like);
/* Removes the flag that sets the same thing as `like`. */
void flags_drop(struct flag_list *list, const char *like);
/* Sets those of `flags` that have an effect. GCLOG_EARGUMENT if that JDK would refuse one. */
gclog_status flags_take(struct flag_list *list, gclog_flags flags, int64_t jdk, gclog_error *error);
/* Sets a flag of an older JDK if this one still takes it, and it has an effect. */
void flags_try(struct flag_list *list, const struct jvm_flag *logged, int64_t jdk);
/* The JDK's defaults and the flags, with the choices of ergonomics still open. */
gclog_status flags_apply(gclog_heap_config *config, const struct flag_list *list, int64_t jdk,
                         gclog_error *error);

#endif
