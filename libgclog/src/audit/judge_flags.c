/* What the JDK does with each flag: by its name, its place, its form and its value. */
#include "audit/flag_review.h"
#include "base/ascii.h"

#include <gclog/generate.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    FIRST_JDK_WITH_ARGFILES = 9,
    FIRST_JDK_WITH_WHOLE_FRACTIONS = 10, /* Before it, 75 had to be written 75.0. */
    FIRST_JDK_WITHOUT_JAVA_EE = 11,
    FIRST_JDK_WITH_FOLDED_LINES = 18
};

/* What holds for one JDK at one place in the command line. */
struct flag_context {
    int64_t jdk;
    bool lenient; /* -XX:+IgnoreUnrecognizedVMOptions, which counts wherever it stands. */
    bool unlocked[LOCK_EXPERIMENTAL + 1];
};

static const char *const unlocking_flags[] = {
    [LOCK_DIAGNOSTIC] = "UnlockDiagnosticVMOptions",
    [LOCK_EXPERIMENTAL] = "UnlockExperimentalVMOptions",
};

static bool refuse(struct judged_flag *flag, struct prose reason, struct prose instead)
{
    flag->status = FLAG_REFUSED;
    flag->reason = reason;
    flag->instead = instead;
    return true;
}

static void explain_absence(struct judged_flag *flag, int64_t jdk)
{
    for (int64_t earlier = jdk - 1; earlier >= FIRST_TABLED_JDK; earlier--) {
        if (facts_in(flag->given, earlier)->status <= FLAG_IGNORED) {
            flag->reason = phrase("JDK %" PRId64 " is the last known to start with it.", earlier);
            return;
        }
    }
    for (int64_t later = jdk + 1; later <= LAST_TABLED_JDK; later++) {
        if (facts_in(flag->given, later)->status <= FLAG_DEPRECATED) {
            flag->reason = phrase("JDK %" PRId64 " is the first known to take it.", later);
            return;
        }
    }
    const struct jvm_flag *read = &flag->given->read;
    char similar[FLAG_NAME_SIZE];
    flag->reason = phrase("No OpenJDK from %d to %d has it on Linux x86-64.", FIRST_TABLED_JDK,
                          LAST_TABLED_JDK);
    if (*read->name && find_similar_flag(similar, read->name, jdk))
        flag->instead = phrase("Did you mean %.*s%s?", (int)strlen("-XX:") + flag_is_switch(read),
                               read->text, similar);
}

/* A script has yet to fill in such a value. */
static bool has_variable(const struct jvm_flag *flag)
{
    return strpbrk(flag->text, "${`") || *flag->value == '%';
}

static bool has_wrong_form(struct judged_flag *flag, const struct flag_facts *facts)
{
    const struct jvm_flag *read = &flag->given->read;
    if (facts->type == TYPE_SWITCH && !flag_is_switch(read))
        return refuse(flag, phrase("It is a switch."),
                      phrase("Write -XX:+%s or -XX:-%s.", read->name, read->name));
    if (read->form == FLAG_NAME_ONLY ||
        (facts->type != TYPE_SWITCH && facts->type != TYPE_ANY && flag_is_switch(read)))
        return refuse(flag, phrase("It needs a value."), phrase("Write -XX:%s=VALUE.", read->name));
    return false;
}

static bool read_value(double *value, struct judged_flag *flag, const struct flag_facts *facts,
                       int64_t jdk)
{
    const struct jvm_flag *read = &flag->given->read;
    int64_t whole;
    bool is_whole = flag_number(read, &whole) && (whole >= 0 || facts->type != TYPE_UNSIGNED);
    *value = is_whole ? (double)whole : NAN;
    if (facts->type != TYPE_FRACTION)
        return is_whole || !refuse(flag, phrase("The JVM cannot read the value."),
                                   phrase("Write a whole number%s, with k, m or g if it is a size: "
                                          "1536m, not 1.5g or 1536mb.",
                                          facts->type == TYPE_UNSIGNED ? " from 0 up" : ""));
    if (is_whole && jdk < FIRST_JDK_WITH_WHOLE_FRACTIONS)
        return !refuse(flag, phrase("This JDK wants a decimal point."),
                       phrase("Write -XX:%s=%" PRId64 ".0.", read->name, whole));
    return is_whole || flag_fraction(read, value) ||
           !refuse(flag, phrase("The JVM cannot read the value."),
                   phrase("Write a number such as 75.0."));
}

