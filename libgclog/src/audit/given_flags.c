#include "audit/given_flags.h"

#include "base/ascii.h"
#include "base/common.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

gclog_status gclog_audit_new(gclog_audit **out, gclog_error *error)
{
    *out = calloc(1, sizeof **out);
    return *out ? GCLOG_OK : FAIL_NO_MEMORY(error);
}

void audit_truncate(gclog_audit *audit, size_t count)
{
    for (; audit->count > count; audit->count--) {
        free(audit->flags[audit->count - 1].text);
        free(audit->flags[audit->count - 1].source);
    }
}

void gclog_audit_free(gclog_audit *audit)
{
    if (!audit)
        return;
    audit_truncate(audit, 0);
    free(audit->flags);
    free(audit);
}

size_t dash_length(const char *word)
{
    static const char *const dashes[] = {"-", "\u2013", "\u2014", "\u2011", "\u2212"};
    for (size_t i = 0; i < COUNT_OF(dashes); i++)
        if (has_prefix(word, dashes[i]))
            return strlen(dashes[i]);
    return 0;
}

/* Properties, agents and commands carry passwords, and so may an option that we do not know. */
static size_t showable_length(const char *word)
{
    static const char *const private_values[] = {
        "-D",          "-javaagent", "-agent", "-Xrun", "-XX:OnError=", "-XX:OnOutOfMemoryError=",
        "--class-path"};
    struct jvm_flag flag = flag_read(word);
    bool hide = flag.form == FLAG_OTHER && !is_launcher_option(word);
    for (size_t i = 0; i < COUNT_OF(private_values); i++)
        hide |= has_prefix(word, private_values[i]);
    const char *equals = strchr(word, '=');
    return hide && equals ? (size_t)(equals + 1 - word) : flag.length;
}

static void look_up(struct given_flag *flag, const char *word)
{
    struct jvm_flag whole = flag_read(word);
    for (int64_t jdk = FIRST_TABLED_JDK; jdk <= LAST_TABLED_JDK; jdk++)
        flag->facts[jdk - FIRST_TABLED_JDK] = flag_facts_of(&whole, jdk);
}

static bool keep_texts(struct given_flag *flag, const char *word, const struct flag_place *place)
{
    size_t length = showable_length(word);
    char *text, *source = NULL;
    if (asprintf(&text, "%.*s%s", (int)length, word, word[length] ? "..." : "") < 0)
        return false;
    if (place->file && asprintf(&source, "%s:%" PRId64, place->file, place->line) < 0) {
        free(text);
        return false;
    }
    flag->text = text;
    flag->read = flag_read(text);
    flag->source = source;
    return true;
}

gclog_status audit_add_flag(gclog_audit *audit, const char *word, const struct flag_place *place,
                            gclog_error *error)
{
    if (audit->count == GCLOG_MOST_FLAGS)
        return FAIL(error, GCLOG_ELIMIT, "an audit takes at most %d flags", GCLOG_MOST_FLAGS);
    size_t dash = dash_length(word);
    char *plain;
    if (!RESERVE(audit->flags, audit->capacity, audit->count + 1) ||
        asprintf(&plain, "%s%s", dash ? "-" : "", word + dash) < 0)
        return FAIL_NO_MEMORY(error);
    struct given_flag *flag = &audit->flags[audit->count];
    *flag = (struct given_flag){.first_jdk = place->first_jdk,
                                .last_jdk = place->last_jdk,
                                .after_main = place->after_main,
                                .typographic_dash = dash > 1};
    look_up(flag, plain);
    bool kept = keep_texts(flag, plain, place);
    free(plain);
    audit->count += kept;
    return kept ? GCLOG_OK : FAIL_NO_MEMORY(error);
}
