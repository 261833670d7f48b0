#include "whatif/fit/flag_list.h"

#include "base/common.h"

#include <stdarg.h>
#include <string.h>

/* -Xmn sets two sizes, so a flag for one of them goes beside it. */
static bool is_both_young_sizes(const struct jvm_flag *flag)
{
    return flag_sets(flag, "NewSize") && flag_sets(flag, "MaxNewSize");
}

static bool set_the_same(const char *one, const char *other)
{
    struct jvm_flag a = flag_read(one), b = flag_read(other);
    if (flag_collector(&a) != GCLOG_COLLECTOR_UNKNOWN)
        return flag_collector(&b) != GCLOG_COLLECTOR_UNKNOWN;
    return a.form == FLAG_OTHER
               ? strcmp(one, other) == 0
               : strcmp(a.name, b.name) == 0 && is_both_young_sizes(&a) == is_both_young_sizes(&b);
}

static size_t place_of(const struct flag_list *list, const char *like)
{
    size_t i = 0;
    while (i < list->count && !set_the_same(list->flags[i].text, like))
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

void flags_try(struct flag_list *list, const struct jvm_flag *logged, int64_t jdk)
{
    char flag[FLAG_SIZE];
    snprintf(flag, sizeof flag, "%.*s", (int)logged->length, logged->text);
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
