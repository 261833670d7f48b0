/* What a JDK does with a JVM's flags, and which of them are unwise. docs/flags.md. */
#ifndef GCLOG_AUDIT_H
#define GCLOG_AUDIT_H

#include <gclog/analyze.h>

/* The flags of one JVM. It keeps no value of a -D property, and no argument of the application. */
typedef struct gclog_audit gclog_audit;

enum {
    GCLOG_MOST_FLAGS = 2000,
    GCLOG_MOST_OPTIONS_BYTES = 1 << 20 /* Of one text or @argfile. */
};

/* The caller frees *out, which is NULL on failure. */
GCLOG_API gclog_status gclog_audit_new(gclog_audit **out, gclog_error *error);
GCLOG_API void gclog_audit_free(gclog_audit *audit); /* Accepts NULL. */

/*
 * Adds the flags and @argfiles that `words` begins with, or a whole command that begins with
 * `java`. *taken is the number of words that belong to those, and may be 0.
 */
GCLOG_API gclog_status gclog_audit_add_words(size_t *taken, gclog_audit *audit,
                                             const char *const *words, size_t count,
                                             gclog_error *error);
/*
 * Adds the flags in a pasted command line, a jvm.options file or a script. `name` may be NULL.
 * GCLOG_EFORMAT, and nothing is added, if the text has no flag or is a GC log.
 */
GCLOG_API gclog_status gclog_audit_add_text(gclog_audit *audit, const char *name, const char *text,
                                            size_t length, gclog_error *error);

/* Zero selects the default in every field; so does passing NULL options. */
typedef struct {
    int64_t jdk; /* From 8 to 25. Default: that of the log, or else 25. */
    /* The JVM's log, as evidence of harm. If no flag was added, it also gives the flags. */
    gclog_db *log;
    gclog_analysis_options selection; /* Of several runs, the default is the last. */
} gclog_audit_options;

/* The caller releases *json with free(); it is NULL on failure. */
GCLOG_API gclog_status gclog_audit_report(char **json, const gclog_audit *audit,
                                          const gclog_audit_options *options, gclog_error *error);

#endif
