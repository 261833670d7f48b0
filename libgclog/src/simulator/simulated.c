#include "simulator/simulated.h"

#include "base/common.h"
#include "jvm/flags/command_line.h"

#include <gclog/collector.h>

#include <stdio.h>
#include <string.h>

extern const struct heap_policy serial_policy, parallel_policy, g1_policy, zgc_policy, chunk_policy;
extern const struct collector_log serial_log, parallel_log, g1_log, zgc_log, chunk_log;
extern const struct collector_fit serial_fit, parallel_fit, cms_stand_in, g1_fit, zgc_fit;

static const struct simulated_collector table[] = {
    {GCLOG_SERIAL, "Serial", &serial_policy, &serial_log, &serial_fit},
    {GCLOG_PARALLEL, "Parallel", &parallel_policy, &parallel_log, &parallel_fit},
    {GCLOG_CMS, "CMS", NULL, NULL, &cms_stand_in},
    {GCLOG_G1, "G1", &g1_policy, &g1_log, &g1_fit},
    {GCLOG_ZGC, "ZGC", &zgc_policy, &zgc_log, &zgc_fit},
    {GCLOG_CHUNK, "chunk", &chunk_policy, &chunk_log, NULL},
};

const struct simulated_collector *simulated_collector(gclog_collector collector)
{
    static const struct simulated_collector none = {GCLOG_COLLECTOR_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].collector == collector)
            return &table[i];
    return &none;
}

gclog_collector gclog_simulated_collector(size_t place)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].heap && place-- == 0)
            return table[i].collector;
    return GCLOG_COLLECTOR_UNKNOWN;
}

static struct collector_list list_of(bool (*wanted)(const struct simulated_collector *),
                                     const char *last_joint, bool with_flags)
{
    struct collector_list list = {""};
    size_t left = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        left += wanted(&table[i]);
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (!wanted(&table[i]))
            continue;
        size_t length = strlen(list.text);
        const char *joint = --left > 1 ? ", " : left == 1 ? last_joint : "";
        if (with_flags)
            snprintf(list.text + length, sizeof list.text - length, "%s (%s)%s", table[i].name,
                     collector_flag(table[i].collector), joint);
        else
            snprintf(list.text + length, sizeof list.text - length, "%s%s", table[i].name, joint);
    }
    return list;
}

static bool is_simulated_jvm(const struct simulated_collector *row)
{
    return row->heap && collector_flag(row->collector);
}

static bool is_fitted(const struct simulated_collector *row)
{
    return row->fit;
}

struct collector_list list_simulated_jvms(enum collector_list_style style)
{
    return list_of(is_simulated_jvm, style == LIST_OPEN ? ", " : " and ", style == LIST_WITH_FLAGS);
}

struct collector_list list_fitted_collectors(void)
{
    return list_of(is_fitted, " or ", false);
}
