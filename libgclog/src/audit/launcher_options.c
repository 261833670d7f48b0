#include "audit/launcher_options.h"

#include "base/ascii.h"
#include "base/common.h"

const char *option_with_separate_value(const char *word)
{
    static const char *const options[] = {"-cp",
                                          "-classpath",
                                          "--class-path",
                                          "-p",
                                          "--module-path",
                                          "--add-modules",
                                          "--add-opens",
                                          "--add-exports",
                                          "--add-reads",
                                          "--limit-modules",
                                          "--patch-module",
                                          "--upgrade-module-path",
                                          "-jar",
                                          "--module",
                                          "-m",
                                          "--enable-native-access"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(word, options[i]) == 0)
            return options[i];
    return NULL;
}

bool names_main(const char *option)
{
    return strcmp(option, "-jar") == 0 || strcmp(option, "-m") == 0 ||
           strcmp(option, "--module") == 0;
}

bool is_misplaced_flag(const char *name)
{
    return has_prefix(name, "XX:") || has_prefix(name, "Xm") || has_prefix(name, "Xlog");
}
