#include "parse/unified/matcher.h"

#include "parse/unified/shape.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

/* clang-format off */
const struct rule_table *const rule_tables[] = {
    &g1_rules,
    &zgc_rules,
    &shenandoah_rules,
    &generation_rules,
    &safepoint_rules,
    &memory_rules,
    &concurrent_rules,
    &pause_rules,
    &phase_rules,
    &jvm_rules,
    &histogram_rules,
    NULL,
};
/* clang-format on */

static const char *const field_names[FIELDS] = {
    "name", "text",  "before", "after", "capacity", "from_before", "from_after", "from_capacity",
    "size", "count", "limit",  "time",  "user",     "sys",         "reach",
};

enum {
    KEY_BYTES = 4, /* Rules whose `starts` is shorter are tried on every message, last. */
    BUCKET_BITS = 10,
    MAX_GROUPS = 8,
    MEMO_BITS = 10,
    LONGEST_MESSAGE = 4096 /* Past this, matching could take long, and no collector prints it. */
};

struct rule_candidate {
    const struct rule *rule;
    struct rule_candidate *next;
    size_t starts_length;
    unsigned where;
    bool jit;
    pcre2_code *code; /* Compiled when first needed: a log uses few of the rules. */
    unsigned char group_of[FIELDS];
};

/* What the next matching rule made of a shape, so that its pattern need not run again. */
struct memo {
    const struct rule_candidate *after; /* The rule that had passed the message on, if any. */
    struct rule_candidate *candidate;
    unsigned required;
    unsigned excluded;
    unsigned groups;
    struct shape shape;
    size_t offsets[2 * MAX_GROUPS];
};

struct matcher {
    pcre2_match_data *match_data;
    const size_t *offsets;
    struct rule_candidate *general;
    struct rule_candidate *buckets[1 << BUCKET_BITS]; /* Each chain ends in `general`. */
    struct memo memos[1 << MEMO_BITS];
    size_t count;
    struct rule_candidate candidates[];
};

static size_t bucket_of(const char *text)
{
    uint32_t key;
    memcpy(&key, text, KEY_BYTES);
    return (key * UINT32_C(2654435761)) >> (32 - BUCKET_BITS);
}

static void link_candidates(struct matcher *matcher)
{
    for (size_t i = matcher->count; i-- > 0;) {
        if (matcher->candidates[i].starts_length < KEY_BYTES) {
            matcher->candidates[i].next = matcher->general;
            matcher->general = &matcher->candidates[i];
        }
    }
    for (size_t i = 0; i < COUNT_OF(matcher->buckets); i++)
        matcher->buckets[i] = matcher->general;
    for (size_t i = matcher->count; i-- > 0;) {
        struct rule_candidate *candidate = &matcher->candidates[i];
        if (candidate->starts_length >= KEY_BYTES) {
            struct rule_candidate **bucket = &matcher->buckets[bucket_of(candidate->rule->starts)];
            candidate->next = *bucket;
            *bucket = candidate;
        }
    }
}

struct matcher *matcher_new(void)
{
    size_t count = 0;
    for (const struct rule_table *const *table = rule_tables; *table; table++)
        count += (*table)->count;
    struct matcher *matcher = calloc(1, sizeof *matcher + count * sizeof(struct rule_candidate));
    if (!matcher || !(matcher->match_data = pcre2_match_data_create(MAX_GROUPS, NULL))) {
        free(matcher);
        return NULL;
    }
    matcher->offsets = pcre2_get_ovector_pointer(matcher->match_data);
    for (const struct rule_table *const *table = rule_tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count; i++) {
            const struct rule *rule = &(*table)->rules[i];
            matcher->candidates[matcher->count++] = (struct rule_candidate){
                .rule = rule, .starts_length = strlen(rule->starts), .where = rule->where};
        }
    }
    link_candidates(matcher);
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    for (size_t i = 0; i < matcher->count; i++)
        pcre2_code_free(matcher->candidates[i].code);
    pcre2_match_data_free(matcher->match_data);
    free(matcher);
}