static bool is_out_of_range(struct judged_flag *flag, const struct flag_facts *facts, double value)
{
    const struct jvm_flag *read = &flag->given->read;
    if (value < facts->least)
        return refuse(flag, phrase("The least value is %.15g.", facts->least),
                      phrase("Raise it, or remove the flag."));
    if (value > facts->most)
        return refuse(flag, phrase("The largest value is %.15g.", facts->most),
                      phrase("Lower it, or remove the flag."));
    bool too_small = (flag_sets(read, "MaxHeapSize") && value < (double)MIB) ||
                     (flag_sets(read, "InitialHeapSize") && value > 0 && value < (double)MIB);
    if (too_small)
        return refuse(flag, phrase("A heap of %s is too small to start.", SIZE(value)),
                      phrase("Add the unit, m or g."));
    if (flag_sets(read, "ReservedCodeCacheSize") && value > 2.0 * (double)GIB)
        return refuse(flag, phrase("The largest value is 2g."), phrase("Lower it."));
    return false;
}

static bool is_locked(struct judged_flag *flag, enum flag_lock lock,
                      const struct flag_context *context)
{
    return lock != LOCK_NONE && !context->unlocked[lock] &&
           refuse(flag,
                  phrase("It is %s in this JDK.",
                         lock == LOCK_DIAGNOSTIC ? "diagnostic" : "experimental"),
                  phrase("Put -XX:+%s before it.", unlocking_flags[lock]));
}

static void judge_xx(struct judged_flag *flag, const struct flag_context *context)
{
    const struct flag_facts *facts = facts_in(flag->given, context->jdk);
    const struct jvm_flag *read = &flag->given->read;
    bool numeric =
        facts->type == TYPE_SIGNED || facts->type == TYPE_UNSIGNED || facts->type == TYPE_FRACTION;
    double value = NAN;
    if (is_locked(flag, facts->lock, context) || has_wrong_form(flag, facts) ||
        (numeric && !has_variable(read) && !read_value(&value, flag, facts, context->jdk))) {
        /* Later JDKs are lenient only with the names that they do not have. */
        if (context->lenient && context->jdk == FIRST_TABLED_JDK && read->form != FLAG_SHORTHAND)
            flag->status = FLAG_IGNORED;
        return;
    }
    is_out_of_range(flag, facts, value);
}

static void judge_log_tags(struct judged_flag *flag, const char *selections, int64_t jdk)
{
    for (const char *at = selections; *at && *at != ':'; at += *at && *at != ':') {
        char tag[FLAG_NAME_SIZE];
        size_t length = strcspn(at, ":,+*=");
        snprintf(tag, sizeof tag, "%.*s", (int)length, at);
        at += length;
        at += *at == '=' ? strcspn(at, ":,") : 0;
        enum flag_status status = log_tag_status(tag, jdk);
        if (!*tag || strcmp(tag, "all") == 0 || status == FLAG_OK)
            continue;
        if (status == FLAG_REFUSED) {
            refuse(flag, phrase("This JDK has no log tag '%s'.", tag),
                   phrase("`java -Xlog:help` lists its tags."));
            return;
        }
        flag->status = FLAG_UNKNOWN;
        flag->reason = phrase("Whether this JDK has the log tag '%s' is not known.", tag);
    }
}

static bool has_drive_letter(const char *text)
{
    for (const char *colon = text; (colon = strchr(colon + 1, ':'));)
        if ((colon[1] == '\\' || colon[1] == '/') && strchr("=:", colon[-2]))
            return true;
    return false;
}

