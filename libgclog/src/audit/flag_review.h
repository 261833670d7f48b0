/* The given flags as one JDK sees them, and what is wrong with them. */
#ifndef AUDIT_FLAG_REVIEW_H
#define AUDIT_FLAG_REVIEW_H

#include "analyze/summary.h"
#include "audit/given_flags.h"

#include <jansson.h>

struct judged_flag {
    const struct given_flag *given;
    enum flag_status status;
    struct prose reason;
    struct prose instead;
    int64_t refused_from; /* The first later JDK that refuses it, or unknown. */
};

enum flag_origin {
    ORIGIN_USER,
    ORIGIN_HEADER, /* In the order of the alphabet, and with some that the JVM set itself. */
    ORIGIN_IMPLIED /* By the collector and the sizes that the log shows. */
};

struct flag_review {
    int64_t jdk;
    enum flag_origin origin;
    const struct summary *log; /* Or NULL. */
    struct judged_flag *flags;
    size_t count;
    json_t *conflicts;
    json_t *harms;
    bool cannot_start; /* For a conflict. */
    bool complete;     /* Memory has sufficed. */
};

/* The log's JVM ran with these flags on this JDK, whatever the table says of other builds. */
static inline bool is_known_to_start(const struct flag_review *review)
{
    return review->origin != ORIGIN_USER && review->log->run->jvm.jdk == review->jdk;
}

static inline bool takes_effect(const struct judged_flag *flag)
{
    return flag->status != FLAG_REFUSED && flag->status != FLAG_IGNORED;
}

/* flag_review.c: of the flags that take effect, the last that sets this; or NULL. */
const struct given_flag *in_effect(const struct flag_review *review, const char *name);
bool is_on(const struct flag_review *review, const char *name);
/* GCLOG_UNKNOWN for NULL, or if the value is no number. */
int64_t number_of(const struct given_flag *flag);
/* That which the flags choose, or else that of the log; unknown if the machine decides. */
gclog_collector chosen_collector(const struct flag_review *review);

/* The flag that sets the size of the young generation, or NULL. */
const struct given_flag *fixed_young_size(const struct flag_review *review);

#define FIXED_YOUNG_ADVICE "Remove it, and steer with -XX:MaxGCPauseMillis."

/* `other` may be NULL. */
struct flag_problem {
    const char *id;
    enum severity severity;
    const struct given_flag *flag, *other;
    struct prose text;
    const char *advice;
};

void report_problem(struct flag_review *review, json_t *list, const struct flag_problem *problem);

/* The steps of a review, in their order, each in the file of its name. */
void judge_flags(struct flag_review *review);
void suggest_replacements(struct flag_review *review);
void find_conflicts(struct flag_review *review);
void find_harm(struct flag_review *review);

/* xlog_line.c */
/* What takes the place of an old logging flag, as a sentence. Empty for any other flag. */
struct prose xlog_replacement(const struct flag_review *review, const struct given_flag *flag);
/* The one -Xlog for all of them, or null if none has to go. */
json_t *json_xlog_line(const struct flag_review *review);

#endif