static bool compile(struct rule_candidate *candidate)
{
    int error;
    PCRE2_SIZE error_offset;
    candidate->code = pcre2_compile((PCRE2_SPTR)candidate->rule->pattern, PCRE2_ZERO_TERMINATED,
                                    PCRE2_ANCHORED | PCRE2_NO_START_OPTIMIZE | PCRE2_DOTALL |
                                        PCRE2_DOLLAR_ENDONLY,
                                    &error, &error_offset, NULL);
    if (!candidate->code)
        return false;
    /* A hardened system may forbid executable memory; the interpreter then gives the same result.
     */
    candidate->jit = pcre2_jit_compile(candidate->code, PCRE2_JIT_COMPLETE) == 0;
    for (size_t field = 0; field < FIELDS; field++) {
        int group =
            pcre2_substring_number_from_name(candidate->code, (PCRE2_SPTR)field_names[field]);
        candidate->group_of[field] = (unsigned char)(group > 0 ? group : 0);
    }
    return true;
}

/* How many groups were set, or 0 if the pattern does not match. */
static unsigned run_pattern(struct matcher *matcher, struct rule_candidate *candidate,
                            struct rule_search *search)
{
    if (search->message.length > LONGEST_MESSAGE)
        return 0;
    if (!candidate->code && !compile(candidate)) {
        search->failed = true;
        return 0;
    }
    int groups = (candidate->jit ? pcre2_jit_match : pcre2_match)(
        candidate->code, (PCRE2_SPTR)search->message.text, search->message.length,
        candidate->starts_length, 0, matcher->match_data, NULL);
    search->failed |= groups == PCRE2_ERROR_NOMEMORY;
    return groups > 0 ? (unsigned)groups : 0;
}

bool matcher_search(struct matcher *matcher, struct rule_search *search, struct match *match)
{
    struct decorator_span message = search->message;
    struct rule_candidate *candidate = search->after ? search->after->next
                                       : message.length >= KEY_BYTES
                                           ? matcher->buckets[bucket_of(message.text)]
                                           : matcher->general;
    for (; candidate && !search->failed; candidate = candidate->next) {
        const struct rule *rule = candidate->rule;
        size_t length = candidate->starts_length;
        if ((candidate->where & (search->required | search->excluded)) != search->required ||
            length > message.length)
            continue;
        /* Rules in one chain share their first letters, so the last one tells them apart. */
        if (length > 0 && (message.text[length - 1] != rule->starts[length - 1] ||
                           memcmp(message.text, rule->starts, length) != 0))
            continue;
        unsigned groups = rule->pattern ? run_pattern(matcher, candidate, search) : 1;
        if (groups > 0) {
            *match = (struct match){rule, message, matcher->offsets, candidate->group_of, groups};
            search->after = candidate;
            return true;
        }
    }
    return false;
}

bool matcher_next(struct matcher *matcher, struct rule_search *search, struct match *match)
{
    if (!has_shape(search->message))
        return matcher_search(matcher, search, match);
    struct shape shape;
    const struct rule_candidate *after = search->after;
    size_t slot = shape_read(&shape, search->message) >> (64 - MEMO_BITS);
    slot += after ? 1 + (size_t)(after - matcher->candidates) : 0;
    struct memo *memo = &matcher->memos[slot % COUNT_OF(matcher->memos)];
    if (memo->after == after && memo->required == search->required &&
        memo->excluded == search->excluded && same_shape(&shape, &memo->shape)) {
        struct rule_candidate *candidate = search->after = memo->candidate;
        *match = (struct match){candidate->rule, search->message, memo->offsets,
                                candidate->group_of, memo->groups};
        return true;
    }
    if (!matcher_search(matcher, search, match))
        return false;
    if (match->rule->pattern) {
        memo->after = after;
        memo->candidate = search->after;
        memo->required = search->required;
        memo->excluded = search->excluded;
        memo->groups = match->groups;
        memo->shape = shape;
        memcpy(memo->offsets, match->offsets, sizeof memo->offsets);
    }
    return true;
}