static void judge_xlog(struct judged_flag *flag, int64_t jdk)
{
    const char *text = flag->given->text, *selections = text + strlen("-Xlog:");
    if (has_prefix(selections, "async") || strcmp(selections, "disable") == 0 ||
        strcmp(selections, "help") == 0 || strpbrk(text, "${`"))
        return;
    judge_log_tags(flag, selections, jdk);
    if (strstr(text, "foldmultilines=") && jdk < FIRST_JDK_WITH_FOLDED_LINES)
        refuse(flag, phrase("This JDK has no option foldmultilines."), phrase("Leave that out."));
    /* Only Windows lets a drive's colon be, and JDKs differ on options for a stream. */
    if (flag->status != FLAG_OK || has_drive_letter(text))
        return;
    gclog_writer *writer;
    gclog_error error;
    if (gclog_writer_new(&writer, &(gclog_writer_options){0}, NULL) == GCLOG_OK &&
        gclog_writer_apply(writer, text, &(bool){false}, &error) == GCLOG_EARGUMENT &&
        !strstr(error.message, "' for std") && strlen(error.message) > strlen(text))
        refuse(
            flag, phrase("The JVM finds it wrong:%s.", error.message + strlen(text) + 1),
            phrase("The form is -Xlog:TAGS=LEVEL:file=PATH:DECORATORS:filecount=N,filesize=SIZE."));
    gclog_writer_free(writer);
}

static void judge_stack_size(struct judged_flag *flag)
{
    static const int64_t least_bytes = 128 * KIB; /* The least that works depends on the build. */
    struct jvm_flag size = flag->given->read;
    int64_t bytes;
    size.value = size.text + strlen("-Xss");
    if (!has_variable(&size) && (!flag_number(&size, &bytes) || (bytes && bytes < least_bytes)))
        refuse(flag, phrase("That is no size of a stack that the JVM takes."),
               phrase("Write a whole number with k or m, such as -Xss512k."));
}

static void judge_modules(struct judged_flag *flag, int64_t jdk)
{
    static const char *const removed[] = {"java.se.ee", "java.xml.bind", "java.xml.ws",
                                          "java.activation", "java.corba"};
    for (size_t i = 0; i < COUNT_OF(removed) && jdk >= FIRST_JDK_WITHOUT_JAVA_EE; i++) {
        if (strstr(flag->given->text, removed[i])) {
            flag->status = FLAG_UNKNOWN;
            flag->reason = phrase("%s left the JDK in version 11, so the JVM starts only if the "
                                  "module path has it.",
                                  removed[i]);
            flag->instead = phrase("Add the library to the application, and remove the option.");
        }
    }
}

static void judge_log_name(struct judged_flag *flag)
{
    const char *name = flag->given->text + strlen("-Xloggc:"), *at = name;
    for (; *at; at++)
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    if (!has_variable(&flag->given->read) && strpbrk(name, " :,+=@#()"))
        refuse(flag,
               phrase("JDK 8 wants only letters, digits, - _ . %%p and %%t in the file's name."),
               phrase("Choose another name."));
}

static void judge_option(struct judged_flag *flag, int64_t jdk)
{
    const char *text = flag->given->text;
    if (has_prefix(text, "-Xlog:"))
        judge_xlog(flag, jdk);
    else if (has_prefix(text, "-Xloggc:") && jdk == FIRST_TABLED_JDK)
        judge_log_name(flag);
    else if (has_prefix(text, "-Xss"))
        judge_stack_size(flag);
    else if (has_prefix(text, "--add-modules"))
        judge_modules(flag, jdk);
}

