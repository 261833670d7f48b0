#include "flags/flags_text.h"

#include "render/values.h"

#include <string.h>

enum {
    FLAG_INDENT = 2,
    REMARK_INDENT = 6
};

static const struct status_group {
    const char *status; /* NULL for the unknown one. */
    const char *heading;
    enum ink ink;
} groups[] = {
    {"refused", "Refused", INK_BAD},
    {"ignored", "Ignored", INK_WARNING},
    {"deprecated", "Deprecated", INK_NOTE},
    {NULL, "Not known", INK_NOTE},
};

static bool has_status(json_t *flag, const char *status)
{
    return status ? text_at_is(flag, "status", status) : !value_at(flag, "status");
}

static size_t count_of(json_t *flags, const char *status)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(flags); i++)
        count += has_status(json_array_get(flags, i), status);
    return count;
}

static void put_verdict(const struct screen *screen, json_t *document)
{
    json_t *flags = value_at(document, "flags"), *accepted = value_at(document, "accepted");
    double jdk = number_at(document, "jdk");
    size_t total = json_array_size(flags), refused = count_of(flags, "refused");
    if (refused > 0)
        put_wrapped(screen, 0, 0, INK_BAD, "JDK %.0f does not start: it refuses %zu of %zu flag%s.",
                    jdk, refused, total, total == 1 ? "" : "s");
    else if (json_is_false(accepted))
        put_wrapped(screen, 0, 0, INK_BAD, "JDK %.0f does not start: the flags conflict.", jdk);
    else if (text_at_is(document, "flags_source", "implied"))
        put_wrapped(screen, 0, 0, INK_NOTE, "The log does not show the JVM's flags.");
    else if (!accepted)
        put_wrapped(screen, 0, 0, INK_WARNING, "Whether JDK %.0f takes every flag is not known.",
                    jdk);
    else
        put_wrapped(screen, 0, 0, INK_GOOD, "JDK %.0f refuses none of the flags.", jdk);
    if (text_at_is(document, "jdk_source", "default"))
        put_wrapped(screen, 0, 0, INK_DIM, "That JDK is assumed; --jdk chooses another.");
    else if (text_at_is(document, "jdk_source", "nearest"))
        put_wrapped(screen, 0, 0, INK_DIM,
                    "That JDK is the nearest to the JVM's; --jdk chooses another.");
}

static void put_remark(const struct screen *screen, const char *first, const char *second)
{
    put_spaces(screen, 0, REMARK_INDENT);
    put_wrapped(screen, REMARK_INDENT, REMARK_INDENT, INK_PLAIN, "%s%s%s", first ? first : "",
                first && second ? " " : "", second ? second : "");
}

static void put_flag(const struct screen *screen, json_t *flag, enum ink ink)
{
    put_spaces(screen, 0, FLAG_INDENT);
    put_ink(screen, ink, text_at(flag, "flag"));
    if (value_at(flag, "source")) {
        put_spaces(screen, 0, FLAG_INDENT);
        put_ink(screen, INK_DIM, text_at(flag, "source"));
    }
    if (value_at(flag, "refused_from_jdk"))
        fprintf(screen->out, "  (JDK %.0f refuses it)", number_at(flag, "refused_from_jdk"));
    fputc('\n', screen->out);
    if (value_at(flag, "reason"))
        put_remark(screen, text_at(flag, "reason"), text_at(flag, "instead"));
}

static void put_group(const struct screen *screen, json_t *flags, const struct status_group *group)
{
    if (count_of(flags, group->status) > 0)
        put_heading(screen, group->heading);
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (has_status(json_array_get(flags, i), group->status))
            put_flag(screen, json_array_get(flags, i), group->ink);
}

static void put_problems(const struct screen *screen, const char *heading, json_t *problems)
{
    if (json_array_size(problems) > 0)
        put_heading(screen, heading);
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        const char *severity = text_at(problem, "severity"), *other = text_at(problem, "flags.1");
        put_spaces(screen, 0, FLAG_INDENT);
        put_wrapped(screen, FLAG_INDENT, FLAG_INDENT, ink_of(severity), "%s%s%s%s",
                    text_at(problem, "flags.0"), other ? " and " : "", other ? other : "",
                    strcmp(severity, "critical") == 0 ? ": the JVM does not start" : "");
        put_remark(screen, text_at(problem, "text"), text_at(problem, "advice"));
    }
}

/* Not wrapped, so that it can be pasted. */
static void put_xlog(const struct screen *screen, const char *line)
{
    if (!line)
        return;
    put_heading(screen, "In place of the old logging flags");
    put_spaces(screen, 0, FLAG_INDENT);
    put_ink(screen, INK_PLAIN, line);
    fputc('\n', screen->out);
}

void write_flags_text(const struct screen *screen, json_t *document)
{
    static const struct status_group taken = {"ok", "Taken", INK_PLAIN};
    json_t *flags = value_at(document, "flags"), *notes = value_at(document, "notes");
    put_verdict(screen, document);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        put_group(screen, flags, &groups[i]);
    put_xlog(screen, text_at(document, "xlog"));
    put_problems(screen, "Conflicts", value_at(document, "conflicts"));
    put_problems(screen, "Harm that the log shows", value_at(document, "harms"));
    put_group(screen, flags, &taken);
    if (json_array_size(notes) > 0)
        fputc('\n', screen->out);
    for (size_t i = 0; i < json_array_size(notes); i++)
        put_wrapped(screen, 0, 0, INK_DIM, "%s", text_at(json_array_get(notes, i), ""));
}
