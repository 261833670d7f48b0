/*
 * percentile(value, p): the exact p-th percentile, 0 to 100, interpolating linearly between the two
 * nearest values. NULLs are left out, and no values give NULL. Text is an error.
 */
#ifndef STORE_PERCENTILE_H
#define STORE_PERCENTILE_H

struct sqlite3;

/* Leaves in place one that is there: SQLite's own is also a window function. */
int percentile_register(struct sqlite3 *sqlite);

#endif