static void judge_by_table(struct judged_flag *flag, const struct flag_context *context)
{
    const struct given_flag *given = flag->given;
    flag->status = facts_in(given, context->jdk)->status;
    if (flag->status == FLAG_REFUSED) {
        explain_absence(flag, context->jdk);
        /* Those that the JVM has a message of their own for stay refused. */
        if (context->lenient && !has_prefix(given->text, "-D") &&
            !has_prefix(given->text, "-Xbootclasspath")) {
            flag->status = FLAG_IGNORED;
            tell(&flag->reason, "-XX:+IgnoreUnrecognizedVMOptions hides that.");
        }
    } else if (flag->status == FLAG_IGNORED) {
        flag->reason = phrase("The JVM warns of it, and it has no effect.");
    } else if (flag->status == FLAG_UNKNOWN) {
        flag->reason = phrase("It changed near this JDK, which gclog has no record of.");
    } else {
        /* The JVM warns of these two only if they are on. */
        if (given->read.form == FLAG_TURNED_OFF &&
            flag_matches(&given->read, "PrintGC PrintGCDetails"))
            flag->status = FLAG_OK;
        if (flag->status == FLAG_DEPRECATED)
            flag->reason = phrase("It still works, with a warning.");
        if (given->read.form == FLAG_OTHER)
            judge_option(flag, context->jdk);
        else
            judge_xx(flag, context);
    }
}

static struct judged_flag judged(const struct given_flag *given, const struct flag_context *context)
{
    struct judged_flag flag = {given, FLAG_OK, .refused_from = GCLOG_UNKNOWN};
    if (given->after_main) {
        flag.status = FLAG_IGNORED;
        flag.reason = phrase("It comes after -jar or the main class, so the application gets it, "
                             "and not the JVM.");
        flag.instead = phrase("Move it in front of them.");
    } else if (given->typographic_dash) {
        refuse(&flag, phrase("It begins with a typographic dash, so java takes it for a class."),
               phrase("Type the hyphen anew."));
    } else if (*given->text != '@') {
        judge_by_table(&flag, context);
    } else if (context->jdk < FIRST_JDK_WITH_ARGFILES) {
        refuse(&flag, phrase("JDK 9 is the first to read an @argfile."),
               phrase("Put its flags on the command line."));
    }
    return flag;
}

static void note_switch(bool *state, const struct given_flag *flag, const char *name)
{
    if (!flag->after_main && flag_sets(&flag->read, name))
        *state = flag->read.form == FLAG_TURNED_ON;
}

static void note_unlocking(struct flag_context *context, const struct given_flag *flag)
{
    for (enum flag_lock lock = LOCK_DIAGNOSTIC; lock <= LOCK_EXPERIMENTAL; lock++)
        note_switch(&context->unlocked[lock], flag, unlocking_flags[lock]);
}

static int64_t first_to_refuse(const struct given_flag *flag, struct flag_context context)
{
    while (++context.jdk <= LAST_TABLED_JDK && (!flag->last_jdk || context.jdk <= flag->last_jdk))
        if (judged(flag, &context).status == FLAG_REFUSED)
            return context.jdk;
    return GCLOG_UNKNOWN;
}

void judge_flags(struct flag_review *review)
{
    struct flag_context context = {.jdk = review->jdk};
    for (size_t i = 0; i < review->count; i++) {
        note_switch(&context.lenient, review->flags[i].given, "IgnoreUnrecognizedVMOptions");
        if (review->origin != ORIGIN_USER)
            note_unlocking(&context, review->flags[i].given);
    }
    /* A log that only implies its collector does not show what unlocked it. */
    context.unlocked[LOCK_EXPERIMENTAL] |= review->origin == ORIGIN_IMPLIED;
    for (struct judged_flag *flag = review->flags; flag < review->flags + review->count; flag++) {
        *flag = judged(flag->given, &context);
        if (flag->status == FLAG_REFUSED && is_known_to_start(review))
            *flag = (struct judged_flag){flag->given, FLAG_OK};
        flag->refused_from =
            flag->status == FLAG_REFUSED ? GCLOG_UNKNOWN : first_to_refuse(flag->given, context);
        note_unlocking(&context, flag->given);
    }
}
