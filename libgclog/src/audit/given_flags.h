/* The flags that an audit is given, with what each JDK does with them. */
#ifndef AUDIT_GIVEN_FLAGS_H
#define AUDIT_GIVEN_FLAGS_H

#include "jvm/flags/flag_table.h"

#include <gclog/audit.h>

enum {
    TABLED_JDKS = LAST_TABLED_JDK - FIRST_TABLED_JDK + 1
};

/* Where a flag stands. */
struct flag_place {
    const char *file; /* NULL on a command line. */
    int64_t line;
    int64_t first_jdk, last_jdk; /* Elasticsearch's "8-13:". 0 for no bound. */
    bool after_main;             /* So that the application gets it, and not the JVM. */
};

struct given_flag {
    char *text;           /* As typed, but with "..." for a value that may be a secret. */
    struct jvm_flag read; /* Of that text. */
    char *source;         /* "jvm.options:12", or NULL. */
    int64_t first_jdk, last_jdk;
    bool after_main;
    bool typographic_dash;
    struct flag_facts facts[TABLED_JDKS];
};

struct gclog_audit {
    struct given_flag *flags;
    size_t count, capacity;
    size_t java_commands;
    bool has_process;    /* So the flags are a running JVM's, even if there are none. */
    int64_t process_jdk; /* 0 if unknown. */
};

gclog_status audit_add_flag(gclog_audit *audit, const char *word, const struct flag_place *place,
                            gclog_error *error);
/* Forgets all but the first `count`. */
void audit_truncate(gclog_audit *audit, size_t count);

/* The length of the dash that a word begins with, also one that a word processor made; or 0. */
size_t dash_length(const char *word);

static inline const struct flag_facts *facts_in(const struct given_flag *flag, int64_t jdk)
{
    return &flag->facts[jdk - FIRST_TABLED_JDK];
}

#endif
