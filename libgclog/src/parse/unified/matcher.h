/* Finds the rule for a message: by its first letters, and then with one match of a pattern. */
#ifndef UNIFIED_MATCHER_H
#define UNIFIED_MATCHER_H

#include "parse/unified/line_rule.h"

struct matcher;

struct matcher *matcher_new(void); /* NULL without memory. */
void matcher_free(struct matcher *matcher);

struct rule_search {
    struct decorator_span message;
    unsigned required; /* `where` bits that a rule must have, */
    unsigned excluded; /* and must not. */
    struct rule_candidate
        *after;  /* NULL at first. Another call goes on from the rule last found. */
    bool failed; /* A pattern could not be compiled. */
};

/* Fills `match`, which lasts until the next call. False when no more rules fit. */
bool matcher_next(struct matcher *matcher, struct rule_search *search, struct match *match);
/* The same, but always by running the patterns. Tests hold the two against each other. */
bool matcher_search(struct matcher *matcher, struct rule_search *search, struct match *match);

#endif
