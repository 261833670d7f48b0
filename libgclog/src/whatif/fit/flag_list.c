#include "whatif/fit/flag_list.h"

#include "base/ascii.h"
#include "base/common.h"

#include <stdarg.h>
#include <string.h>

/* What a flag sets: "-Xmx", or the name after -XX:. */
static struct flag_text subject_of(const char *flag)
{
    static const char *const synonyms[][2] = {
        {"MaxHeapSize", "-Xmx"}, {"InitialHeapSize", "-Xms"}, {"UseSerialGC", "UseG1GC"}};
    struct flag_text subject;
    size_t length = strlen("-Xmx");
    if (has_prefix(flag, "-XX:")) {
        flag += strlen("-XX:");
        flag += strspn(flag, "+-");
        length = strcspn(flag, "=");
    }
    snprintf(subject.text, sizeof subject.text, "%.*s", (int)length, flag);
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(subject.text, synonyms[i][0]) == 0)
            snprintf(subject.text, sizeof subject.text, "%s", synonyms[i][1]);
    return subject;
}

static size_t place_of(const struct flag_list *list, const char *like)
{
    size_t i = 0;
    while (i < list->count &&
           strcmp(subject_of(list->flags[i].text).text, subject_of(like).text) != 0)
        i++;
    return i;
}

bool flags_have(const struct flag_list *list, const char *like)
{
    return place_of(list, like) < list->count;
}

void flags_drop(struct flag_list *list, const char *like)
{
    size_t i = place_of(list, like);
    if (i < list->count)
        memmove(&list->flags[i], &list->flags[i + 1], (--list->count - i) * sizeof *list->flags);
}

void flags_set(struct flag_list *list, const char *format, ...)
{
    struct flag_text flag;
    va_list values;
    va_start(values, format);
    vsnprintf(flag.text, sizeof flag.text, format, values);
    va_end(values);
    size_t i = place_of(list, flag.text);
    if (i == MAX_FLAGS)
        return;
    list->flags[i] = flag;
    list->count += i == list->count;
}

gclog_status flags_take(struct flag_list *list, gclog_flags flags, int64_t jdk, gclog_error *error)
{
    gclog_heap_config config;
    gclog_heap_config_init(&config, jdk);
    for (size_t i = 0; i < flags.count; i++) {
        bool modelled = false;
        if (!gclog_is_log_flag(flags.flags[i]))
            TRY(gclog_heap_config_apply(&config, flags.flags[i], &modelled, error));
        if (modelled)
            flags_set(list, "%s", flags.flags[i]);
    }
    return GCLOG_OK;
}

gclog_status flags_apply(gclog_heap_config *config, const struct flag_list *list, int64_t jdk,
                         gclog_error *error)
{
    gclog_heap_config_init(config, jdk);
    for (size_t i = 0; i < list->count; i++)
        TRY(gclog_heap_config_apply(config, list->flags[i].text, &(bool){false}, error));
    return GCLOG_OK;
}

void flags_try(struct flag_list *list, const char *flag, int64_t jdk)
{
    gclog_heap_config config;
    bool modelled;
    if (flags_apply(&config, list, jdk, NULL) != GCLOG_OK)
        return;
    /* JDK 8 prints its flags by the alphabet, which puts the unlocking one near the end. */
    bool unlocked = config.experimental_unlocked;
    bool taken = gclog_heap_config_apply(&config, flag, &modelled, NULL) == GCLOG_OK;
    config.experimental_unlocked = true;
    if (!taken && !unlocked &&
        gclog_heap_config_apply(&config, flag, &modelled, NULL) == GCLOG_OK) {
        flags_set(list, "-XX:+UnlockExperimentalVMOptions");
        taken = true;
    }
    if (taken && modelled)
        flags_set(list, "%s", flag);
}

gclog_figure flag_size(int64_t bytes)
{
    static const char *const suffixes[] = {"", "k", "m", "g"};
    return exact_size(bytes, suffixes);
}
