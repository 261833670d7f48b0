#include "simulator/heap/flag_names.h"

#include "base/ascii.h"
#include "base/common.h"

#include <string.h>

extern const char jvm_options_txt[];

struct flag_facts flag_facts_of(const char *name, int64_t jdk)
{
    size_t length = strlen(name), column = jdk == 17 ? 0 : jdk == 21 ? 1 : 2;
    for (const char *line = jvm_options_txt; *line; line = strchr(line, '\n') + 1) {
        if (*line == '#' || strncmp(line, name, length) != 0 || line[length] != ' ')
            continue;
        const char *kind = line + length + 1;
        char status = kind[strlen("switch ") + column];
        return (struct flag_facts){.known = status != '-',
                                   .obsolete = status == 'o',
                                   .is_switch = *kind == 's',
                                   .experimental = status == 'x',
                                   .diagnostic = status == 'd'};
    }
    return (struct flag_facts){0};
}

bool is_launcher_option(const char *flag)
{
    static const char *const prefixes[] = {"-D",
                                           "-Xss",
                                           "-Xshare",
                                           "-Xint",
                                           "-Xcomp",
                                           "-Xmixed",
                                           "-Xbatch",
                                           "-Xrs",
                                           "-Xverify",
                                           "-Xdebug",
                                           "-Xrun",
                                           "-Xcheck",
                                           "-Xdiag",
                                           "-Xfuture",
                                           "-Xnoagent",
                                           "-Xminf",
                                           "-Xmaxf",
                                           "-Xnoclassgc",
                                           "-Xbootclasspath",
                                           "-Xlog",
                                           "-XshowSettings",
                                           "-server",
                                           "-client",
                                           "-verbose",
                                           "-javaagent:",
                                           "-agent",
                                           "-ea",
                                           "-da",
                                           "-esa",
                                           "-dsa",
                                           "-enable",
                                           "-disable",
                                           "-noverify",
                                           "-splash:",
                                           "-showversion",
                                           "-cp",
                                           "-jar",
                                           "-classpath"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (has_prefix(flag, prefixes[i]))
            return true;
    return false;
}
