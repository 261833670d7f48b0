/* The answers of `gclog whatif`. */
#ifndef TESTS_SUPPORT_PREDICTIONS_H
#define TESTS_SUPPORT_PREDICTIONS_H

#include "support/reports.h"

/* The caller releases the answer. */
json_t *whatif(const char *arguments);
/* Whether the list at `path` has that flag. */
bool has_flag(json_t *answer, const char *path, const char *flag);
bool has_note(json_t *answer, const char *id);

#endif
