/* How the java launcher tells the JVM's flags from the application and its arguments. */
#ifndef AUDIT_LAUNCHER_OPTIONS_H
#define AUDIT_LAUNCHER_OPTIONS_H

#include <stdbool.h>

/* A lasting copy of an option such as -cp, whose value is the next word; otherwise NULL. */
const char *option_with_separate_value(const char *word);
/* Whether that value is the application, after which every word is the application's. */
bool names_main(const char *option);
/* Whether an argument of the application, without its dash, was surely meant for the JVM. */
bool is_misplaced_flag(const char *name);

#endif
