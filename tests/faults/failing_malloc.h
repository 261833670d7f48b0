/* Replaces malloc() in the whole program, its libraries too, with one that can be made to fail. */
#ifndef TESTS_FAILING_MALLOC_H
#define TESTS_FAILING_MALLOC_H

#include <stdbool.h>
#include <stddef.h>

/* Counts this thread's allocations from 0, and notes which call of the program's own each is for.
 */
void allocations_survey(void);
/* Counts them from 0, and fails that one. */
void allocations_fail(size_t number);
/* Ends either, and gives the count. */
size_t allocations_stop(void);
/* Prints a command that names the callers of the one that failed. */
void allocations_print_callers(void);

/*
 * One call into SQLite can allocate ten thousand times, and fails alike at each. This picks every
 * allocation of the survey but for the middle of such a series, of which it picks a few.
 */
bool allocation_is_distinct(size_t number);

#endif
