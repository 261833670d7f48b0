/* What each JDK does with each flag. tools/flags/tabulate writes the table from real JVMs. */
#ifndef JVM_FLAGS_FLAG_TABLE_H
#define JVM_FLAGS_FLAG_TABLE_H

#include "jvm/flags/command_line.h"

enum {
    FIRST_TABLED_JDK = 8,
    LAST_TABLED_JDK = 25
};

enum flag_status {
    FLAG_OK,
    FLAG_DEPRECATED, /* It works, with a warning. */
    FLAG_IGNORED,    /* The JVM warns and goes on, however the flag is written. */
    FLAG_REFUSED,    /* The JVM does not start. */
    FLAG_UNKNOWN     /* The table cannot tell for that JDK. */
};

/* What must be unlocked before it. */
enum flag_lock {
    LOCK_NONE,
    LOCK_DIAGNOSTIC,
    LOCK_EXPERIMENTAL
};

enum flag_type {
    TYPE_ANY,
    TYPE_SWITCH,
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_FRACTION,
    TYPE_TEXT
};

struct flag_facts {
    enum flag_status status;
    enum flag_lock lock;
    enum flag_type type;
    double least, most; /* Infinite where the JVM states no bound. */
};

/* Of an -XX flag, by its name alone: "UseZGC". */
struct flag_facts flag_facts_named(const char *name, int64_t jdk);
/* Of any flag or option of the java command. */
struct flag_facts flag_facts_of(const struct jvm_flag *flag, int64_t jdk);

/* Whether some JDK has it as an option of the java command other than -XX. */
bool is_launcher_option(const char *word);
/* Whether that JDK knows this tag of -Xlog: FLAG_OK, FLAG_REFUSED or FLAG_UNKNOWN. */
enum flag_status log_tag_status(const char *tag, int64_t jdk);
/* The -XX flag of that JDK which `typed` is most likely a slip for. False if there is none. */
bool find_similar_flag(char similar[FLAG_NAME_SIZE], const char *typed, int64_t jdk);
/* Whether the table comes from a JVM of that version, rather than from its source. */
bool jdk_was_run(int64_t jdk);

/* Whether advice may name it: that JDK is known to have it, and does not call it deprecated. */
static inline bool jdk_has_flag(int64_t jdk, const char *name)
{
    return flag_facts_named(name, jdk).status == FLAG_OK;
}

#endif
