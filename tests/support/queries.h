/* Asking a database in SQL, for tests of the parser and the store. */
#ifndef TESTS_QUERIES_H
#define TESTS_QUERIES_H

#include "support/support.h"

#include <gclog/store.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The rows on `input`, a log, folder or database: "|" between values, "-" for NULL. Caller frees.
 */
char *answer_on(const char *input, const char *query);

#define assert_answer(input, query, expected)                                                      \
    do {                                                                                           \
        char *answer = answer_on(input, query);                                                    \
        assert_string_equal(answer, expected);                                                     \
        free(answer);                                                                              \
    } while (0)

/* The same for a log given as text. Needs a scratch folder. */
#define assert_rows(log, query, expected)                                                          \
    do {                                                                                           \
        write_text("gc.log", log);                                                                 \
        assert_answer("gc.log", query, expected);                                                  \
    } while (0)

/* Adds one input to the database at `path`. */
void ingest_into(const char *path, const char *input);

/* A fixture's text, unpacked. The caller frees it. */
char *fixture_text(const char *path, size_t *length);

#endif
