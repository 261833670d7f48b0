/* Which options a JDK accepts, so that a slip is refused as the JVM would refuse it. */
#ifndef SIMULATOR_HEAP_FLAG_NAMES_H
#define SIMULATOR_HEAP_FLAG_NAMES_H

#include <gclog/base.h>

struct flag_facts {
    bool known;
    bool obsolete; /* The JVM warns and goes on, however it is written. */
    bool is_switch;
    bool experimental;
    bool diagnostic;
};

/* Of an -XX option. */
struct flag_facts flag_facts_of(const char *name, int64_t jdk);
/* Any other option of the java command, such as -Xss1m or -Dkey=value. */
bool is_launcher_option(const char *flag);

#endif
